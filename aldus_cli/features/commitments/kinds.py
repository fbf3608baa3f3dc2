"""What each kind of commitment must have, and the fields that follow from its kind."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.occasions import Occasion
from aldus_cli.model.records import OCCASIONS, Commitment, CommitmentKind
from aldus_cli.model.recurrence import DATES, Series
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.store.workspace import Workspace

FOLLOW_UP_AFTER = timedelta(days=7)
_NAMES = {CommitmentKind.APPOINTMENT: "An appointment", CommitmentKind.AWAY: "Time away"}


def is_theirs(commitment: Commitment) -> bool:
    """Someone else's work, so that nothing is left to do once it has come. Any other wait is the user's own, parked."""
    from aldus_cli.text.sameness import is_a_wait

    return commitment.kind == CommitmentKind.WAIT and (commitment.theirs or is_a_wait(commitment.title))


def in_zone(ws: Workspace, zone: str | None) -> Workspace:
    """For reading a clock time that is given together with a zone."""
    return replace(ws, settings=replace(ws.settings, zone=ZoneInfo(zone))) if zone else ws


def made(ws: Workspace, draft: Commitment, kind: CommitmentKind) -> Commitment:
    """A commitment that is not stored yet, as one of that kind."""
    waits = {} if kind == CommitmentKind.WAIT else {"waiting_on": None, "follow_up": None}
    new = {"kind": kind, **waits}
    return replace(draft, **fitted(ws, replace(draft, kind=CommitmentKind.TASK), new))


def fitted(ws: Workspace, before: Commitment, new: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that a change sets, with those that follow from them. What its kind cannot hold is refused."""
    after, fields = replace(before, **new), dict(new)
    is_new_kind = after.kind != before.kind
    start, end = after.window_start, after.window_end
    if "window_end" in new and start and end and last_instant(end, ws.zone) < first_instant(start, ws.zone):
        raise InvalidInput("That would end before it starts.")
    if is_new_kind and before.kind == CommitmentKind.WAIT:
        fields |= {"waiting_on": None, "follow_up": None, "theirs": False}
    if after.kind in OCCASIONS:
        return fields | _of_an_occasion(ws, after, new, is_new_kind=is_new_kind)
    if new.get("travel") or new.get("travel_back"):
        raise InvalidInput("Only an appointment or time away has travel. Add --kind appointment.")
    if new.get("kind") == CommitmentKind.WAIT:
        fields |= {"theirs": True, "follow_up": after.follow_up or _follow_up(ws, after)}
    elif not new.keys().isdisjoint(DATES) and "follow_up" not in new and is_theirs(after):
        moved = new.get("window_start") or new.get("deadline")
        fields |= {"follow_up": day_of(moved)} if moved else {}
    return fields


def for_next(ws: Workspace, closed: Commitment, following: Commitment) -> Commitment:
    """Someone else owes the next occurrence too. The user's own work was parked only once."""
    if is_theirs(closed):
        return replace(
            following, theirs=closed.theirs, waiting_on=closed.waiting_on, follow_up=_follow_up(ws, following)
        )
    if following.kind in OCCASIONS:
        return replace(following, **_of_an_occasion(ws, following, {"minutes": following.minutes}, is_new_kind=False))
    return replace(following, kind=CommitmentKind.TASK) if closed.kind == CommitmentKind.WAIT else following


def _follow_up(ws: Workspace, wait: Commitment) -> date:
    named = wait.window_start or wait.deadline
    return day_of(named) if named else ws.now().date() + FOLLOW_UP_AFTER


def _of_an_occasion(ws: Workspace, after: Commitment, new: Mapping[str, Any], *, is_new_kind: bool) -> dict[str, Any]:
    """Its start and end are always written, since those of a repeat were worked out on reading."""
    name, start, end = _NAMES[after.kind], after.window_start, after.window_end
    if new.get("deadline") and not is_new_kind:
        raise InvalidInput(f"{name} has a time, and no deadline. Set it with --window.")
    if start is None and after.deadline and is_new_kind:
        is_leave = after.kind == CommitmentKind.AWAY and not after.rule
        start, end = (_from_now(ws, after.deadline), after.deadline) if is_leave else (after.deadline, None)
        end = end or (None if isinstance(start, datetime) else start)
    if start is None:
        raise InvalidInput(f"{name} needs a time, such as “friday 3pm”.")
    if not isinstance(start, datetime) and end is None:
        if not (after.deadline or after.rule):
            raise InvalidInput(f"{name} needs a last day, as in “monday to thursday”.")
        end = after.deadline or start
    minutes = after.minutes
    if isinstance(start, datetime):
        if new.get("minutes") and "window_end" not in new:
            end = None
        if end is None and after.kind == CommitmentKind.AWAY and not minutes:
            end = start.date()
        opens, closes = Occasion(start, end, minutes).bounds(ws.zone)
        if closes <= opens:
            raise InvalidInput("That would end before it starts.")
        end = end or closes.astimezone(ws.zone)
        # The length is the series' too, so other hours for one occurrence leave it alone.
        if isinstance(end, datetime) and (is_new_kind or not (after.rule and minutes)):
            minutes = (closes - opens) // timedelta(minutes=1)
    fields: dict[str, Any] = {"window_start": start, "window_end": end, "deadline": None, "minutes": minutes}
    if after.rule and after.series and (is_new_kind or "series" in new):
        own = Series.of(fields, ws.zone, ws.now().date())
        fields["series"] = replace(own, first=after.series.first, restore=after.series.restore)
    return fields | {"snoozed_until": None}


def _from_now(ws: Workspace, end: When) -> When:
    return min(ws.now().astimezone(UTC), end).astimezone(ws.zone) if isinstance(end, datetime) else ws.now().date()
