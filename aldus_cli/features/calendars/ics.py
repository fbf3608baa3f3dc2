"""The events that iCalendar content holds for a range of days."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo

from aldus_cli.features.calendars import entries, outline, series
from aldus_cli.features.calendars.entries import DAY, REPEATING, Entry, Origin
from aldus_cli.features.calendars.events import Event
from aldus_cli.features.calendars.outline import Block, Unreadable, shown
from aldus_cli.features.calendars.rules import Budget
from aldus_cli.features.calendars.series import MARGIN, Instance
from aldus_cli.features.calendars.zones import Definitions, Zones
from aldus_cli.model.times import When, first_instant, last_instant

MAX_SKIPPED = 200
_EARLIEST, _LATEST = date(100, 1, 1), date(9800, 1, 1)
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_DAY_STAMP = re.compile(r"[0-9]{4}(?:0[1-9]|1[0-2])[0-3][0-9](?:T[0-9]{6}Z?)?")

_Group = list[tuple[Block, Origin]]


@dataclass(frozen=True)
class Expansion:
    events: list[Event]
    skipped: list[str]
    name: str | None


def expand(
    content: bytes, first: date, last: date, zone: tzinfo, *, me: Collection[str] = (), all_day_busy: bool = False
) -> Expansion:
    """The events that touch the days from `first` to `last` in `zone`, in order.

    A bad event is left out and named in `skipped`. Content that is no whole calendar is refused.
    """
    calendars = outline.calendars(content)
    reader = _Reader(min(max(first, _EARLIEST), _LATEST), max(min(last, _LATEST), _EARLIEST), zone, all_day_busy)
    for group in reader.groups(calendars, me):
        reader.read(group)
    name = next(filter(None, (calendar.text("X-WR-CALNAME") for calendar in calendars)), None)
    return Expansion([event for _, event in sorted(reader.events.items())], _capped(reader.skipped), name)


class _Reader:
    def __init__(self, first: date, last: date, zone: tzinfo, all_day_busy: bool) -> None:
        self.first, self.last, self.zone, self.all_day_busy = first, last, zone, all_day_busy
        self.opens, self.closes = first_instant(first, zone), last_instant(last, zone)
        self.near = [day.isoformat().replace("-", "") for day in (first - MARGIN, last + MARGIN)]
        self.budget = Budget()
        self.events: dict[tuple[datetime, datetime, str, str], Event] = {}
        self.skipped: list[str] = []

    def groups(self, calendars: list[Block], me: Collection[str]) -> list[_Group]:
        """Events that share a UID are versions or instances of one event."""
        definitions = Definitions(self.first, self.last)
        groups: dict[str | int, _Group] = {}
        for calendar in calendars:
            zones = Zones(calendar, definitions, self.zone)
            origin = Origin(zones, _owners(calendar, me), calendar.word("METHOD") == "CANCEL")
            for block in calendar.children:
                if block.kind == "VEVENT":
                    groups.setdefault(block.value("UID") or id(block), []).append((block, origin))
        return [group for group in groups.values() if not all(self._plainly_outside(block) for block, _ in group)]

    def read(self, group: _Group) -> None:
        self.budget.next_event()
        found = list(self._entries(group))
        masters = _newest([entry for entry in found if not entry.replaces])
        changes = [entry for entry in found if entry.replaces]
        if masters and all(master.cancelled for master in masters):
            return
        merged = False
        for master in masters:
            with self._skipping(master.block):
                self._keep(self._instances(master, [] if merged else changes))
                merged = True
        for change in () if merged else _newest_of_each(changes):
            with self._skipping(change.block):
                self._keep([Instance(change, change.start, change.end)])

    def _entries(self, group: _Group) -> Iterator[Entry]:
        for block, origin in group:
            with self._skipping(block):
                yield entries.read(block, origin)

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
        uid = entry.block.text("UID")
        if isinstance(start, datetime) and isinstance(end, datetime):
            # By way of UTC, so that a time in the hour that clocks skip becomes a real one.
            start, end = (moment.astimezone(UTC).astimezone(self.zone) for moment in (start, end))
            return Event(entry.title, start, end, not entry.free, uid)
        is_busy = (self.all_day_busy or entry.is_away) and not entry.free
        return Event(entry.title, start, max(start, end - DAY), is_busy, uid)

    def _plainly_outside(self, block: Block) -> bool:
        start = block.value("DTSTART")
        end = block.value("DTEND") or block.value("DURATION") or start
        if any(map(block.all, REPEATING)) or not (_DAY_STAMP.fullmatch(start) and _DAY_STAMP.fullmatch(end)):
            return False
        return max(start, end)[:8] < self.near[0] or min(start, end)[:8] > self.near[1]

    @contextmanager
    def _skipping(self, block: Block) -> Iterator[None]:
        try:
            yield
        except Unreadable as cause:
            self.skipped.append(f"Skipped {_named(block)}: {cause}.")
        except (OverflowError, ValueError):
            self.skipped.append(f"Skipped {_named(block)}: its dates are out of range or do not fit together.")


def _owners(calendar: Block, me: Collection[str]) -> set[str]:
    name = calendar.text("X-WR-CALNAME")
    return set(map(entries.address, me or ([name] if _ADDRESS.fullmatch(name) else []))) - {""}


def _newest(versions: list[Entry]) -> list[Entry]:
    """All that tie, a series first: some feeds give every event the same UID."""
    top = max((entry.sequence for entry in versions), default=0)
    return sorted((entry for entry in versions if entry.sequence == top), key=lambda entry: not entry.repeats)


def _newest_of_each(changes: list[Entry]) -> list[Entry]:
    return list({change.replaces: change for change in sorted(changes, key=lambda change: change.sequence)}.values())


def _named(block: Block) -> str:
    if title := block.text("SUMMARY"):
        return f"“{shown(title)}”"
    return f"the untitled event “{shown(uid)}”" if (uid := block.text("UID")) else "an untitled event"


def _capped(skipped: list[str]) -> list[str]:
    more = len(skipped) - MAX_SKIPPED
    return skipped if more <= 1 else [*skipped[:MAX_SKIPPED], f"Skipped {more:,} more events."]
