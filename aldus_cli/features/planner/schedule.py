"""Which work goes into a day, and in which order. Pure.

Who gets how long is settled first, in the order of claims. The day is then laid out again in the order that a person
would take it, round the blocks of the last plan, and that layout stands if no claim loses by it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from aldus_cli.features.planner.board import ONE_SITTING, Board
from aldus_cli.features.planner.pacing import Claim, claims, is_far_off, is_ready, is_set_for
from aldus_cli.features.planner.tasks import SMALL, Leanings, Task, priority
from aldus_cli.features.planner.timetable import DAY, LEAST_BLOCK, LONGEST_BLOCK, NEVER, Span, Timetable, length, up

# What long work gets of a day when no date asks for more.
HELPING = 180
# Personal hours are mostly the user's own: this much of a working day's, or of a day off's, goes to what could wait.
_FOR_CHORES = {True: 90, False: 240}
_STAYING_BONUS, _AGAINST_ENDLESS = 10, 11
_NEAR_ENOUGH = 45  # a share that differs by less from the last plan's moves nothing
_MOST_MISFITS = 40


@dataclass(frozen=True)
class Request:
    tasks: Sequence[Task]
    timetable: Timetable
    lost: Collection[int] = ()  # whose deadlines cannot be met
    leanings: Leanings = field(default_factory=Leanings)
    earlier: Mapping[int, Sequence[Span]] = field(default_factory=dict)  # the last plan's blocks of this day
    picked: Collection[int] = ()  # undated work that is already on the day
    may_pick: int = 0  # how much more of it may be added
    is_fresh: bool = True  # nothing has been started or done on the day
    offset: int = 0  # days from today


@dataclass(frozen=True)
class Schedule:
    slots: Mapping[int, Sequence[Span]]
    core: Sequence[int]  # must happen, whether or not it found room
    overflow: Mapping[int, int]  # set for the day, with the minutes that found no room
    picked: Collection[int]
    opener: int | None  # small work that an empty day starts with
    on_pace: Sequence[int]  # got the whole of its share


def schedule(request: Request) -> Schedule:
    """Planning again from its own result changes nothing."""
    claimed = claims(request.tasks, request.lost, request.timetable, request.offset)
    room = request.timetable.day(request.offset)
    now = max(request.timetable.now, room.span[0])
    ready = [task for task in request.tasks if is_ready(task, room, now)]
    claiming = {claim.task.id for claim in claimed}
    if len(near := [task for task in ready if task.id in claiming or not is_far_off(task, now)]) > _MOST_MISFITS:
        ready = near
    scores = {task.id: priority(task, now, request.leanings) for task in ready}
    ready.sort(key=lambda task: (-scores[task.id], task.due, task.id))
    result = _Day(request, claimed, ready, scores).plan()
    # A block that is given up frees room for work that was tried before it. Only today's plan is made twice.
    for _ in range(0 if request.offset else 4):
        may_pick = request.may_pick - len(result.picked) + len(request.picked)
        request = replace(request, earlier=result.slots, picked=result.picked, may_pick=may_pick)
        previous, result = result, _Day(request, claimed, ready, scores).plan()
        if previous == result:
            break
    return result


class _Day:
    def __init__(self, request: Request, claimed: list[Claim], ready: list[Task], scores: dict[int, float]) -> None:
        self._request, self._ready, self._scores = request, ready, scores
        self._room = request.timetable.day(request.offset)
        self._now = now = max(request.timetable.now, self._room.span[0])
        self._running = [task for task in request.tasks if task.started and not task.fixed and not task.is_slotless]
        self._running = [task for task in self._running if not any(a <= now < b for a, b in task.pins)]
        here = {task.id for task in ready}
        # A block that has begun is over once its timer is stopped.
        stopped = {task.id for task in ready if task.worked_today and not task.started}
        coming = (
            (number, [(start, end) for start, end in spans if (start >= now if number in stopped else end > now)])
            for number, spans in request.earlier.items()
        )
        self._holds = {number: spans for number, spans in coming if spans and number in here}
        self._claims = {claim.task.id: claim for claim in claimed}

    def plan(self) -> Schedule:
        board, got = self._board(), {}
        misfits = 0
        for claim in self._claims.values():
            if misfits < _MOST_MISFITS or claim.task.id in self._holds or not board.is_full(claim.task):
                board.place(claim.task, self._wanted(board, claim), claim)
                got[claim.task.id] = board.minutes_of(claim.task)
                misfits += not got[claim.task.id]
        picked = self._fill(board)
        chosen = [task for task in self._ready if task.id in board.slots]
        opener = self._opener(chosen)
        board = self._untangled(self._laid_out(board, self._in_order(chosen, opener), got), chosen)
        picked = {number for number in picked if number in board.slots or number in self._request.picked}
        overflow = self._overflow(board)
        core = [task.id for task in self._running] + [n for n, claim in self._claims.items() if claim.is_core]
        core = list(dict.fromkeys([*core, *overflow]))
        on_pace = [
            n for n, one in self._claims.items() if board.minutes_of(one.task) >= one.minutes - _NEAR_ENOUGH // 2
        ]
        return Schedule(board.slots, core, overflow, picked, opener.id if opener else None, on_pace)

    def _board(self) -> Board:
        board = Board(self._room, self._now, self._holds, self._request.timetable.zone)
        for task in self._running[:1]:
            board.run(task)
        return board

    def _behind(self, board: Board, task: Task) -> int:
        """The part of its running block that has been worked, and so is no longer in its minutes."""
        return sum(max(self._now - start, 0) for start, _ in board.slots.get(task.id, ())) if task.started else 0

    def _wanted(self, board: Board, claim: Claim) -> int:
        task, held = claim.task, self._holds.get(claim.task.id, ())
        to_come = length((max(start, self._now), end) for start, end in held)
        is_near = claim.minutes - to_come <= min(_NEAR_ENOUGH, claim.minutes // 4)
        if held and claim.minutes < task.minutes and is_near and not task.started:
            return min(length(held), task.minutes, claim.minutes + length(held) - to_come + _NEAR_ENOUGH)
        return claim.minutes + self._behind(board, task)

    def _fill(self, board: Board) -> set[int]:
        """The rest, by priority. Far-off work is taken up only on a day that has nothing else."""
        request, misfits = self._request, 0
        picked = set(request.picked)
        limit = len(picked) + request.may_pick
        picked |= {number for number, claim in self._claims.items() if not claim.task.is_dated}
        ranked = sorted(self._ready, key=self._rank)
        far = [task for task in ranked if is_far_off(task, self._now) and task.id not in board.slots]
        for task in ranked:
            is_new = not task.is_dated and task.id not in picked and task.id not in board.slots
            if (is_new and len(picked) >= limit) or (is_far_off(task, self._now) and task.id not in board.slots):
                continue
            if task.id in self._holds or (misfits < _MOST_MISFITS and not board.is_full(task)):
                self._help(board, task)
                misfits += task.id not in board.slots
            picked |= {task.id} if is_new and task.id in board.slots else set()
        is_idle = not board.slots and len(far) == len(ranked) and not request.offset
        for task in far[:_MOST_MISFITS] if is_idle else ():
            if request.is_fresh or task.id in self._holds:
                self._help(board, task)
        return picked

    def _rank(self, task: Task) -> float:
        """Work of many days with no date would otherwise keep short work out for weeks."""
        is_endless = not task.is_dated and task.minutes > HELPING
        return _AGAINST_ENDLESS * is_endless - self._scores[task.id] - _STAYING_BONUS * (task.id in self._holds)

    def _help(self, board: Board, task: Task) -> None:
        held = length(self._holds.get(task.id, ()))
        minutes = task.minutes if task.due <= self._now else max(HELPING - task.worked_today, held)
        if task.lane == "personal":
            spare = _FOR_CHORES[self._room.working] - board.spent("personal") + board.minutes_of(task)
            # One thing may be longer than that, or it would never be planned.
            minutes = min(minutes, max(spare, held, 0 if board.spent("personal") else LEAST_BLOCK))
        if task.minutes - minutes < LEAST_BLOCK and minutes > 0:
            minutes = task.minutes
        in_one_go = LONGEST_BLOCK if task.lane == "personal" else ONE_SITTING
        if minutes == task.minutes or (task.minutes > in_one_go and minutes >= 2 * LEAST_BLOCK):
            board.place(task, minutes + self._behind(board, task))

    def _opener(self, chosen: list[Task]) -> Task | None:
        is_pressed = any(task.is_dated or task.started or self._is_urgent(task) for task in chosen)
        if not self._request.is_fresh or is_pressed or len(chosen) < 2:
            return None
        small = [task for task in chosen if task.minutes <= SMALL and task.lane == "work"]
        return min(small, key=lambda task: (-task.weight, task.minutes), default=None)

    def _in_order(self, chosen: list[Task], opener: Task | None) -> list[Task]:
        """What has a time to keep or one that suits it, then by priority, with small things of one sort together."""

        def place(task: Task) -> tuple[int, bool, bool, bool, bool]:
            is_timed = self._now < task.ends < self._room.span[1]
            # A short routine opens its hours, so that it has the same time each day.
            is_habit = task.recurs and task.minutes <= ONE_SITTING and task.ends <= self._room.span[1]
            is_free = all(rule.hard for rule in task.rules)
            return (
                task.ends if is_timed else NEVER,
                not self._is_urgent(task),
                is_free,
                not is_habit,
                task is not opener,
            )

        ordered = sorted(chosen, key=place)
        firsts: dict[object, int] = {}
        for at, task in enumerate(ordered):
            firsts.setdefault(_company(task), at)
        return sorted(ordered, key=lambda task: firsts[_company(task)])

    def _laid_out(self, settled: Board, ordered: list[Task], got: dict[int, int]) -> Board:
        claiming = [task for task in ordered if got.get(task.id)]
        claims_first = claiming + [task for task in ordered if not got.get(task.id)]
        attempts = [(ordered, ordered), (ordered, claims_first), (claiming, claims_first)]
        attempts = attempts[2:] if any(map(self._is_pushing, claiming)) else attempts
        urgent = list(filter(self._is_urgent, claiming))
        if any(task.id not in self._holds for task in urgent):
            attempts.insert(0, (urgent, claims_first))
        for kept, order in attempts:
            board = self._board()
            for task in kept:
                board.keep(task, settled.minutes_of(task), self._claims.get(task.id))
            for at, task in enumerate(order):
                company = sum(up(one.minutes) for one in order[at + 1 :] if _company(one) == _company(task))
                board.place(task, settled.minutes_of(task), self._claims.get(task.id), company=company)
            lost = sum(max(settled.minutes_of(task) - board.minutes_of(task), 0) for task in ordered)
            is_fair = all(board.minutes_of(task) >= got[task.id] for task in claiming)
            if is_fair and (lost <= SMALL or order is claims_first):
                return board
        return settled

    def _untangled(self, laid: Board, chosen: list[Task]) -> Board:
        """One piece of longer work after another, if that costs nothing. Blocks that the user has seen stay put."""
        placed = sorted((task for task in chosen if task.id in laid.slots), key=lambda task: laid.slots[task.id][0])
        long = [task for task in placed if task.minutes > SMALL and task.lane == "work"]
        is_tangled = any(laid.slots[one.id][-1] > laid.slots[other.id][0] for one, other in pairwise(long))
        if not is_tangled or self._holds or self._running or self._room.focus or any(task.rules for task in placed):
            return laid
        board, after = self._board(), 0
        for task in placed:
            board.place(task, laid.minutes_of(task), self._claims.get(task.id), after=after if task in long else 0)
            if board.minutes_of(task) != laid.minutes_of(task):
                return laid
            after = board.slots[task.id][-1][1] if task in long else after
        return board if board.spent("work") == laid.spent("work") else laid

    def _is_urgent(self, task: Task) -> bool:
        return task.id in self._claims and task.is_urgent(self._room.span[1])

    def _is_pushing(self, task: Task) -> bool:
        """Urgent work whose block went by comes next, and does not queue behind what could wait."""
        has_lapsed = task.id in self._request.earlier and task.id not in self._holds
        return has_lapsed and (task.due <= self._room.span[1] + DAY or task.weight > 3)

    def _overflow(self, board: Board) -> dict[int, int]:
        room, now = self._room, self._now
        waiting = [t for t in self._request.tasks if t.blockers and not t.is_slotless and t.opens < room.span[1]]
        waiting = [
            task
            for task in waiting
            if (not task.fixed and task.closes > now and not task.recurs) or _is_at(task, room.span)
        ]
        found = {}
        for task in (*(claim.task for claim in self._claims.values()), *waiting):
            missing = task.minutes + self._behind(board, task) - board.minutes_of(task)
            is_its_own = task.fixed or task.carried or min(task.closes, task.deadline) <= room.span[1]
            is_short = missing >= (LEAST_BLOCK if task.id in board.slots else 1)
            is_for_now = self._is_urgent(task) and not task.is_dated
            is_for_now |= is_its_own and (task.fixed or is_set_for(task, room, now))
            if is_short and is_for_now and not task.started:
                found[task.id] = missing
        return found


def _is_at(task: Task, day: Span) -> bool:
    return not task.is_put_off and day[0] <= (task.opens if task.fixed else task.closes - 1) < day[1]


def _company(task: Task) -> object:
    return (task.sort, task.lane) if task.sort and task.minutes <= SMALL else task.id
