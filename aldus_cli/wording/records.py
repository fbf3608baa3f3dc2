"""What there is to say of a record, beside its text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from aldus_cli.model import records as r
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import day_of

if TYPE_CHECKING:
    from aldus_cli.features.records.service import Details
    from aldus_cli.text.voice import Voice

# What is stored, and what a person would call it.
_STATES = {"candidate": "unconfirmed", "risk": "at risk"}
_BASES = {
    "inferred": "Aldus's guess",
    "inferred from a decision": "taken from a decision",
    "inferred from what you keep doing": "noticed in what you keep doing",
    "written by an agent, through the action gate": "written by an assistant or a model",
}


def state(name: str, say: Voice) -> str:
    return say.phrase(_STATES.get(name, str(name)))


def basis(memory: r.Memory, say: Voice) -> str:
    """Why Aldus believes it."""
    return say.phrase(_BASES.get(memory.basis, memory.basis))


def in_short(record: r.Record, say: Voice) -> str:
    """Dates come first, since a narrow screen cuts the end."""
    return " · ".join([*facts(record, say), *marks(record, say)])


def marks(record: r.Record, say: Voice) -> list[str]:
    project = [f"+{record.project}"] if record.project else []
    return [*project, *(f"#{tag}" for tag in record.tags), *([say("private")] if record.private else [])]


def in_full(details: Details, say: Voice) -> list[tuple[str, str]]:
    """Each field that has a value, under its label."""
    record = details.record
    fields = [
        *_own_fields(record, say).items(),
        ("Project", record.project),
        ("Tags", " ".join(f"#{tag}" for tag in record.tags)),
        ("Private", record.private and "yes"),
        *((link.relation.replace("_", " ").capitalize(), f"{link.id} {excerpt(link.text)}") for link in details.links),
        ("You wrote", details.input),
        ("Read by", details.model and f"{details.provider}, {details.model}"),
    ]
    return [(label, str(value)) for label, value in fields if value]


def facts(record: r.Record, say: Voice) -> Iterator[str]:
    match record:
        case r.Commitment():
            yield from _commitment_facts(record, say)
        case r.Thought():
            yield say(record.kind.replace("_", " "))
            yield from [] if record.state == r.ThoughtState.OPEN else [say(record.state.value)]
        case r.Decision():
            yield from [] if record.is_open else [say(record.state.value)]
            is_apart = record.reason and record.reason not in record.text
            yield say("why: {reason}", reason=record.reason) if is_apart else say.day(day_of(record.decided_at))
        case r.Memory():
            yield say("{state}: {why}", state=state(record.state, say), why=basis(record, say))
            yield from [say("conflicts with {id}", id=record.conflicts_with)] if record.conflicts_with else []
            yield from [say("pinned")] if record.pinned else []


def _commitment_facts(commitment: r.Commitment, say: Voice) -> Iterator[str]:
    if not commitment.is_open or commitment.status == r.Status.RISK:
        yield state(commitment.status, say)
    if commitment.started_at:
        yield say("started")
    if commitment.snoozed_until:
        yield say("snoozed until {when}", when=say.day(commitment.snoozed_until))
    if commitment.blocked_by and commitment.is_open:
        yield say("waits on {ids}", ids=say(", ").join(map(str, commitment.blocked_by)))
    if commitment.follow_up and commitment.is_open:
        yield say("waits on {name} until {when}", name=commitment.waiting_on, when=say.day(commitment.follow_up))
    if window := say.window(commitment.window_start, commitment.window_end):
        yield window
    if commitment.deadline:
        yield say("by {when}", when=say.due(commitment.deadline))
    if commitment.repeat:
        yield commitment.repeat
    if commitment.minutes:
        yield say.minutes(commitment.minutes)
    if commitment.worked_minutes:
        yield say("{time} worked", time=say.minutes(commitment.worked_minutes))
    if commitment.importance != r.NORMAL_IMPORTANCE:
        yield say("importance {n}", n=commitment.importance)


def _own_fields(record: r.Record, say: Voice) -> dict[str, object]:
    match record:
        case r.Commitment():
            return _commitment_fields(record, say)
        case r.Thought():
            return {"Kind": record.kind, "State": record.state}
        case r.Decision():
            return {"State": record.state, "Why": record.reason, "Decided": say.when(record.decided_at)}
        case r.Memory():
            return {
                "Kind": record.kind,
                "State": _STATES.get(record.state, record.state),
                "Because": record.retired,
                "Why": record.why.replace(record.basis, basis(record, say), 1),
                "Conflicts with": record.conflicts_with,
                "Pinned": record.pinned and "yes",
                "Value": f"{record.value:.2f} of 1, by which memories are ranked",
            }
        case r.Question():
            return {"About": record.about, "Options": " / ".join(record.options), "Answer": record.answer}
    return {}


def _commitment_fields(commitment: r.Commitment, say: Voice) -> dict[str, object]:
    return {
        "Status": _STATES.get(commitment.status, commitment.status),
        "Deadline": commitment.deadline and say.due(commitment.deadline),
        "Window": say.window(commitment.window_start, commitment.window_end),
        "Planned for": say.window(commitment.slot_start, commitment.slot_end),
        "Repeats": commitment.repeat,
        "Missed": commitment.misses
        and say.count(commitment.misses, "{n} earlier occurrence", "{n} earlier occurrences"),
        "Put off": commitment.slips and say.count(commitment.slips, "once", "{n} times"),
        "Snoozed until": commitment.snoozed_until and say.day(commitment.snoozed_until),
        "Waits on": commitment.follow_up and f"{commitment.waiting_on}; follow up {say.day(commitment.follow_up)}",
        "Takes": commitment.minutes and say.minutes(commitment.minutes),
        "Importance": f"{commitment.importance} of 5",
        "Started": commitment.started_at and say.when(commitment.started_at),
        "Worked": commitment.worked_minutes and say.minutes(commitment.worked_minutes),
        "Closed": commitment.closed_at and say.when(commitment.closed_at),
    }
