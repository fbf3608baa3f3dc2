"""The rows of steps: finding them, and making them follow their parent."""

from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.codec import as_json
from aldus_cli.store.database import Row, Vault

FOLLOWED = frozenset({"project", "deadline", "snoozed_until"})

_IS_THERE = "type = 'commitment' AND deleted_at IS NULL"
_FIELDS = "SELECT id, project, deadline, snoozed_until, parent, position FROM commitment CROSS JOIN record USING (id)"
_BELOW = f"""
WITH RECURSIVE below (id) AS (
    SELECT value FROM json_each(?)
    UNION SELECT step.id FROM below CROSS JOIN commitment AS step ON step.parent = below.id
        CROSS JOIN record ON record.id = step.id WHERE {_IS_THERE}
) SELECT id FROM below
"""
OF_REPEATS = f"""
WITH RECURSIVE below (whole, id, number, state) AS (
    SELECT id, id, number, 'open' FROM agenda WHERE repeats
    UNION SELECT whole, step.id, record.number, step.state FROM below
        CROSS JOIN commitment AS step ON step.parent = below.id
        CROSS JOIN record ON record.id = step.id WHERE {_IS_THERE}
) SELECT * FROM below WHERE id <> whole
"""
REPEATS_WITH_STEPS = """record.number IN (
    SELECT number FROM agenda WHERE repeats AND EXISTS (SELECT 1 FROM commitment AS step WHERE step.parent = agenda.id)
)"""
# They are not in the agenda, and yet read as open once their repeat has gone on to a later occurrence.
CLOSED_IN_REPEATS = f"SELECT number FROM ({OF_REPEATS}) WHERE state <> 'open'"
# The changeset in force that last gave the field ?3 of the row ?2 a value that is neither null nor false.
_LAST_SET = """(
    SELECT max(changeset) FROM change JOIN changeset ON number = changeset
    WHERE owner = ?2 AND row_id = ?2 AND kind = 'command' AND NOT undone AND new ->> ?3
)"""
_CLOSED_IN = """
SELECT row_id AS id FROM change WHERE table_name = 'commitment' AND new ->> 'state' <> 'open' AND changeset = (
    SELECT max(changeset) FROM change JOIN changeset ON number = changeset
    WHERE owner = ? AND table_name = 'commitment' AND new ->> 'state' <> 'open' AND kind = 'command' AND NOT undone
)
"""


def of(vault: Vault, parent: str) -> list[Row]:
    """Its own steps, in order, whoever may see them."""
    return vault.rows(f"{_FIELDS} WHERE parent = ? AND {_IS_THERE} ORDER BY position, number", [parent])


def row(vault: Vault, uuid: str) -> Row:
    return vault.row(f"{_FIELDS} WHERE id = ?", [uuid]) or {}


def below(vault: Vault, uuids: list[str]) -> list[str]:
    """Their steps at any depth."""
    given = set(uuids)
    return [one["id"] for one in vault.rows(_BELOW, [as_json(uuids)]) if one["id"] not in given]


def of_repeats(vault: Vault) -> dict[str, list[str]]:
    """The steps at any depth of each open repeat that has some."""
    found: dict[str, list[str]] = {}
    for step in vault.rows(OF_REPEATS):
        found.setdefault(step["whole"], []).append(step["id"])
    return found


def above(vault: Vault, uuid: str) -> list[str]:
    """Its parent, then that one's, and so on."""
    chain = [uuid]
    while (parent := row(vault, chain[-1]).get("parent")) and parent not in chain:
        chain.append(parent)
    return chain[1:]


def next_position(vault: Vault, parent: str) -> int:
    return int(vault.value("SELECT coalesce(max(position), 0) + 1 FROM commitment WHERE parent = ?", [parent]))


def closed_with(vault: Vault, uuid: str) -> set[str]:
    """What the command that last closed it closed too, as far as the history goes back."""
    return {one["id"] for one in vault.rows(_CLOSED_IN, [uuid])}


def is_private_by_descent(vault: Vault, uuid: str) -> bool:
    """Whether it was made private with its parent, or by being put under it. Without history, it is taken not to be."""
    its = "row_id = ?1 AND new ->> 'private' OR row_id = ?2 AND new ->> 'parent' IS NOT NULL"
    query = f"SELECT 1 FROM change WHERE changeset = {_LAST_SET} AND ({its})"
    return bool(vault.value(query, [row(vault, uuid)["parent"], uuid, "private"]))


def follow(changes: Changes, before: Row) -> None:
    """After a commitment, whose row was `before`, has changed. A step that had the same value takes the new one."""
    after = row(changes.vault, before["id"])
    changed = [name for name in sorted(FOLLOWED) if before[name] != after[name]]
    for step in of(changes.vault, before["id"]) if changed else ():
        for name in changed:
            is_awake = name == "snoozed_until" and (step[name] or "") <= str(changes.now.date())
            if step[name] == before[name] or is_awake:
                changes.update(m.Record if name == "project" else m.Commitment, step["id"], **{name: after[name]})
        follow(changes, step)


def release(changes: Changes, uuid: str) -> None:
    """It is no commitment any more, so it is no step, and its steps go up a level."""
    parent = row(changes.vault, uuid)["parent"]
    for step in of(changes.vault, uuid):
        position = next_position(changes.vault, parent) if parent else 0
        changes.update(m.Commitment, step["id"], parent=parent, position=position)
    changes.update(m.Commitment, uuid, parent=None)
