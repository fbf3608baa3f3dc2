"""Holding the live vault to the journals beside it, since a sync tool may have put an older file in its place."""

from zlib import crc32

from aldus_cli.store import state
from aldus_cli.store.workspace import Workspace

_NAMES = ("vault.erased", "vault.private")
_APPLIED = "journals"


def catch_up(ws: Workspace) -> None:
    """A purge is not replayed: the file that has arrived may hold records that were never here."""
    folder = ws.settings.data_dir
    marks = [crc32((folder / name).read_bytes()) for name in _NAMES if (folder / name).exists()]
    if not marks or marks == state.get(ws.vault, _APPLIED):
        return
    from aldus_cli.features.erasure import scrubbing
    from aldus_cli.store.privacy import journal

    with ws.vault.transaction():
        # Until such a change has reached its journal, the vault is the newer of the two.
        if state.get(ws.vault, state.PRIVACY_CHANGED):
            return
        erased = scrubbing.apply_journal(ws.vault, folder, despite_purge=True)
        journal.replay(ws.vault, folder, None)
        state.put(ws.vault, _APPLIED, marks)
    if erased:
        ws.prompts.notice("The vault's file held records that you had forgotten. They are erased again.")
