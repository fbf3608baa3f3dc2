"""Taking in what the user did to a note: a new body, a pin, or its removal.

A removal proposes archiving, and a great many at once are taken for an accident.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from aldus_cli.features.gate.approvals import Gate
from aldus_cli.features.notes.contents import Noted, folder_of
from aldus_cli.features.notes.incomplete_notes import MAY_BE_CUT, Doubts, advice
from aldus_cli.features.notes.note import Incomplete, Note, Stamp, check_whole, fixed_digest, text_digest
from aldus_cli.features.notes.report import Problem, Taken
from aldus_cli.features.notes.survey import Survey
from aldus_cli.features.records import edits, memory_gate
from aldus_cli.features.records.questions import BOTH_CHANGED, NOTE_REMOVED, ask, waiting
from aldus_cli.model.edits import Edit
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.memory_value import GATE, STATED
from aldus_cli.model.records import (
    Decision,
    DecisionState,
    LinkKind,
    Memory,
    MemoryState,
    Question,
    Record,
    ThoughtState,
)
from aldus_cli.model.text import checked, excerpt, is_blank
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import links, mirror
from aldus_cli.store.changes import Changes
from aldus_cli.store.mirror import Entry
from aldus_cli.store.records import add, find, get, project_uuid, update
from aldus_cli.store.workspace import Workspace

REASON = "in the mirror"

A_FEW, TOO_MANY = 3, 50


def hold_incomplete(found: Survey, records: dict[str, Noted], doubts: Doubts, *, attended: bool) -> None:
    """Keep back each note that may not be whole, unless the user has said what to do with it."""
    for uuid, note in list(found.notes.items()):
        record = records.get(uuid)
        if record is None or not note.is_edited or text_digest(note.page.body) == text_digest(record.text):
            continue
        try:
            check_whole(note.page.body, record.text)
            if is_blank(note.page.body):
                raise Incomplete("Its body is empty")
        except Incomplete as error:
            found.hold(uuid, note.path, str(error))
            found.incomplete[uuid] = Problem(note.path, str(error))
            continue
        answer = doubts.about_words(note, record, attended=attended)
        if answer == "vault":
            note.is_void = True
        elif answer != "note":
            found.hold(uuid, note.path, advice(MAY_BE_CUT, answer))
    for uuid in sorted(found.incomplete.keys() & records.keys()):
        record, path, why = records[uuid], found.incomplete[uuid].path, found.incomplete[uuid].why
        answer = doubts.about_damage(found.listing.notes[path], record, why)
        if answer == "vault":
            found.write_again(uuid, path)
        else:
            found.problems = [Problem(path, advice(why, answer)) if one.path == path else one for one in found.problems]


def take_in_edits(ws: Workspace, found: Survey, records: dict[str, Noted]) -> Iterator[Taken]:
    """Each note's change is a changeset of its own. A note then belongs to the record that holds its words."""
    for uuid, note in list(found.notes.items()):
        if (record := records.get(uuid)) is None or note.is_void:
            continue
        if _has_fixed_changes(note, record):
            yield Taken("put_back", record.id, record.text)
        if not note.is_edited and note.new_pin is None and not _asks_for_privacy(note, record):
            continue
        try:
            with ws.change("edited") as changes:
                changes.reason = REASON
                heir, taken = _apply(ws, changes, note, record)
        except (Refused, InvalidInput) as error:
            found.hold(uuid, note.path, str(error))
            continue
        yield from taken
        if heir.uuid != uuid and heir.uuid not in found.notes:
            found.notes[heir.uuid] = found.notes.pop(uuid)


def _asks_for_privacy(note: Note, record: Noted) -> bool:
    return bool(note.page.flag("private")) and not record.private


def _has_fixed_changes(note: Note, record: Noted) -> bool:
    is_changed = bool(note.stamp.fixed) and not note.is_adopted and fixed_digest(note.page.values) != note.stamp.fixed
    return is_changed or (bool(note.new_pin) and not isinstance(record, Memory))


def _apply(ws: Workspace, changes: Changes, note: Note, record: Noted) -> tuple[Record, list[Taken]]:
    heir: Record = record
    taken: list[Taken] = []
    if note.is_edited and text_digest(note.page.body) != text_digest(record.text):
        heir, taken = _reword(ws, changes, note, record, checked(note.page.body, "Its body"))
    pinned = heir if taken else _latest(ws, heir)
    if isinstance(pinned, Memory) and note.new_pin is not None:
        changes.verb = changes.verb if changes.count else "pinned" if note.new_pin else "unpinned"
        if update(changes, pinned, pinned=note.new_pin):
            changes.about(pinned.uuid)
            taken.append(Taken("pinned" if note.new_pin else "unpinned", pinned.id, pinned.text))
    if _asks_for_privacy(note, record):
        edits.apply(ws, changes, heir, Edit(private=True))
        taken.append(Taken("private", heir.id, heir.text))
    return heir, taken


def _reword(ws: Workspace, changes: Changes, note: Note, record: Noted, text: str) -> tuple[Record, list[Taken]]:
    latest = _latest(ws, record)
    # A run that was killed before it wrote the note has taken this edit already.
    for other in (latest, *_linked(ws, record, "superseded_by", "led_to"), *_linked(ws, latest, "led_to")):
        if other.is_open and other.type == record.type and text_digest(other.text) == text_digest(text):
            return other, []
    if text_digest(record.text) != note.stamp.text or (isinstance(record, Memory) and not record.is_open):
        return _keep_both(ws, changes, latest, text)
    if not isinstance(record, Memory):
        edits.apply(ws, changes, record, Edit(title=text))
        return record, [Taken("edited", record.id, text)]
    new = memory_gate.revise(ws, changes, replace(record, importance=max(record.importance, GATE)), text)
    changes.about(new.uuid)
    return new, [Taken("edited" if new.state == MemoryState.ACTIVE else "waiting", new.id, text)]


def _keep_both(ws: Workspace, changes: Changes, theirs: Noted, text: str) -> tuple[Record, list[Taken]]:
    changes.verb = "kept a note's wording as"
    project = project_uuid(ws.vault, theirs)
    mine: Record
    if isinstance(theirs, Memory):
        waiting = replace(theirs, state=MemoryState.CANDIDATE, conflicts_with=theirs.id, retired=None)
        stated = replace(waiting, text=text, created_at=None, basis=STATED, confidence=1.0)
        mine = memory_gate.say_anew(changes, stated, project)
    else:
        current = (
            replace(theirs, state=DecisionState.ACTIVE)
            if isinstance(theirs, Decision)
            else replace(theirs, state=ThoughtState.OPEN)
        )
        mine = add(changes, replace(current, text=text, created_at=None), source=None, project=project)
    links.add(changes, mine, LinkKind.CAME_FROM, theirs)
    changes.about(mine.uuid)
    state = "" if theirs.is_open else f" ({theirs.state})"
    options = {"note": f"The note's: {excerpt(text)}", "vault": f"The vault's{state}: {excerpt(theirs.text)}"}
    asked = f"{theirs.type.capitalize()} {theirs.id} changed both in its note and in the vault. Which should stand?"
    question = ask(changes, BOTH_CHANGED, asked, options | {"both": "Both"}, mine)
    return mine, [Taken("conflict", mine.id, text, question.id)]


def _linked(ws: Workspace, record: Record, *relations: str) -> list[Noted]:
    found = (get(ws, link.id) for link in links.of(ws.vault, record) if link.relation in relations)
    return [one for one in found if isinstance(one, Noted)]


def _latest(ws: Workspace, record: Record) -> Noted:
    assert isinstance(record, Noted)
    seen = set()
    while not record.is_open and record.uuid not in seen:
        seen.add(record.uuid)
        record = max(_linked(ws, record, "superseded_by"), key=lambda one: one.id or 0, default=record)
    return record


@dataclass
class Removals:
    taken: list[Taken] = field(default_factory=list)
    waiting: dict[str, Entry] = field(default_factory=dict)  # not to be written again for now
    restored: int = 0


def take_in_removals(ws: Workspace, found: Survey, records: dict[str, Noted], entries: dict[str, Entry]) -> Removals:
    done, unanswered = Removals(), _unanswered(ws, entries)
    current = {uuid: entry for uuid, entry in entries.items() if _is_current(records.get(uuid))}
    gone = []
    for uuid, entry in current.items():
        if uuid in found.notes or uuid in found.held:
            if entry.asked in unanswered:
                _withdraw(ws, entry.asked or 0)
        elif entry.asked in unanswered or found.is_closed(folder_of(records[uuid])):
            done.waiting[uuid] = entry
        elif entry.asked is None and _was_seen(records[uuid], entry):
            gone.append(uuid)
    if _is_an_accident(found, len(gone), len(current)):
        done.restored = len(gone)
        return done
    for record in (records[uuid] for uuid in gone):
        asked = _propose(ws, record)
        done.taken.append(Taken("removed", record.id, record.text, asked))
        if asked:
            done.waiting[record.uuid] = entries[record.uuid]._replace(asked=asked)
            mirror.put(ws, {record.uuid: done.waiting[record.uuid]})
    return done


def _is_current(record: Noted | None) -> bool:
    return record is not None and record.is_open and ONLOOKER.allows(record)


def _was_seen(record: Noted, entry: Entry) -> bool:
    """Removing a note says nothing of words that were never in it."""
    stamp = Stamp.read(entry.stamp)
    return stamp is not None and stamp.text == text_digest(record.text)


def _is_an_accident(found: Survey, gone: int, known: int) -> bool:
    is_emptied = not found.has_a_mirror or (not found.notes and gone > 1)
    return is_emptied or gone > TOO_MANY or (gone > A_FEW and gone > known / 2)


def _unanswered(ws: Workspace, entries: dict[str, Entry]) -> set[int]:
    if not any(entry.asked for entry in entries.values()):
        return set()
    return {one.id for group in (Gate(ws).waiting(), waiting(ws)) for one in group if one.id}


def _propose(ws: Workspace, record: Noted) -> int | None:
    """The number of what now waits. There is none if the gate has let it run."""
    if isinstance(record, Memory):
        return Gate(ws).propose("archive_memory", record.id or 0, reason="its note was removed from the mirror").id
    with ws.change("asked about") as changes:
        changes.reason = "its note was removed from the mirror"
        changes.about(record.uuid)
        text = f"The note of {record.type} {record.id}, “{excerpt(record.text)}”, was removed. Archive it?"
        return ask(changes, NOTE_REMOVED, text, {"archive": "Archive it", "keep": "Keep it"}, record).id


def _withdraw(ws: Workspace, number: int) -> None:
    questions = find(ws, Question, id=number)
    if not questions:
        Gate(ws).withdraw(number)
        return
    with ws.change("answered") as changes:
        changes.reason = "the note is back in the mirror"
        changes.about(questions[0].uuid)
        update(changes, questions[0], answer="keep")
