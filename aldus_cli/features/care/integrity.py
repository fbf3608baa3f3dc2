"""Finding damage in a vault's file. The search index is judged apart, since it can be made again."""

from contextlib import suppress

from aldus_cli.model.errors import AldusError, VaultDamaged
from aldus_cli.store.database import Vault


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
