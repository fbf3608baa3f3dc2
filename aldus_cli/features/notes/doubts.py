"""Notes that may be incomplete. Each is asked about once, and the question goes when the file changes."""

from hashlib import blake2s
from typing import Literal, get_args

from aldus_cli.features.notes import cuts
from aldus_cli.features.notes.notes import Note
from aldus_cli.features.notes.report import Taken
from aldus_cli.features.records import asking, store
from aldus_cli.model.records import Actor, Question, Record
from aldus_cli.model.text import excerpt
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import state
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace

# Take the note's words, write the note again from the vault, or leave the file alone.
Answer = Literal["note", "vault", "leave"]

MAY_BE_CUT = "It may have been cut short"
_MOST_WAITING = 10
_ASKED = "mirror doubts"  # for each device, from a hash of a file's bytes to the question about it


class Doubts:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._all: dict[str, dict[str, str]] = state.get(ws.vault, _ASKED, {})
        self._before = self._all.get(ws.settings.device, {})
        self._now: dict[str, str] = {}
        self._waiting = 0
        self.taken: list[Taken] = []

    def about_words(self, note: Note, record: Record | None, *, attended: bool) -> Answer | None:
        """A note that shows no sign of a cut is taken unasked. One that was asked about waits for its answer."""
        attended = attended and _mark(note.content, record) not in self._before
        if not cuts.may_be_cut(note, record.text if record else "", attended=attended):
            return "note"
        ending = asking.quoted_end(note.page.body)
        if record is None:
            asked = f"{_opening(note)} It ends {ending}. Is that all of it?"
            return self._answer(note.content, None, asked, {"note": "Yes, remember it", "leave": "No, leave it out"})
        asked = f"The note of {record.type} {record.id} may have been cut short. It ends {ending}. Is that all of it?"
        options = {"note": "Yes, take the note's words", "vault": f"No, keep: {excerpt(record.text)}"}
        return self._answer(note.content, record, asked, options)

    def about_damage(self, content: bytes, record: Record, why: str) -> Answer | None:
        asked = f"The note of {record.type} {record.id} is not whole. {why}. Write it again from the vault?"
        options = {"vault": f"Yes, write: {excerpt(record.text)}", "leave": "No, I will mend it"}
        return self._answer(content, record, asked, options)

    def close(self) -> None:
        """Withdraw the questions about files that were not doubted in this run."""
        ws, asked = self._ws, self._all | {self._ws.settings.device: self._now}
        state.put(ws.vault, _ASKED, asked)
        standing = {uuid for device in asked.values() for uuid in device.values()}
        waiting = store.find(ws, Question, kind=asking.NOTE_CUT, answer=None)
        with ws.change("withdrew", Actor.PLANNER) as changes:
            changes.reason = "the note has changed since"
            for question in (one for one in waiting if one.uuid not in standing):
                changes.about(question.uuid)
                store.update(changes, question, answer="withdrawn")

    def _answer(self, content: bytes, record: Record | None, text: str, options: dict[str, str]) -> Answer | None:
        """None until there is one. A private record's note has to go, so nothing is asked about it."""
        mark = _mark(content, record)
        if record and not ONLOOKER.allows(record):
            return "vault"
        if uuid := self._now.get(mark) or self._before.get(mark):
            self._now[mark] = uuid
            question = store.by_uuid(self._ws, uuid)
            if not isinstance(question, Question):
                return "leave"
            self._waiting += question.is_open
            return next((one for one in get_args(Answer) if one == question.answer), None)
        if self._waiting < _MOST_WAITING:
            self._waiting += 1
            with self._ws.change("asked about", Actor.PLANNER) as changes:
                changes.reason = "a note in the mirror may be incomplete"
                question = asking.ask(changes, asking.NOTE_CUT, text, options, record)
                changes.about((record or question).uuid)
            self._now[mark] = question.uuid
            self.taken.append(Taken("doubted", record.id if record else None, text, question.id))
        return None


def pass_on(ws: Workspace, changes: Changes, note: Note, memory: Record) -> None:
    """What was asked about a new note quotes it, so it must be forgotten or hidden with the note's memory."""
    for question in store.find(ws, Question, kind=asking.NOTE_CUT, about=None):
        if question.text.startswith(_opening(note)):
            store.update(changes, question, about=memory.id)
            store.update(changes, question, private=question.private or memory.private)


def _opening(note: Note) -> str:
    return f"The new note {note.path} may have been cut short."


def _mark(content: bytes, record: Record | None) -> str:
    return blake2s((record.uuid if record else "").encode() + content, digest_size=12).hexdigest()


def advice(why: str, answer: Answer | None) -> str:
    if answer:
        return f"{why}. Mend it, or remove it."
    return f"{why}, so nothing was changed. Let the whole file arrive, or answer: aldus inbox"
