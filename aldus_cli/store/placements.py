"""The blocks of work that the user has pinned. One that has passed, or whose task is closed, holds nothing."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from aldus_cli.model.records import Commitment
from aldus_cli.model.results import NOT_IN_JSON, Result
from aldus_cli.model.times import first_instant, last_instant
from aldus_cli.store import agenda, codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace

# The agenda has the open commitments alone. CROSS JOIN fixes the order.
_IN_FORCE = """
SELECT placement.id, number, start, stop FROM placement CROSS JOIN agenda ON agenda.id = placement.record
WHERE placement.deleted_at IS NULL AND stop > ? AND kind = 'task' ORDER BY start, number
"""
_TIMED = "SELECT number FROM agenda WHERE kind = 'task' AND window_start BETWEEN ? AND ? AND length(window_start) > 10"


@dataclass(frozen=True)
class Pin(Result):
    start: datetime
    end: datetime
    uuid: str = field(default="", metadata=NOT_IN_JSON)

    @property
    def minutes(self) -> int:
        return round((self.end.timestamp() - self.start.timestamp()) / 60)


def pins(ws: Workspace) -> dict[int, list[Pin]]:
    """The pins that have not ended, in order, by the id of their open task."""
    found: dict[int, list[Pin]] = {}
    for row in ws.vault.rows(_IN_FORCE, [codec.stored(ws.now())]):
        start, end = (codec.instant(row[edge], ws.zone) for edge in ("start", "stop"))
        found.setdefault(row["number"], []).append(Pin(start, end, row["id"]))
    return found


def set_for_a_time(ws: Workspace, first: date, last: date) -> list[int]:
    """The open tasks that may have a clock time on those days. Days and instants compare as text, so it gives more."""
    return [row["number"] for row in ws.vault.rows(_TIMED, [str(first - timedelta(2)), agenda.surely_after(last)])]


def add(changes: Changes, record: str, start: datetime, end: datetime) -> None:
    changes.insert(m.Placement, record=record, start=start, stop=end)


def remove(changes: Changes, pin: Pin) -> None:
    changes.remove(m.Placement, pin.uuid)


def follow(ws: Workspace, changes: Changes, before: Commitment, after: Commitment) -> None:
    """The user's later word wins: a pin goes if the task's new window, fixed time or snooze leaves it out."""
    is_moved = (before.window_start, before.window_end) != (after.window_start, after.window_end)
    start, end = (after.window_start, after.window_end) if is_moved else (None, None)
    wakes = after.snoozed_until if after.snoozed_until != before.snoozed_until else None
    if not (start or wakes):
        return
    opens = max(first_instant(when, ws.zone) for when in (start, wakes) if when)
    own = pins(ws).get(after.id or 0, [])
    gone = [pin for pin in own if after.fixed_at or pin.start < opens or (end and pin.end > last_instant(end, ws.zone))]
    for pin in gone:
        remove(changes, pin)
    if gone and not ws.is_veiled:
        say = ws.voice()
        when = say(", ").join(say.window(pin.start, pin.end) for pin in gone)
        ws.vault.after_commit(
            lambda: ws.prompts.notice(say("{id} is no longer placed at {when}.", id=after.id, when=when))
        )
