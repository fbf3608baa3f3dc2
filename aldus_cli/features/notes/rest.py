"""Whether both sides are as the last run left them, told without opening a note or loading a record."""

import os
import time
from hashlib import blake2s
from pathlib import Path

from aldus_cli.features.erasure import mirrored
from aldus_cli.features.gate.service import Gate
from aldus_cli.store import mirror, state
from aldus_cli.store.workspace import Workspace

# FAT keeps times to two seconds, so a file written twice within that can look unchanged.
_GRAIN_NS = 2_500_000_000


class Fingerprint:
    """Made before a run, so that whatever changes during the run is seen by the next."""

    def __init__(self, ws: Workspace, root: Path) -> None:
        self._ws, self._name = ws, f"mirror at rest {ws.settings.device}"
        self._latest = mirror.latest_changeset(ws.vault)
        files, self._is_recent = _files(root)
        # With the date, everything is read once a day, for a new release and for disks with wrong times.
        facts = str(root), files, str(ws.zone), str(ws.now().date()), sorted(mirrored.erased(ws))
        self._mark = blake2s(ascii((facts, _waiting(ws))).encode()).hexdigest()

    def is_unchanged(self) -> bool:
        vault = self._ws.vault
        mark, seen = state.get(vault, self._name, (None, None))
        return mark == self._mark and not mirror.may_differ_since(vault, seen)

    def keep(self) -> None:
        """After a run that found nothing to do."""
        if not self._is_recent:
            state.put(self._ws.vault, self._name, (self._mark, self._latest))


def _waiting(ws: Workspace) -> list[int | None]:
    """A proposal to archive can be rejected or expire without a changeset, and its note then comes back."""
    if not mirror.has_asked(ws):
        return []
    return [action.id for action in Gate(ws).waiting()]


def _files(root: Path) -> tuple[str, bool]:
    """A hash of every name, size and time, and whether any time is too near to rely on.

    A sync tool can set a file's modification time back, but not its inode's change time.
    """
    now, lines, folders, is_recent = time.time_ns(), [], [str(root)], False
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if entry.name.startswith(".") and not entry.name.endswith(".draft"):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                        lines.append(entry.path)
                    elif entry.is_symlink() or entry.name.lower().endswith((".md", ".draft")):
                        found = entry.stat(follow_symlinks=False)
                        written, changed = found.st_mtime_ns, found.st_ctime_ns
                        lines.append(f"{entry.path} {found.st_size} {written} {changed}")
                        is_recent = is_recent or abs(now - written) < _GRAIN_NS or abs(now - changed) < _GRAIN_NS
        except OSError as error:
            lines.append(str(error))
    return blake2s(os.fsencode("\0".join(sorted(lines)))).hexdigest(), is_recent
