"""Pinning a block of a task to a time. The planner puts the rest of that task, and all other work, round it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from aldus_cli.features import values
from aldus_cli.features.commitments import deferrals
from aldus_cli.model.errors import Refused
from aldus_cli.model.records import OCCASIONS, Commitment, CommitmentKind
from aldus_cli.model.results import Result
from aldus_cli.model.steps import left_of
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.store import placements, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.placements import Pin
from aldus_cli.store.workspace import Workspace


@dataclass(frozen=True)
class Unplaced(Result):
    commitment: Commitment
    removed: tuple[Pin, ...]


def pin(ws: Workspace, changes: Changes, commitment: Commitment, start: datetime, end: datetime) -> tuple[Pin, ...]:
    """Returns the task's earlier pins that gave way: those that it overlaps, or that its length leaves no work for."""
    check_is_work(commitment)
    opens, closes = start.timestamp(), end.timestamp()
    if closes <= ws.now().timestamp():
        raise Refused("That time is past.")
    left, replaced = left_of(commitment, commitment.minutes or 0) - round((closes - opens) / 60), []
    for earlier in placements.pins(ws).get(commitment.id or 0, []):
        if earlier.minutes > left or (earlier.start.timestamp() < closes and earlier.end.timestamp() > opens):
            placements.remove(changes, earlier)
            replaced.append(earlier)
        else:
            left -= earlier.minutes
    _make_way(ws, changes, commitment, start, end)
    placements.add(changes, commitment.uuid, start, end)
    changes.about(commitment.uuid)
    changes.reason = ws.voice().window(start, end)
    return tuple(replaced)


def check_is_work(one: Commitment) -> None:
    if one.kind in OCCASIONS or one.fixed_at:
        raise Refused(f"{one.id} has a time of its own. To give it another: aldus move {one.id} WHEN")
    if one.kind == CommitmentKind.WAIT or one.follow_up:
        how = f"edit {one.id} --kind task" if one.theirs else f"unblock {one.id}"
        raise Refused(f"{one.id} waits on someone, so it takes no slot. To do it yourself: aldus {how}")
    if one.kind == CommitmentKind.REMINDER:
        raise Refused(f"{one.id} is a reminder, which takes no slot. To give it a time: aldus move {one.id} WHEN")


def _make_way(ws: Workspace, changes: Changes, one: Commitment, start: datetime, end: datetime) -> None:
    """Its window reaches the block and its snooze ends by then, so that it neither hides nor counts as put off."""
    day = (end - timedelta(minutes=1)).date()
    if one.window_start and one.window_end and last_instant(one.window_end, ws.zone) < end:
        deferrals.move(ws, changes, one, day_of(one.window_start), day, "window")
    if one.snoozed_until:
        wakes = min(one.snoozed_until, start.date())
        records.update(changes, one, snoozed_until=wakes if wakes > ws.now().date() else None)


def unplace(ws: Workspace, changes: Changes, commitment: Commitment, when: str | When | None = None) -> Unplaced:
    pins = placements.pins(ws).get(commitment.id or 0, [])
    if when is not None and pins:
        start, end = values.period(ws, when)
        opens, closes = first_instant(start, ws.zone), end and last_instant(end, ws.zone)
        closes = closes or (opens + timedelta(minutes=1) if isinstance(start, datetime) else pins[-1].end)
        if not (pins := [one for one in pins if one.start < closes and one.end > opens]):
            raise Refused(f"{commitment.id} has no block placed then. `aldus show {commitment.id}` lists its blocks.")
    if not pins:
        raise Refused(f"{commitment.id} has no block that you placed.")
    for one in pins:
        placements.remove(changes, one)
    changes.about(commitment.uuid)
    return Unplaced(commitment, tuple(pins))
