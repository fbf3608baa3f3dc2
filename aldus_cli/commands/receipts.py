"""A receipt as lines."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from aldus_cli.commands.output import Line, Styled
from aldus_cli.commands.rows import record_table
from aldus_cli.core.language.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.core.capture.receipt import Receipt


def receipt_lines(receipt: Receipt, say: Voice) -> Iterator[Line]:
    records = [*receipt.commitments, *receipt.thoughts, *receipt.decisions, *receipt.memories]
    if records:
        yield _heading(receipt, say)
        yield from record_table(records, say, types=True, whole=True)
    if receipt.duplicates:
        yield say("Already filed")
        yield from record_table(receipt.duplicates, say, types=True, whole=True)
    if receipt.input_id is None:
        yield Styled(say("A dry run: nothing was kept."), "dim")


def _heading(receipt: Receipt, say: Voice) -> str:
    counts = [
        (len(receipt.commitments), "{n} commitment", "{n} commitments"),
        (len(receipt.thoughts), "{n} thought", "{n} thoughts"),
        (len(receipt.decisions), "{n} decision", "{n} decisions"),
        (len(receipt.memories), "{n} memory", "{n} memories"),
    ]
    what = say(", ").join(say.count(*count) for count in counts if count[0])
    return say("Would file {what}" if receipt.input_id is None else "Filed {what}", what=what)
