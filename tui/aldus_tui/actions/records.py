"""What can be done to a record of any type."""

from __future__ import annotations

from typing import Any

from aldus_cli.app import Aldus
from aldus_cli.model.edits import editable
from aldus_cli.model.records import Commitment, Record
from aldus_tui.actions.registry import Group, ask, named, subjects, take_ids
from aldus_tui.ui import UI, On

action = Group("Any record")
_TYPES = ("commitment", "thought", "decision", "memory")
# Each record has its own title and repeat, and privacy reaches further than the records that are chosen.
_ONE_AT_A_TIME = ("title", "repeat", "private")


@action("e", "Edit it", On(_TYPES), rank=20)
async def edit(ui: UI) -> None:
    from aldus_tui.dialogs.form import Form

    records = list({record.id: record for record in subjects(ui)}.values())
    if len(records) == 1:
        original, values = await ui.backend.run(lambda aldus: aldus.records.form(records[0].id))
        title = f"Edit {original.type} {original.id}"
        await Form(ui, title, values, lambda aldus, changed: aldus.records.apply_form(original, changed)).open()
        return

    def save(aldus: Aldus, changed: dict[str, str]) -> None:
        fields: dict[str, Any] = {name: text for name, text in changed.items() if text and name != "tags"}
        aldus.records.edit(*(record.id for record in records), **fields, tags=changed.get("tags", "").split())

    is_work = all(record.type == "commitment" for record in records)
    names = [name for name in editable(Commitment if is_work else Record) if name not in _ONE_AT_A_TIME]
    await Form(
        ui,
        f"Edit {len(records)} records, from {records[0].id}: fill in what should change",
        dict.fromkeys(names, ""),
        save,
    ).open()


@action("N", "Add a note", On(_TYPES, several=False), rank=68)
async def note(ui: UI) -> None:
    [record] = subjects(ui)
    await ask(
        ui, f"A note on {named(ui)}", "", lambda aldus, text: aldus.records.note(record.id, text), keeps_text=True
    )


@action("t", "Refile it as another type", On(_TYPES, several=False))
async def refile(ui: UI) -> None:
    [record] = subjects(ui)
    others = [kind for kind in _TYPES if kind != record.type]
    await ask(ui, f"Refile {named(ui)} as", "", lambda aldus, kind: aldus.inbox.refile(record.id, kind), offered=others)


@action("o", "Reopen it", On(_TYPES[:-1], lambda record: not record.is_open), rank=10)
async def reopen(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.records.reopen(*ids))


@action("D delete", "Delete it", On((*_TYPES, "question")), rank=69)
async def delete(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.records.delete(*ids), hide=ids)


@action("F", "Forget it for good, after two approvals", On(_TYPES))
async def forget(ui: UI) -> None:
    ids = take_ids(ui)

    def write(aldus: Aldus) -> str:
        waiting = aldus.gate.forget(*ids)
        ui.changer.then_undo_with(lambda aldus: f"Withdrew: {aldus.gate.revoke(waiting.ref).summary}.")
        return f"Nothing is erased yet: action {waiting.ref} waits on Home for two approvals."

    ui.changer.send(write)
