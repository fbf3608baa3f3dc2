"""Steps in a row or a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from aldus_cli.model.records import Commitment, Record, Status
from aldus_cli.model.steps import as_stated, as_tree
from aldus_cli.model.text import excerpt
from aldus_cli.text.voice import Voice

_OF_A_WHOLE = 24
_INHERITED = ("project", "deadline", "snoozed_until")
_BOXES = {Status.COMPLETED: "[x]", Status.CANCELLED: "[-]"}


def steps_done(whole: Commitment, say: Voice) -> str:
    return say("{done} of {total}", done=whole.steps_done, total=whole.steps_total)


def time_left(tree: Sequence[Record], say: Voice) -> str | None:
    """Of a whole, which comes first, and its steps. None where its own length says as much."""
    whole = tree[0]
    if not (isinstance(whole, Commitment) and whole.is_open and (tree[1:] or whole.progress)):
        return None
    size, left = as_stated([one for one in tree if isinstance(one, Commitment)])
    return say("{left} left of {size}", left=say.minutes(left), size=say.minutes(size)) if size else None


def titled(record: Record) -> str:
    """A step that is shown by itself is named with its whole."""
    whole = record.nesting.parent_title if isinstance(record, Commitment) else None
    return f"{excerpt(whole, _OF_A_WHOLE)} › {record.text}" if whole else record.text


def with_steps(commitment: Commitment, say: Voice) -> str:
    """For a row that has no room for facts."""
    return titled(commitment) + (f" ({steps_done(commitment, say)})" if commitment.steps_total else "")


def in_outline(records: Sequence[Record], *, boxes: bool = False) -> Iterator[tuple[str, Record]]:
    """Each one's title as a tree has it, and the record without what its parent's row says already."""
    by_id = {record.id: record for record in records}
    for depth, record in as_tree(records):
        if not (depth and isinstance(record, Commitment)):
            yield titled(record), record
            continue
        whole = by_id[record.parent]
        shared: dict[str, Any] = {name: None for name in _INHERITED if getattr(record, name) == getattr(whole, name)}
        box = _BOXES.get(record.status, "[ ]") if boxes else "└"
        yield f"{'  ' * (depth - 1)}{box} {record.text}", replace(record, **shared)
