"""Where in a day each block goes. Pure."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo

from aldus_cli.features.planner.pacing import Claim
from aldus_cli.features.planner.risks import EVENING
from aldus_cli.features.planner.tasks import SMALL, Task
from aldus_cli.features.planner.timetable import (
    GRID,
    LEAST_BLOCK,
    LONGEST_BLOCK,
    PAUSE,
    QUARTER,
    DayRoom,
    Lane,
    Span,
    among,
    down,
    length,
    off_limits,
    up,
    within,
    without,
)

# Shorter work is done in one sitting. Longer work is not begun for less than a good piece, unless it has to be.
ONE_SITTING, GOOD_PIECE = 60, 45
_MORNING = 7 * 60


class Board:
    def __init__(self, room: DayRoom, now: int, holds: Mapping[int, Sequence[Span]], zone: tzinfo | None) -> None:
        """`holds` are the blocks of the last plan that have not ended."""
        self.slots: dict[int, list[Span]] = {}
        self._room, self._exact_now, self._now, self._zone = room, now, up(now), zone
        self._free, self._budgets, self._holds = room.free, dict(room.budgets), holds
        self._blocks: list[tuple[Span, Task]] = []

    def minutes_of(self, task: Task) -> int:
        return length(self.slots.get(task.id, ()))

    def spent(self, lane: Lane) -> int:
        return self._room.budgets[lane] - self._budgets[lane]

    def is_full(self, task: Task) -> bool:
        """For work with no time of day and no claim, which keeps to its own hours."""
        is_bound = task.sphere in ("work", "either", "personal") and task.opens <= self._room.span[0]
        return is_bound and self._budgets[task.lane if self._room.working else "personal"] < min(
            task.minutes, LEAST_BLOCK
        )

    def run(self, task: Task) -> None:
        """Started work has the present moment, whatever the hour, until something else begins."""
        now, lunch = self._exact_now, self._room.lunch
        around = [gap for gap in (*self._free, *filter(None, [lunch])) if gap[0] <= now < gap[1]]
        for opens, closes in around[:1]:
            start = max(down(min(task.started, now)), opens)  # a clock may have been set back since
            start += max(now - start, 0) // LONGEST_BLOCK * LONGEST_BLOCK
            end = min(start + LONGEST_BLOCK, up(now + max(task.minutes, 1)), closes)
            planned = [stop for since, stop in self._holds.get(task.id, ()) if since <= now < stop]
            self._take(task, (start, min([end, *planned])))

    def keep(self, task: Task, minutes: int, claim: Claim | None) -> None:
        """Its earlier blocks, as far as they still work and are wanted."""
        for start, end in self._holds.get(task.id, ()):
            missing, since = up(minutes) - self.minutes_of(task), max(start, self._now)
            missing = max(missing, LEAST_BLOCK) if task.id in self.slots and missing > 0 else missing
            allowed = [span for hours in self._hours(task, claim) for span in self._gaps(task, hours, start)]
            if not any(opens <= start and end <= closes for opens, closes in allowed):
                continue
            stop = min(end, start + missing, since + self._budget_at(since))
            is_enough = stop == end or stop - start >= (missing if task.minutes <= ONE_SITTING else LEAST_BLOCK)
            is_scrap = stop - start < missing and (
                (task.minutes <= ONE_SITTING and not claim) or stop - start < LEAST_BLOCK
            )
            if stop > max(start, self._exact_now) and is_enough and not is_scrap and self._rests(task, (start, stop)):
                self._take(task, (start, stop))

    def place(self, task: Task, minutes: int, claim: Claim | None = None, *, company: int = 0, after: int = 0) -> None:
        """Bring its blocks up to `minutes`, as far as there is room.

        With a claim it may displace, be cut smaller and leave its usual hours. `company` is the minutes of small
        things of its sort that are to follow it. No new block starts before `after`.
        """
        self.keep(task, minutes, claim)
        may_split = task.minutes > (SMALL if claim else ONE_SITTING)
        if task.lane == "personal" and task.minutes <= LONGEST_BLOCK:
            may_split = claim is not None and claim.is_last_chance  # baking is not done in two halves
        for hours in self._hours(task, claim):
            missing = up(minutes) - self.minutes_of(task)
            if missing < (LEAST_BLOCK if task.id in self.slots else 1):
                return
            if not (usable := self._gaps(task, hours, max(self._now, after))):
                continue
            choices = list(self._choices(task, usable, claim, company))
            if missing <= LONGEST_BLOCK and any(self._sit(task, gaps, missing, missing, claim) for gaps in choices):
                return
            # Two short blocks may come to a little more than the work.
            minutes = max(minutes, 2 * LEAST_BLOCK) if may_split and minutes > SMALL else minutes
            for least in (GOOD_PIECE, LEAST_BLOCK)[: 2 if claim else 1] if may_split else ():
                for gaps in choices:
                    while (missing := up(minutes) - self.minutes_of(task)) >= LEAST_BLOCK:
                        if not self._sit(task, gaps, min(least, missing), missing, claim):
                            break

    def _hours(self, task: Task, claim: Claim | None) -> Iterator[list[Span]]:
        """The hours that it may have, the best first."""
        room, sphere = self._room, task.sphere
        work, personal = room.lanes["work"], room.lanes["personal"]
        if sphere == "daytime" and room.office:
            own = among([*work, *personal], room.office)
        elif sphere in ("personal", "daytime"):
            own = personal if claim or sphere == "personal" else []
        else:
            own = work or (room.lanes["reserve"] if claim else [])
        yield own
        if sphere == "any":
            yield personal
        if claim is None:
            return
        opens, closes = self._bounds(task)
        is_small, is_over = task.minutes <= SMALL, not within(own, self._now, room.span[1])
        is_timed = room.span[0] < opens or closes < room.span[1]
        if is_timed and length(within(own, max(opens, self._now), closes)) < min(task.minutes, ONE_SITTING):
            yield [
                (opens if opens > room.span[0] else min(room.span[0] + _MORNING, closes - task.minutes), room.span[1])
            ]
        elif claim.is_last_chance and is_over:
            yield [(self._now - EVENING, self._now + EVENING)] if self._now > room.hours[0] else []
        elif sphere == "either" and task.closes <= room.span[1] and (is_small or is_over):
            yield personal
        elif sphere == "personal" and is_small and task.ends <= room.span[1]:
            yield (
                [(max(room.span[0] + _MORNING, min(room.hours[1], self._now - SMALL)), room.span[1])]
                if is_over
                else work
            )

    def _bounds(self, task: Task) -> Span:
        return task.opens, min(task.closes, task.deadline) if task.deadline > self._exact_now else task.closes

    def _gaps(self, task: Task, hours: list[Span], since: int) -> list[Span]:
        opens, closes = self._bounds(task)
        barred = off_limits(task.rules, self._room.date, self._zone, hard=True)
        return sorted(within(without(among(self._free, hours), barred), max(opens, since), closes))

    def _choices(self, task: Task, gaps: list[Span], claim: Claim | None, company: int) -> Iterator[list[Span]]:
        """Parts of the gaps, from those that suit it best to all that it may have."""
        steps = [
            end for (_, end), other in self._blocks if task.top and other.top == task.top and other.place < task.place
        ]
        ordered = within(gaps, max(steps), self._room.span[1]) if steps else gaps
        others = [
            span
            for other, spans in self._holds.items()
            if other != task.id and other not in self.slots
            for span in spans
        ]
        unheld = without(ordered, others)
        liked = without(unheld, off_limits(task.rules, self._room.date, self._zone, hard=False))
        if task.minutes > SMALL:
            yield among(liked, self._room.focus)
        else:
            ends = {end for (_, end), other in self._blocks if task.sort and other.sort == task.sort}
            yield [gap for gap in liked if any(0 <= gap[0] - end < QUARTER for end in ends)]
            unfocused = without(liked, self._room.focus)
            yield [gap for gap in unfocused if gap[1] - gap[0] >= task.minutes + company]
            yield unfocused
        yield from (liked, unheld)
        yield from (ordered, gaps) if claim else ()

    def _sit(self, task: Task, gaps: list[Span], least: int, missing: int, claim: Claim | None) -> bool:
        """One block, in the first gap that takes at least `least` of what is missing."""
        for opens, closes in among(gaps, self._free):
            if min(closes - opens, max(self._budget_at(opens), self._budget_at(closes - 1))) < least:
                continue
            aligned = up(opens, QUARTER) if missing >= LEAST_BLOCK else opens
            starts = [aligned, up(opens + PAUSE, QUARTER), *([opens, opens + PAUSE] if claim else [])]
            spans = [
                (start, start + _size(min(end - start, self._budget_at(start)), missing))
                for start in starts
                for end in (closes, closes - PAUSE)
            ]
            fitting = [span for span in spans if span[1] - span[0] >= least and self._rests(task, span)]
            if fitting:
                self._take(task, max(fitting, key=lambda span: span[1] - span[0]))
                return True
        return False

    def _rests(self, task: Task, span: Span) -> bool:
        """Blocks may follow one another without a pause only up to the length of one long block."""
        run: list[tuple[Span, Task]] = []
        for block in sorted([*self._blocks, (span, task)], key=lambda block: block[0]):
            if run and block[0][0] - run[-1][0][1] >= PAUSE:
                if block[0][0] > span[0]:
                    break
                run = []
            run.append(block)
        return length(span for span, _ in run) <= LONGEST_BLOCK and sum(one is task for _, one in run) == 1

    def _budget_at(self, instant: int) -> int:
        lanes = (lane for lane, hours in self._room.lanes.items() if any(a <= instant < b for a, b in hours))
        return max(min((self._budgets[lane] for lane in lanes), default=LONGEST_BLOCK), 0)

    def _take(self, task: Task, span: Span) -> None:
        self.slots[task.id] = sorted([*self.slots.get(task.id, ()), span])
        self._blocks.append((span, task))
        self._free = without(self._free, [span])
        for lane, hours in self._room.lanes.items():
            self._budgets[lane] -= length(among([(max(span[0], self._now), span[1])], hours))


def _size(room: int, missing: int) -> int:
    """All of it, or a round piece that leaves enough for another block."""
    if missing <= min(room, LONGEST_BLOCK):
        return missing
    most = min(room, LONGEST_BLOCK, missing - (GOOD_PIECE if missing > LONGEST_BLOCK else LEAST_BLOCK))
    return down(most, QUARTER if most >= 2 * QUARTER else GRID)
