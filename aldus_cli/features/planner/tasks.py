"""Commitments as the scheduler sees them: what each inherits from the work that waits on it, and its priority. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from aldus_cli.features.planner.timetable import DAY, NEVER, Lane, Rule, Span

SMALL, MEDIUM = 30, 90

# Which hours it takes. "either" is work of which nothing is known, and "daytime" a personal call to an office.
Sphere = Literal["work", "personal", "either", "any", "daytime"]
# A later occurrence of a repeat has the open one's id, plus a multiple of this.
OCCURRENCE = 2**32

# Hours left, and the points for a deadline that near. The last step is higher than all that habits can add.
DEADLINE_STEPS = ((24, 120), (72, 70), (NEVER, 15))
MOST_FOR_HABITS = 6
_PER_PLACE = 2.5  # more than a leaning to one size can add, so that steps keep their order


@dataclass(slots=True)
class Task:
    id: int
    minutes: int  # still to do, as planned
    deadline: int = NEVER
    opens: int = 0  # its window, or the day that its snooze or wait ends
    closes: int = NEVER
    fixed: bool = False  # at `opens`
    importance: int = 3
    project: str | None = None
    age_days: int = 0
    serves_goal: bool = False
    carried: bool = False  # its day has come or gone and it is still wanted: a follow-up, a missed occurrence
    sphere: Sphere = "either"
    sort: str | None = None  # "call", "errand" and so on
    rules: tuple[Rule, ...] = ()
    recurs: bool = False
    slipped: bool = False  # it is on this day only because the one that it was set for has passed
    is_put_off: bool = False  # snoozed or waiting
    is_slotless: bool = False  # any kind but a task, or a routine that is paused
    started: int = 0  # when its timer started, if it runs
    worked_today: int = 0
    pins: tuple[Span, ...] = ()
    pinned: int = 0  # the minutes that those have taken off `minutes`
    blockers: tuple[int, ...] = ()
    top: int = 0  # the whole that it is a piece of
    whole: int = 0  # the same, or one below that, whose deadline it has
    place: int = 0  # among the pieces of one whole
    # Set by `inherit`:
    due: int = NEVER  # its own deadline, or an earlier one of work that waits on it
    due_for: int | None = None  # whose that is
    ready: int = 0  # not before its blockers can start either
    depth: int = 0
    unblocks: int = 0
    weight: int = 3  # its own importance, or a higher one of work that waits on it

    @property
    def number(self) -> int:
        return self.id % OCCURRENCE

    @property
    def lane(self) -> Lane:
        return "personal" if self.sphere == "personal" else "work"

    @property
    def gives_way(self) -> bool:
        """To a deadline that is near."""
        return self.slipped and self.weight <= 3 and self.due == NEVER

    @property
    def ends(self) -> int:
        return self.due if self.due < self.closes else self.closes  # `min` is slow, and every sort asks

    @property
    def is_dated(self) -> bool:
        return self.fixed or self.due < NEVER or self.closes < NEVER or self.carried

    def is_urgent(self, day_ends: int) -> bool:
        """It is important, and has no date later than that day."""
        return self.importance > 3 and not self.recurs and (self.ends <= day_ends or self.ends == NEVER)

    @property
    def size(self) -> str:
        return size_of(self.minutes)


def size_of(minutes: int) -> str:
    return "small" if minutes <= SMALL else "medium" if minutes <= MEDIUM else "large"


def inherit(tasks: Sequence[Task]) -> None:
    for task in tasks:
        task.due, task.due_for, task.ready, task.weight = task.deadline, None, task.opens, task.importance
        task.depth, task.unblocks = task.place, 0
    by_id = {task.id: task for task in tasks}
    order = [
        by_id[number] for number in _blockers_first({t.id: t.blockers for t in tasks if t.blockers}) if number in by_id
    ]
    for task in order:
        for blocker in filter(None, map(by_id.get, task.blockers)):
            task.ready = max(task.ready, blocker.ready + (blocker.minutes if blocker.fixed else 0))
            task.depth = max(task.depth, blocker.depth + 1)
    for task in reversed(order):
        for blocker in filter(None, map(by_id.get, task.blockers)):
            _pass_on(task, blocker)


def _pass_on(task: Task, blocker: Task) -> None:
    blocker.unblocks += 1 + task.unblocks
    blocker.weight = max(blocker.weight, task.weight)
    needed_by = min(task.due, task.opens if task.fixed else task.closes)
    if needed_by < blocker.due:
        blocker.due, blocker.due_for = needed_by, task.due_for or task.id


def _blockers_first(waits_on: dict[int, tuple[int, ...]]) -> list[int]:
    try:
        return list(TopologicalSorter(waits_on).static_order())
    except CycleError:
        # `block` refuses a cycle, but undoing an old `unblock` can still close one.
        return list(waits_on)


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
    return sum(points(task, now, leanings).values()) - task.place * _PER_PLACE


def _pressure(minutes_left: int) -> float:
    step = next(value for hours, value in DEADLINE_STEPS if minutes_left <= hours * 60)
    return step + 20 / (1 + max(minutes_left, 0) / (7 * DAY))
