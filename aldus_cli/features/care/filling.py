"""Replacing one vault's content with another's, except for what must never go back in time."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import tzinfo

from aldus_cli.store import tables as m
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.index import keeping
from aldus_cli.store.state import UNSCRUBBED

_RAISE = "INSERT INTO counter VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = max(value, ?2)"


@contextmanager
def replacing(vault: Vault) -> Iterator[None]:
    """One transaction. Tables are emptied and filled in any order, so references are not checked row by row."""
    vault.run("PRAGMA foreign_keys = OFF")
    with vault.transaction():
        yield


def fill(vault: Vault, staged: Vault, zone: tzinfo) -> None:
    for table in m.TABLES.where(lambda table: "restore" not in table.spared_by):
        vault.run(f'DELETE FROM "{table}"')
        vault.take_rows(staged, table)
    for page in staged.pages("erased"):
        vault.insert_rows("erased", page, replacing=True)
    raise_counters(vault, staged.rows("SELECT * FROM counter"))
    vault.run(m.Action.update(status="expired", lease=None).where(m.Action.status.in_(["waiting", "running"])))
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
    return vault.rows(m.Permission.select().where(m.Permission.value == 0, m.Permission.deleted_at.is_null()))


def _fill_state(vault: Vault, staged: Vault) -> None:
    # An erasure that is still owed to the file and its copies stays owed.
    others = m.State.name != UNSCRUBBED
    vault.run(m.State.delete().where(others))
    vault.insert_rows("state", staged.rows(m.State.select().where(others)))
