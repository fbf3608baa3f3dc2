"""The records' vectors in the vault. The index drops one when its record's words change."""

import json
from collections.abc import Iterator, Sequence

from aldus_cli.store.database import Row, Vault
from aldus_cli.store.index import upkeep

_BATCH = 5000


def missing(vault: Vault) -> list[int]:
    """The last captured first."""
    query = "SELECT rowid AS number FROM entry WHERE rowid NOT IN (SELECT number FROM vector) ORDER BY rowid DESC"
    return [row["number"] for row in vault.rows(query)]


def count(vault: Vault) -> int:
    return int(vault.value("SELECT count(*) FROM vector"))


def texts(vault: Vault, numbers: Sequence[int]) -> dict[int, str]:
    return {found.number: "\n".join((found.text, *found.notes)) for found in upkeep.load(vault, numbers)}


def put(vault: Vault, number: int, embedding: bytes) -> None:
    vault.run("INSERT OR REPLACE INTO vector VALUES (?, ?)", [number, embedding])


def clear(vault: Vault) -> None:
    vault.run("DELETE FROM vector")


def batches(vault: Vault, members: list[int] | None) -> Iterator[list[Row]]:
    """The vectors of these records, or of all, a few megabytes at a time."""
    if members is None:
        members = json.loads(vault.value("SELECT json_group_array(number) FROM vector"))
    query = "SELECT number, embedding FROM vector WHERE number IN (SELECT value FROM json_each(?))"
    for start in range(0, len(members), _BATCH):
        yield vault.rows(query, [json.dumps(members[start : start + _BATCH])])
