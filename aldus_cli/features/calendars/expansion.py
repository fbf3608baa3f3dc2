"""The events that iCalendar content holds for a range of days."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, tzinfo

from aldus_cli.features.calendars import repairs, series, vevent
from aldus_cli.features.calendars.components import Outline, Part, Properties, Unreadable, outlines, shown
from aldus_cli.features.calendars.repeat_rules import Budget
from aldus_cli.features.calendars.results import Event, Expansion
from aldus_cli.features.calendars.series import MARGIN, Instance
from aldus_cli.features.calendars.vevent import DAY, Entry, Origin
from aldus_cli.features.calendars.zones import Definitions, Zones
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.times import When, first_instant, last_instant
from aldus_cli.text.decoding import decode

MAX_SKIPPED = 200
_MAX_LINES = 1_000_000
_EARLIEST, _LATEST = date(100, 1, 1), date(9800, 1, 1)
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_PLAIN_DAY = re.compile(r"(?m)^DT(START|END)\b.*:([0-9]{4}(?:0[1-9]|1[0-2])[0-3][0-9])(?:T[0-9]{6}Z?)?$")
_PLAIN_UID = re.compile(r"(?m)^UID:([^\\\s]+)\n(?![ \t\n])")

_Group = list[tuple[Part, Origin]]


def expand(
    content: bytes,
    first: date,
    last: date,
    zone: tzinfo,
    *,
    me: Collection[str] = (),
    all_day_busy: bool = False,
    encoding: str | None = None,
) -> Expansion:
    """The events that touch the days from `first` to `last` in `zone`, in order.

    A bad event is left out and named in `skipped`. Content that is no whole calendar is refused.
    """
    text, read_as = _decoded(content, encoding)
    calendars = _whole_calendars(text)
    reader = _Reader(min(max(first, _EARLIEST), _LATEST), max(min(last, _LATEST), _EARLIEST), zone, all_day_busy)
    for group in reader.groups(calendars, me):
        reader.read(group)
    name = next(filter(None, (calendar.header.properties.text("X-WR-CALNAME") for calendar in calendars)), None)
    return Expansion([event for _, event in sorted(reader.events.items())], _capped(reader.skipped), name, read_as)


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    if content.startswith(b"PK\x03\x04"):
        raise Refused("This is not a calendar: it is a zip archive. Unpack it and add the .ics files inside.")
    try:
        # Some servers cut a long description in the middle of a character, and the user cannot mend a feed.
        return decode(repairs.of_bytes(content), "The calendar", encoding, errors="strict" if encoding else "replace")
    except InvalidInput as error:
        raise Refused(str(error)) from None


def _whole_calendars(text: str) -> list[Outline]:
    if text.lstrip().startswith("<"):
        raise Refused("This is a web page, not a calendar. It may be a sign-in page: use the address of the .ics feed.")
    if text.count("\n") > _MAX_LINES:
        raise Refused(f"The calendar has more than {_MAX_LINES:,} lines. Export a shorter period.")
    calendars = outlines(text)
    if not any(calendar.has_begin for calendar in calendars):
        raise Refused(f"This is not a calendar: it {'has no BEGIN:VCALENDAR line' if text.strip() else 'is empty'}.")
    if not all(calendar.has_begin and calendar.has_end for calendar in calendars):
        raise Refused("The calendar is cut off before its end. Download or export it again.")
    return calendars


class _Reader:
    def __init__(self, first: date, last: date, zone: tzinfo, all_day_busy: bool) -> None:
        self.first, self.last, self.zone, self.all_day_busy = first, last, zone, all_day_busy
        self.opens, self.closes = first_instant(first, zone), last_instant(last, zone)
        self.near = [day.isoformat().replace("-", "") for day in (first - MARGIN, last + MARGIN)]
        self.budget = Budget()
        self.events: dict[tuple[datetime, datetime, str, str], Event] = {}
        self.skipped: list[str] = []

    def groups(self, calendars: list[Outline], me: Collection[str]) -> list[_Group]:
        """Events that share a UID are versions or instances of one event."""
        definitions = Definitions(self.first, self.last)
        groups: dict[str | int, _Group] = {}
        for calendar in calendars:
            header, zones = calendar.header.properties, Zones(calendar, definitions, self.zone)
            origin = Origin(zones, _owners(header, me), header.word("METHOD") == "CANCEL")
            for part in calendar.of_kind("VEVENT"):
                groups.setdefault(_uid(part) or id(part), []).append((part, origin))
        return [group for group in groups.values() if not all(self._plainly_outside(part) for part, _ in group)]

    def read(self, group: _Group) -> None:
        self.budget.next_event()
        found = list(self._entries(group))
        masters = _newest([entry for entry in found if not entry.replaces])
        changes = [entry for entry in found if entry.replaces]
        if masters and all(master.cancelled for master in masters):
            return
        merged = False
        for master in masters:
            with self._skipping(master.properties):
                self._keep(self._instances(master, [] if merged else changes))
                merged = True
        for change in () if merged else _newest_of_each(changes):
            with self._skipping(change.properties):
                self._keep([Instance(change, change.start, change.end)])

    def _entries(self, group: _Group) -> Iterator[Entry]:
        for part, origin in group:
            with self._skipping(part.properties):
                yield vevent.read(part, origin)

    def _instances(self, master: Entry, changes: list[Entry]) -> list[Instance]:
        if master.repeats or changes:
            return series.instances(master, changes, self.first, self.last, self.budget)
        return [Instance(master, master.start, master.end)]

    def _keep(self, instances: list[Instance]) -> None:
        kept = {}
        for entry, start, end in instances:
            begins, ends = first_instant(start, self.zone), first_instant(end, self.zone)
            if not entry.cancelled and begins < self.closes and (ends > self.opens or begins >= self.opens):
                event = self._event(entry, start, end)
                kept[begins, ends, event.title, event.uid] = event
        self.events |= kept

    def _event(self, entry: Entry, start: When, end: When) -> Event:
        uid, details = entry.properties.text("UID"), entry.details._asdict()
        if isinstance(start, datetime) and isinstance(end, datetime):
            # By way of UTC, so that a time in the hour that clocks skip becomes a real one.
            start, end = (moment.astimezone(UTC).astimezone(self.zone) for moment in (start, end))
            return Event(entry.title, start, end, not entry.free, uid, **details)
        is_busy = (self.all_day_busy or entry.is_away) and not entry.free
        return Event(entry.title, start, max(start, end - DAY), is_busy, uid, **details)

    def _plainly_outside(self, part: Part) -> bool:
        """Most of a calendar is single events long past, and parsing them would take most of the time."""
        days, upper = dict(_PLAIN_DAY.findall(part.source)), part.source.upper()
        has_end = "END" in days or not ("\nDTEND" in upper or "\nDURATION" in upper)
        if "START" not in days or not has_end or "\nRRULE" in upper or "\nRDATE" in upper:
            return False
        return bool(max(days.values()) < self.near[0] or min(days.values()) > self.near[1])

    @contextmanager
    def _skipping(self, properties: Properties) -> Iterator[None]:
        try:
            yield
        except Unreadable as cause:
            self.skipped.append(f"Skipped {_named(properties)}: {cause}.")
        except (OverflowError, ValueError):
            self.skipped.append(f"Skipped {_named(properties)}: its dates are out of range or do not fit together.")


def _uid(part: Part) -> str:
    """Without parsing the event, where that is safe. An alarm may have a UID of its own."""
    plain = _PLAIN_UID.search(part.source)
    return plain[1] if plain and "BEGIN:" not in part.source[: plain.start()].upper() else part.properties.value("UID")


def _owners(calendar: Properties, me: Collection[str]) -> set[str]:
    name = calendar.text("X-WR-CALNAME")
    return set(map(vevent.address, me or ([name] if _ADDRESS.fullmatch(name) else []))) - {""}


def _newest(versions: list[Entry]) -> list[Entry]:
    """All that tie, a series first: some feeds give every event the same UID."""
    top = max((entry.sequence for entry in versions), default=0)
    return sorted((entry for entry in versions if entry.sequence == top), key=lambda entry: not entry.repeats)


def _newest_of_each(changes: list[Entry]) -> list[Entry]:
    return list({change.replaces: change for change in sorted(changes, key=lambda change: change.sequence)}.values())


def _named(properties: Properties) -> str:
    if title := properties.text("SUMMARY"):
        return f"“{shown(title)}”"
    return f"the untitled event “{shown(uid)}”" if (uid := properties.text("UID")) else "an untitled event"


def _capped(skipped: list[str]) -> list[str]:
    more = len(skipped) - MAX_SKIPPED
    return skipped if more <= 1 else [*skipped[:MAX_SKIPPED], f"Skipped {more:,} more events."]
