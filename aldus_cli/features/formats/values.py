"""Dates, lengths, priorities and repeats as other tools and people's spreadsheets write them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import TypeVar

from aldus_cli.features.formats.task import Task
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.times import LAST_DAY, Conventions, Repeat, Role, When, day_of
from aldus_cli.text.dates import read_minutes, read_repeat, read_when

T = TypeVar("T")

_DATE_ORDERS = ("mdy", "dmy", "ymd")

_CLOCK = r"(?:,?\s+(?:at\s+)?|T)(\d{1,2})[:.](\d\d)(?::(\d\d))?\s*([ap]\.?m\.?)?"
_NUMERIC = re.compile(rf"(\d{{1,4}})([-/.]) ?(\d{{1,2}})\2 ?(\d{{1,4}})\.?(?:{_CLOCK})?", re.I)
_CHINESE = re.compile(rf"(\d{{4}})年(\d{{1,2}})月(\d{{1,2}})[日号](?:{_CLOCK})?", re.I)
_HAS_A_YEAR = re.compile(r"(?i)\b(?:19|2\d)\d\d\b|^\d\d?[- ][a-z]{3,9}[- ]\d\d$")
_ISO_LENGTH = re.compile(r"P(?:(\d{1,4})W)?(?:(\d{1,4})D)?(?:T(?:(\d{1,5})H)?(?:(\d{1,7})M)?(?:(\d{1,9})S)?)?")
_EXCEL_DAY_ZERO = datetime(1899, 12, 30)
_MOST_MINUTES = 600_000
_NOTHING = frozenset({"", "-", "–", "—", "n/a", "na", "none", "null", "nan", "无", "no date"})


def stamp(when: When | None, between: str = " ") -> str | None:
    return f"{when:%Y-%m-%d}{between}{when:%H:%M}" if isinstance(when, datetime) else str(when) if when else None


def is_nothing(text: str) -> bool:
    return text.strip().lower() in _NOTHING


class Values:
    """For one file, since whether 3/4 is March or April is a fact about the whole of it."""

    def __init__(self, now: datetime, conventions: Conventions, date_order: str | None = None) -> None:
        if date_order not in (None, *_DATE_ORDERS):
            raise InvalidInput(f"The date order is one of {', '.join(_DATE_ORDERS)}.")
        self.now, self.zone = now, now.tzinfo or UTC
        self._conventions, self._order = conventions, date_order
        self._in_words = cache(self._read_words)

    def survey(self, dates: Iterable[tuple[int, str]]) -> None:
        """Settle the order of day and month from all the dates, each with its line, before any is read."""
        found = [
            (line, match) for line, text in dates if (match := _NUMERIC.fullmatch(text.strip())) and len(match[1]) < 3
        ]
        signs = {"dmy" if int(m[1]) > 12 else "mdy" for _, m in found if (int(m[1]) > 12) != (int(m[3]) > 12)}
        unclear = [(line, m) for line, m in found if max(int(m[1]), int(m[3])) <= 12 and int(m[1]) != int(m[3])]
        if self._order or len(signs) == 1:
            self._order = self._order or signs.pop()
        elif not signs and all(match[2] == "." for _, match in found):
            self._order = "dmy"  # nobody writes the month first with dots
        elif unclear:
            line, match = unclear[0]
            raise InvalidInput(
                f"Line {line}: “{match[0]}” could have its day or its month first, and nothing in the file settles it. "
                "Add --date-order dmy or --date-order mdy. Nothing was imported."
            )

    def when(self, text: str, zone: tzinfo | None = None) -> When | None:
        """None if it is no date. Midnight is a day, since that is how most tools store one."""
        text = " ".join(text.split())
        try:
            found = self._exact(text) or self._in_words(text)
            if found and day_of(found) > LAST_DAY:
                return LAST_DAY
            return self.local(found, zone) if found and found.year >= 1900 else None
        except (ValueError, OverflowError):
            return None

    def local(self, when: When, zone: tzinfo | None = None) -> When:
        if not isinstance(when, datetime):
            return when
        if when.tzinfo is None and when.time() == time.min:
            return when.date()
        here = (when if when.tzinfo else when.replace(tzinfo=zone or self.zone)).astimezone(self.zone)
        is_a_day = here.time() in (time.min, time(23, 59, 59)) or here.year > 9000
        return min(here.date(), LAST_DAY) if is_a_day else here.replace(microsecond=0)

    def date_of(self, task: Task, name: str, text: str, zone: tzinfo | None = None) -> When | None:
        found = _or_doubt(task, name, text, "a date", lambda: self.when(text, zone))
        task.is_relative |= found is not None and self._exact(" ".join(text.split())) is None
        return found

    def minutes_of(self, task: Task, name: str, text: str) -> int | None:
        return _or_doubt(task, name, text, "a length of time", lambda: minutes(text))

    def repeat_of(self, task: Task, name: str, text: str) -> Repeat | None:
        return _or_doubt(task, name, text, "a repeat that Aldus can keep", lambda: self.repeat(text))

    def repeat(self, text: str) -> Repeat | None:
        """It starts where its task's dates do, unless the words name a start."""
        words, when_done = re.subn(r"(?i)^(?:every|ev)!|\s+when done$", lambda m: "every" * ("!" in m[0]), text.strip())
        found = read_repeat(re.sub(r"(?i)^ev\b", "every", words), self.now, self._conventions)
        if not (found and found.repeat):
            return None
        has_start = re.search(r"(?i)\b(?:from|starting)\b", words)
        rule = replace(found.repeat, start=found.repeat.start if has_start else None)
        return replace(rule, from_completion=True) if when_done else rule

    def _exact(self, text: str) -> When | None:
        if match := _NUMERIC.fullmatch(text):
            return _at(self._day(match[1], match[3], match[4]), *match.groups()[4:])
        if match := _CHINESE.fullmatch(text):
            return _at(date(*map(int, match.groups()[:3])), *match.groups()[3:])
        if re.fullmatch(r"[2-7]\d{4}(\.\d+)?", text):
            return _EXCEL_DAY_ZERO + timedelta(minutes=round(float(text) * 1440))
        if re.fullmatch(r"\d{10}(\d{3})?", text):
            return datetime.fromtimestamp(int(text[:10]), UTC)
        with suppress(ValueError):
            return datetime.fromisoformat(re.sub(r"(?i) ?(?:UTC|GMT)$", "Z", text))
        if re.search("[A-Za-z]{3}", text) and _HAS_A_YEAR.search(text) and len(text) < 60:
            return _with_a_named_month(text)
        return None

    def _day(self, first: str, second: str, third: str) -> date:
        a, b, c = int(first), int(second), int(third)
        order = "ymd" if len(first) > 2 else self._order or ("dmy" if a > 12 else "mdy")
        year, month, day = {"ymd": (a, b, c), "mdy": (c, a, b), "dmy": (c, b, a)}[order]
        return date(year + 2000 * (year < 100), month, day)

    def _read_words(self, text: str) -> When | None:
        """ "tomorrow" and "3 March", as of today. A bare number or 3/4 would be a guess."""
        if not re.search(r"[^\W\d]", text):
            return None
        found = read_when(text, self.now, self._conventions)
        return (found.due or found.start) if found and found.role != Role.IMPOSSIBLE and not found.repeat else None


def minutes(text: str) -> int | None:
    text = text.strip()
    if (iso := _ISO_LENGTH.fullmatch(text.upper())) and any(iso.groups()):
        found = round(
            sum(int(n or 0) * size for n, size in zip(iso.groups(), (10080, 1440, 60, 1, 1 / 60), strict=True))
        )
    elif re.fullmatch(r"[0-9]{1,6}([.,]0*)?", text):
        found = int(re.split("[.,]", text)[0])
    else:
        found = read_minutes(re.sub(r"^(\d+:\d\d):\d\d$", r"\1", text)) or 0
    return found if 0 < found <= _MOST_MINUTES else None


def _or_doubt(task: Task, name: str, text: str, what: str, read: Callable[[], T | None]) -> T | None:
    found = None if is_nothing(text) else read()
    if found is None and not is_nothing(text):
        task.doubt(name, text, what)
    return found


def _at(day: date, hour: str | None, minute: str | None, second: str | None, half: str | None) -> When:
    if hour is None:
        return day
    hours = int(hour) % 12 + 12 * (half[0].lower() == "p") if half else int(hour)
    return datetime.combine(day, time(hours, int(minute or 0), int(second or 0)))


def _with_a_named_month(text: str) -> datetime | None:
    from dateutil import parser

    # Read against two defaults, to tell a whole date from "March 2026".
    with suppress(ValueError):
        one, other = (parser.parse(text, default=datetime(2000, n, n), ignoretz="+" not in text) for n in (1, 2))
        return one if one == other else None
    return None
