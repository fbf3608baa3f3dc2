"""One VEVENT as values: a single event, a series, or a change to one instance of a series."""

# mypy: allow-untyped-calls

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import cached_property

from icalendar import vDuration

from aldus_cli.features.calendars import details, repeat_rules
from aldus_cli.features.calendars.components import DATES, Part, Properties, Unreadable, readable, shown
from aldus_cli.features.calendars.zones import Zones
from aldus_cli.model.times import When, day_of

DAY = timedelta(days=1)
_REPEATING = ("RRULE", "RDATE")
_AWAY = re.compile(
    r"(?i)\W*(?:i(?:'|’| a)m )?(?:on )?(?:out[- ]of[- ](?:the[- ])?office|ooo|oof|pto|vacation|day off|off sick"
    r"|(?:annual|sick|parental) leave|[休请年病]假|休年假|调休|不在办公室)\b(.*)"
)


@dataclass(frozen=True)
class Origin:
    """What an event takes from the calendar that holds it."""

    zones: Zones
    owners: Collection[str]
    cancelled: bool


@dataclass(frozen=True)
class Entry:
    """`start` and `end` are both days or both aware, and `end` is not included."""

    part: Part
    zones: Zones
    title: str
    start: When
    end: When
    replaces: When | None
    onward: bool  # the change also holds for every later instance
    sequence: int
    cancelled: bool
    free: bool

    @property
    def properties(self) -> Properties:
        return self.part.properties

    @cached_property
    def details(self) -> details.Details:
        return details.read(self.properties, self.part.texts)

    @property
    def repeats(self) -> bool:
        return any(map(self.properties.all, _REPEATING))

    @property
    def is_away(self) -> bool:
        """Out of office. "OOO: Dana" may be a colleague, so a longer title counts only if it is marked busy."""
        if self.properties.word("X-MICROSOFT-CDO-BUSYSTATUS") == "OOF":
            return True
        found = _AWAY.match(self.title)
        return found is not None and (not re.search(r"\w", found[1]) or self.properties.word("TRANSP") == "OPAQUE")

    def rules(self, name: str) -> Iterator[repeat_rules.Rule]:
        return map(repeat_rules.parse, dict.fromkeys(str(readable(rule)) for rule in self.properties.all(name)))

    def dates(self, name: str) -> Iterator[tuple[When, When | None]]:
        """Each listed date, with its end if it is a period. A time with no zone stays naive."""
        for value, tzid in self.properties.dates(name):
            first, second = value if isinstance(value, tuple) else (value, None)
            start = self.zones.placed(first, tzid)
            if isinstance(second, timedelta):
                yield start, after(start, second)
            else:
                yield start, second and self.zones.placed(second, tzid)


def read(part: Part, origin: Origin) -> Entry:
    properties = part.whole()
    cancelled = origin.cancelled or properties.word("STATUS") in ("CANCELLED", "CANCELED")
    replaces = _stated(properties, "RECURRENCE-ID", origin.zones)
    start, end = _span(properties, origin.zones, replaces)
    onward = bool(replaces) and "THISANDFUTURE" in str(properties.all("RECURRENCE-ID")[0].params.get("RANGE")).upper()
    sequence = int(number) if re.fullmatch(r"[0-9]{1,18}", number := properties.value("SEQUENCE")) else 0
    free = _marked_free(properties) or _declined(properties, origin.owners)
    return Entry(
        part, origin.zones, properties.text("SUMMARY"), start, end, replaces, onward, sequence, cancelled, free
    )


def after(start: When, length: timedelta) -> When:
    """Days keep the clock time across a clock change, and hours are real hours."""
    if not isinstance(start, datetime) or not start.tzinfo:
        return start + length
    whole_days = start + timedelta(days=length.days) if length.days else start
    return (whole_days.astimezone(UTC) + timedelta(seconds=length.seconds)).astimezone(start.tzinfo)


def address(text: str) -> str:
    return text.strip().lower().removeprefix("mailto:")


def _span(properties: Properties, zones: Zones, replaces: When | None) -> tuple[When, When]:
    start, end = _stated(properties, "DTSTART", zones) or replaces, _stated(properties, "DTEND", zones)
    if start is None:
        raise Unreadable("it has no start")
    length = _duration(properties.value("DURATION")) if not end and properties.value("DURATION") else timedelta()
    if _is_all_day(properties, start, end, length):
        first, last = zones.day_meant(start), zones.day_meant(end) if end else zones.day_meant(start) + length
        _check_order(first <= last)
        return first, max(last, first + DAY)
    begins = _instant(start, zones.floating, zones)
    ends = _instant(end or after(begins, length), begins.tzinfo, zones)
    if ends.tzinfo is begins.tzinfo and ends > begins and ends.timestamp() <= begins.timestamp():
        ends = _instant(after(begins, ends - begins), begins.tzinfo, zones)  # it starts in the hour that clocks skip
    _check_order(begins.timestamp() <= ends.timestamp())
    return begins, ends


def _check_order(in_order: bool) -> None:
    if not in_order:
        raise Unreadable("it ends before it starts")


def _is_all_day(properties: Properties, start: When, end: When | None, length: timedelta) -> bool:
    if isinstance(start, datetime):
        return properties.word("X-MICROSOFT-CDO-ALLDAYEVENT") == "TRUE"
    return not length.seconds and not (isinstance(end, datetime) and end.time() != time.min)


def _instant(when: When, floating: tzinfo | None, zones: Zones) -> datetime:
    moment = when if isinstance(when, datetime) else datetime.combine(day_of(when), time.min)
    if moment.tzinfo is UTC:
        return moment.astimezone(zones.utc)
    return moment if moment.tzinfo else moment.replace(tzinfo=floating)


def _stated(properties: Properties, name: str, zones: Zones) -> When | None:
    if name not in properties:
        return None
    when, tzid = properties.dates(name)[0]
    if isinstance(when, tuple):
        raise Unreadable(f"its {DATES[name]} is a period, not a date")
    return zones.placed(when, tzid)


def _duration(value: str) -> timedelta:
    try:
        length: timedelta = vDuration.from_ical(value.upper())
    except ValueError:
        raise Unreadable(f"its duration “{shown(value)}” cannot be read") from None
    return length


def _marked_free(properties: Properties) -> bool:
    outlook = properties.word("X-MICROSOFT-CDO-BUSYSTATUS")
    return properties.word("TRANSP") == "TRANSPARENT" or outlook in ("FREE", "WORKINGELSEWHERE")


def _declined(properties: Properties, owners: Collection[str]) -> bool:
    refusals = (
        guest for guest in properties.all("ATTENDEE") if str(guest.params.get("PARTSTAT")).upper() == "DECLINED"
    )
    return any(address(str(name)) in owners for guest in refusals for name in (guest, guest.params.get("EMAIL", "")))
