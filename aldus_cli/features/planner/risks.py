"""Which deadlines and fixed times are in danger, and which of them to say first. Pure."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from aldus_cli.features.planner.tasks import OCCURRENCE, Task
from aldus_cli.features.planner.timetable import (
    DAY,
    LONGEST_BLOCK,
    NEVER,
    Lane,
    Span,
    Timetable,
    among,
    length,
    off_limits,
    within,
    without,
)

# Work on its last day is not late until the day ends, so this much of it is trusted to the evening.
EVENING = LONGEST_BLOCK
_RULES_REPEAT_DAYS = 15
_TIGHT_SHARE, _TIGHT_AHEAD = 0.9, 21 * DAY
_SOON, _RECENT, _OCCURRENCES_AHEAD = 2 * DAY, 7 * DAY, 14 * DAY

Kind = Literal["short", "barred", "late start", "missed", "passed", "too late", "waits", "clash"]
OF_DEADLINES = ("short", "barred", "late start", "missed", "too late")


class Trouble(NamedTuple):
    number: int  # of the commitment, or of the whole where its steps are in danger
    kind: Kind
    at: int  # the deadline, or the fixed time
    weight: int
    needs: int = 0
    free: int = 0
    other: int = 0  # work that is in its way, or that it waits on
    start: int = 0  # when it can start, or when its fixed time ends


def shortfalls(tasks: Sequence[Task], timetable: Timetable) -> dict[int, Trouble]:
    """Deadlines to come that would be missed even if dated work went first, by the id of the task or of its whole.

    Work that could not be finished even alone is judged alone, so that it does not put all the rest in danger.
    """
    found: dict[int, Trouble] = {}
    lanes: dict[Lane, list[Task]] = {"work": [], "personal": []}
    for task in _as_wholes(tasks, timetable.now):
        if task.deadline < NEVER and (trouble := _alone(task, timetable)):
            found[task.id] = trouble
        else:
            lanes[task.lane].append(task)
    for lane, dated in lanes.items():
        last = max((task.deadline for task in dated if task.deadline < NEVER), default=0)
        ordered = sorted((task for task in dated if task.ends <= last), key=by_date)
        found |= _given_up(ordered, timetable, lane)
        found |= _together([task for task in ordered if task.id not in found], timetable, lane)
    return found


def by_date(task: Task) -> tuple[int, bool, bool, int, int, int, int]:
    return task.ends, not task.recurs, task.due == NEVER, task.depth, -task.weight, task.minutes, task.id


def _as_wholes(tasks: Sequence[Task], now: int) -> list[Task]:
    """Dated work whose time is still to come, with the steps that share a deadline as one."""
    found: dict[int, Task] = {}
    for task in tasks:
        if task.fixed or task.gives_way or not task.minutes or not now < min(task.deadline, task.ends) < NEVER:
            continue
        key = task.whole or task.id
        if first := found.get(key):
            found[key] = replace(
                first,
                minutes=first.minutes + task.minutes,
                ready=max(first.ready, task.ready) if task.ready >= task.deadline else min(first.ready, task.ready),
                due=max(first.due, task.due),
                closes=max(first.closes, task.closes),
                blockers=first.blockers + task.blockers,
            )
        else:
            found[key] = replace(task, id=key) if task.whole else task
    return list(found.values())


def _short(task: Task, kind: Kind, free: int, other: int = 0) -> Trouble:
    return Trouble(task.number, kind, task.deadline, task.weight, task.minutes, max(free, 0), other, task.ready)


def _alone(task: Task, timetable: Timetable) -> Trouble | None:
    if task.ready >= task.deadline:
        return _short(task, "late start", 0)
    gone = timetable.room_until(task.ready, task.lane) if task.ready > timetable.now else 0
    if gone == NEVER:
        return None
    free = timetable.room_until(task.deadline, task.lane, gone + task.minutes) - gone
    if free < task.minutes and (free := free + _beyond_hours(task, timetable, free)) < task.minutes:
        return _short(task, "short", free)
    if any(rule.hard for rule in task.rules) and free > 0 and (allowed := _allowed(task, timetable)) < task.minutes:
        return _short(task, "barred", allowed)
    return None


def _beyond_hours(task: Task, timetable: Timetable, room: int) -> int:
    """What it can have besides that room in its own hours: days off unless it is surely work, and its last evening."""
    today, lane = timetable.day(0), task.lane
    off = 0
    if task.sphere in ("either", "any"):
        spare: Lane = "reserve" if task.sphere == "either" else "personal"
        off = timetable.room_until(task.deadline, spare) - timetable.room_until(max(task.ready, timetable.now), spare)
    if task.deadline > today.span[1] and timetable.days_until(task.deadline, lane, 0):
        return off
    # A time that the user gave outside its hours is time for it.
    since = max(task.ready, timetable.now)
    outside = without(within(today.free, since, task.deadline), today.lanes[lane])
    later = max(task.deadline - max(since, today.span[1]), 0) if task.ready >= today.span[1] else 0
    is_past_hours = task.deadline > today.hours[1] or not room
    return max(off, min(length(outside) + later, EVENING) - room if is_past_hours else 0)


def _allowed(task: Task, timetable: Timetable) -> int:
    """The free minutes before its deadline that its hard rules leave it, counted until there are enough."""
    total = 0
    for room in map(timetable.day, range(_RULES_REPEAT_DAYS)):
        if total >= task.minutes or room.span[0] >= task.deadline:
            return total
        hours = [room.span] if room.span[0] <= timetable.now else [*room.lanes[task.lane], *room.lanes["reserve"]]
        free = without(among(room.free, hours), off_limits(task.rules, room.date, timetable.zone, hard=True))
        total += length(within(free, max(task.ready, timetable.now), task.deadline))
    return max(total, task.minutes)


def _given_up(ordered: list[Task], timetable: Timetable, lane: Lane) -> dict[int, Trouble]:
    """When not every deadline can be met, the longest for its importance gives way (Moore and Hodgson)."""
    kept: list[tuple[float, int]] = []
    found, demand, elastic = {}, 0, 0
    for rank, task in enumerate(ordered):
        # Work that has only a window takes no more than the window holds, so it is left to `_together`.
        if task.deadline == NEVER:
            continue
        demand += task.minutes
        elastic += task.minutes * (task.sphere in ("either", "any"))
        if not task.recurs:
            heapq.heappush(kept, (-_gives_way(task), rank))
        room = timetable.room_until(task.deadline, lane, demand)
        if demand <= room:
            continue
        days_off = min(elastic, timetable.room_until(task.deadline, "reserve", elastic))
        room += max(days_off, _beyond_hours(task, timetable, room) if task.sphere != "either" or not days_off else 0)
        while kept and demand > room:
            victim = ordered[heapq.heappop(kept)[1]]
            demand -= victim.minutes
            free = min(room - demand, victim.minutes)
            found[victim.id] = _short(victim, "short", free, ordered[kept[0][1]].number if kept else 0)
    return found


def _together(ordered: list[Task], timetable: Timetable, lane: Lane) -> dict[int, Trouble]:
    """Earliest date first, on a clock that counts plannable minutes. Work takes no more time once its date has gone."""
    total = sum(task.minutes for task in ordered)
    starts = [timetable.room_until(task.ready, lane) if task.ready > timetable.now else 0 for task in ordered]
    arrivals = sorted(((start, rank) for rank, start in enumerate(starts) if start < NEVER), reverse=True)
    enough = total + (arrivals[0][0] if arrivals else 0)
    left, found = [task.minutes for task in ordered], {}
    queue: list[int] = []
    clock, borrowed, rival = 0, 0, None
    while arrivals or queue:
        if not queue and arrivals[-1][0] > clock:
            clock, rival = arrivals[-1][0], None
        while arrivals and arrivals[-1][0] <= clock:
            heapq.heappush(queue, arrivals.pop()[1])
        task = ordered[rank := queue[0]]
        limit = timetable.room_until(
            task.closes if task.deadline == NEVER and task.due == NEVER else task.deadline, lane, enough
        )
        spent = max(min(left[rank], limit - clock, arrivals[-1][0] - clock if arrivals else NEVER), 0)
        clock, left[rank] = clock + spent, left[rank] - spent
        if left[rank] and clock < limit:
            continue
        heapq.heappop(queue)
        had = task.minutes - left[rank]
        if left[rank] and task.deadline < NEVER:
            extra = min(max(_beyond_hours(task, timetable, had) - borrowed, 0), left[rank])
            borrowed += extra
            if extra < left[rank]:
                found[task.id] = _short(task, "short", had + extra, rival.number if rival else 0)
        elif had and not task.recurs and not task.unblocks and (rival is None or _gives_way(task) > _gives_way(rival)):
            rival = task
    return found


def _gives_way(task: Task) -> float:
    """The best work to move is long and unimportant, and has no deadline."""
    return float(task.minutes / 2**task.weight * (4 if task.deadline == NEVER else 1))


def tight(tasks: Sequence[Task], short: Mapping[int, Trouble], timetable: Timetable) -> list[tuple[int, int, int]]:
    """The first long work that is not at risk, but only if nothing runs over or days off are worked."""
    near = [task for task in tasks if task.lane == "work" and task.ends <= timetable.now + _TIGHT_AHEAD]
    demand = 0
    for task in sorted(_as_wholes(near, timetable.now), key=by_date):
        demand += task.minutes * (task.id not in short)
        is_long = task.id not in short and task.minutes > LONGEST_BLOCK and not task.recurs
        if is_long and timetable.day(0).span[1] < task.deadline <= timetable.now + _TIGHT_AHEAD:
            free = timetable.room_until(task.deadline, "work")
            if demand > free * _TIGHT_SHARE:
                return [(task.id, demand, free)]
    return []


def troubles(
    tasks: Sequence[Task], short: Mapping[int, Trouble], meetings: Sequence[Span], timetable: Timetable
) -> list[Trouble]:
    """One for each commitment, the most pressing first."""
    now, by_id = timetable.now, {task.id: task for task in tasks}
    found = [one for key, one in short.items() if key < OCCURRENCE or one.at < now + _OCCURRENCES_AHEAD]
    for at, one in enumerate(found):
        if one.kind == "late start" and (task := by_id.get(one.number)):
            late = (n for n in task.blockers if n in by_id and by_id[n].ready >= task.deadline)
            found[at] = one._replace(other=next(late, 0))
    found += [Trouble(t.whole or t.id, "missed", t.deadline, t.weight) for t in tasks if t.deadline <= now]
    found += _of_set_times(tasks, meetings, timetable)
    first: dict[int, Trouble] = {}
    for one in sorted(found, key=lambda one: _rank(one, now)):
        first.setdefault(one.number, one)
    return list(first.values())


def _rank(one: Trouble, now: int) -> tuple[int, int, int, int]:
    """What is about to go wrong, what just has, what will, and then what went wrong long ago."""
    if one.kind == "passed":
        return 4, 0, -one.at, one.number
    if one.kind == "missed":
        return 1 if now - one.at <= _RECENT else 3, -one.weight, -one.at, one.number
    return (0, -one.weight, one.at, one.number) if one.at - now <= _SOON else (2, one.at, -one.weight, one.number)


def _of_set_times(tasks: Sequence[Task], meetings: Sequence[Span], timetable: Timetable) -> Iterator[Trouble]:
    now = timetable.now
    fixed = [task for task in tasks if task.fixed and not task.is_put_off and task.id < OCCURRENCE]
    clashing = _clashing([task for task in fixed if task.opens + task.minutes > now], meetings)
    for task in fixed:
        end = task.opens + task.minutes
        one = Trouble(task.id, "clash", task.opens, task.weight, other=clashing.get(task.id, 0), start=end)
        if task.deadline <= now:
            continue
        if end <= now:
            yield from [] if task.recurs or task.started else [one._replace(kind="passed")]
        elif end > task.deadline:
            yield one._replace(kind="too late")
        elif task.blockers and now < task.opens < timetable.day(1).span[1]:
            yield one._replace(kind="waits", other=task.blockers[0])
        elif task.id in clashing:
            yield one
    for task in tasks:
        if task.pins and now < task.deadline < task.pins[-1][1] and not task.minutes:
            yield Trouble(task.id, "too late", task.pins[-1][0], task.weight, start=task.pins[-1][1])


def _clashing(coming: Sequence[Task], meetings: Sequence[Span]) -> dict[int, int]:
    """Each fixed time that overlaps another, with that one's id, or a meeting, with 0."""
    spans = [(task.opens, task.opens + task.minutes, task.id) for task in coming]
    spans += [(start, end, 0) for start, end in meetings if start < end] if spans else []
    found: dict[int, int] = {}
    running: list[tuple[int, int]] = []
    for start, end, number in sorted(spans):
        running = [other for other in running[-20:] if other[0] > start]
        for _, other in running:
            found |= {number: found.get(number, other), other: found.get(other, number)}
        running.append((end, number))
    return found
