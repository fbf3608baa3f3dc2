"""Records as table rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from aldus_cli.commands.layout import table
from aldus_cli.commands.output import Cell, Line, Styled
from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.times import day_of
from aldus_cli.core.language.voice import Voice

R = TypeVar("R", bound=r.Record)


def record_table(records: Sequence[r.Record], say: Voice, *, types: bool = False, whole: bool = False) -> list[Line]:
    rows: list[list[Cell]] = [
        [number(record), Styled(say(record.type.value) if types else "", "dim"), record.text, about(record, say)]
        for record in records
    ]
    return table(rows, main=2, whole=whole)


def changed(heading: str, records: Sequence[r.Record], say: Voice) -> list[Line]:
    return [say.phrase(heading), *record_table(records, say, whole=True)]


def grouped(records: Sequence[R], say: Voice, heading: Callable[[R], str]) -> Iterator[Line]:
    for title in dict.fromkeys(map(heading, records)):
        yield from changed(title, [record for record in records if heading(record) == title], say)


def number(record: r.Record) -> Styled:
    return Styled("-" if record.id is None else str(record.id), "cyan")


def about(record: r.Record, say: Voice) -> Styled:
    """What there is to know beside its text: dates first, since a narrow screen cuts the end."""
    marks = [f"+{record.project}"] if record.project else []
    marks += [f"#{tag}" for tag in record.tags]
    marks += [say("private")] if record.private else []
    at_risk = isinstance(record, r.Commitment) and record.status == r.Status.RISK
    return Styled(" · ".join([*_facts(record, say), *marks]), "yellow" if at_risk else "dim")


def _facts(record: r.Record, say: Voice) -> Iterator[str]:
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
            yield say("{state}: {why}", state=say(record.state.value), why=say.phrase(record.basis))
            yield from [say("conflicts with {id}", id=record.conflicts_with)] if record.conflicts_with else []
            yield from [say("pinned")] if record.pinned else []


def _commitment_facts(commitment: r.Commitment, say: Voice) -> Iterator[str]:
    if not commitment.is_open or commitment.status == r.Status.RISK:
        yield say(commitment.status.value)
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
        yield say("by {when}", when=say.when(commitment.deadline))
    if commitment.repeat:
        yield commitment.repeat
    if commitment.minutes:
        yield say.minutes(commitment.minutes)
    if commitment.worked_minutes:
        yield say("{time} worked", time=say.minutes(commitment.worked_minutes))
    if commitment.importance != r.NORMAL_IMPORTANCE:
        yield say("importance {n}", n=commitment.importance)
