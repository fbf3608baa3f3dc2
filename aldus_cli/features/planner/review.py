"""A look back at a week."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from aldus_cli.features.records import store
from aldus_cli.model.records import Commitment, Status
from aldus_cli.model.results import Result
from aldus_cli.model.times import first_instant, last_instant
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.workspace import Workspace

STALE_AFTER = timedelta(days=21)
_SLIPPED = """
SELECT DISTINCT owner FROM changeset JOIN change ON change.changeset = changeset.number
WHERE made_at >= ? AND made_at < ? AND table_name = 'commitment' AND old IS NOT NULL
    AND (new ->> 'slips' > old ->> 'slips' OR new ->> 'misses' > old ->> 'misses')
"""
_TOUCHED = """
SELECT DISTINCT owner FROM changeset JOIN change ON change.changeset = changeset.number
WHERE made_at >= ? AND actor <> 'planner'
"""
_WORKED = """
SELECT project.name, sum(unixepoch(min(coalesce(stopped_at, ?3), ?2)) - unixepoch(max(started_at, ?1))) AS seconds
FROM work JOIN record ON record.id = work.record LEFT JOIN project ON project.id = record.project
WHERE work.deleted_at IS NULL AND record.deleted_at IS NULL AND started_at < ?2 AND coalesce(stopped_at, ?3) > ?1
GROUP BY project.name
"""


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
    opens, closes = codec.stored(first_instant(first, ws.zone)), codec.stored(last_instant(last, ws.zone))
    with ws.vault.snapshot():
        closed = store.load(ws, Commitment, m.Commitment.closed_at >= opens, m.Commitment.closed_at < closes)
        done, current = [c for c in closed if c.status == Status.COMPLETED], store.open_commitments(ws)
        slipped = {row["owner"] for row in ws.vault.rows(_SLIPPED, [opens, closes])}
        touched = {row["owner"] for row in ws.vault.rows(_TOUCHED, [codec.stored(now - STALE_AFTER)])}
        seconds = {row["name"]: row["seconds"] for row in ws.vault.rows(_WORKED, [opens, closes, codec.stored(now)])}
    missed = {
        c.uuid
        for c in current
        if c.deadline and opens < codec.stored(last_instant(c.deadline, ws.zone)) <= min(closes, codec.stored(now))
    }
    slipped |= missed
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
