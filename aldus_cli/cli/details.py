"""One record in full, and changesets, as lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from aldus_cli.cli.layout import table, wrapped
from aldus_cli.cli.output import Cell, Line, Styled
from aldus_cli.model import records as r
from aldus_cli.text.voice import Voice
from aldus_cli.wording.changes import effects
from aldus_cli.wording.records import in_full

if TYPE_CHECKING:
    from aldus_cli.features.records.history import Changeset
    from aldus_cli.features.records.service import Details

_LABEL_WIDTH = 15


def detail_lines(details: Details, say: Voice) -> Iterator[Line]:
    record = details.record
    yield Styled(f"{record.type.capitalize()} {record.id}", "cyan")
    yield from (Styled(line, "bold") for line in wrapped(record.text))
    yield ""
    for label, value in in_full(details, say):
        yield from wrapped(value, " " * _LABEL_WIDTH, f"{label:<{_LABEL_WIDTH}}")
    if isinstance(record, r.Memory) or len(details.sources) > 1:
        yield from ("", Styled("Evidence", "bold"))
        rows: list[list[Cell]] = [
            ["", Styled(say.when(s.at), "dim"), f"“{s.quote}”", Styled(f"input {s.input_id}", "dim")]
            for s in details.sources
        ]
        yield from table(rows, main=2, whole=True)
    if details.uses:
        yield from ("", Styled("Used", "bold"))
        yield from table(
            [["", Styled(say.day(u.day), "dim"), f"{u.purpose} {u.record or ''}"] for u in details.uses[:10]], main=2
        )
    if details.notes:
        yield from ("", Styled("Notes", "bold"))
    for note in details.notes:
        yield Styled(f"  {say.when(note.at)}", "dim")
        yield from wrapped(note.text, "    ")
    yield from ("", Styled("History", "bold"), *changeset_table(details.history, say))


def changeset_table(changesets: Sequence[Changeset], say: Voice) -> list[Line]:
    rows: list[list[Cell]] = [
        [Styled(str(c.id), "cyan"), Styled(say.when(c.at), "dim"), c.summary, Styled(effects(c, say), "dim")]
        for c in changesets
    ]
    return table(rows, main=2, whole=True)
