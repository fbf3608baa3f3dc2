"""A repeating event and its changed instances, merged by recurring-ical-events.

The library is given dates in place of rules, because its walk of a rule has no bound. It is given them on the
series' own wall clock, because it takes 09:00 UTC and 09:00 local for the same instance.
"""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

import icalendar
from recurring_ical_events import EventAdapter, Series

from aldus_cli.features.calendars import repeat_rules
from aldus_cli.features.calendars.vevent import DAY, Entry, after
from aldus_cli.model.times import When, day_of

# No two clocks are further apart than this.
MARGIN = 2 * DAY
_DATE_STEPS = 40
_EARLIEST, _LATEST = datetime(10, 1, 1), datetime(9900, 1, 1)


class Instance(NamedTuple):
    entry: Entry
    start: When
    end: When


class _Clock:
    """The wall clock of a series: days if it is all-day, else naive times in the zone of its start."""

    def __init__(self, master: Entry) -> None:
        self._zones = master.zones
        self._timed = master.start if isinstance(master.start, datetime) else None
        self._zone = self._timed.tzinfo if self._timed else master.zones.floating

    def wall(self, when: When) -> When:
        if isinstance(when, datetime) and when.tzinfo:
            return when.astimezone(self._zone).replace(tzinfo=None, fold=0)
        return when

    def instance(self, when: When) -> When:
        """The start that `when` refers to, which writers give as a day or a time whatever the series has."""
        if not self._timed:
            return self._zones.day_meant(when)
        return self.wall(when) if isinstance(when, datetime) else datetime.combine(when, self._timed.time())

    def until(self, when: When) -> datetime:
        if self._timed and isinstance(when, datetime):
            return _as_time(self.wall(when))
        return datetime.combine(self._zones.day_meant(when), time.max)

    def real(self, start: When, end: When) -> tuple[When, When]:
        if not isinstance(start, datetime):
            return start, end
        begins = start.replace(tzinfo=self._zone)
        return begins, after(begins, _as_time(end) - start)


class _Merge(Series):
    def occurrence(self, adapter: Any, start: Any = None, end: Any = None) -> Any:
        occurrence: Any = super().occurrence(adapter, start, end)
        occurrence.entry = adapter.entry
        return occurrence


class _Adapter(EventAdapter):
    def __init__(self, entry: Entry, clock: _Clock, properties: dict[str, Any]) -> None:
        component = icalendar.Event()
        times = {"DTSTART": clock.wall(entry.start), "DTEND": clock.wall(entry.end)}
        for name, value in {"SEQUENCE": entry.sequence, **times, **properties}.items():
            component.add(name, value)
        super().__init__(component)
        self.entry = entry


def instances(
    master: Entry, changes: Sequence[Entry], first: date, last: date, budget: repeat_rules.Budget
) -> list[Instance]:
    """The instances on those days, and some on the days around them."""
    budget.spend(len(changes) * _DATE_STEPS)
    clock = _Clock(master)
    span = _widened((_as_time(first), _as_time(last) + DAY), MARGIN)
    reach = max(_reach(entry, clock) for entry in (master, *changes))
    starts = _starts(master, "RRULE", clock, _widened(span, reach), budget)
    added = [*starts, *_added(master, clock, budget)]
    excluded = [*_starts(master, "EXRULE", clock, _widened(span, reach), budget), *_excluded(master, clock, budget)]
    budget.spend(len(added) * (_DATE_STEPS + sum(change.onward or _has_rules(change) for change in changes)))
    adapters = [_master(master, clock, added, excluded), *(_change(change, clock, starts) for change in changes)]
    return [_instance(occurrence, clock) for occurrence in _Merge(adapters).between(*span)]


def _instance(occurrence: Any, clock: _Clock) -> Instance:
    entry = occurrence.entry
    if entry.replaces and occurrence.start == clock.wall(entry.start):
        return Instance(entry, entry.start, entry.end)
    return Instance(entry, *clock.real(occurrence.start, occurrence.end))


def _master(master: Entry, clock: _Clock, added: list[Any], excluded: list[When]) -> _Adapter:
    lists = {"RDATE": added, "EXDATE": excluded}
    return _Adapter(master, clock, {name: icalendar.vDDDLists(dates) for name, dates in lists.items() if dates})


def _change(change: Entry, clock: _Clock, starts: set[When]) -> _Adapter:
    replaces = change.replaces or change.start
    original = clock.instance(replaces)
    if isinstance(replaces, datetime) and original not in starts and replaces.replace(tzinfo=None) in starts:
        original = replaces.replace(tzinfo=None)  # the right clock time under the wrong zone
    identity = icalendar.vDDDTypes(original, {"RANGE": "THISANDFUTURE"} if change.onward else None)
    # By this the library knows a change that an edit of the whole series may have left behind.
    marker = {"EXDATE": icalendar.vDDDLists([])} if _has_rules(change) else {}
    return _Adapter(change, clock, {"RECURRENCE-ID": identity, **marker})


def _has_rules(entry: Entry) -> bool:
    return entry.repeats or "EXDATE" in entry.properties


def _starts(
    master: Entry, name: str, clock: _Clock, span: tuple[datetime, datetime], budget: repeat_rules.Budget
) -> set[When]:
    start = _as_time(clock.wall(master.start))
    found = (
        when for rule in master.rules(name) for when in repeat_rules.starts(rule, start, span, clock.until, budget)
    )
    return set(map(clock.instance, found))


def _added(master: Entry, clock: _Clock, budget: repeat_rules.Budget) -> Iterator[When | tuple[When, When]]:
    for start, end in master.dates("RDATE"):
        budget.spend(_DATE_STEPS)
        begins = clock.instance(start)
        yield (begins, clock.instance(end)) if end and isinstance(begins, datetime) else begins


def _excluded(master: Entry, clock: _Clock, budget: repeat_rules.Budget) -> Iterator[When]:
    for when, _ in master.dates("EXDATE"):
        budget.spend(_DATE_STEPS)
        yield clock.instance(when) if isinstance(when, datetime) else when
    # Deleting "this and all following" from the first instance leaves a rule that ends before it starts.
    start, ends = clock.wall(master.start), [rule.until for rule in master.rules("RRULE")]
    if ends and all(end and clock.until(end) < _as_time(start) for end in ends):
        yield start


def _reach(entry: Entry, clock: _Clock) -> timedelta:
    """How far from a range the rule must be walked to know what this entry does within it."""
    length = day_of(entry.end) - day_of(entry.start) + DAY
    if not entry.replaces:
        return length
    moved = abs(day_of(entry.start) - day_of(clock.instance(entry.replaces)))
    return length + moved if entry.onward or _has_rules(entry) else timedelta()


def _widened(span: tuple[datetime, datetime], by: timedelta) -> tuple[datetime, datetime]:
    return span[0] - min(by, span[0] - _EARLIEST), span[1] + min(by, _LATEST - span[1])


def _as_time(when: When) -> datetime:
    return when if isinstance(when, datetime) else datetime.combine(when, time.min)
