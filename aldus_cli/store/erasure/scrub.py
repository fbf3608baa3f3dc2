"""Taking erased words out of the file's free pages, its log and the copies that Aldus keeps.

Retention, which lets old inputs and old history expire, ends the same way. It is off unless set.
"""

from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from aldus_cli.model.errors import AldusError
from aldus_cli.store import codec, migrations, state, vault_folder
from aldus_cli.store import tables as m
from aldus_cli.store.actions import last_changeset
from aldus_cli.store.database import Vault
from aldus_cli.store.erasure import deletion, journal, people
from aldus_cli.store.erasure.deletion import GONE
from aldus_cli.store.files import remove_database, storage_errors
from aldus_cli.store.related_records import LISTED, ids, reach
from aldus_cli.store.workspace import Workspace

_EXPIRED = "[expired]"
_OLD = f"SELECT id FROM input WHERE captured_at < ?1 AND filed AND text NOT IN ('{_EXPIRED}', '{GONE}')"
_QUOTES = (
    f"SELECT id FROM evidence WHERE input IN ({_OLD}) AND record NOT IN (SELECT id FROM record WHERE type = 'memory')"
)


def finish(ws: Workspace, sweep_notes: Callable[[Workspace], None]) -> None:
    """The erasing transaction marks this as owed, and the mark goes last, so the next open finishes after a kill.

    `sweep_notes` takes the erased records out of the mirror.
    """
    folder = ws.settings.data_dir
    with storage_errors(folder), vault_folder.undisturbed(folder):
        # A copy from before a migration cannot be edited without migrating it, which is what it guards against.
        for path in vault_folder.before_migrations(folder):
            remove_database(path)
        for path in vault_folder.unerasable(folder):
            path.unlink(missing_ok=True)
        for path in vault_folder.kept_copies(folder):
            _scrub_copy(ws, path)
        has_no_drafts = _remove_drafts(folder)
    sweep_notes(ws)
    erased = last_changeset(ws.vault)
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
        if any(ids(vault, f"SELECT id FROM {table} WHERE id IN {LISTED}", purged) for table in deletion.ROOTS):
            count = vault.count(m.Record.select(m.Record.id).where(m.Record.deleted_at.is_null()))
            deletion.purge(vault)
            return count
        listed = journal.read(folder, "forgot")
        forgotten, projects = reach(vault, listed), deletion.unused_projects(vault, listed)
        if forgotten or projects or people.any_left(vault, listed, deletion.GONE):
            deletion.forget(vault, forgotten, listed)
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
    if not vault_folder.drafts(folder):
        return True
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / vault_folder.COPIES_LOCK, timeout=0, mode=0o600):
            for path in vault_folder.drafts(folder):
                path.unlink(missing_ok=True)
    except Timeout:
        return False
    return True


def expire(ws: Workspace, sweep_notes: Callable[[Workspace], None]) -> None:
    """Records stay, and so do the quotes that memories rest on."""
    vault, inputs, history = ws.vault, ws.settings.keep_inputs_days, ws.settings.keep_history_days
    if not (inputs or history):
        return
    with vault.transaction():
        before = vault.value("SELECT total_changes()")
        if inputs:
            oldest = [codec.stored(ws.now() - timedelta(days=inputs))]
            vault.run(
                f"UPDATE change SET new = json_set(new, '$.quote', '') WHERE row_id IN ({_QUOTES}) AND old IS NULL",
                oldest,
            )
            requoted = "new = json_replace(new, '$.quote', ''), old = json_replace(old, '$.quote', '')"
            vault.run(f"UPDATE change SET {requoted} WHERE row_id IN ({_QUOTES}) AND old IS NOT NULL", oldest)
            vault.run(f"UPDATE evidence SET quote = '' WHERE id IN ({_QUOTES})", oldest)
            vault.run(f"DELETE FROM withheld WHERE input IN ({_OLD})", oldest)
            vault.run(f"UPDATE input SET text = '{_EXPIRED}' WHERE id IN ({_OLD})", oldest)
        if history:
            deletion.drop_changesets(vault, "made_at < ?", [codec.stored(ws.now() - timedelta(days=history))])
        if changed := vault.value("SELECT total_changes()") != before:
            state.put(vault, state.UNSCRUBBED, True)
    if changed:
        finish(ws, sweep_notes)
