"""The mirror: memories, decisions and thoughts as plain notes in a folder, both ways.

A fingerprint tells that neither side has changed, without opening a note or loading a record.
"""

import os
import shlex
import time
from dataclasses import replace
from hashlib import blake2s
from pathlib import Path

from aldus_cli.features.gate.approvals import Gate
from aldus_cli.features.gate.trust import only_the_user
from aldus_cli.features.notes.incomplete_notes import Doubts
from aldus_cli.features.notes.report import Health, Stopped, Synced
from aldus_cli.features.notes.sync import Run
from aldus_cli.model.errors import InvalidInput, Refused, StorageError
from aldus_cli.store import mirror, note_files, state
from aldus_cli.store.erasure.notes import erased
from aldus_cli.store.files import storage_errors
from aldus_cli.store.workspace import Feature, Workspace

# FAT keeps times to two seconds, so a file written twice within that can look unchanged.
_GRAIN_NS = 2_500_000_000


class Fingerprint:
    """Made before a run, so that whatever changes during the run is seen by the next."""

    def __init__(self, ws: Workspace, root: Path) -> None:
        self._ws, self._name = ws, f"mirror at rest {ws.settings.device}"
        self._latest = mirror.latest_changeset(ws.vault)
        files, self._is_recent = _files(root)
        # With the date, everything is read once a day, for a new release and for disks with wrong times.
        facts = str(root), files, str(ws.zone), str(ws.now().date()), sorted(erased(ws))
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


class Mirror(Feature):
    def folder(self) -> Path | None:
        """The one that this device keeps current."""
        return mirror.folder(self._ws)

    def sync(self, folder: str | Path | None = None, *, dry_run: bool = False, all_new: bool = False) -> Synced:
        """A folder that is named is made if need be, and remembered. `all_new` lifts the limit on new notes."""
        only_the_user(self._ws, "mirror the vault")
        with note_files.locked(self._ws):
            before = self.folder()
            root = before if folder is None else self._prepared(folder, dry_run=dry_run)
            if root is None:
                raise InvalidInput("No folder is mirrored yet. Name one: aldus mirror DIR")
            run = Run(self._ws, root, dry_run=dry_run)
            if folder is None and not run.has_a_mirror:
                raise Refused(
                    f"The mirror in {root} is missing or empty, so nothing was changed. "
                    f"Mount its disk, or write it anew: aldus mirror {shlex.quote(str(root))}"
                )
            return replace(run.sync(all_new=all_new), previous=str(before) if before not in (None, root) else None)

    def keep_current(self) -> Synced | None:
        """A run that nobody watches. It is None if the folder is away, or nothing has changed on either side."""
        if self.folder() is None:
            return None
        only_the_user(self._ws, "mirror the vault")
        with note_files.locked(self._ws):
            if (root := self.folder()) is None or (fingerprint := Fingerprint(self._ws, root)).is_unchanged():
                return None
            run = Run(self._ws, root, attended=False)
            if not run.has_a_mirror:
                return None
            done = run.sync()
            if run.is_at_rest:
                fingerprint.keep()
            return done

    def taken_in(self) -> dict[int, str]:
        """Run as `keep_current` does. Returns the words that came from the folder, by their record's id."""
        done = self.keep_current()
        return {one.id: one.text for one in done.taken if one.id} if done else {}

    def stop(self) -> Stopped:
        """The notes stay where they are."""
        only_the_user(self._ws, "stop the mirror")
        with note_files.locked(self._ws):
            folder = self.folder()
            mirror.set_folder(self._ws, None)
            Doubts(self._ws).close()
        return Stopped(str(folder) if folder else None)

    def health(self) -> Health | None:
        """It changes nothing."""
        if (root := self.folder()) is None:
            return None
        with note_files.locked(self._ws):
            return Run(self._ws, root, dry_run=True).health()

    def _prepared(self, folder: str | Path, *, dry_run: bool) -> Path:
        if not str(folder).strip():
            raise InvalidInput("The folder's name is empty.")
        with storage_errors(Path(folder)):
            try:
                root = Path(folder).expanduser().resolve()
            except (RuntimeError, ValueError):
                raise InvalidInput(f"{folder} does not lead to a folder.") from None
            if root.exists() and not root.is_dir():
                raise Refused(f"{root} is a file. Name a folder.")
            if root == self._ws.settings.data_dir.resolve():
                raise Refused(f"{root} holds the encrypted vault. Name another folder for the notes.")
            if not dry_run:
                root.mkdir(mode=0o700, parents=True, exist_ok=True)
                next(root.iterdir(), None)
        return root


def withdraw(ws: Workspace, changed: list[str]) -> None:
    """It is a whole run, so that an edit which a note holds is taken in before the note goes."""
    if (root := mirror.folder(ws)) is None or not (noted := mirror.privacy_of_noted(ws.vault, changed)):
        return
    private, last = {uuid for uuid, is_private in noted.items() if is_private}, ws.vault.last_command
    try:
        Mirror(ws).sync()
        left = _clear_trash(ws, note_files.NoteFiles(root), private)
    except (Refused, StorageError, OSError):
        if private:
            ws.prompts.notice(note_files.out_of_reach(root))
        return
    finally:
        ws.vault.last_command = last
    for path in left:
        ws.prompts.notice(
            f"{root / path} is a note of a private record, with changes that are not in the vault. Remove it."
        )


def _clear_trash(ws: Workspace, files: note_files.NoteFiles, private: set[str]) -> list[str]:
    """Returns the notes that are left elsewhere."""
    with note_files.locked(ws):
        notes = files.listing(with_trash=True).notes
        left = [path for path, content in notes.items() if note_files.owner(content)[1] in private]
        for path in (path for path in left if path.startswith(".trash/")):
            files.remove(path, None)
    return [path for path in left if not path.startswith(".trash/")]
