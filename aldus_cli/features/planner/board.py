"""One day's slots as they are being placed. Earlier slots hold their place unless more pressing work needs it."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import tzinfo

from aldus_cli.features.planner.steering import off_limits
from aldus_cli.features.planner.tasks import Task
from aldus_cli.features.planner.timetable import GRID, NEVER, DayRoom, Span, down, length, up, within, without

# Shorter work is done in one sitting, and no piece of longer work is shorter than LEAST_PIECE.
ONE_SITTING, LEAST_PIECE = 60, 30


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
