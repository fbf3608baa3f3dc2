"""Restoring over a damaged vault, which cannot be written to: a new file is built, and the old one is kept aside."""

import shutil
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from aldus_cli.features.care import filling, local_copies
from aldus_cli.features.care.workshop import Workshop
from aldus_cli.model.errors import AldusError
from aldus_cli.model.settings import KeyStore
from aldus_cli.store import migrations, presence
from aldus_cli.store import tables as m
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.files import beside, create_private, exclusive, flush, move_into_place, remove_journals
from aldus_cli.store.keys import header, key_stores
from aldus_cli.store.keys.header import HEADER, VAULT
from aldus_cli.store.workspace import Workspace


def rescue(staged: Workspace, key: bytes | None, shop: Workshop, aside: Path) -> Path | None:
    """Where the damaged file is now. After a kill the vault is restored, or still damaged and fit for another try."""
    folder, draft, new_header = staged.settings.data_dir, shop.draft("vault"), None
    with presence.alone(folder), exclusive(folder):
        if key is None:
            key, new_header = _new_key(staged)
        _build(draft, key, staged)
        _keep_aside(folder, aside, shop, with_header=new_header is not None)
        _swap(draft, folder / VAULT)
        if new_header:
            header.write(folder / HEADER, new_header)
    return aside if aside.exists() else None


def _new_key(staged: Workspace) -> tuple[bytes, header.Header]:
    """A key file is taken over as it is, so the local copies go on opening."""
    settings = staged.settings
    store = KeyStore.FILE if key_stores.key_file(settings).exists() else settings.key_store
    return key_stores.create(replace(settings, key_store=store), staged.prompts, str(uuid.uuid4()))


def _build(draft: Path, key: bytes, staged: Workspace) -> None:
    create_private(draft)
    with closing(Vault(draft, key)) as vault:
        migrations.apply(vault)
        with filling.replacing(vault):
            filling.fill(vault, staged.vault, staged.zone)
            _salvage(vault, staged)
        # Last, so that everything is in the file that gets renamed and nothing in a log beside it.
        vault.run("PRAGMA journal_mode = WAL")


def _salvage(vault: Vault, staged: Workspace) -> None:
    folder = staged.settings.data_dir
    for path in (folder / VAULT, *local_copies.newest_first(folder)):
        filling.raise_counters(vault, _readable(vault.open_copy, path, "counter") or [])
    permissions = _readable(vault.open_copy, folder / VAULT, "permission")
    vault.insert_all(m.Permission, filling.refusals(staged.vault) if permissions is None else permissions)


def _readable(open_copy: Callable[[Path], Vault], path: Path, table: str) -> list[Row] | None:
    with suppress(AldusError), closing(open_copy(path)) as other:
        return other.rows(f"SELECT * FROM {table}")
    return None


def _keep_aside(folder: Path, aside: Path, shop: Workshop, *, with_header: bool) -> None:
    wanted = {folder / f"{VAULT}-wal": beside(aside, "-wal"), folder / VAULT: aside}
    wanted |= {folder / HEADER: beside(aside, ".header")} if with_header else {}
    for source, target in wanted.items():
        if source.exists():
            create_private(draft := shop.draft("aside"))
            shutil.copyfile(source, draft)
            flush(draft)
            move_into_place(draft, target)


def _swap(draft: Path, path: Path) -> None:
    # SQLite would play the old file's log into the new one.
    remove_journals(path)
    move_into_place(draft, path)
