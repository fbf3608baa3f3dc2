"""Bringing the files in line with the layout. A file that cannot be written is reported, and the rest go on."""

import errno
import os
from collections.abc import Callable, Mapping

from aldus_cli.features.erasure.note_files import Changed, NoteFiles, place
from aldus_cli.features.notes import indexes
from aldus_cli.features.notes.layout import Layout, Wanted
from aldus_cli.features.notes.notes import Note
from aldus_cli.features.notes.report import Problem
from aldus_cli.features.notes.survey import Survey
from aldus_cli.store.files import disk_full
from aldus_cli.store.mirror import Entry


class Writer:
    def __init__(self, files: NoteFiles, found: Survey, *, dry_run: bool) -> None:
        self._files, self._found, self._dry_run = files, found, dry_run
        self.written = self.removed = self.tried = 0

    def remove(self, note: Note) -> bool:
        is_done = self._tried(note.path, lambda: self._files.remove(note.path, note.content))
        self.removed += is_done
        return is_done

    def write(self, layout: Layout, before: Mapping[str, Entry]) -> dict[str, Entry]:
        """Returns the notes that are in the folder afterwards."""
        entries = {}
        for wanted in layout.notes():
            if self._put(wanted):
                entries[wanted.key] = Entry(place(wanted.path), wanted.stamp)
            elif wanted.present and wanted.key in before:
                entries[wanted.key] = before[wanted.key]
        needed = {wanted.key: wanted for wanted in layout.indexes()}
        for wanted in needed.values():
            self._put(wanted)
        for key in self._found.indexes.keys() - needed.keys():
            self.remove(self._found.indexes[key])
        if not self._found.indexes and not os.path.lexists(self._files.root / indexes.BASE_NAME):
            self._put(Wanted("", indexes.BASE_NAME, None, indexes.BASE))
        return entries

    def _put(self, wanted: Wanted) -> bool:
        if wanted.present and wanted.text is None and wanted.present.path == wanted.path:
            return True
        is_done = self._tried(wanted.path, lambda: self._write(wanted))
        self.written += is_done
        return is_done

    def _write(self, wanted: Wanted) -> None:
        present, content = wanted.present, (wanted.text or "").encode(errors="replace")
        if present is None:
            self._files.create(wanted.path, content)
            return
        if wanted.text is not None:
            self._files.replace(present.path, present.content, content)
        if present.path != wanted.path:
            self._files.move(present.path, wanted.path)

    def _tried(self, path: str, step: Callable[[], None]) -> bool:
        self.tried += 1
        try:
            if not self._dry_run:
                step()
        except Changed:
            self._found.problems.append(Problem(path, "It changed just now. The next run takes that in."))
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise disk_full(self._files.root) from None
            self._found.problems.append(Problem(path, f"It cannot be written: {error.strerror}."))
        else:
            return True
        return False
