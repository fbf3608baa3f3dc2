"""Notes that have gone from the folder. One proposes archiving; a great many at once are taken for an accident."""

from dataclasses import dataclass, field

from aldus_cli.features.gate.service import Gate
from aldus_cli.features.notes.library import Noted, folder_of
from aldus_cli.features.notes.notes import Stamp, text_digest
from aldus_cli.features.notes.report import Taken
from aldus_cli.features.notes.survey import Survey
from aldus_cli.features.records import asking, store
from aldus_cli.model.records import Memory, Question
from aldus_cli.model.text import excerpt
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import mirror
from aldus_cli.store.mirror import Entry
from aldus_cli.store.workspace import Workspace

A_FEW, TOO_MANY = 3, 50


@dataclass
class Removals:
    taken: list[Taken] = field(default_factory=list)
    waiting: dict[str, Entry] = field(default_factory=dict)  # not to be written again for now
    restored: int = 0


def take_in(ws: Workspace, found: Survey, records: dict[str, Noted], entries: dict[str, Entry]) -> Removals:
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
    return {one.id for group in (Gate(ws).waiting(), asking.waiting(ws)) for one in group if one.id}


def _propose(ws: Workspace, record: Noted) -> int | None:
    """The number of what now waits. There is none if the gate has let it run."""
    if isinstance(record, Memory):
        return Gate(ws).propose("archive_memory", record.id or 0, reason="its note was removed from the mirror").id
    with ws.change("asked about") as changes:
        changes.reason = "its note was removed from the mirror"
        changes.about(record.uuid)
        text = f"The note of {record.type} {record.id}, “{excerpt(record.text)}”, was removed. Archive it?"
        return asking.ask(changes, asking.NOTE_REMOVED, text, {"archive": "Archive it", "keep": "Keep it"}, record).id


def _withdraw(ws: Workspace, number: int) -> None:
    questions = store.find(ws, Question, id=number)
    if not questions:
        Gate(ws).withdraw(number)
        return
    with ws.change("answered") as changes:
        changes.reason = "the note is back in the mirror"
        changes.about(questions[0].uuid)
        store.update(changes, questions[0], answer="keep")
