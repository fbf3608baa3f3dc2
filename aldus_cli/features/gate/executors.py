"""Carrying out an action, once.

An action calls the operation that declares its type, unless it has a function of its own here. Its effect and its
status are one transaction, so a kill leaves it either undone or done.
"""

import json
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from aldus_cli.features import values
from aldus_cli.features.commitments import deferrals, pins, work
from aldus_cli.features.records import edits, memory_gate, references, thoughts_and_decisions
from aldus_cli.features.records.records import Records
from aldus_cli.features.records.timesheet import Timesheet
from aldus_cli.features.steps import Steps
from aldus_cli.model.edits import ARGUMENTS, Edit
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.fields import Type
from aldus_cli.model.operations import MOVE_DEADLINE, OPERATIONS, OWN_ACTIONS, SUPERSEDE, Risk
from aldus_cli.model.records import Commitment, Memory, MemoryState
from aldus_cli.store import actions, codec, records, state, vault_folder
from aldus_cli.store.actions import StoredAction, last_changeset
from aldus_cli.store.erasure import deletion, journal, notes, people, scrub
from aldus_cli.store.related_records import reach
from aldus_cli.store.workspace import Workspace

Details = dict[str, Any]
_TIMES = {name: one.type for name, one in ARGUMENTS.items() if one.type in (Type.DEADLINE, Type.PERIOD)}
_TIMES["when"] = Type.PERIOD

LEASE = timedelta(minutes=5)


def execute(ws: Workspace, action_type: str, ids: Sequence[int], details: Details) -> None:
    if own := _OWN.get(action_type):
        own(ws, ids, details)
    else:
        _call(
            next(name for name, one in OPERATIONS.items() if one.action and one.action.name == action_type),
            ws,
            ids,
            details,
        )


def graded_type(ws: Workspace, action_type: str, ids: Sequence[int], details: Details) -> str:
    """An edit or a move that would change a deadline or a memory is graded as that, whatever it was called."""
    if action_type == "edit" and any(isinstance(records.get(ws, number), Memory) for number in ids):
        return SUPERSEDE.name
    if action_type == "edit" and {"deadline", "repeat"} & set(details):
        return MOVE_DEADLINE.name
    if action_type == "edit" and isinstance(details.get("parent"), int):
        due = getattr(records.get(ws, details["parent"]), "deadline", None)
        if due and any(getattr(records.get(ws, number), "deadline", due) != due for number in ids):
            return MOVE_DEADLINE.name
    if action_type == "move" or (action_type == "edit" and "when" in details):
        span = values.period(ws, str(details.get("when", "")))
        moves = (deferrals.moved(ws, commitment, *span) for commitment in work.get_open(ws, ids, exactly=True))
        return MOVE_DEADLINE.name if any("deadline" in fields for fields in moves) else "move"
    return action_type


def pinned_down(ws: Workspace, details: Details) -> Details:
    """With its times and its parent resolved, so that "tomorrow" does not drift while the action waits."""

    def written(name: str, value: str) -> str:
        is_deadline = _TIMES[name] == Type.DEADLINE
        start, end = (values.deadline(ws, value), None) if is_deadline else values.period(ws, value)
        is_open = not is_deadline and end is None and not isinstance(start, datetime)
        return (
            f"from {start}" if is_open else "..".join(when.isoformat() for when in dict.fromkeys((start, end or start)))
        )

    if details.get("parent") is not None and not values.is_none(details["parent"]):
        details = details | {"parent": references.number_of(ws, details["parent"], "open")}
    times = (name for name in _TIMES if isinstance(details.get(name), str))
    return details | {name: written(name, details[name]) for name in times if not values.is_none(details[name])}


def _call(operation: str, ws: Workspace, ids: Sequence[int], details: Details) -> None:
    group, method = operation.split(".")
    try:
        getattr(_FEATURES[group](ws), method)(*ids, **details)
    except TypeError:
        raise Refused(f"That action cannot be done with these details: {', '.join(details) or 'none'}.") from None


def _edit(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    _call("deferring.move" if "when" in details else "records.edit", ws, ids, details)


def _archive_memory(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    with ws.change("archived") as changes:
        for memory in records.get_all(ws, ids, Memory):
            records.update(changes, memory, state=MemoryState.ARCHIVED, retired=f"archived for the {ws.actor}")
            changes.about(memory.uuid)


def _supersede_memory(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    if set(details) != {"title"}:
        _edit(ws, ids, details)
        return
    with ws.change("superseded") as changes:
        for memory in records.get_all(ws, ids, Memory):
            changes.about(memory_gate.revise(ws, changes, memory, details.get("title") or "").uuid)


def _move_slipped(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    with ws.change("brought back") as changes:
        changes.reason = "its time passed"
        for commitment in work.get_open(ws, ids, exactly=True):
            day = codec.optional_day(details["day"])
            records.update(changes, commitment, window_start=day, window_end=day)
            changes.about(commitment.uuid)


def _place(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    """The block's two ends were settled when it was proposed."""
    start, end = values.period(ws, str(details.get("when", "")))
    if not (isinstance(start, datetime) and isinstance(end, datetime)):
        raise Refused("A block needs a start and an end.")
    with ws.change("placed") as changes:
        for commitment in work.get_open(ws, ids, exactly=True):
            pins.pin(ws, changes, commitment, start, end)


def _unplace(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    with ws.change("unplaced") as changes:
        for commitment in work.get_open(ws, ids, exactly=True):
            pins.unplace(ws, changes, commitment)


def _make_repeat(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    """The latest of the instances becomes the repeat, or lends its words to one if it is closed."""
    with ws.change("made a repeat of") as changes:
        latest = records.get_all(ws, ids, Commitment)[-1]
        if not latest.is_open:
            latest = records.add_beside(changes, Commitment(text=latest.text, minutes=latest.minutes), latest)
        edits.apply(ws, changes, latest, Edit(repeat=details["repeat"]))


def _forget(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    _erase(ws, reach(ws.vault, actions.uuids(ws.vault, ids).values()), set())
    _log(ws, "forgot", f"{', '.join(map(str, ids))} cannot be brought back")


def _forget_person(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    if (found := people.traces(ws.vault, details.get("person", ""))) is None:
        raise Refused("That person is no longer there.")
    _erase(ws, found.records, found.others | found.notes.keys())
    _log(ws, "forgot", "a person, who cannot be brought back")


def _erase(ws: Workspace, records: set[str], others: set[str]) -> None:
    resting = deletion.emptied_projects(ws.vault, records) | people.resting_on(ws.vault, records)
    journal.append(ws.settings.data_dir, "forgot", sorted(records | others | resting))
    deletion.forget(ws.vault, records, others, ws.zone)


def _purge(ws: Workspace, ids: Sequence[int], details: Details) -> None:
    journal.append(ws.settings.data_dir, "purged", deletion.root_ids(ws.vault))
    deletion.purge(ws.vault)
    _log(ws, "purged", "nothing from before can be brought back")


def _log(ws: Workspace, verb: str, reason: str) -> None:
    with ws.change(verb) as changes:
        changes.reason, changes.is_final = reason, True


# The groups whose operations can be proposed. An action does not replan on the way.
_FEATURES: dict[str, Callable[[Workspace], object]] = {
    "records": lambda ws: Records(ws, lambda: None),
    "work": work.Work,
    "deferring": deferrals.Deferring,
    "steps": Steps,
    "timesheet": Timesheet,
    "thoughts": thoughts_and_decisions.Thoughts,
    "decisions": thoughts_and_decisions.Decisions,
}
_OWN: dict[str, Callable[[Workspace, Sequence[int], Details], None]] = {
    "move_deadline": _edit,
    "move_slipped": _move_slipped,
    "place": _place,
    "unplace": _unplace,
    "make_repeat": _make_repeat,
    "archive_memory": _archive_memory,
    "supersede_memory": _supersede_memory,
    "forget": _forget,
    "forget_person": _forget_person,
    "purge": _purge,
    **{action.name: partial(_call, operation) for operation, action in OWN_ACTIONS.items()},
}


def lease(ws: Workspace) -> str:
    return codec.as_json([ws.settings.device, os.getpid(), codec.stored(ws.now() + LEASE)])


def run(ws: Workspace, action: StoredAction) -> None:
    """It is running under this process's lease. If another has taken the lease since, nothing happens."""
    with ws.vault.transaction():
        if actions.is_held(ws.vault, action):
            actions.update(ws, action, lease=None, **_outcome(ws, action))


def finish_erasing(ws: Workspace) -> None:
    if state.get(ws.vault, state.UNSCRUBBED):
        scrub.finish(ws, notes.finish)
        if beside := vault_folder.conflicts(ws.settings.data_dir):
            names = ", ".join(str(path) for path in beside)
            ws.prompts.notice(f"What was erased may still be in copies that Aldus did not make. Delete them: {names}")


def resume(ws: Workspace) -> None:
    """Take over what a dead process was running."""
    with ws.vault.transaction():
        taken = [actions.update(ws, one, lease=lease(ws)) for one in actions.running(ws) if _has_lapsed(ws, one.lease)]
    for action in taken:
        run(ws, action)
    finish_erasing(ws)


def _outcome(ws: Workspace, action: StoredAction) -> dict[str, object]:
    if action.risk != Risk.CRITICAL and actions.is_stale(ws.vault, action):
        return {"status": "stale"}
    before, ids = last_changeset(ws.vault), [target.number for target in actions.targets(ws.vault, action.targets)]
    try:
        with ws.vault.transaction():
            execute(replace(ws, actor=action.actor, client=action.client), action.type, ids, action.details)
    except (Refused, InvalidInput) as error:
        return {"status": "failed", "error": str(error)}
    return {"status": "done", "changeset": after if (after := last_changeset(ws.vault)) != before else None}


def _has_lapsed(ws: Workspace, held: str | None) -> bool:
    device, process, until = json.loads(held or '["", 0, ""]')
    return until < codec.stored(ws.now()) or (device == ws.settings.device and not _is_alive(process))


def _is_alive(process: int) -> bool:
    # On Windows signal 0 would end the process, so there the lease is left to run out.
    if sys.platform == "win32":
        return True
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        return True
    return True
