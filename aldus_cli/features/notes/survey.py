"""What is in the folder, and whose each file is."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from aldus_cli.features.notes import file_names, incomplete_notes, indexes
from aldus_cli.features.notes.contents import CONCEPTS
from aldus_cli.features.notes.note import Broken, Incomplete, Note, Page, Stamp, parse
from aldus_cli.features.notes.report import Problem
from aldus_cli.store.mirror import Entry
from aldus_cli.store.note_files import END, Listing, folded, owner, place

_UUID_LENGTH = 36


@dataclass
class Survey:
    listing: Listing = field(default_factory=Listing)
    notes: dict[str, Note] = field(default_factory=dict)  # by the record's UUID
    indexes: dict[str, Note] = field(default_factory=dict)  # by key
    held: dict[str, str] = field(default_factory=dict)  # the paths of notes and indexes to leave as they are
    copies: dict[str, list[Note]] = field(default_factory=lambda: defaultdict(list))
    foreign: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    incomplete: dict[str, Problem] = field(default_factory=dict)  # those of the held notes that are plainly not whole
    is_arriving: bool = False  # some file is given time, so a later run has work even if nothing changes

    @property
    def has_a_mirror(self) -> bool:
        return bool(self.notes or self.indexes or self.held)

    def hold(self, key: str, path: str, why: str) -> None:
        self.notes.pop(key, None)
        self.held.setdefault(key, path)
        self.problems.append(Problem(path, why))

    def write_again(self, key: str, path: str) -> None:
        """Let the record's note take the place of the file, whatever that holds."""
        self.held.pop(key, None)
        self.problems = [problem for problem in self.problems if problem.path != path]
        content = self.listing.notes[path]
        note = Note(path, content, Page(), Stamp())
        with suppress(Broken):
            note = _read(path, content, None)
        self.notes[key] = replace(note, is_void=True)

    def is_closed(self, folder: str) -> bool:
        """Whether it lies behind a link, or cannot be read."""
        return not {folded(path) for path in self.listing.closed}.isdisjoint(file_names.ancestors(folded(folder)))


def survey(listing: Listing, ledger: Mapping[str, Entry], is_fresh: Callable[[str], bool]) -> Survey:
    """`is_fresh` says whether a file was written so lately that more of it may be on its way."""
    found = Survey(listing)
    claims: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path, content in listing.notes.items():
        claims[_owner(path, content, is_known=bool(ledger))].append(path)
    absent = {entry.place: uuid for uuid, entry in ledger.items() if ("id", uuid) not in claims}
    for path in claims.pop(("", ""), []):
        # A note that has lost its front matter is known by where it lies.
        (claims["id", absent[place(path)]] if place(path) in absent else found.foreign).append(path)
    for (kind, key), paths in claims.items():
        _settle(found, kind, key, paths, ledger.get(key))
    _wait_or_mend(found, is_fresh)
    for path in (path for path in listing.closed if place(path) in absent):
        found.hold(absent[place(path)], path, "It is a link, or cannot be read. Put the note back, or remove it.")
    return found


def _owner(path: str, content: bytes, *, is_known: bool) -> tuple[str, str]:
    """A file that is cut in or before its id must not pass for another's."""
    kind, key = owner(content)
    if not kind and is_known and (indexes.is_stub(content) or not content):
        if file_names.stem(path) == "Index":
            return "index", indexes.of_folder(file_names.parent(path))
        if content and folded(file_names.parent(path)) == folded(CONCEPTS):
            return "index", indexes.of_concept(file_names.stem(path))
    return ("", "") if kind == "id" and len(key) < _UUID_LENGTH else (kind, key)


def _wait_or_mend(found: Survey, is_fresh: Callable[[str], bool]) -> None:
    """An empty note and an index without its end hold nothing to ask about, so they are written again in time."""
    empty = [(key, note) for key, note in found.notes.items() if not note.content]
    endless = [(key, note) for key, note in found.indexes.items() if END not in note.page.body]
    for key, note in (*empty, *endless):
        if is_fresh(note.path):
            found.indexes.pop(key, None)
            found.hold(key, note.path, "It may still be arriving. If it stays as it is, it is written again.")
            found.is_arriving = True
        else:
            note.page, note.is_void = indexes.without_stump(note.page), True


def _settle(found: Survey, kind: str, key: str, paths: list[str], entry: Entry | None) -> None:
    """Of several files with one id, the note is the one that lies where Aldus last saw or put it."""

    def rank(path: str) -> tuple[bool, bool, int, str]:
        is_stamped_so = place(path).encode() in found.listing.notes[path]
        return not (entry and entry.place == place(path)), not is_stamped_so, len(path), path

    def is_leftover(path: str) -> bool:
        return incomplete_notes.is_leftover(path) and all(rank(path)[:2])

    first, *others = sorted(paths, key=lambda path: (is_leftover(path), rank(path))) if len(paths) > 1 else paths
    if kind == "id" and is_leftover(first):
        found.hold(key, first, "It is a sync tool's copy, and the note itself is missing. Rename it, or remove it.")
        return
    for path in [first, *others]:
        content = found.listing.notes[path]
        try:
            is_stub = kind == "index" and indexes.is_stub(content)
            note = Note(path, content, Page(), Stamp()) if is_stub else _read(path, content, entry)
        except Broken as error:
            why = f"{error}. Mend it, or remove it."
            found.hold(key, path, why) if path == first else found.problems.append(Problem(path, why))
            if path == first and isinstance(error, Incomplete):
                found.incomplete[key] = Problem(path, str(error))
            continue
        if path == first:
            (found.notes if kind == "id" else found.indexes)[key] = note
        else:
            found.copies[key].append(note)
            fix = "Remove it, or its aldus_id line to make it a new note" if kind == "id" else "Remove it"
            found.problems.append(Problem(path, f"It is a duplicate: it has the same id as {first}. {fix}."))


def _read(path: str, content: bytes, entry: Entry | None) -> Note:
    page = parse(content)
    stamp = Stamp.read(page.text("aldus_sync")) or (entry and Stamp.read(entry.stamp)) or Stamp()
    return Note(path, content, page, stamp, is_adopted=not {"aldus_id", "aldus_sync"} & set(page.values))
