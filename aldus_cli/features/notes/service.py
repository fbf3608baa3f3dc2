"""Memories, decisions and thoughts as plain notes in a folder, both ways."""

import shlex
from dataclasses import replace
from pathlib import Path

from aldus_cli.features.erasure import note_files
from aldus_cli.features.gate.trust import only_the_user
from aldus_cli.features.notes.doubts import Doubts
from aldus_cli.features.notes.report import Health, Stopped, Synced
from aldus_cli.features.notes.rest import Fingerprint
from aldus_cli.features.notes.syncing import Run
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.store import mirror
from aldus_cli.store.files import storage_errors
from aldus_cli.store.workspace import Feature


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
