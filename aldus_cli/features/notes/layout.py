"""Where each note and index belongs and what it should hold, for the mirror and for an export. It touches no disk."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from aldus_cli.features.notes import file_names, indexes
from aldus_cli.features.notes.contents import ARCHIVE, CONCEPTS, GLOBAL, Contents, Noted, folder_of
from aldus_cli.features.notes.note import (
    OWN,
    USERS_PLACE,
    Note,
    Page,
    Stamp,
    Value,
    fixed_digest,
    render,
    spelled,
    text_digest,
)
from aldus_cli.features.notes.survey import Survey
from aldus_cli.model.records import Record
from aldus_cli.store.note_files import folded, place
from aldus_cli.store.workspace import Workspace


@dataclass(frozen=True)
class Wanted:
    key: str
    path: str
    present: Note | None
    text: str | None  # None when the present file says it already, however it is spelled
    stamp: str = ""  # an index has none


class Layout:
    def __init__(self, library: Contents, found: Survey, left_out: frozenset[str] = frozenset()) -> None:
        """`left_out` are the records whose notes are not to be written for now."""
        self._library, self._found = library, found
        listing = found.listing
        self._names = file_names.Names([*listing.notes, *listing.closed], listing.folders)
        self._records = [record for record in library.records if record.uuid not in left_out]
        self._paths: dict[str, str] = {}
        self._lists: dict[str, set[str]] = defaultdict(set)  # the keys of what each index lists
        self._labels: dict[str, str] = {}
        self._takes_notes: dict[str, bool] = {}
        self._lived_in = {up for path in found.foreign for up in file_names.ancestors(file_names.parent(path))}
        self._folder_index(self._names.folder(GLOBAL))
        for record in self._records:
            self._place(record)
        self._stems = Counter(folded(file_names.stem(path)) for path in (*self._paths.values(), *found.foreign))

    def notes(self) -> Iterator[Wanted]:
        return (self._note(record) for record in self._records if record.uuid not in self._found.held)

    def indexes(self) -> Iterator[Wanted]:
        """One that is no longer needed stays, with an empty list, if the user has written in it."""
        written_in = [key for key, note in self._found.indexes.items() if not indexes.is_bare(note.page)]
        return (self._index(key) for key in dict.fromkeys([*self._labels, *written_in]) if key not in self._found.held)

    def _place(self, record: Noted) -> None:
        folder, note = self._names.folder(folder_of(record)), self._found.notes.get(record.uuid)
        if record.uuid in self._found.held:
            path = self._found.held[record.uuid]
        elif note and _stays(note, record):
            path = note.path
        else:
            path = self._names.for_note(folder, record.text, record.id, note.path if note else None)
        self._paths[record.uuid] = path
        self._lists[self._folder_index(folder)].add(record.uuid)
        for concept in self._library.concepts[record.uuid]:
            if (key := indexes.of_concept(concept)) not in self._labels:
                self._add_index(key, self._names.folder(CONCEPTS), concept, concept)
                self._lists[self._folder_index(self._names.folder(CONCEPTS))].add(key)
            self._lists[key].add(record.uuid)

    def _folder_index(self, folder: str) -> str:
        if (key := indexes.of_folder(folder)) not in self._labels:
            self._add_index(key, folder, "Index", folder.rpartition("/")[2])
            if folded(folder.partition("/")[0]) not in (ARCHIVE, folded(CONCEPTS)):
                self._takes_notes[key] = folder not in self._lived_in
            if folder:
                self._lists[self._folder_index(file_names.parent(folder))].add(key)
        return key

    def _add_index(self, key: str, folder: str, title: str, label: str) -> None:
        present = self._found.indexes.get(key)
        self._paths[key] = (
            present.path if present else self._found.held.get(key) or self._names.for_index(folder, title)
        )
        self._labels[key] = label

    def _link(self, key: str) -> str:
        if not (path := self._paths.get(key)):
            return ""
        if key in self._labels or self._stems[folded(file_names.stem(path))] > 1:
            return f"[[{path[:-3]}|{self._labels.get(key) or file_names.stem(path)}]]"
        return f"[[{file_names.stem(path)}]]"

    def _note(self, record: Noted) -> Wanted:
        path, note = self._paths[record.uuid], self._found.notes.get(record.uuid)
        values = self._library.values(record, self._link, lambda name: self._link(indexes.of_concept(name)))
        values = {key: list(filter(None, value)) if isinstance(value, list) else value for key, value in values.items()}
        values = {key: value for key, value in values.items() if value != []}
        where = place(path)
        if note and _stays(note, record):
            # Left as it was, so that a mere rename is no reason to write.
            where = note.stamp.place
        stamp = Stamp(text_digest(record.text), "1" if values["pinned"] else "0", fixed_digest(values), where)
        values["aldus_sync"] = str(stamp)
        if note and not note.is_void and _holds(note.page, values, OWN) and text_digest(note.page.body) == stamp.text:
            return Wanted(record.uuid, path, note, None, str(stamp))
        like = note or self._other_version(record)
        text = render(values, like.extra(values) if like else "", record.text, like.page if like else Page())
        return Wanted(record.uuid, path, note, text, str(stamp))

    def _other_version(self, record: Noted) -> Note | None:
        """The user's own keys go with a statement from version to version."""
        others = (*self._library.earlier.get(record.uuid, ()), *self._library.later.get(record.uuid, ()))
        return next(filter(None, map(self._found.notes.get, others)), None)

    def _index(self, key: str) -> Wanted:
        present = self._found.indexes.get(key)
        page = present.page if present else Page()
        values: dict[str, Value] = {"aldus_index": key}
        if key in self._takes_notes:
            values["takes_notes"] = bool(page.flag("takes_notes")) if page.values else self._takes_notes[key]
        listed = sorted(self._lists.get(key, ()), key=lambda one: (one not in self._labels, folded(self._paths[one])))
        body = indexes.body([self._link(one) for one in listed], page)
        is_current = present and not present.is_void and _holds(page, values, indexes.KEYS) and page.body == body
        text = None if is_current else render(values, indexes.extra(page), body, page)
        return Wanted(key, present.path if present else self._paths[key], present, text)


def _stays(note: Note, record: Noted) -> bool:
    """A name or a place that the user chose is kept, until the note has to enter or leave the archive."""
    is_users = note.stamp.place == USERS_PLACE or note.stamp.place != place(note.path)
    if note.is_void and not note.page.values:
        return False
    was_open = note.page.text("state") in ("", "active", "candidate", "open", "explored") or note.is_adopted
    return is_users and was_open == record.is_open


def _holds(page: Page, values: Mapping[str, Value], keys: tuple[str, ...]) -> bool:
    return all((page.values.get(key) or "") == spelled(values.get(key, "")) for key in keys)


def exported_notes(ws: Workspace, records: Sequence[Record]) -> Iterator[tuple[str, str]]:
    """The relative POSIX path and the text of each note and index, for the memories, decisions and thoughts."""
    library = Contents(ws, records)
    layout = Layout(library, Survey())
    wanted = chain(layout.notes(), layout.indexes()) if library.records else ()
    return ((one.path, one.text or "") for one in wanted)
