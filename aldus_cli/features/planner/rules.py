"""The rules that the user has stated about their time, and the week that those and the settings make."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from aldus_cli.features.planner.hours import MIDNIGHT, Frame, Lunch, Span, Week, as_set, with_hours
from aldus_cli.features.planner.timetable import Rule, without
from aldus_cli.model.records import Commitment, Memory, MemoryKind, MemoryState
from aldus_cli.model.settings import Hours
from aldus_cli.model.times import public_holidays
from aldus_cli.store import plans, records, state
from aldus_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from aldus_cli.text.constraints import Constraint

_NEVER_RULES = (MemoryKind.EXPERIENCE, MemoryKind.GOAL, MemoryKind.REFERENCE)
_DAWN = 6 * 60
_WHOLE_DAY = ((0, MIDNIGHT),)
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


def bindings(ws: Workspace, *, keep: bool = True) -> list[Binding]:
    """Which memories set a rule is kept for the day, so only those and the ones changed since are read again.

    Do not `keep` that from inside a changeset, which may yet add a rule.
    """
    basis = f"{ws.now().date()} {ws.settings.conventions}"
    latest = ws.vault.last_number("changeset")
    kept_basis, seen, numbers = state.get(ws.vault, _RULING, [None, 0, []])
    if kept_basis == basis and seen <= latest:
        numbers += plans.memories_changed(ws.vault, seen)
        memories = records.find(ws, Memory, id=numbers) if numbers else []
    else:
        memories = records.find(ws, Memory, state=MemoryState.ACTIVE)
    found = bindings_of(ws, [one for one in memories if one.state == MemoryState.ACTIVE])
    if keep:
        state.put(ws.vault, _RULING, [basis, latest, sorted({binding.rule.memory for binding in found})])
    return found


def bindings_of(ws: Workspace, memories: list[Memory]) -> list[Binding]:
    if not memories:
        return []
    from aldus_cli.text.constraints import applies, read_constraints

    return [
        Binding(_rule(memory, said), memory, partial(applies, said) if said.activity else None, said)
        for memory in memories
        if memory.kind not in _NEVER_RULES
        for said in read_constraints(memory.text, ws.settings.conventions)
    ]


def _rule(memory: Memory, said: "Constraint") -> Rule:
    """What is left to bar once the frame has taken its share."""
    number = memory.id or 0
    if said.purpose in ("lunch", "gap"):
        return Rule(number, True, True, said.weekdays, ())
    if said.purpose in ("hours", "week") and memory.project is None:
        allowed = _allowed(said)
        pauses = without([(allowed[0][0], allowed[-1][1])], allowed) if allowed and allowed[0][0] else []
        return Rule(number, True, True, said.weekdays, tuple(pauses))
    return Rule(number, said.hard or said.purpose == "routine", said.avoid, said.weekdays, said.spans)


def _allowed(said: "Constraint") -> list[Span]:
    return without(_WHOLE_DAY, said.spans) if said.avoid else list(said.spans)


def week_of(ws: Workspace, bound: Sequence[Binding]) -> Week:
    """What `hours.frame` takes."""
    hours, conventions = ws.settings.hours, ws.settings.conventions
    week = as_set(hours, conventions.workdays)
    if stated := [binding for binding in bound if binding.memory.project is None and binding.matches is None]:
        # A rule for some days outweighs one for all, and otherwise the later one holds.
        stated.sort(
            key=lambda one: (0 < len(one.said.weekdays) < 4 and one.said.purpose != "week", one.memory.id or 1e9)
        )
        said = [binding.said for binding in stated]
        usual = tuple(_as_stated(day, weekday, said, hours) for weekday, day in enumerate(week.usual))
        week = Week(usual, tuple(_rested(day, weekday, said) for weekday, day in enumerate(week.off)))
    if not (conventions.country and hours.holidays_off):
        return week
    in_year = cache(partial(_holidays, ws, conventions.country))
    return replace(week, holiday_on=lambda day: in_year(day.year).get(day))


def after_hours(ws: Workspace, bound: Sequence[Binding]) -> list[Binding]:
    """The rules for one activity that leave it none of the week's working hours."""
    firm = [one for one in bound if one.matches and one.rule.hard]
    days = [(at, day.working) for at, day in enumerate(week_of(ws, bound).usual) if day.working] if firm else []

    def bars(said: "Constraint", weekday: int, hours: Span) -> bool:
        if said.weekdays and weekday not in said.weekdays:
            return not said.avoid
        return without([hours], _allowed(said)) == [hours]

    return [one for one in firm if all(bars(one.said, *day) for day in days)]


def _as_stated(day: Frame, weekday: int, rules: list["Constraint"], hours: Hours) -> Frame:
    opens, closes = (clock.hour * 60 + clock.minute for clock in hours.on(weekday))
    span, is_workday = (opens, closes or MIDNIGHT), day.working is not None
    for said in (one for one in rules if one.purpose in ("hours", "week")):
        if not said.weekdays or weekday in said.weekdays:
            span = _restated(span, said)
        # "I start at 10 at weekends" is no wish to work then.
        is_named = weekday in said.weekdays and not said.avoid
        is_workday = is_named or (is_workday and said.purpose != "week")
    free = [span] if is_workday else []
    for said in rules:
        is_firm = said.hard or (said.avoid and said.spans == _WHOLE_DAY)
        if said.purpose == "limit" and is_firm and (not said.weekdays or weekday in said.weekdays):
            free = without(free, without(_WHOLE_DAY, _allowed(said)))
        elif said.purpose == "limit" and is_firm and not said.avoid and said.spans == _WHOLE_DAY:
            free = []
    return _rested(with_hours(day, (free[0][0], free[-1][1]) if free else None, hours), weekday, rules)


def _restated(span: Span, said: "Constraint") -> Span:
    """An end that the rule does not name stays, unless the other end has moved past it."""
    allowed = _allowed(said)
    if not allowed:
        return span
    if len(allowed) > 1 and allowed[0][0] == 0:  # it runs past midnight, where a day's plan ends
        return (span[0] if allowed[-1][0] == _DAWN else allowed[-1][0]), MIDNIGHT
    first, last, length = allowed[0][0], allowed[-1][1], span[1] - span[0]
    if first and (last < MIDNIGHT or (not said.avoid and first >= 12 * 60)):
        return first, last
    if first:
        return first, span[1] if first + 3 * 60 <= span[1] else min(first + length, MIDNIGHT)
    return (span[0] if span[0] < last else max(last - length, 0), last) if last < MIDNIGHT else span


def _rested(day: Frame, weekday: int, rules: list["Constraint"]) -> Frame:
    for said in (one for one in rules if not one.weekdays or weekday in one.weekdays):
        if said.purpose == "gap":
            day = day._replace(gap=said.minutes or 0)
        elif said.purpose == "lunch":
            day = day._replace(lunch=_lunch(day.lunch, said))
        elif said.purpose == "routine":
            day = day._replace(personal=tuple(without(day.personal, said.spans)))
    return day


def _lunch(before: Lunch | None, said: "Constraint") -> Lunch | None:
    earliest, latest, minutes = before or Lunch(12 * 60, 13 * 60, Hours.lunch_minutes)
    if said.minutes == 0:
        return None
    if said.spans:
        [(earliest, closes)] = said.spans
        # It may still slide by an hour, so that a meeting at its time does not cost it.
        latest = max(earliest + 60, closes - (said.minutes or minutes))
    return Lunch(earliest, latest, said.minutes or minutes)


def _holidays(ws: Workspace, country: str, year: int) -> dict[date, str]:
    """Kept for the month, since the library takes longer to load than a command takes to run."""
    basis = f"{country} {ws.now():%Y-%m}"
    kept_basis, years = state.get(ws.vault, _HOLIDAYS, [None, {}])
    years = years if kept_basis == basis else {}
    if str(year) not in years:
        years[str(year)] = {str(day): name for day, name in public_holidays(country, year).items()}
        state.put(ws.vault, _HOLIDAYS, [basis, years])
    return {date.fromisoformat(day): name for day, name in years[str(year)].items()}
