"""Memories, thoughts and decisions."""

from __future__ import annotations

from aldus_cli.app import Aldus
from aldus_tui.actions.registry import Group, ask, named, subjects, take_ids
from aldus_tui.ui import UI, On

action = Group("Memories, thoughts and decisions")
_MEMORY, _THOUGHT, _DECISION = ("memory",), ("thought",), ("decision",)


def _confirming(ui: UI) -> str:
    first = subjects(ui)[0]
    return "replace the other" if first.conflicts_with else "confirm" if first.is_open else "bring back"


@action(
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


@action("Y", "Confirm a memory, and keep both", On(_MEMORY, lambda m: m.conflicts_with), rank=11, label="keep both")
async def keep_both(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.memories.confirm(*ids, keep_both=True))


@action("n", "Reject a waiting memory", On(_MEMORY, lambda m: m.state == "candidate"), rank=12, label="reject")
async def disown(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.memories.reject(*ids), hide=ids)


def _pinning(ui: UI) -> str:
    return "unpin" if all(memory.pinned for memory in subjects(ui)) else "pin"


@action(
    "p", "Pin a memory to every brief, or unpin it", On(_MEMORY, lambda m: m.state == "active"), rank=13, label=_pinning
)
async def pin(ui: UI) -> None:
    ids = take_ids(ui)

    def write(aldus: Aldus) -> None:
        loose = [memory.id or 0 for memory in aldus.records.get_many(ids) if not getattr(memory, "pinned", False)]
        aldus.memories.pin(*(loose or ids), pinned=bool(loose))

    ui.changer.send(write)


@action("x", "Archive a memory", On(_MEMORY, lambda m: m.state == "active"), rank=14, label="archive")
async def archive_memory(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.memories.archive(*ids), hide=ids)


@action(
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


@action("E", "Mark a thought as being explored", On(_THOUGHT, lambda thought: thought.state == "open"), rank=11)
async def explore(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.thoughts.explore(*ids))


@action("x", "Archive a thought", On(_THOUGHT, lambda thought: thought.is_open), rank=14, label="archive")
async def archive_thought(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.thoughts.archive(*ids), hide=ids)


@action("S", "Supersede a decision with a new one", On(_DECISION, lambda d: d.is_open, several=False), rank=10)
async def supersede(ui: UI) -> None:
    [old] = subjects(ui)
    await ask(
        ui,
        f"In place of {named(ui)}",
        "The new decision",
        lambda aldus, new: aldus.decisions.supersede(old.id, new),
        keeps_text=True,
    )


@action("x", "Retract a decision", On(_DECISION, lambda decision: decision.is_open), rank=14)
async def retract(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.decisions.retract(*ids), hide=ids)
