"""From the vault to what the pure planner takes: tasks with their estimates and rules, and the timetable."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache, partial
from typing import Any, NamedTuple

from aldus_cli.features.calendars import events as calendars
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.commitments import nesting
from aldus_cli.features.planner.steps import plan_in_steps
from aldus_cli.features.planner.tasks import Task, inherit
from aldus_cli.features.planner.timetable import GRID, NEVER, Rule, Span, Timetable, minute
from aldus_cli.model.records import Commitment, Memory, MemoryKind, MemoryState
from aldus_cli.model.steps import left_of, left_to_do
from aldus_cli.model.times import When, first_instant, last_instant
from aldus_cli.store import plans, projects, records, state
from aldus_cli.store.criteria import Not
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import lexicon

_NEVER_RULES = (MemoryKind.EXPERIENCE, MemoryKind.GOAL, MemoryKind.REFERENCE)
_RULING = "ruling memories"

DEFAULT_MINUTES = 30
STATED_SHARE = 0.7
LEAST_SAMPLES, MOST_SAMPLES = 2, 50
# From this many records on, the medians are worked out once a day.
LONG_HISTORY = 3000
_MEDIANS = "medians"


class Binding(NamedTuple):
    rule: Rule
    memory: Memory
    matches: Callable[[str], bool] | None  # None for all work

    @property
    def binds_all(self) -> bool:
        return self.matches is None and self.memory.project is None

    def binds(self, commitment: Commitment) -> bool:
        if self.memory.project not in (None, commitment.project):
            return False
        return self.matches is None or self.matches(" ".join((commitment.title, *commitment.tags)))


def bindings(ws: Workspace) -> list[Binding]:
    """Which memories set a rule is kept for the day, so only those and the ones changed since are read again."""
    basis = f"{ws.now().date()} {ws.settings.conventions}"
    latest = ws.vault.last_number("changeset")
    kept_basis, seen, numbers = state.get(ws.vault, _RULING, [None, 0, []])
    if kept_basis == basis and seen <= latest:
        numbers += plans.memories_changed(ws.vault, seen)
        memories = records.find(ws, Memory, id=numbers) if numbers else []
    else:
        memories = records.find(ws, Memory, state=MemoryState.ACTIVE)
    found = _read(ws, [one for one in memories if one.state == MemoryState.ACTIVE and one.kind not in _NEVER_RULES])
    state.put(ws.vault, _RULING, [basis, latest, [binding.memory.id for binding in found]])
    return found


def _read(ws: Workspace, memories: list[Memory]) -> list[Binding]:
    if not memories:
        return []
    from aldus_cli.text.constraints import applies, read_constraint

    read = ((memory, read_constraint(memory.text, ws.settings.conventions)) for memory in memories)
    return [
        Binding(
            Rule(memory.id or 0, c.hard, c.avoid, c.weekdays, tuple(c.spans)),
            memory,
            partial(applies, c) if c.activity else None,
        )
        for memory, c in read
        if c
    ]


@dataclass(frozen=True)
class World:
    now: datetime
    commitments: dict[int, Commitment]
    tasks: dict[int, Task]
    events: list[Event]
    busy: list[tuple[Span, Event]]
    timetable: Timetable
    memories: dict[int, Memory]  # those that set a rule

    def local(self, instant: int) -> datetime:
        return datetime.fromtimestamp(instant * 60, self.now.tzinfo)

    def is_put_off(self, number: int) -> bool:
        commitment = self.commitments[number]
        return bool(commitment.snoozed_until or (commitment.follow_up and commitment.follow_up > self.now.date()))


def gather(ws: Workspace, events: list[Event], only: set[int] | None = None) -> World:
    loaded = records.open_commitments(ws) if only is None else records.open_commitments(ws, id=only)
    now, commitments = ws.now(), {c.id or 0: c for c in loaded}
    maker = _TaskMaker(ws, now)
    tasks = {number: maker.task(number, commitment) for number, commitment in commitments.items()}
    if family := [one for one in loaded if one.parent or one.steps_total]:
        family += nesting.steps_below(ws, [one for one in family if one.steps_total], closed_at=Not(None))
        plan_in_steps(tasks, family, left_to_do(family, maker.estimate))
    inherit(list(tasks.values()))
    for number, task in tasks.items() if (bound := bindings(ws)) else ():
        task.rules = tuple(binding.rule for binding in bound if binding.binds(commitments[number]))
    busy = [(span_of(ws, event), event) for event in events if event.busy]
    fixed = [(t.opens, t.opens + t.minutes) for t in tasks.values() if t.fixed and not commitments[t.id].snoozed_until]
    meetings = [span for span, _ in busy]
    for_all = [binding.rule for binding in bound if binding.binds_all]
    timetable = Timetable(now, ws.settings.hours, ws.settings.conventions.workdays, meetings, fixed, for_all)
    return World(now, commitments, tasks, events, busy, timetable, {b.rule.memory: b.memory for b in bound})


def coming_events(ws: Workspace) -> list[Event]:
    today = ws.now().date()
    return calendars.events(ws, today, today + calendars.LEAST_AHEAD)


def span_of(ws: Workspace, event: Event) -> Span:
    return minute(first_instant(event.start, ws.zone)), minute(last_instant(event.end, ws.zone) + timedelta(seconds=59))


def medians(ws: Workspace) -> dict[str, float]:
    """By project: the time its finished work took by the timer, or else was said to take."""
    if ws.vault.last_number("record") < LONG_HISTORY:
        by_uuid = _medians(ws)
    else:
        today, (day, by_uuid) = str(ws.now().date()), state.get(ws.vault, _MEDIANS, [None, {}])
        if day != today:
            state.put(ws.vault, _MEDIANS, [today, by_uuid := _medians(ws)])
    return {one.name: by_uuid[one.uuid] for one in (projects.load(ws.vault) if by_uuid else ()) if one.uuid in by_uuid}


def _medians(ws: Workspace) -> dict[str, float]:
    took: dict[str, list[int]] = defaultdict(list)
    for project, minutes in plans.minutes_taken(ws.vault):
        took[project].append(minutes)
    recent = {name: sorted(values[-MOST_SAMPLES:]) for name, values in took.items() if len(values) >= LEAST_SAMPLES}
    return {name: (values[len(values) // 2] + values[~(len(values) // 2)]) / 2 for name, values in recent.items()}


def estimate(stated: int | None, median: float | None) -> int:
    if stated is None or median is None:
        return round(stated or median or DEFAULT_MINUTES)
    return round(STATED_SHARE * stated + (1 - STATED_SHARE) * median)


class _TaskMaker:
    def __init__(self, ws: Workspace, now: datetime) -> None:
        self._now, self._today, self._medians = minute(now), now.date(), medians(ws)
        self._opens: Any = cache(lambda when: minute(first_instant(when, ws.zone)))
        self._closes: Any = cache(lambda when: minute(last_instant(when, ws.zone)))
        goals = records.find(ws, Memory, kind=MemoryKind.GOAL, state=MemoryState.ACTIVE)
        self._goal_projects = {goal.project for goal in goals if goal.project}
        self._serving = plans.serving_goals(ws.vault)

    def task(self, number: int, commitment: Commitment) -> Task:
        fixed = commitment.fixed_at is not None
        task = Task(
            id=number,
            minutes=self._minutes(commitment, fixed=fixed),
            deadline=self._closes(commitment.deadline) if commitment.deadline else NEVER,
            fixed=fixed,
            importance=commitment.importance,
            project=commitment.project,
            age_days=(self._today - commitment.created_at.date()).days if commitment.created_at else 0,
            started=commitment.started_at is not None,
            serves_goal=number in self._serving or commitment.project in self._goal_projects,
            concrete=commitment.minutes is not None or _opens_with_verb(commitment.text),
            blockers=commitment.blocked_by,
        )
        self._set_window(task, commitment)
        return task

    def _minutes(self, commitment: Commitment, *, fixed: bool) -> int:
        if fixed:
            return commitment.minutes or estimate(None, self._medians.get(commitment.project or ""))
        if commitment.waiting_on and not commitment.deadline:
            return GRID
        planned = self.estimate(commitment)
        return max(left_of(commitment, planned), min(planned, GRID))

    def estimate(self, commitment: Commitment) -> int:
        return estimate(commitment.minutes, self._medians.get(commitment.project or ""))

    def _set_window(self, task: Task, commitment: Commitment) -> None:
        starts: list[When | date | None] = [commitment.window_start]
        starts += [] if task.fixed else [commitment.snoozed_until, commitment.follow_up]
        task.opens = max((self._opens(when) for when in starts if when), default=0)
        closes = self._closes(commitment.window_end) if commitment.window_end and not task.fixed else NEVER
        # An occurrence whose day has passed stays to be done, as does work that was put off beyond its window.
        task.closes = closes if closes > max(self._now, task.opens) else NEVER
        is_follow_up = commitment.follow_up is not None and commitment.follow_up <= self._today
        task.carried = is_follow_up or (task.closes != closes and task.opens <= self._now)


def _opens_with_verb(title: str) -> bool:
    return lexicon.english(title[:30].partition(" ")[0].lower() or "-").is_verb
