"""Records from rows."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from aldus_cli.features.records.timers import counted_until
from aldus_cli.model import records as r
from aldus_cli.model.times import last_instant
from aldus_cli.model.value import value
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.database import Row
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import repeats

# Plain SQL, since peewee takes longer to build this than SQLite takes to run it.
_ITS = "its.record = record.id AND its.deleted_at IS NULL"
_EXTRAS = {
    r.RecordType.COMMITMENT: f""",
        (SELECT json_group_array(json_array(started_at, stopped_at)) FROM work AS its WHERE {_ITS}) AS work,
        (
            SELECT group_concat(other.number) FROM link AS its
            JOIN record AS other ON other.id = its.target JOIN commitment AS blocker ON blocker.id = its.target
            WHERE {_ITS} AND its.kind = 'blocked_by'
                AND other.deleted_at IS NULL AND other.type = 'commitment' AND blocker.state = 'open'
        ) AS blockers,
        (SELECT min(start || stop) FROM slot WHERE slot.record = record.id) AS slot,
        (SELECT 1 FROM risk WHERE risk.record = record.id) AS at_risk
    """,
    r.RecordType.MEMORY: f""",
        (SELECT quote FROM evidence AS its WHERE {_ITS} ORDER BY rowid LIMIT 1) AS evidence,
        (SELECT count(*) FROM evidence AS its WHERE {_ITS}) AS times_said,
        (
            SELECT other.number FROM record AS other JOIN memory AS rival USING (id)
            WHERE other.id = memory.conflicts_with
                AND other.deleted_at IS NULL AND other.type = 'memory' AND rival.state = 'active'
        ) AS rival,
        (
            SELECT other.number FROM record AS other JOIN memory AS said USING (id)
            WHERE other.id = memory.repeats AND other.deleted_at IS NULL AND other.type = 'memory'
                AND said.state IN ('active', 'candidate', 'rejected')
        ) AS original,
        (
            SELECT max(said.captured_at) FROM evidence AS its JOIN input AS said ON said.id = its.input WHERE {_ITS}
        ) AS last_said
    """,
    r.RecordType.QUESTION: ", (SELECT number FROM record AS other WHERE other.id = question.about) AS about_number",
}
# Ordered by the bare column, SQLite would walk every record in that order and use no other index.
_SELECT = f"""
SELECT record.*, {{kind}}.*, project.name AS project_name, input.number AS input_number,
    (SELECT group_concat(name, ' ') FROM tag AS its WHERE {_ITS}) AS tags {{extras}}
FROM record JOIN {{kind}} ON {{kind}}.id = record.id
LEFT JOIN project ON project.id = record.project LEFT JOIN input ON input.id = record.input
WHERE record.type = '{{kind}}' AND record.deleted_at IS NULL AND {{condition}}
ORDER BY record.number + 0
"""


def records(ws: Workspace, kind: r.RecordType, conditions: tuple[Any, ...]) -> list[r.Record]:
    condition, parameters = ws.vault.as_sql(conditions, [m.Record, m.LOGGED[kind], m.Project, m.Input])
    query = _SELECT.format(kind=kind.value, extras=_EXTRAS.get(kind, ""), condition=condition)
    now, build = ws.now(), _BUILDERS[kind]
    return [build(row, _common(row, ws), ws, now) for row in ws.vault.rows(query, parameters)]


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
    is_unsettled = state == r.MemoryState.CANDIDATE or (state == r.MemoryState.ACTIVE and row["why"] != r.CONFIRMED)
    return r.Memory(
        **common,
        **scores,
        kind=kind,
        state=state,
        basis=row["why"],
        evidence=row["evidence"] or row["text"],
        conflicts_with=row["rival"] if is_unsettled else None,
        repeats=row["original"] if is_unsettled else None,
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
