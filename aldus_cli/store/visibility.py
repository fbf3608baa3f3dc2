"""The permissions that the user has given, and which records and projects an audience may see."""

from collections.abc import Iterable
from functools import partial

from aldus_cli.model.records import Actor
from aldus_cli.model.visibility import SCOPES, Audience, of_actor
from aldus_cli.store.codec import as_json
from aldus_cli.store.database import Vault

ADDED = "EXISTS (SELECT 1 FROM change JOIN changeset ON number = changeset WHERE owner = project.id AND verb = 'added')"
_SEEN = "(?1 OR NOT private) AND type NOT IN (SELECT value FROM json_each(?2))"
_ITS = "SELECT 1 FROM record WHERE record.project = project.id"
# A name that only hidden records have used comes from them. So may that of an empty project, whose records were moved,
# unless the user added or described it.
_HIDDEN_PROJECTS = f"""
SELECT id FROM project WHERE NOT EXISTS ({_ITS} AND {_SEEN})
    AND NOT ((brief IS NOT NULL OR {ADDED}) AND (EXISTS ({_ITS} AND NOT private) OR NOT EXISTS ({_ITS})))
"""
_BEGUN_IN_PRIVATE = """
SELECT id FROM project WHERE (SELECT private FROM record WHERE record.project = project.id ORDER BY number LIMIT 1)
"""


def permission(vault: Vault, name: str) -> int | None:
    """None where the user has not changed it."""
    value = vault.value("SELECT value FROM permission WHERE id = ? AND deleted_at IS NULL", [name])
    return None if value is None else int(value)


def is_granted(vault: Vault, scope: str) -> bool:
    value = permission(vault, scope)
    return SCOPES[scope].by_default if value is None else bool(value)


def audience_of(vault: Vault, actor: Actor) -> Audience:
    return of_actor(actor, partial(is_granted, vault))


def seen(vault: Vault, audience: Audience, numbers: Iterable[int]) -> set[int]:
    """Those of the ids that it may see, deleted or not."""
    query = f"SELECT number FROM record WHERE number IN (SELECT value FROM json_each(?3)) AND {_SEEN}"
    return {row["number"] for row in vault.rows(query, [*_limits(audience), as_json(list(numbers))])}


def unseen(vault: Vault, audience: Audience) -> frozenset[int]:
    return frozenset(
        row["number"] for row in vault.rows(f"SELECT number FROM record WHERE NOT ({_SEEN})", _limits(audience))
    )


def unseen_projects(vault: Vault, audience: Audience) -> set[str]:
    return {row["id"] for row in vault.rows(_HIDDEN_PROJECTS, _limits(audience))}


def projects_begun_in_private(vault: Vault) -> set[str]:
    """One record in the open makes a project visible. That must not show what the user wrote about it in private."""
    return {row["id"] for row in vault.rows(_BEGUN_IN_PRIVATE)}


def _limits(audience: Audience) -> list[object]:
    return [audience.sees_private, as_json(audience.hidden_types)]
