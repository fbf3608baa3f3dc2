"""Records from rows, and rows from records."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any, TypeVar, cast

from peewee import JOIN, SQL, fn

from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.errors import NotFound, Refused
from aldus_cli.core.domain.times import last_instant
from aldus_cli.core.language import repeats
from aldus_cli.core.vault import codec
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.changes import Changes
from aldus_cli.core.vault.database import Row
from aldus_cli.core.workspace import Workspace

R = TypeVar("R", bound=r.Record)

CLASSES: dict[r.RecordType, type[r.Record]] = {
    kind.type: kind for kind in (r.Commitment, r.Thought, r.Decision, r.Memory, r.Question)
}
_LARGEST_ID = 2**63 - 1


def load(ws: Workspace, kind: type[R], *conditions: Any) -> list[R]:
    """The records of one type that are not deleted, oldest first. Conditions may name `Record` and its own table."""
    query = _select(kind.type).where(*conditions) if conditions else _select(kind.type)
    now, build = ws.now(), _BUILDERS[kind.type]
    return [cast(R, build(row, _common(row, ws), ws, now)) for row in ws.vault.rows(query)]


def open_commitments(ws: Workspace, *conditions: Any) -> list[r.Commitment]:
    return load(ws, r.Commitment, m.Commitment.state == SQL("'open'"), *conditions)


def get(ws: Workspace, number: int) -> r.Record:
    row = ws.vault.row(m.Record.select().where(m.Record.number == number)) if 0 < number <= _LARGEST_ID else None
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
    return [load(ws, type(record), m.Record.id == record.uuid)[0] for record in records]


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
    return replace(record, id=number, uuid=uuid, created_at=created_at)


def add_beside(changes: Changes, record: R, origin: r.Record) -> R:
    """Store a new record that shares another's input, project, tags and privacy."""
    row = changes.vault.rows(m.Record.select().where(m.Record.id == origin.uuid))[0]
    shared = replace(record, project=origin.project, tags=origin.tags, private=origin.private, input_id=origin.input_id)
    return add(changes, shared, source=row["input"], project=row["project"])


def details(changes: Changes, record: r.Record) -> Row:
    """The columns of the type's own table."""
    match record:
        case r.Commitment():
            state = "open" if record.is_open else record.status
            names = "deadline window_start window_end minutes importance closed_at"
            return {"state": state, "repeat": record.rule, **_picked(record, names)}
        case r.Thought():
            return _picked(record, "kind state")
        case r.Decision():
            return _picked(record, "reason decided_at state")
        case r.Question():
            about = changes.vault.value(m.Record.select(m.Record.id).where(m.Record.number == record.about))
            options = codec.as_json(zip(record.values, record.options, strict=True))
            return {"about": about, "options": options, **_picked(record, "kind answer")}
    return _picked(record, "kind state confidence importance why")


def with_status(commitment: r.Commitment, ws: Workspace, now: datetime) -> r.Commitment:
    return replace(commitment, status=_open_status(commitment.deadline, commitment.window_start, ws, now))


def _picked(record: r.Record, names: str) -> Row:
    return {name: getattr(record, name) for name in names.split()}


def _of_record(table: Any, column: Any) -> Any:
    return table.select(column).where(table.record == m.Record.id, table.deleted_at.is_null())


@cache
def _select(kind: r.RecordType) -> Any:
    table, about = m.LOGGED[kind], m.Record.alias()
    extras: dict[str, Any] = {
        "project_name": m.Project.name,
        "input_number": m.Input.number,
        "tags": _of_record(m.Tag, fn.group_concat(m.Tag.name, " ")),
    }
    if kind == r.RecordType.COMMITMENT:
        extras["work"] = _of_record(m.Work, fn.json_group_array(fn.json_array(m.Work.started_at, m.Work.stopped_at)))
    elif kind == r.RecordType.MEMORY:
        extras["evidence"] = _of_record(m.Evidence, m.Evidence.quote).order_by(SQL("rowid")).limit(1)
    elif kind == r.RecordType.QUESTION:
        extras["about_number"] = about.select(about.number).where(about.id == m.Question.about)
    return (
        m.Record.select(m.Record, table, *(column.alias(name) for name, column in extras.items()))
        .join_from(m.Record, table, on=table.id == m.Record.id)
        .join_from(m.Record, m.Project, JOIN.LEFT_OUTER, on=m.Project.id == m.Record.project)
        .join_from(m.Record, m.Input, JOIN.LEFT_OUTER, on=m.Input.id == m.Record.input)
        .where(m.Record.type == kind.value, m.Record.deleted_at.is_null())
        .order_by(m.Record.number)
    )


def _common(row: Row, ws: Workspace) -> Row:
    return {
        "id": row["number"],
        "uuid": row["id"],
        "text": row["text"],
        "project": row["project_name"],
        "tags": tuple(sorted(row["tags"].split(" "))) if row["tags"] else (),
        "input_id": row["input_number"],
        "private": bool(row["private"]),
        "created_at": codec.instant(row["created_at"], ws.zone),
    }


def _commitment(row: Row, common: Row, ws: Workspace, now: datetime) -> r.Commitment:
    deadline, start, end = (codec.optional_when(row[n], ws.zone) for n in ("deadline", "window_start", "window_end"))
    rule = codec.repeat(row["repeat"]) if row["repeat"] else None
    started_at, worked = _time_worked(row["work"], ws, now)
    return r.Commitment(
        **common,
        status=_open_status(deadline, start, ws, now) if row["state"] == "open" else r.Status(row["state"]),
        deadline=deadline,
        window_start=start,
        window_end=end,
        minutes=row["minutes"],
        importance=row["importance"],
        repeat=repeats.describe(rule, ws.settings.language) if rule else None,
        rule=rule,
        started_at=started_at,
        worked_minutes=worked,
        closed_at=codec.optional_instant(row["closed_at"], ws.zone),
    )


def _open_status(deadline: Any, window_start: Any, ws: Workspace, now: datetime) -> r.Status:
    if deadline and last_instant(deadline, ws.zone) <= now:
        return r.Status.RISK
    if isinstance(window_start, datetime):
        return r.Status.SCHEDULED
    return r.Status.PLANNED if window_start else r.Status.CAPTURED


def _time_worked(spells: str, ws: Workspace, now: datetime) -> tuple[datetime | None, int]:
    running_since, seconds = None, 0.0
    for started, stopped in json.loads(spells) if spells != "[]" else ():
        start, stop = codec.instant(started, ws.zone), codec.optional_instant(stopped, ws.zone)
        seconds += max((stop or now).timestamp() - start.timestamp(), 0)
        running_since = running_since if stop else start
    return running_since, round(seconds / 60)


def _thought(row: Row, common: Row, ws: Workspace, now: datetime) -> r.Thought:
    return r.Thought(**common, kind=r.ThoughtKind(row["kind"]), state=r.ThoughtState(row["state"]))


def _decision(row: Row, common: Row, ws: Workspace, now: datetime) -> r.Decision:
    decided_at = codec.when(row["decided_at"], ws.zone)
    return r.Decision(**common, reason=row["reason"], decided_at=decided_at, state=r.DecisionState(row["state"]))


def _memory(row: Row, common: Row, ws: Workspace, now: datetime) -> r.Memory:
    scores = {name: row[name] for name in ("confidence", "importance", "why")}
    kind, state = r.MemoryKind(row["kind"]), r.MemoryState(row["state"])
    return r.Memory(**common, **scores, kind=kind, state=state, evidence=row["evidence"] or row["text"])


def _question(row: Row, common: Row, ws: Workspace, now: datetime) -> r.Question:
    options = json.loads(row["options"])
    return r.Question(
        **common,
        kind=row["kind"],
        values=tuple(value for value, _ in options),
        options=tuple(label for _, label in options),
        about=row["about_number"],
        answer=row["answer"],
    )


_BUILDERS: dict[r.RecordType, Callable[[Row, Row, Workspace, datetime], r.Record]] = {
    r.RecordType.COMMITMENT: _commitment,
    r.RecordType.THOUGHT: _thought,
    r.RecordType.DECISION: _decision,
    r.RecordType.MEMORY: _memory,
    r.RecordType.QUESTION: _question,
}
