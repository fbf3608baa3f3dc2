"""What has a claim on a day, in which order, and for how long. Pure."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from aldus_cli.features.planner.risks import by_date
from aldus_cli.features.planner.tasks import SMALL, Task
from aldus_cli.features.planner.timetable import (
    DAY,
    LEAST_BLOCK,
    LONGEST_BLOCK,
    NEVER,
    QUARTER,
    DayRoom,
    Lane,
    Timetable,
    up,
)

# Estimates are wrong and days get interrupted, so only this share of the coming week is counted on.
TRUSTED_SHARE = 0.7
# A day off is worked only for a deadline of the coming week that would otherwise take nearly all of its working time.
_TRUSTED_ON_A_DAY_OFF, _WEEK = 0.85, 7 * DAY
MARGIN = 0.2
# Long work is begun once it needs this much of each day that is left.
STARTING_SHARE = 0.2
LEAST_SHARE = 60
# So much of a day goes to missed deadlines before those that can still be met have had their shares.
_FOR_MISSED = 0.25
# Important work with no date is rushed only while it is new, short enough to finish, and one of a few.
_URGENT_DAYS, _LONGEST_URGENT, _MOST_URGENT = 7, 8 * 60, 3
_NEAR, _FAR_OFF = 2 * DAY, 14 * DAY


class Claim(NamedTuple):
    task: Task
    minutes: int
    is_core: bool = True  # later days could not make up for it
    is_last_chance: bool = False  # none of its own hours are left after this day


def is_ready(task: Task, room: DayRoom, now: int) -> bool:
    is_open = task.opens < room.span[1] and task.closes > now
    return is_open and task.minutes > 0 and not (task.fixed or task.blockers or task.is_slotless)


def is_set_for(task: Task, room: DayRoom, now: int) -> bool:
    """A missed occurrence of work waits for a working day."""
    is_carried = task.carried and (room.working or task.sphere in ("personal", "any"))
    return task.closes <= room.span[1] or now < task.due <= room.span[1] or is_carried


def is_far_off(task: Task, now: int) -> bool:
    return task.closes == NEVER and now + _FAR_OFF < task.due < NEVER


def open_occurrences(tasks: Sequence[Task], timetable: Timetable) -> None:
    """A repeat that has only a deadline waits for its day, or for the last one before it that leaves it ample room."""
    sizes: dict[int, int] = defaultdict(int)
    waiting = [task for task in tasks if task.recurs and not task.fixed and timetable.now < task.deadline < NEVER]
    for task in waiting:
        sizes[task.whole or task.id] += task.minutes
    for task in waiting:
        if task.closes == NEVER and not task.started:
            start = timetable.latest_start(2 * sizes[task.whole or task.id] or 1, task.due, task.lane)
            task.opens, task.ready = max(task.opens, start), max(task.ready, start)


def claims(tasks: Sequence[Task], lost: Collection[int], timetable: Timetable, offset: int) -> list[Claim]:
    """`lost` are the tasks and wholes whose deadlines cannot be met. They come after those that can."""
    room = timetable.day(offset)
    now = max(timetable.now, room.span[0])
    dated = sorted((task for task in tasks if task.is_dated and task.minutes and not task.fixed), key=by_date)
    ready = [task for task in dated if is_ready(task, room, now)]

    def is_lost(task: Task) -> bool:
        return (task.whole or task.id) in lost

    def precedence(task: Task) -> tuple[bool, bool, int, bool, int]:
        is_due = now < task.due <= room.span[1]
        is_tight = is_due and is_lost(task)
        return (
            is_tight,
            not task.recurs,
            min(task.ends if task.ends > now else NEVER, room.span[1]),
            not is_due,
            -task.weight,
        )

    for_the_day = sorted((task for task in ready if is_set_for(task, room, now)), key=precedence)
    claimed = {task.id for task in for_the_day}
    missed = [task for task in ready if task.due <= now and task.id not in claimed]
    shares: list[Claim] = []
    for lane in ("work", "personal"):
        coming = [task for task in dated if task.lane == lane and now < task.ends < NEVER]
        shares += _Pace(timetable, offset, lane, claimed, lost).shares(coming)
    whole = [Claim(task, task.minutes, is_last_chance=now < task.due <= room.span[1]) for task in for_the_day]
    near = [one for one in shares if one.task.due <= room.span[1] + _NEAR or one.is_last_chance]
    # What falls a little short is still worth its time. What is far out of reach waits for all the others.
    near = [one for one in near if not is_lost(one.task) or _is_in_reach(one.task, timetable, now)]
    first = {claim.task.id for claim in near}
    return [
        *(claim for claim in whole if not claim.task.gives_way),
        *(() if offset else _urgent(tasks, [task for task in dated if not is_lost(task)], timetable)),
        *_missed([task for task in missed if task.weight <= 3], room),
        *sorted(near, key=lambda claim: (is_lost(claim.task), claim.task.minutes > SMALL)),
        *(Claim(task, task.minutes) for task in missed if task.weight > 3 and room.budgets[task.lane]),
        *(claim for claim in whole if claim.task.gives_way),
        *sorted((claim for claim in shares if claim.task.id not in first), key=lambda claim: is_lost(claim.task)),
    ]


def _urgent(tasks: Sequence[Task], dated: Sequence[Task], timetable: Timetable) -> Iterator[Claim]:
    """Urgent work with no date takes as much of today as the deadlines can spare. `dated` is in order of date."""
    room, now = timetable.day(0), timetable.now
    found = [task for task in tasks if task.is_urgent(room.span[1]) and not task.is_dated and is_ready(task, room, now)]
    found = [task for task in found if task.age_days < _URGENT_DAYS and task.minutes <= _LONGEST_URGENT]
    if not found:
        return
    spare, demand = dict(room.budgets), dict.fromkeys(room.budgets, 0)
    for task in (task for task in dated if now < task.due <= now + _FAR_OFF):
        demand[task.lane] += task.minutes
        spare[task.lane] = min(spare[task.lane], timetable.room_until(task.due, task.lane) - demand[task.lane])
    for task in sorted(found, key=lambda task: (-task.importance, task.age_days, task.id))[:_MOST_URGENT]:
        if (minutes := min(task.minutes, spare[task.lane])) >= min(task.minutes, LEAST_BLOCK):
            spare[task.lane] -= minutes
            yield Claim(task, minutes)


def _is_in_reach(task: Task, timetable: Timetable, now: int) -> bool:
    room = timetable.room_until(task.ends, task.lane) - timetable.room_until(now, task.lane)
    return room >= task.minutes * TRUSTED_SHARE


def _missed(tasks: list[Task], room: DayRoom) -> Iterator[Claim]:
    left = {lane: budget * _FOR_MISSED for lane, budget in room.whole_budgets.items()}
    for task in sorted(tasks, key=lambda task: (-task.weight, -task.due, task.depth, task.id)):
        if left[task.lane] > 0:
            left[task.lane] -= (minutes := _with_tail(LONGEST_BLOCK, task))
            yield Claim(task, minutes)


def _with_tail(minutes: int, task: Task) -> int:
    """No scrap of it is left for another day."""
    return task.minutes if task.minutes - minutes < LEAST_BLOCK else minutes


class _Pace:
    def __init__(
        self, timetable: Timetable, offset: int, lane: Lane, claimed: Collection[int], lost: Collection[int]
    ) -> None:
        self._timetable, self._offset, self._claimed, self._lost = timetable, offset, claimed, lost
        self._lane: Lane = lane
        self._room = timetable.day(offset)
        self._now = max(timetable.now, self._room.span[0])
        self._gone = timetable.room_until(self._room.span[1], lane)
        self._is_off = lane == "work" and not self._room.working

    def shares(self, ordered: list[Task]) -> list[Claim]:
        """Each deadline's own share, raised where later days cannot hold all that is due by some date."""
        given, core = self._own(ordered)
        most = 2 * max(self._room.whole_budgets.values())
        waiting: list[Task] = []
        demand = position = raised = 0
        longest = None
        for task in filter(self._is_counted, ordered):
            demand += task.minutes - given.get(task.id, 0)
            if self._may_take(task):
                waiting.append(task)
                longest = task if task.minutes > (longest.minutes if longest else LONGEST_BLOCK) else longest
            while position < len(waiting) and (short := demand - self._trusted(task, demand)) > 0:
                # The longest work is what makes the days tight, so it is the first to get more.
                first = longest if longest and given.get(longest.id, 0) < longest.minutes else waiting[position]
                had = given.get(first.id, 0)
                given[first.id] = self._rounded(had + short, first)
                demand, raised = demand - (given[first.id] - had), raised + given[first.id] - had
                position += given.get(waiting[position].id, 0) >= waiting[position].minutes
                core.add(first.id)
            if raised > most:
                break
        return [
            Claim(task, given[task.id], task.id in core, task.due < NEVER and not self._later(task, 1))
            for task in ordered
            if task.id in given
        ]

    def _trusted(self, task: Task, demand: int) -> int:
        share = TRUSTED_SHARE if task.ends <= self._now + _WEEK else 1 - MARGIN
        return int(self._later(task, 2 * demand) * (_TRUSTED_ON_A_DAY_OFF if self._is_off else share))

    def _is_counted(self, task: Task) -> bool:
        """A deadline that working hours cannot meet counts on a day off, if days off could save it."""
        if task.id in self._claimed or (self._is_off and task.ends > self._now + _WEEK):
            return False
        if (task.whole or task.id) not in self._lost:
            return True
        off = self._timetable.room_until(task.ends, "reserve") if self._is_off else 0
        return self._is_off and task.minutes <= off + self._later(task, task.minutes)

    def _may_take(self, task: Task) -> bool:
        if task.id in self._claimed or not is_ready(task, self._room, self._now):
            return False
        return not (self._is_off and task.sphere == "daytime") or bool(self._room.office)

    def _later(self, task: Task, enough: int) -> int:
        return max(self._timetable.room_until(task.ends, self._lane, self._gone + enough) - self._gone, 0)

    def _days(self, task: Task) -> int:
        return self._timetable.days_until(task.ends, self._lane, self._offset)

    def _rounded(self, minutes: int, task: Task) -> int:
        return (
            task.minutes if task.minutes <= LONGEST_BLOCK else _with_tail(up(max(minutes, LEAST_SHARE), QUARTER), task)
        )

    def _own(self, ordered: list[Task]) -> tuple[dict[int, int], set[int]]:
        """The steps of a whole are paced as one, and take its share in their order."""
        wholes: dict[tuple[int, int], list[Task]] = defaultdict(list)
        for task in ordered:
            wholes[task.top or task.id, task.ends].append(task)
        given, core = {}, set()
        for pieces in wholes.values():
            if pieces[0].opens >= self._room.span[1]:
                continue
            minutes = sum(task.minutes for task in pieces)
            share = self._share(pieces[0], minutes, sum(task.worked_today for task in pieces))
            for task in filter(self._may_take, pieces) if share else ():
                if share >= min(task.minutes, LEAST_BLOCK):
                    given[task.id] = self._rounded(share, task)
                    share -= given[task.id]
                    is_needed = minutes > LONGEST_BLOCK or self._later(task, 2 * minutes) < 2 * minutes
                    core |= {task.id} if is_needed else set()
        return given, core

    def _share(self, task: Task, minutes: int, worked: int) -> int:
        ample = int(minutes / STARTING_SHARE / (1 - MARGIN)) + DAY
        if (later := self._later(task, ample)) >= ample:
            return 0
        if self._is_off:
            return max(minutes - later, 0) if task.ends <= self._now + _WEEK else 0
        days, has_deadline = self._days(task), task.due < NEVER
        if minutes + worked <= LONGEST_BLOCK:
            # A quota is met on the first days that have room, since the days after it are needed too.
            is_near = later < 2 * minutes or task.recurs or (has_deadline and days <= 1)
            return minutes if is_near else 0
        # The margin before a deadline is a share of the days, and at least the last one.
        trusted = later * min(1 - MARGIN, 1 - 1 / max(days, 1) if has_deadline else 1)
        left, whole = self._room.budgets[self._lane], self._room.whole_budgets[self._lane]
        if not trusted:
            return minutes
        if (minutes + worked) / (whole + trusted) < STARTING_SHARE and days > 2:
            return 0
        for_the_day = max((minutes + worked) * whole / (whole + trusted), LEAST_SHARE) - worked
        return max(round(min(for_the_day, max(minutes * left / (left + trusted), LEAST_SHARE))), 0)
