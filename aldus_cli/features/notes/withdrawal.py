"""Bringing the folder up to date at once when a record's privacy has changed."""

from aldus_cli.features.erasure import note_files
from aldus_cli.features.notes.service import Mirror
from aldus_cli.model.errors import Refused, StorageError
from aldus_cli.store import mirror
from aldus_cli.store.workspace import Workspace


def withdraw(ws: Workspace, changed: list[str]) -> None:
    """It is a whole run, so that an edit which a note holds is taken in before the note goes."""
    if (root := mirror.folder(ws)) is None or not (noted := mirror.privacy_of_noted(ws.vault, changed)):
        return
    private, last = {uuid for uuid, is_private in noted.items() if is_private}, ws.vault.last_command
    try:
        Mirror(ws).sync()
        left = _clear_trash(ws, note_files.NoteFiles(root), private)
    except (Refused, StorageError, OSError):
        if private:
            ws.prompts.notice(note_files.out_of_reach(root))
        return
    finally:
        ws.vault.last_command = last
    for path in left:
        ws.prompts.notice(
            f"{root / path} is a note of a private record, with changes that are not in the vault. Remove it."
        )


def _clear_trash(ws: Workspace, files: note_files.NoteFiles, private: set[str]) -> list[str]:
    """Returns the notes that are left elsewhere."""
    with note_files.locked(ws):
        notes = files.listing(with_trash=True).notes
        left = [path for path, content in notes.items() if note_files.owner(content)[1] in private]
        for path in (path for path in left if path.startswith(".trash/")):
            files.remove(path, None)
    return [path for path in left if not path.startswith(".trash/")]
