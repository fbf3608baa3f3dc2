"""Opening the vault, and making it on first use. What is already there is never replaced."""

import uuid
from contextlib import ExitStack
from pathlib import Path

from aldus_cli.model.errors import NotFound, StorageError, VaultDamaged, VaultLocked
from aldus_cli.model.settings import KeyStore, Prompts, Settings
from aldus_cli.store import migrations, state, vault_folder
from aldus_cli.store.database import Vault
from aldus_cli.store.files import create_private, exclusive, move_into_place, remove_journals, storage_errors
from aldus_cli.store.keys import header, key_stores
from aldus_cli.store.keys.header import HEADER, ROTATED, VAULT, Header
from aldus_cli.store.live_vault import OpenVault

__all__ = ["HEADER", "VAULT", "OpenVault", "key_store_of", "open_vault", "unlock"]

_UNFINISHED = "vault.db.new"
_SLOW_TO_UPGRADE = 20 * 2**20  # bytes; about a second's work
_REMEDY = "Put back a copy of it, or run `aldus key recover`."
_PRECAUTION = "To be safe, keep a second way in with `aldus key protect`, and run `aldus backup FILE` now and then."


def open_vault(settings: Settings, prompts: Prompts, known: bytes | None = None, *, create: bool = True) -> OpenVault:
    folder = settings.data_dir
    with storage_errors(folder), ExitStack() as undo:
        if not create or settings.is_hook:
            _require_vault(folder)
        key = known if (folder / VAULT).exists() and (folder / HEADER).exists() else _create(settings, prompts)
        # SQLite would take an empty file for a new database.
        if (folder / VAULT).stat().st_size == 0:
            raise VaultDamaged(f"The vault {folder / VAULT} is empty. Put back a copy of it; nothing was changed.")
        held = undo.enter_context(ExitStack())
        held.enter_context(vault_folder.shared_use(folder))
        vault = OpenVault(folder / VAULT, unlock(settings, prompts, key), held, settings.clock)
        undo.callback(vault.close)
        if migrations.version(vault) < migrations.LATEST and vault.size() > _SLOW_TO_UPGRADE:
            prompts.notice("Copying the vault and upgrading it for this release. This happens once, and takes a while.")
        vault.upgrade()
        undo.pop_all()
    return vault


def _require_vault(folder: Path) -> None:
    """With nobody watching, a folder that was moved or unmounted must not become a new, empty vault."""
    if not any((folder / name).exists() for name in (VAULT, HEADER, f"{VAULT}-wal")):
        raise NotFound(
            f"There is no vault in {folder}. Mount its disk, or set ALDUS_HOME to where it is now. "
            "To start a new one, run `aldus capture TEXT` yourself."
        )


def unlock(settings: Settings, prompts: Prompts, known: bytes | None = None) -> bytes:
    """The key, with whatever a kill left of a move or a rotation finished. Call it under a lock on the folder."""
    found = header.read(settings.data_dir / HEADER)
    key = known if known and found.accepts(known) else _fetch(found, settings, prompts)
    if found.former_key or found.unused or not (found.vouches_for_public_key(key) and found.vouches_for_recovery(key)):
        _settle(found, settings, prompts, key)
    return key


def _settle(found: Header, settings: Settings, prompts: Prompts, key: bytes) -> None:
    from aldus_cli.store.keys.handover import settle

    if found.former_key:
        prompts.notice(f"Finishing a rotation of the key that was cut short. {key_stores.CODE_IS_VOID}")
    try:
        with storage_errors(settings.data_dir), exclusive(settings.data_dir):
            settle(settings, prompts, key)
    except StorageError as error:
        if found.former_key and (settings.data_dir / ROTATED).exists():
            raise
        prompts.notice(f"The vault opens, but a change to its key or header is unfinished. {error}")


def _fetch(found: Header, settings: Settings, prompts: Prompts) -> bytes:
    try:
        return key_stores.fetch(found, settings, prompts)
    except VaultLocked:
        # Another process may have moved the key since the header was read.
        if (latest := header.read(settings.data_dir / HEADER)) == found:
            raise
        return key_stores.fetch(latest, settings, prompts)


def key_store_of(folder: Path) -> KeyStore:
    return header.read(folder / HEADER).key_store


def _create(settings: Settings, prompts: Prompts) -> bytes | None:
    """The new vault's key, or None if another process got there first.

    The order is key, database under a temporary name, header, rename. A crash at any point then leaves either
    nothing that counts as a vault, or one that lacks only the rename.
    """
    folder = settings.data_dir
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with exclusive(folder):
        if _is_made(folder):
            return None
        _make_private(folder, prompts)
        key, new_header = key_stores.create(settings, prompts, str(uuid.uuid4()))
        _build(folder / _UNFINISHED, key)
        header.write(folder / HEADER, new_header)
        move_into_place(folder / _UNFINISHED, folder / VAULT)
    prompts.notice(f"Made an encrypted vault in {folder}. {_advice(new_header.key_store, settings)} {_PRECAUTION}")
    return key


def _is_made(folder: Path) -> bool:
    if not (folder / HEADER).exists():
        if (folder / VAULT).exists() or (folder / f"{VAULT}-wal").exists():
            raise VaultDamaged(f"The vault's header, {folder / HEADER}, is missing. {_REMEDY}")
        return False
    if not (folder / VAULT).exists():
        if not (folder / _UNFINISHED).exists():
            raise VaultDamaged(
                f"The vault {folder / VAULT} is missing. Put it back, or move {HEADER} away to start an empty one."
            )
        move_into_place(folder / _UNFINISHED, folder / VAULT)
    return True


def _build(path: Path, key: bytes) -> None:
    from aldus_cli.store.index import upkeep

    remove_journals(path)
    create_private(path)
    vault = Vault(path, key)
    try:
        migrations.apply(vault)
        state.put(vault, "index", upkeep.VERSION)
        # Last, so that the whole schema is in the file that gets renamed and none of it in a log beside it.
        vault.run("PRAGMA journal_mode = WAL")
    finally:
        vault.close()


def _make_private(folder: Path, prompts: Prompts) -> None:
    if not folder.stat().st_mode & 0o077:
        return
    # ALDUS_HOME may name a folder that others rely on, such as /tmp.
    if all(entry.name.lstrip(".").startswith(("vault.", "config.toml")) for entry in folder.iterdir()):
        folder.chmod(0o700)
    else:
        prompts.notice(f"{folder} holds other files, so its mode is left as it is. `chmod 700` makes it private.")


def _advice(store: KeyStore, settings: Settings) -> str:
    match store:
        case KeyStore.KEYCHAIN:
            return "Its key is in your keychain, which is so far the only way in."
        case KeyStore.PASSPHRASE:
            return "Nobody can open it without your passphrase, you included."
        case KeyStore.FILE:
            return f"Its key is in {key_stores.key_file(settings).name}: whoever reads that file can open the vault."
