"""Which work goes into a day, where, and which task to turn to now. Pure.

Earlier slots hold their place unless more pressing work needs it.
"""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from typing import Literal, NamedTuple

from aldus_cli.features.planner.tasks import SMALL, Leanings, Task, priority
from aldus_cli.features.planner.timetable import (
    GRID,
    NEVER,
    DayRoom,
    Span,
    Timetable,
    down,
    length,
    off_limits,
    up,
    within,
    without,
)

# Shorter work is done in one sitting, and no piece of longer work is shorter than LEAST_PIECE.
ONE_SITTING, LEAST_PIECE = 60, 30

# Estimates are wrong and days get interrupted, so only this share of later days is counted on.
TRUSTED_SHARE = 0.6

Need = tuple[Task, int]

# What long work gets before anything else has had its turn.
FIRST_HELPING = 180
_STAYING_BONUS = 10
_MOST_MISFITS = 200
_MOST_PREFERRING = 10

_FOR_OPENER, _FOR_ITS_SLOT, _FOR_FITTING = 40, 10, 4
_AGAINST_A_SOFT_RULE = 15


class Board:
    def __init__(self, room: DayRoom, now: int, earlier: Mapping[int, Sequence[Span]], zone: tzinfo | None) -> None:
        self._zone = zone
        self.slots: dict[int, list[Span]] = {}
        self.budget = room.budget
        self._room, self._exact_now, self._now = room, now, up(now)
        self._free = sorted(room.gaps + room.spare)
        self._holds = {task: list(spans) for task, spans in earlier.items()}

    def minutes_of(self, task: Task) -> int:
        return length(self.slots.get(task.id, ()))

    def place(self, task: Task, minutes: int, *, pressing: bool = False) -> None:
        """Bring the task's slots up to `minutes`, as far as there is room. Pressing work may displace and be split."""
        budgeted, whole = not self._is_after_hours(task), task.minutes <= ONE_SITTING and not pressing
        self._keep_holds(task, up(min(minutes, task.minutes)), budgeted=budgeted, whole=whole)
        missing = up(min(minutes, task.minutes)) - self.minutes_of(task)
        wanted = min(missing, self.budget) if budgeted else missing
        least = GRID if pressing else missing if whole else min(missing, LEAST_PIECE)
        if wanted < max(least, GRID):
            return
        gaps = self._gaps(task, budgeted=budgeted)
        unheld, split = without(gaps, self._held_by_others(task)), task.minutes > ONE_SITTING
        pieces = _fit(without(unheld, self._off_limits(task, hard=False)), wanted, split=split) if task.rules else []
        pieces += _fit(without(unheld, pieces), wanted - length(pieces), split=split) if length(pieces) < wanted else []
        if pressing and length(pieces) < wanted:
            pieces = _fit(gaps, wanted, split=True, least=GRID)
        for piece in pieces:
            self._take(task, piece, budgeted=budgeted)

    def prefer(self, task: Task, minutes: int) -> None:
        """Hold a place where its soft rules would have it, before other work takes that time."""
        disliked, holds = self._off_limits(task, hard=False), self._holds.get(task.id, [])
        if not disliked or (holds and (holds[0][0] < self._now or without(holds[:1], disliked)[:1] == holds[:1])):
            return
        liked = without(self._gaps(task, budgeted=True), [*disliked, *self._held_by_others(task)])
        if pieces := _fit(liked, up(min(minutes, task.minutes)), split=task.minutes > ONE_SITTING):
            self._holds[task.id] = pieces if not holds or pieces[0][0] != holds[0][0] else holds

    def _held_by_others(self, task: Task) -> list[Span]:
        return [span for other, spans in self._holds.items() if other != task.id for span in spans]

    def _off_limits(self, task: Task, *, hard: bool) -> list[Span]:
        return off_limits(task.rules, self._room.date, self._zone, hard=hard)

    def _is_after_hours(self, task: Task) -> bool:
        """A window such as "tonight" lies outside the day's hours, and takes none of their budget."""
        hours, day = self._room.hours, self._room.span
        if not (day[0] < task.opens < day[1] and task.closes <= day[1]):
            return False
        window = [(max(task.opens, self._now), task.closes)]
        outside = length(without(window, [hours]))
        return length(window) - outside < min(task.minutes, ONE_SITTING, outside)

    def _bounds(self, task: Task) -> Span:
        return task.opens, min(task.closes, task.deadline) if task.deadline > self._exact_now else task.closes

    def _gaps(self, task: Task, *, budgeted: bool) -> list[Span]:
        hours = self._room.hours
        free = within(self._free, *hours) if budgeted else without(self._free, [hours])
        return within(without(free, self._off_limits(task, hard=True)), *self._bounds(task))

    def _keep_holds(self, task: Task, total: int, *, budgeted: bool, whole: bool) -> None:
        (opens, closes), gaps = self._bounds(task), self._gaps(task, budgeted=budgeted)
        still_held: list[Span] = []
        for start, end in self._holds.get(task.id, ()):
            wanted = total - self.minutes_of(task)
            stop = min(end, start + wanted, max(start, self._now) + self.budget if budgeted else end)
            is_clear = opens <= start and end <= closes and not without([(max(start, self._now), end)], gaps)
            if not is_clear or (whole and stop - start < wanted):
                continue
            if stop > max(start, self._exact_now):
                self._take(task, (start, stop), budgeted=budgeted)
                start = stop
            still_held += [(start, end)] if start < end else []
        if task.id in self._holds:
            self._holds[task.id] = still_held

    def _take(self, task: Task, piece: Span, *, budgeted: bool) -> None:
        self.slots[task.id] = _joined([*self.slots.get(task.id, ()), piece])
        self._free = without(self._free, [piece])
        self.budget -= max(piece[1] - max(piece[0], self._now), 0) if budgeted else 0


def _fit(gaps: Sequence[Span], minutes: int, *, split: bool, least: int = LEAST_PIECE) -> list[Span]:
    """The first gap that takes it whole, or else pieces of the earliest gaps. Hours of work begin in the first gap."""
    gaps = within(_joined(gaps), 0, NEVER)
    whole = [(start, start + minutes) for start, end in gaps if end - start >= minutes][:1]
    if (whole and minutes <= 2 * ONE_SITTING) or not split:
        return whole
    # Short gaps are left to short work, unless the long work needs them.
    sittings = _pieces([gap for gap in gaps if gap[1] - gap[0] >= ONE_SITTING], minutes, least)
    return max(sittings, whole, _pieces(gaps, minutes, least), key=length)


def _pieces(gaps: Sequence[Span], minutes: int, least: int) -> list[Span]:
    pieces: list[Span] = []
    for start, end in gaps:
        size = down(min(end - start, minutes - length(pieces)))
        pieces += [(start, start + size)] if size >= least else []
    return pieces


def _joined(spans: Iterable[Span]) -> list[Span]:
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and result[-1][1] == start:
            result[-1] = (result[-1][0], end)
        else:
            result.append((start, end))
    return result


def dated_in_order(tasks: Sequence[Task], day_end: int, now: int) -> list[Task]:
    """Earliest date first. What is already missed comes after the day's deadlines, before its windows."""

    def place(task: Task) -> tuple[int, int, int, int, int, int]:
        is_missed = task.due <= now
        ends = min(day_end if is_missed else task.due, task.closes)
        return (
            ends,
            0 if ends != day_end else 1 if is_missed else 2 * (task.due > day_end),
            task.depth,
            -task.weight,
            task.minutes,
            task.id,
        )

    return sorted((task for task in tasks if task.is_dated and not task.fixed), key=place)


def needs_of(tasks: Sequence[Task], ready: Sequence[Task], timetable: Timetable, offset: int) -> list[Need]:
    room = timetable.day(offset)
    now, day_end = max(timetable.now, room.span[0]), room.span[1]
    dated, here = dated_in_order(tasks, day_end, now), {task.id for task in ready}
    until_tonight = timetable.room_until(day_end, days_off=False)

    share = TRUSTED_SHARE if room.working else 1.0

    def later(task: Task, demand: int) -> int:
        enough = until_tonight + int(demand / share) + 2
        until_due = timetable.room_until(min(task.due, task.closes), days_off=False, enough=enough)
        return int(max(until_due - until_tonight, 0) * share)

    with_deadline = [task for task in dated if task.due < NEVER]
    lost = _lost([task for task in with_deadline if task.due > now], timetable, timetable.room_until(now))
    savable = [task for task in with_deadline if task.due > now and task.id not in lost]
    narrow = (task for task in dated if task.id in here and now < min(task.closes, task.due) < room.hours[1])
    ending = (task for task in dated if task.id in here and (task.closes <= day_end or (task.carried and room.working)))
    return [
        *((task, ONE_SITTING) for task in ready if task.started),
        *((task, task.minutes) for task in narrow),
        *_shortfalls(savable, here, later),
        *_shortfalls(dated if room.working else with_deadline, here, later),
        *((task, task.minutes) for task in ending),
    ]


def _lost(ordered: Sequence[Task], timetable: Timetable, gone: int) -> set[int]:
    """When not every deadline can be met, which to let go: the longest for its importance (Moore and Hodgson)."""
    kept: list[tuple[float, int, int]] = []
    lost, demand = set(), 0
    for task in ordered:
        heapq.heappush(kept, (-task.minutes / 2**task.weight, task.id, task.minutes))
        demand += task.minutes
        while kept and demand > timetable.room_until(task.due, enough=gone + demand) - gone:
            _, number, minutes = heapq.heappop(kept)
            lost.add(number)
            demand -= minutes
    return lost


def _shortfalls(ordered: Sequence[Task], here: set[int], later: Callable[[Task, int], int]) -> Iterator[Need]:
    """Work that later working days cannot hold before its date falls to this day."""
    waiting: list[Task] = []
    demand = taken = position = 0
    for task in ordered:
        demand += task.minutes
        waiting += [task] if task.id in here else []
        while position < len(waiting) and (short := demand - later(task, demand) - taken) > 0:
            first = waiting[position]
            minutes = first.minutes if first.minutes <= 2 * ONE_SITTING else min(max(short, ONE_SITTING), first.minutes)
            yield first, minutes
            if minutes < first.minutes:
                break
            taken, position = taken + minutes, position + 1


@dataclass(frozen=True)
class Request:
    tasks: Sequence[Task]
    timetable: Timetable
    leanings: Leanings = field(default_factory=Leanings)
    earlier: Mapping[int, Sequence[Span]] = field(default_factory=dict)  # slots that have not passed
    picked: Collection[int] = ()  # undated work that is already on the day
    may_pick: int = 5  # how much more of it may be added
    is_fresh: bool = True  # nothing has been started or done on the day
    offset: int = 0  # days from today


@dataclass(frozen=True)
class Schedule:
    slots: Mapping[int, Sequence[Span]]
    core: Sequence[int]  # must happen, whether or not it found room; most pressing first
    picked: Collection[int]
    opener: int | None  # small work that an empty day starts with


def schedule(request: Request) -> Schedule:
    """Planning again from its own result changes nothing."""
    room = request.timetable.day(request.offset)
    now = max(request.timetable.now, room.span[0])
    ready = [task for task in request.tasks if is_ready(task, room, now)]
    scores = {task.id: priority(task, now, request.leanings) for task in ready}
    ready.sort(key=lambda task: (-scores[task.id], task.due, task.id))
    needs = needs_of(request.tasks, ready, request.timetable, request.offset)
    result = None
    # A slot that is given up frees room for work that was tried before it.
    for _ in range(6):
        previous, result = result, _attempt(request, ready, scores, needs, room, now)
        if previous == result:
            break
        request = replace(
            request,
            earlier=result.slots,
            picked=result.picked,
            may_pick=request.may_pick - len(result.picked) + len(request.picked),
        )
    assert result is not None
    return result


def is_ready(task: Task, room: DayRoom, now: int) -> bool:
    return not task.fixed and not task.blockers and task.opens < room.span[1] and task.closes > now


def _attempt(
    request: Request,
    ready: list[Task],
    scores: dict[int, float],
    needs: list[tuple[Task, int]],
    room: DayRoom,
    now: int,
) -> Schedule:
    here = {task.id for task in ready}
    board = Board(
        room, now, {task: spans for task, spans in request.earlier.items() if task in here}, request.timetable.zone
    )
    for task in (task for task in ready[:_MOST_PREFERRING] if task.rules):
        board.prefer(task, FIRST_HELPING)
    for task, minutes in needs:
        if board.budget >= GRID or task.id in request.earlier or task.opens > room.span[0]:
            board.place(task, minutes, pressing=True)
    core = {task.id for task, _ in needs}
    optional = [task for task in ready if room.working or task.id in core or task.closes < NEVER]
    if request.earlier:
        optional.sort(key=lambda task: -scores[task.id] - _STAYING_BONUS * (task.id in request.earlier))
    opener = _opener(request, optional)
    picked = _fill(board, [*filter(None, [opener]), *optional], request, room, core)
    for task in (task for task in optional if task.id in board.slots and (room.working or task.closes < NEVER)):
        board.place(task, task.minutes)
    return Schedule(
        board.slots,
        tuple(dict.fromkeys(task.id for task, _ in needs)),
        picked,
        opener.id if opener and opener.id in board.slots else None,
    )


def _fill(board: Board, optional: list[Task], request: Request, room: DayRoom, core: set[int]) -> set[int]:
    picked, misfits = set(request.picked), 0
    limit = len(picked) + request.may_pick
    for task in optional:
        is_new = not task.is_dated and task.id not in picked and task.id not in core
        is_full = (board.budget < GRID or misfits > _MOST_MISFITS) and task.opens <= room.span[0]
        if (is_new and len(picked) >= limit) or (is_full and task.id not in request.earlier):
            continue
        if room.working or task.closes < NEVER:
            board.place(task, FIRST_HELPING)
        misfits += task.id not in board.slots
        if is_new and task.id in board.slots:
            picked.add(task.id)
    return picked


def _opener(request: Request, ranked: list[Task]) -> Task | None:
    """With nothing dated to do, the day starts with the smallest, most concrete of the work that it would hold."""
    if not request.is_fresh or any(task.is_dated or task.started for task in ranked):
        return None
    held = [task for task in ranked if task.id in request.picked]
    small = [task for task in [*held, *ranked[: 2 * request.may_pick]] if task.minutes <= SMALL]
    return min(small, key=lambda task: (-task.weight, task.minutes, not task.concrete), default=None)


class Choice(NamedTuple):
    task: Task
    why: Literal["started", "fixed", "fits", "best", "later"]


def choose(tasks: Sequence[Task], plan: Schedule, timetable: Timetable, leanings: Leanings) -> Choice | None:
    """`tasks` are those that are neither snoozed nor waiting on someone."""
    now = timetable.now
    if started := next((task for task in tasks if task.started), None):
        return Choice(started, "started")
    free = [task for task in tasks if not task.blockers]
    if current := [task for task in free if task.fixed and task.opens - GRID < now < task.opens + task.minutes]:
        return Choice(min(current, key=lambda task: abs(task.opens - now)), "fixed")
    ready = [task for task in free if not task.fixed and task.opens <= now]
    if not ready:
        later = min(free, key=lambda task: (task.opens < now, task.opens), default=None)
        return Choice(later, "later") if later else None
    allowed = [task for task in ready if not (task.rules and timetable.is_barred_now(task.rules))]
    return _best(allowed or ready, plan, timetable, leanings)


def _best(ready: Sequence[Task], plan: Schedule, timetable: Timetable, leanings: Leanings) -> Choice:
    now, busy, today = timetable.now, timetable.next_busy(), timetable.day(0)
    gap = busy - now if busy else None

    pressing = {number: len(plan.core) - place for place, number in enumerate(plan.core)}
    present = up(max(now, today.hours[0]))
    in_slot = {number for number, spans in plan.slots.items() if any(start <= present < end for start, end in spans)}

    def score(task: Task) -> tuple[int, float, int]:
        bonus = _FOR_OPENER * (task.id == plan.opener) + _FOR_ITS_SLOT * (task.id in in_slot)
        bonus += _FOR_FITTING * (task.minutes <= (gap or 0))
        bonus -= _AGAINST_A_SOFT_RULE * bool(task.rules and timetable.is_barred_now(task.rules, hard=False))
        return pressing.get(task.id, 0), priority(task, now, leanings) + bonus, -task.id

    best = max(ready, key=score)
    # Long work can be begun in an hour. In less, something that can be finished is the better use of it.
    fitting = [task for task in ready if task.minutes <= gap] if gap and gap < min(best.minutes, ONE_SITTING) else []
    if fitting and not (busy and now < best.due <= busy + best.minutes):
        return Choice(max(fitting, key=score), "fits")
    return Choice(best, "best")
