"""Work follows its anchor: a commitment in the change that moves it, and an event each time that the work is read."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, tzinfo
from typing import Any

from aldus_cli.model.anchors import Offset, bounds_of
from aldus_cli.model.records import Commitment
from aldus_cli.model.recurrence import DATES
from aldus_cli.model.times import When, day_of, first_instant
from aldus_cli.store import codec, state, steps
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Row, Vault

MOVING = frozenset({*DATES, "minutes"})
# The agenda has their stored dates, which may be far from what they read as.
ON_EVENTS = """
SELECT number FROM commitment INDEXED BY commitment_offset CROSS JOIN agenda USING (id)
WHERE "offset" IS NOT NULL AND state = 'open' AND "offset" ->> 'event' IS NOT NULL
"""
_FOLLOWERS = """
SELECT id, "offset" FROM commitment CROSS JOIN record USING (id)
WHERE anchor = ? AND "offset" IS NOT NULL AND state = 'open' AND type = 'commitment' AND deleted_at IS NULL
"""
_OCCURRENCES = """
SELECT title, start, stop FROM event JOIN calendar ON calendar.id = event.calendar WHERE uid = ? AND deleted_at IS NULL
"""


def untied(commitment: Commitment, fields: Mapping[str, Any]) -> dict[str, None]:
    """A date that is set by hand, or a repeat, ends the tie."""
    if commitment.offset is None or "offset" in fields:
        return {}
    is_set = any(name in fields and fields[name] != getattr(commitment, name) for name in commitment.offset.fields)
    return {"anchor": None, "offset": None} if is_set or fields.get("rule") else {}


def lead(changes: Changes, before: Commitment) -> None:
    """After a change to its dates, which its steps may have taken too."""
    was = bounds_of(before.deadline, before.window_start, before.window_end, before.minutes) if before.rule else None
    _lead(changes, before.uuid, was[0] if was else None, set())


def _lead(changes: Changes, uuid: str, occurrence: When | None, seen: set[str]) -> None:
    """Of a repeat, only what is timed from the `occurrence` that has moved follows."""
    vault, zone = changes.vault, changes.now.tzinfo
    assert zone
    seen.add(uuid)
    for follower in vault.rows(_FOLLOWERS, [uuid]):
        row = vault.rows("SELECT * FROM commitment WHERE id = ?", [uuid])[0]
        due, start, end = (codec.optional_when(row[name], zone) for name in ("deadline", "window_start", "window_end"))
        offset, bounds = codec.offset(follower["offset"]), bounds_of(due, start, end, row["minutes"])
        if bounds and follower["id"] not in seen and occurrence in (None, offset.counted_from):
            led = steps.row(vault, follower["id"])
            changes.update(m.Commitment, follower["id"], **_moved(offset, *bounds, zone))
            steps.follow(changes, led)
            _lead(changes, follower["id"], None, seen)
    for step in steps.of(vault, uuid):
        if step["id"] not in seen:
            _lead(changes, step["id"], None, seen)


def _moved(offset: Offset, start: When, end: When, zone: tzinfo) -> dict[str, Any]:
    try:
        return {**offset.dates(start, end, zone), "offset": replace(offset, counted_from=start)}
    except (OverflowError, ValueError):  # beyond the calendar's years
        return {}


def by_its_event(vault: Vault, one: Commitment, offset: Offset, zone: tzinfo) -> tuple[str | None, dict[str, Any]]:
    """The event's title, and the fields that its moving has changed. One that is gone stays where it was last seen."""
    event = _occurrence(vault, offset, zone) or state.get(vault, state.EVENTS_SEEN, {}).get(one.uuid)
    if not event:
        return None, {}
    fields = _moved(offset, codec.when(event["start"], zone), codec.when(event["stop"], zone), zone)
    return event.get("title"), fields if any(getattr(one, name) != new for name, new in fields.items()) else {}


def note_events(vault: Vault, zone: tzinfo) -> None:
    """Before a calendar's events are replaced. This is a cache like them, and no part of the history."""
    known, seen = state.get(vault, state.EVENTS_SEEN, {}), {}
    for row in vault.rows(f'SELECT id, "offset" FROM agenda JOIN commitment USING (id) WHERE number IN ({ON_EVENTS})'):
        if event := _occurrence(vault, codec.offset(row["offset"]), zone) or known.get(row["id"]):
            seen[row["id"]] = {"start": event["start"], "stop": event["stop"]}
    if seen != known:
        state.put(vault, state.EVENTS_SEEN, seen)


def _occurrence(vault: Vault, offset: Offset, zone: tzinfo) -> Row | None:
    """The nearest to where it was. In a series, one that is as far off as the next would be is another."""
    if (was := offset.counted_from) is None:
        return None
    was = was.astimezone(zone) if isinstance(was, datetime) else was
    starts = [(codec.when(row["start"], zone), row) for row in vault.rows(_OCCURRENCES, [offset.event])]
    near = [one for one in starts if not offset.apart or abs((day_of(one[0]) - day_of(was)).days) < offset.apart]
    return min(near, key=lambda one: abs(first_instant(one[0], zone) - first_instant(was, zone)))[1] if near else None
