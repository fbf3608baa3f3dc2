"""From the vault to what the pure planner takes: the tasks, with later occurrences of repeats, and the timetable."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property

from aldus_cli.features.calendars import events as calendars
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.commitments import held_time, kinds, nesting, repeats
from aldus_cli.features.commitments.held_time import Held
from aldus_cli.features.planner.hours import is_focus
from aldus_cli.features.planner.pacing import open_occurrences
from aldus_cli.features.planner.rules import week_of
from aldus_cli.features.planner.steps import plan_in_steps
from aldus_cli.features.planner.task_maker import TaskMaker
from aldus_cli.features.planner.tasks import OCCURRENCE, Task, inherit
from aldus_cli.features.planner.timetable import DAY, HORIZON_DAYS, NEVER, Span, Taken, Timetable, minute
from aldus_cli.model.records import Commitment, CommitmentKind, Memory
from aldus_cli.model.recurrence import period
from aldus_cli.model.steps import left_to_do
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.store import records
from aldus_cli.store.criteria import Not
from aldus_cli.store.workspace import Workspace

Days = tuple[date, date]

# Later occurrences are counted up to the last deadline within the longer of these, and at least for the shorter.
_REPEATS_AHEAD = (14, 90)
# A day further off is planned from this many days before it.
RUN_UP = 28
_LUNCH = re.compile(r"\blunch\b|午饭|午餐|中饭", re.IGNORECASE)


@dataclass(frozen=True)
class World:
    now: datetime
    commitments: dict[int, Commitment]  # those that were loaded
    tasks: dict[int, Task]
    later: dict[int, dict[str, When | None]]  # the dates of each task that is a later occurrence
    events: list[Event]
    meetings: list[tuple[Span, Event]]
    timetable: Timetable
    memories: dict[int, Memory]  # those that set a rule
    held: list[Held]
    paused: frozenset[int]  # routines of work, in time away
    maker: TaskMaker

    @cached_property
    def busy(self) -> list[tuple[Span, Event]]:
        """Meetings, and appointments with their travel."""
        booked = [(span_held(one), one.commitment.title) for one in self.held if one.is_busy and not one.is_away]
        named = [(span, Event(title, self.local(span[0]), self.local(span[1]), True)) for span, title in booked]
        return sorted([*self.meetings, *named], key=lambda pair: pair[0]) if named else self.meetings

    @cached_property
    def away(self) -> list[Held]:
        return [one for one in self.held if one.is_away]

    def local(self, instant: int) -> datetime:
        return datetime.fromtimestamp(instant * 60, self.now.tzinfo)

    def is_put_off(self, number: int) -> bool:
        return self.tasks[number].is_put_off

    def commitment(self, key: int) -> Commitment:
        """By the id of a task. A later occurrence is the open one with its own dates."""
        own = self.commitments[key % OCCURRENCE]
        return occurrence(own, self.later[key]) if key in self.later else own


def occurrence(open_one: Commitment, dates: dict[str, When | None]) -> Commitment:
    fresh = {"started_at": None, "worked_minutes": 0, "progress": None, "snoozed_until": None, "blocked_by": ()}
    return replace(open_one, **dates, **fresh, follow_up=None, misses=0, reminders=())  # type: ignore[arg-type]


def gather(
    ws: Workspace,
    maker: TaskMaker,
    events: list[Event],
    only: Collection[int] | None = None,
    *,
    others: Sequence[Task] = (),
    days: Days | None = None,
    without: Collection[int] = (),
) -> World:
    """Of all open commitments, or of `only` those and `others` that are not loaded. `days` are those to be shown."""
    loaded = records.open_commitments(ws) if only is None else records.open_commitments(ws, id=only)
    now, commitments = ws.now(), {c.id or 0: c for c in loaded if c.id not in without}
    maker.spheres.tell(loaded)
    today = now.date()
    first, last = days or (today, today)
    reach = max(today + calendars.LEAST_AHEAD, last)
    if first < today or last == reach:
        events = calendars.events(ws, min(first, today), reach)
    held = held_time.between(ws, min(first, today), max(today + timedelta(HORIZON_DAYS), last), repeats_until=reach)
    held = [one for one in held if one.commitment.id not in without]
    away = [one for one in held if one.is_away]
    routines = ((number, c) for number, c in commitments.items() if c.rule and not c.started_at) if away else ()
    paused = frozenset(number for number, c in routines if held_time.is_paused(ws, c, _its_time(c, today), away))
    tasks = _tasks(ws, maker, commitments, paused)
    tasks |= {task.id: task for task in others if task.id not in commitments}
    later = dict(_later(ws, commitments, (today, today if days else _last_weighed(tasks.values(), now)), away))
    if last > today:
        # Those after the last day bear on the pace of the days before them.
        beyond = max(last + timedelta(_REPEATS_AHEAD[0]), _last_weighed(tasks.values(), now))
        later |= _later(ws, commitments, (max(first - timedelta(RUN_UP), today), beyond), away)
    for key, dates in later.items():
        tasks[key] = maker.later(key, commitments[key % OCCURRENCE], dates)
    _spread_quotas(tasks, commitments, now)
    inherit(list(tasks.values()))

    timed = [(span_of(ws, event), event) for event in events]
    focus = [span for span, event in timed if is_focus(event)]
    busy = [(span, event) for span, event in timed if event.busy and not is_focus(event)]
    titled = [(span, event.title) for span, event in busy] + [(span_held(one), one.commitment.title) for one in held]
    titled += [(span, one.title) for n, one in commitments.items() if n in tasks for span in set_times(tasks[n])]
    taken = Taken(
        meetings=[span for span, _ in busy] + [span_held(one) for one in held if one.is_busy and not one.is_away],
        away=[span_held(one) for one in away],
        fixed=[span for task in tasks.values() if task.fixed or task.pins for span in set_times(task)],
        focus=focus,
        lunches=[span for span, title in titled if _LUNCH.search(title)],
    )
    for_all = [binding.rule for binding in maker.bound if binding.binds_all]
    timetable = Timetable(now, week_of(ws, maker.bound), ws.settings.hours.unplanned_percent, taken, for_all)
    open_occurrences(list(tasks.values()), timetable)
    memories = {binding.rule.memory: binding.memory for binding in maker.bound}
    return World(now, commitments, tasks, later, events, busy, timetable, memories, held, paused, maker)


def set_times(task: Task) -> tuple[Span, ...]:
    """What the user chose: its pins, or else its clock time."""
    is_fixed = task.fixed and not (task.is_put_off or task.is_slotless or task.pins)
    return ((task.opens, task.opens + task.minutes),) if is_fixed else task.pins


def _tasks(
    ws: Workspace, maker: TaskMaker, commitments: dict[int, Commitment], paused: Collection[int]
) -> dict[int, Task]:
    tasks = {}
    for number, one in commitments.items():
        is_slotless = number in paused or one.kind != CommitmentKind.TASK or one.follow_up is not None
        tasks[number] = maker.placeholder(one) if is_slotless and not _is_parked(one) else maker.task(one)
        tasks[number].is_slotless = is_slotless and not one.started_at
    if family := [one for one in commitments.values() if one.parent or one.steps_total]:
        family += nesting.steps_below(ws, [one for one in family if one.steps_total], closed_at=Not(None))
        plan_in_steps(tasks, family, left_to_do(family, maker.estimate))
        maker.note_steps(family)
    maker.pin(tasks, commitments)
    return tasks


def _spread_quotas(tasks: dict[int, Task], commitments: dict[int, Commitment], now: datetime) -> None:
    """Three times a week is Monday, Wednesday and Friday, and not three days running."""
    quotas = {number: one for number, one in commitments.items() if one.rule and one.rule.quota and one.series}
    met: dict[tuple[int, int], int] = {}
    for key in sorted(key for key in tasks if key % OCCURRENCE in quotas) if quotas else ():
        task, one = tasks[key], quotas[key % OCCURRENCE]
        if task.closes == NEVER or task.started or not (one.rule and one.rule.quota and one.series):
            continue
        before = met.get((task.number, task.closes), one.series.met if key < OCCURRENCE else 0)
        met[task.number, task.closes] = before + 1
        first, last = period(one.rule, datetime.fromtimestamp(task.closes * 60 - 1, now.tzinfo).date())
        day = first + timedelta(before * ((last - first).days + 1) // one.rule.quota)
        opens = minute(datetime.combine(day, time.min, now.tzinfo))
        # One that the user has moved to a day stays there.
        task.opens = max(task.opens, opens) if opens < task.closes and task.closes - task.opens > DAY else task.opens


def _last_weighed(tasks: Collection[Task], now: datetime) -> date:
    least, most = _REPEATS_AHEAD
    ahead = ((task, (task.deadline - minute(now)) // DAY + 1) for task in tasks if task.deadline < NEVER)
    # Only long work makes the days beyond the limit worth counting up to it.
    days = (min(days, most) for task, days in ahead if days <= most or task.minutes >= DAY)
    return now.date() + timedelta(max([least, *days]))


def _later(
    ws: Workspace, commitments: dict[int, Commitment], days: Days, away: list[Held]
) -> Iterator[tuple[int, dict[str, When | None]]]:
    """Each has an id by its day and its place in that day, so that it is the same however many days are asked for."""
    for number, one in commitments.items():
        if not one.rule or one.kind != CommitmentKind.TASK:
            continue
        previous, place = None, 0
        for dates in repeats.later_dates(one, *days, ws.zone):
            when = dates["window_start"] or dates["deadline"] or days[0]
            previous, place = day_of(when), place + 1 if day_of(when) == previous else 0
            is_asleep = one.snoozed_until is not None and day_of(when) < one.snoozed_until
            if not is_asleep and not (away and held_time.is_paused(ws, one, when, away)):
                yield number + OCCURRENCE * (day_of(when).toordinal() * DAY + place), dates


def _its_time(routine: Commitment, today: date) -> When:
    if routine.fixed_at and routine.fixed_at.date() >= today:
        return routine.fixed_at
    return max(day_of(routine.window_start or routine.deadline or today), today)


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
