"""A plan as the values that `today`, `now` and `week` return.

The days ahead are each planned in turn, as if the ones before went to plan.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from aldus_cli.features.people.meetings import to_raise
from aldus_cli.features.planner.plan import Plan
from aldus_cli.features.planner.results import Day, DayLoad, Entry, Now, Risk, Week
from aldus_cli.features.planner.schedule import Request, Schedule, choose, schedule
from aldus_cli.features.planner.tasks import Task, priority
from aldus_cli.features.planner.timetable import DayRoom, Span, length, up, without
from aldus_cli.features.planner.world import span_of
from aldus_cli.features.records import questions
from aldus_cli.model.records import Actor, Commitment, Status
from aldus_cli.model.times import day_of
from aldus_cli.store import actions, calendars
from aldus_cli.store.loading import open_status
from aldus_cli.store.workspace import Workspace

_FULL_SHARE = 0.9
_MOST_NOTICES = 3
_OLD_COPY = timedelta(days=1)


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


class Presenter:
    def __init__(self, ws: Workspace, plan: Plan) -> None:
        self._ws, self._plan, self._world, self._say = ws, plan, plan.world, ws.voice()
        self._first_slots = {number: span for span, number, _ in reversed(plan.slots)}
        self._at_risk = {number for number, _, _ in plan.risks}
        self._shown: dict[int, Commitment] = {}

    def now(self) -> Now:
        world, say = self._world, self._say
        available = [task for task in self._plan.request.tasks if task.started or not world.is_put_off(task.id)]
        choice = choose(available, self._plan.schedule, world.timetable, self._plan.request.leanings)
        upcoming = (event for (start, _), event in world.busy if world.timetable.now < start < self._room.span[1])
        if choice is None:
            return Now(
                None,
                say("All open work is snoozed or waiting." if world.tasks else "Nothing is open."),
                next(upcoming, None),
            )
        return Now(self._commitment(choice.task.id), self._plan.reasons.now(choice), next(upcoming, None))

    def day(self) -> Day:
        world, made = self._world, self._plan.schedule
        slotted = dict.fromkeys(number for _, number, _ in self._plan.slots)
        core = {number for number in slotted if world.tasks[number].fixed} | set(made.core)
        core |= {t.id for t in world.tasks.values() if t.blockers and t.deadline <= self._room.span[1]}
        rest = self._unscheduled(slotted)
        capacity, planned = self._minutes(self._room, [span for span, _, _ in self._plan.slots])
        return Day(
            date=world.now.date(),
            at=world.now,
            now=self.now(),
            timeline=self._timeline(),
            all_day=tuple(e for e in world.events if not isinstance(e.start, datetime) and e.start <= world.now.date()),
            risks=self._risks(),
            unscheduled=tuple(map(self._commitment, rest)),
            core=tuple(self._commitment(number) for number in (*slotted, *rest) if number in core),
            optional=tuple(self._commitment(number) for number in slotted if number not in core),
            deferred=tuple(self._commitment(number) for number in rest if number not in core),
            capacity_minutes=capacity,
            planned_minutes=planned,
            notes=tuple(self._notes(capacity, planned)),
            hours=(world.local(self._room.hours[0]), world.local(self._room.hours[1])),
            is_abridged=self._plan.is_abridged,
        )

    def week(self, days: int) -> Week:
        result = []
        request = replace(self._plan.request, tasks=list(self._world.tasks.values()))
        for room, spans, excess in loads(request, self._plan.schedule, days):
            meetings = length([room.span]) - length(without([room.span], self._meetings(room)))
            capacity, planned = self._minutes(room, [span for found in spans.values() for span in found])
            result.append(
                DayLoad(
                    room.date,
                    room.working,
                    capacity,
                    planned + sum(excess.values()),
                    meetings,
                    tuple(sorted({*spans, *excess})),
                )
            )
        return Week(tuple(result), self._risks())

    @cached_property
    def _room(self) -> DayRoom:
        return self._world.timetable.day(0)

    def _commitment(self, number: int) -> Commitment:
        """With the slot and status of this plan, where it was loaded with those of the last."""
        if number not in self._shown:
            commitment, span = self._world.commitments[number], self._first_slots.get(number)
            start, end = map(self._world.local, span) if span else (None, None)
            status = Status.RISK if number in self._at_risk else Status.SCHEDULED if span else None
            status = status or open_status(commitment.deadline, commitment.window_start, self._ws, self._world.now)
            same = (status, start, end) == (commitment.status, commitment.slot_start, commitment.slot_end)
            self._shown[number] = (
                commitment if same else replace(commitment, status=status, slot_start=start, slot_end=end)
            )
        return self._shown[number]

    def _risks(self) -> tuple[Risk, ...]:
        return tuple(Risk(self._commitment(number), reason, way_out) for number, reason, way_out in self._plan.risks)

    def _unscheduled(self, slotted: dict[int, None]) -> list[int]:
        """What could be done today first, by priority; then what is blocked or for later, by when it can start."""
        world, leanings, day_end = self._world, self._plan.request.leanings, self._room.span[1]
        tasks = [t for t in world.tasks.values() if t.id not in slotted and not world.commitments[t.id].snoozed_until]
        tasks.sort(
            key=lambda t: (max(t.opens, day_end - 1), bool(t.blockers), -priority(t, world.timetable.now, leanings))
        )
        return [task.id for task in tasks]

    def _timeline(self) -> tuple[Entry, ...]:
        entries = sorted(self._entries(), key=lambda entry: (entry.start.timestamp(), entry.event is None))
        coming = {
            at: its
            for at, one in enumerate(entries)
            if one.end > self._world.now and (its := one.event or one.commitment)
        }
        points = dict(zip(coming, to_raise(self._ws, list(coming.values()), self._world.now.date()), strict=True))
        return tuple(replace(one, to_raise=points[at]) if points.get(at) else one for at, one in enumerate(entries))

    def _entries(self) -> Iterator[Entry]:
        world, say = self._world, self._say
        for (start, end), number, reason in self._plan.slots:
            yield Entry(world.local(start), world.local(end), reason, self._commitment(number))
        for event in world.events:
            if day_of(event.start) <= world.now.date() and (event.busy or isinstance(event.start, datetime)):
                reason = say("in {name}" if event.busy else "in {name}; blocks no time", name=event.calendar)
                start, end = span_of(self._ws, event)
                yield Entry(world.local(start), world.local(end), reason, event=event)

    def _minutes(self, room: DayRoom, slots: list[Span]) -> tuple[int, int]:
        """Capacity and planned time from now on. Work outside the day's hours brings its own capacity."""
        left = [(max(start, up(self._world.timetable.now)), min(end, room.span[1])) for start, end in slots]
        # A fixed time that clashes with a meeting uses no free time.
        left = without(left, self._meetings(room))
        planned = length(left)
        return (room.capacity if room.working or planned else 0) + length(without(left, [room.hours])), planned

    def _of_actions(self) -> Iterator[str]:
        """What waits for approval, and what has run unasked since yesterday with no notice."""
        vault, say = self._ws.vault, self._say
        if count := actions.count_waiting(vault):
            yield say.count(count, "{n} action waits: aldus approve", "{n} actions wait: aldus approve")
        if ran := actions.done_untold(self._ws, self._world.local(self._room.span[0]) - timedelta(days=1)):
            from aldus_cli.features.gate.actions import action_of

            for action in (action_of(self._ws, row) for row in ran[:_MOST_NOTICES]):
                yield say(
                    "Done automatically: {summary} (to undo: aldus revoke {ref})",
                    summary=action.summary,
                    ref=action.ref,
                )
            yield from (
                [say("and {n} more: aldus approve --all", n=more)] if (more := len(ran) - _MOST_NOTICES) > 0 else []
            )

    def _meetings(self, room: DayRoom) -> list[Span]:
        return [span for span, _ in self._world.busy if span[0] < room.span[1] and span[1] > room.span[0]]

    def _notes(self, capacity: int, planned: int) -> Iterator[str]:
        say, room = self._say, self._room
        hours_left = room.hours[1] - max(room.hours[0], self._world.timetable.now)
        booked = room.working and room.capacity < hours_left * 0.15 and bool(self._meetings(room))
        if hours_left >= 120 and (booked or planned >= max(capacity * _FULL_SHARE, 1)):
            yield say("The day is full. Keep the gaps for rest.")
        if self._plan.is_paused:
            yield say(
                "Undated work went undone for a day. No more is added until you finish something or run `aldus plan`."
            )
        for number, rule in self._plan.held_back.items():
            yield say("{id} is not for today, by {memory}", id=number, memory=self._plan.reasons.cite(rule))
        yield from self._for_the_user() if self._ws.actor == Actor.USER else ()

    def _for_the_user(self) -> Iterator[str]:
        say = self._say
        yield from self._of_actions()
        if waiting := len(questions.waiting(self._ws)):
            yield say.count(waiting, "{n} question waits: aldus inbox", "{n} questions wait: aldus inbox")
        for calendar in calendars.every(self._ws):
            copied = calendar.refreshed_at
            if calendar.error or (calendar.is_feed and self._world.now - copied > _OLD_COPY):
                age = say.age(self._world.now - copied)
                yield say(
                    "The calendar {name} is a copy from {age} ago: aldus calendar refresh",
                    name=calendar.name,
                    age=age,
                )
                yield from [calendar.error] if calendar.error else []
