"""Which deadlines the free time cannot cover. Pure."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aldus_cli.features.planner.schedule import dated_in_order
from aldus_cli.features.planner.tasks import Task
from aldus_cli.features.planner.timetable import NEVER, Timetable, length, off_limits, within, without

# Work due today is not late until the day ends, so this much of it is trusted to the evening.
EVENING = 120
_RULES_REPEAT_DAYS = 15


class Shortfall(NamedTuple):
    room: int  # the plannable minutes before its deadline
    others: int  # how many of them go to work that comes first, its blockers included


def shortfalls(tasks: Sequence[Task], timetable: Timetable) -> dict[int, Shortfall]:
    """Deadlines still to come that would be missed even if dated work went first, earliest date first."""
    now, today = timetable.now, timetable.day(0)
    dated = dated_in_order(tasks, today.span[1], now)
    found = {}
    for task, start, finish in _earliest_first(dated, timetable):
        room = timetable.room_until(task.deadline, enough=finish)
        if task.deadline <= today.span[1]:
            evening = EVENING if task.deadline == today.span[1] else min(task.deadline - now, EVENING)
            room = max(
                length(within(today.gaps, 0, task.deadline)),
                evening if not today.gaps or task.deadline > today.hours[1] else 0,
            )
        if (
            task.rules
            and today.gaps
            and now < task.deadline < NEVER
            and (allowed := _allowed(task, timetable)) < task.minutes
        ):
            found[task.id] = Shortfall(allowed, 0)
        elif now < task.deadline < NEVER and (finish > room or task.ready >= task.deadline):
            room = max(room - start, 0) if task.ready < task.deadline else 0
            room = min(room, task.deadline - now)
            found[task.id] = Shortfall(room, min(finish - start - task.minutes, room))
    return found


def _allowed(task: Task, timetable: Timetable) -> int:
    """The free minutes before its deadline that its hard rules leave it, counted until there are enough."""
    total = 0
    for room in map(timetable.day, range(_RULES_REPEAT_DAYS)):
        if total >= task.minutes or room.span[0] >= task.deadline:
            return total
        is_today = room.span[0] <= timetable.now
        free = without(
            room.gaps + (room.spare if is_today else []), off_limits(task.rules, room.date, timetable.zone, hard=True)
        )
        total += length(within(free, task.ready, task.deadline))
    return max(total, task.minutes)


def _earliest_first(ordered: list[Task], timetable: Timetable) -> Iterator[tuple[Task, int, int]]:
    """Each task with a deadline, when it can start and when it would finish, counted in plannable minutes from now."""

    def start_of(task: Task, enough: int = NEVER) -> int:
        return timetable.room_until(task.ready, enough=enough) if task.ready > timetable.now else 0

    # Work that starts once all these are finished delays none of them, so the days up to it need not be counted.
    last_start = max((start_of(task) for task in ordered if task.deadline < NEVER), default=0)
    all_finished = last_start + sum(task.minutes for task in ordered)
    starts = [start_of(task, all_finished) for task in ordered]
    arrivals = sorted(((start, rank) for rank, start in enumerate(starts) if start < NEVER), reverse=True)
    left = [task.minutes for task in ordered]
    queue: list[int] = []
    clock = 0
    while arrivals or queue:
        clock = clock if queue else max(clock, arrivals[-1][0])
        while arrivals and arrivals[-1][0] <= clock:
            heapq.heappush(queue, arrivals.pop()[1])
        rank = queue[0]
        spent = min(left[rank], arrivals[-1][0] - clock) if arrivals else left[rank]
        clock, left[rank] = clock + spent, left[rank] - spent
        if not left[rank] and ordered[heapq.heappop(queue)].deadline < NEVER:
            yield ordered[rank], starts[rank], clock
