"""An agent's side of the gate: it proposes, sees its own proposals, and may withdraw them."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from aldus_cli.features.gate.actions import Action
from aldus_cli.features.gate.service import Gate
from aldus_cli.features.records.beliefs import check_version
from aldus_cli.features.records.sight import Sight
from aldus_cli.model.errors import Forbidden, InvalidInput, NotFound
from aldus_cli.model.records import Memory, Record
from aldus_cli.model.text import checked, excerpt
from aldus_cli.store import codec
from aldus_cli.store.workspace import Feature

_EDITABLE = ("title", "deadline", "window", "minutes", "importance", "repeat", "project", "tags", "drop_tags", "kind")
# The types, and the details that each may have.
PROPOSABLE: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("complete", "cancel", "delete", "archive_memory", "forget", "purge"), ()),
    "edit": (*_EDITABLE, "scope", "when"),
    "move": ("when",),
    "supersede_memory": ("title",),
}
_MOST_LISTED = 500


class Proposals(Feature):
    def propose(
        self, type: str, *ids: int, reason: str, key: str | None = None, version: int | None = None, **details: Any
    ) -> Action:
        if type not in PROPOSABLE:
            raise Forbidden(f"An agent can propose these: {', '.join(PROPOSABLE)}.")
        if unknown := [name for name in details if name not in PROPOSABLE[type]]:
            takes = ", ".join(PROPOSABLE[type]) or "nothing more"
            raise InvalidInput(f"{type} has no “{excerpt(unknown[0])}”. It takes {takes}.")
        if PROPOSABLE[type] and not details:
            raise InvalidInput(f"Say what would change: {', '.join(PROPOSABLE[type])}.")
        if "when" in details and len(details) > 1:
            raise InvalidInput("“when” is a move, which changes nothing else. Propose the other fields apart.")
        ws, gate, own_key = self._ws, Gate(self._ws), key and codec.as_json([self._ws.actor, self._ws.client, key])
        with ws.vault.transaction():
            action = gate.by_key(own_key) if own_key else None
            if action is None:
                _check_version([Sight(ws).get(number) for number in ids], version)
                why = checked(reason, "The reason")
                action = gate.propose(type, *ids, reason=why, key=own_key, client=ws.client, **details)
            return self._own(action, action.ref)

    def waiting(self) -> list[Action]:
        return self._visible(Gate(self._ws).waiting())

    def recent(self, limit: int = 50) -> list[Action]:
        return self._visible(Gate(self._ws).recent(_MOST_LISTED))[:limit]

    def withdraw(self, ref: int | str) -> Action:
        gate = Gate(self._ws)
        with self._ws.vault.transaction(), suppress(NotFound):
            self._own(gate.get(ref), ref)
            return self._own(gate.withdraw(ref), ref)
        raise _not_its_own(ref)

    def _own(self, action: Action, ref: int | str) -> Action:
        if found := self._visible([action]):
            return found[0]
        raise _not_its_own(ref)

    def _visible(self, actions: list[Action]) -> list[Action]:
        own = [one for one in actions if (one.actor, one.client) == (self._ws.actor, self._ws.client)]
        seen = Sight(self._ws).among(target for one in own for target in one.targets)
        # The preview of an erasure lists related records, which it may not be allowed to see.
        return [replace(one, changes=()) if one.risk == "critical" else one for one in own if seen >= {*one.targets}]


def _not_its_own(ref: int | str) -> NotFound:
    return NotFound(f"There is no action {excerpt(str(ref))} of yours that you may see.")


def _check_version(targets: list[Record], version: int | None) -> None:
    memories = [record for record in targets if isinstance(record, Memory)]
    if memories and (version is None or len(targets) > 1):
        raise InvalidInput("Change one memory at a time, and give the version of it that you read.")
    for memory in memories:
        check_version(memory, version)
