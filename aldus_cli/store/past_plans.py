"""What this machine planned for each of the last days, for a review to hold the time worked against."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from aldus_cli.store import codec, state
from aldus_cli.store.plans import Slot, slots
from aldus_cli.store.workspace import Workspace

_NAME, _DAYS_KEPT = "past plans", 35


class Planned(NamedTuple):
    minutes: int
    has_begun: bool  # its time came while it was in the plan


_Days = dict[str, dict[str, Planned]]


def note(ws: Workspace, stored: Sequence[Slot]) -> None:
    """Before the stored slots are replaced."""
    if stored:
        state.put(ws.vault, _NAME, dict(sorted(_with(ws, stored).items())[-_DAYS_KEPT:]))


def between(ws: Workspace, first: date, last: date) -> list[tuple[date, str, Planned]]:
    """By day and UUID. Work that left a plan before its time came is among them."""
    days = ((date.fromisoformat(day), its) for day, its in _with(ws, slots(ws)).items())
    return [(day, uuid, one) for day, its in days if first <= day <= last for uuid, one in its.items()]


def _with(ws: Workspace, stored: Sequence[Slot]) -> _Days:
    """Work that is placed again after its slot has passed keeps the length that it had, and does not count twice."""
    now, today = codec.stored(ws.now()), str(ws.now().date())
    days: _Days = {
        day: {uuid: Planned(*one) for uuid, one in its.items()} for day, its in state.get(ws.vault, _NAME, {}).items()
    }
    totals: dict[tuple[str, str], Planned] = {}
    for slot in stored:
        key = str(slot.start.date()), slot.record
        minutes, has_begun = totals.get(key, Planned(0, False))
        minutes += round((slot.stop.timestamp() - slot.start.timestamp()) / 60)
        totals[key] = Planned(minutes, has_begun or codec.stored(slot.start) < now)
    for (day, uuid), new in totals.items():
        old = days.setdefault(day, {}).get(uuid)
        days[day][uuid] = old if old and old.has_begun else new
    return {day: its for day, its in days.items() if day <= today}
