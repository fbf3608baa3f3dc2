"""The rules that the user has stated about their time, and the week that those and the settings make."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from aldus_cli.features.planner.hours import Week, as_set
from aldus_cli.features.planner.timetable import Rule
from aldus_cli.model.records import Commitment, Memory, MemoryKind, MemoryState
from aldus_cli.model.times import public_holidays
from aldus_cli.store import plans, records, state
from aldus_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from aldus_cli.text.constraints import Constraint

_NEVER_RULES = (MemoryKind.EXPERIENCE, MemoryKind.GOAL, MemoryKind.REFERENCE)
_RULING, _HOLIDAYS = "ruling memories", "public holidays"


class Binding(NamedTuple):
    rule: Rule
    memory: Memory
    matches: Callable[[str], bool] | None  # None for all work
    said: "Constraint"

    @property
    def binds_all(self) -> bool:
        """All work, that is. What it means for personal hours is in the frame."""
        return self.matches is None and self.memory.project is None

    def binds(self, commitment: Commitment, *, is_personal: bool = False) -> bool:
        if self.memory.project not in (None, commitment.project) or (is_personal and self.binds_all):
            return False
        return self.matches is None or self.matches(" ".join((commitment.title, *commitment.tags)))


def bindings(ws: Workspace) -> list[Binding]:
    """Which memories set a rule is kept for the day, so only those and the ones changed since are read again."""
    basis = f"{ws.now().date()} {ws.settings.conventions}"
    latest = ws.vault.last_number("changeset")
    kept_basis, seen, numbers = state.get(ws.vault, _RULING, [None, 0, []])
    if kept_basis == basis and seen <= latest:
        numbers += plans.memories_changed(ws.vault, seen)
        memories = records.find(ws, Memory, id=numbers) if numbers else []
    else:
        memories = records.find(ws, Memory, state=MemoryState.ACTIVE)
    found = _read(ws, [one for one in memories if one.state == MemoryState.ACTIVE and one.kind not in _NEVER_RULES])
    state.put(ws.vault, _RULING, [basis, latest, [binding.memory.id for binding in found]])
    return found


def _read(ws: Workspace, memories: list[Memory]) -> list[Binding]:
    if not memories:
        return []
    from aldus_cli.text.constraints import applies, read_constraint

    read = ((memory, read_constraint(memory.text, ws.settings.conventions)) for memory in memories)
    return [
        Binding(
            Rule(memory.id or 0, c.hard, c.avoid, c.weekdays, tuple(c.spans)),
            memory,
            partial(applies, c) if c.activity else None,
            c,
        )
        for memory, c in read
        if c
    ]


def week_of(ws: Workspace, bound: Sequence[Binding]) -> Week:
    """What `hours.frame` takes."""
    hours, conventions = ws.settings.hours, ws.settings.conventions
    week = as_set(hours, conventions.workdays)
    if not (conventions.country and hours.holidays_off):
        return week
    in_year = cache(partial(_holidays, ws, conventions.country))
    return replace(week, holiday_on=lambda day: in_year(day.year).get(day))


def _holidays(ws: Workspace, country: str, year: int) -> dict[date, str]:
    """Kept for the month, since the library takes longer to load than a command takes to run."""
    basis = f"{country} {ws.now():%Y-%m}"
    kept_basis, years = state.get(ws.vault, _HOLIDAYS, [None, {}])
    years = years if kept_basis == basis else {}
    if str(year) not in years:
        years[str(year)] = {str(day): name for day, name in public_holidays(country, year).items()}
        state.put(ws.vault, _HOLIDAYS, [basis, years])
    return {date.fromisoformat(day): name for day, name in years[str(year)].items()}
