"""Handing the vault over to another key store or another key, and finishing that after a kill.

Call `move` and `rotate` under `exclusive`, with a settled header. A file that is put under a new key is only ever read.

Every step can be repeated, and the header is written last, so the next unlock finishes after a kill.

The order is always the same: the header notes what is about to be made, that is made and read back, one write of the
header switches to it, and only then is the old key cleared. On either side of the switch the header lists what is
unused, which `settle` clears.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from sqlcipher3 import dbapi2

from aldus_cli.model.errors import AldusError, Refused, StorageError, VaultDamaged, VaultLocked
from aldus_cli.model.settings import KeyStore, Prompts, Settings
from aldus_cli.store import vault_folder
from aldus_cli.store.database import Vault
from aldus_cli.store.files import (
    disk_full,
    move_into_place,
    remove_database,
    remove_journals,
    set_aside,
    storage_errors,
    sync_folder,
)
from aldus_cli.store.keys import ciphers, header, key_stores, recovery
from aldus_cli.store.keys.header import HEADER, ROTATED, VAULT, Header

_PASSPHRASE_STAYS = "The old recovery code is void. Your recovery passphrase still opens the vault."


def opens(path: Path, key: bytes) -> bool:
    if not path.exists() or not path.stat().st_size:
        return False
    try:
        with closing(Vault(path, key)) as vault:
            return bool(vault.value("SELECT count(*) FROM sqlite_schema"))
    except VaultDamaged:
        return False


def _copy_rekeyed(source: Path, target: Path, old: bytes, new: bytes) -> None:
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


def settle(settings: Settings, prompts: Prompts, key: bytes) -> Header:
    """Call it under `exclusive`."""
    folder = settings.data_dir
    found = header.read(folder / HEADER)
    if not found.accepts(key):
        raise VaultLocked("The vault's key was changed meanwhile. Try again.")
    if found.former_key:
        _finish_rotation(folder, prompts, found.former_key, key)
    # Until this key is seen to open the vault, any other may be the one that does.
    if not opens(folder / VAULT, key):
        return found
    _clear_unused(settings, prompts, found, key)
    if not found.vouches_for_public_key(key):
        prompts.notice(f"The public key in {folder / HEADER} was altered, and is now put right.")
    if not found.vouches_for_recovery(key):
        prompts.notice(f"The recovery passphrase in {folder / HEADER} was altered, and is dropped. See `aldus key`.")
    settled = replace(
        found.with_key(key),
        former_key=None,
        unused={},
        recovery=found.recovery if found.vouches_for_recovery(key) else None,
    )
    if settled != found:
        header.write(folder / HEADER, settled)
    return settled


def _finish_rotation(folder: Path, prompts: Prompts, former_key: str, key: bytes) -> None:
    if (folder / ROTATED).exists():
        remove_journals(folder / VAULT)
        move_into_place(folder / ROTATED, folder / VAULT)
    for old in ciphers.unseal_keys(former_key, key):
        for path in (*vault_folder.before_migrations(folder), *vault_folder.kept_copies(folder)):
            try:
                if not opens(path, key):
                    _reencrypt(path, old, key)
            except VaultDamaged:
                prompts.notice(f"The copy {path} is damaged or under another key, so it is left as it is.")


def _reencrypt(path: Path, old: bytes, key: bytes) -> None:
    draft, times = path.with_name(f".{path.name}.rotated"), path.stat()
    try:
        _copy_rekeyed(path, draft, old, key)
        os.utime(draft, ns=(times.st_atime_ns, times.st_mtime_ns))
        move_into_place(draft, path)
    finally:
        remove_database(draft)


def _clear_unused(settings: Settings, prompts: Prompts, found: Header, key: bytes) -> None:
    folder = settings.data_dir
    remove_database(folder / ROTATED)
    for place, check in found.unused.items():
        try:
            if (place, check) != (key_stores.place_of(found), found.key_check):
                key_stores.clear(settings, prompts, place, check, found.id)
        except VaultLocked as problem:
            prompts.notice(f"{problem} It may still hold a key that Aldus no longer uses: remove the {place}.")
    if found.key_store == KeyStore.FILE and key_stores.in_file(settings, key_stores.NEXT_KEY_FILE) == key:
        _promote_key_file(folder, prompts)
    # What a kill left of a file being written may hold a key.
    for draft in (*folder.glob(f".{key_stores.KEY_FILE}.*"), *folder.glob(f".{HEADER}.*")):
        draft.unlink()
    sync_folder(folder)


def _promote_key_file(folder: Path, prompts: Prompts) -> None:
    if (folder / key_stores.KEY_FILE).exists():
        aside = set_aside(folder / key_stores.KEY_FILE)
        prompts.notice(f"The old key file may be another vault's too, so it is kept as {aside}.")
    move_into_place(folder / key_stores.NEXT_KEY_FILE, folder / key_stores.KEY_FILE)


def move(settings: Settings, prompts: Prompts, old: Header, key: bytes, store: KeyStore, phrase: str | None) -> None:
    new = housed(settings, old, key, store, phrase)
    with _making(
        settings, old, key, {} if new.owner == key_stores.INHERITED else {key_stores.place_of(new): new.key_check}
    ):
        key_stores.put(settings, prompts, key_stores.place_of(new), key)
    _switch(settings, prompts, old, new, key)


def rotate(settings: Settings, prompts: Prompts, old: Header, old_key: bytes, phrase: str | None) -> None:
    """Also needs `vault_folder.sole_use`."""
    folder, key = settings.data_dir, os.urandom(key_stores.KEY_BYTES)
    new = housed(settings, _succeeding(old, old_key, key), key, old.key_store, phrase)
    place = key_stores.NEXT_KEY_FILE if new.key_store == KeyStore.FILE else key_stores.place_of(new)
    # A connection that cannot write leaves the log behind, which would pass for another process below.
    for path in (folder / f"{VAULT}{suffix}" for suffix in ("", "-wal", "-shm")):
        if path.exists() and not os.access(path, os.W_OK):
            raise StorageError(f"Cannot write to {path}. Check its permissions; nothing was changed.")
    with _making(settings, old, old_key, {place: new.key_check}):
        _copy_rekeyed(folder / VAULT, folder / ROTATED, old_key, key)
        # The last connection to close removes the log. This catches programs that know nothing of our locks.
        if (folder / f"{VAULT}-wal").exists():
            raise Refused(vault_folder.IN_USE)
        key_stores.put(settings, prompts, place, key)
    _switch(settings, prompts, old, new, key)


def housed(settings: Settings, base: Header, key: bytes, store: KeyStore, phrase: str | None) -> Header:
    """The header that says the key is in this store. Nothing is written."""
    was_there = store == KeyStore.FILE and key_stores.in_file(settings, key_stores.KEY_FILE) == key
    return replace(
        base,
        key_store=store,
        wrapped_key=ciphers.wrap(key, _required(phrase), base.id) if store == KeyStore.PASSPHRASE else None,
        account=key_stores.new_account(base) if store == KeyStore.KEYCHAIN else None,
        owner=key_stores.INHERITED if was_there else key_stores.owner_mark(settings),
    )


def _required(phrase: str | None) -> str:
    if not phrase:
        raise Refused("A passphrase cannot be empty; nothing was changed.")
    return phrase


def _succeeding(old: Header, old_key: bytes, key: bytes) -> Header:
    # A capture that read the old header may be sealed at any later time, so the old sealing keys are kept for good.
    seals = [ciphers.private_key(old_key), *ciphers.unseal_keys(old.former_seals, old_key)]
    return replace(
        old.with_key(key),
        former_seals=ciphers.seal_keys(seals, key),
        former_key=ciphers.seal_keys([old_key], key),
        recovery=recovery.resealed(old.recovery, key) if old.recovery and old.vouches_for_recovery(old_key) else None,
    )


@contextmanager
def _making(settings: Settings, old: Header, key: bytes, made: dict[str, str]) -> Iterator[None]:
    header.write(settings.data_dir / HEADER, replace(old, unused=old.unused | made))
    try:
        yield
    except BaseException:
        with suppress(AldusError, OSError):
            settle(settings, Prompts(), key)
        raise


def _switch(settings: Settings, prompts: Prompts, old: Header, new: Header, key: bytes) -> None:
    is_shared = _may_be_shared(settings, old)
    unused = old.unused if is_shared else old.unused | {key_stores.place_of(old): old.key_check}
    header.write(settings.data_dir / HEADER, replace(new, unused=unused))
    if new.key_check != old.key_check:
        prompts.notice(_PASSPHRASE_STAYS if new.recovery else key_stores.CODE_IS_VOID)
    try:
        with storage_errors(settings.data_dir):
            settle(settings, prompts, key)
    except StorageError as error:
        raise StorageError(f"{error} The change is made, and the next command will finish it.") from None
    if is_shared and (old.key_store, new.key_store) != (KeyStore.FILE, KeyStore.FILE):
        prompts.notice(
            f"Another vault may need the key in {key_stores.place_of(old)}, so it is left. If none does, remove it."
        )


def _may_be_shared(settings: Settings, old: Header) -> bool:
    if old.key_store == KeyStore.KEYCHAIN:
        return old.owner != key_stores.owner_mark(settings)
    return old.key_store == KeyStore.FILE and old.owner == key_stores.INHERITED
