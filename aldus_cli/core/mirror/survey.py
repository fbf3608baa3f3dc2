"""What is in the folder, and whose each file is."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from aldus_cli.core.erasure.note_files import Listing, folded, owner, place
from aldus_cli.core.mirror import front, names
from aldus_cli.core.mirror.ledger import Entry
from aldus_cli.core.mirror.notes import Note, Stamp
from aldus_cli.core.mirror.report import Problem


@dataclass
class Survey:
    listing: Listing = field(default_factory=Listing)
    notes: dict[str, Note] = field(default_factory=dict)  # by the record's UUID
    indexes: dict[str, Note] = field(default_factory=dict)  # by key
    held: dict[str, str] = field(default_factory=dict)  # the paths of notes and indexes to leave as they are
    copies: dict[str, list[Note]] = field(default_factory=lambda: defaultdict(list))
    foreign: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def has_a_mirror(self) -> bool:
        return bool(self.notes or self.indexes or self.held)

    def hold(self, key: str, path: str, why: str) -> None:
        self.notes.pop(key, None)
        self.held.setdefault(key, path)
        self.problems.append(Problem(path, why))

    def is_closed(self, folder: str) -> bool:
        """Whether it lies behind a link, or cannot be read."""
        return not {folded(path) for path in self.listing.closed}.isdisjoint(names.ancestors(folded(folder)))


def survey(listing: Listing, ledger: Mapping[str, Entry]) -> Survey:
    found = Survey(listing)
    claims: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path, content in listing.notes.items():
        claims[owner(content)].append(path)
    absent = {entry.place: uuid for uuid, entry in ledger.items() if ("id", uuid) not in claims}
    for path in claims.pop(("", ""), []):
        # A note that has lost its front matter is known by where it lies.
        (claims["id", absent[place(path)]] if place(path) in absent else found.foreign).append(path)
    for (kind, key), paths in claims.items():
        _settle(found, kind, key, paths, ledger.get(key))
    for path in (path for path in listing.closed if place(path) in absent):
        found.hold(absent[place(path)], path, "It is a link, or cannot be read. Put the note back, or remove it.")
    return found


def _settle(found: Survey, kind: str, key: str, paths: list[str], entry: Entry | None) -> None:
    """Of several files with one id, the note is the one that lies where Aldus last saw or put it."""

    def rank(path: str) -> tuple[bool, bool, int, str]:
        is_stamped_so = place(path).encode() in found.listing.notes[path]
        return not (entry and entry.place == place(path)), not is_stamped_so, len(path), path

    first, *others = sorted(paths, key=rank) if len(paths) > 1 else paths
    for path in [first, *others]:
        try:
            note = _read(path, found.listing.notes[path], entry)
        except front.Broken as error:
            why = f"{error}. Mend it, or remove it."
            found.hold(key, path, why) if path == first else found.problems.append(Problem(path, why))
            continue
        if path == first:
            (found.notes if kind == "id" else found.indexes)[key] = note
        else:
            found.copies[key].append(note)
            fix = "Remove it, or its aldus_id line to make it a new note" if kind == "id" else "Remove it"
            found.problems.append(Problem(path, f"It is a duplicate: it has the same id as {first}. {fix}."))


def _read(path: str, content: bytes, entry: Entry | None) -> Note:
    page = front.parse(content)
    stamp = Stamp.read(page.text("aldus_sync")) or (entry and Stamp.read(entry.stamp)) or Stamp()
    return Note(path, content, page, stamp, is_adopted=not {"aldus_id", "aldus_sync"} & set(page.values))
