"""A plan as the values that `today`, `now`, `day` and `week` return."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import cached_property

from aldus_cli.features.commitments import held_time, repeats
from aldus_cli.features.commitments.held_time import Held
from aldus_cli.features.people.meetings import to_raise
from aldus_cli.features.planner import notes, outline
from aldus_cli.features.planner.hours import is_focus
from aldus_cli.features.planner.outline import Block, Outline
from aldus_cli.features.planner.plan import Plan
from aldus_cli.features.planner.reasons import Reasons, danger
from aldus_cli.features.planner.results import Break, Day, DayLoad, Entry, Now, Risk, Week
from aldus_cli.features.planner.risks import OF_DEADLINES
from aldus_cli.features.planner.tasks import OCCURRENCE, Task
from aldus_cli.features.planner.timetable import NEVER, QUARTER, DayRoom, Rule, among, length, minute, without
from aldus_cli.features.planner.world import occurrence, span_held, span_of
from aldus_cli.model.records import OCCASIONS, Actor, Commitment, CommitmentKind, Status
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import day_of
from aldus_cli.store import records
from aldus_cli.store.criteria import Span as Between
from aldus_cli.store.loading import open_status
from aldus_cli.store.workspace import Workspace

_FULL_SHARE = 0.9
_SOON = 120


class Presenter:
    """For a day other than today, the plan must have been made with it among its `days`."""

    def __init__(self, ws: Workspace, plan: Plan) -> None:
        self._ws, self._plan, self._today = ws, plan, plan.world.now.date()

    def now(self) -> Now:
        return _Page(self._ws, self._plan, self._plan.today, self._plan.world.timetable.day(0)).now()

    def day(self, when: date | None = None) -> Day:
        [page] = self._pages(when or self._today, 1)
        return page.day()

    def week(self, days: int = 7, first: date | None = None) -> Week:
        pages = list(self._pages(first or self._today, days))
        return Week(tuple(page.load() for page in pages), pages[0].risks() if pages else ())

    def _pages(self, first: date, days: int) -> Iterator["_Page"]:
        plan, timetable, start = self._plan, self._plan.world.timetable, (first - self._today).days
        coming = outline.ahead(self._ws, plan.world, plan.today, max(start, 1), start + days - 1)
        for offset in range(start, start + days):
            if offset < 0:
                yield _Page(self._ws, plan, Outline(), timetable.room_on(self._today + timedelta(offset)))
            else:
                its = next(coming)._replace(troubles=plan.today.troubles) if offset else plan.today
                yield _Page(self._ws, plan, its, timetable.day(offset))


class _Page:
    """One day, without what is hidden from whoever asks."""

    def __init__(self, ws: Workspace, plan: Plan, day: Outline, room: DayRoom) -> None:
        self._ws, self._plan, self._world, self._say = ws, plan, plan.world, ws.voice()
        self._day, self._room, self._is_today = day, room, room.date == plan.world.now.date()
        self._blocks = [block for block in day.blocks if self._is_seen(block.task)]
        self._overflow = [(number, missing) for number, missing in day.overflow if self._is_seen(number)]
        self._reasons = Reasons(plan.world, day, room, plan.leanings, self._say, plan.hidden)
        self._first_blocks = {block.task: block for block in reversed(self._blocks)}
        self._at_risk = {one.number for one in plan.today.troubles}
        self._shown: dict[int, Commitment] = {}

    def _is_seen(self, task: int) -> bool:
        return task % OCCURRENCE not in self._plan.hidden

    def now(self) -> Now:
        """Started work, else what the timeline has at this moment, else what comes next."""
        world, say, now = self._world, self._say, self._world.timetable.now
        later = (event for (start, _), event in world.meetings if now < start < self._room.span[1])
        upcoming = next(later, None)
        started = (one for one in world.commitments.values() if one.started_at and self._is_seen(one.id or 0))
        if running := next(started, None):
            reason = say("you started it; {time} so far", time=say.minutes(running.worked_minutes))
            return Now(
                self._commitment(running.id or 0), say("; ").join([reason, *self._meanwhile(running.id)]), upcoming
            )
        booked = [one for one in self._held() if not one.is_away and one.is_busy and one.returns > world.now]
        coming = [block for block in self._blocks if block.end > now]
        leaves = minute(booked[0].leaves) if booked else NEVER
        if leaves <= now or (leaves < min([NEVER, *(block.start + 1 for block in coming)]) and not self._away_now):
            its = booked[0].commitment
            return Now(its, say("set for {when}", when=say.window(its.window_start, its.window_end)), upcoming)
        if self._away_now and not (coming and coming[0].start <= now):
            ends = self._away_now.commitment.window_end or self._away_now.end
            back = ends if isinstance(ends, datetime) else ends + timedelta(days=1)
            return Now(None, say("You are away, and back {when}.", when=say.near(back)), upcoming, is_away=True)
        if coming:
            reasons = [*self._of_block(coming[0]), *self._meanwhile(coming[0].task)]
            return Now(self._commitment(coming[0].task), say("; ").join(reasons), upcoming)
        return Now(*self._beyond_the_timeline(), upcoming)

    @cached_property
    def _away_now(self) -> Held | None:
        return next((one for one in reversed(self._world.away) if one.leaves <= self._world.now < one.end), None)

    def _of_block(self, block: Block) -> Iterator[str]:
        say, now, task = self._say, self._world.timetable.now, self._world.tasks[block.task]
        if block.by == "clock":
            its = self._world.commitment(task.id)
            yield say("set for {when}", when=say.window(its.window_start, its.window_end))
            return
        yield self._reasons.why(task) if block.by == "planner" else say("you placed it here")
        starts = (start for (start, _), _ in self._world.busy if start >= block.end)
        if block.start >= now + QUARTER:
            yield say("next, at {when}", when=self._clock(block.start))
        elif (busy := next(starts, None)) and busy - now <= _SOON and block.end - block.start >= task.minutes:
            yield say("fits the {time} before {when}", time=say.minutes(busy - now), when=self._clock(busy))

    def _meanwhile(self, chosen: int | None = None) -> Iterator[str]:
        now, lunch = self._world.timetable.now, self._room.lunch
        on = [(end, event.title) for (start, end), event in self._world.busy if start <= now < end]
        set_now = (one for one in self._blocks if one.by != "planner" and one.start <= now < one.end)
        on += [(one.end, self._world.commitment(one.task).title) for one in set_now if one.task != chosen]
        for end, title in sorted(on)[-1:]:
            yield self._say("“{title}” is on until {when}", title=excerpt(title, 30), when=self._clock(end))
        if lunch and lunch[0] <= now < lunch[1] and self._breaks():
            yield self._say("lunch until {when}", when=self._clock(lunch[1]))

    def _beyond_the_timeline(self) -> tuple[Commitment | None, str]:
        """What comes next when the day has no more blocks. A repeat waits for its day."""
        world, say, now = self._world, self._say, self._world.timetable.now
        left = [world.tasks[number] for number in (*(number for number, _ in self._overflow), *self._unscheduled)]
        left += [world.tasks[block.task] for block in self._blocks]
        free = [task for task in left if not task.blockers]
        small = [one for one in self._anytime() if one.kind not in OCCASIONS and not one.blocked_by]
        ready = [task for task in free if not task.fixed and task.opens <= now]
        if not (self._room.working or self._overflow):
            # A day off is not filled with what the plan left out of it, nor with chasing people from earlier days.
            own = [one for one in small if not one.follow_up or one.follow_up >= self._room.date]
            if not own and (free or small):
                has_more = self._blocks or self._meetings()
                return None, say("Nothing more is planned for today." if has_more else "Nothing is planned.")
            small = own
        if small and not (ready and self._overflow):
            name = small[0].waiting_on
            return small[0], say("follow up with {name}", name=name) if name else say(
                "it is for today, and takes no slot"
            )
        if allowed := [task for task in ready if not self._barring(task)] or ready:
            return self._commitment(allowed[0].id), say("; ").join(
                [
                    self._reasons.why(allowed[0]),
                    self._unplanned(allowed[0]),
                    *self._meanwhile(),
                ]
            )
        waiting = [task for task in free if not task.recurs or task.opens < self._room.span[1]]
        if task := min(waiting, key=lambda task: (task.opens < now, task.opens), default=None):
            its = world.commitment(task.id)
            when = say.window(its.window_start, its.window_end)
            reason = say("was set for {when}", when=when) if task.opens < now else say("set for {when}", when=when)
            return self._commitment(task.id), say("; ").join([reason, say("nothing else is open")])
        if free:
            return None, say("Nothing more is planned for today.")
        kinds = {one.kind for number, one in world.commitments.items() if self._is_seen(number)}
        if kinds <= {*OCCASIONS, CommitmentKind.REMINDER} and not self._plan.is_abridged:
            return None, say("No work is open." if kinds else "Nothing is open.")
        return None, say("All open work is snoozed or waiting.")

    def _barring(self, task: Task) -> list[Rule]:
        now, zone = self._world.timetable.now, self._world.now.tzinfo
        return [r for r in task.rules if r.hard and among([(now, now + 1)], r.off_limits(self._room.date, zone))]

    def _unplanned(self, task: Task) -> str:
        say, room, now = self._say, self._room, self._world.timetable.now
        if not (room.working and room.hours[0] <= now < room.hours[1]):
            return say("outside working hours")
        if barring := self._barring(task):
            return say("nothing else is open, but mind {memory}", memory=self._reasons.cite(barring[0]))
        return say("nothing more is planned for today")

    def _clock(self, instant: int) -> str:
        return f"{self._world.local(instant):%H:%M}"

    def day(self) -> Day:
        world, room, core = self._world, self._room, set(self._day.core)
        slotted = dict.fromkeys(block.task for block in self._blocks)
        overflow = [number for number, _ in self._overflow]
        planned = outline.planned_minutes(world, self._blocks, room)
        lengths = map(len, (self._day.troubles, self._day.overflow, self._day.unscheduled))
        more = [
            (whole - shown) * self._plan.is_abridged for whole, shown in zip(self._day.counts, lengths, strict=True)
        ]
        dangers = [self._reasons.overflow(world.tasks[number], missing) for number, missing in self._overflow]
        return Day(
            date=room.date,
            at=world.now,
            now=self.now() if self._is_today else Now(None, ""),
            timeline=self._timeline(),
            all_day=tuple(
                e for e in world.events if not isinstance(e.start, datetime) and e.start <= room.date <= day_of(e.end)
            ),
            risks=self.risks() if room.date >= world.now.date() else (),
            anytime=self._anytime(),
            overflow=self._each(overflow),
            ways_out=tuple(
                Risk(self._commitment(n), one.reason, one.way_out) for n, one in zip(overflow, dangers, strict=True)
            ),
            done=self._done(),
            breaks=self._breaks(),
            unscheduled=self._each(self._unscheduled),
            core=self._each(n for n in dict.fromkeys((*slotted, *overflow, *self._unscheduled)) if n in core),
            optional=self._each(number for number in slotted if number not in core),
            deferred=self._each(number for number in self._unscheduled if number not in core),
            capacity_minutes=room.capacity,
            planned_minutes=planned,
            notes=tuple(self._notes(planned)),
            hours=(world.local(room.hours[0]), world.local(room.hours[1])),
            is_abridged=self._plan.is_abridged,
            more_risks=more[0],
            more_overflow=more[1],
            more_unscheduled=more[2],
        )

    def load(self) -> DayLoad:
        world, room = self._world, self._room
        is_away = held_time.away_at(self._ws, room.date, world.away) is not None
        excess = sum(missing for number, missing in self._overflow if self._is_working_time(world.tasks[number]))
        tasks = (*(block.task for block in self._blocks), *(number for number, _ in self._overflow))
        booked = (one.commitment.id or 0 for one in self._held() if not one.is_away)
        return DayLoad(
            date=room.date,
            working=room.working and not is_away,
            capacity_minutes=room.capacity,
            planned_minutes=outline.planned_minutes(world, self._blocks, room) + excess * (not is_away),
            meeting_minutes=length([room.span]) - length(without([room.span], self._meetings())),
            commitments=tuple(sorted({*(number % OCCURRENCE for number in tasks), *booked})),
            away=is_away,
            timeline=self._timeline(),
            anytime=self._anytime(),
            overflow=self._each(number for number, _ in self._overflow),
            due=self._each(self._due()),
        )

    def _is_working_time(self, task: Task) -> bool:
        return self._room.working and task.lane == "work" and not task.blockers

    def _due(self) -> Iterator[int]:
        for number, one in self._world.commitments.items():
            is_own = one.deadline is not None and not one.nesting.shares_deadline and self._is_seen(number)
            yield from [number] if is_own and day_of(one.deadline or date.min) == self._room.date else ()
        for key, dates in self._world.later.items():
            yield from [key] if day_of(dates["deadline"] or date.min) == self._room.date and self._is_seen(key) else ()

    def risks(self) -> tuple[Risk, ...]:
        seen = (one for one in self._plan.today.troubles if self._is_seen(one.number))
        found = (danger(self._world, one, self._say, self._plan.hidden) for one in seen)
        return tuple(Risk(self._commitment(number), reason, way_out) for number, reason, way_out in found)

    @cached_property
    def _unscheduled(self) -> list[int]:
        """Only today has any: what a later day does not hold may have been done before it."""
        if not self._is_today:
            return []
        is_whole = len(self._day.unscheduled) == self._day.counts[2] or self._plan.is_abridged
        found = (
            self._day.unscheduled
            if is_whole
            else outline.unscheduled(self._world, self._day, self._room, self._plan.leanings)
        )
        return list(filter(self._is_seen, found))

    def _anytime(self) -> tuple[Commitment, ...]:
        world, day = self._world, self._room.date
        due = list(self._each(filter(self._is_seen, self._day.anytime)))
        for number, one in world.commitments.items() if day > world.now.date() else ():
            if one.rule and one.kind in (CommitmentKind.REMINDER, CommitmentKind.WAIT) and self._is_seen(number):
                is_paused = held_time.is_paused(self._ws, one, day, world.away)
                due += (
                    []
                    if is_paused
                    else [occurrence(one, dates) for dates in repeats.later_dates(one, day, day, self._ws.zone)]
                )
        whole_days = [one.commitment for one in self._held() if one.is_all_day]
        return (*whole_days, *sorted(due, key=lambda one: one.fixed_at.timestamp() if one.fixed_at else 0))

    def _held(self) -> list[Held]:
        spans = ((span_held(one), one) for one in self._world.held if one.commitment.id)
        return [one for (start, end), one in spans if start < self._room.span[1] and end > self._room.span[0]]

    def _meetings(self) -> list[tuple[int, int]]:
        return among((span for span, _ in self._world.busy), [self._room.span])

    def _done(self) -> tuple[Commitment, ...]:
        closed = records.find(self._ws, Commitment, closed_at=Between(*map(self._world.local, self._room.span)))
        seen = (one for one in closed if one.status == Status.COMPLETED and self._plan.may_see(one))
        return tuple(sorted(seen, key=lambda one: (one.closed_at or self._world.now).timestamp()))

    def _breaks(self) -> tuple[Break, ...]:
        """Lunch is shown until it is over, on a day that has work in it."""
        lunch, room = self._room.lunch, self._room
        if not lunch or lunch[1] <= self._world.timetable.now or among([one[:2] for one in self._day.blocks], [lunch]):
            return ()
        is_between = any(one.start < lunch[0] for one in self._blocks) and any(
            one.end > lunch[1] for one in self._blocks
        )
        if not (is_between or (room.working and among([room.hours], [lunch]))):
            return ()
        return (Break(self._world.local(lunch[0]), self._world.local(lunch[1]), "lunch", self._say("lunch")),)

    def _each(self, numbers: Iterable[int]) -> tuple[Commitment, ...]:
        return tuple(map(self._commitment, numbers))

    def _commitment(self, number: int) -> Commitment:
        """With the slot and status of this plan, where it was loaded with those of the last."""
        if number not in self._shown:
            commitment, block = self._world.commitment(number), self._first_blocks.get(number)
            start, end = map(self._world.local, block[:2]) if block else (None, None)
            status = Status.RISK if number in self._at_risk else Status.SCHEDULED if block else None
            status = status or open_status(commitment.deadline, commitment.window_start, self._ws, self._world.now)
            same = (status, start, end) == (commitment.status, commitment.slot_start, commitment.slot_end)
            self._shown[number] = (
                commitment if same else replace(commitment, status=status, slot_start=start, slot_end=end)
            )
        return self._shown[number]

    def _timeline(self) -> tuple[Entry, ...]:
        entries = sorted(self._entries(), key=lambda entry: (entry.start.timestamp(), entry.event is None))
        coming = {
            at: its
            for at, one in enumerate(entries)
            if one.end > self._world.now and (its := one.event or one.commitment)
        }
        points = dict(zip(coming, to_raise(self._ws, list(coming.values()), self._room.date), strict=True))
        return tuple(replace(one, to_raise=points[at]) if points.get(at) else one for at, one in enumerate(entries))

    def _entries(self) -> Iterator[Entry]:
        world, say = self._world, self._say
        for block in self._blocks:
            reason = self._reasons.block(block)
            yield Entry(world.local(block.start), world.local(block.end), reason, self._commitment(block.task))
        for one in (one for one in self._held() if not one.is_all_day):
            edges = [world.local(minute(at)) for at in (one.leaves, one.start, one.end, one.returns)]
            reasons = (say("travel there"), say.phrase(one.commitment.kind.value), say("travel back"))
            for opens, closes, reason in zip(edges, edges[1:], reasons, strict=False):
                if opens != closes and minute(opens) < self._room.span[1] and minute(closes) > self._room.span[0]:
                    # Each row has its own object, by which the dashboard tells them apart.
                    yield Entry(opens, closes, reason, replace(one.commitment))
        for event in world.events:
            if not day_of(event.start) <= self._room.date <= day_of(event.end):
                continue
            start, end = span_of(self._ws, event)
            if (event.busy or isinstance(event.start, datetime)) and max(end, start + 1) > self._room.span[0]:
                reason = say("in {name}" if event.busy else "in {name}; blocks no time", name=event.calendar)
                reason = say("kept for your own work") if is_focus(event) else reason
                if not without([(start, end)], map(span_held, world.away)) and start < end:
                    reason = say("; ").join([reason, say("you are away")])
                yield Entry(world.local(start), world.local(end), reason, event=event)

    def _notes(self, planned: int) -> Iterator[str]:
        say, room, world = self._say, self._room, self._world
        yield from notes.of_trips(self._ws, world) if self._is_today else ()
        if room.holiday:
            yield say("{name}: no work is planned.", name=room.holiday)
        for number, demand, free in (one for one in self._day.tight if self._is_seen(one[0])):
            facts = {"id": number, "time": say.roughly(demand), "free": say.roughly(free)}
            yield say("{id} is tight: {time} of work is due by then, in {free} of working time.", **facts)
        if room.lacks_lunch:
            yield say("There is no gap for lunch.")
        if self._may_rest(planned):
            yield say("The day is full. Keep the gaps for rest.")
        if self._day.is_paused:
            yield say(
                "Undated work went undone for a day. No more is added until you finish something or run `aldus plan`."
            )
        for number, memory in (pair for pair in self._day.held_back if self._is_seen(pair[0])):
            rule = next(rule for rule in world.tasks[number].rules if rule.memory == memory)
            yield say("{id} is not for today, by {memory}", id=number % OCCURRENCE, memory=self._reasons.cite(rule))
        yield from notes.for_the_user(self._ws, world) if self._is_today and self._ws.actor == Actor.USER else ()

    def _may_rest(self, planned: int) -> bool:
        """The day is full, and nothing is left out of it that the gaps might save."""
        room, day = self._room, self._day
        hours_left = room.hours[1] - max(room.hours[0], self._world.timetable.now)
        is_booked = room.capacity < hours_left * 0.15 and bool(self._meetings())
        is_full = is_booked or planned >= max(room.budgets["work"] * _FULL_SHARE, room.capacity * 0.75, 1)
        is_behind = day.overflow or day.tight or any(one.kind in OF_DEADLINES for one in day.troubles)
        is_here = room.working and not held_time.away_at(self._ws, room.date, self._world.away)
        return is_here and hours_left >= _SOON and is_full and not is_behind
