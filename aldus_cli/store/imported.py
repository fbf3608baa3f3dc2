"""What an import of another tool's file stores. Each row is known again by a digest that holds none of its words."""

from collections.abc import Mapping
from datetime import datetime

from aldus_cli.model.records import LinkKind
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Vault

# Plain SQL, since it is asked for each row of a file.
_KNOWN = """
SELECT record FROM imported LEFT JOIN changeset ON number = changeset WHERE digest = ?1 AND NOT coalesce(undone, 0)
UNION ALL SELECT id FROM record WHERE id = ?2
"""


def record_for(vault: Vault, digest: str, uid: str | None) -> str | None:
    """The UUID of the record that the row became, which may be forgotten since, or of the one it was exported from."""
    found: str | None = vault.value(_KNOWN, [digest, uid])
    return found


def has_record(vault: Vault, uuid: str) -> bool:
    return bool(vault.value("SELECT 1 FROM record WHERE id = ?", [uuid]))


def add(vault: Vault, records: Mapping[str, str], changeset: int | None) -> None:
    """`records` gives each digest's UUID. Undoing the changeset voids them."""
    rows = [{"digest": digest, "record": uuid, "changeset": changeset} for digest, uuid in records.items()]
    vault.insert_rows("imported", rows, replacing=True)


def add_note(changes: Changes, record: str, text: str, at: datetime) -> None:
    changes.insert(m.Note, record=record, text=text, created_at=at)


def add_blocker(changes: Changes, record: str, blocker: str) -> None:
    changes.insert(m.Link, record=record, kind=LinkKind.BLOCKED_BY, target=blocker)


def starting_with(vault: Vault, mark: str) -> list[tuple[str, str]]:
    """The rest of each digest that starts with the mark, and its record."""
    rows = vault.rows("SELECT digest, record FROM imported WHERE digest GLOB ?", [f"{mark}*"])
    return [(row["digest"].removeprefix(mark), row["record"]) for row in rows]
