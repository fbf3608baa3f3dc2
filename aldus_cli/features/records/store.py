"""Finding records, and storing new ones."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar, cast

from aldus_cli.features.records import agenda, loading
from aldus_cli.model import records as r
from aldus_cli.model.errors import NotFound, Refused
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Row
from aldus_cli.store.workspace import Workspace

R = TypeVar("R", bound=r.Record)

CLASSES: dict[r.RecordType, type[r.Record]] = {
    kind.type: kind for kind in (r.Commitment, r.Thought, r.Decision, r.Memory, r.Question)
}
_LARGEST_ID = 2**63 - 1


def load(ws: Workspace, kind: type[R], *conditions: Any) -> list[R]:
    """The records of one type that are not deleted, oldest first. Conditions may name `Record` and its own table."""
    return cast(list[R], loading.records(ws, kind.type, conditions))


def open_commitments(ws: Workspace, *conditions: Any) -> list[r.Commitment]:
    """A condition from `agenda` spares reading the others."""
    return load(ws, r.Commitment, *(conditions or [agenda.where()]), m.Commitment.closed_at.is_null())


def get(ws: Workspace, number: int) -> r.Record:
    row = ws.vault.row(m.Record.select().where(m.Record.number == number)) if 0 < number <= _LARGEST_ID else None
    if row is None and 0 < number <= _LARGEST_ID and ws.vault.row(m.Action.select().where(m.Action.number == number)):
        raise NotFound(f"{number} is an action, not a record. `aldus approve --all` shows it.")
    if row is None:
        raise NotFound(f"There is no record {number}. `aldus list` shows the ids.")
    if row["deleted_at"]:
        raise NotFound(f"Record {number} was deleted. `aldus log {number}` shows the change to undo.")
    return load(ws, CLASSES[row["type"]], m.Record.number == number)[0]


def get_all(ws: Workspace, numbers: Iterable[int], *kinds: type[R]) -> list[R]:
    """Each record once, in the order asked. Any of another type refuses the lot."""
    records = [get(ws, number) for number in dict.fromkeys(numbers)]
    for record in records:
        if not isinstance(record, kinds):
            raise Refused(f"{record.id} is a {record.type}, not a {' or '.join(kind.type for kind in kinds)}.")
    return cast(list[R], records)


def by_uuid(ws: Workspace, uuid: str) -> r.Record | None:
    row = ws.vault.row(m.Record.select().where(m.Record.id == uuid, m.Record.deleted_at.is_null()))
    return get(ws, row["number"]) if row else None


def fresh(ws: Workspace, records: Iterable[R]) -> list[R]:
    """As they are after a change. The plan has not caught up with it yet, so its slots and risks are left out."""
    found = (load(ws, type(record), m.Record.id == record.uuid)[0] for record in records)
    return [
        cast(R, with_status(one, ws, ws.now())) if isinstance(one, r.Commitment) and one.is_open else one
        for one in found
    ]


def add(changes: Changes, record: R, *, source: str | None, project: str | None) -> R:
    """Store a new record. `source` and `project` are the UUIDs of its input and its project."""
    number = changes.vault.next_number("record")
    created_at = record.created_at or changes.now
    uuid = changes.insert(
        m.Record,
        number=number,
        type=record.type,
        text=record.text,
        input=source,
        project=project,
        private=record.private,
        created_at=created_at,
    )
    changes.insert(m.LOGGED[record.type], id=uuid, **details(changes, record))
    for tag in record.tags:
        changes.insert(m.Tag, record=uuid, name=tag)
    # The guard may have found a credential in it.
    private = record.private or bool(changes.vault.value("SELECT private FROM record WHERE id = ?", [uuid]))
    return replace(record, id=number, uuid=uuid, created_at=created_at, private=private)


def add_beside(changes: Changes, record: R, origin: r.Record) -> R:
    """Store a new record that shares another's input, project, tags and privacy."""
    row = changes.vault.rows(m.Record.select().where(m.Record.id == origin.uuid))[0]
    shared = replace(record, project=origin.project, tags=origin.tags, private=origin.private, input_id=origin.input_id)
    return add(changes, shared, source=row["input"], project=row["project"])


def set_tags(changes: Changes, record: r.Record, tags: Iterable[str]) -> None:
    wanted = set(tags)
    for row in changes.vault.rows(m.Tag.select().where(m.Tag.record == record.uuid, m.Tag.deleted_at.is_null())):
        if row["name"] not in wanted:
            changes.remove(m.Tag, row["id"])
        wanted.discard(row["name"])
    for name in sorted(wanted):
        changes.insert(m.Tag, record=record.uuid, name=name)


def details(changes: Changes, record: r.Record) -> Row:
    """The columns of the type's own table."""
    match record:
        case r.Commitment():
            state = "open" if record.is_open else record.status
            names = "deadline window_start window_end minutes importance closed_at series"
            return {"state": state, "repeat": record.rule, **_picked(record, names)}
        case r.Thought():
            return _picked(record, "kind state")
        case r.Decision():
            return _picked(record, "reason decided_at state")
        case r.Question():
            options = codec.as_json(zip(record.values, record.options, strict=True))
            return {"about": _uuid(changes, record.about), "options": options, **_picked(record, "kind answer")}
        case r.Memory():
            fields = _picked(record, "kind state confidence importance pinned retired")
            others = {name: _uuid(changes, getattr(record, name)) for name in ("conflicts_with", "repeats")}
            return {"why": record.basis, **others, **fields}
    raise TypeError(type(record))


def with_status(commitment: r.Commitment, ws: Workspace, now: datetime) -> r.Commitment:
    """The status that follows from its own dates."""
    status = loading.open_status(commitment.deadline, commitment.window_start, ws, now)
    return replace(commitment, status=status, slot_start=None, slot_end=None)


def _uuid(changes: Changes, number: int | None) -> str | None:
    return changes.vault.value(m.Record.select(m.Record.id).where(m.Record.number == number)) if number else None


def _picked(record: r.Record, names: str) -> Row:
    return {name: getattr(record, name) for name in names.split()}
