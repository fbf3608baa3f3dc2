"""What every command sees to: the journals, conflict copies and the daily copy. The work loads only when it is due.

A sync tool may have put an older file in the vault's place, so the vault is held to the journals beside it. The user is
told of files that may hold changes which the vault lacks.
"""

import shlex
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from zlib import crc32

from aldus_cli.model.errors import AldusError, StorageError
from aldus_cli.store import actions, state, vault_folder
from aldus_cli.store.live_vault import OpenVault
from aldus_cli.store.workspace import Workspace

_NAMES = (vault_folder.ERASURE_JOURNAL, vault_folder.PRIVACY_JOURNAL)
_APPLIED = "journals"

_TOLD = "copies told"
_AGAIN_AFTER = timedelta(days=7)
_NAMED = 5

# Up to here, copying costs less than starting a process to do it.
_SMALL_BYTES = 1 << 20


def catch_up(ws: Workspace) -> None:
    """A purge is not replayed: the file that has arrived may hold records that were never here."""
    folder = ws.settings.data_dir
    marks = [crc32((folder / name).read_bytes()) for name in _NAMES if (folder / name).exists()]
    if not marks or marks == state.get(ws.vault, _APPLIED):
        return
    from aldus_cli.store import privacy
    from aldus_cli.store.erasure import scrub

    with ws.vault.transaction():
        # A change of privacy reaches its journal last, and an erasure first. Either is left to finish by itself.
        if state.get(ws.vault, state.PRIVACY_CHANGED) or actions.running(ws):
            return
        erased = scrub.apply_journal(ws.vault, folder, despite_purge=True)
        privacy.replay_journal(ws.vault, folder, None)
        state.put(ws.vault, _APPLIED, marks)
    if erased:
        ws.prompts.notice("The vault's file held records that you had forgotten. They are erased again.")


def untold_conflicts(ws: Workspace, *, fleeting: bool) -> list[str]:
    """At the first command after one appears, and then once a week.

    A `fleeting` notice, as in the dashboard, may be missed, so the next command still gives its own.
    """
    if not (found := vault_folder.diverged(ws.settings.data_dir)):
        return []
    names, today = [path.name for path in found], ws.now().date()
    mark = f"{_TOLD} in passing" if fleeting else _TOLD
    day, told = state.get(ws.vault, mark, (str(date.min), []))
    if set(names) <= set(told) and abs(today - date.fromisoformat(day)) < _AGAIN_AFTER:
        return []
    with suppress(StorageError):
        state.put(ws.vault, mark, [str(today), names])
    return [f"{describe_conflicts(ws.settings.data_dir)} `aldus doctor` says what to do."]


def describe_conflicts(folder: Path) -> str:
    beside, logs = vault_folder.conflicts(folder), vault_folder.lost_logs(folder)
    replaced = [path for path in vault_folder.diverged(folder) if path not in beside + logs]
    sentences = {
        "Beside the vault is a conflict copy, which may hold changes that the vault lacks: {}.": beside,
        "Another program replaced the vault while it was open. What it held is kept as {}.": replaced,
        "Another program replaced the vault, and its last changes are not in the new file. "
        "They are in {}, which cannot be read without the old one.": logs,
    }
    return " ".join(text.format(_listed(paths, folder)) for text, paths in sentences.items() if paths)


def conflict_remedy(folder: Path) -> str:
    logs = vault_folder.lost_logs(folder)
    whole = [path for path in vault_folder.diverged(folder) if path not in logs and not path.name.endswith("-wal")]
    if not whole:
        return "Capture again what is missing, then delete the file. Keep the vault's folder out of file sync."
    return (
        f"To see how it differs, run `aldus restore {shlex.quote(str(whole[0]))}` and answer no. To keep both, run "
        "`aldus export > mine.json`, restore it, then `aldus import mine.json`. Delete both files afterwards."
    )


def _listed(paths: list[Path], folder: Path) -> str:
    names = ", ".join(str(path.relative_to(folder)) for path in paths[:_NAMED])
    return f"{names} and {len(paths) - _NAMED} more" if len(paths) > _NAMED else names


class DailyCopy:
    def __init__(self, ws: Workspace, vault: OpenVault) -> None:
        self._ws, self._vault = ws, vault
        self._tried: date | None = None

    def __call__(self) -> None:
        """The change is made, so nothing here may fail it. `doctor` gives the day of the last copy."""
        ws, today = self._ws, self._ws.now().date()
        if today == self._tried or vault_folder.daily_copy(ws.settings.data_dir, today).exists():
            return
        self._tried = today
        with suppress(AldusError, OSError):
            if self._vault.size() <= _SMALL_BYTES:
                from aldus_cli.store.backups import local_copies

                local_copies.keep_daily(ws)
            else:
                from aldus_cli.features.llm.queue import start_worker

                start_worker(ws, self._vault.key, str(today))
