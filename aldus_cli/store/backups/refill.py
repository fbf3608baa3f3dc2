"""Replacing one vault's content with another's, except for what must never go back in time.

A damaged vault cannot be written to, so a new file is built and the old one is kept aside.
"""

import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

from aldus_cli.model.errors import AldusError
from aldus_cli.model.settings import KeyStore
from aldus_cli.store import migrations, vault_folder
from aldus_cli.store import tables as m
from aldus_cli.store.backups import local_copies
from aldus_cli.store.backups.local_copies import Workshop
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.files import beside, create_private, exclusive, flush, move_into_place, remove_journals
from aldus_cli.store.index import upkeep
from aldus_cli.store.keys import header, key_stores
from aldus_cli.store.keys.header import HEADER, VAULT
from aldus_cli.store.state import UNSCRUBBED
from aldus_cli.store.workspace import Workspace

_RAISE = "INSERT INTO counter VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = max(value, ?2)"


@contextmanager
def replacing(vault: Vault) -> Iterator[None]:
    """One transaction. Tables are emptied and filled in any order, so references are not checked row by row."""
    vault.run("PRAGMA foreign_keys = OFF")
    with vault.transaction():
        yield


def fill(vault: Vault, staged: Vault, zone: tzinfo) -> None:
    for table in m.TABLES.where(lambda table: "restore" not in table.spared_by):
        vault.run(f'DELETE FROM "{table}"')
        vault.take_rows(staged, table)
    for page in staged.pages("erased"):
        vault.insert_rows("erased", page, replacing=True)
    _raise_counters(vault, staged.rows("SELECT * FROM counter"))
    vault.run(m.Action.update(status="expired", lease=None).where(m.Action.status.in_(["waiting", "running"])))
    # A restore turns no model on, and sends nothing that it has brought back.
    vault.run("DELETE FROM enrichment WHERE status IN ('waiting', 'running', 'failed')")
    vault.run(
        "UPDATE policy SET value = (SELECT CAST(value AS TEXT) FROM counter WHERE name = 'input') WHERE name = 'queued'"
    )
    _fill_state(vault, staged)
    upkeep.rebuild(vault, zone)
    vault.take_rows(staged, "vector")


def _raise_counters(vault: Vault, counters: list[Row]) -> None:
    for counter in counters:
        vault.run(_RAISE, [counter["name"], counter["value"]])


def refusals(vault: Vault) -> list[Row]:
    """The scopes that were revoked. Where the live permissions are lost, a file may narrow them and never widen."""
    return vault.rows(m.Permission.select().where(m.Permission.value == 0, m.Permission.deleted_at.is_null()))


def _fill_state(vault: Vault, staged: Vault) -> None:
    # An erasure that is still owed to the file and its copies stays owed.
    others = m.State.name != UNSCRUBBED
    vault.run(m.State.delete().where(others))
    vault.insert_rows("state", staged.rows(m.State.select().where(others)))


def rescue(staged: Workspace, key: bytes | None, shop: Workshop, aside: Path) -> Path | None:
    """Where the damaged file is now. After a kill the vault is restored, or still damaged and fit for another try."""
    folder, draft, new_header = staged.settings.data_dir, shop.draft("vault"), None
    with vault_folder.sole_use(folder), exclusive(folder):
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
        with replacing(vault):
            fill(vault, staged.vault, staged.zone)
            _salvage(vault, staged)
        # Last, so that everything is in the file that gets renamed and nothing in a log beside it.
        vault.run("PRAGMA journal_mode = WAL")


def _salvage(vault: Vault, staged: Workspace) -> None:
    folder = staged.settings.data_dir
    for path in (folder / VAULT, *local_copies.newest_first(folder)):
        _raise_counters(vault, _readable(vault.open_copy, path, "counter") or [])
    permissions = _readable(vault.open_copy, folder / VAULT, "permission")
    vault.insert_all(m.Permission, refusals(staged.vault) if permissions is None else permissions)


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
