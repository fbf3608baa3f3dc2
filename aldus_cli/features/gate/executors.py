"""What each type of action does, and how it is put to the user. Each runs inside the gate's transaction."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from aldus_cli.features.erasure import erasing, journal, leftovers, scrubbing
from aldus_cli.features.records import beliefs, deferring, editing, store, values, work
from aldus_cli.features.records.service import Records
from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Commitment, Memory, MemoryState
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.reach import reach
from aldus_cli.store.workspace import Workspace

Details = dict[str, Any]


class Executor(NamedTuple):
    verb: str
    run: Callable[[Workspace, Sequence[int], Details], object]
    is_reversible: bool = True


def graded_type(ws: Workspace, action_type: str, ids: Sequence[int], details: Details) -> str:
    """An edit or a move that would change a deadline or a memory is graded as that, whatever it was called."""
    if action_type == "edit" and any(isinstance(store.get(ws, number), Memory) for number in ids):
        return "supersede_memory"
    if action_type == "edit" and {"deadline", "repeat"} & set(details):
        return "move_deadline"
    if action_type == "move" or (action_type == "edit" and "when" in details):
        span = values.period(ws, str(details.get("when", "")))
        moves = (deferring.moved(ws, commitment, *span) for commitment in work.get_open(ws, ids))
        return "move_deadline" if any("deadline" in fields for fields in moves) else "move"
    return action_type


def pinned_down(ws: Workspace, details: Details) -> Details:
    """With its times resolved, so that "tomorrow" does not drift while the action waits."""

    def written(name: str, value: str) -> str:
        start, end = (values.deadline(ws, value), None) if name == "deadline" else values.period(ws, value)
        is_open = name != "deadline" and end is None and not isinstance(start, datetime)
        return (
            f"from {start}" if is_open else "..".join(when.isoformat() for when in dict.fromkeys((start, end or start)))
        )

    times = (name for name in ("deadline", "window", "when") if isinstance(details.get(name), str))
    return details | {name: written(name, details[name]) for name in times if not values.is_none(details[name])}


def _edit(ws: Workspace, ids: Sequence[int], details: Details) -> object:
    if "when" in details:
        return deferring.Deferring(ws).move(*ids, when=details["when"])
    try:
        return Records(ws, lambda: None).edit(*ids, **details)
    except TypeError:
        raise Refused(f"An edit cannot take these fields: {', '.join(details)}.") from None


def _archive_memory(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    with ws.change("archived") as changes:
        for memory in store.get_all(ws, ids, Memory):
            changes.update(m.Memory, memory.uuid, state=MemoryState.ARCHIVED, retired=f"archived for the {ws.actor}")
            changes.about(memory.uuid)


def _supersede_memory(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    if set(details) != {"title"}:
        _edit(ws, ids, details)
        return
    with ws.change("superseded") as changes:
        for memory in store.get_all(ws, ids, Memory):
            changes.about(beliefs.revise(ws, changes, memory, details.get("title") or "").uuid)


def _move_slipped(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    with ws.change("brought back") as changes:
        changes.reason = "its time passed"
        for commitment in work.get_open(ws, ids):
            day = codec.optional_day(details["day"])
            changes.update(m.Commitment, commitment.uuid, window_start=day, window_end=day)
            changes.about(commitment.uuid)


def _make_repeat(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    """The latest of the instances becomes the repeat, or lends its words to one if it is closed."""
    with ws.change("made a repeat of") as changes:
        latest = store.get_all(ws, ids, Commitment)[-1]
        if not latest.is_open:
            latest = store.add_beside(changes, Commitment(text=latest.text, minutes=latest.minutes), latest)
        editing.apply(ws, changes, latest, editing.Edit(repeat=details["repeat"]))


def _forget(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    uuids = reach(
        ws.vault, (row["id"] for row in ws.vault.rows(m.Record.select().where(m.Record.number.in_(list(ids)))))
    )
    journal.append(ws.settings.data_dir, "forgot", sorted(uuids | leftovers.projects(ws.vault, uuids)))
    erasing.forget(ws.vault, uuids)
    _log(ws, "forgot", f"{', '.join(map(str, ids))} cannot be brought back")


def _purge(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    everything = " UNION ALL ".join(f"SELECT id FROM {table}" for table in scrubbing.PURGED_TABLES)
    journal.append(ws.settings.data_dir, "purged", (row["id"] for row in ws.vault.rows(everything)))
    erasing.purge(ws.vault)
    _log(ws, "purged", "nothing from before can be brought back")


def _log(ws: Workspace, verb: str, reason: str) -> None:
    with ws.change(verb) as changes:
        changes.reason, changes.is_final = reason, True


EXECUTORS = {
    "complete": Executor("Complete", lambda ws, ids, _: work.Work(ws).done(*ids)),
    "cancel": Executor("Drop", lambda ws, ids, _: work.Work(ws).cancel(*ids)),
    "delete": Executor("Delete", lambda ws, ids, _: Records(ws, lambda: None).delete(*ids)),
    "edit": Executor("Edit", _edit),
    "move": Executor("Move", _edit),
    "move_deadline": Executor("Change the deadline of", _edit),
    "move_slipped": Executor("Bring back", _move_slipped),
    "make_repeat": Executor("Make a repeat of", _make_repeat),
    "archive_memory": Executor("Archive the memory", _archive_memory),
    "supersede_memory": Executor("Replace the memory", _supersede_memory),
    "forget": Executor("Forget for good", _forget, is_reversible=False),
    "purge": Executor("Erase everything for good", _purge, is_reversible=False),
}
