"""Signs that a file is not all of a note. A sync tool can stop at any byte, and a note does not say how long it is."""

import re
from difflib import SequenceMatcher

from aldus_cli.features.notes.front import plain
from aldus_cli.features.notes.notes import Note

# What Syncthing, Dropbox, Nextcloud, Obsidian Sync, Seafile, Unison, rclone and git leave beside a file.
_LEFTOVER = re.compile(
    r"(?i)(?:conflicted copy|sync-conflict|\((?:case |sf)conflict|\(conflict(?: on| #?[0-9]|\))|_conflict-[0-9]"
    r"|(?:^|/)~)[^/]*$|(?:\.conflict[0-9]*|\.tmp|\.part|\.partial|_(?:backup|base|local|remote)_[0-9]+)\.md$"
)
# Not the point in "2.5" or "Dr. Lee".
_SENTENCE_END = re.compile(r"(?:[^\W\d]{3}[.!?]|[。！？])[\"'”’)」]?\Z")
_LINES_COMPARED, _LETTERS_COMPARED, _ALIKE = 200, 500, 0.6


def is_leftover(path: str) -> bool:
    return bool(_LEFTOVER.search(path))


def may_be_cut(note: Note, before: str, *, attended: bool) -> bool:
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
