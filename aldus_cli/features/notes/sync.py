"""One run: read the folder, take in what the user did there, then write what the vault holds.

A file that cannot be written is reported, and the rest go on.
"""

import errno
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from aldus_cli.features.notes import contents, edits, indexes, new_notes
from aldus_cli.features.notes.contents import Contents, Noted
from aldus_cli.features.notes.incomplete_notes import Doubts
from aldus_cli.features.notes.layout import Layout, Wanted
from aldus_cli.features.notes.note import Note
from aldus_cli.features.notes.report import Health, Problem, Synced, Taken
from aldus_cli.features.notes.survey import Survey, survey
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import mirror
from aldus_cli.store.changes import DryRun
from aldus_cli.store.erasure import notes
from aldus_cli.store.files import disk_full, storage_errors
from aldus_cli.store.mirror import Entry
from aldus_cli.store.note_files import Changed, Listing, NoteFiles, place
from aldus_cli.store.workspace import Workspace

_ARRIVING_SECONDS = 240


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


class Run:
    def __init__(self, ws: Workspace, root: Path, *, dry_run: bool = False, attended: bool = True) -> None:
        self._attended = attended
        self.is_at_rest = False  # the sync found nothing to do, now or later
        self._ws, self._files, self._dry_run = ws, NoteFiles(root), dry_run
        self._is_remembered = mirror.folder(ws) == root
        self._entries = mirror.entries(ws) if self._is_remembered else {}
        self._erased = notes.erased(ws)
        self._found = survey(self._files.listing() if _is_there(root) else Listing(), self._entries, self._is_fresh)

    @property
    def has_a_mirror(self) -> bool:
        return self._found.has_a_mirror

    def health(self) -> Health:
        found, records = self._found, contents.load(self._ws)
        count = len(found.notes)
        with self._transaction():
            doubts = Doubts(self._ws)
            edits.hold_incomplete(found, records, doubts, attended=False)
            list(new_notes.whole(found, new_notes.find(found), doubts, attended=False))
        for uuid in self._erased & {*found.notes, *found.held}:
            path = found.held.get(uuid) or found.notes[uuid].path
            found.hold(uuid, path, "Its record was forgotten. `aldus mirror` removes it.")
        self._leaving(records)
        return Health(str(self._files.root), self.has_a_mirror, count, tuple(found.problems))

    def sync(self, *, all_new: bool = False) -> Synced:
        ws, swept = self._ws, self._sweep()
        with self._transaction():
            if not self._is_remembered:
                mirror.set_folder(ws, self._files.root)
            taken, gone, records = self._take_in(all_new)
            shown = Contents(ws, ONLOOKER.among(records.values()))
            leaving = self._leaving(records)
        found, writer = self._found, Writer(self._files, self._found, dry_run=self._dry_run)
        known = self._entries if self._dry_run else mirror.entries(ws)
        staying = {uuid for uuid, note in leaving if not writer.remove(note)} | set(found.held)
        entries = writer.write(Layout(shown, found, frozenset(gone.waiting) | self._shut_out(shown)), known)
        if not self._dry_run:
            mirror.save(ws, {uuid: known[uuid] for uuid in staying & known.keys()} | gone.waiting | entries)
        self.is_at_rest = not (taken or swept or writer.tried or found.is_arriving)
        return Synced(
            folder=str(self._files.root),
            notes=len(entries),
            written=writer.written,
            removed=writer.removed + swept,
            taken=tuple(map(_unnumbered, taken) if self._dry_run else taken),
            problems=tuple(found.problems),
            restored=gone.restored,
            dry_run=self._dry_run,
        )

    def _sweep(self) -> int:
        """Erased records go before anything is taken in. Returns how many notes they had."""
        listing = self._found.listing
        doomed = self._erased & {*self._found.notes, *self._found.held}
        if self._dry_run:
            for uuid in doomed:
                self._found.notes.pop(uuid, None)
        elif doomed or listing.drafts or self._erased & self._entries.keys():
            with storage_errors(self._files.root):
                notes.sweep(self._ws, self._files, self._erased)
            self._found = survey(self._files.listing(), self._entries, self._is_fresh)
        return len(doomed)

    def _take_in(self, all_new: bool) -> tuple[list[Taken], edits.Removals, dict[str, Noted]]:
        ws, found, records = self._ws, self._found, contents.load(self._ws)
        doubts = Doubts(ws)
        edits.hold_incomplete(found, records, doubts, attended=self._attended)
        gone = edits.take_in_removals(ws, found, records, self._entries)
        taken = [*gone.taken, *edits.take_in_edits(ws, found, records)]
        # Their notes have passed to a later version or are to be written again. A kill must not make that a removal.
        mirror.drop(ws, self._entries.keys() & records.keys() - {*found.notes, *found.held, *gone.waiting})
        new = new_notes.whole(found, new_notes.find(found, however_many=all_new), doubts, attended=self._attended)
        taken += new_notes.take_in(ws, found, list(new))
        doubts.close()
        return [*taken, *doubts.taken], gone, contents.load(ws) if taken else records

    def _is_fresh(self, path: str) -> bool:
        with suppress(OSError):
            return abs(time.time() - (self._files.root / path).lstat().st_mtime) < _ARRIVING_SECONDS
        return True

    def _leaving(self, records: dict[str, Noted]) -> list[tuple[str, Note]]:
        """The notes of records that are private, deleted or of another type now. Those of unknown ones are held."""
        found, leaving = self._found, []
        known = records.keys() | mirror.existing(self._ws.vault, found.notes.keys() - records.keys())
        for uuid, path in list(found.held.items()):
            if uuid in records and not ONLOOKER.allows(records[uuid]) and path in found.listing.notes:
                found.write_again(uuid, path)
        for uuid, note in list(found.notes.items()):
            if uuid in records and ONLOOKER.allows(records[uuid]):
                continue
            if uuid not in known:
                why = "This vault has no record with its id. Remove it, or its aldus_id line to make it a new note."
                found.hold(uuid, note.path, why)
            elif uuid not in records and note.is_edited and note.page.body:
                why = "It was edited, but its record is gone. Remove it, or move its words into a new note."
                found.hold(uuid, note.path, why)
            else:
                unedited = (copy for copy in found.copies.get(uuid, ()) if not copy.is_edited)
                leaving += [(uuid, one) for one in (note, *unedited)]
        return leaving

    def _shut_out(self, shown: Contents) -> frozenset[str]:
        """The records whose folder is a link or cannot be read."""
        found = self._found
        folders = {record.uuid: contents.folder_of(record) for record in shown.records} if found.listing.closed else {}
        closed = {folder for folder in set(folders.values()) if found.is_closed(folder)}
        why = "It lies behind a link or cannot be read, so its notes are left out."
        found.problems += [Problem(folder, why) for folder in sorted(closed)]
        return frozenset(uuid for uuid, folder in folders.items() if folder in closed)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """A dry run does the same work, and rolls it back."""
        last = self._ws.vault.last_command
        with suppress(DryRun), self._ws.vault.transaction():
            yield
            if self._dry_run:
                self._ws.vault.last_command = last
                raise DryRun


def _is_there(root: Path) -> bool:
    with suppress(OSError):
        return root.is_dir()
    return False


def _unnumbered(taken: Taken) -> Taken:
    is_new = taken.what in ("added", "edited", "waiting", "conflict")
    return replace(taken, id=None if is_new else taken.id, asked=None)
