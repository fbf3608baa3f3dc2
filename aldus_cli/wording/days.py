"""How a day is laid out, so that the command line, the dashboard and an assistant tell the same story of it."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, NamedTuple

from aldus_cli.features.planner.hours import is_focus
from aldus_cli.model.records import OCCASIONS, Commitment, CommitmentKind
from aldus_cli.model.times import day_of
from aldus_cli.text.voice import Voice
from aldus_cli.wording.steps import titled

if TYPE_CHECKING:
    from aldus_cli.features.planner.results import Day, DayLoad, Entry


class Backlog(NamedTuple):
    later: list[Commitment]  # it has a date, the soonest first
    undated: list[Commitment]


def backlog(day: Day) -> Backlog:
    """The work that has no slot, but for what the day shows already as a risk or as having no room."""
    shown = {one.id for one in (*day.overflow, *(risk.commitment for risk in day.risks))}
    rest = [one for one in day.unscheduled if one.id not in shown]
    return Backlog(
        sorted(filter(_its_day, rest), key=lambda one: _its_day(one) or date.max),
        [one for one in rest if not _its_day(one)],
    )


def _its_day(one: Commitment) -> date | None:
    when = one.window_start or one.deadline
    return day_of(when) if when else None


def title_of(entry: Entry, say: Voice) -> str:
    return titled(entry.commitment) if entry.commitment else (entry.event and entry.event.title) or say("(no title)")


class Item(NamedTuple):
    """One thing on a day of the week."""

    kind: str  # "overflow", "due", "fixed", "work" or "anytime"
    lead: str
    title: str
    commitment: Commitment | None


def items(day: DayLoad, say: Voice) -> Iterator[Item]:
    """What presses comes first, and routines last. A task's blocks are added up, and travel is left out."""
    yield from (Item("overflow", say("no room:"), titled(one), one) for one in day.overflow)
    yield from (Item("due", say("due:"), titled(one), one) for one in day.due if one not in day.overflow)
    work: dict[int | None, tuple[Commitment, int]] = {}
    for entry in day.timeline:
        one = entry.commitment
        if one and not (one.fixed_at or one.kind in OCCASIONS):
            minutes = round((entry.end.timestamp() - entry.start.timestamp()) / 60)
            work[one.id] = one, work.get(one.id, (one, 0))[1] + minutes
        elif not is_travel(entry):
            clock = f"{entry.start:%H:%M}" if entry.start.date() == day.date else "…"
            yield Item("fixed", clock, title_of(entry, say), one)
    rest = [Item("work", say.minutes(minutes), titled(one), one) for one, minutes in work.values()]
    rest += [Item("anytime", "", titled(one), one) for one in day.anytime if one not in day.due]
    yield from sorted(rest, key=lambda item: bool(item.commitment and item.commitment.rule))


def clashes(entry: Entry, day: Day) -> bool:
    """Whether it is work that shares its time with something else, or an appointment that does with a meeting."""
    if not entry.commitment or entry.commitment.kind == CommitmentKind.AWAY:
        return False
    busy = [one for one in day.timeline if one.event and one.event.busy and not is_focus(one.event)]
    busy += [] if entry.commitment.kind in OCCASIONS else [one for one in day.timeline if one.commitment]
    return any(one is not entry and one.start < entry.end and one.end > entry.start for one in busy)


def is_travel(entry: Entry) -> bool:
    one = entry.commitment
    if not (one and one.kind in OCCASIONS and isinstance(one.window_start, datetime)):
        return False
    start, end = one.window_start.astimezone(UTC), one.window_end
    return entry.end <= start or (isinstance(end, datetime) and entry.start >= end.astimezone(UTC) > start)
