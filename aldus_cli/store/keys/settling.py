"""Doing what the header says is still owed: the rest of a rotation, and clearing keys that are no longer used.

Every step can be repeated, and the header is written last, so the next unlock finishes after a kill.
"""

import os
from dataclasses import replace
from pathlib import Path

from aldus_cli.model.errors import VaultDamaged, VaultLocked
from aldus_cli.model.settings import KeyStore, Prompts, Settings
from aldus_cli.store import copies
from aldus_cli.store.files import move_into_place, remove_database, remove_journals, set_aside, sync_folder
from aldus_cli.store.keys import boxes, header, key_stores, places, rekeying
from aldus_cli.store.keys.header import HEADER, ROTATED, VAULT, Header


def settle(settings: Settings, prompts: Prompts, key: bytes) -> Header:
    """Call it under `exclusive`."""
    folder = settings.data_dir
    found = header.read(folder / HEADER)
    if not found.accepts(key):
        raise VaultLocked("The vault's key was changed meanwhile. Try again.")
    if found.former_key:
        _finish_rotation(folder, prompts, found.former_key, key)
    # Until this key is seen to open the vault, any other may be the one that does.
    if not rekeying.opens(folder / VAULT, key):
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
    for old in boxes.unseal_keys(former_key, key):
        for path in (*copies.before_migrations(folder), *copies.kept(folder)):
            try:
                if not rekeying.opens(path, key):
                    _reencrypt(path, old, key)
            except VaultDamaged:
                prompts.notice(f"The copy {path} is damaged or under another key, so it is left as it is.")


def _reencrypt(path: Path, old: bytes, key: bytes) -> None:
    draft, times = path.with_name(f".{path.name}.rotated"), path.stat()
    try:
        rekeying.copy(path, draft, old, key)
        os.utime(draft, ns=(times.st_atime_ns, times.st_mtime_ns))
        move_into_place(draft, path)
    finally:
        remove_database(draft)


def _clear_unused(settings: Settings, prompts: Prompts, found: Header, key: bytes) -> None:
    folder = settings.data_dir
    remove_database(folder / ROTATED)
    for place, check in found.unused.items():
        try:
            if (place, check) != (places.of(found), found.key_check):
                places.clear(settings, prompts, place, check, found.id)
        except VaultLocked as problem:
            prompts.notice(f"{problem} It may still hold a key that Aldus no longer uses: remove the {place}.")
    if found.key_store == KeyStore.FILE and places.in_file(settings, key_stores.NEXT_KEY_FILE) == key:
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
