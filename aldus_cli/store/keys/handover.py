"""Handing the vault over to another store or another key. Call these under `exclusive`, with a settled header.

The order is always the same: the header notes what is about to be made, that is made and read back, one write of the
header switches to it, and only then is the old key cleared. On either side of the switch the header lists what is
unused, which `settle` clears.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from aldus_cli.model.errors import AldusError, Refused, StorageError
from aldus_cli.model.settings import KeyStore, Prompts, Settings
from aldus_cli.store import presence
from aldus_cli.store.files import storage_errors
from aldus_cli.store.keys import boxes, header, key_stores, passphrase, places, recovery, rekeying
from aldus_cli.store.keys.header import HEADER, ROTATED, VAULT, Header
from aldus_cli.store.keys.settling import settle

_PASSPHRASE_STAYS = "The old recovery code is void. Your recovery passphrase still opens the vault."


def move(settings: Settings, prompts: Prompts, old: Header, key: bytes, store: KeyStore, phrase: str | None) -> None:
    new = housed(settings, old, key, store, phrase)
    with _making(settings, old, key, {} if new.owner == key_stores.INHERITED else {places.of(new): new.key_check}):
        places.put(settings, prompts, places.of(new), key)
    _switch(settings, prompts, old, new, key)


def rotate(settings: Settings, prompts: Prompts, old: Header, old_key: bytes, phrase: str | None) -> None:
    """Also needs `presence.alone`."""
    folder, key = settings.data_dir, os.urandom(key_stores.KEY_BYTES)
    new = housed(settings, _succeeding(old, old_key, key), key, old.key_store, phrase)
    place = key_stores.NEXT_KEY_FILE if new.key_store == KeyStore.FILE else places.of(new)
    # A connection that cannot write leaves the log behind, which would pass for another process below.
    for path in (folder / f"{VAULT}{suffix}" for suffix in ("", "-wal", "-shm")):
        if path.exists() and not os.access(path, os.W_OK):
            raise StorageError(f"Cannot write to {path}. Check its permissions; nothing was changed.")
    with _making(settings, old, old_key, {place: new.key_check}):
        rekeying.copy(folder / VAULT, folder / ROTATED, old_key, key)
        # The last connection to close removes the log. This catches programs that know nothing of `presence`.
        if (folder / f"{VAULT}-wal").exists():
            raise Refused(presence.IN_USE)
        places.put(settings, prompts, place, key)
    _switch(settings, prompts, old, new, key)


def housed(settings: Settings, base: Header, key: bytes, store: KeyStore, phrase: str | None) -> Header:
    """The header that says the key is in this store. Nothing is written."""
    was_there = store == KeyStore.FILE and places.in_file(settings, key_stores.KEY_FILE) == key
    return replace(
        base,
        key_store=store,
        wrapped_key=passphrase.wrap(key, _required(phrase), base.id) if store == KeyStore.PASSPHRASE else None,
        account=places.new_account(base) if store == KeyStore.KEYCHAIN else None,
        owner=key_stores.INHERITED if was_there else key_stores.owner_mark(settings),
    )


def _required(phrase: str | None) -> str:
    if not phrase:
        raise Refused("A passphrase cannot be empty; nothing was changed.")
    return phrase


def _succeeding(old: Header, old_key: bytes, key: bytes) -> Header:
    # A capture that read the old header may be sealed at any later time, so the old sealing keys are kept for good.
    seals = [boxes.private_key(old_key), *boxes.unseal_keys(old.former_seals, old_key)]
    return replace(
        old.with_key(key),
        former_seals=boxes.seal_keys(seals, key),
        former_key=boxes.seal_keys([old_key], key),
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
    unused = old.unused if is_shared else old.unused | {places.of(old): old.key_check}
    header.write(settings.data_dir / HEADER, replace(new, unused=unused))
    if new.key_check != old.key_check:
        prompts.notice(_PASSPHRASE_STAYS if new.recovery else key_stores.CODE_IS_VOID)
    try:
        with storage_errors(settings.data_dir):
            settle(settings, prompts, key)
    except StorageError as error:
        raise StorageError(f"{error} The change is made, and the next command will finish it.") from None
    if is_shared and (old.key_store, new.key_store) != (KeyStore.FILE, KeyStore.FILE):
        prompts.notice(f"Another vault may need the key in {places.of(old)}, so it is left. If none does, remove it.")


def _may_be_shared(settings: Settings, old: Header) -> bool:
    if old.key_store == KeyStore.KEYCHAIN:
        return old.owner != key_stores.owner_mark(settings)
    return old.key_store == KeyStore.FILE and old.owner == key_stores.INHERITED
