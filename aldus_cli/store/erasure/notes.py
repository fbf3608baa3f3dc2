"""Taking erased records out of the mirror's folder: their notes, the links to them, and indexes left empty."""

import re
from collections.abc import Collection

from aldus_cli.model.errors import StorageError
from aldus_cli.store import mirror, note_files
from aldus_cli.store.erasure import journal
from aldus_cli.store.note_files import BEGIN, END, Listing, NoteFiles, folded, owner, place
from aldus_cli.store.workspace import Workspace

_LINK_LINE = re.compile(rb"""^[ \t]*- ["']?\[\[([^\]|\n]+)(?:\|[^\n]*)?\]\]["']?[ \t]*\r?\n""", re.M)
_LIST = re.compile(rb"%s.*?(?:%s|\Z)" % (re.escape(BEGIN.encode()), re.escape(END.encode())), re.S)
_PROPERTY = re.compile(rb"^(?:concepts|supersedes|superseded_by):[ \t]*\r?\n(?:[ \t]*- [^\n]*\n)+", re.M)
_BARE_INDEX = re.compile(
    rb"---\s+(?:(?:aldus_index|takes_notes):[^\n]*\s+)+---\s+%s\s+%s\s*"
    % (re.escape(BEGIN.encode()), re.escape(END.encode()))
)


def erased(ws: Workspace) -> set[str]:
    folder = ws.settings.data_dir
    listed = journal.read(folder, "forgot") | journal.read(folder, "purged")
    return listed - mirror.existing(ws.vault, listed)


def finish(ws: Workspace) -> None:
    """What cannot be done now is left to the mirror's next run, which reads the same journal."""
    if (root := mirror.folder(ws)) is None or not (gone := erased(ws)):
        return
    try:
        with note_files.locked(ws):
            is_done = sweep(ws, NoteFiles(root), gone)
    except (OSError, StorageError):
        is_done = False
    if not is_done:
        ws.prompts.notice(note_files.out_of_reach(root))


def sweep(ws: Workspace, files: NoteFiles, gone: Collection[str]) -> bool:
    """Whether the mirror was there to be swept."""
    found = files.listing(with_trash=True)
    places = {entry.place for uuid, entry in mirror.entries(ws).items() if uuid in gone}
    owners = {path: owner(content) for path, content in found.notes.items()}
    # A note that has lost its front matter is known by where it lies.
    leaving = [path for path, (kind, key) in owners.items() if key in gone or (not kind and place(path) in places)]
    is_there = bool(leaving) or any(kind for kind, _ in owners.values())
    for path in found.drafts:
        files.remove(path, None)
    own = {path: kind for path, (kind, _) in owners.items() if kind}
    # The links go first, so that a kill leaves a note by which the next run knows that there is work.
    while emptied := _unlink(files, found, own, leaving):
        leaving += emptied
    for path in leaving:
        files.remove(path, None)
    if is_there and not any(place(path) in places for path in found.closed):
        mirror.drop(ws, gone)
    return is_there


def _unlink(files: NoteFiles, found: Listing, own: dict[str, str], leaving: list[str]) -> list[str]:
    """Drop each of Aldus's links that would lead nowhere: a note may have been renamed or removed by hand before.

    Returns the indexes that now list nothing. The top one stays, since it shows that the folder is mounted.
    """
    staying = found.notes.keys() - set(leaving)
    targets = {name for path in staying for name in _names(path)}
    emptied = []

    def kept(line: re.Match[bytes]) -> bytes:
        name = line[1].decode(errors="replace")
        return line[0] if {folded(name), folded(name.replace("''", "'"))} & targets else b""

    for path in sorted(own.keys() & staying):
        before = found.notes[path]
        end, lists = (len(before), _LIST) if own[path] == "index" else (note_files.front_length(before), _PROPERTY)
        after = lists.sub(lambda listed: _LINK_LINE.sub(kept, listed[0]), before[:end]) + before[end:]
        if after != before and "/" in path and _BARE_INDEX.fullmatch(after):
            emptied.append(path)
        elif after != before and len(before) <= note_files.LARGEST:
            files.replace(path, before, after)
            found.notes[path] = after
    return emptied


def _names(path: str) -> list[str]:
    """A link may give any end of the path."""
    parts = folded(path[:-3]).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
