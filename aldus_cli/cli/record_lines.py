"""Records as lines: table rows, a receipt, one record in full, and its history."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from aldus_cli.cli.output import Cell, Line, Styled, table, wrapped
from aldus_cli.model import records as r
from aldus_cli.model.records import Question
from aldus_cli.text.voice import Voice
from aldus_cli.wording.history import effects
from aldus_cli.wording.records import as_skipped, heading, in_full, in_short, what_became_of
from aldus_cli.wording.steps import in_outline

if TYPE_CHECKING:
    from aldus_cli.features.capture.receipt import Receipt
    from aldus_cli.features.records.history import Changeset
    from aldus_cli.features.records.records import Details
    from aldus_cli.features.search.reply import Reply


R = TypeVar("R", bound=r.Record)

LABEL_WIDTH = 15


def record_table(records: Sequence[r.Record], say: Voice, *, types: bool = False, whole: bool = False) -> list[Line]:
    rows: list[list[Cell]] = [
        [number(record), Styled(say(record.type.value) if types else "", "dim"), title, about(record, say)]
        for title, record in in_outline(records)
    ]
    return table(rows, main=2, whole=whole)


def step_table(tree: Sequence[r.Commitment], say: Voice) -> list[Line]:
    rows: list[list[Cell]] = [
        [number(one), Styled(title, "" if one.is_open else "dim"), about(one, say)]
        for title, one in in_outline(tree, boxes=True)
    ]
    return table(rows, main=1)


def changed(heading: str, records: Sequence[r.Record], say: Voice) -> list[Line]:
    return [say.phrase(heading), *record_table(records, say, whole=True)]


def grouped(records: Sequence[R], say: Voice, heading: Callable[[R], str]) -> Iterator[Line]:
    for title in dict.fromkeys(map(heading, records)):
        yield from changed(title, [record for record in records if heading(record) == title], say)


def skip_lines(touched: Sequence[r.Commitment], say: Voice) -> Iterator[Line]:
    rows: list[list[Cell]] = [
        [number(one), "", one.text, Styled(as_skipped(one, say), "dim")] for one in touched if not one.is_open
    ]
    yield from (say("Skipped"), *table(rows, main=2, whole=True))
    yield from grouped([one for one in touched if one.is_open], say, lambda _: "Next")


def number(record: r.Record) -> Styled:
    return Styled("-" if record.id is None else str(record.id), "cyan")


def about(record: r.Record, say: Voice) -> Styled:
    at_risk = isinstance(record, r.Commitment) and record.status == r.Status.RISK
    return Styled(in_short(record, say), "yellow" if at_risk else "dim")


def receipt_lines(receipt: Receipt, say: Voice) -> Iterator[Line]:
    if receipt.sealed:
        yield from map(say, receipt.notes or ["Sealed. It will be filed when the vault is next unlocked."])
        return
    if receipt.answer:
        yield from answer_lines(receipt.answer, say)
    records = [*receipt.commitments, *receipt.thoughts, *receipt.decisions, *receipt.memories]
    if records:
        yield heading(receipt, say)
        yield from record_table(records, say, types=True, whole=True)
    if receipt.duplicates:
        yield say("Already filed")
        yield from record_table(receipt.duplicates, say, types=True, whole=True)
    if receipt.updated:
        yield say("Would update" if receipt.input_id is None else "Updated; `aldus undo` takes it back")
        yield from _updated_table(receipt, say)
    for note in receipt.notes:
        yield from (Styled(piece, "yellow" if note in receipt.risks else "dim") for piece in wrapped(note))
    yield from question_lines(receipt.questions, say)
    if receipt.input_id is None:
        yield Styled(say("A dry run: nothing was kept."), "dim")


def _updated_table(receipt: Receipt, say: Voice) -> list[Line]:
    rows: list[list[Cell]] = [
        [number(one), "", one.text, Styled(what_became_of(one, receipt, say), "green")] for one in receipt.updated
    ]
    return table(rows, main=2, whole=True)


def answer_lines(reply: Reply, say: Voice) -> Iterator[Line]:
    from aldus_cli.wording.events import when

    yield from wrapped(reply.answer or "")
    yield from table([["", when(event, say), event.title or say("(no title)")] for event in reply.events], 2)
    yield from record_table(reply.evidence, say, whole=True)


def question_lines(questions: Sequence[Question], say: Voice) -> Iterator[Line]:
    if questions:
        which = questions[0].id if len(questions) == 1 and questions[0].id else "ID"
        yield say("When you have a moment: aldus answer {id} CHOICE", id=which)
    for question in questions:
        lead = f"  {number(question).text}  "
        yield from wrapped(question.text, " " * len(lead), lead)
        for position, option in enumerate(question.options, 1):
            yield from wrapped(option, " " * (len(lead) + 3), f"{' ' * len(lead)}{position}) ")


def detail_lines(details: Details, say: Voice) -> Iterator[Line]:
    record = details.record
    yield Styled(f"{record.type.capitalize()} {record.id}", "cyan")
    yield from (Styled(line, "bold") for line in wrapped(record.text))
    yield ""
    for label, value in in_full(details, say):
        yield from wrapped(value, " " * LABEL_WIDTH, f"{label:<{LABEL_WIDTH}}")
    if isinstance(record, r.Memory) or len(details.sources) > 1:
        yield from ("", Styled("Evidence", "bold"))
        rows: list[list[Cell]] = [
            ["", Styled(say.when(s.at), "dim"), f"“{s.quote}”", Styled(f"input {s.input_id}", "dim")]
            for s in details.sources
        ]
        yield from table(rows, main=2, whole=True)
    if details.steps and isinstance(record, r.Commitment):
        yield from ("", Styled("Steps", "bold"), *step_table([record, *details.steps], say)[1:])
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
