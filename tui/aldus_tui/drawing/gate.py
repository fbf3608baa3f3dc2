"""What waits for the user: actions, questions and memories."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from aldus_cli.model.records import Memory, Question
from aldus_cli.text.voice import Voice
from aldus_cli.wording.approvals import stakes
from aldus_cli.wording.gate import asked_by
from aldus_cli.wording.records import basis
from aldus_tui.drawing.row import Row
from aldus_tui.drawing.text import line, wrap

if TYPE_CHECKING:
    from aldus_cli.features.gate.actions import Action

_MOST_CHANGES = 3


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
