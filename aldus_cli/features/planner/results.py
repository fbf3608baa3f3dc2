"""What the planner returns."""

from dataclasses import dataclass, field
from datetime import date, datetime

from aldus_cli.features.calendars.results import Event
from aldus_cli.model.records import Commitment
from aldus_cli.model.results import NOT_IN_JSON, Result


@dataclass(frozen=True)
class Now(Result):
    commitment: Commitment | None
    reason: str
    next_event: Event | None = None  # today's
    is_away: bool = field(default=False, metadata=NOT_IN_JSON)


@dataclass(frozen=True)
class Entry(Result):
    start: datetime
    end: datetime
    reason: str
    commitment: Commitment | None = None
    event: Event | None = None
    to_raise: tuple[Commitment, ...] = ()  # with the people of this meeting


@dataclass(frozen=True)
class Risk(Result):
    commitment: Commitment
    reason: str
    way_out: str


@dataclass(frozen=True)
class Break(Result):
    start: datetime
    end: datetime
    kind: str  # "lunch"
    reason: str


@dataclass(frozen=True, kw_only=True)
class Day(Result):
    date: date
    at: datetime
    now: Now
    timeline: tuple[Entry, ...]
    all_day: tuple[Event, ...]
    risks: tuple[Risk, ...]
    anytime: tuple[Commitment, ...] = ()  # of this day, and in need of no slot
    overflow: tuple[Commitment, ...] = ()  # set for this day, and with no room in it
    # For each of those, why it has no room and what to do about it.
    ways_out: tuple[Risk, ...] = ()
    done: tuple[Commitment, ...] = ()  # finished on this day, in that order
    breaks: tuple[Break, ...] = ()
    unscheduled: tuple[Commitment, ...]  # the tasks that have no slot today and are not snoozed
    core: tuple[Commitment, ...]  # must happen today, whether or not it found a slot
    optional: tuple[Commitment, ...]  # fits
    deferred: tuple[Commitment, ...]
    capacity_minutes: int  # of the time that is left
    planned_minutes: int
    notes: tuple[str, ...]
    hours: tuple[datetime, datetime]  # between which work is planned
    is_abridged: bool = field(default=False, metadata=NOT_IN_JSON)  # its lists end early: see `Planner.today`
    # How many an abridged day leaves off the end of `risks`, `overflow` and `unscheduled`.
    more_risks: int = field(default=0, metadata=NOT_IN_JSON)
    more_overflow: int = field(default=0, metadata=NOT_IN_JSON)
    more_unscheduled: int = field(default=0, metadata=NOT_IN_JSON)


@dataclass(frozen=True)
class Glance(Result):
    """A day whose longer lists may hold only their first entries, with their whole lengths."""

    day: Day
    risks: int
    unscheduled: int


@dataclass(frozen=True)
class DayLoad(Result):
    date: date
    working: bool
    capacity_minutes: int
    planned_minutes: int  # above the capacity when more is due than fits
    meeting_minutes: int
    commitments: tuple[int, ...]
    away: bool = False  # for all of its working hours
    timeline: tuple[Entry, ...] = ()
    anytime: tuple[Commitment, ...] = ()
    overflow: tuple[Commitment, ...] = ()
    due: tuple[Commitment, ...] = ()  # whose deadline is on this day


@dataclass(frozen=True)
class Week(Result):
    days: tuple[DayLoad, ...]
    risks: tuple[Risk, ...]
