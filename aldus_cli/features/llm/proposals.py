"""What a model would change in earlier work, as proposals to the gate. It changes none of it by itself."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

from aldus_cli.features.capture import deeds
from aldus_cli.features.capture.life import as_when_typed
from aldus_cli.features.capture.revision import FiledRecords
from aldus_cli.features.commitments import stretches
from aldus_cli.features.gate.actions import Action
from aldus_cli.features.gate.approvals import Gate
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.operations import MOVE_DEADLINE, OPERATIONS, OWN_ACTIONS, Call
from aldus_cli.model.records import Commitment
from aldus_cli.store import actions, records
from aldus_cli.store.inputs import Input
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.reading import Act

# Older news has been overtaken, whatever the vault shows.
_FRESH_FOR = timedelta(days=2)
_MOST = 20


class Proposed(NamedTuple):
    act: Act
    commitment: Commitment
    actions: list[Action]

    @property
    def has_run(self) -> bool:
        return all(one.status == "done" for one in self.actions)


def propose(ws: Workspace, source: Input, filed: FiledRecords, acts: Sequence[Act], model: str) -> list[Proposed]:
    """Not for words that were acted on already, nor for work that anyone has touched since they were typed."""
    if ws.now() - source.at > _FRESH_FOR or filed.filed_in is None:
        return []
    wanted = {act.target: act for act in acts[:_MOST] if act.calls and filed.is_free(act.span)}
    found = [
        (one, wanted[one.id])
        for one in records.open_commitments(ws, id=list(wanted))
        if not actions.changed_since(ws.vault, [one.uuid], filed.filed_in - 1)
        if not deeds.is_of_another_occurrence(ws, one, wanted[one.id].calls, source.at)
    ]
    reason = f"{model} read that in input {source.number}"
    made = (Proposed(act, one, _actions(ws, source, one, act.calls, reason)) for one, act in found)
    return [one for one in made if one.actions]


def _actions(ws: Workspace, source: Input, commitment: Commitment, calls: Sequence[Call], reason: str) -> list[Action]:
    """None, if any of them fails. Notes are left out, and so are private words for a public record."""
    calls = [call for call in calls if call.operation != "records.note"]
    if source.private and not commitment.private and any(call.arguments.keys() & {"on", "steps"} for call in calls):
        return []
    gate = Gate(replace(ws, client=None))
    try:
        with ws.vault.transaction():
            made = [gate.propose(_type(c), commitment.id or 0, reason=reason, **_details(ws, source, c)) for c in calls]
            if failed := next((one for one in made if one.status == "failed"), None):
                raise Refused(failed.error)
    except (Refused, InvalidInput):
        return []
    return made


def _type(call: Call) -> str:
    if call.arguments.get("target") == "deadline":
        return MOVE_DEADLINE.name
    return (OPERATIONS[call.operation].action or OWN_ACTIONS[call.operation]).name


def _details(ws: Workspace, source: Input, call: Call) -> dict[str, Any]:
    details = {name: value for name, value in call.arguments.items() if name not in ("id", "ids")}
    if call.operation == "timesheet.add":
        # So that "yesterday" does not drift while the action waits.
        details["at"] = str(stretches.read(as_when_typed(ws, source.at), details.get("at", "today")).first)
    return details
