"""Days, instants, repeats, and what a time expression in a text means."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from typing import Literal

# A day (`date`) or an instant (an aware `datetime`). A day never gains an hour.
When = date | datetime
# Taskwarrior's "someday". Other tools write the day after it, whose end no calendar has.
LAST_DAY = date(9999, 12, 30)

# In English, whatever the system's locale.
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = tuple("january february march april may june july august september october november december".split())


def day_of(when: When) -> date:
    return when.date() if isinstance(when, datetime) else when


def first_instant(when: When, zone: tzinfo) -> datetime:
    """In UTC, where comparing and subtracting stay right across a clock change."""
    return (when if isinstance(when, datetime) else datetime.combine(when, time.min, zone)).astimezone(UTC)


def last_instant(when: When, zone: tzinfo) -> datetime:
    """The instant at which `when` is over, in UTC: a day lasts until the next midnight."""
    return first_instant(when if isinstance(when, datetime) else when + timedelta(days=1), zone)


@dataclass(frozen=True)
class Conventions:
    """How this user writes and counts dates."""

    date_order: Literal["mdy", "dmy", "ymd"] = "mdy"
    week_start: int = 0  # Monday is 0
    workdays: frozenset[int] = frozenset(range(5))
    country: str | None = None  # ISO 3166 code, for public holidays


@dataclass(frozen=True)
class Repeat:
    unit: Literal["day", "week", "month", "year"]
    every: int = 1
    weekdays: tuple[int, ...] = ()
    nth: int | None = None  # with weekdays: 2 is the second of the month, -1 the last
    month_days: tuple[int, ...] = ()  # -1 is the last day
    months: tuple[int, ...] = ()
    at: time | None = None  # wall clock
    from_completion: bool = False
    start: date | None = None
    until: date | None = None
    count: int | None = None


class Role(StrEnum):
    DEADLINE = "deadline"
    WINDOW = "window"
    DURATION = "duration"
    SUBJECT = "subject"  # part of what the text is about ("last year's receipts"); dates nothing
    IMPOSSIBLE = "impossible"  # shaped like a date, but no calendar has it


@dataclass(frozen=True)
class TimeMention:
    """One time expression. `span` also covers the words that tie it in ("by", "on", 之前)."""

    text: str
    span: tuple[int, int]
    role: Role
    start: When | None = None  # with `repeat`, of the first occurrence
    end: When | None = None  # only for a period; a day is included
    minutes: int | None = None
    repeat: Repeat | None = None
    open_ended: bool = False  # "after Friday", "from June": a window with no end
    day_in_doubt: bool = False  # "tomorrow" in the small hours may mean one day earlier
    clock: time | None = None  # set when no day was named ("at 3"), so that a day stated apart can take it
    due: When | None = None  # for a deadline: its last moment ("by next week" is Sunday, "before June" 31 May)
    opens: When | None = None  # for an open-ended window: its first moment ("after Friday" is Saturday)
    weekday_only: bool = False  # "on Friday": a week stated apart may say which one
