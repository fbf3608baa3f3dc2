"""Why, in plain words: for each slot, each risk and Now."""

from collections.abc import Iterator

from aldus_cli.core.domain.records import Commitment
from aldus_cli.core.domain.text import excerpt
from aldus_cli.core.language.voice import Voice
from aldus_cli.core.planning.choosing import Choice
from aldus_cli.core.planning.gathering import World
from aldus_cli.core.planning.risks import Shortfall, shortfalls
from aldus_cli.core.planning.scheduling import Schedule
from aldus_cli.core.planning.scoring import Leanings, points
from aldus_cli.core.planning.slipping import is_missed_appointment
from aldus_cli.core.planning.tasks import Task
from aldus_cli.core.planning.timetable import NEVER, length

_WORTH_SAYING = 3


class Reasons:
    def __init__(self, world: World, plan: Schedule, leanings: Leanings, say: Voice) -> None:
        self._world, self._plan, self._leanings, self._say = world, plan, leanings, say
        self._now = world.timetable.now

    def slot(self, task: Task) -> str:
        say = self._say
        if task.fixed:
            return say("you set this time")
        today = length(self._plan.slots.get(task.id, ()))
        part = say("{part} of {whole}", part=say.minutes(today), whole=say.minutes(task.minutes))
        return say("; ").join([self._why(task), *([part] if today < task.minutes else [])])

    def now(self, choice: Choice) -> str:
        say, (task, why), timetable = self._say, choice, self._world.timetable
        commitment = self._world.commitments[task.id]
        if why == "started":
            return say("you started it; {time} so far", time=say.minutes(commitment.worked_minutes))
        if why in ("fixed", "later"):
            when = say.window(commitment.window_start, commitment.window_end)
            return say("set for {when}" if why == "fixed" else "nothing else is open; it is set for {when}", when=when)
        reasons, busy, today = [self._why(task)], timetable.next_busy(), timetable.day(0)
        if not (today.hours[0] <= self._now < today.hours[1] and (today.working or task.id in self._plan.slots)):
            reasons.append(say("outside working hours"))
        elif busy and task.minutes <= busy - self._now <= 120:
            at = f"{self._world.local(busy):%H:%M}"
            reasons.append(say("fits the {time} before {when}", time=say.minutes(busy - self._now), when=at))
        return say("; ").join(reasons)

    def risks(self) -> Iterator[tuple[int, str, str]]:
        """Each risk's task, reason and way out."""
        world = self._world
        short = shortfalls(list(world.tasks.values()), world.timetable)
        clashes = self._clashes()
        for task in sorted(
            (t for t in world.tasks.values() if t.is_dated), key=lambda t: (t.opens if t.fixed else t.deadline, t.id)
        ):
            commitment = world.commitments[task.id]
            if reason := self._risk(task, commitment, short.get(task.id), clashes.get(task.id)):
                yield task.id, reason, self._way_out(task, commitment, short.get(task.id))

    def _why(self, task: Task) -> str:
        say, commitment = self._say, self._world.commitments[task.id]
        if task.started:
            return say("you started it")
        if task.following_up:
            return say("follow up with {name}", name=commitment.waiting_on)
        if task.due_for:
            return say("{id} waits on it, and is needed by {when}", id=task.due_for, when=self._needed_by(task.due_for))
        if commitment.deadline:
            return say(
                "was due {when}" if task.deadline <= self._now else "due {when}",
                when=self._say.near(commitment.deadline),
            )
        if commitment.slips > 1:
            return say("it has slipped {n} times", n=commitment.slips)
        if task.closes < NEVER or (commitment.rule and commitment.window_start):
            return say("set for {when}", when=say.window(commitment.window_start, commitment.window_end))
        return say("a small start to an open day") if task.id == self._plan.opener else self._undated(task)

    def _undated(self, task: Task) -> str:
        say, scored = self._say, points(task, self._now, self._leanings)
        strongest = max(scored, key=scored.__getitem__)
        return {
            "importance": say(
                "you marked it important" if task.weight == task.importance else "important work waits on it"
            ),
            "unblocks": say("other work waits on it"),
            "goal": say("it serves one of your goals"),
            "continuity": say("it continues {project}", project=task.project),
            "habit": say("you often take up such work at this hour"),
            "age": say("it has waited {n} days", n=task.age_days),
        }.get(strongest if scored[strongest] >= _WORTH_SAYING else "", say("nothing more pressing is open"))

    def _risk(self, task: Task, commitment: Commitment, short: Shortfall | None, clash: str | None) -> str | None:
        say = self._say
        if commitment.deadline and task.deadline <= self._now:
            return None if commitment.snoozed_until else say("was due {when}", when=self._say.near(commitment.deadline))
        if commitment.deadline and short:
            return self._shortfall(task, commitment, short, self._say.near(commitment.deadline))
        if not task.fixed or commitment.snoozed_until:
            return None
        when = say.window(commitment.window_start, commitment.window_end)
        if is_missed_appointment(commitment, self._world.now):
            return say("was set for {when}", when=when)
        if task.opens + task.minutes > task.deadline:
            return say("set for {when}, too late for its deadline", when=when)
        if task.blockers and self._now < task.opens < self._world.timetable.day(1).span[1]:
            return say("set for {when}, but still waits on {id}", when=when, id=task.blockers[0])
        return (
            say("set for {when}, which clashes with “{title}”", when=when, title=excerpt(clash))
            if clash is not None
            else None
        )

    def _shortfall(self, task: Task, commitment: Commitment, short: Shortfall, when: str) -> str:
        say = self._say
        if task.ready >= task.deadline:
            return say(
                "due {when}, but cannot start before {start}",
                when=when,
                start=say.day(self._world.local(task.ready).date()),
            )
        needs = say(
            "needs {time} by {when}, with {room} free",
            time=say.minutes(task.minutes),
            when=when,
            room=say.minutes(short.room),
        )
        return needs + (
            say(", of which earlier work takes {time}", time=say.minutes(short.others)) if short.others else ""
        )

    def _way_out(self, task: Task, commitment: Commitment, short: Shortfall | None) -> str:
        say = self._say
        if short:
            return say("aldus move {id} WHEN, or edit {id} --minutes LESS, or cancel {id}", id=task.id)
        if commitment.rule:
            return say("aldus done {id}, or skip {id}, or move {id} WHEN", id=task.id)
        return say("aldus move {id} WHEN, or done {id}, or cancel {id}", id=task.id)

    def _clashes(self) -> dict[int, str]:
        """For each fixed time still to come, the title of a meeting or of another fixed time that overlaps it."""
        world = self._world
        fixed = [
            t
            for t in world.tasks.values()
            if t.fixed and t.opens + t.minutes > self._now and not world.is_put_off(t.id)
        ]
        spans = [((t.opens, t.opens + t.minutes), world.commitments[t.id].title, t.id) for t in fixed]
        spans += [(span, event.title, 0) for span, event in world.busy if span[0] < span[1]] if fixed else []
        found: dict[int, str] = {}
        running: list[tuple[int, str, int]] = []
        for (start, end), title, number in sorted(spans):
            running = [other for other in running[-20:] if other[0] > start]
            for _, other_title, other in running:
                found |= {number: found.get(number, other_title), other: found.get(other, title)}
            running.append((end, title, number))
        return found

    def _needed_by(self, number: int) -> str:
        waiting = self._world.commitments[number]
        return self._say.near(waiting.deadline or waiting.window_end or waiting.window_start or self._world.now)
