"""Why, in plain words: for each slot and for Now."""

from collections.abc import Iterator

from aldus_cli.features.planner.choosing import Choice
from aldus_cli.features.planner.gathering import World
from aldus_cli.features.planner.scheduling import Schedule
from aldus_cli.features.planner.scoring import Leanings, points
from aldus_cli.features.planner.steering import Rule
from aldus_cli.features.planner.tasks import Task
from aldus_cli.features.planner.timetable import GRID, NEVER, length, without
from aldus_cli.model.text import excerpt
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
        if commitment.waiting_on:
            return say("follow up with {name}", name=commitment.waiting_on)
        if task.due_for:
            waiting = self._world.commitments[task.due_for]
            when = say.near(waiting.deadline or waiting.window_end or waiting.window_start or self._world.now)
            return say("it unblocks {id}, which is needed by {when}", id=task.due_for, when=when)
        if commitment.deadline:
            return say(
                "was due {when}" if task.deadline <= self._now else "due {when}",
                when=say.due(commitment.deadline, near=True),
            )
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
