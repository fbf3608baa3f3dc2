"""What the planner learns from: how long finished work took, and which hours the user gave to work."""

from typing import NamedTuple

from aldus_cli.model.records import HoursKind
from aldus_cli.store import codec
from aldus_cli.store.workspace import Workspace

# The inner limit keeps the cost the same in a vault of any age. A guessed end spoils a task's whole time.
_FINISHED = """
SELECT text, project.name AS project, minutes, repeat IS NOT NULL AS is_chosen, (
    SELECT iif(max(guessed), 0, sum(unixepoch(stopped_at) - unixepoch(started_at)) / 60)
    FROM work WHERE work.record = record.id AND work.deleted_at IS NULL
) AS worked
FROM (
    SELECT id, minutes, repeat, kind, closed_at FROM commitment
    WHERE closed_at <= ? AND state = 'completed' ORDER BY closed_at DESC LIMIT 200
) AS done CROSS JOIN record USING (id) LEFT JOIN project ON project.id = record.project
WHERE record.deleted_at IS NULL AND kind = 'task' AND NOT EXISTS (SELECT 1 FROM commitment WHERE parent = done.id)
ORDER BY closed_at DESC
"""
_CORRECTED = """
SELECT text, project.name AS project, hours, max(number) AS latest
FROM commitment CROSS JOIN record USING (id) LEFT JOIN project ON project.id = record.project
WHERE hours IS NOT NULL AND record.deleted_at IS NULL GROUP BY text, record.project ORDER BY latest DESC LIMIT 300
"""
_LEAST_TIMED = 2  # minutes; less is a `start` and a `done` typed together


class Finished(NamedTuple):
    title: str
    project: str | None
    stated: int | None
    worked: int
    is_chosen: bool  # its length was no estimate


class Corrected(NamedTuple):
    title: str
    project: str | None
    hours: HoursKind


def finished(ws: Workspace) -> list[Finished]:
    """The latest tasks that have a length or were timed, and have no steps. The last finished comes first."""
    rows = ((row, row["worked"] or 0) for row in ws.vault.rows(_FINISHED, [codec.stored(ws.now())]))
    return [
        Finished(row["text"], row["project"], row["minutes"], worked, bool(row["is_chosen"]))
        for row, worked in rows
        if row["minutes"] or worked >= _LEAST_TIMED
    ]


def corrected(ws: Workspace) -> list[Corrected]:
    """The newest first, and a repeat only once."""
    return [Corrected(row["text"], row["project"], HoursKind(row["hours"])) for row in ws.vault.rows(_CORRECTED)]
