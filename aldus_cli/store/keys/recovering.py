"""Putting a recovered key into a store, with or without a header to go by."""

import uuid
from contextlib import suppress
from pathlib import Path

from aldus_cli.model.errors import NewerFormat, VaultDamaged, VaultLocked
from aldus_cli.model.settings import KeyStore, Prompts, Settings
from aldus_cli.store.files import set_aside
from aldus_cli.store.keys import handover, header, key_stores, places, rekeying
from aldus_cli.store.keys.header import HEADER, VAULT, Header
from aldus_cli.store.keys.settling import settle


def header_for(folder: Path, key: bytes) -> Header | None:
    """None if the key opens the vault, but the header is lost, damaged or another's. Call it under `exclusive`."""
    found = readable(folder / HEADER)
    if found and found.accepts(key):
        return found
    if rekeying.opens(folder / VAULT, key):
        return None
    raise VaultLocked("That code is not this vault's, or the key was rotated since. Nothing was changed.")


def recover(settings: Settings, prompts: Prompts, key: bytes, store: KeyStore, phrase: str | None) -> None:
    """Call it under `exclusive`."""
    if header_for(settings.data_dir, key) is None:
        _write_new_header(settings, prompts, key, store, phrase)
        return
    found = settle(settings, prompts, key)
    if store != found.key_store or not _is_in_store(settings, prompts, found):
        handover.move(settings, prompts, found, key, store, phrase)


def readable(path: Path) -> Header | None:
    try:
        return header.read(path) if path.exists() else None
    except NewerFormat:
        raise
    except VaultDamaged:
        return None


def _is_in_store(settings: Settings, prompts: Prompts, found: Header) -> bool:
    with suppress(VaultLocked):
        return found.key_store != KeyStore.PASSPHRASE and bool(key_stores.fetch(found, settings, prompts))
    return False


def _write_new_header(settings: Settings, prompts: Prompts, key: bytes, store: KeyStore, phrase: str | None) -> None:
    path = settings.data_dir / HEADER
    new = handover.housed(settings, Header(str(uuid.uuid4()), store, "").with_key(key), key, store, phrase)
    places.put(settings, prompts, places.of(new), key)
    if path.exists():
        prompts.notice(f"The header did not fit this vault, and is kept as {set_aside(path)}.")
    header.write(path, new)
    settle(settings, prompts, key)
    if store != KeyStore.FILE and places.in_file(settings, key_stores.KEY_FILE) == key:
        prompts.notice(
            f"The key is also in {key_stores.key_file(settings)}. Remove that, unless another vault needs it."
        )
