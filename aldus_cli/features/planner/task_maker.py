"""A commitment as a task: its size, its hours, its rules and its times in minutes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from functools import cache
from typing import Any

from aldus_cli.features.commitments.spheres import Spheres
from aldus_cli.features.planner.rules import after_hours, bindings
from aldus_cli.features.planner.sizes import Size, Sizes
from aldus_cli.features.planner.tasks import Sphere, Task
from aldus_cli.features.planner.timetable import NEVER, QUARTER, length, minute
from aldus_cli.model.records import Commitment, CommitmentKind, HoursKind, Memory, MemoryKind, MemoryState
from aldus_cli.model.steps import left_of
from aldus_cli.model.times import When, first_instant, last_instant
from aldus_cli.store import placements, plans, records
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.spheres import needs_daytime


class TaskMaker:
    """Made once for a plan."""

    def __init__(self, ws: Workspace) -> None:
        now = ws.now()
        self.bound = bindings(ws)
        self._after_hours = after_hours(ws, self.bound)
        self._now, self._today = minute(now), now.date()
        self._sizes, self.spheres = Sizes(ws), Spheres(ws)
        self._sized: dict[int | None, Size] = {}
        self._models: dict[int | None, Task] = {}
        self._in_steps: Counter[int | None] = Counter()
        self._opens: Any = cache(lambda when: minute(first_instant(when, ws.zone)))
        self._closes: Any = cache(lambda when: minute(last_instant(when, ws.zone)))
        goals = records.find(ws, Memory, kind=MemoryKind.GOAL, state=MemoryState.ACTIVE)
        self.goal_projects = {goal.project for goal in goals if goal.project}
        self._serving = plans.serving_goals(ws.vault)
        self._worked = plans.worked_since(ws, datetime.combine(self._today, time.min, ws.zone))
        self._pins = placements.pins(ws)

    def size(self, commitment: Commitment) -> Size:
        if commitment.id not in self._sized:
            self._sized[commitment.id] = self._sizes.of(commitment)
        return self._sized[commitment.id]

    def estimate(self, commitment: Commitment) -> int:
        return self.size(commitment).minutes

    def task(self, commitment: Commitment) -> Task:
        number, sphere = commitment.id or 0, self._sphere(commitment)
        is_personal = sphere == "personal"
        task = Task(
            id=number,
            minutes=self._minutes(commitment),
            importance=commitment.importance,
            project=commitment.project,
            age_days=(self._today - commitment.created_at.date()).days if commitment.created_at else 0,
            serves_goal=number in self._serving or commitment.project in self.goal_projects,
            sphere=sphere,
            sort=self.size(commitment).sort,
            rules=tuple(one.rule for one in self.bound if one.binds(commitment, is_personal=is_personal)),
            recurs=commitment.rule is not None,
            slipped=commitment.carried_from is not None and not commitment.deadline,
            started=minute(commitment.started_at) if commitment.started_at else 0,
            worked_today=self._worked.get(number, 0),
            blockers=commitment.blocked_by,
        )
        self._set_times(task, commitment)
        return task

    def later(self, key: int, open_one: Commitment, dates: dict[str, When | None]) -> Task:
        """A later occurrence, which is all still to do."""
        if open_one.id not in self._models:
            minutes = max(self.estimate(open_one), self._in_steps[open_one.id])
            fresh = replace(self.task(open_one), started=0, worked_today=0, blockers=(), age_days=0, is_put_off=False)
            self._models[open_one.id] = replace(fresh, minutes=minutes, carried=False)
        start, end, deadline = dates["window_start"], dates["window_end"], dates["deadline"]
        fixed = open_one.fixed_at is not None and isinstance(start, datetime)
        return replace(
            self._models[open_one.id],
            id=key,
            fixed=fixed,
            deadline=self._closes(deadline) if deadline else NEVER,
            opens=self._opens(start) if start else 0,
            closes=self._closes(end) if end and not fixed else NEVER,
        )

    def note_steps(self, family: Sequence[Commitment]) -> None:
        """The steps of a repeat come round with it, so its later occurrences are as long as they are."""
        self._in_steps = Counter()
        for step in family:
            self._in_steps[step.parent] += step.minutes or 0

    def placeholder(self, commitment: Commitment) -> Task:
        """It takes none of the user's time, but work that it blocks cannot start before it."""
        is_booked = commitment.kind == CommitmentKind.APPOINTMENT
        when = commitment.follow_up or (commitment.window_end if is_booked else commitment.window_start)
        task = Task(commitment.id or 0, 0, opens=self._opens(when) if when else 0, blockers=commitment.blocked_by)
        task.is_put_off = self._is_put_off(commitment)
        return task

    def pin(self, tasks: dict[int, Task], commitments: dict[int, Commitment]) -> None:
        """A pinned block comes off what is left to plan."""
        for number, pins in self._pins.items():
            if number in commitments:
                # A whole whose steps fill it has no task of its own.
                task = tasks.setdefault(number, Task(number, 0))
                task.pins = tuple((minute(pin.start), minute(pin.end)) for pin in pins)
                pinned = length((max(start, self._now) if task.started else start, end) for start, end in task.pins)
                left = task.minutes - pinned
                left = left if left >= QUARTER and not task.fixed else 0
                task.minutes, task.pinned, task.fixed = left, task.minutes - left, False

    def _sphere(self, commitment: Commitment) -> Sphere:
        if not commitment.hours and any(one.binds(commitment) for one in self._after_hours):
            return "personal"
        hours = self.spheres.of(commitment)
        if hours == HoursKind.WORK:
            return "work"
        if not commitment.hours and needs_daytime(commitment.title):
            return "daytime"
        return "personal" if hours == HoursKind.PERSONAL else "any" if commitment.hours else "either"

    def _minutes(self, commitment: Commitment) -> int:
        if commitment.fixed_at:
            return commitment.minutes or self.estimate(commitment)
        if commitment.waiting_on and not commitment.deadline:
            return QUARTER
        planned = self.estimate(commitment)
        return max(left_of(commitment, planned), min(planned, QUARTER))

    def _is_put_off(self, commitment: Commitment) -> bool:
        return bool(commitment.snoozed_until or (commitment.follow_up and commitment.follow_up > self._today))

    def _set_times(self, task: Task, commitment: Commitment) -> None:
        task.fixed, task.is_put_off = commitment.fixed_at is not None, self._is_put_off(commitment)
        task.deadline = self._closes(commitment.deadline) if commitment.deadline else NEVER
        starts: list[When | date | None] = [commitment.window_start]
        starts += [] if task.fixed else [commitment.snoozed_until, commitment.follow_up]
        task.opens = max((self._opens(when) for when in starts if when), default=0)
        closes = self._closes(commitment.window_end) if commitment.window_end and not task.fixed else NEVER
        # An occurrence whose day has passed stays to be done, as does work that was put off beyond its window.
        task.closes = closes if closes > max(self._now, task.opens) else NEVER
        is_follow_up = commitment.follow_up is not None and commitment.follow_up <= self._today
        task.carried = is_follow_up or (task.closes != closes and task.opens <= self._now)
