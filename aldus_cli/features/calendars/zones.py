"""What a TZID means within one calendar."""

# mypy: allow-untyped-calls

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from typing import NamedTuple, cast
from zoneinfo import ZoneInfo, available_timezones

from icalendar import vUTCOffset
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from aldus_cli.features.calendars import repeat_rules
from aldus_cli.features.calendars.components import Outline, Part, Properties, Unreadable, shown
from aldus_cli.model.times import When

_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])([01]?\d):?([0-5]\d)?")
_LABEL = re.compile(r"\((?:utc|gmt)[^)]*\) *(.+)")


class _Change(NamedTuple):
    at: datetime  # naive UTC
    before: timedelta
    after: timedelta


class _DefinedZone(tzinfo):
    """A VTIMEZONE as a table. dateutil's own walks the zone's rules, unbounded, at every look-up."""

    def __init__(self, changes: list[_Change]) -> None:
        self._changes = sorted(changes)

    def utcoffset(self, moment: datetime | None) -> timedelta | None:
        if moment is None:
            return None
        side = min if moment.fold else max
        passed = bisect_right(self._changes, moment.replace(tzinfo=None), key=lambda c: c.at + side(c.before, c.after))
        return self._changes[passed - 1].after if passed else self._changes[0].before

    def fromutc(self, moment: datetime) -> datetime:
        utc = moment.replace(tzinfo=None)
        passed = bisect_right(self._changes, utc, key=lambda change: change.at)
        if not passed:
            return moment + self._changes[0].before
        at, before, after = self._changes[passed - 1]
        return (moment + after).replace(fold=int(utc - at < before - after))

    def dst(self, moment: datetime | None) -> None:
        return None

    def tzname(self, moment: datetime | None) -> None:
        return None


class Definitions:
    """Builds zones for the years around a range, once for each distinct definition."""

    def __init__(self, first: date, last: date) -> None:
        self._span = datetime(min(first.year - 2, 1970), 1, 1), datetime(last.year + 10, 1, 1)
        self._budget = repeat_rules.Budget()
        self._built: dict[str, tzinfo | None] = {}

    def build(self, part: Part) -> tzinfo | None:
        if part.source not in self._built:
            self._built[part.source] = None
            self._budget.next_event()
            with suppress(Unreadable, ValueError, OverflowError):
                seasons = (one for one in part.properties.walk() if one.name in ("STANDARD", "DAYLIGHT"))
                changes = [change for season in seasons for change in self._changes(cast(Properties, season))]
                self._built[part.source] = _DefinedZone(changes) if changes else None
        return self._built[part.source]

    def _changes(self, season: Properties) -> Iterator[_Change]:
        after = vUTCOffset.from_ical(season.value("TZOFFSETTO"))
        before = vUTCOffset.from_ical(season.value("TZOFFSETFROM") or season.value("TZOFFSETTO"))
        return (_Change(onset - before, before, after) for onset in self._onsets(season, timezone(before)))

    def _onsets(self, season: Properties, clock: tzinfo) -> list[datetime]:
        def wall(when: When) -> datetime:
            return _on_clock(when.replace(year=max(when.year, 2)), clock)  # Exchange starts some zones in the year 1

        listed = [when for when, _ in season.dates("DTSTART") + season.dates("RDATE")]
        if "DTSTART" not in season or not all(isinstance(when, date) for when in listed):
            raise ValueError(listed)
        self._budget.spend(10 * len(listed))
        onsets = list(map(wall, listed))
        for rule in season.all("RRULE"):
            onsets += repeat_rules.starts(repeat_rules.parse(str(rule)), onsets[0], self._span, wall, self._budget)
        return onsets


def _on_clock(when: When, clock: tzinfo) -> datetime:
    if not isinstance(when, datetime):
        return datetime.combine(when, time.min)
    return when.astimezone(clock).replace(tzinfo=None) if when.tzinfo else when


class Zones:
    def __init__(self, calendar: Outline, definitions: Definitions, user: tzinfo) -> None:
        self._parts = {part.properties.text("TZID"): part for part in calendar.of_kind("VTIMEZONE")}
        self._loosely = {_key(name): part for name, part in self._parts.items()}
        self._definitions = definitions
        self._found: dict[str, tzinfo | None] = {}
        self._stated = self._find(calendar.header.properties.text("X-WR-TIMEZONE"))
        self.floating = self._stated or user
        # Google writes UTC times for repeats that keep to the clock of X-WR-TIMEZONE.
        self.utc = self._stated or UTC

    def named(self, tzid: str) -> tzinfo:
        if zone := self._find(tzid):
            return zone
        problem = "has a definition that cannot be read" if _key(tzid) in self._loosely else "is unknown"
        raise Unreadable(f"its time zone “{shown(tzid)}” {problem}")

    def placed(self, when: When, tzid: str | None) -> When:
        if isinstance(when, datetime) and when.tzinfo:
            return when.astimezone(UTC)
        if isinstance(when, datetime) and tzid:
            return when.replace(tzinfo=self.named(tzid))
        return when

    def day_meant(self, when: When) -> date:
        """Outlook and Google name a day of an all-day repeat by its first or last local second, in UTC."""
        if not isinstance(when, datetime):
            return when
        if when.utcoffset() == timedelta() and not _on_the_edge(when):
            home = self._stated or self._find(next(iter(self._parts), "")) or self.floating
            if _on_the_edge(local := when.astimezone(home)):
                return local.date()
        return when.date()

    def _find(self, tzid: str) -> tzinfo | None:
        if tzid not in self._found:
            key = _key(tzid)
            self._found[tzid] = _official(tzid) or self._defined(tzid) or _listed(key) or _guessed(key)
        return self._found[tzid]

    def _defined(self, tzid: str) -> tzinfo | None:
        part = self._parts.get(tzid) or self._loosely.get(_key(tzid))
        return self._definitions.build(part) if tzid and part else None


def _on_the_edge(moment: datetime) -> bool:
    return moment.time() in (time.min, time(23, 59, 59))


def _key(tzid: str) -> str:
    return shown(tzid, 200).strip(' "/:').lower()


@cache
def _names() -> dict[str, str]:
    known = available_timezones() - {"localtime"}
    windows = {name.lower(): olson for name, olson in WINDOWS_TO_OLSON.items() if olson in known}
    return windows | {name.lower(): name for name in known}


def _official(tzid: str) -> tzinfo | None:
    """Definitions of "Europe/Berlin" are often partial or stale, so the tz database has the last word on its own names.

    A name that only looks like one, as "Europe/berlin" does, means what the file says.
    """
    return ZoneInfo(tzid) if "/" in tzid and _names().get(tzid.lower()) == tzid else None


def _listed(key: str) -> tzinfo | None:
    return ZoneInfo(_names()[key]) if key in _names() else None


def _guessed(key: str) -> tzinfo | None:
    """For "GMT+0530", "(UTC+01:00) Amsterdam, Berlin" and "/vendor.example/2005/Europe/Berlin"."""
    if offset := _OFFSET.fullmatch(key):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(size if offset[1] == "+" else -size)
    steps = key.split("/")
    endings = ["/".join(steps[index:]) for index in range(1, len(steps))]
    label = _LABEL.fullmatch(key)
    return next(filter(None, map(_listed, _labelled(label[1]) if label else endings)), None)


def _labelled(label: str) -> Iterator[str]:
    yield label.replace("time (us & canada)", "standard time")
    for city in label.split(","):
        yield from sorted(name for name in _names() if name.endswith("/" + city.strip().replace(" ", "_")))
