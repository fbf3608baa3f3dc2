"""Each risk in plain words, with a way out."""

from collections.abc import Iterator
from typing import NamedTuple

from aldus_cli.features.planner.gathering import World
from aldus_cli.features.planner.risks import Shortfall, shortfalls
from aldus_cli.features.planner.slipping import is_missed_appointment
from aldus_cli.features.planner.tasks import Task
from aldus_cli.model.records import Commitment
from aldus_cli.model.text import excerpt
from aldus_cli.text.voice import Voice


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
