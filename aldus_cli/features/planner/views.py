"""What the planner returns."""

from dataclasses import field
from datetime import date, datetime

from aldus_cli.features.calendars.events import Event
from aldus_cli.model.frozen import frozen
from aldus_cli.model.records import Commitment
from aldus_cli.model.results import NOT_IN_JSON, Result


@frozen
class Now(Result):
    commitment: Commitment | None
    reason: str
    next_event: Event | None = None  # today's


@frozen
class Entry(Result):
    start: datetime
    end: datetime
    reason: str
    commitment: Commitment | None = None
    event: Event | None = None


@frozen
class Risk(Result):
    commitment: Commitment
    reason: str
    way_out: str


@frozen(kw_only=True)
class Day(Result):
    date: date
    at: datetime
    now: Now
    timeline: tuple[Entry, ...]
    all_day: tuple[Event, ...]
    risks: tuple[Risk, ...]
    unscheduled: tuple[Commitment, ...]  # all that has no slot today and is not snoozed
    core: tuple[Commitment, ...]  # must happen today, whether or not it found a slot
    optional: tuple[Commitment, ...]  # fits
    deferred: tuple[Commitment, ...]
    capacity_minutes: int  # of the time that is left
    planned_minutes: int
    notes: tuple[str, ...]
    hours: tuple[datetime, datetime]  # between which work is planned
    is_abridged: bool = field(default=False, metadata=NOT_IN_JSON)  # its lists end early: see `Planner.today`


@frozen
class Glance(Result):
    """A day whose longer lists may hold only their first entries, with their whole lengths."""

    day: Day
    risks: int
    unscheduled: int


@frozen
class DayLoad(Result):
    date: date
    working: bool
    capacity_minutes: int
    planned_minutes: int  # above the capacity when more is due than fits
    meeting_minutes: int
    commitments: tuple[int, ...]


@frozen
class Week(Result):
    days: tuple[DayLoad, ...]
    risks: tuple[Risk, ...]
