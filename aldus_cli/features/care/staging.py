"""Turning a backup or a local copy into a checked, current copy that is fit to go live."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from aldus_cli.features.care import archive, integrity
from aldus_cli.features.erasure import erasing, journal, scrubbing
from aldus_cli.model.errors import Refused, VaultDamaged
from aldus_cli.store import migrations, state
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Workspace


def from_backup(backup: archive.Archive, keys: archive.Keys, draft: Path) -> Vault:
    backup.extract(keys, draft)
    with _blaming(backup.path):
        return Vault(draft, keys.database)


def from_copy(file: Path, open_copy: Callable[[Path], Vault], draft: Path) -> Vault:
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


def bring_up_to_date(staged: Vault, file: Path) -> None:
    with _blaming(file):
        integrity.require_whole(staged)
    if (found := migrations.version(staged)) < 1:
        raise archive.damaged(file)
    migrations.require_known(found, file)
    migrations.apply(staged)


def hold_back(staged: Workspace, *, despite_purge: bool) -> int:
    """Erase from the staged copy what the journal lists. Returns how many records that was."""
    was_empty = erasing.is_empty(staged.vault)
    held_back = scrubbing.apply_journal(staged.vault, staged.settings.data_dir, despite_purge=despite_purge)
    if state.has(staged.vault, state.UNSCRUBBED):
        state.drop(staged.vault, state.UNSCRUBBED)
        scrubbing.compact(staged.vault)
    is_emptied = not was_empty and erasing.is_empty(staged.vault)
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
