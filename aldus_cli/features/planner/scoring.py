"""Priority: points for each reason to do a task sooner."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from aldus_cli.features.planner.tasks import Task
from aldus_cli.features.planner.timetable import NEVER

DAY = 24 * 60
# Hours left, and the points for a deadline that near. The last step is higher than all that habits can add.
DEADLINE_STEPS = ((24, 120), (72, 70), (NEVER, 15))
MOST_FOR_HABITS = 6


@dataclass(frozen=True)
class Leanings:
    """What the user has been doing: their current project, and shares from 0 to 1 of what they take up at this hour."""

    project: str | None = None
    projects: Mapping[str, float] = field(default_factory=dict)
    sizes: Mapping[str, float] = field(default_factory=dict)


def points(task: Task, now: int, leanings: Leanings) -> dict[str, float]:
    result = {"importance": 12.0 * (task.weight - 3), "age": min(task.age_days, 40) / 4}
    if task.due < NEVER:
        result["deadline"] = _pressure(task.due - now)
    elif leanings.sizes:
        shares = leanings.projects.get(task.project or "", 0) * 2 + leanings.sizes.get(task.size, 0)
        result["habit"] = MOST_FOR_HABITS * shares / 3
    if task.closes < NEVER or task.carried:
        result["window"] = 0.5 * _pressure(0 if task.carried else task.closes - now)
    if task.unblocks:
        result["unblocks"] = 7.0 * min(task.unblocks, 3)
    if task.serves_goal:
        result["goal"] = 8.0
    if task.project and task.project == leanings.project:
        result["continuity"] = 5.0
    return result


def priority(task: Task, now: int, leanings: Leanings) -> float:
    return sum(points(task, now, leanings).values())


def _pressure(minutes_left: int) -> float:
    step = next(value for hours, value in DEADLINE_STEPS if minutes_left <= hours * 60)
    return step + 20 / (1 + max(minutes_left, 0) / (7 * DAY))
