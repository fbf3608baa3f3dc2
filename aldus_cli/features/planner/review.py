"""A look back at a week."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from aldus_cli.features.records import store
from aldus_cli.model.records import Commitment, Status
from aldus_cli.model.results import Result
from aldus_cli.model.times import first_instant, last_instant
from aldus_cli.store import plans
from aldus_cli.store.criteria import Span
from aldus_cli.store.workspace import Workspace

STALE_AFTER = timedelta(days=21)


@dataclass(frozen=True)
class ProjectTime(Result):
    project: str | None
    minutes: int  # by the timer
    completed: int


@dataclass(frozen=True, kw_only=True)
class Review(Result):
    first: date
    last: date
    done: tuple[Commitment, ...]
    slipped: tuple[Commitment, ...]  # also missed occurrences and deadlines
    stale: tuple[Commitment, ...]  # undated, and untouched for three weeks
    waiting: tuple[Commitment, ...]  # on a person or on other work
    projects: tuple[ProjectTime, ...]


def review(ws: Workspace, first: date, last: date) -> Review:
    now = ws.now()
    opens, closes = first_instant(first, ws.zone), last_instant(last, ws.zone)
    with ws.vault.snapshot():
        closed = store.find(ws, Commitment, closed_at=Span(opens, closes))
        done, current = [c for c in closed if c.status == Status.COMPLETED], store.open_commitments(ws)
        slipped, touched = plans.slipped(ws.vault, opens, closes), plans.touched(ws.vault, now - STALE_AFTER)
        seconds = plans.seconds_worked(ws, opens, closes)
    slipped |= {c.uuid for c in current if c.deadline and opens < last_instant(c.deadline, ws.zone) <= min(closes, now)}
    completed = Counter(commitment.project for commitment in done)
    projects = (
        ProjectTime(name, round(max(seconds.get(name, 0), 0) / 60), completed[name])
        for name in {**seconds, **completed}
    )
    return Review(
        first=first,
        last=last,
        done=tuple(done),
        slipped=tuple(c for c in current if c.uuid in slipped),
        stale=tuple(c for c in current if c.uuid not in touched and not _is_in_hand(c)),
        waiting=tuple(c for c in current if c.waiting_on or c.blocked_by),
        projects=tuple(sorted(projects, key=lambda project: (-project.minutes, -project.completed))),
    )


def _is_in_hand(commitment: Commitment) -> bool:
    dated = commitment.deadline or commitment.window_start or commitment.snoozed_until
    return bool(dated or commitment.waiting_on or commitment.blocked_by)
