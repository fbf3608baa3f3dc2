"""What the user takes up, and when, over a rolling fortnight. It is worked out from timers and completions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from aldus_cli.features.planner.tasks import SMALL, Leanings, size_of
from aldus_cli.model.results import Result
from aldus_cli.store import codec, plans, state
from aldus_cli.store.projects import current_project
from aldus_cli.store.workspace import Workspace

DAYS = 15
LEAST_SAMPLES = 3
_NEAR_HOURS = 1
_CURRENT_FOR = timedelta(hours=4)
_RESET = "habits reset"


class Sample(NamedTuple):
    project: str | None
    size: str
    first: datetime
    last: datetime


@dataclass(frozen=True)
class Habits(Result):
    """Counts of the work taken up, by project, by size and by the hour of the day."""

    since: datetime
    samples: int
    projects: dict[str, int]
    sizes: dict[str, int]
    hours: dict[str, int]


def samples(ws: Workspace, since: datetime) -> list[Sample]:
    return [
        Sample(one.project, size_of(one.minutes or SMALL), one.first, one.last) for one in plans.taken_up(ws, since)
    ]


def habits(ws: Workspace) -> Habits:
    found = samples(ws, since := _since(ws))
    return Habits(
        since,
        len(found),
        dict(Counter(sample.project for sample in found if sample.project).most_common()),
        dict(Counter(sample.size for sample in found).most_common()),
        dict(sorted(Counter(f"{sample.first:%H}:00" for sample in found).items())),
    )


def leanings(ws: Workspace) -> Leanings:
    now, found = ws.now(), samples(ws, _since(ws))
    recent = samples(ws, now - _CURRENT_FOR)
    current = current_project(ws) or (recent[-1].project if recent else None)
    if len(found) < LEAST_SAMPLES:
        return Leanings(current)
    # What is taken up around this hour counts three times.
    weighted = [sample for sample in found for _ in range(3 if abs(sample.first.hour - now.hour) <= _NEAR_HOURS else 1)]
    return Leanings(current, _shares([s.project for s in weighted]), _shares([s.size for s in weighted]))


def reset(ws: Workspace) -> None:
    state.put(ws.vault, _RESET, codec.stored(ws.now() + timedelta(seconds=1)))


def _since(ws: Workspace) -> datetime:
    oldest = ws.now() - timedelta(days=DAYS)
    return max(oldest, codec.optional_instant(state.get(ws.vault, _RESET), ws.zone) or oldest)


def _shares(names: Sequence[str | None]) -> dict[str, float]:
    return {name: count / len(names) for name, count in Counter(names).items() if name}
