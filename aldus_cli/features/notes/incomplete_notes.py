"""Notes that may be incomplete. Each is asked about once, and the question goes when the file changes.

A sync tool can stop at any byte, and a note does not say how long it is.
"""

import re
from difflib import SequenceMatcher
from hashlib import blake2s
from typing import Literal, get_args

from aldus_cli.features.notes.note import Note, plain
from aldus_cli.features.notes.report import Taken
from aldus_cli.features.records import questions
from aldus_cli.model.records import Actor, Question, Record
from aldus_cli.model.text import excerpt
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import records, state
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace

# What Syncthing, Dropbox, Nextcloud, Obsidian Sync, Seafile, Unison, rclone and git leave beside a file.
_LEFTOVER = re.compile(
    r"(?i)(?:conflicted copy|sync-conflict|\((?:case |sf)conflict|\(conflict(?: on| #?[0-9]|\))|_conflict-[0-9]"
    r"|(?:^|/)~)[^/]*$|(?:\.conflict[0-9]*|\.tmp|\.part|\.partial|_(?:backup|base|local|remote)_[0-9]+)\.md$"
)
# Not the point in "2.5" or "Dr. Lee".
_SENTENCE_END = re.compile(r"(?:[^\W\d]{3}[.!?]|[。！？])[\"'”’)」]?\Z")
_LINES_COMPARED, _LETTERS_COMPARED, _ALIKE = 200, 500, 0.6

# Take the note's words, write the note again from the vault, or leave the file alone.
Answer = Literal["note", "vault", "leave"]

MAY_BE_CUT = "It may have been cut short"
_MOST_WAITING = 10
_ASKED = "mirror doubts"  # for each device, from a hash of a file's bytes to the question about it


def is_leftover(path: str) -> bool:
    return bool(_LEFTOVER.search(path))


def _may_be_cut(note: Note, before: str, *, attended: bool) -> bool:
    """`before` is the statement that the note's body would replace, and is empty for a new note.

    Aldus and vim end a file with a line break, and Obsidian keeps one that is there. It adds none to a new note, so
    a file that Aldus never wrote is believed when someone is there to read what was taken in.
    """
    body, before = note.page.body, plain(before)
    if note.content.endswith(b"\n") or (attended and "aldus_id" not in note.page.values):
        return _lacks_last_lines(_last_lines(before), _last_lines(body))
    return not (body.startswith(before) and _SENTENCE_END.search(body[-8:]))


def _last_lines(text: str) -> list[str]:
    return [line.strip()[-_LETTERS_COMPARED:] for line in text.split("\n") if line.strip()][-_LINES_COMPARED:]


def _lacks_last_lines(old: list[str], new: list[str]) -> bool:
    if len(old) < 2:
        return False
    step, start, end, new_start, _ = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()[-1]
    if step in ("equal", "insert"):
        return False
    reworded = new[new_start:]
    if len(reworded) < end - start:
        return True
    return all(SequenceMatcher(None, old[-1], line).ratio() < _ALIKE for line in reworded)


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
        if not _may_be_cut(note, record.text if record else "", attended=attended):
            return "note"
        ending = questions.quoted_end(note.page.body)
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
        waiting = records.find(ws, Question, kind=questions.NOTE_CUT, answer=None)
        with ws.change("withdrew", Actor.PLANNER) as changes:
            changes.reason = "the note has changed since"
            for question in (one for one in waiting if one.uuid not in standing):
                changes.about(question.uuid)
                records.update(changes, question, answer="withdrawn")

    def _answer(self, content: bytes, record: Record | None, text: str, options: dict[str, str]) -> Answer | None:
        """None until there is one. A private record's note has to go, so nothing is asked about it."""
        mark = _mark(content, record)
        if record and not ONLOOKER.allows(record):
            return "vault"
        if uuid := self._now.get(mark) or self._before.get(mark):
            self._now[mark] = uuid
            question = records.by_uuid(self._ws, uuid)
            if not isinstance(question, Question):
                return "leave"
            self._waiting += question.is_open
            return next((one for one in get_args(Answer) if one == question.answer), None)
        if self._waiting < _MOST_WAITING:
            self._waiting += 1
            with self._ws.change("asked about", Actor.PLANNER) as changes:
                changes.reason = "a note in the mirror may be incomplete"
                question = questions.ask(changes, questions.NOTE_CUT, text, options, record)
                changes.about((record or question).uuid)
            self._now[mark] = question.uuid
            self.taken.append(Taken("doubted", record.id if record else None, text, question.id))
        return None


def pass_on(ws: Workspace, changes: Changes, note: Note, memory: Record) -> None:
    """What was asked about a new note quotes it, so it must be forgotten or hidden with the note's memory."""
    for question in records.find(ws, Question, kind=questions.NOTE_CUT, about=None):
        if question.text.startswith(_opening(note)):
            records.update(changes, question, about=memory.id)
            records.update(changes, question, private=question.private or memory.private)


def _opening(note: Note) -> str:
    return f"The new note {note.path} may have been cut short."


def _mark(content: bytes, record: Record | None) -> str:
    return blake2s((record.uuid if record else "").encode() + content, digest_size=12).hexdigest()


def advice(why: str, answer: Answer | None) -> str:
    if answer:
        return f"{why}. Mend it, or remove it."
    return f"{why}, so nothing was changed. Let the whole file arrive, or answer: aldus inbox"
