"""Which of the user's own notes are meant as memories, and making them so."""

import re
from collections.abc import Iterator
from dataclasses import replace

from aldus_cli.features.memory.memories import Memories
from aldus_cli.features.notes import file_names, incomplete_notes, indexes
from aldus_cli.features.notes.contents import PROJECTS, SUBJECTS
from aldus_cli.features.notes.edits import REASON
from aldus_cli.features.notes.incomplete_notes import MAY_BE_CUT, Doubts, advice, pass_on
from aldus_cli.features.notes.note import USERS_PLACE, Broken, Note, Stamp, check_whole, parse, text_digest
from aldus_cli.features.notes.report import Problem, Taken
from aldus_cli.features.notes.survey import Survey
from aldus_cli.features.records import memory_gate
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Memory, MemoryKind, MemoryState
from aldus_cli.model.text import is_blank
from aldus_cli.store import mirror, projects
from aldus_cli.store.note_files import folded, place
from aldus_cli.store.workspace import Workspace

MOST_AT_ONCE, LONGEST = 25, 2000
_ASKS = re.compile(rb"""(?m)^aldus:[ \t]*["']?memory\b""")
_OTHER_KIND_OF_FILE = re.compile(r"(?i)(?:^|/)(?:_?templates?|模板)(?:/|\.md$)|(?:^|/)readme\.md$|\.excalidraw\.md$")
_DATED = re.compile(
    r"[0-9]{4}(?:[-_. 年]?[0-9]{1,2}[-_. 月]?[0-9]{2}|-W?[0-9]{2}|年[0-9]+月)|[0-9]{2}[-.][0-9]{2}[-.][0-9]{4}"
)
_TEMPLATE = re.compile(r"\{\{ ?(?:date|time|title)\b|<%[ *_-]")
_UNNAMED = re.compile(r"(?:Untitled|未命名)(?: [0-9]+)?")
_KINDS = {folded(subject): kind for kind, subject in SUBJECTS.items()}


def find(found: Survey, *, however_many: bool = False) -> list[Note]:
    notes = [note for path in found.foreign if (note := _meant(found, path))]
    if len(notes) <= MOST_AT_ONCE or however_many:
        return notes
    why = f"{len(notes)} new notes came at once, so none was taken in. If each is a memory: aldus mirror --all-new"
    found.problems.append(Problem(file_names.parent(notes[0].path) or ".", why))
    return []


def whole(found: Survey, notes: list[Note], doubts: Doubts, *, attended: bool) -> Iterator[Note]:
    for note in notes:
        answer = doubts.about_words(note, None, attended=attended)
        if answer == "note":
            yield note
        elif answer is None:
            found.problems.append(Problem(note.path, advice(MAY_BE_CUT, answer)))


def take_in(ws: Workspace, found: Survey, notes: list[Note]) -> Iterator[Taken]:
    known = memory_gate.Beliefs(ws)
    for note in notes:
        try:
            memory = _remember(ws, known, note)
        except (Refused, InvalidInput) as error:
            found.problems.append(Problem(note.path, str(error)))
            continue
        found.foreign.remove(note.path)
        found.notes[memory.uuid] = note
        yield Taken("added" if memory.state == MemoryState.ACTIVE else "waiting", memory.id, memory.text)


def _meant(found: Survey, path: str) -> Note | None:
    content = found.listing.notes[path]
    is_invited = _takes_notes(found, file_names.parent(path)) and not _DATED.match(file_names.stem(path))
    if (
        _OTHER_KIND_OF_FILE.search(path)
        or incomplete_notes.is_leftover(path)
        or not (is_invited or _ASKS.search(content))
    ):
        return None
    try:
        page = parse(content)
        check_whole(page.body)
    except Broken as error:
        found.problems.append(Problem(path, f"{error}, so it was not taken in. Mend it, or move it."))
        return None
    asks = page.text("aldus") == "memory"
    is_declined = page.flag("aldus") is False or page.flag("private")
    if is_declined or is_blank(page.body) or _TEMPLATE.search(page.body) or not (asks or is_invited):
        return None
    if len(page.body) > LONGEST and not asks:
        why = "It is too long for one memory. Try `aldus learn` on it, or give it the property `aldus: false`."
        found.problems.append(Problem(path, why))
        return None
    where = place(path) if _UNNAMED.fullmatch(file_names.stem(path)) else USERS_PLACE
    return Note(
        path, content, page, Stamp(text_digest(page.body), place=where), is_adopted="aldus_sync" not in page.values
    )


def _takes_notes(found: Survey, folder: str) -> bool:
    """As the nearest index says. The top one speaks for no folder but its own."""
    for above in file_names.ancestors(folder)[: -1 if folder else None]:
        if index := found.indexes.get(indexes.of_folder(above)):
            return bool(index.page.flag("takes_notes"))
    return False


def _remember(ws: Workspace, known: memory_gate.Beliefs, note: Note) -> Memory:
    text = note.page.body
    with ws.change("remembered") as changes:
        changes.reason = REASON
        draft = Memories(ws).draft(text, kind=_kind(note), project=_project(ws, note) or "none")
        memory = replace(draft, text=text, pinned=bool(note.page.flag("pinned")))
        if (same := known.same_as(memory)) and same.is_open:
            raise Refused(f"Memory {same.id} says this already. Remove the note, or reword it.")
        project = projects.ensure(changes, memory.project).uuid if memory.project else None
        memory = memory_gate.say_anew(changes, known.gated(memory), project)
        changes.about(memory.uuid)
        pass_on(ws, changes, note, memory)
        # In the same transaction, so that a kill before the note gets its id cannot bring it in twice.
        mirror.put(ws, {memory.uuid: mirror.Entry(place(note.path), str(note.stamp))})
    known.add(memory)
    return memory


def _kind(note: Note) -> str | None:
    stated = note.page.text("kind").lower()
    return stated if stated in set(MemoryKind) else _KINDS.get(folded(file_names.parent(note.path).rpartition("/")[2]))


def _project(ws: Workspace, note: Note) -> str | None:
    top, *rest = file_names.parent(note.path).split("/")
    if folded(top) != folded(PROJECTS) or not rest:
        return note.page.text("project").strip("[] ") or None
    named = (one.name for one in projects.load(ws.vault) if folded(file_names.safe(one.name)) == folded(rest[0]))
    return next(named, rest[0])
