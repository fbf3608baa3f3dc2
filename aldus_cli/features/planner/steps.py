"""Work that has steps, as the scheduler sees it: the pieces that take time, each bound by the wholes above it."""

from aldus_cli.features.planner.tasks import Task
from aldus_cli.features.planner.timetable import NEVER, QUARTER
from aldus_cli.model.records import NORMAL_IMPORTANCE, Commitment, CommitmentKind
from aldus_cli.model.steps import as_tree


def plan_in_steps(tasks: dict[int, Task], family: list[Commitment], left: dict[int, int]) -> None:
    """`family` holds the wholes and their steps. Those that have no minutes `left` of their own leave `tasks`."""
    tree = [one for _, one in as_tree(family) if one.id in tasks]
    tops: dict[int, int] = {}
    for one in tree:
        task, whole = tasks[one.id or 0], tasks.get(one.parent or 0)
        tops[task.id] = tops.get(whole.id, whole.id) if whole else task.id
        if whole:
            _bind(task, whole)
    pieces: dict[int, list[int]] = {top: [] for top in tops.values()}
    for number in (number for number in left if number in tops):
        tasks[number].top, tasks[number].place = tops[number], len(pieces[tops[number]])
        pieces[tops[number]].append(number)
    gone = []
    for one in (one for one in tree if one.kind == CommitmentKind.TASK):
        task = tasks[one.id or 0]
        if task.id not in left:
            gone.append(task.id)
            del tasks[task.id]
        elif not task.fixed or not one.minutes:
            task.minutes = max(left[task.id], min(task.minutes, QUARTER))
    for task in (task for task in tasks.values() if task.blockers):
        # What waits on a whole waits on its pieces, and what waits on an item on the errand.
        waits = [[n] if n not in gone else _below(n, tree, tasks) or pieces[tops[n]] for n in task.blockers]
        task.blockers = tuple(dict.fromkeys(piece for found in waits for piece in found if piece != task.id))


def _below(number: int, tree: list[Commitment], tasks: dict[int, Task]) -> list[int]:
    found = {number}
    for one in tree:
        if one.parent in found:
            found.add(one.id or 0)
    return sorted(found & tasks.keys())


def _bind(step: Task, whole: Task) -> None:
    if whole.deadline <= step.deadline and whole.deadline < NEVER:
        step.whole = whole.whole or whole.id
    step.deadline = min(step.deadline, whole.opens if whole.fixed and not step.fixed else whole.deadline)
    step.sphere = whole.sphere if step.sphere == "either" else step.sphere
    step.recurs = step.recurs or whole.recurs
    if not (step.opens or whole.fixed):
        step.opens, step.closes, step.carried = whole.opens, whole.closes, whole.carried
    step.blockers += whole.blockers
    step.importance = whole.importance if step.importance == NORMAL_IMPORTANCE else step.importance
    step.age_days, step.serves_goal = whole.age_days, step.serves_goal or whole.serves_goal
