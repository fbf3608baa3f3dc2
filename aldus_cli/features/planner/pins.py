"""Choosing the time and length of a pinned block, and saying what it clashes with."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from aldus_cli.features import values
from aldus_cli.features.calendars import events as calendars
from aldus_cli.features.commitments import held_time, nesting
from aldus_cli.features.commitments.pins import Unplaced, check_is_work, pin, unplace
from aldus_cli.features.commitments.work import get_open
from aldus_cli.features.planner.hours import is_focus
from aldus_cli.features.planner.new_risks import watching
from aldus_cli.features.planner.task_maker import TaskMaker
from aldus_cli.features.planner.tasks import Task
from aldus_cli.features.planner.timetable import Span, length, minute, up, within, without
from aldus_cli.features.planner.world import World, gather, span_held, span_of
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Commitment
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.store import placements, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.placements import Pin
from aldus_cli.store.workspace import Feature, Workspace

_USUAL_MOST, _LONGEST = 120, 16 * 60
_AHEAD, _SEARCHED_DAYS = timedelta(days=366), 31


@dataclass(frozen=True)
class Placed(Result):
    commitment: Commitment
    start: datetime
    end: datetime
    left_minutes: int  # of the task, which no pin holds
    replaced: tuple[Pin, ...]  # its earlier pins that gave way
    notes: tuple[str, ...]  # what it clashes with, and whatever else stands in its way


class Taken(NamedTuple):
    span: Span
    title: str


def place(
    ws: Workspace, changes: Changes, commitment: Commitment, when: str | When, minutes: str | int | None = None
) -> Placed:
    start, end = block_for(ws, commitment, when, minutes)
    replaced = pin(ws, changes, commitment, start, end)
    left = _task(_world_of(ws, commitment), commitment).minutes
    notes = tuple(_cautions(ws, commitment, start, end))
    return Placed(records.fresh(ws, [commitment])[0], start, end, left, replaced, notes)


def block_for(
    ws: Workspace, commitment: Commitment, when: str | When, minutes: str | int | None = None
) -> tuple[datetime, datetime]:
    """Where `place` would put it."""
    check_is_work(commitment)
    world = _world_of(ws, commitment)
    task = _task(world, commitment)
    # With all of it pinned, this moves its last block.
    usual = min(task.minutes, _USUAL_MOST) or length(task.pins[-1:]) or _USUAL_MOST
    opens, closes = _span(ws, world, commitment, when, minutes, usual)
    return world.local(opens), world.local(closes)


def _world_of(ws: Workspace, one: Commitment) -> World:
    """Its size rests on its steps, and on the wholes above it."""
    while one.parent:
        [one] = records.get_all(ws, [one.parent], Commitment)
    return gather(ws, TaskMaker(ws), [], {step.id or 0 for step in nesting.tree(ws, one)})


def _task(world: World, one: Commitment) -> Task:
    if task := world.tasks.get(one.id or 0):
        return task
    if one.steps_total:
        raise Refused(f"{one.id} is done in steps. Place one of them: `aldus steps {one.id}` lists them.")
    raise Refused(f"{one.id} is an item of a list, which is done in one go. Place the list, or give this a length.")


def _span(
    ws: Workspace, world: World, own: Commitment, when: str | When, minutes: str | int | None, usual: int
) -> Span:
    """A clock time is its start, and two are its ends. In a day or a part of one it takes the first free time."""
    (start, end), now = values.period(ws, when), ws.now()
    ranged = values.minutes_between(ws, when)
    lasts = (ranged or usual) if minutes is None else values.minutes(minutes)
    if ranged not in (None, lasts):
        raise InvalidInput("That gives the block two lengths. Give its end or its minutes, not both.")
    if lasts > _LONGEST:
        raise InvalidInput(f"A block is at most {_LONGEST // 60} hours. Place a part, and Aldus plans the rest.")
    if day_of(start) > now.date() + _AHEAD:
        raise InvalidInput("A block can be placed at most a year ahead. `aldus move` gives work a later day.")
    is_exact = isinstance(start, datetime) and bool(end is None or ranged)
    opens = minute(first_instant(start, ws.zone))
    closes = minute(last_instant(end, ws.zone)) if end else opens + _SEARCHED_DAYS * 24 * 60
    if opens < minute(now) if is_exact else closes <= minute(now):
        raise InvalidInput(f"That time is past. To record work that you did: aldus time add {own.id} LENGTH --at WHEN")
    if is_exact:
        return opens, opens + lasts
    first = max(day_of(start), now.date())
    last = min(world.local(closes - 1).date(), first + timedelta(_SEARCHED_DAYS))
    taken = [one.span for one in _taken(ws, first, last, but=own)]
    rooms = [world.timetable.room_on(first + timedelta(day)) for day in range((last - first).days + 1)]
    lane, lunches = world.tasks[own.id or 0].lane, [room.lunch for room in rooms if room.lunch]
    own_hours = without([span for room in rooms for span in room.lanes[lane]], lunches)
    # A Saturday or "tonight" lies outside the task's own hours, and is meant.
    for hours in (own_hours, [room.hours for room in rooms], [(opens, closes)] if isinstance(start, datetime) else []):
        for free, until in within(without(hours, taken), max(opens, up(minute(now))), closes):
            if until - free >= lasts:
                return free, free + lasts
    say = ws.voice()
    raise Refused(
        f"There is no free {say.minutes(lasts)} in {say.window(start, end)}. Give a clock time, or fewer minutes."
    )


def _taken(ws: Workspace, first: date, last: date, *, but: Commitment) -> Iterator[Taken]:
    """Meetings, appointments with their travel, time away, and the times and pins of other tasks."""
    meetings = (event for event in calendars.events(ws, first, last) if event.busy and not is_focus(event))
    yield from (Taken(span_of(ws, event), event.title) for event in meetings)
    held = held_time.between(ws, first, last)
    yield from (Taken(span_held(one), one.commitment.title) for one in held if one.is_busy)
    pins = placements.pins(ws)
    others = gather(ws, TaskMaker(ws), [], {*pins, *placements.set_for_a_time(ws, first, last)} - {but.id or 0})
    for number, one in others.commitments.items():
        yield from (Taken((minute(its.start), minute(its.end)), one.title) for its in pins.get(number, ()))
        if (task := others.tasks.get(number)) and task.fixed and not one.snoozed_until:
            yield Taken((task.opens, task.opens + task.minutes), one.title)


def _cautions(ws: Workspace, one: Commitment, start: datetime, end: datetime) -> Iterator[str]:
    say = ws.voice()
    for (opens, closes), title in sorted(_taken(ws, start.date(), end.date(), but=one)):
        if opens < minute(end) and closes > minute(start):
            edges = [datetime.fromtimestamp(at * 60, ws.zone) for at in (opens, closes)]
            is_in_days = all(f"{edge:%H%M}" == "0000" for edge in edges)
            when = say.window(edges[0].date(), edges[1].date() - timedelta(1)) if is_in_days else say.window(*edges)
            yield say("It clashes with “{title}”, {when}.", title=excerpt(title or say("(no title)")), when=when)
    if one.deadline and ws.now() < last_instant(one.deadline, ws.zone) < end:
        yield say("It ends after the deadline, {when}.", when=say.due(one.deadline))
    if one.blocked_by:
        yield say("It still waits on {ids}.", ids=say(", ").join(map(str, one.blocked_by)))


class Pins(Feature):
    def place(self, id: int, when: str | When, minutes: str | int | None = None) -> Placed:
        """Pin one block of a task. Unless its length is given, it is what is left of the task, up to two hours."""
        with watching(self._ws) as risks, self._ws.change("placed") as changes:
            placed = place(self._ws, changes, get_open(self._ws, [id])[0], when, minutes)
        return replace(placed, notes=(*placed.notes, *risks))

    def unplace(self, id: int, when: str | When | None = None) -> Unplaced:
        """Give a task's pinned blocks back to the planner: all of them, or those at that time."""
        with self._ws.change("unplaced") as changes:
            return unplace(self._ws, changes, get_open(self._ws, [id])[0], when)
