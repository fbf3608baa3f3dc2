"""Replacing one vault's content with another's, except for what must never go back in time."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import tzinfo

from aldus_cli.features.erasure.erasing import UNSCRUBBED
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.index import keeping

_TABLES = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'"
_FILLED_APART = "agenda counter permission policy call token erased state vector mirror mirrored".split()
_RAISE = "INSERT INTO counter VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = max(value, ?2)"


@contextmanager
def replacing(vault: Vault) -> Iterator[None]:
    """One transaction. Tables are emptied and filled in any order, so references are not checked row by row."""
    vault.run("PRAGMA foreign_keys = OFF")
    with vault.transaction():
        yield


def fill(vault: Vault, staged: Vault, zone: tzinfo) -> None:
    for table in [row["name"] for row in vault.rows(_TABLES) if row["name"] not in _FILLED_APART]:
        vault.run(f'DELETE FROM "{table}"')
        vault.take_rows(staged, table)
    for row in staged.rows("SELECT digest FROM erased"):
        vault.run("INSERT OR IGNORE INTO erased VALUES (?)", [row["digest"]])
    raise_counters(vault, staged.rows("SELECT * FROM counter"))
    vault.run("UPDATE action SET status = 'expired', lease = NULL WHERE status IN ('waiting', 'running')")
    # A restore turns no model on, and sends nothing that it has brought back.
    vault.run("DELETE FROM enrichment WHERE status IN ('waiting', 'running', 'failed')")
    vault.run(
        "UPDATE policy SET value = (SELECT CAST(value AS TEXT) FROM counter WHERE name = 'input') WHERE name = 'queued'"
    )
    _fill_state(vault, staged)
    keeping.rebuild(vault, zone)
    vault.take_rows(staged, "vector")


def raise_counters(vault: Vault, counters: list[Row]) -> None:
    for counter in counters:
        vault.run(_RAISE, [counter["name"], counter["value"]])


def refusals(vault: Vault) -> list[Row]:
    """The scopes that were revoked. Where the live permissions are lost, a file may narrow them and never widen."""
    return vault.rows("SELECT * FROM permission WHERE value = 0 AND deleted_at IS NULL")


def _fill_state(vault: Vault, staged: Vault) -> None:
    # An erasure that is still owed to the file and its copies stays owed.
    vault.run("DELETE FROM state WHERE name <> ?", [UNSCRUBBED])
    for row in staged.rows("SELECT * FROM state WHERE name <> ?", [UNSCRUBBED]):
        vault.run("INSERT INTO state VALUES (?, ?)", [row["name"], row["value"]])
