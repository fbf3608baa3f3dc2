"""Days, instants, repeats, and what a time expression in a text means."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from functools import cache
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


def minute_of(clock: time) -> int:
    return clock.hour * 60 + clock.minute


def clock_of(minute: int) -> time:
    return time(*divmod(minute % (24 * 60), 60))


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


@cache
def public_holidays(country: str, year: int) -> dict[date, str]:
    """Names are in English and lower case. An unknown country has none."""
    import holidays

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns of years that its tables do not reach
        try:
            found = holidays.country_holidays(country.upper(), years=year, language="en_US")
        except NotImplementedError:
            return {}
    return {day: name.lower() for day, name in sorted(found.items())}


SHORTEST_STEP = 5  # minutes
Unit = Literal["day", "workday", "week", "month", "year"]
Place = tuple[int, tuple[int, ...]]  # the nth of a month's days that are one of these weekdays


@dataclass(frozen=True)
class Repeat:
    unit: Unit  # with "workday", `weekdays` are the days that count
    every: int = 1
    weekdays: tuple[int, ...] = ()
    nth: int | None = None  # with weekdays: 2 is the second of the month, -1 the last
    month_days: tuple[int, ...] = ()  # -1 is the last day; with weekdays, only where both hold
    months: tuple[int, ...] = ()
    at: time | None = None  # wall clock
    from_completion: bool = False
    start: date | None = None
    until: date | None = None
    count: int | None = None
    places: tuple[Place, ...] = ()  # in place of `nth`, where a month has several
    also_at: tuple[time, ...] = ()  # the later hours of each day, as they were listed
    ends: time | None = None  # with `at`: the stretch of the day in which it falls, or in which `step` runs
    step: int | None = None  # minutes from one to the next; with no `ends`, round the clock
    first_at: time | None = None  # of several a day: on the day of its start, earlier ones are not counted
    quota: int | None = None  # so many times in each period, on any days
    quota_minutes: int | None = None
    week_start: int = 0  # of a quota's week
    breaks: tuple[tuple[date, date], ...] = ()  # the first and last of days that are left out
    holidays: str | None = None  # the country whose public holidays are left out
    pattern: str | None = None  # an RRULE's days, where the other fields cannot say them

    @property
    def is_quota(self) -> bool:
        return bool(self.quota or self.quota_minutes)

    @property
    def is_several_a_day(self) -> bool:
        return bool(self.step or self.also_at)

    @property
    def all_places(self) -> tuple[Place, ...]:
        return ((self.nth, self.weekdays),) if self.nth and self.weekdays else self.places

    @property
    def names_days(self) -> bool:
        """If not, it falls on the day of the week, month or year on which it started."""
        return bool(self.unit == "day" or self.weekdays or self.month_days or self.places or self.is_quota)

    @property
    def is_basic(self) -> bool:
        """Whether its first eleven fields say it all: at most once a day, with nothing left out."""
        return not any(getattr(self, field.name) for field in fields(self)[11:])


def in_month_order(numbers: Iterable[int]) -> tuple[int, ...]:
    """Those that count from the end come last."""
    return tuple(sorted(numbers, key=lambda number: (number < 0, number)))


def with_places(rule: Repeat, places: Iterable[Place]) -> Repeat:
    first, *more = sorted(set(places), key=lambda place: (place[0] < 0, place))
    return (
        replace(rule, nth=None, weekdays=(), places=(first, *more))
        if more
        else replace(rule, nth=first[0], weekdays=first[1], places=())
    )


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
