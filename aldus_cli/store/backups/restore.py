"""Restoring a backup or a local copy: check it, show the difference, keep the present vault, then replace it.

The present vault is opened without making one, and its key may be known even when the file is damaged.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from aldus_cli.model.errors import NewerFormat, Refused, VaultDamaged, VaultLocked
from aldus_cli.model.results import Result
from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.store import integrity, migrations, privacy, state
from aldus_cli.store import tables as m
from aldus_cli.store.backups import archive, local_copies, refill
from aldus_cli.store.backups.local_copies import Workshop, workshop
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.erasure import deletion, journal, scrub
from aldus_cli.store.keys import header, key_stores
from aldus_cli.store.keys.header import HEADER, VAULT
from aldus_cli.store.keys.key_stores import Remembering
from aldus_cli.store.opening import open_vault
from aldus_cli.store.vault_folder import COPIES
from aldus_cli.store.workspace import Workspace

_SHOWN = "SELECT * FROM record WHERE deleted_at IS NULL AND type <> 'question' ORDER BY number"
_PARTS = m.TABLES.where(lambda table: table.logged and table.record and not (table.root or table.bookkeeping))

Unlock = Callable[[archive.Archive], archive.Keys]


@dataclass(frozen=True)
class Present:
    """A whole `vault`, or the `damage` that was found, or neither where there is no vault."""

    vault: Vault | None = None
    damage: str | None = None
    key: bytes | None = None  # of a damaged vault whose header is whole


def has_vault(folder: Path) -> bool:
    return any((folder / name).exists() for name in (VAULT, HEADER, f"{VAULT}-wal"))


@contextmanager
def present(settings: Settings, prompts: Prompts) -> Iterator[Present]:
    """A locked vault, or one from a newer release, is an error: nothing says that it is damaged."""
    found = _look(settings, Remembering(prompts)) if has_vault(settings.data_dir) else Present()
    if found.vault is None:
        yield found
        return
    with closing(found.vault):
        yield found


def _look(settings: Settings, prompts: Remembering) -> Present:
    try:
        return Present(_whole(open_vault(settings, prompts)))
    except NewerFormat:
        raise
    except VaultDamaged as error:
        return Present(damage=str(error).partition(". ")[0] + ".", key=_key(settings, prompts))


def _whole(vault: Vault) -> Vault:
    try:
        integrity.require_whole(vault)
    except BaseException:
        vault.close()
        raise
    return vault


def _key(settings: Settings, prompts: Remembering) -> bytes | None:
    path, knowing = settings.data_dir / HEADER, replace(settings, passphrase=prompts.typed or settings.passphrase)
    try:
        return key_stores.fetch(header.read(path), knowing, prompts) if path.exists() else None
    except NewerFormat:
        raise
    except VaultDamaged:
        return None


@dataclass(frozen=True)
class Named(Result):
    id: int
    type: str
    text: str


class Difference(NamedTuple):
    added: tuple[Named, ...]
    removed: tuple[Named, ...]
    changed: tuple[Named, ...]
    unchanged: int


class _Whole(NamedTuple):
    record: Row
    parts: list[Row]


def compare(present: Vault | None, restored: Vault) -> Difference:
    old, new = _records(present) if present else {}, _records(restored)
    return Difference(
        added=tuple(_named(new[uuid]) for uuid in new if uuid not in old),
        removed=tuple(_named(old[uuid]) for uuid in old if uuid not in new),
        changed=tuple(_named(new[uuid]) for uuid in new if uuid in old and old[uuid] != new[uuid]),
        unchanged=sum(old.get(uuid) == whole for uuid, whole in new.items()),
    )


def _records(vault: Vault) -> dict[str, _Whole]:
    parts = defaultdict(list)
    with vault.snapshot():
        for table in _PARTS:
            for row in vault.rows(f"SELECT * FROM {table} ORDER BY id"):
                parts[row[m.TABLES[table].owner]].append(row)
        return {row["id"]: _Whole(row, parts[row["id"]]) for row in vault.rows(_SHOWN)}


def _named(whole: _Whole) -> Named:
    return Named(whole.record["number"], whole.record["type"], whole.record["text"])


def _from_backup(backup: archive.Archive, keys: archive.Keys, draft: Path) -> Vault:
    backup.extract(keys, draft)
    with _blaming(backup.path):
        return Vault(draft, keys.database)


def _from_copy(file: Path, open_copy: Callable[[Path], Vault], draft: Path) -> Vault:
    """Under a key that is thrown away, so that nobody can read what a kill leaves."""
    try:
        with closing(open_copy(file)) as copy:
            integrity.require_whole(copy)
            return copy.clone_to(draft, os.urandom(32))
    except VaultDamaged:
        raise unknown(file) from None


def unknown(file: Path) -> VaultDamaged:
    return VaultDamaged(
        f"{file} is neither a whole backup nor a whole copy under this vault's key. Nothing was changed."
    )


def _bring_up_to_date(staged: Vault, file: Path) -> None:
    with _blaming(file):
        integrity.require_whole(staged)
    if (found := migrations.version(staged)) < 1:
        raise archive.damaged(file)
    migrations.require_known(found, file)
    migrations.apply(staged)


def _hold_back(staged: Workspace, *, despite_purge: bool) -> int:
    """Erase from the staged copy what the journal lists. Returns how many records that was."""
    was_empty = deletion.is_empty(staged.vault)
    held_back = scrub.apply_journal(staged.vault, staged.settings.data_dir, despite_purge=despite_purge)
    if state.has(staged.vault, state.UNSCRUBBED):
        state.drop(staged.vault, state.UNSCRUBBED)
        scrub.compact(staged.vault)
    is_emptied = not was_empty and deletion.is_empty(staged.vault)
    if is_emptied and not despite_purge and journal.read(staged.settings.data_dir, "purged"):
        raise Refused(
            "That file is from before a purge, so nothing in it would be restored. "
            "To bring it back on purpose, add --despite-purge. Nothing was changed."
        )
    return held_back


@contextmanager
def _blaming(file: Path) -> Iterator[None]:
    try:
        yield
    except VaultDamaged:
        raise archive.damaged(file) from None


@dataclass(frozen=True)
class Restore(Result):
    file: str
    made_at: datetime | None  # a local copy has its day in its name
    added: tuple[Named, ...]
    removed: tuple[Named, ...]
    changed: tuple[Named, ...]
    unchanged: int
    held_back: int
    damage: str | None  # of the present vault, whose records then cannot be compared
    restored: bool = False
    kept: str | None = None  # where the replaced vault is


@dataclass
class Restoring:
    """A checked file, ready to go live."""

    file: Path
    made_at: datetime | None
    despite_purge: bool
    _staged: Workspace
    _present: Present
    _shop: Workshop
    _held_back: int = 0

    def preview(self) -> Restore:
        return self._outcome(self._present.vault)

    def run(self) -> Restore:
        done = self._rescue() if self._present.damage else self._refill()
        if self.despite_purge:
            journal.lift_purge(self._staged.settings.data_dir)
        return replace(done, restored=True)

    def _outcome(self, live: Vault | None) -> Restore:
        # The journal is read each time, since more may be forgotten while the user thinks.
        self._held_back += _hold_back(self._staged, despite_purge=self.despite_purge)
        privacy.replay_journal(self._staged.vault, self._staged.settings.data_dir, live)
        difference = compare(live, self._staged.vault)
        return Restore(str(self.file), self.made_at, *difference, self._held_back, self._present.damage)

    def _refill(self) -> Restore:
        """The write lock is held from before the copy, so what others write is in that copy or comes after."""
        staged = self._staged
        live = self._present.vault or open_vault(staged.settings, staged.prompts)
        with closing(live), refill.replacing(live):
            outcome, kept = self._outcome(live), self._keep(live)
            refill.fill(live, staged.vault, staged.zone)
            if not self._present.vault:
                live.insert_all(m.Permission, refill.refusals(staged.vault))
        return replace(outcome, kept=kept)

    def _keep(self, live: Vault) -> str | None:
        if deletion.is_empty(live):
            return None
        local_copies.keep(live, self._shop, path := self._name(local_copies.REPLACED))
        return str(path)

    def _rescue(self) -> Restore:
        outcome = self._outcome(None)
        aside = refill.rescue(self._staged, self._present.key, self._shop, self._name(local_copies.DAMAGED))
        return replace(outcome, kept=str(aside) if aside else None)

    def _name(self, kind: str) -> Path:
        return self._shop.free_name(f"{kind}-{self._staged.now():%Y-%m-%d-%H%M%S}")


@contextmanager
def restoring(
    settings: Settings, prompts: Prompts, file: Path, unlock: Unlock, *, despite_purge: bool = False
) -> Iterator[Restoring]:
    """Nothing changes until `run` is called. `unlock` is asked only for a backup: a local copy needs no passphrase."""
    _check_source(file, settings.data_dir)
    backup = archive.read(file)
    if not (backup or has_vault(settings.data_dir)):
        raise unknown(file)
    backup_keys = unlock(backup) if backup else None
    with workshop(settings.data_dir) as shop, _present(settings, prompts) as found:
        if backup and backup_keys:
            staged = _from_backup(backup, backup_keys, shop.draft("restore"))
        else:
            staged = _from_copy(file, _opener(found, settings), shop.draft("restore"))
        with closing(staged):
            _bring_up_to_date(staged, file)
            made_at = backup.made_at.astimezone(settings.zone) if backup else None
            yield Restoring(file, made_at, despite_purge, Workspace(staged, settings, prompts), found, shop)


def _check_source(file: Path, data_dir: Path) -> None:
    if not file.is_file():
        raise Refused(f"{file} is not a regular file." if file.exists() else f"There is no file {file}.")
    if (data_dir / VAULT).exists() and file.samefile(data_dir / VAULT):
        raise Refused(f"{file} is the vault itself. Name a backup or a copy.")


@contextmanager
def _present(settings: Settings, prompts: Prompts) -> Iterator[Present]:
    with ExitStack() as stack:
        try:
            found = stack.enter_context(present(settings, prompts))
        except VaultLocked as locked:
            files = f"{VAULT}, {HEADER} and {COPIES}"
            way_out = f"If the key is lost for good, move {files} out of {settings.data_dir} first."
            raise VaultLocked(f"{locked} {way_out}") from None
        yield found


def _opener(found: Present, settings: Settings) -> Callable[[Path], Vault]:
    if found.vault:
        return found.vault.open_copy
    if key := found.key or _key_in_file(settings):
        return lambda path: Vault(path, key)
    raise VaultDamaged("Without the vault's header, a local copy cannot be opened. Restore a backup instead.")


def _key_in_file(settings: Settings) -> bytes | None:
    with suppress(OSError, ValueError):
        return bytes.fromhex(key_stores.key_file(settings).read_text())
    return None
