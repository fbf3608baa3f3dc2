"""What `today` and `now` return."""

from dataclasses import dataclass
from datetime import date, datetime

from aldus_cli.core.domain.records import Commitment
from aldus_cli.core.domain.results import Result


@dataclass(frozen=True)
class Now(Result):
    commitment: Commitment | None
    reason: str


@dataclass(frozen=True)
class Entry(Result):
    start: datetime
    end: datetime
    reason: str
    commitment: Commitment | None = None
    event: None = None


@dataclass(frozen=True)
class Risk(Result):
    commitment: Commitment
    reason: str


@dataclass(frozen=True, kw_only=True)
class Day(Result):
    date: date
    now: Now
    timeline: tuple[Entry, ...]
    risks: tuple[Risk, ...]
    unscheduled: tuple[Commitment, ...]
    capacity_minutes: int
    planned_minutes: int
