"""Steps as a tree, and how much of each commitment is left to do. Pure."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from aldus_cli.model.records import Commitment, CommitmentKind, Record, Status

R = TypeVar("R", bound=Record)

DEEPEST = 8  # levels of steps under one commitment


def as_tree(records: Sequence[R]) -> list[tuple[int, R]]:
    """Each with its depth. Steps follow their parent in their own order, if it is among them. The rest keep theirs."""
    under = _by_parent(one for one in records if isinstance(one, Commitment))
    if not under:
        return [(0, record) for record in records]
    present = {record.id for record in records}
    nested = {step.id for parent, steps in under.items() if parent in present for step in steps}
    by_id, found = {record.id: record for record in records}, []
    # The second round takes in what a cycle in an imported file would leave out.
    for top in (*(one for one in records if one.id not in nested), *records):
        waiting = [(0, top.id)]
        while waiting:
            depth, number = waiting.pop()
            if number in by_id:
                found.append((depth, by_id.pop(number)))
                waiting += [(depth + 1, step.id) for step in reversed(under.get(number, ()))]
    return found


def _by_parent(commitments: Iterable[Commitment]) -> dict[int | None, list[Commitment]]:
    under: dict[int | None, list[Commitment]] = {}
    for step in sorted((one for one in commitments if one.parent), key=lambda one: (one.position, one.id)):
        under.setdefault(step.parent, []).append(step)
    return under


class _Size(NamedTuple):
    whole: int
    worked: int
    is_stated: bool
    left: dict[int, int]


def left_to_do(commitments: Sequence[Commitment], estimate: Callable[[Commitment], int]) -> dict[int, int]:
    """The minutes left of each open commitment that is a piece of work by itself, with steps in their order.

    `commitments` takes in the closed steps too. `estimate` is the length of one, as stated or else as guessed. What is
    left of a whole is the sum over it and its steps. A list's item has no entry, nor has a whole that steps fill.
    """
    return {number: left for size in _sizes(commitments, estimate) for number, left in size.left.items()}


def as_stated(tree: Sequence[Commitment]) -> tuple[int, int]:
    """The minutes that a whole and its steps take, and how many are left, with nothing guessed."""
    [size, *_] = _sizes(tree, lambda one: one.minutes or 0)
    return size.whole, sum(size.left.values())


def _sizes(commitments: Sequence[Commitment], estimate: Callable[[Commitment], int]) -> list[_Size]:
    under, tree = _by_parent(commitments), as_tree(commitments)
    sizes: dict[int | None, _Size] = {}
    for _, one in reversed(tree):
        steps = [(step, sizes[step.id]) for step in under.get(one.id, ()) if step.id in sizes]
        sizes[one.id] = _size(one, steps, estimate)
    return [sizes[one.id] for depth, one in tree if not depth]


def left_of(commitment: Commitment, minutes: int) -> int:
    """For one that has no steps. Progress and time worked tell of the same work, so only the greater counts."""
    if not (commitment.progress or commitment.worked_minutes):
        return minutes
    return sum(_size(commitment, [], lambda _: minutes).left.values())


def _size(one: Commitment, steps: list[tuple[Commitment, _Size]], estimate: Callable[[Commitment], int]) -> _Size:
    worked = one.worked_minutes + sum(size.worked for _, size in steps)
    steps = [(step, size) for step, size in steps if step.status != Status.CANCELLED]
    own_work = [(step, size) for step, size in steps if step.kind in (CommitmentKind.TASK, CommitmentKind.APPOINTMENT)]
    is_in_steps = any(size.is_stated for _, size in own_work)
    # Beside one that has a length, the others are work too. Where none has, they are the items of one errand.
    counted = [size for _, size in own_work] if is_in_steps else []
    in_steps = sum(size.whole for size in counted)
    whole = max(estimate(one) if one.minutes or not is_in_steps else 0, in_steps)

    is_one_sitting = not is_in_steps or (one.kind == CommitmentKind.TASK and one.fixed_at is not None)
    left = dict(_apart(steps, is_one_sitting=is_one_sitting))
    undone = sum(sum(size.left.values()) for size in counted)
    # Time that the steps have not accounted for was spent on the whole, or on a step that ran over.
    beyond = worked - sum(min(size.worked, size.whole) for size in counted)
    own = max(whole - in_steps - beyond, 0)
    excess = max(min(one.worked_minutes, beyond) - (whole - in_steps), 0)
    if one.progress:
        excess = max(excess, undone + own - whole * (100 - one.progress) // 100)
    own += undone - min(sum(left.values()), undone)
    if one.is_open and (own or not is_in_steps or not left or one.started_at or one.kind != CommitmentKind.TASK):
        left[one.id or 0] = own
    for number, minutes in left.items():
        left[number], excess = max(minutes - excess, 0), max(excess - minutes, 0)
    return _Size(whole, worked, is_in_steps or one.minutes is not None, left)


def _apart(steps: list[tuple[Commitment, _Size]], *, is_one_sitting: bool) -> Iterator[tuple[int, int]]:
    for step, size in steps:
        is_dated = step.window_start or (step.deadline and not step.nesting.shares_deadline)
        is_apart = not is_one_sitting or is_dated or step.started_at or step.kind != CommitmentKind.TASK
        for number, minutes in size.left.items():
            if is_apart or (number != step.id and not size.is_stated):
                yield number, minutes
