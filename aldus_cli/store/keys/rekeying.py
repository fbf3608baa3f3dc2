"""A vault file under another key. The original is only ever read."""

import shutil
from contextlib import closing
from pathlib import Path

from sqlcipher3 import dbapi2

from aldus_cli.model.errors import StorageError, VaultDamaged
from aldus_cli.store.database import Vault
from aldus_cli.store.files import disk_full, remove_database


def opens(path: Path, key: bytes) -> bool:
    if not path.exists() or not path.stat().st_size:
        return False
    try:
        with closing(Vault(path, key)) as vault:
            return bool(vault.value("SELECT count(*) FROM sqlite_schema"))
    except VaultDamaged:
        return False


def copy(source: Path, target: Path, old: bytes, new: bytes) -> None:
    remove_database(target)
    with closing(Vault(source, old)) as vault:
        journal_mode = vault.value("PRAGMA journal_mode")
        vault.copy_to(target)
    _rekey(target, old, new)
    if not _is_sound(target, new, journal_mode):
        raise StorageError(f"{source} did not come out whole under the new key. Check the disk.")


def _rekey(path: Path, old: bytes, new: bytes) -> None:
    # Not through peewee, which logs each statement, key and all.
    try:
        with closing(dbapi2.connect(str(path), isolation_level=None)) as connection:
            connection.execute(f"PRAGMA key = \"x'{old.hex()}'\"")
            connection.execute("PRAGMA cipher_log_level = NONE")
            connection.execute(f"PRAGMA rekey = \"x'{new.hex()}'\"")
    except dbapi2.Error:
        # SQLCipher has one message for every cause. Its journal, which it has removed by now, is as large as the file.
        if shutil.disk_usage(path.parent).free < 2 * path.stat().st_size:
            raise disk_full(path.parent) from None
        raise StorageError(f"Cannot encrypt {path} under the new key. Check its disk.") from None


def _is_sound(path: Path, key: bytes, journal_mode: str) -> bool:
    """SQLCipher reports a rekey as done even when it failed."""
    if not opens(path, key):
        return False
    with closing(Vault(path, key)) as vault:
        is_sound = not vault.rows("PRAGMA cipher_integrity_check") and vault.value("PRAGMA quick_check") == "ok"
        if journal_mode == "wal":
            vault.run("PRAGMA journal_mode = WAL")
    return is_sound
