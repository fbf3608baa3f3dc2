"""A receipt as lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from aldus_cli.cli.layout import wrapped
from aldus_cli.cli.output import Line, Styled
from aldus_cli.cli.rows import number, record_table
from aldus_cli.model.records import Question
from aldus_cli.text.voice import Voice
from aldus_cli.wording.receipts import heading

if TYPE_CHECKING:
    from aldus_cli.features.capture.receipt import Receipt


def receipt_lines(receipt: Receipt, say: Voice) -> Iterator[Line]:
    if receipt.sealed:
        yield from map(say, receipt.notes or ["Sealed. It will be filed when the vault is next unlocked."])
        return
    records = [*receipt.commitments, *receipt.thoughts, *receipt.decisions, *receipt.memories]
    if records:
        yield heading(receipt, say)
        yield from record_table(records, say, types=True, whole=True)
    if receipt.duplicates:
        yield say("Already filed")
        yield from record_table(receipt.duplicates, say, types=True, whole=True)
    if receipt.updated:
        yield say("Would update" if receipt.input_id is None else "Updated; `aldus undo` takes it back")
        yield from record_table(receipt.updated, say, types=True, whole=True)
    yield from (Styled(note, "dim") for note in receipt.notes)
    yield from question_lines(receipt.questions, say)
    if receipt.input_id is None:
        yield Styled(say("A dry run: nothing was kept."), "dim")


def question_lines(questions: Sequence[Question], say: Voice) -> Iterator[Line]:
    if questions:
        which = questions[0].id if len(questions) == 1 and questions[0].id else "ID"
        yield say("When you have a moment: aldus answer {id} CHOICE", id=which)
    for question in questions:
        lead = f"  {number(question).text}  "
        yield from wrapped(question.text, " " * len(lead), lead)
        for position, option in enumerate(question.options, 1):
            yield from wrapped(option, " " * (len(lead) + 3), f"{' ' * len(lead)}{position}) ")
