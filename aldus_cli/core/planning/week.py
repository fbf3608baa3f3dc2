"""The load of the days ahead: each day planned in turn, as if the ones before went to plan. Pure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from aldus_cli.core.planning.scheduling import Request, Schedule, schedule
from aldus_cli.core.planning.tasks import Task
from aldus_cli.core.planning.timetable import DayRoom, length


class Load(NamedTuple):
    room: DayRoom
    minutes: dict[int, int]  # by task
    excess: dict[int, int]  # work that is due that day and has found no room


def loads(request: Request, today: Schedule, days: int) -> Iterator[Load]:
    """After today only dated work counts, since undated work fills whatever is left."""
    tasks = [replace(task, started=False) for task in request.tasks if task.is_dated]
    now = request.timetable.now
    for offset in range(days):
        room = request.timetable.day(offset)
        plan = schedule(Request(tasks, request.timetable, may_pick=0, offset=offset)) if offset else today
        minutes = {task: length((max(start, now), end) for start, end in spans) for task, spans in plan.slots.items()}
        minutes |= {
            t.id: t.minutes for t in tasks if t.fixed and max(room.span[0], now - t.minutes) <= t.opens < room.span[1]
        }
        for task in tasks:
            task.minutes -= task.minutes if task.id in minutes and task.fixed else length(plan.slots.get(task.id, ()))
        excess = {task.id: task.minutes for task in tasks if task.minutes > 0 and _ends_by(task, room, now)}
        yield Load(room, minutes, excess)
        gone = {task.id for task in tasks if task.minutes <= 0 or task.id in excess}
        tasks = [task for task in tasks if task.id not in gone]
        for task in tasks:
            task.blockers = tuple(blocker for blocker in task.blockers if blocker not in gone)


def _ends_by(task: Task, room: DayRoom, now: int) -> bool:
    return not task.fixed and now < min(task.deadline, task.closes) <= room.span[1]
