"""Small values that the planner and `tick` keep between runs. Losing them changes no record."""

import json
from typing import Any

from aldus_cli.store import tables as m
from aldus_cli.store.codec import as_json
from aldus_cli.store.database import Vault

# A migration sets the first, for records that no guard has seen. The second is what the user has yet to hear of that.
UNSCREENED, NEWLY_PRIVATE = "unscreened", "newly_private"
# The records whose privacy has changed, until that has reached what lies outside the vault.
PRIVACY_CHANGED = "privacy_changed"
# Erased words may still be in the file's free pages, its log or its copies.
UNSCRUBBED = "unscrubbed"
# The id that each question has been shown under, while it is worked out from the clock and not yet stored.
QUESTION_IDS = "ids of questions"
# Where each event was last seen that work is timed from, by the work's UUID.
EVENTS_SEEN = "events seen"
_PUT = "INSERT INTO state VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value <> ?2"


def get(vault: Vault, name: str, default: Any = None) -> Any:
    found = vault.value("SELECT value FROM state WHERE name = ?", [name])
    return default if found is None else json.loads(found)


def has(vault: Vault, name: str) -> bool:
    return bool(vault.value("SELECT 1 FROM state WHERE name = ?", [name]))


def put(vault: Vault, name: str, value: Any) -> None:
    """An unchanged value is not written, so a command that only looks costs the disk nothing."""
    vault.run(_PUT, [name, as_json(value)])


def drop(vault: Vault, name: str) -> None:
    vault.run(m.State.delete().where(m.State.name == name))
