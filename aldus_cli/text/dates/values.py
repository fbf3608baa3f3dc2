"""The values that rules pass to one another, before one becomes a mention."""

from datetime import UTC, date, datetime, time, tzinfo
from typing import NamedTuple

from aldus_cli.model.times import Conventions, When, day_of

# Why a reading may be no time at all. Each language decides what must stand around it.
SURE = ""
FEAST = "feast"  # "Easter", which may only name the eggs
TAIL = "tail"  # ends in a number that may count something: "tomorrow at 3"
DIGITS = "digits"  # "3/4"
ORDINAL = "ordinal"  # "the 3rd"
HOUR = "hour"  # "3", "7.30", "1400"
HOURS = "hours"  # "2-4"
NOUN = "noun"  # "morning", "spring", "the week"
YEAR = "year"  # "2027"
LOOSE = "loose"  # "4-22", "4.22"
NUMBER = "number"  # "15" for the 15th
MINUTES = "minutes"  # "in 20"
LIKELIEST_FIRST = (SURE, FEAST, TAIL, DIGITS, ORDINAL, YEAR, HOUR, HOURS, NOUN, LOOSE, NUMBER, MINUTES)

LONG_UNITS = frozenset(["month", "quarter", "half", "year", "season"])

# How a moment binds the work.
DUE = "due"
BEFORE = "before"
UNTIL = "until"  # due, on a day that cannot be today
WITHIN = "within"  # at some point of a range, which says nothing of how long the work takes
OPEN = "open"
AFTER = "after"
SUBJECT = "subject"


class Context(NamedTuple):
    now: datetime
    today: date
    conventions: Conventions
    lean: str = ""  # "am", "pm" or "day", when a word nearby ("dinner") says which


# For what reads the same on any day: a length, or the hours of a rule.
ANY_TIME = Context(datetime(2000, 1, 1, tzinfo=UTC), date(2000, 1, 1), Conventions())


class Moment(NamedTuple):
    """A day, an instant or a period."""

    start: When
    end: When | None = None
    unit: str = "day"
    guess: str = SURE
    cycle: str = ""  # what the text left open: "Friday" comes round each week, "3 May" each year
    bond: str = ""
    day_in_doubt: bool = False
    impossible: bool = False
    clock: time | None = None
    steps: int = 0  # how many offsets led here

    @property
    def first(self) -> date:
        return day_of(self.start)

    @property
    def last(self) -> date:
        return day_of(self.end or self.start)


class Hours(NamedTuple):
    """A clock time or a stretch of a day, in minutes from a midnight."""

    start: int
    end: int | None = None
    settled: bool = True  # False while it may be either half of the day
    guess: str = SURE
    zone: tzinfo | None = None


class Length(NamedTuple):
    unit: str  # the smallest that was named
    months: int = 0
    days: int = 0
    minutes: int = 0
    workdays: int = 0
