"""Now: the one task to turn to. Pure."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from aldus_cli.features.planner.board import ONE_SITTING
from aldus_cli.features.planner.scheduling import Schedule
from aldus_cli.features.planner.scoring import Leanings, priority
from aldus_cli.features.planner.tasks import Task
from aldus_cli.features.planner.timetable import GRID, Timetable, up

_FOR_OPENER, _FOR_ITS_SLOT, _FOR_FITTING = 40, 10, 4
_AGAINST_A_SOFT_RULE = 15


class Choice(NamedTuple):
    task: Task
    why: Literal["started", "fixed", "fits", "best", "later"]


def choose(tasks: Sequence[Task], plan: Schedule, timetable: Timetable, leanings: Leanings) -> Choice | None:
    """`tasks` are those that are neither snoozed nor waiting on someone."""
    now = timetable.now
    if started := next((task for task in tasks if task.started), None):
        return Choice(started, "started")
    free = [task for task in tasks if not task.blockers]
    if current := [task for task in free if task.fixed and task.opens - GRID < now < task.opens + task.minutes]:
        return Choice(min(current, key=lambda task: abs(task.opens - now)), "fixed")
    ready = [task for task in free if not task.fixed and task.opens <= now]
    if not ready:
        later = min(free, key=lambda task: (task.opens < now, task.opens), default=None)
        return Choice(later, "later") if later else None
    allowed = [task for task in ready if not (task.rules and timetable.is_barred_now(task.rules))]
    return _best(allowed or ready, plan, timetable, leanings)


def _best(ready: Sequence[Task], plan: Schedule, timetable: Timetable, leanings: Leanings) -> Choice:
    now, busy, today = timetable.now, timetable.next_busy(), timetable.day(0)
    gap = busy - now if busy else None

    pressing = {number: len(plan.core) - place for place, number in enumerate(plan.core)}
    present = up(max(now, today.hours[0]))
    in_slot = {number for number, spans in plan.slots.items() if any(start <= present < end for start, end in spans)}

    def score(task: Task) -> tuple[int, float, int]:
        bonus = _FOR_OPENER * (task.id == plan.opener) + _FOR_ITS_SLOT * (task.id in in_slot)
        bonus += _FOR_FITTING * (task.minutes <= (gap or 0))
        bonus -= _AGAINST_A_SOFT_RULE * bool(task.rules and timetable.is_barred_now(task.rules, hard=False))
        return pressing.get(task.id, 0), priority(task, now, leanings) + bonus, -task.id

    best = max(ready, key=score)
    # Long work can be begun in an hour. In less, something that can be finished is the better use of it.
    fitting = [task for task in ready if task.minutes <= gap] if gap and gap < min(best.minutes, ONE_SITTING) else []
    if fitting and not (busy and now < best.due <= busy + best.minutes):
        return Choice(max(fitting, key=score), "fits")
    return Choice(best, "best")
