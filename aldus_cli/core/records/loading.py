"""Records from rows."""

import json
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any

from peewee import JOIN, SQL, fn

from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.times import last_instant
from aldus_cli.core.domain.value import value
from aldus_cli.core.language import repeats
from aldus_cli.core.records.timers import counted_until
from aldus_cli.core.vault import codec
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.database import Row
from aldus_cli.core.workspace import Workspace


def records(ws: Workspace, kind: r.RecordType, conditions: tuple[Any, ...]) -> list[r.Record]:
    query = _select(kind).where(*conditions) if conditions else _select(kind)
    now, build = ws.now(), _BUILDERS[kind]
    return [build(row, _common(row, ws), ws, now) for row in ws.vault.rows(query)]


def _of_record(table: Any, column: Any) -> Any:
    return table.select(column).where(table.record == m.Record.id, table.deleted_at.is_null())


def _open_blockers() -> Any:
    other, its = m.Record.alias(), m.Commitment.alias()
    return (
        _of_record(m.Link, fn.group_concat(other.number))
        .join_from(m.Link, other, on=other.id == m.Link.target)
        .join_from(m.Link, its, on=its.id == m.Link.target)
        .where(m.Link.kind == "blocked_by", other.deleted_at.is_null(), other.type == "commitment", its.state == "open")
    )


def _active_rival() -> Any:
    other, its = m.Record.alias(), m.Memory.alias()
    query = other.select(other.number).join(its, on=its.id == other.id)
    return query.where(
        other.id == m.Memory.conflicts_with, other.deleted_at.is_null(), other.type == "memory", its.state == "active"
    )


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
        extras["blockers"] = _open_blockers()
        extras["slot"] = m.Slot.select(fn.min(m.Slot.start.concat(m.Slot.stop))).where(m.Slot.record == m.Record.id)
        extras["at_risk"] = m.Risk.select(SQL("1")).where(m.Risk.record == m.Record.id)
    elif kind == r.RecordType.MEMORY:
        extras["evidence"] = _of_record(m.Evidence, m.Evidence.quote).order_by(SQL("rowid")).limit(1)
        extras["times_said"], extras["rival"] = _of_record(m.Evidence, fn.count()), _active_rival()
        said = m.Input.alias()
        extras["last_said"] = _of_record(m.Evidence, fn.max(said.captured_at)).join(
            said, on=said.id == m.Evidence.input
        )
    elif kind == r.RecordType.QUESTION:
        extras["about_number"] = about.select(about.number).where(about.id == m.Question.about)
    return (
        m.Record.select(m.Record, table, *(column.alias(name) for name, column in extras.items()))
        .join_from(m.Record, table, on=table.id == m.Record.id)
        .join_from(m.Record, m.Project, JOIN.LEFT_OUTER, on=m.Project.id == m.Record.project)
        .join_from(m.Record, m.Input, JOIN.LEFT_OUTER, on=m.Input.id == m.Record.input)
        .where(m.Record.type == kind.value, m.Record.deleted_at.is_null())
        # By the bare column, SQLite would walk every record in that order and use no other index.
        .order_by(m.Record.number + 0)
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
    slot_start, slot_end = _slot(row, ws, now)
    snoozed_until = codec.optional_day(row["snoozed_until"])
    if row["state"] != "open":
        status = r.Status(row["state"])
    elif (status := r.Status.RISK if row["at_risk"] else open_status(deadline, start, ws, now)) != r.Status.RISK:
        status = r.Status.SCHEDULED if slot_start else status
    return r.Commitment(
        **common,
        status=status,
        slot_start=slot_start,
        slot_end=slot_end,
        snoozed_until=snoozed_until if snoozed_until and snoozed_until > now.date() else None,
        blocked_by=tuple(sorted(map(int, row["blockers"].split(",")))) if row["blockers"] else (),
        waiting_on=row["waiting_on"],
        follow_up=codec.optional_day(row["follow_up"]),
        slips=row["slips"],
        misses=row["misses"],
        series=codec.series(row["series"]) if rule and row["series"] else None,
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


def _slot(row: Row, ws: Workspace, now: datetime) -> tuple[datetime | None, datetime | None]:
    """Its first slot, if the stored plan is today's."""
    if not row["slot"] or row["state"] != "open":
        return None, None
    start, end = (codec.instant(f"{text}Z", ws.zone) for text in row["slot"].split("Z")[:2])
    return (start, end) if start.date() <= now.date() <= end.date() else (None, None)


def open_status(deadline: Any, window_start: Any, ws: Workspace, now: datetime) -> r.Status:
    if deadline and last_instant(deadline, ws.zone) <= now:
        return r.Status.RISK
    return r.Status.PLANNED if window_start else r.Status.CAPTURED


def _time_worked(spells: str, ws: Workspace, now: datetime) -> tuple[datetime | None, int]:
    running_since, seconds = None, 0.0
    for started, stopped in json.loads(spells) if spells != "[]" else ():
        start, stop = codec.instant(started, ws.zone), codec.optional_instant(stopped, ws.zone)
        seconds += max((stop or counted_until(ws, start, now)).timestamp() - start.timestamp(), 0)
        running_since = running_since if stop else start
    return running_since, round(seconds / 60)


def _thought(row: Row, common: Row, ws: Workspace, now: datetime) -> r.Thought:
    return r.Thought(**common, kind=r.ThoughtKind(row["kind"]), state=r.ThoughtState(row["state"]))


def _decision(row: Row, common: Row, ws: Workspace, now: datetime) -> r.Decision:
    decided_at = codec.when(row["decided_at"], ws.zone)
    return r.Decision(**common, reason=row["reason"], decided_at=decided_at, state=r.DecisionState(row["state"]))


def _memory(row: Row, common: Row, ws: Workspace, now: datetime) -> r.Memory:
    kind, state = r.MemoryKind(row["kind"]), r.MemoryState(row["state"])
    scores = {"confidence": row["confidence"], "importance": row["importance"], "times_said": max(row["times_said"], 1)}
    age = now - codec.instant(max(row["last_said"] or "", row["created_at"]), ws.zone)
    return r.Memory(
        **common,
        **scores,
        kind=kind,
        state=state,
        basis=row["why"],
        evidence=row["evidence"] or row["text"],
        conflicts_with=row["rival"] if state == r.MemoryState.CANDIDATE else None,
        pinned=bool(row["pinned"]),
        value=value(kind, **scores, is_global=not row["project"], days_since_said=age.days),
        retired=row["retired"],
    )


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
