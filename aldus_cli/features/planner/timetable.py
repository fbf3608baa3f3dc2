"""The free time of the days ahead, and the rules that take from it, such as "no calls on Mondays". Pure.

Instants are whole minutes since the epoch, so a clock change bends nothing.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import accumulate
from typing import Literal, NamedTuple

from aldus_cli.features.planner.hours import Lunch, Week, frame

Span = tuple[int, int]
# Whose time is counted: working hours, personal hours, or the hours of days off.
Lane = Literal["work", "personal", "reserve"]
DAY = 24 * 60

GRID, QUARTER = 5, 15
LEAST_BLOCK, LONGEST_BLOCK, PAUSE = 25, 120, 15
_LEAST_LUNCH, _LATE_LUNCH = 20, 75
_OFFICE_HOURS = (9 * 60, 17 * 60)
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
        edges = [0, *(edge for span in named for edge in span), DAY]
        spans = named if self.avoid else zip(edges[::2], edges[1::2], strict=True)
        midnight = datetime.combine(day, time.min, zone)
        local = ((midnight + timedelta(minutes=start), midnight + timedelta(minutes=end)) for start, end in spans)
        return [(int(start.timestamp() // 60), int(end.timestamp() // 60)) for start, end in local if start < end]


def off_limits(rules: Iterable[Rule], day: date, zone: tzinfo | None, *, hard: bool) -> list[Span]:
    return [span for rule in rules if rule.hard == hard for span in rule.off_limits(day, zone)]


def minute(instant: datetime) -> int:
    return int(instant.timestamp() // 60)


def up(minutes: int, grid: int = GRID) -> int:
    return -(-minutes // grid) * grid


def down(minutes: int, grid: int = GRID) -> int:
    return minutes // grid * grid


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


def among(spans: Iterable[Span], hours: Sequence[Span]) -> list[Span]:
    pieces = [(max(start, opens), min(end, closes)) for start, end in spans for opens, closes in hours]
    return [piece for piece in pieces if piece[0] < piece[1]]


class Taken(NamedTuple):
    """What claims time before any work does."""

    meetings: Sequence[Span] = ()  # appointments too, with their travel
    away: Sequence[Span] = ()
    fixed: Sequence[Span] = ()  # tasks at a clock time, and pinned blocks
    focus: Sequence[Span] = ()  # held for work, so it takes nothing
    lunches: Sequence[Span] = ()  # the meetings that are lunch


class DayRoom(NamedTuple):
    date: date
    span: Span  # midnight to midnight
    hours: Span  # the working hours, or those of a day off
    working: bool
    holiday: str | None
    lanes: dict[Lane, list[Span]]  # each one's hours, less stated limits
    present: list[Span]  # the working hours that meetings and time away leave
    office: list[Span]  # when other people's desks are open
    free: list[Span]  # of the whole day, the past included
    focus: list[Span]
    lunch: Span | None
    lacks_lunch: bool
    capacity: int  # the working time that is left, less the share that stays unplanned
    budgets: dict[Lane, int]  # what fixed times, lunch and pauses leave to plan from now on
    whole_budgets: dict[Lane, int]  # the same, as the day began


class Timetable:
    def __init__(
        self, now: datetime, week: Week, unplanned_percent: int, taken: Taken, rules: Sequence[Rule] = ()
    ) -> None:
        """`rules` are those that bind all work, and so take working time as a meeting does."""
        self.zone, self.now, self._today = now.tzinfo, minute(now), now.date()
        self._week, self._share, self._rules = week, 100 - unplanned_percent, rules
        self._meetings, self._away, self._fixed, self._focus, self._lunches = map(_Spans, taken)
        self._days: list[DayRoom] = []
        self._ends: list[int] = []
        self._totals: dict[Lane, list[int]] = {"work": [0], "personal": [0], "reserve": [0]}
        self._usable: dict[Lane, list[int]] = {lane: [0] for lane in self._totals}
        self._alike: dict[object, dict[Lane, tuple[int, int]]] = {}
        self._known: dict[tuple[int, Lane], int] = {}

    def day(self, offset: int) -> DayRoom:
        while len(self._days) <= offset:
            room = self.room_on(self._today + timedelta(days=len(self._days)))
            self._days.append(room)
            self._ends.append(room.span[1])
            for lane, budget in room.budgets.items():
                self._totals[lane].append(self._totals[lane][-1] + budget)
                self._usable[lane].append(self._usable[lane][-1] + (budget >= LEAST_BLOCK))
        return self._days[offset]

    def room_until(self, instant: int, lane: Lane, enough: int = NEVER) -> int:
        """How many minutes can be planned from now until then. The count may stop once it has `enough`."""
        if (known := self._known.get((instant, lane))) is not None:
            return known
        if (instant - self.now) // DAY + 2 > HORIZON_DAYS:
            return NEVER
        totals = self._totals[lane]
        while not self._ends or self._ends[-1] < instant:
            if totals[-1] >= enough:
                return totals[-1]
            self.day(len(self._days))
        index = bisect_left(self._ends, instant)
        room = self._days[index]
        part = length(within(among(room.free, room.lanes[lane]), self.now, instant))
        return self._known.setdefault((instant, lane), totals[index] + min(part, room.budgets[lane]))

    def days_until(self, instant: int, lane: Lane, after: int) -> int:
        """How many days after that offset have room in them before the instant."""
        while not self._ends or self._ends[-1] < instant:
            self.day(len(self._days))
        index, usable = bisect_left(self._ends, instant), self._usable[lane]
        if index <= after:
            return 0
        return usable[index] - usable[after + 1] + (self.room_until(instant, lane) > self._totals[lane][index])

    def latest_start(self, minutes: int, by: int, lane: Lane) -> int:
        """The midnight of the last day from which that much can be planned before `by`."""
        if (room := self.room_until(by, lane)) == NEVER:
            return by - DAY
        index = bisect_left(self._ends, by)
        while index and room - self._totals[lane][index] < minutes:
            index -= 1
        return self._days[index].span[0]

    def room_on(self, day: date) -> DayRoom:
        shape, midnight = frame(day, self._week), datetime.combine(day, time.min, self.zone)
        span = minute(midnight), minute(midnight + timedelta(days=1))

        def at(clocks: Span) -> Span:
            if span[1] - span[0] == DAY:
                return span[0] + clocks[0], span[0] + clocks[1]
            return minute(midnight + timedelta(minutes=clocks[0])), minute(midnight + timedelta(minutes=clocks[1]))

        hours, working = at(shape.working or shape.reserve), shape.working is not None
        meetings, fixed = self._meetings.touching(*span), self._fixed.touching(*span)
        present = without([span], [*meetings, *self._away.touching(*span)])
        clear = without(present, fixed)
        lunch_hours = shape.lunch and at((shape.lunch.earliest, shape.lunch.latest + shape.lunch.minutes))
        if lunch_hours and self._lunches.touching(lunch_hours[0] - _LATE_LUNCH, lunch_hours[1] + _LATE_LUNCH):
            lunch_hours = None
        lunch = _lunch(among(clear, [lunch_hours]), shape.lunch) if shape.lunch and lunch_hours else None
        if shape.lunch and lunch_hours and not lunch:
            lunch = _lunch(among(clear, [(lunch_hours[0], lunch_hours[1] + _LATE_LUNCH)]), shape.lunch)
        free = without(clear, [*((end, end + shape.gap) for _, end in meetings), *filter(None, [lunch])])
        allowed = without([hours], off_limits(self._rules, day, self.zone, hard=True))
        lanes: dict[Lane, list[Span]] = {
            "work": allowed if working else [],
            "personal": [at(one) for one in shape.personal],
            "reserve": [] if working else allowed,
        }

        def capacity(lane: Lane, since: int) -> tuple[int, int]:
            """With what is left of it to plan."""
            if not (left := among(lanes[lane], [(since, span[1])])):
                return 0, 0
            total, gaps = length(among(present, left)), within(among(free, left), *span)
            share = max(total * self._share // 100, min(total, _ALWAYS_USABLE))
            pauses = sum((end - start - 1) // (LONGEST_BLOCK + PAUSE) for start, end in gaps) * PAUSE
            return share, down(max(min(share - total + length(among(clear, left)), length(gaps) - pauses), 0))

        # Most days far ahead are like another, and a long list asks for hundreds of them.
        likeness = (
            shape,
            day.weekday(),
            *(tuple((a - span[0], b - span[0]) for a, b in one) for one in (present, clear, free)),
        )
        if self.now > span[0] or likeness not in self._alike:
            left = {lane: capacity(lane, up(self.now)) for lane in lanes}
            self._alike |= {} if self.now > span[0] else {likeness: left}
        else:
            left = self._alike[likeness]
        budgets = {lane: budget for lane, (_, budget) in left.items()}
        is_open = working or (day.weekday() < 5 and not shape.holiday)
        is_at_work = bool(
            working and lunch_hours and among(without([hours], self._away.touching(*span)), [lunch_hours])
        )
        return DayRoom(
            date=day,
            span=span,
            hours=hours,
            working=working,
            holiday=shape.holiday,
            lanes=lanes,
            present=among(present, lanes["work"]),
            office=[at(_OFFICE_HOURS)] if is_open else [],
            free=free,
            focus=self._focus.touching(*span),
            lunch=lunch,
            lacks_lunch=is_at_work and not lunch and bool(lunch_hours and self.now < lunch_hours[1]),
            capacity=left["work"][0],
            budgets=budgets,
            whole_budgets={lane: capacity(lane, 0)[1] for lane in lanes} if self.now > span[0] else budgets,
        )


def _lunch(gaps: list[Span], lunch: Lunch) -> Span | None:
    """The first gap that holds it, or else a shorter one in the longest."""
    longest = max(gaps, key=lambda gap: min(gap[1] - gap[0], lunch.minutes), default=None)
    if longest is None or longest[1] - longest[0] < min(lunch.minutes, _LEAST_LUNCH):
        return None
    return longest[0], min(longest[0] + lunch.minutes, longest[1])


class _Spans:
    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans: Sequence[Span] = sorted(spans)
        self._reach = list(accumulate((end for _, end in self._spans), max))

    def touching(self, opens: int, closes: int) -> list[Span]:
        if not self._reach or self._reach[-1] <= opens:
            return []
        candidates = self._spans[bisect_left(self._reach, opens + 1) : bisect_left(self._spans, (closes, 0))]
        return [span for span in candidates if span[1] > opens]
