"""Restoring a backup or a local copy: check it, show the difference, keep the present vault, then replace it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from aldus_cli.features.care import archive, filling, local_copies, rescuing, staging
from aldus_cli.features.care.comparing import Named, compare
from aldus_cli.features.care.present import Present, exists, present
from aldus_cli.features.care.workshop import Workshop, workshop
from aldus_cli.features.erasure import erasing, journal
from aldus_cli.model.errors import Refused, VaultDamaged, VaultLocked
from aldus_cli.model.results import Result
from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.store import tables as m
from aldus_cli.store.copies import COPIES
from aldus_cli.store.database import Vault
from aldus_cli.store.keys import key_stores
from aldus_cli.store.keys.header import HEADER, VAULT
from aldus_cli.store.opening import open_vault
from aldus_cli.store.privacy import journal as privacy
from aldus_cli.store.workspace import Workspace

Unlock = Callable[[archive.Archive], archive.Keys]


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
        self._held_back += staging.hold_back(self._staged, despite_purge=self.despite_purge)
        privacy.replay(self._staged.vault, self._staged.settings.data_dir, live)
        difference = compare(live, self._staged.vault)
        return Restore(str(self.file), self.made_at, *difference, self._held_back, self._present.damage)

    def _refill(self) -> Restore:
        """The write lock is held from before the copy, so what others write is in that copy or comes after."""
        staged = self._staged
        live = self._present.vault or open_vault(staged.settings, staged.prompts)
        with closing(live), filling.replacing(live):
            outcome, kept = self._outcome(live), self._keep(live)
            filling.fill(live, staged.vault, staged.zone)
            if not self._present.vault:
                live.insert_all(m.Permission, filling.refusals(staged.vault))
        return replace(outcome, kept=kept)

    def _keep(self, live: Vault) -> str | None:
        if erasing.is_empty(live):
            return None
        local_copies.keep(live, self._shop, path := self._name(local_copies.REPLACED))
        return str(path)

    def _rescue(self) -> Restore:
        outcome = self._outcome(None)
        aside = rescuing.rescue(self._staged, self._present.key, self._shop, self._name(local_copies.DAMAGED))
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
    if not (backup or exists(settings.data_dir)):
        raise staging.unknown(file)
    backup_keys = unlock(backup) if backup else None
    with workshop(settings.data_dir) as shop, _present(settings, prompts) as found:
        if backup and backup_keys:
            staged = staging.from_backup(backup, backup_keys, shop.draft("restore"))
        else:
            staged = staging.from_copy(file, _opener(found, settings), shop.draft("restore"))
        with closing(staged):
            staging.bring_up_to_date(staged, file)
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
