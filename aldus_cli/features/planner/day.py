"""A plan as the values that `today`, `now` and `week` return.

The days ahead are each planned in turn, as if the ones before went to plan.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from aldus_cli.features.calendars.results import Event
from aldus_cli.features.commitments import held_time, kinds
from aldus_cli.features.commitments.held_time import Held
from aldus_cli.features.people.meetings import to_raise
from aldus_cli.features.planner.plan import Plan
from aldus_cli.features.planner.results import Day, DayLoad, Entry, Now, Risk, Week
from aldus_cli.features.planner.schedule import Request, Schedule, choose, schedule
from aldus_cli.features.planner.tasks import Task, priority
from aldus_cli.features.planner.timetable import DayRoom, Span, length, minute, up, without
from aldus_cli.features.planner.world import span_held, span_of
from aldus_cli.features.records import questions
from aldus_cli.model.records import OCCASIONS, Actor, Commitment, CommitmentKind, Status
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
        later = (event for (start, _), event in world.meetings if world.timetable.now < start < self._room.span[1])
        upcoming = next(later, None)
        if not (choice and choice.task.started) and (held := self._held_now(upcoming)):
            return held
        if choice is not None:
            return Now(self._commitment(choice.task.id), self._plan.reasons.now(choice), upcoming)
        if small := [one for one in self._anytime if one.kind not in OCCASIONS and not one.blocked_by]:
            name = small[0].waiting_on
            why = say("follow up with {name}", name=name) if name else say("it is for today, and takes no slot")
            return Now(small[0], why, upcoming)
        if not any(
            world.commitments[number].kind not in (*OCCASIONS, CommitmentKind.REMINDER) for number in world.tasks
        ):
            return Now(None, say("No work is open." if world.tasks else "Nothing is open."), upcoming)
        return Now(None, say("All open work is snoozed or waiting."), upcoming)

    def _held_now(self, upcoming: Event | None) -> Now | None:
        """An appointment that is on, or that it is time to leave for, and else time away."""
        world, say = self._world, self._say
        on = [one for one in world.held if one.is_busy and one.leaves <= world.now < one.end]
        if booked := next((one.commitment for one in on if not one.is_away and one.commitment.id), None):
            when = say.window(booked.window_start, booked.window_end)
            return Now(booked, say("set for {when}", when=when), upcoming)
        ends = [one.commitment.window_end or one.end for one in on if one.is_away][-1:]
        if not ends:
            return None
        back = ends[0] if isinstance(ends[0], datetime) else ends[0] + timedelta(days=1)
        return Now(None, say("You are away, and back {when}.", when=say.near(back)), upcoming, is_away=True)

    @cached_property
    def _anytime(self) -> tuple[Commitment, ...]:
        """On a day away it has the routines that go on, too, since they can get no slot."""
        world, today = self._world, self._world.now.date()

        def is_for_today(one: Commitment) -> bool:
            day = one.follow_up or one.window_start or one.deadline
            if one.kind in OCCASIONS or one.snoozed_until or one.id in world.paused or one.started_at:
                return False
            is_slotless = one.id in world.unplanned or bool(world.away_all_day and one.rule and not one.fixed_at)
            return is_slotless and (day is None or day_of(day) <= today)

        whole_days = [one.commitment for one in self._held_on(self._room) if one.is_all_day]
        due = [self._commitment(number) for number in world.tasks if is_for_today(world.commitments[number])]
        return (*whole_days, *sorted(due, key=lambda one: one.fixed_at.timestamp() if one.fixed_at else 0))

    def _held_on(self, room: DayRoom) -> list[Held]:
        spans = ((span_held(one), one) for one in self._world.held if one.commitment.id)
        return [one for (start, end), one in spans if start < room.span[1] and end > room.span[0]]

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
            anytime=self._anytime,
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
        world, away = self._world, [one for one in self._world.held if one.is_away]
        request = replace(self._plan.request, tasks=[t for t in world.tasks.values() if t.id not in world.unplanned])
        for room, spans, excess in loads(request, self._plan.schedule, days):
            meetings = length([room.span]) - length(without([room.span], self._meetings(room)))
            capacity, planned = self._minutes(room, [span for found in spans.values() for span in found])
            is_away = held_time.away_at(self._ws, room.date, away) is not None
            booked = (one.commitment.id or 0 for one in self._held_on(room) if not one.is_away)
            result.append(
                DayLoad(
                    room.date,
                    room.working and not is_away,
                    capacity,
                    planned + sum(excess.values()),
                    meetings,
                    tuple(sorted({*spans, *excess, *booked})),
                    is_away,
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
        apart = world.unplanned | {one.id for one in self._anytime}
        tasks = [task for task in tasks if task.id not in apart]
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
        for one in (one for one in self._held_on(self._room) if not one.is_all_day):
            edges = [world.local(minute(at)) for at in (one.leaves, one.start, one.end, one.returns)]
            reasons = (say("travel there"), say.phrase(one.commitment.kind.value), say("travel back"))
            for opens, closes, reason in zip(edges, edges[1:], reasons, strict=False):
                if opens != closes and minute(opens) < self._room.span[1] and minute(closes) > self._room.span[0]:
                    # Each row has its own object, by which the dashboard tells them apart.
                    yield Entry(opens, closes, reason, replace(one.commitment))
        for event in world.events:
            if day_of(event.start) <= world.now.date() and (event.busy or isinstance(event.start, datetime)):
                reason = say("in {name}" if event.busy else "in {name}; blocks no time", name=event.calendar)
                start, end = span_of(self._ws, event)
                yield Entry(world.local(start), world.local(end), reason, event=event)

    def _minutes(self, room: DayRoom, slots: list[Span]) -> tuple[int, int]:
        """Capacity and planned time from now on. Work outside the day's hours brings its own capacity."""
        left = [(max(start, up(self._world.timetable.now)), min(end, room.span[1])) for start, end in slots]
        # A fixed time that clashes with a meeting uses no free time.
        left = without(left, [*self._meetings(room), *self._world.away])
        planned = length(left)
        return (room.capacity if room.working or planned else 0) + length(without(left, [room.hours])), planned

    def _of_actions(self) -> Iterator[str]:
        """What waits for approval, and what has run unasked since yesterday with no notice."""
        say = self._say
        if count := actions.count_waiting(self._ws):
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
        yield from self._of_trips()
        if hours_left >= 120 and not self._world.away_all_day and (booked or planned >= max(capacity * _FULL_SHARE, 1)):
            yield say("The day is full. Keep the gaps for rest.")
        if self._plan.is_paused:
            yield say(
                "Undated work went undone for a day. No more is added until you finish something or run `aldus plan`."
            )
        for number, rule in self._plan.held_back.items():
            yield say("{id} is not for today, by {memory}", id=number, memory=self._plan.reasons.cite(rule))
        yield from self._for_the_user() if self._ws.actor == Actor.USER else ()

    def _of_trips(self) -> Iterator[str]:
        """The day follows this machine's clock, which may not have travelled."""
        now = self._world.now
        for trip in (one.commitment for one in self._world.held if one.is_away and one.start <= now < one.end):
            there = kinds.in_zone(self._ws, trip.zone).now()
            if there.utcoffset() != now.utcoffset():
                yield self._say(
                    "It is {when} in {zone}. Times here are in {home}.",
                    when=self._say.when(there),
                    zone=trip.zone,
                    home=str(self._ws.zone),
                )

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
