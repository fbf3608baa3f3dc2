"""Telling the user of files that may hold changes which the vault lacks."""

import shlex
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from aldus_cli.model.errors import StorageError
from aldus_cli.store import copies, state
from aldus_cli.store.workspace import Workspace

_TOLD = "copies told"
_AGAIN_AFTER = timedelta(days=7)
_NAMED = 5


def untold(ws: Workspace) -> list[str]:
    """At the first command after one appears, and then once a week."""
    if not (found := copies.diverged(ws.settings.data_dir)):
        return []
    names, today = [path.name for path in found], ws.now().date()
    day, told = state.get(ws.vault, _TOLD, (str(date.min), []))
    if set(names) <= set(told) and abs(today - date.fromisoformat(day)) < _AGAIN_AFTER:
        return []
    with suppress(StorageError):
        state.put(ws.vault, _TOLD, [str(today), names])
    return [f"{described(ws.settings.data_dir)} `aldus doctor` says what to do."]


def described(folder: Path) -> str:
    beside, logs = copies.conflicts(folder), copies.lost_logs(folder)
    replaced = [path for path in copies.diverged(folder) if path not in beside + logs]
    sentences = {
        "Beside the vault is a conflict copy, which may hold changes that the vault lacks: {}.": beside,
        "Another program replaced the vault while it was open. What it held is kept as {}.": replaced,
        "Another program replaced the vault, and its last changes are not in the new file. "
        "They are in {}, which cannot be read without the old one.": logs,
    }
    return " ".join(text.format(_listed(paths, folder)) for text, paths in sentences.items() if paths)


def remedy(folder: Path) -> str:
    logs = copies.lost_logs(folder)
    whole = [path for path in copies.diverged(folder) if path not in logs and not path.name.endswith("-wal")]
    if not whole:
        return "Capture again what is missing, then delete the file. Keep the vault's folder out of file sync."
    return (
        f"To see how it differs, run `aldus restore {shlex.quote(str(whole[0]))}` and answer no. To keep both, run "
        "`aldus export > mine.json`, restore it, then `aldus import mine.json`. Delete both files afterwards."
    )


def _listed(paths: list[Path], folder: Path) -> str:
    names = ", ".join(str(path.relative_to(folder)) for path in paths[:_NAMED])
    return f"{names} and {len(paths) - _NAMED} more" if len(paths) > _NAMED else names
