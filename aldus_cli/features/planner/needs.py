"""The core of a day: the minutes that tasks must get on it, and in what order. Pure."""

import heapq
from collections.abc import Callable, Iterator, Sequence

from aldus_cli.features.planner.board import ONE_SITTING
from aldus_cli.features.planner.tasks import Task
from aldus_cli.features.planner.timetable import NEVER, Timetable

# Estimates are wrong and days get interrupted, so only this share of later days is counted on.
TRUSTED_SHARE = 0.6

Need = tuple[Task, int]


def dated_in_order(tasks: Sequence[Task], day_end: int, now: int) -> list[Task]:
    """Earliest date first. What is already missed comes after the day's deadlines, before its windows."""

    def place(task: Task) -> tuple[int, int, int, int, int, int]:
        is_missed = task.due <= now
        ends = min(day_end if is_missed else task.due, task.closes)
        return (
            ends,
            0 if ends != day_end else 1 if is_missed else 2 * (task.due > day_end),
            task.depth,
            -task.weight,
            task.minutes,
            task.id,
        )

    return sorted((task for task in tasks if task.is_dated and not task.fixed), key=place)


def needs_of(tasks: Sequence[Task], ready: Sequence[Task], timetable: Timetable, offset: int) -> list[Need]:
    room = timetable.day(offset)
    now, day_end = max(timetable.now, room.span[0]), room.span[1]
    dated, here = dated_in_order(tasks, day_end, now), {task.id for task in ready}
    until_tonight = timetable.room_until(day_end, days_off=False)

    def later(task: Task) -> int:
        return max(timetable.room_until(min(task.due, task.closes), days_off=False) - until_tonight, 0)

    share = TRUSTED_SHARE if room.working else 1.0
    with_deadline = [task for task in dated if task.due < NEVER]
    lost = _lost([task for task in with_deadline if task.due > now], timetable, timetable.room_until(now))
    savable = [task for task in with_deadline if task.due > now and task.id not in lost]
    narrow = (task for task in dated if task.id in here and now < min(task.closes, task.due) < room.hours[1])
    ending = (task for task in dated if task.id in here and (task.closes <= day_end or (task.carried and room.working)))
    return [
        *((task, ONE_SITTING) for task in ready if task.started),
        *((task, task.minutes) for task in narrow),
        *_shortfalls(savable, here, later, share),
        *_shortfalls(dated if room.working else with_deadline, here, later, share),
        *((task, task.minutes) for task in ending),
    ]


def _lost(ordered: Sequence[Task], timetable: Timetable, gone: int) -> set[int]:
    """When not every deadline can be met, which to let go: the longest for its importance (Moore and Hodgson)."""
    kept: list[tuple[float, int, int]] = []
    lost, demand = set(), 0
    for task in ordered:
        heapq.heappush(kept, (-task.minutes / 2**task.weight, task.id, task.minutes))
        demand += task.minutes
        while kept and demand > timetable.room_until(task.due) - gone:
            _, number, minutes = heapq.heappop(kept)
            lost.add(number)
            demand -= minutes
    return lost


def _shortfalls(ordered: Sequence[Task], here: set[int], later: Callable[[Task], int], share: float) -> Iterator[Need]:
    """Work that later working days cannot hold before its date falls to this day."""
    waiting: list[Task] = []
    demand = taken = position = 0
    for task in ordered:
        demand += task.minutes
        waiting += [task] if task.id in here else []
        while (short := demand - int(later(task) * share) - taken) > 0 and position < len(waiting):
            first = waiting[position]
            minutes = first.minutes if first.minutes <= 2 * ONE_SITTING else min(max(short, ONE_SITTING), first.minutes)
            yield first, minutes
            if minutes < first.minutes:
                break
            taken, position = taken + minutes, position + 1
