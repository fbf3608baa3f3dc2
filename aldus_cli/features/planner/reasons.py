"""Why, in plain words: for each block, and for each risk and each piece of overflow with a way out of it."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from aldus_cli.features.planner.outline import Block, Outline
from aldus_cli.features.planner.pacing import is_far_off
from aldus_cli.features.planner.risks import Trouble
from aldus_cli.features.planner.tasks import SMALL, Leanings, Task, points
from aldus_cli.features.planner.timetable import (
    LEAST_BLOCK,
    LONGEST_BLOCK,
    NEVER,
    DayRoom,
    Rule,
    among,
    length,
    up,
    within,
    without,
)
from aldus_cli.features.planner.world import World, span_held
from aldus_cli.model.records import Commitment
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When, day_of
from aldus_cli.text.voice import Voice

_WORTH_SAYING = 3
_DAYS_SOUGHT = 30


class Danger(NamedTuple):
    task: int
    reason: str
    way_out: str


class Reasons:
    def __init__(
        self, world: World, day: Outline, room: DayRoom, leanings: Leanings, say: Voice, hidden: Collection[int] = ()
    ) -> None:
        self._world, self._day, self._room, self._leanings, self._say = world, day, room, leanings, say
        self._now, self._hidden = max(world.timetable.now, room.span[0]), hidden

    def block(self, block: Block) -> str:
        say, task = self._say, self._world.tasks[block.task]
        if block.by != "planner":
            return say("you placed it here") if block.by == "pin" else say("you set this time")
        reasons = [self.why(task), *self._how_long(task, block), *self._where(task, block)]
        return say("; ").join([*reasons, *map(self.cite, self.steering(task))])

    def _how_long(self, task: Task, block: Block) -> Iterator[str]:
        say, its = self._say, [one for one in self._day.blocks if one.task == task.id and one.by == "planner"]
        minutes = length((one.start, one.end) for one in its)
        if minutes < block.left and not self._is_running(task):
            amounts = {"part": say.minutes(minutes), "whole": say.minutes(up(block.left))}
            is_paced = task.id in self._day.on_pace and self._room.span[1] < task.due < NEVER
            is_paced &= self._room.working or task.lane == "personal"
            yield (
                say("{part} of {whole} keeps pace", **amounts)
                if is_paced and not self._is_short(task)
                else say("{part} of {whole}", **amounts)
            )
        if block == its[0] and (why := self._world.maker.size(self._world.commitments[task.number]).why(say)):
            yield why

    def _is_short(self, task: Task) -> bool:
        return any(one.number == (task.whole or task.number) for one in self._day.troubles)

    def _is_running(self, task: Task) -> bool:
        return bool(task.started) and self._room.date == self._world.now.date()

    def _where(self, task: Task, block: Block) -> Iterator[str]:
        say, room, span = self._say, self._room, [(block.start, block.end)]
        if self._is_running(task):
            return
        if task.sphere == "daytime" and among(span, room.office):
            yield say("while they are open")
        elif task.minutes > SMALL and among(span, room.focus):
            yield say("in your focus time")
        elif (
            task.sphere in ("work", "either")
            and task.due < NEVER
            and task.closes == NEVER
            and not among(span, room.lanes["work"])
        ):
            yield say("working hours are not enough")

    def steering(self, task: Task) -> list[Rule]:
        """The rules that keep it out of some of today's hours, or that those hours start or end at."""
        hours, zone = [(self._room.hours[0] - 1, self._room.hours[1] + 1)], self._world.now.tzinfo
        return [rule for rule in task.rules if without(hours, rule.off_limits(self._room.date, zone)) != hours]

    def cite(self, rule: Rule) -> str:
        memory, say = self._world.memories[rule.memory], self._say
        if memory.private:
            return say("memory {id}", id=memory.id)
        return say("memory {id}: “{text}”", id=memory.id, text=excerpt(memory.text))

    def why(self, task: Task) -> str:
        say, commitment = self._say, self._world.commitment(task.id)
        if self._is_running(task):
            return say("you started it")
        if task.due_for in self._hidden or (task.due_for and task.due_for not in self._world.commitments):
            return say("other work waits on it")
        if task.due_for:
            waiting = self._world.commitments[task.due_for]
            when = say.near(waiting.deadline or waiting.window_end or waiting.window_start or self._world.now)
            return say("it unblocks {id}, which is needed by {when}", id=task.due_for, when=when)
        if task.deadline < NEVER:
            when = _due(self._world, task.deadline, commitment, say)
            if is_far_off(task, self._now) and task.id not in self._day.core:
                return say("not due until {when}, but nothing else needs the time", when=when)
            return say("was due {when}", when=when) if task.deadline <= self._now else say("due {when}", when=when)
        if commitment.slips > 1:
            return say.count(commitment.slips, "it was put off once", "it was put off {n} times")
        if commitment.carried_from:
            return say("carried from {when}", when=say.day(day_of(commitment.carried_from)))
        if task.is_dated:
            return self._of_window(task, commitment)
        return say("a small start to an open day") if task.id == self._day.opener else self._undated(task)

    def _of_window(self, task: Task, commitment: Commitment) -> str:
        say, start, end = self._say, commitment.window_start, commitment.window_end
        if start is None:
            return say("a step of what is set for these days")
        is_one_day = start == end and not isinstance(start, datetime)
        when = say.near(start) if is_one_day else say.window(start, end)
        if task.carried or task.closes <= self._room.span[0]:
            return say("was set for {when}", when=when)
        return commitment.repeat or say("set for {when}", when=when)

    def _undated(self, task: Task) -> str:
        say, scored = self._say, points(task, self._now, self._leanings)
        strongest = max(scored, key=scored.__getitem__)
        is_own = task.weight == task.importance
        plain = (
            say("no date; it fits your own time") if task.lane == "personal" else say("no date; there is room for it")
        )
        plain = plain if any(one.task == task.id for one in self._day.blocks) else say("it is next in line")
        return {
            "importance": say("you marked it important" if is_own else "important work waits on it"),
            "unblocks": say("other work waits on it"),
            "goal": say("it serves one of your goals"),
            "continuity": say("it continues {project}", project=task.project),
            "habit": say("you often take up such work at this hour"),
            "age": say("it has waited {n} days", n=task.age_days),
        }.get(strongest if scored[strongest] >= _WORTH_SAYING else "", plain)

    def _next_with_room(self, task: Task, minutes: int) -> str:
        """As it would be typed."""
        timetable, offset = self._world.timetable, (self._room.date - self._world.now.date()).days
        for ahead in range(offset + 1, offset + _DAYS_SOUGHT):
            if (room := timetable.day(ahead)).budgets[task.lane] >= min(minutes, LONGEST_BLOCK):
                return "tomorrow" if ahead == 1 else str(room.date)
        return "WHEN"

    def overflow(self, task: Task, missing: int) -> Danger:
        say, room, number = self._say, self._room, task.number
        commitment, later = self._world.commitment(task.id), self._next_with_room(task, missing)
        if task.blockers:
            blocker = task.blockers[0]
            reason = say("it waits on other work") if blocker in self._hidden else say("it waits on {id}", id=blocker)
            return Danger(number, reason, say("aldus unblock {id}, or move {id} {when}", id=number, when=later))
        if self._now < task.deadline <= room.span[1] and not commitment.rule:
            way_out = say("aldus place {id} TIME, or edit {id} --minutes LESS, or ask for a later deadline", id=number)
        elif commitment.rule:
            way_out = say("aldus place {id} TIME, or skip {id}", id=number)
        else:
            way_out = say("aldus move {id} {when}, or place {id} TIME", id=number, when=later)
        hours = room.lanes["personal"] if task.lane == "personal" else room.lanes["work"] or room.lanes["reserve"]
        hours = within(room.office if task.sphere == "daytime" and room.office else hours, self._now, room.span[1])
        placed = length((one.start, one.end) for one in self._day.blocks if one.task == task.id)
        barring = [
            rule
            for rule in task.rules
            if rule.hard and not without(hours, rule.off_limits(room.date, self._world.now.tzinfo))
        ]
        if placed:
            reason = say("{part} more of it has no room", part=say.roughly(missing))
        elif not without(hours or [room.hours], map(span_held, self._world.away)):
            reason = say("you are away")
        elif barring and (hours or not room.lanes["work"]):
            reason = self.cite(barring[0])
        elif length(hours) < min(missing, LEAST_BLOCK):
            reason = say("needs {time}, and its hours are over", time=say.minutes(missing))
        else:
            reason = say("needs {time}, and the day has no room for it", time=say.minutes(missing))
        return Danger(number, reason, way_out)


def _due(world: World, instant: int, commitment: Commitment, say: Voice) -> str:
    """That may be the deadline of its whole, or of a later occurrence."""
    at = world.local(instant)
    is_timed = isinstance(commitment.deadline, datetime) or bool(at.hour or at.minute)
    when: When = at if is_timed else world.local(instant - 1).date()
    return say.due(when, near=True)


def danger(world: World, trouble: Trouble, say: Voice, hidden: Collection[int] = ()) -> Danger:
    number, commitment = trouble.number, world.commitments[trouble.number]
    other = None if trouble.other in hidden else world.commitments.get(trouble.other)
    if trouble.kind in ("short", "barred"):
        return Danger(number, *_short_of_time(world, trouble, other, say))
    due, way_out = _due(world, trouble.at, commitment, say), _way_out(commitment, say)
    if trouble.kind == "missed":
        return Danger(number, say("was due {when}", when=due), way_out)
    if trouble.kind == "late start":
        start = world.local(trouble.start)
        starts = say.when(start if start.hour or start.minute else start.date())
        if other:
            reason = say("due {when}, but waits on {id}, which starts {start}", when=due, id=other.id, start=starts)
            fix = say("aldus move {blocker} today, or unblock {id}, or move {id} WHEN", blocker=other.id, id=number)
            return Danger(number, reason, fix)
        return Danger(number, say("due {when}, but cannot start before {start}", when=due, start=starts), way_out)
    is_own = commitment.fixed_at is not None
    when = say.window(commitment.window_start, commitment.window_end) if is_own else say.when(world.local(trouble.at))
    if trouble.kind == "passed":
        reason = say("was set for {when}", when=when)
    elif trouble.kind == "too late":
        reason = say("set for {when}, too late for its deadline", when=when)
    elif trouble.kind == "waits" and other:
        reason = say("set for {when}, but still waits on {id}", when=when, id=other.id)
    elif trouble.kind == "waits":
        reason = say("set for {when}, but still waits on other work", when=when)
    else:
        meetings = (event.title for (start, end), event in world.busy if start < trouble.start and end > trouble.at)
        title = world.commitments[trouble.other].title if trouble.other else next(meetings, "")
        reason = say("set for {when}, which clashes with “{title}”", when=when, title=excerpt(title))
    return Danger(number, reason, way_out)


def _short_of_time(world: World, trouble: Trouble, other: Commitment | None, say: Voice) -> tuple[str, str]:
    number, commitment = trouble.number, world.commitments[trouble.number]
    facts = {"time": say.minutes(up(trouble.needs)), "when": _due(world, trouble.at, commitment, say)}
    if trouble.free < 1:
        reason = say("needs {time} by {when}, and no time is free", **facts)
    elif trouble.other:
        reason = say(
            "needs {time} by {when}, and other work leaves only {free}", **facts, free=say.minutes(trouble.free)
        )
    else:
        reason = say("needs {time} by {when}, and only {free} is free", **facts, free=say.minutes(trouble.free))
    rules = world.tasks[number].rules if trouble.kind == "barred" and number in world.tasks else ()
    if hard := ", ".join(str(rule.memory) for rule in rules if rule.hard):
        reason += say("; ") + say("memory {id}", id=hard)
    if other:
        return reason, say(
            "Move “{title}”, or the deadline: aldus move {other} WHEN, or move {id} WHEN",
            title=excerpt(other.title, 30),
            other=other.id,
            id=number,
        )
    return reason, say("Move the deadline, or do less: aldus move {id} WHEN, or edit {id} --minutes LESS", id=number)


def _way_out(commitment: Commitment, say: Voice) -> str:
    if commitment.rule:
        return say("aldus done {id}, or skip {id}, or move {id} WHEN", id=commitment.id)
    return say("aldus move {id} WHEN, or done {id}, or cancel {id}", id=commitment.id)
