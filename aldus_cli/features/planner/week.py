"""The load of the days ahead: each day planned in turn, as if the ones before went to plan. Pure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from aldus_cli.features.planner.scheduling import Request, Schedule, schedule
from aldus_cli.features.planner.tasks import Task
from aldus_cli.features.planner.timetable import DayRoom, Span, length


class Load(NamedTuple):
    room: DayRoom
    spans: dict[int, list[Span]]  # by task
    excess: dict[int, int]  # work that is due that day and has found no room


def loads(request: Request, today: Schedule, days: int) -> Iterator[Load]:
    """After today only dated work counts, since undated work fills whatever is left."""
    tasks = [replace(task, started=False) for task in request.tasks if task.is_dated]
    now = request.timetable.now
    for offset in range(days):
        room = request.timetable.day(offset)
        plan = schedule(Request(tasks, request.timetable, may_pick=0, offset=offset)) if offset else today
        spans = {task: list(found) for task, found in plan.slots.items()}
        fixed = (
            task for task in tasks if task.fixed and max(room.span[0], now - task.minutes) <= task.opens < room.span[1]
        )
        spans |= {task.id: [(task.opens, task.opens + task.minutes)] for task in fixed}
        for task in tasks:
            task.minutes -= length(spans.get(task.id, ()))
        excess = {task.id: task.minutes for task in tasks if task.minutes > 0 and _ends_by(task, room, now)}
        yield Load(room, spans, excess)
        gone = {task.id for task in tasks if task.minutes <= 0 or task.id in excess}
        tasks = [task for task in tasks if task.id not in gone]
        for task in tasks:
            task.blockers = tuple(blocker for blocker in task.blockers if blocker not in gone)


def _ends_by(task: Task, room: DayRoom, now: int) -> bool:
    return not task.fixed and now < min(task.deadline, task.closes) <= room.span[1]
