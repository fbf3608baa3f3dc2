"""The facade for an assistant or a model. It reads what its scopes allow, and acts only through the gate."""

from dataclasses import replace
from typing import Any

from aldus_cli.core.capture.receipt import Receipt
from aldus_cli.core.capture.service import Capture
from aldus_cli.core.domain.errors import NotFound, Refused
from aldus_cli.core.domain.records import Memory, Record
from aldus_cli.core.gate.actions import Action
from aldus_cli.core.gate.service import Gate
from aldus_cli.core.memory.brief import MAX_CHARACTERS, Brief, brief
from aldus_cli.core.records import scopes, store
from aldus_cli.core.workspace import Workspace

PROPOSABLE = ("complete", "edit", "move", "cancel", "delete", "archive_memory", "supersede_memory", "forget", "purge")


class Agent:
    def __init__(self, ws: Workspace, client: str | None) -> None:
        self._ws, self._client = ws, client

    def capture(self, text: str, kind: str | None = None) -> Receipt:
        receipt = Capture(self._ws).capture(text, kind, literal=False, dry_run=False, private=False)
        # Notes may quote a memory, and a duplicate may be one.
        return replace(receipt, notes=(), duplicates=tuple(filter(self._may_see, receipt.duplicates)))

    def context(self, query: str | None = None, *, limit: int = MAX_CHARACTERS) -> Brief:
        return brief(self._ws, query, project=None, reader=self._ws.actor, limit=limit)

    def propose(self, type: str, *ids: int, reason: str, key: str | None = None, **details: Any) -> Action:
        """`details` are the fields of an edit, or `when` for a move."""
        if type not in PROPOSABLE:
            raise Refused(f"An agent can propose these: {', '.join(PROPOSABLE)}.")
        for number in ids:
            if not self._may_see(store.get(self._ws, number)):
                raise NotFound(f"There is no record {number}.")
        action = Gate(self._ws).propose(
            type, *ids, reason=reason, key=key and f"{self._client} {key}", client=self._client, **details
        )
        # The preview of a forget lists related records, which it may not be allowed to see.
        return replace(action, changes=())

    def _may_see(self, record: Record) -> bool:
        return not record.private and (
            not isinstance(record, Memory) or scopes.may_read_memories(self._ws.vault, self._ws.actor)
        )
