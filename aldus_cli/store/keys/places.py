"""Putting a key where it is kept, and clearing it away. A place is a key file's name or a keychain account."""

import os
from contextlib import suppress

from aldus_cli.model.errors import VaultLocked
from aldus_cli.model.settings import KeyStore, Prompts, Settings
from aldus_cli.store.files import set_aside, write_atomically
from aldus_cli.store.keys import key_stores
from aldus_cli.store.keys.header import HEADER, Header, key_check

_KEYCHAIN = "keychain account "
_FILES = (key_stores.KEY_FILE, key_stores.NEXT_KEY_FILE)


def of(header: Header) -> str:
    if header.key_store == KeyStore.KEYCHAIN:
        return _KEYCHAIN + (header.account or header.id)
    return key_stores.KEY_FILE if header.key_store == KeyStore.FILE else HEADER


def new_account(header: Header) -> str:
    """An entry is never overwritten: some keychains do that by deleting it first."""
    return f"{header.id}.{os.urandom(4).hex()}"


def put(settings: Settings, prompts: Prompts, place: str, key: bytes) -> None:
    if place.startswith(_KEYCHAIN):
        from aldus_cli.store.keys import keychain

        keychain.store(settings, place.removeprefix(_KEYCHAIN), key.hex(), prompts)
    elif place in _FILES and in_file(settings, place) != key:
        if (path := settings.data_dir / place).exists():
            prompts.notice(f"{path} held something else, which is kept as {set_aside(path).name}.")
        write_atomically(path, key.hex().encode() + b"\n")


def clear(settings: Settings, prompts: Prompts, place: str, check: str, vault_id: str) -> None:
    """Only if it holds the key that `check` is of. Any other key may be another vault's."""
    if place.startswith(_KEYCHAIN):
        from aldus_cli.store.keys import keychain

        secret = keychain.fetch(settings, account := place.removeprefix(_KEYCHAIN), prompts)
        with suppress(ValueError):
            if secret and key_check(bytes.fromhex(secret), vault_id) == check:
                keychain.remove(settings, account, prompts)
    elif place in _FILES and (key := in_file(settings, place)) and key_check(key, vault_id) == check:
        (settings.data_dir / place).unlink()


def in_file(settings: Settings, name: str) -> bytes | None:
    with suppress(VaultLocked):
        return key_stores.from_file(settings.data_dir / name)
    return None
