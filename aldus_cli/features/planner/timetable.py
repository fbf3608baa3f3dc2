"""The free time of the days ahead, and the rules that take from it, such as "no calls on Mondays". Pure.

Instants are whole minutes since the epoch, so a clock change bends nothing.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import accumulate
from typing import NamedTuple

from aldus_cli.model.settings import Hours

Span = tuple[int, int]
_WHOLE_DAY = 24 * 60

GRID = 15
NEVER = 2**40
HORIZON_DAYS = 730
# So little is left near the end of a day that holding some back would leave room for nothing.
_ALWAYS_USABLE = 30


class Rule(NamedTuple):
    memory: int
    hard: bool  # a soft rule gives way when the work finds no other room
    avoid: bool  # keep the work out of these times; otherwise keep it inside them
    weekdays: frozenset[int]  # empty is every day
    spans: tuple[Span, ...]  # minutes from local midnight

    def off_limits(self, day: date, zone: tzinfo | None) -> list[Span]:
        """In minutes since the epoch."""
        named = sorted(self.spans) if not self.weekdays or day.weekday() in self.weekdays else []
        edges = [0, *(edge for span in named for edge in span), _WHOLE_DAY]
        spans = named if self.avoid else zip(edges[::2], edges[1::2], strict=True)
        midnight = datetime.combine(day, time.min, zone)
        local = ((midnight + timedelta(minutes=start), midnight + timedelta(minutes=end)) for start, end in spans)
        return [(int(start.timestamp() // 60), int(end.timestamp() // 60)) for start, end in local if start < end]


def off_limits(rules: Iterable[Rule], day: date, zone: tzinfo | None, *, hard: bool) -> list[Span]:
    return [span for rule in rules if rule.hard == hard for span in rule.off_limits(day, zone)]


def minute(instant: datetime) -> int:
    return int(instant.timestamp() // 60)


def up(minutes: int) -> int:
    return -(-minutes // GRID) * GRID


def down(minutes: int) -> int:
    return minutes // GRID * GRID


def length(spans: Iterable[Span]) -> int:
    return sum([end - start for start, end in spans])


def without(spans: Iterable[Span], taken: Iterable[Span]) -> list[Span]:
    left = [span for span in spans if span[0] < span[1]]
    for opens, closes in taken:
        pieces = (((start, min(end, opens)), (max(start, closes), end)) for start, end in left)
        left = [piece for pair in pieces for piece in pair if piece[0] < piece[1]] if opens < closes else left
    return left


def within(spans: Iterable[Span], opens: int, closes: int) -> list[Span]:
    """The parts between two instants, shrunk to the grid."""
    pieces = [(up(max(start, opens)), down(min(end, closes))) for start, end in spans]
    return [piece for piece in pieces if piece[0] < piece[1]]


class DayRoom(NamedTuple):
    date: date
    span: Span  # midnight to midnight
    hours: Span
    working: bool
    gaps: list[Span]  # inside its hours, on the grid, clear of meetings and fixed times
    taken: list[Span]  # the past, meetings and fixed times
    capacity: int  # the free time, less the share that stays unplanned
    budget: int  # what fixed times leave of that

    @property
    def spare(self) -> list[Span]:
        """As `gaps`, outside its hours."""
        return within(without([self.span], [self.hours, *self.taken]), *self.span)


class Timetable:
    def __init__(
        self,
        now: datetime,
        hours: Hours,
        workdays: Collection[int],
        meetings: Iterable[Span],
        fixed: Iterable[Span],
        rules: Sequence[Rule] = (),
    ) -> None:
        """`rules` are those that bind all work, and so take time away as a meeting does."""
        self.zone, self._rules = now.tzinfo, rules
        self.now = minute(now)
        self._local, self._hours, self._workdays = now, hours, workdays
        self._meetings, self._fixed = _Spans(meetings), _Spans(fixed)
        self._days: list[DayRoom] = []
        self._ends: list[int] = []
        self._totals: dict[bool, list[int]] = {True: [0], False: [0]}
        self._known: dict[tuple[int, bool], int] = {}

    def day(self, offset: int) -> DayRoom:
        while len(self._days) <= offset:
            room = self._room(self._local.date() + timedelta(days=len(self._days)))
            self._days.append(room)
            self._ends.append(room.span[1])
            for days_off, totals in self._totals.items():
                totals.append(totals[-1] + (room.budget if room.working or days_off else 0))
        return self._days[offset]

    def room_until(self, instant: int, *, days_off: bool = True, enough: int = NEVER) -> int:
        """How many minutes of work can be planned from now until then. The count may stop once it has `enough`."""
        if (known := self._known.get((instant, days_off))) is not None:
            return known
        if (instant - self.now) // _WHOLE_DAY + 2 > HORIZON_DAYS:
            return NEVER
        totals = self._totals[days_off]
        while not self._ends or self._ends[-1] < instant:
            if totals[-1] >= enough:
                return totals[-1]
            self.day(len(self._days))
        index = bisect_left(self._ends, instant)
        room = self._days[index]
        part = min(length(within(room.gaps, 0, instant)), room.budget) if room.working or days_off else 0
        return self._known.setdefault((instant, days_off), totals[index] + part)

    def next_busy(self) -> int | None:
        """When today's next meeting or fixed time starts."""
        spans = (
            span for kind in (self._meetings, self._fixed) for span in kind.touching(self.now, self.day(0).span[1])
        )
        return min((start for start, _ in spans if start > self.now), default=None)

    def is_barred_now(self, rules: Iterable[Rule], *, hard: bool = True) -> bool:
        return any(
            start <= self.now < end for start, end in off_limits(rules, self._local.date(), self.zone, hard=hard)
        )

    def _room(self, day: date) -> DayRoom:
        working = day.weekday() in self._workdays
        opens, closes = self._hours.working if working else self._hours.day_off
        span = (self._ends[-1] if self._ends else self._at(day, time.min), self._at(day + timedelta(days=1), time.min))
        hours = (self._at(day, opens), span[1] if closes == time.min else self._at(day, closes))
        meetings, fixed = self._meetings.touching(*span), self._fixed.touching(*span)
        meetings += off_limits(self._rules, day, self.zone, hard=True) if self._rules else ()
        free = without([(max(hours[0], up(self.now)), hours[1])], meetings)
        clear, total = without(free, fixed) if fixed else free, length(free)
        capacity = max(total * (100 - self._hours.unplanned_percent) // 100, min(total, _ALWAYS_USABLE))
        gaps = within(clear, *span)
        budget = min(down(max(capacity - total + length(clear), 0)), length(gaps))
        return DayRoom(day, span, hours, working, gaps, [(span[0], self.now), *meetings, *fixed], capacity, budget)

    def _at(self, day: date, clock: time) -> int:
        return minute(datetime.combine(day, clock, self._local.tzinfo))


class _Spans:
    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans: Sequence[Span] = sorted(spans)
        self._reach = list(accumulate((end for _, end in self._spans), max))

    def touching(self, opens: int, closes: int) -> list[Span]:
        if not self._reach or self._reach[-1] <= opens:
            return []
        candidates = self._spans[bisect_left(self._reach, opens + 1) : bisect_left(self._spans, (closes, 0))]
        return [span for span in candidates if span[1] > opens]
