"""The gate, trust and the log."""

from __future__ import annotations

from aldus_cli.app import Aldus
from aldus_cli.features.gate.actions import Action
from aldus_cli.model.errors import InvalidInput
from aldus_tui.actions.base import Group, ask, subjects
from aldus_tui.drawing.rows import BLANK, paragraph
from aldus_tui.ui import UI, On

action = Group("Approvals, trust and activity")
_WAITING = On(("action",), lambda one: one.status == "waiting", several=False)


@action("y", "Approve an action", _WAITING, rank=10)
async def approve(ui: UI) -> None:
    [waiting] = subjects(ui)
    if waiting.risk == "critical" and waiting.approvals:
        await _approve_by_word(ui, waiting)
    else:
        ui.changer.send(lambda aldus: _approved(ui, aldus.gate.approve(waiting.ref, deliberate=False)))


async def _approve_by_word(ui: UI, waiting: Action) -> None:
    def write(aldus: Aldus, word: str) -> str:
        if word.strip().lower() != waiting.type:
            raise InvalidInput(f"Type the word {waiting.type} to go on, or leave with esc. Nothing was erased.")
        return _approved(ui, aldus.gate.approve(waiting.ref))

    about = [paragraph(waiting.summary, "bold"), *(paragraph(change, lead="- ") for change in waiting.changes), BLANK]
    await ask(ui, "This cannot be undone", f"Type {waiting.type} to go on", write, about=about)


def _approved(ui: UI, done: Action) -> str:
    if done.status == "waiting":
        return f"One approval is given. The second, on {ui.keymap.shown('approve')}, asks you to type “{done.type}”."
    if done.risk == "critical":
        ui.changer.nothing_to_undo()
        return "Erased for good."
    ui.changer.then_undo_with(lambda aldus: f"Took back: {aldus.gate.revoke(done.ref).summary}.")
    return f"Approved: {done.summary}. ({ui.keymap.shown('undo')} undoes)"


@action("n", "Reject an action", _WAITING, rank=11)
async def reject(ui: UI) -> None:
    [waiting] = subjects(ui)

    def write(aldus: Aldus) -> str:
        summary = aldus.gate.reject(waiting.ref).summary
        ui.changer.then_undo_with("A rejection is final, and it changed no record.")
        return f"Rejected: {summary}."

    ui.changer.send(write)


@action(
    "x", "Take back an action that ran", On(("action",), lambda one: one.status == "done"), rank=10, label="take back"
)
async def revoke(ui: UI) -> None:
    [done] = subjects(ui)

    def write(aldus: Aldus) -> str:
        summary = aldus.gate.revoke(done.ref).summary
        ui.changer.then_undo_with("Taking an action back is final.")
        return f"Took back: {summary}."

    ui.changer.send(write)


@action("y", "Answer a question", On(("question",), lambda question: question.is_open, several=False), rank=10)
async def answer(ui: UI) -> None:
    question = ui.pane.selected.subject if ui.pane and ui.pane.selected else subjects(ui)[0]
    await ask(
        ui,
        f"Question {question.id}",
        "Choose below, or answer in your own words",
        lambda aldus, choice: aldus.inbox.answer(question.id, choice),
        offered=question.options,
        about=[paragraph(question.text, "bold")],
    )


_IN_FORCE = On(("change",), lambda change: change.kind == "command" and not change.undone)


@action("x", "Undo the change under the cursor", _IN_FORCE, rank=10, label="undo this one")
async def undo_this(ui: UI) -> None:
    [change] = subjects(ui)

    def write(aldus: Aldus) -> str:
        summary = aldus.history.undo(change.id).summary
        ui.changer.then_undo_with(lambda aldus: f"{aldus.history.redo().summary}.")
        return f"{summary}."

    ui.changer.send(write)


@action("space", "Limit what may be done without asking", On(("level",)), rank=10, label="set the ceiling")
async def ceiling(ui: UI) -> None:
    [level] = subjects(ui)
    ui.changer.quietly(lambda aldus: aldus.trust.set_ceiling(level))


def _permitting(ui: UI) -> str:
    return "revoke" if subjects(ui)[0].granted else "grant"


@action("space", "Grant a permission, or revoke it", On(("permission",)), rank=10, label=_permitting)
async def permit(ui: UI) -> None:
    [shown] = subjects(ui)

    def write(aldus: Aldus) -> None:
        is_granted = any(one.granted for one in aldus.trust.permissions() if one.scope == shown.scope)
        aldus.trust.grant(shown.scope, granted=not is_granted)

    ui.changer.send(write)


@action("", "Erase everything, after two approvals")
async def purge(ui: UI) -> None:
    def write(aldus: Aldus) -> str:
        waiting = aldus.gate.purge()
        ui.changer.then_undo_with(lambda aldus: f"Withdrew: {aldus.gate.revoke(waiting.ref).summary}.")
        return f"Nothing is erased yet: action {waiting.ref} waits on Home for two approvals."

    ui.changer.send(write)
