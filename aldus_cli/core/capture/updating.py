"""Acting on the user's news of earlier work."""

from dataclasses import replace
from datetime import datetime

from aldus_cli.core.domain.records import Commitment, Status
from aldus_cli.core.domain.times import When
from aldus_cli.core.language.reading import Update
from aldus_cli.core.language.times import Timing
from aldus_cli.core.records import store, work
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.changes import Changes
from aldus_cli.core.workspace import Workspace

_CLOSING = {"done": Status.COMPLETED, "cancel": Status.CANCELLED}
VERBS = {"done": "completed", "cancel": "cancelled", "move": "moved"}


def apply(ws: Workspace, changes: Changes | None, commitment: Commitment, update: Update) -> Commitment:
    """The commitment as the update leaves it. With no `changes`, nothing is written."""
    if update.timing is None:
        status = _CLOSING[update.action]
        if changes is None:
            return replace(commitment, status=status)
        work.close(changes, commitment, status)
    else:
        moved = _moved(commitment, update.timing)
        if changes is None:
            return replace(commitment, **moved)  # type: ignore[arg-type]
        changes.update(m.Commitment, commitment.uuid, **moved)
    return store.fresh(ws, [commitment])[0]


def _moved(commitment: Commitment, timing: Timing) -> dict[str, When | None]:
    """Its window moves, or its deadline if that is its only date. A time of day is kept unless one is given."""
    start, end = timing.window_start, timing.window_end
    moves_deadline = commitment.deadline is not None and commitment.window_start is None
    old = commitment.deadline if moves_deadline else commitment.window_start
    if start and start == end and isinstance(old, datetime) and not isinstance(start, datetime):
        length = commitment.window_end - old if isinstance(commitment.window_end, datetime) else None
        start = datetime.combine(start, old.time(), old.tzinfo)
        end = start + length if length else None
    return {"deadline": end or start} if moves_deadline else {"window_start": start, "window_end": end}
