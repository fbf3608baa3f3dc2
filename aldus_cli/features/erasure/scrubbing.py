"""Taking erased words out of the file's free pages, its log and the copies that Aldus keeps."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from aldus_cli.features.erasure import erasing, journal, leftovers
from aldus_cli.model.errors import AldusError
from aldus_cli.store import copies, migrations, state
from aldus_cli.store import tables as m
from aldus_cli.store.database import Vault
from aldus_cli.store.files import remove_database, storage_errors
from aldus_cli.store.reach import LISTED, ids, reach
from aldus_cli.store.workspace import Workspace


def finish(ws: Workspace, sweep_notes: Callable[[Workspace], None]) -> None:
    """The erasing transaction marks this as owed, and the mark goes last, so the next open finishes after a kill.

    `sweep_notes` takes the erased records out of the mirror.
    """
    folder = ws.settings.data_dir
    with storage_errors(folder), copies.undisturbed(folder):
        # A copy from before a migration cannot be edited without migrating it, which is what it guards against.
        for path in copies.before_migrations(folder):
            remove_database(path)
        for path in copies.unerasable(folder):
            path.unlink(missing_ok=True)
        for path in copies.kept(folder):
            _scrub_copy(ws, path)
        has_no_drafts = _remove_drafts(folder)
    sweep_notes(ws)
    erased = ws.vault.value("SELECT value FROM counter WHERE name = 'changeset'")
    if not (compact(ws.vault) and has_no_drafts):
        ws.prompts.notice("Another process is reading the vault, so the next command will finish erasing.")
        return
    # If more was erased meanwhile, that process still needs the mark.
    same = "(SELECT value FROM counter WHERE name = 'changeset') = ?"
    ws.vault.run(f"DELETE FROM state WHERE name = ? AND {same}", [state.UNSCRUBBED, erased])


def compact(vault: Vault) -> bool:
    """Both steps are needed, or the key's holder can still read the words. False if a reader held up the second."""
    vault.run("VACUUM")
    return not vault.value("PRAGMA wal_checkpoint(TRUNCATE)")


def apply_journal(vault: Vault, folder: Path, *, despite_purge: bool = False) -> int:
    """Erase from another vault what the journal lists. Returns how many records that was."""
    with vault.transaction():
        purged = set() if despite_purge else journal.read(folder, "purged")
        if any(ids(vault, f"SELECT id FROM {table} WHERE id IN {LISTED}", purged) for table in erasing.ROOTS):
            count = vault.count(m.Record.select(m.Record.id).where(m.Record.deleted_at.is_null()))
            erasing.purge(vault)
            return count
        listed = journal.read(folder, "forgot")
        forgotten, projects = reach(vault, listed), leftovers.unused(vault, listed)
        if forgotten or projects:
            erasing.forget(vault, forgotten, listed)
        return len(forgotten)


def _scrub_copy(ws: Workspace, path: Path) -> None:
    """A copy that cannot be cleaned, or that a purge has emptied, is removed."""
    try:
        with closing(ws.vault.open_copy(path)) as copy:
            migrations.apply(copy)
            apply_journal(copy, ws.settings.data_dir)
            is_clean = not state.get(copy, state.UNSCRUBBED) or compact(copy)
            state.drop(copy, state.UNSCRUBBED)
            is_worth_keeping = is_clean and copy.exists(m.Record.select())
    except AldusError:
        is_worth_keeping = False
    if not is_worth_keeping:
        remove_database(path)


def _remove_drafts(folder: Path) -> bool:
    """False if a backup or restore is at work on them."""
    if not copies.drafts(folder):
        return True
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / copies.LOCK, timeout=0, mode=0o600):
            for path in copies.drafts(folder):
                path.unlink(missing_ok=True)
    except Timeout:
        return False
    return True
