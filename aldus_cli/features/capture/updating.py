"""Acting on the user's news of earlier work."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from aldus_cli.features.capture.matching import outcome
from aldus_cli.features.records import deferring, store, work
from aldus_cli.model.records import Commitment, Status
from aldus_cli.model.times import When
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.reading import Update

_VERBS = {"done": "completed", "cancel": "cancelled", "move": "moved", "free": "unblocked"}


def verb(commitment: Commitment, update: Update) -> str:
    return _VERBS[outcome(update, commitment)]


def apply(ws: Workspace, changes: Changes | None, commitment: Commitment, update: Update) -> Commitment:
    """The commitment as the update leaves it. With no `changes`, nothing is written."""
    if update.action == "move":
        start, end, target = _destination(ws, commitment, update)
        if changes:
            return deferring.move(ws, changes, commitment, start, end, target)
        dates: dict[str, Any] = deferring.moved(ws, commitment, start, end, target)
        return replace(commitment, **dates)
    if outcome(update, commitment) == "free":
        if changes:
            store.update(changes, commitment, waiting_on=None, follow_up=None)
        return replace(commitment, waiting_on=None, follow_up=None)
    status = Status(verb(commitment, update))
    if changes is None:
        return replace(commitment, status=status)
    # "Yoga is cancelled" is said of this week's, not of the series.
    work.close(ws, changes, commitment, status, go_on=True)
    return store.fresh(ws, [commitment])[0]


def _destination(
    ws: Workspace, commitment: Commitment, update: Update
) -> tuple[When, When | None, deferring.Target | None]:
    if update.timing and (start := update.timing.window_start):
        span = (start, update.timing.window_end)
        return *(deferring.on_its_day(ws, commitment, *span) if update.keeps_day else span), None
    shift, today = timedelta(days=update.days), ws.now().date()
    if commitment.window_start:
        return commitment.window_start + shift, commitment.window_end and commitment.window_end + shift, None
    day = (commitment.deadline or today) + shift
    return day, day, "deadline" if commitment.deadline else None
