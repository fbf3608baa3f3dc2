"""What the user has allowed. Scopes are checked in the core, so that no surface can forget to."""

from typing import NamedTuple

from aldus_cli.model.records import Actor
from aldus_cli.store.database import Vault


class Scope(NamedTuple):
    by_default: bool
    allows: str


SCOPES = {
    "calendar.read": Scope(True, "Aldus reads your calendars and plans around them"),
    "memory.read": Scope(False, "An assistant reads your memories"),
    "memory.write": Scope(False, "An assistant's memories meet the memory gate, instead of always waiting"),
    "memory.ai_assist": Scope(False, "A language model is shown your memories"),
}


def stored(vault: Vault, name: str) -> int | None:
    value = vault.value("SELECT value FROM permission WHERE id = ? AND deleted_at IS NULL", [name])
    return None if value is None else int(value)


def is_granted(vault: Vault, scope: str) -> bool:
    value = stored(vault, scope)
    return SCOPES[scope].by_default if value is None else bool(value)


def may_read_memories(vault: Vault, reader: Actor) -> bool:
    scope = {Actor.ASSISTANT: "memory.read", Actor.MODEL: "memory.ai_assist"}.get(reader)
    return scope is None or is_granted(vault, scope)
