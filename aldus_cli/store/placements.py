"""The blocks of work that the user has pinned. One that has passed, or whose task is closed, holds nothing."""

from datetime import datetime
from typing import NamedTuple

from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace

# The agenda has the open commitments alone. CROSS JOIN fixes the order.
_IN_FORCE = """
SELECT placement.id, number, start, stop FROM placement CROSS JOIN agenda ON agenda.id = placement.record
WHERE placement.deleted_at IS NULL AND stop > ? AND kind = 'task' ORDER BY start, number
"""


class Pin(NamedTuple):
    start: datetime
    end: datetime
    uuid: str


def pins(ws: Workspace) -> dict[int, list[Pin]]:
    """The pins that have not ended, in order, by the id of their open task."""
    found: dict[int, list[Pin]] = {}
    for row in ws.vault.rows(_IN_FORCE, [codec.stored(ws.now())]):
        start, end = (codec.instant(row[edge], ws.zone) for edge in ("start", "stop"))
        found.setdefault(row["number"], []).append(Pin(start, end, row["id"]))
    return found


def add(changes: Changes, record: str, start: datetime, end: datetime) -> None:
    changes.insert(m.Placement, record=record, start=start, stop=end)


def remove(changes: Changes, pin: Pin) -> None:
    changes.remove(m.Placement, pin.uuid)
