"""Carrying out an action, inside the gate's transaction.

An action calls the operation that declares its type, unless it has a function of its own here.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from aldus_cli.features.erasure import erasing, journal, leftovers
from aldus_cli.features.records import beliefs, deferring, editing, store, thinking, values, work
from aldus_cli.features.records.service import Records
from aldus_cli.model.edits import ARGUMENTS, Edit
from aldus_cli.model.errors import Refused
from aldus_cli.model.fields import Type
from aldus_cli.model.operations import MOVE_DEADLINE, OPERATIONS, SUPERSEDE
from aldus_cli.model.records import Commitment, Memory, MemoryState
from aldus_cli.store import actions, codec
from aldus_cli.store.reach import reach
from aldus_cli.store.workspace import Workspace

Details = dict[str, Any]
_TIMES = {name: one.type for name, one in ARGUMENTS.items() if one.type in (Type.DEADLINE, Type.PERIOD)}
_TIMES["when"] = Type.PERIOD


def execute(ws: Workspace, action_type: str, ids: Sequence[int], details: Details) -> None:
    if own := _OWN.get(action_type):
        own(ws, ids, details)
    else:
        _call(
            ws,
            next(name for name, one in OPERATIONS.items() if one.action and one.action.name == action_type),
            ids,
            details,
        )


def graded_type(ws: Workspace, action_type: str, ids: Sequence[int], details: Details) -> str:
    """An edit or a move that would change a deadline or a memory is graded as that, whatever it was called."""
    if action_type == "edit" and any(isinstance(store.get(ws, number), Memory) for number in ids):
        return SUPERSEDE.name
    if action_type == "edit" and {"deadline", "repeat"} & set(details):
        return MOVE_DEADLINE.name
    if action_type == "move" or (action_type == "edit" and "when" in details):
        span = values.period(ws, str(details.get("when", "")))
        moves = (deferring.moved(ws, commitment, *span) for commitment in work.get_open(ws, ids))
        return MOVE_DEADLINE.name if any("deadline" in fields for fields in moves) else "move"
    return action_type


def pinned_down(ws: Workspace, details: Details) -> Details:
    """With its times resolved, so that "tomorrow" does not drift while the action waits."""

    def written(name: str, value: str) -> str:
        is_deadline = _TIMES[name] == Type.DEADLINE
        start, end = (values.deadline(ws, value), None) if is_deadline else values.period(ws, value)
        is_open = not is_deadline and end is None and not isinstance(start, datetime)
        return (
            f"from {start}" if is_open else "..".join(when.isoformat() for when in dict.fromkeys((start, end or start)))
        )

    times = (name for name in _TIMES if isinstance(details.get(name), str))
    return details | {name: written(name, details[name]) for name in times if not values.is_none(details[name])}


def _call(ws: Workspace, operation: str, ids: Sequence[int], details: Details) -> None:
    group, method = operation.split(".")
    try:
        getattr(_FEATURES[group](ws), method)(*ids, **details)
    except TypeError:
        raise Refused(f"That action cannot be done with these details: {', '.join(details) or 'none'}.") from None


def _edit(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    _call(ws, "deferring.move" if "when" in details else "records.edit", ids, details)


def _archive_memory(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    with ws.change("archived") as changes:
        for memory in store.get_all(ws, ids, Memory):
            store.update(changes, memory, state=MemoryState.ARCHIVED, retired=f"archived for the {ws.actor}")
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
            store.update(changes, commitment, window_start=day, window_end=day)
            changes.about(commitment.uuid)


def _make_repeat(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    """The latest of the instances becomes the repeat, or lends its words to one if it is closed."""
    with ws.change("made a repeat of") as changes:
        latest = store.get_all(ws, ids, Commitment)[-1]
        if not latest.is_open:
            latest = store.add_beside(changes, Commitment(text=latest.text, minutes=latest.minutes), latest)
        editing.apply(ws, changes, latest, Edit(repeat=details["repeat"]))


def _forget(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    uuids = reach(ws.vault, actions.uuids(ws.vault, ids).values())
    journal.append(ws.settings.data_dir, "forgot", sorted(uuids | leftovers.projects(ws.vault, uuids)))
    erasing.forget(ws.vault, uuids)
    _log(ws, "forgot", f"{', '.join(map(str, ids))} cannot be brought back")


def _purge(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    journal.append(ws.settings.data_dir, "purged", erasing.root_ids(ws.vault))
    erasing.purge(ws.vault)
    _log(ws, "purged", "nothing from before can be brought back")


def _log(ws: Workspace, verb: str, reason: str) -> None:
    with ws.change(verb) as changes:
        changes.reason, changes.is_final = reason, True


# The groups whose operations can be proposed. An action does not replan on the way.
_FEATURES: dict[str, Callable[[Workspace], object]] = {
    "records": lambda ws: Records(ws, lambda: None),
    "work": work.Work,
    "deferring": deferring.Deferring,
    "thoughts": thinking.Thoughts,
    "decisions": thinking.Decisions,
}
_OWN: dict[str, Callable[[Workspace, Sequence[int], Details], None]] = {
    "move_deadline": _edit,
    "move_slipped": _move_slipped,
    "make_repeat": _make_repeat,
    "archive_memory": _archive_memory,
    "supersede_memory": _supersede_memory,
    "forget": _forget,
    "purge": _purge,
}
