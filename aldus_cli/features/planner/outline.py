"""A day's plan in ids and minutes, for today and for the days after it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, Literal, NamedTuple

from aldus_cli.features.commitments import held_time
from aldus_cli.features.planner.pacing import is_far_off, is_ready
from aldus_cli.features.planner.risks import Trouble, shortfalls, tight, troubles
from aldus_cli.features.planner.schedule import Request, Schedule, schedule
from aldus_cli.features.planner.tasks import OCCURRENCE, Leanings, Task, priority
from aldus_cli.features.planner.timetable import NEVER, DayRoom, among, length, up, without
from aldus_cli.features.planner.world import RUN_UP, World, set_times
from aldus_cli.model.records import OCCASIONS, Commitment, CommitmentKind
from aldus_cli.model.times import day_of
from aldus_cli.store.workspace import Workspace

_MOST_HELD_BACK = 3


class Block(NamedTuple):
    start: int
    end: int
    task: int
    by: Literal["planner", "clock", "pin"]
    left: int = 0  # of its task, before this day


class Outline(NamedTuple):
    blocks: Sequence[Block] = ()
    core: Sequence[int] = ()
    overflow: Sequence[tuple[int, int]] = ()  # each with the minutes that found no room
    anytime: Sequence[int] = ()
    troubles: Sequence[Trouble] = ()
    lost: Sequence[int] = ()  # whose deadlines cannot be met
    held_back: Sequence[tuple[int, int]] = ()  # each with the memory whose rule leaves it none of the day
    opener: int | None = None
    on_pace: Sequence[int] = ()
    tight: Sequence[tuple[int, int, int]] = ()  # a deadline with no margin: its id, the work due by it, the time free
    is_paused: bool = False  # no more undated work is being added
    unscheduled: Sequence[int] = ()
    # The whole lengths of `troubles`, `overflow` and `unscheduled`, which a head may cut short.
    counts: Sequence[int] = (0, 0, 0)

    def head(self, count: int) -> "Outline":
        lists = {name: getattr(self, name)[:count] for name in ("troubles", "overflow", "unscheduled")}
        shown = {*(block.task for block in self.blocks), *(number for number, _ in lists["overflow"])}
        return self._replace(**lists, core=[number for number in self.core if number in shown], lost=())

    def named(self) -> set[int]:
        """The commitments that have to be loaded to show it."""
        tasks = [block.task for block in self.blocks] + [number for number, _ in (*self.overflow, *self.held_back)]
        tasks += [number for number, _, _ in self.tight]
        tasks += [number for one in self.troubles for number in (one.number, one.other)]
        return {number % OCCURRENCE for number in (*tasks, *self.anytime, *self.unscheduled)}


def from_json(kept: list[Any]) -> Outline:
    found = Outline(*kept)
    return found._replace(
        blocks=[Block(*one) for one in found.blocks], troubles=[Trouble(*one) for one in found.troubles]
    )


def of_today(ws: Workspace, world: World, request: Request, unread: int = 0) -> tuple[Outline, Schedule]:
    """`unread` is how many undated tasks a long list has besides those in the world."""
    timetable, tasks, room = world.timetable, list(world.tasks.values()), world.timetable.day(0)
    short = shortfalls(tasks, timetable)
    anytime = _anytime(ws, world, tasks, room)
    made = schedule(replace(request, tasks=[task for task in tasks if task.id not in anytime], lost=short))
    for number, spans in made.slots.items():
        # What the plan finds for it outside its own hours may be enough.
        task = world.tasks[number]
        if (one := short.get(key := task.whole or task.id)) and one.kind == "short":
            beyond = length(without(spans, room.lanes[task.lane]))
            short = (
                {n: kept for n, kept in short.items() if n != key} if length(spans) >= one.needs and beyond else short
            )
    found = troubles(tasks, short, [span for span, _ in world.busy], timetable)
    outline = _outline(world, tasks, made, room, anytime)
    rest = unscheduled(world, outline, room, request.leanings)
    return outline._replace(
        troubles=found,
        lost=list(short),
        tight=tight(tasks, short, timetable),
        held_back=_held_back(world, room, made),
        unscheduled=rest,
        counts=(len(found), len(outline.overflow), len(rest) + unread),
    ), made


def _outline(world: World, tasks: Sequence[Task], made: Schedule, room: DayRoom, anytime: list[int]) -> Outline:
    left = {task.id: task.minutes for task in tasks if task.id in made.slots}
    blocks = [Block(*span, number, "planner", left[number]) for number, spans in made.slots.items() for span in spans]
    for task in (task for task in tasks if task.pins or (task.fixed and not task.blockers)):
        touching = (span for span in set_times(task) if span[0] < room.span[1] and span[1] > room.span[0])
        blocks += [Block(*span, task.id, "pin" if task.pins else "clock") for span in touching]
    core = [*made.core, *(block.task for block in blocks if block.by != "planner")]
    return Outline(sorted(blocks), core, list(made.overflow.items()), anytime, opener=made.opener, on_pace=made.on_pace)


def _anytime(ws: Workspace, world: World, tasks: Sequence[Task], room: DayRoom) -> list[int]:
    """What belongs to the day and takes no slot. On a day away that includes the routines that go on."""
    is_away, is_today = held_time.away_at(ws, room.date, world.away), room.date == world.now.date()

    def belongs(task: Task, one: Commitment) -> bool:
        when = one.follow_up or one.window_start or one.deadline
        if one.kind in OCCASIONS or task.id in world.paused or (one.snoozed_until or date.min) > room.date:
            return False
        day = max(day_of(when or world.now), one.snoozed_until or date.min)
        return day == room.date or (is_today and day < room.date)

    slotless = (t for t in tasks if t.is_slotless or (is_away and t.recurs and not (t.fixed or t.started or t.top)))
    return [task.id for task in slotless if belongs(task, world.commitment(task.id))]


def unscheduled(world: World, outline: Outline, room: DayRoom, leanings: Leanings) -> list[int]:
    """What could be done on the day, by priority and with far-off work last; then what is blocked or for later."""
    now = max(world.timetable.now, room.span[0])
    apart = {*(block.task for block in outline.blocks), *(number for number, _ in outline.overflow), *outline.anytime}
    tasks = [t for t in world.tasks.values() if t.id < OCCURRENCE and t.id not in apart and not t.is_slotless]
    tasks = [task for task in tasks if not task.is_put_off]

    def place(task: Task) -> tuple[int, bool, float, int]:
        rank = task.ends if is_far_off(task, now) else -priority(task, now, leanings)
        return max(task.opens, room.span[1] - 1), bool(task.blockers), rank, task.id

    return [task.id for task in sorted(tasks, key=place)]


def _held_back(world: World, room: DayRoom, made: Schedule) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    for task in world.tasks.values() if room.working and world.memories else ():
        is_waiting = task.rules and task.id not in made.slots and is_ready(task, room, world.timetable.now)
        if is_waiting and len(found) < _MOST_HELD_BACK:
            hours = room.lanes["personal"] if task.lane == "personal" else [room.hours]
            barring = (
                r for r in task.rules if r.hard and not without(hours, r.off_limits(room.date, world.now.tzinfo))
            )
            found += [(task.id, rule.memory) for rule in barring][:1]
    return found


def ahead(ws: Workspace, world: World, today: Outline, first: int, last: int) -> Iterator[Outline]:
    """The days at those offsets after today, each planned as if the ones before went to plan.

    Only dated work counts, since undated work fills whatever is left.
    """
    timetable, start = world.timetable, max(first - RUN_UP, 1)
    kept = (task for task in world.tasks.values() if task.is_dated or task.pins or task.is_slotless)
    tasks = [replace(task, started=0, worked_today=0) for task in kept]
    tasks = _after(tasks, today, timetable.day(0), world, is_today=True)
    if start > 1:
        opens = timetable.day(start).span[0]
        tasks = [
            task
            for task in tasks
            if task.is_slotless
            or task.pins
            or (opens < min(task.ends, task.opens + task.minutes if task.fixed else NEVER - 1) and not task.carried)
        ]
    for offset in range(start, last + 1):
        room = timetable.day(offset)
        here = {task.id for task in tasks if task.minutes or task.opens >= room.span[1]}
        for task in (task for task in tasks if task.blockers):
            task.blockers = tuple(n for n in task.blockers if n in here or _is_awaited(world, n, room))
        anytime = _anytime(ws, world, tasks, room)
        # The occurrences of a quota share a period, and a day takes one of them.
        firsts = {t.number: t.id for t in reversed(tasks) if t.recurs and t.opens < room.span[1]}
        behind = {t.id for t in tasks if firsts.get(t.number, t.id) != t.id and _is_in_quota(world, t, room)}
        offered = [task for task in tasks if task.id not in anytime and task.id not in behind]
        made = schedule(Request(offered, timetable, today.lost, offset=offset))
        outline = _outline(world, tasks, made, room, anytime)
        yield from [outline] if offset >= first else ()
        tasks = _after(tasks, outline, room, world)


def _is_in_quota(world: World, task: Task, room: DayRoom) -> bool:
    rule = world.commitments[task.number].rule
    return task.opens < room.span[1] and rule is not None and rule.is_quota


def _is_awaited(world: World, number: int, room: DayRoom) -> bool:
    """Someone else's work, of which nothing says when it will come."""
    one = world.commitments.get(number)
    return one is not None and one.kind == CommitmentKind.WAIT and not (one.follow_up or one.deadline)


def _after(tasks: list[Task], outline: Outline, room: DayRoom, world: World, *, is_today: bool = False) -> list[Task]:
    """What is left once that day has gone to plan. Today's leftovers are carried, as they will be."""
    by_id, end = {task.id: task for task in tasks}, room.span[1]
    for block in outline.blocks:
        if block.by == "planner" and (task := by_id.get(block.task)):
            since = max(block.start, world.timetable.now) if world.tasks[task.id].started else block.start
            task.minutes = max(task.minutes - (block.end - since), 0)
    left = []
    for task in tasks:
        is_over = task.opens + task.minutes <= end if task.fixed else task.ends <= end or task.carried
        if is_over and task.minutes and not (task.fixed or task.recurs):
            is_kept = is_today or task.due > end or task.due <= world.timetable.now
            task.carried, task.closes, is_over = task.due == NEVER, NEVER, not is_kept
        elif is_over and task.id < OCCURRENCE and task.due <= world.timetable.now and not task.fixed:
            is_over = False  # a missed deadline stays, also that of a repeat
        is_wanted = task.minutes > 0 and not is_over and task.id not in outline.anytime
        left += [task] if is_wanted or task.is_slotless or (task.pins and task.pins[-1][1] > end) else []
    return left


def planned_minutes(world: World, blocks: Sequence[Block], room: DayRoom) -> int:
    """In working hours, from now on. A set time that clashes with a meeting uses no free time."""
    left = among(room.present, [(up(world.timetable.now), room.span[1])])
    return length(left) - length(without(left, [(block.start, block.end) for block in blocks]))
