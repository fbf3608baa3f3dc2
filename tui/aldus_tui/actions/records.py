"""What can be done to a record: of any type, to a commitment, and to a memory, thought or decision."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aldus_cli.app import Aldus
from aldus_cli.model.edits import bears_on_time, editable
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Commitment, Record
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import day_of
from aldus_cli.wording.records import in_short
from aldus_tui.actions.base import Group, ask, named, subjects, take_ids
from aldus_tui.ui import UI, On

any_record = Group("Any record")
_TYPES = ("commitment", "thought", "decision", "memory")
# Each record has its own title and repeat, and privacy reaches further than the records that are chosen.
_ONE_AT_A_TIME = ("title", "repeat", "private")

commitment = Group("Commitments")
_KIND = ("commitment",)
_OPEN = On(_KIND, lambda one: one.is_open)

knowledge = Group("Memories, thoughts and decisions")
_MEMORY, _THOUGHT, _DECISION = ("memory",), ("thought",), ("decision",)


@contextmanager
def _warning_of_risks(ui: UI, aldus: Aldus, *, when: bool = True) -> Iterator[None]:
    with aldus.watching_deadlines(when=when) as risks:
        yield
    ui.backend.notices.extend(risks)


@any_record("e", "Edit it", On(_TYPES), rank=20)
async def edit(ui: UI) -> None:
    from aldus_tui.dialogs.form import Form

    records = list({record.id: record for record in subjects(ui)}.values())
    if len(records) == 1:
        original, values = await ui.backend.run(lambda aldus: aldus.records.form(records[0].id))
        title = f"Edit {original.type} {original.id}"

        def apply(aldus: Aldus, changed: dict[str, str]) -> None:
            with _warning_of_risks(ui, aldus, when=bears_on_time(changed)):
                aldus.records.apply_form(original, changed)

        await Form(ui, title, values, apply).open()
        return

    def save(aldus: Aldus, changed: dict[str, str]) -> None:
        fields: dict[str, Any] = {name: text for name, text in changed.items() if text and name != "tags"}
        with _warning_of_risks(ui, aldus, when=bears_on_time(fields)):
            aldus.records.edit(*(record.id for record in records), **fields, tags=changed.get("tags", "").split())

    is_work = all(record.type == "commitment" for record in records)
    names = [name for name in editable(Commitment if is_work else Record) if name not in _ONE_AT_A_TIME]
    await Form(
        ui,
        f"Edit {len(records)} records, from {records[0].id}: fill in what should change",
        dict.fromkeys(names, ""),
        save,
    ).open()


@any_record("N", "Add a note", On(_TYPES, several=False), rank=68)
async def note(ui: UI) -> None:
    [record] = subjects(ui)
    await ask(
        ui, f"A note on {named(ui)}", "", lambda aldus, text: aldus.records.note(record.id, text), keeps_text=True
    )


@any_record("t", "Refile it as another type", On(_TYPES, several=False))
async def refile(ui: UI) -> None:
    [record] = subjects(ui)
    others = [kind for kind in _TYPES if kind != record.type]
    await ask(ui, f"Refile {named(ui)} as", "", lambda aldus, kind: aldus.inbox.refile(record.id, kind), offered=others)


@any_record("o", "Reopen it", On(_TYPES[:-1], lambda record: not record.is_open), rank=10)
async def reopen(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.records.reopen(*ids))


@any_record("D delete", "Delete it", On((*_TYPES, "question")), rank=69)
async def delete(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.records.delete(*ids), hide=ids)


@any_record("F", "Forget it for good, after two approvals", On(_TYPES))
async def forget(ui: UI) -> None:
    ids = take_ids(ui)

    def write(aldus: Aldus) -> str:
        waiting = aldus.gate.forget(*ids)
        ui.changer.then_undo_with(lambda aldus: f"Withdrew: {aldus.gate.revoke(waiting.ref).summary}.")
        return f"Nothing is erased yet: action {waiting.ref} waits on Home for two approvals."

    ui.changer.send(write)


def _with_next(aldus: Aldus, verb: str, touched: list[Commitment]) -> str | None:
    if wholes := aldus.steps.ready_to_finish(touched):
        return f"{verb} the last step of {wholes[0].id}, “{excerpt(wholes[0].title)}”, which is still open."
    following = [one for one in touched if one.is_open]
    if len(touched) != 2 or not following:
        return None
    return f"{verb} {touched[0].id}. The next is {following[0].id}: {in_short(following[0], aldus.voice())}."


@commitment("d", "Complete it", _OPEN, rank=10)
async def done(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.send(lambda aldus: _with_next(aldus, "Completed", aldus.work.done(*ids)), hide=ids)


def _timing(ui: UI) -> str:
    return "stop" if any(one.started_at for one in subjects(ui)) else "start"


@commitment("s", "Start its timer, or stop it", On(_KIND, _OPEN.test, several=False), rank=11, label=_timing)
async def start(ui: UI) -> None:
    [number] = take_ids(ui)

    def write(aldus: Aldus) -> None:
        # As it is now: a second press can come before the first is on the screen.
        is_running = getattr(aldus.records.get(number), "started_at", None)
        (aldus.work.stop if is_running else aldus.work.start)(number)

    ui.changer.send(write)


def _when(aldus: Aldus, text: str) -> str:
    return aldus.voice().window(*aldus.deferring.period(text))


def _day(aldus: Aldus, text: str) -> str:
    return "wakes it" if text == "none" else aldus.voice().day(day_of(aldus.deferring.period(text)[0]))


@commitment("m", "Move it to another day or time", _OPEN, rank=12)
async def move(ui: UI) -> None:
    title, ids = f"Move {named(ui)} to", [one.id for one in subjects(ui)]

    def write(aldus: Aldus, when: str) -> str | None:
        with _warning_of_risks(ui, aldus):
            first, *rest = aldus.deferring.move(*ids, when=when)
        return None if rest else f"Moved {first.id}: {in_short(first, aldus.voice())}."

    await ask(
        ui,
        title,
        "A day or a time: friday 3pm",
        write,
        offered=("tomorrow", "today", "next monday", "next week"),
        meaning=_when,
    )


@commitment("z", "Snooze it until a day", _OPEN, rank=13)
async def snooze(ui: UI) -> None:
    title, ids = f"Snooze {named(ui)} until", [one.id for one in subjects(ui)]

    def write(aldus: Aldus, when: str) -> str | None:
        (first, *rest), say = aldus.deferring.snooze(*ids, until=when), aldus.voice()
        if rest or first.snoozed_until is None:
            return None
        is_late = first.deadline and day_of(first.deadline) < first.snoozed_until
        stays = f" That is past its deadline, {say.due(first.deadline)}." if is_late and first.deadline else ""
        return f"Snoozed {first.id} until {say.day(first.snoozed_until)}.{stays}"

    waking = ("none",) if any(one.snoozed_until for one in subjects(ui)) else ()
    await ask(
        ui, title, "A day: 3 april", write, offered=(*waking, "tomorrow", "next monday", "next month"), meaning=_day
    )


@commitment("x", "Drop it: you will not do it", _OPEN, rank=14)
async def drop(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.work.cancel(*ids), hide=ids)


@commitment("S", "Skip this occurrence of a repeat", On(_KIND, lambda one: one.is_open and one.repeat), rank=30)
async def skip(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.send(lambda aldus: _with_next(aldus, "Skipped", aldus.work.skip(*ids)), hide=ids)


@commitment("w", "Wait on a person, for a week", _OPEN)
async def wait(ui: UI) -> None:
    ids = [one.id for one in subjects(ui)]
    await ask(ui, f"{named(ui)} waits on", "A name", lambda aldus, name: aldus.deferring.wait(*ids, on=name))


@commitment("B", "Block it until other work is done", _OPEN)
async def block(ui: UI) -> None:
    ids = [one.id for one in subjects(ui)]

    def write(aldus: Aldus, text: str) -> None:
        if not re.fullmatch(r"[\s,]*(#?[0-9]{1,18}([\s,]+|$))+", text):
            raise InvalidInput("Give the numbers of the commitments that come first, such as: 12 15")
        aldus.deferring.block(*ids, on=[int(number) for number in re.findall("[0-9]+", text)])

    await ask(ui, f"{named(ui)} waits until this is done", "The id of a commitment", write)


@commitment("W", "Stop it waiting", On(_KIND, lambda one: one.is_open and (one.blocked_by or one.waiting_on)), rank=30)
async def unblock(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.deferring.unblock(*ids))


def _confirming(ui: UI) -> str:
    first = subjects(ui)[0]
    return "replace the other" if first.conflicts_with else "confirm" if first.is_open else "bring back"


@knowledge(
    "y",
    "Confirm a memory, replacing any it contradicts",
    On(_MEMORY, lambda m: m.state != "active"),
    rank=10,
    label=_confirming,
)
async def confirm(ui: UI) -> None:
    ids = take_ids(ui)

    def write(aldus: Aldus) -> str | None:
        replaced = [str(memory.id) for memory in aldus.memories.confirm(*ids) if not memory.is_open]
        return f"Confirmed {', '.join(map(str, ids))}, in place of {', '.join(replaced)}." if replaced else None

    ui.changer.send(write)


@knowledge("Y", "Confirm a memory, and keep both", On(_MEMORY, lambda m: m.conflicts_with), rank=11, label="keep both")
async def keep_both(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.memories.confirm(*ids, keep_both=True))


@knowledge("n", "Reject a waiting memory", On(_MEMORY, lambda m: m.state == "candidate"), rank=12, label="reject")
async def disown(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.memories.reject(*ids), hide=ids)


def _pinning(ui: UI) -> str:
    return "unpin" if all(memory.pinned for memory in subjects(ui)) else "pin"


@knowledge(
    "p", "Pin a memory to every brief, or unpin it", On(_MEMORY, lambda m: m.state == "active"), rank=13, label=_pinning
)
async def pin(ui: UI) -> None:
    ids = take_ids(ui)

    def write(aldus: Aldus) -> None:
        loose = [memory.id or 0 for memory in aldus.records.get_many(ids) if not getattr(memory, "pinned", False)]
        aldus.memories.pin(*(loose or ids), pinned=bool(loose))

    ui.changer.send(write)


@knowledge("x", "Archive a memory", On(_MEMORY, lambda m: m.state == "active"), rank=14, label="archive")
async def archive_memory(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.memories.archive(*ids), hide=ids)


@knowledge(
    "C",
    "Make a commitment of a thought",
    On(_THOUGHT, lambda t: t.is_open, several=False),
    rank=10,
    label="commit to it",
)
async def convert(ui: UI) -> None:
    [number] = take_ids(ui)
    ui.changer.send(
        lambda aldus: f"Thought {number} is now commitment {aldus.thoughts.convert(number).id}.", hide=[number]
    )


@knowledge("E", "Mark a thought as being explored", On(_THOUGHT, lambda thought: thought.state == "open"), rank=11)
async def explore(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.thoughts.explore(*ids))


@knowledge("x", "Archive a thought", On(_THOUGHT, lambda thought: thought.is_open), rank=14, label="archive")
async def archive_thought(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.thoughts.archive(*ids), hide=ids)


@knowledge("S", "Supersede a decision with a new one", On(_DECISION, lambda d: d.is_open, several=False), rank=10)
async def supersede(ui: UI) -> None:
    [old] = subjects(ui)
    await ask(
        ui,
        f"In place of {named(ui)}",
        "The new decision",
        lambda aldus, new: aldus.decisions.supersede(old.id, new),
        keeps_text=True,
    )


@knowledge("x", "Retract a decision", On(_DECISION, lambda decision: decision.is_open), rank=14)
async def retract(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.decisions.retract(*ids), hide=ids)
