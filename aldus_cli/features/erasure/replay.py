"""Keeping an older file from bringing erased words back."""

from aldus_cli.features.erasure import erasing, scrubbing
from aldus_cli.store.workspace import Workspace


def replay(ws: Workspace, *, despite_purge: bool = False) -> int:
    """`ws.vault` is the older file, staged. Returns how many of its records are held back."""
    held_back = scrubbing.apply_journal(ws.vault, ws.settings.data_dir, despite_purge=despite_purge)
    if ws.vault.rows("DELETE FROM state WHERE name = ? RETURNING name", [erasing.UNSCRUBBED]):
        scrubbing.compact(ws.vault)
    return held_back
