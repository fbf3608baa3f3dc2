"""Acting on the user's news of earlier work."""

from dataclasses import replace
from typing import Any

from aldus_cli.core.domain.records import Commitment, Status
from aldus_cli.core.language.reading import Update
from aldus_cli.core.records import deferring, store, work
from aldus_cli.core.vault.changes import Changes
from aldus_cli.core.workspace import Workspace

VERBS = {"done": "completed", "cancel": "cancelled", "move": "moved"}


def apply(ws: Workspace, changes: Changes | None, commitment: Commitment, update: Update) -> Commitment:
    """The commitment as the update leaves it. With no `changes`, nothing is written."""
    if update.timing and (start := update.timing.window_start):
        if changes:
            return deferring.move(ws, changes, commitment, start, update.timing.window_end)
        dates: dict[str, Any] = deferring.moved(ws, commitment, start, update.timing.window_end)
        return replace(commitment, **dates)
    status = Status(VERBS[update.action])
    if changes is None:
        return replace(commitment, status=status)
    # "Yoga is cancelled" is said of this week's, not of the series.
    work.close(ws, changes, commitment, status, go_on=True)
    return store.fresh(ws, [commitment])[0]
