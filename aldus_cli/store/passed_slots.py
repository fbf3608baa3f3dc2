"""The slots of undated work that went by unused. They are this machine's plan, so they are kept beside the records.

Each counts as a slip once its day is over, or once the user has planned anew. One that a fast clock saw go by counts
for nothing, and is dropped.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from aldus_cli.model.records import Commitment
from aldus_cli.model.times import last_instant
from aldus_cli.store import codec, state
from aldus_cli.store.workspace import Workspace

_NAME = "unused slots"
_UNDATED = """
SELECT id, slips FROM agenda CROSS JOIN commitment USING (id)
WHERE id IN (SELECT value FROM json_each(?)) AND agenda.window_start IS NULL AND agenda.deadline IS NULL
"""


class _Slot(NamedTuple):
    record: str
    slips: int  # that the record held then. Once it holds more, this slot is among them.
    ended: str
    counts_from: str


class Passed(NamedTuple):
    slots: dict[str, list[_Slot]]

    def count(self, task: Commitment) -> int:
        return sum(slot.slips == task.slips for slot in self.slots.get(task.uuid, ()))


def read(ws: Workspace) -> Passed:
    now, found = codec.stored(ws.now()), Passed({})
    for slot in _kept(ws):
        if slot.counts_from <= now:
            found.slots.setdefault(slot.record, []).append(slot)
    return found


def between(ws: Workspace, opens: datetime, closes: datetime) -> set[str]:
    """The UUIDs of the work that slipped so."""
    slots = (slot for its in read(ws).slots.values() for slot in its)
    return {slot.record for slot in slots if codec.stored(opens) <= slot.ended < codec.stored(closes)}


def note(ws: Workspace, ends: Iterable[tuple[str, datetime]], *, at_once: bool) -> None:
    """`ends` has the record and the end of each stored slot. A record slips once a day, or once for each `at_once`."""
    now = codec.stored(ws.now())
    before = _kept(ws)
    kept = [slot for slot in before if slot.ended <= now]
    passed = {uuid: end for uuid, end in ends if codec.stored(end) <= now}
    if not (before or passed):
        return
    uuids = codec.as_json({*passed, *(slot.record for slot in kept)})
    slips = {row["id"]: row["slips"] for row in ws.vault.rows(_UNDATED, [uuids])}
    noted = {(slot.record, slot.counts_from) for slot in kept}
    for uuid, end in passed.items():
        midnight = codec.stored(last_instant(end.date(), ws.zone))
        if uuid in slips and (uuid, midnight) not in noted:
            kept.append(_Slot(uuid, slips[uuid], codec.stored(end), midnight))
    kept = [slot._replace(counts_from=min(slot.counts_from, now)) if at_once else slot for slot in kept]
    # Those that the record has taken in stay while it is undated, in case that change is undone.
    state.put(ws.vault, _NAME, [slot for slot in kept if slot.record in slips])


def _kept(ws: Workspace) -> list[_Slot]:
    return [_Slot(*slot) for slot in state.get(ws.vault, _NAME, [])]
