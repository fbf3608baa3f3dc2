"""Finding damage in a vault's file. The search index is judged apart, since it can be made again."""

from contextlib import suppress

from aldus_cli.model.errors import AldusError, VaultDamaged
from aldus_cli.store import tables as m
from aldus_cli.store.catalog import Treatment
from aldus_cli.store.database import Vault
from aldus_cli.store.index import terms, upkeep


def faults(vault: Vault) -> list[str]:
    try:
        return _bad_pages(vault) or [fault for fault in _said(vault, "integrity_check") if "fts5" not in fault.lower()]
    except VaultDamaged:
        return ["its tables cannot be read"]


def require_whole(vault: Vault) -> None:
    if found := faults(vault):
        raise VaultDamaged(f"{vault.path} is damaged ({found[0]}). `aldus doctor` names the fix.")


def index_faults(vault: Vault) -> list[str]:
    try:
        return _said(vault, "integrity_check(entry)")
    except AldusError:
        return ["it cannot be read"]


def dangling_tables(vault: Vault) -> list[str]:
    return sorted({row["table"] for row in vault.rows("PRAGMA foreign_key_check")})


def are_rebuilt(tables: list[str]) -> bool:
    return all(name in m.TABLES and m.TABLES[name].treatment is Treatment.REBUILT for name in tables)


def out_of_step(vault: Vault) -> int:
    """How many records the index lacks, holds in other words, or should not hold."""
    with vault.snapshot():
        numbers = vault.scalars(m.Record.select(m.Record.number))
        wanted = {
            d.number: (terms.joined(d.text), terms.joined("\n".join(d.notes))) for d in upkeep.load(vault, numbers)
        }
        held = {row["rowid"]: (row["body"], row["notes"]) for row in vault.rows("SELECT rowid, body, notes FROM entry")}
    return sum(wanted.get(number) != held.get(number) for number in wanted.keys() | held.keys())


def drop_projections(vault: Vault) -> None:
    """The plan and the cached events, which are made again when they are next read."""
    with vault.transaction():
        for table in (m.Event, m.Slot, m.Risk):
            vault.run(table.delete())
        vault.run(m.Source.update(first="", last=""))


def _bad_pages(vault: Vault) -> list[str]:
    if not _said(vault, "cipher_integrity_check"):
        return []
    # The check reads the file past SQLite's locks, so it can meet a page that a checkpoint is still writing.
    with suppress(AldusError):
        vault.run("PRAGMA wal_checkpoint(FULL)")
    with vault.transaction():
        return _said(vault, "cipher_integrity_check")


def _said(vault: Vault, pragma: str) -> list[str]:
    return [str(value) for row in vault.rows(f"PRAGMA {pragma}") for value in row.values() if value != "ok"]
