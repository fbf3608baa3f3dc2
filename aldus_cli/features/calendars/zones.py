"""What a TZID means within one calendar."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from aldus_cli.features.calendars import rules, values
from aldus_cli.features.calendars.outline import Block, Unreadable, parts, shown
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
        self._budget = rules.Budget()
        self._built: dict[str, tzinfo | None] = {}

    def build(self, block: Block) -> tzinfo | None:
        key = repr(block.children)
        if key not in self._built:
            self._built[key] = None
            self._budget.next_event()
            with suppress(Unreadable, ValueError, OverflowError):
                changes = [change for child in block.children for change in self._changes(child)]
                self._built[key] = _DefinedZone(changes) if changes else None
        return self._built[key]

    def _changes(self, block: Block) -> Iterator[_Change]:
        if block.kind not in ("STANDARD", "DAYLIGHT"):
            return
        after = values.offset(block.value("TZOFFSETTO"))
        before = values.offset(block.value("TZOFFSETFROM") or block.value("TZOFFSETTO"))
        yield from (_Change(onset - before, before, after) for onset in self._onsets(block, timezone(before)))

    def _onsets(self, block: Block, clock: tzinfo) -> Iterator[datetime]:
        def wall(when: When) -> datetime:
            return _on_clock(when.replace(year=max(when.year, 2)), clock)  # Exchange starts some zones in the year 1

        yield (start := wall(values.when(block.value("DTSTART"))))
        for line in block.all("RDATE"):
            self._budget.spend(10 * line.count(","))
            yield from (wall(values.when(value)) for value in parts(line)[1].split(","))
        for line in block.all("RRULE"):
            yield from rules.starts(rules.parse(parts(line)[1]), start, self._span, wall, self._budget)


def _on_clock(when: When, clock: tzinfo) -> datetime:
    if not isinstance(when, datetime):
        return datetime.combine(when, time.min)
    return when.astimezone(clock).replace(tzinfo=None) if when.tzinfo else when


class Zones:
    def __init__(self, calendar: Block, definitions: Definitions, user: tzinfo) -> None:
        self._blocks = {_key(block.text("TZID")): block for block in calendar.children if block.kind == "VTIMEZONE"}
        self._definitions = definitions
        self._found: dict[str, tzinfo | None] = {}
        self._stated = self._find(calendar.text("X-WR-TIMEZONE"))
        self.floating = self._stated or user
        # Google writes UTC times for repeats that keep to the clock of X-WR-TIMEZONE.
        self.utc = self._stated or UTC

    def named(self, tzid: str) -> tzinfo:
        if zone := self._find(tzid):
            return zone
        problem = "has a definition that cannot be read" if _key(tzid) in self._blocks else "is unknown"
        raise Unreadable(f"its time zone “{shown(tzid)}” {problem}")

    def day_meant(self, when: When) -> date:
        """Outlook and Google name a day of an all-day repeat by its first or last local second, in UTC."""
        if not isinstance(when, datetime):
            return when
        if when.utcoffset() == timedelta() and not _on_the_edge(when):
            home = self._stated or self._find(next(iter(self._blocks), "")) or self.floating
            if _on_the_edge(local := when.astimezone(home)):
                return local.date()
        return when.date()

    def _find(self, tzid: str) -> tzinfo | None:
        key = _key(tzid)
        if key and key not in self._found:
            # Definitions of "Europe/Berlin" are often partial or stale, so the tz database has the last word on those.
            self._found[key] = ("/" in key and _listed(key)) or self._defined(key) or _listed(key) or _guessed(key)
        return self._found.get(key)

    def _defined(self, key: str) -> tzinfo | None:
        return self._definitions.build(self._blocks[key]) if key in self._blocks else None


def _on_the_edge(moment: datetime) -> bool:
    return moment.time() in (time.min, time(23, 59, 59))


def _key(tzid: str) -> str:
    return shown(tzid, 200).strip(' "/:').lower()


@cache
def _names() -> dict[str, str]:
    known = available_timezones() - {"localtime"}
    windows = {name.lower(): olson for name, olson in WINDOWS_TO_OLSON.items() if olson in known}
    return windows | {name.lower(): name for name in known}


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
