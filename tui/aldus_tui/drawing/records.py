"""Records and risks as rows, and what waits for the user: actions, questions and memories."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from aldus_cli.features.planner.results import Risk
from aldus_cli.model import records as r
from aldus_cli.model.records import Memory, Question
from aldus_cli.text.voice import Voice
from aldus_cli.wording.approvals import asked_by, stakes
from aldus_cli.wording.records import basis, facts, marks
from aldus_cli.wording.steps import in_outline, titled
from aldus_tui.drawing.rows import Piece, Row, fit, line, spread, wrap

if TYPE_CHECKING:
    from aldus_cli.features.gate.actions import Action


_COLUMNS_FROM, _THREE_COLUMNS_FROM = 64, 104

_MOST_CHANGES = 3


def record_row(record: r.Record, say: Voice, digits: int = 3) -> Row:
    return Row(partial(_record, record, titled(record), say, digits), record.id, record.type, record)


def record_rows(records: Sequence[r.Record], say: Voice, digits: int = 0) -> list[Row]:
    """Steps stand under their whole."""
    digits = digits or len(str(max((record.id or 0 for record in records), default=0)))
    by_id = {record.id: record for record in records}
    return [
        Row(partial(_record, shown, title, say, digits), shown.id, shown.type, by_id[shown.id])
        for title, shown in in_outline(records)
    ]


def risk_row(risk: Risk, *, whole: bool = True) -> Row:
    """Without `whole` it has two lines at any width, so that a long list need not be measured."""

    def draw(width: int) -> list[Text]:
        title = line(("! ", "risk"), (f"{risk.commitment.id} ", "id"), titled(risk.commitment))
        return [title, *wrap(risk.reason, width, "risk", lead="  ", most=3 if whole else 1)]

    return Row(draw, risk.commitment.id, "commitment", risk.commitment, None if whole else 2)


def sign(record: r.Record) -> Piece:
    """Its standing in one cell. The words beside it say the same."""
    match record:
        case r.Commitment(status=r.Status.COMPLETED):
            return "✓", "good"
        case r.Commitment(status=r.Status.PAST):
            return "·", "muted"
        case r.Record(is_open=False):
            return "✗", "muted"
        case r.Commitment(started_at=started) if started:
            return "▶", "good"
        case r.Commitment(status=r.Status.RISK):
            return "!", "risk"
        case r.Commitment() if record.snoozed_until or record.blocked_by or record.follow_up:
            return "…", "muted"
        case r.Memory(state=r.MemoryState.CANDIDATE):
            return "!" if record.conflicts_with else "?", "risk"
        case r.Memory(pinned=True):
            return "★", "good"
    return " "


def _record(record: r.Record, text: str, say: Voice, digits: int, width: int) -> list[Text]:
    start = line(sign(record), (f" {record.id:>{digits}} ", "id"))
    title: Piece = (text, "" if record.is_open else "muted")
    tone = "risk" if isinstance(record, r.Commitment) and record.status == r.Status.RISK else "muted"
    room = width - start.cell_len
    if width < _COLUMNS_FROM:
        return [line(start, spread(title, (_first_fact(record, say, title, room), tone), room))]
    if width < _THREE_COLUMNS_FROM:
        return [
            line(
                start,
                fit(title, room * 11 // 20),
                "  ",
                (" · ".join([*_facts(record, say), *marks(record, say)]), tone),
            )
        ]
    known = fit((" · ".join(_facts(record, say)), tone), room * 7 // 20)
    return [line(start, fit(title, room * 9 // 20), "  ", known, " ", (" ".join(marks(record, say)), "meeting"))]


def _facts(record: r.Record, say: Voice) -> list[str]:
    """A memory's state is the heading that it stands under."""
    if not isinstance(record, r.Memory):
        return list(facts(record, say))
    return [*list(facts(record, say))[1:], record.kind.replace("_", " "), basis(record, say)]


def _first_fact(record: r.Record, say: Voice, title: Piece, room: int) -> str:
    """In a narrow pane a fact is shown only if it leaves most of the title."""
    fact = next(iter(_facts(record, say)), "")
    return fact if min(line(title).cell_len, 24) + line(fact).cell_len + 2 <= room else ""


def action_row(action: Action) -> Row:
    def draw(width: int) -> list[Text]:
        given = f" · {action.approvals} of {action.approvals_needed} approvals" if action.approvals else ""
        more = [f"{len(action.changes) - _MOST_CHANGES} more"] * (len(action.changes) > _MOST_CHANGES)
        changes = [*action.changes[:_MOST_CHANGES], *more]
        return [
            *wrap(action.summary, width, lead=line(("▲ ", "risk"), (f"{action.ref} ", "id")), most=2),
            line((f"  {action.type.replace('_', ' ')} · {stakes(action)}{given}", "risk")),
            *wrap(asked_by(action), width, "muted", lead="  ", most=2),
            *(piece for change in changes for piece in wrap(change, width, lead=("  - ", "muted"), most=3)),
        ]

    return Row(draw, ("action", action.ref), "action", action, None)


def question_row(question: Question) -> Row:
    def draw(width: int) -> list[Text]:
        lead = line(("? ", "meeting"), (f"{question.id} ", "id"))
        options = " / ".join(question.options)
        return [*wrap(question.text, width, lead=lead, most=3), *wrap(options, width, "muted", lead="  ", most=2)]

    return Row(draw, question.id, "question", question, None)


def memory_row(memory: Memory, say: Voice) -> Row:
    def draw(width: int) -> list[Text]:
        lead = line(("◆ ", "good"), (f"{memory.id} ", "id"))
        why = f"conflicts with {memory.conflicts_with}" if memory.conflicts_with else basis(memory, say)
        tone = "risk" if memory.conflicts_with else "muted"
        return [*wrap(memory.text, width, lead=lead, most=2), line((f"  memory · {why}", tone))]

    return Row(draw, memory.id, "memory", memory, None)
