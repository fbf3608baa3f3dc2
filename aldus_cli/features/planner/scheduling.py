"""Which work goes into a day, and where. Pure."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from aldus_cli.features.planner.board import Board
from aldus_cli.features.planner.needs import needs_of
from aldus_cli.features.planner.scoring import Leanings, priority
from aldus_cli.features.planner.tasks import SMALL, Task
from aldus_cli.features.planner.timetable import GRID, NEVER, DayRoom, Span, Timetable

# What long work gets before anything else has had its turn.
FIRST_HELPING = 180
_STAYING_BONUS = 10
_MOST_MISFITS = 200
_MOST_PREFERRING = 10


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
