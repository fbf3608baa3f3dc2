"""From the vault to what the pure planner takes: tasks with their estimates and rules, and the timetable."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from aldus_cli.features.calendars import events as calendars
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.commitments import held_time, kinds, nesting
from aldus_cli.features.commitments.held_time import Held
from aldus_cli.features.planner.steps import plan_in_steps
from aldus_cli.features.planner.tasks import Task, inherit
from aldus_cli.features.planner.timetable import GRID, HORIZON_DAYS, NEVER, Rule, Span, Timetable, minute
from aldus_cli.model.records import Commitment, CommitmentKind, Memory, MemoryKind, MemoryState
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
    meetings: list[tuple[Span, Event]]
    timetable: Timetable
    memories: dict[int, Memory]  # those that set a rule
    held: list[Held]
    unplanned: frozenset[int]  # what gets no slot: any kind but a task, and routines that are paused
    paused: frozenset[int]
    away_all_day: Held | None

    @cached_property
    def busy(self) -> list[tuple[Span, Event]]:
        """Meetings, and appointments with their travel."""
        booked = [(span_held(one), one.commitment.title) for one in self.held if one.is_busy and not one.is_away]
        named = [(span, Event(title, self.local(span[0]), self.local(span[1]), True)) for span, title in booked]
        return sorted([*self.meetings, *named], key=lambda pair: pair[0]) if named else self.meetings

    @cached_property
    def away(self) -> list[Span]:
        return [span_held(one) for one in self.held if one.is_away]

    def local(self, instant: int) -> datetime:
        return datetime.fromtimestamp(instant * 60, self.now.tzinfo)

    def is_put_off(self, number: int) -> bool:
        commitment = self.commitments[number]
        return bool(commitment.snoozed_until or (commitment.follow_up and commitment.follow_up > self.now.date()))


def gather(ws: Workspace, events: list[Event], only: set[int] | None = None) -> World:
    loaded = records.open_commitments(ws) if only is None else records.open_commitments(ws, id=only)
    now, commitments = ws.now(), {c.id or 0: c for c in loaded}
    maker = _TaskMaker(ws, now)
    today = now.date()
    held = held_time.between(ws, today, today + timedelta(HORIZON_DAYS), repeats_until=today + calendars.LEAST_AHEAD)
    away = [one for one in held if one.is_away and one.start.timestamp() < now.timestamp() + 2 * 86400]
    routines = ((number, c) for number, c in commitments.items() if c.rule and not c.started_at) if away else ()
    paused = frozenset(number for number, c in routines if held_time.is_paused(ws, c, _its_time(c, today), away))
    unplanned = paused | {number for number, c in commitments.items() if c.kind != CommitmentKind.TASK or c.follow_up}
    tasks = {
        number: maker.placeholder(number, c) if number in unplanned and not _is_parked(c) else maker.task(number, c)
        for number, c in commitments.items()
    }
    if family := [one for one in loaded if one.parent or one.steps_total]:
        family += nesting.steps_below(ws, [one for one in family if one.steps_total], closed_at=Not(None))
        plan_in_steps(tasks, family, left_to_do(family, maker.estimate))
    inherit(list(tasks.values()))
    for number, task in tasks.items() if (bound := bindings(ws)) else ():
        task.rules = tuple(binding.rule for binding in bound if binding.binds(commitments[number]))
    busy = [(span_of(ws, event), event) for event in events if event.busy]
    fixed = [(t.opens, t.opens + t.minutes) for t in tasks.values() if t.fixed and not commitments[t.id].snoozed_until]
    meetings = [span for span, _ in busy] + [span_held(one) for one in held if one.is_busy]
    for_all = [binding.rule for binding in bound if binding.binds_all]
    timetable = Timetable(now, ws.settings.hours, ws.settings.conventions.workdays, meetings, fixed, for_all)
    memories, all_day = {b.rule.memory: b.memory for b in bound}, held_time.away_at(ws, today, away)
    return World(now, commitments, tasks, events, busy, timetable, memories, held, unplanned, paused, all_day)


def _its_time(routine: Commitment, today: date) -> When:
    return routine.fixed_at if routine.fixed_at and routine.fixed_at.date() == today else today


def _is_parked(commitment: Commitment) -> bool:
    """The user's own work, whose deadline can still be at risk while it waits."""
    return commitment.kind == CommitmentKind.WAIT and not kinds.is_theirs(commitment)


def span_held(held: Held) -> Span:
    return minute(held.leaves), minute(held.returns)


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

    def placeholder(self, number: int, commitment: Commitment) -> Task:
        """It takes none of the user's time, but work that it blocks cannot start before it."""
        is_booked = commitment.kind == CommitmentKind.APPOINTMENT
        when = commitment.follow_up or (commitment.window_end if is_booked else commitment.window_start)
        return Task(id=number, minutes=0, opens=self._opens(when) if when else 0, blockers=commitment.blocked_by)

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
