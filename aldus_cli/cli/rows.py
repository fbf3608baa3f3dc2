"""Records as table rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from aldus_cli.cli.layout import table
from aldus_cli.cli.output import Cell, Line, Styled
from aldus_cli.model import records as r
from aldus_cli.text.voice import Voice
from aldus_cli.wording.records import in_short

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
    at_risk = isinstance(record, r.Commitment) and record.status == r.Status.RISK
    return Styled(in_short(record, say), "yellow" if at_risk else "dim")
