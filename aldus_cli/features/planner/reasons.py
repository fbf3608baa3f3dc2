"""Why, in plain words: for each slot, for Now, and for each risk with a way out of it."""

from collections.abc import Iterator
from typing import NamedTuple

from aldus_cli.features.planner.missed_work import is_missed_appointment
from aldus_cli.features.planner.risks import Shortfall, shortfalls
from aldus_cli.features.planner.schedule import Choice, Schedule
from aldus_cli.features.planner.tasks import Leanings, Task, points
from aldus_cli.features.planner.timetable import GRID, NEVER, Rule, length, without
from aldus_cli.features.planner.world import World
from aldus_cli.model.records import Commitment
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import day_of
from aldus_cli.text.voice import Voice

_WORTH_SAYING = 3
_SOON = 120


class Reasons:
    def __init__(self, world: World, plan: Schedule, leanings: Leanings, say: Voice) -> None:
        self._world, self._plan, self._leanings, self._say = world, plan, leanings, say
        self._now, self._today = world.timetable.now, world.timetable.day(0)

    def slot(self, task: Task) -> str:
        say, stated = self._say, self._world.commitments[task.id]
        if task.fixed:
            return say("you set this time")
        reasons, today = [self._why(task)], length(self._plan.slots.get(task.id, ()))
        if today < task.minutes:
            reasons.append(say("{part} of {whole}", part=say.minutes(today), whole=say.minutes(task.minutes)))
        if (
            stated.minutes
            and not stated.worked_minutes
            and not stated.waiting_on
            and abs(stated.minutes - task.minutes) >= GRID
        ):
            reasons.append(say("sized by the project's finished work"))
        return say("; ").join([*reasons, *map(self.cite, self.steering(task))])

    def steering(self, task: Task) -> list[Rule]:
        """The rules that keep it out of some of today's hours."""
        hours, zone = [self._today.hours], self._world.now.tzinfo
        return [rule for rule in task.rules if without(hours, rule.off_limits(self._today.date, zone)) != hours]

    def cite(self, rule: Rule) -> str:
        memory, say = self._world.memories[rule.memory], self._say
        if memory.private:
            return say("memory {id}", id=memory.id)
        return say("memory {id}: “{text}”", id=memory.id, text=excerpt(memory.text))

    def now(self, choice: Choice) -> str:
        say, (task, why) = self._say, choice
        commitment = self._world.commitments[task.id]
        if why == "started":
            reasons = [say("you started it; {time} so far", time=say.minutes(commitment.worked_minutes))]
        elif why in ("fixed", "later"):
            when, is_past = (
                say.window(commitment.window_start, commitment.window_end),
                task.opens + task.minutes <= self._now,
            )
            reasons = [say("was set for {when}" if is_past else "set for {when}", when=when)]
            reasons += [say("nothing else is open")] if why == "later" else []
        else:
            reasons = [self._why(task), *self._timing(task)]
        return say("; ").join([*reasons, *self._meanwhile(task)])

    def _timing(self, task: Task) -> Iterator[str]:
        say, today, busy = self._say, self._today, self._world.timetable.next_busy()
        slot = next((start for start, end in self._plan.slots.get(task.id, ()) if end > self._now), None)
        if not (today.hours[0] <= self._now < today.hours[1] and (today.working or slot)):
            yield say("outside working hours")
        elif barring := [rule for rule in task.rules if rule.hard and self._world.timetable.is_barred_now([rule])]:
            yield say("nothing else is open, but mind {memory}", memory=self.cite(barring[0]))
        elif busy and task.minutes <= busy - self._now <= _SOON:
            yield say("fits the {time} before {when}", time=say.minutes(busy - self._now), when=self._clock(busy))
        elif slot and slot > self._now + 2 * GRID:
            yield say("its slot is at {when}, and it can be done sooner", when=self._clock(slot))

    def _meanwhile(self, chosen: Task) -> Iterator[str]:
        """A meeting or a fixed time that is on right now."""
        world = self._world
        on = [(end, event.title) for (start, end), event in world.busy if start <= self._now < end]
        fixed = (
            t
            for t in world.tasks.values()
            if t.fixed and t is not chosen and t.opens <= self._now < t.opens + t.minutes
        )
        on += [(task.opens + task.minutes, world.commitments[task.id].title) for task in fixed]
        for end, title in sorted(on)[-1:]:
            yield self._say("“{title}” is on until {when}", title=excerpt(title, 30), when=self._clock(end))

    def _why(self, task: Task) -> str:
        say, commitment = self._say, self._world.commitments[task.id]
        if task.started:
            return say("you started it")
        if task.due_for:
            waiting = self._world.commitments[task.due_for]
            when = say.near(waiting.deadline or waiting.window_end or waiting.window_start or self._world.now)
            return say("it unblocks {id}, which is needed by {when}", id=task.due_for, when=when)
        if commitment.deadline:
            return say(
                "was due {when}" if task.deadline <= self._now else "due {when}",
                when=say.due(commitment.deadline, near=True),
            )
        if commitment.carried_from:
            return say("carried from {when}", when=say.day(day_of(commitment.carried_from)))
        if commitment.slips > (task.closes == NEVER):
            return say.count(commitment.slips, "it was put off once", "it was put off {n} times")
        if task.is_dated:
            when = say.window(commitment.window_start, commitment.window_end)
            return say("was set for {when}" if task.carried else "set for {when}", when=when)
        return say("a small start to an open day") if task.id == self._plan.opener else self._undated(task)

    def _undated(self, task: Task) -> str:
        say, scored = self._say, points(task, self._now, self._leanings)
        strongest = max(scored, key=scored.__getitem__)
        is_own = task.weight == task.importance
        return {
            "importance": say("you marked it important" if is_own else "important work waits on it"),
            "unblocks": say("other work waits on it"),
            "goal": say("it serves one of your goals"),
            "continuity": say("it continues {project}", project=task.project),
            "habit": say("you often take up such work at this hour"),
            "age": say("it has waited {n} days", n=task.age_days),
        }.get(strongest if scored[strongest] >= _WORTH_SAYING else "", say("it is next in line"))

    def _clock(self, instant: int) -> str:
        return f"{self._world.local(instant):%H:%M}"


class Danger(NamedTuple):
    task: int
    reason: str
    way_out: str


def dangers(world: World, say: Voice) -> Iterator[Danger]:
    """Soonest first, except that fixed times which have passed come last."""
    short, clashes = shortfalls(list(world.tasks.values()), world.timetable), _clashes(world)
    dated = (task for task in world.tasks.values() if task.is_dated)
    now = world.timetable.now
    for task in sorted(dated, key=lambda t: (t.fixed and t.opens < now, t.opens if t.fixed else t.deadline, t.id)):
        commitment = world.commitments[task.id]
        due = say.due(commitment.deadline, near=True) if commitment.deadline else ""
        if task.id in short:
            yield Danger(task.id, *_short_of_time(world, task, short[task.id], due, say))
        elif task.deadline <= world.timetable.now:
            yield Danger(task.id, say("was due {when}", when=due), _way_out(commitment, say))
        elif task.fixed and (reason := _at_a_bad_time(world, task, clashes.get(task.id), say)):
            yield Danger(task.id, reason, _way_out(commitment, say))


def _short_of_time(world: World, task: Task, short: Shortfall, due: str, say: Voice) -> tuple[str, str]:
    if task.ready >= task.deadline:
        start = say.day(world.local(task.ready).date())
        blocker = next((number for number in task.blockers if world.tasks[number].ready >= task.deadline), None)
        if blocker:
            reason = say("due {when}, but waits on {id}, which starts {start}", when=due, id=blocker, start=start)
            return reason, say(
                "aldus move {blocker} today, or unblock {id}, or move {id} WHEN", blocker=blocker, id=task.id
            )
        reason = say("due {when}, but cannot start before {start}", when=due, start=start)
        return reason, _way_out(world.commitments[task.id], say)
    needs, room = say.minutes(task.minutes), say.minutes(short.room)
    reason = say("needs {time} by {when}, with {room} free", time=needs, when=due, room=room)
    reason += say(", less {time} for other work", time=say.minutes(short.others)) if short.others else ""
    hard = ", ".join(str(rule.memory) for rule in task.rules if rule.hard)
    reason += say("; ") + say("memory {id}", id=hard) if hard else ""
    return reason, say("aldus move {id} WHEN, or edit {id} --minutes LESS, or cancel {id}", id=task.id)


def _at_a_bad_time(world: World, task: Task, clash: str | None, say: Voice) -> str | None:
    commitment = world.commitments[task.id]
    when = say.window(commitment.window_start, commitment.window_end)
    if commitment.snoozed_until:
        return None
    if is_missed_appointment(commitment, world.now):
        return say("was set for {when}", when=when)
    if task.opens + task.minutes > task.deadline:
        return say("set for {when}, too late for its deadline", when=when)
    if task.blockers and world.timetable.now < task.opens < world.timetable.day(1).span[1]:
        return say("set for {when}, but still waits on {id}", when=when, id=task.blockers[0])
    if clash is None:
        return None
    return say("set for {when}, which clashes with “{title}”", when=when, title=excerpt(clash))


def _way_out(commitment: Commitment, say: Voice) -> str:
    if commitment.rule:
        return say("aldus done {id}, or skip {id}, or move {id} WHEN", id=commitment.id)
    return say("aldus move {id} WHEN, or done {id}, or cancel {id}", id=commitment.id)


def _clashes(world: World) -> dict[int, str]:
    """For each fixed time still to come, the title of a meeting or of another fixed time that overlaps it."""
    coming = (t for t in world.tasks.values() if t.fixed and t.opens + t.minutes > world.timetable.now)
    spans = [
        ((t.opens, t.opens + t.minutes), world.commitments[t.id].title, t.id)
        for t in coming
        if not world.is_put_off(t.id)
    ]
    spans += [(span, event.title, 0) for span, event in world.busy if span[0] < span[1]] if spans else []
    found: dict[int, str] = {}
    running: list[tuple[int, str, int]] = []
    for (start, end), title, number in sorted(spans):
        running = [other for other in running[-20:] if other[0] > start]
        for _, other_title, other in running:
            found |= {number: found.get(number, other_title), other: found.get(other, title)}
        running.append((end, title, number))
    return found
