"""Ids with their titles, and names, for choosing among. No whole record is loaded."""

from collections.abc import Sequence
from typing import Any

import peewee

from aldus_cli.store import codec, records
from aldus_cli.store import tables as m
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Workspace

_AGENDA: Any = peewee.Table("agenda", ("id", "number", "text", "soonest", "repeats"))
_RUNNING = m.Work.select(m.Work.record).where(m.Work.stopped_at.is_null(), m.Work.deleted_at.is_null())
_BLOCKED = m.Link.select(m.Link.record).where(m.Link.kind == "blocked_by", m.Link.deleted_at.is_null())
_WAITING = m.Commitment.select(m.Commitment.id).where(m.Commitment.waiting_on.is_null(False))
# The sets of open commitments, which come soonest first.
_OPEN: dict[str, Any] = {
    "open": True,
    "unstarted": _AGENDA.id.not_in(_RUNNING),
    "started": _AGENDA.id.in_(_RUNNING),
    "repeating": _AGENDA.repeats,
    "held": _AGENDA.id.in_(_WAITING) | _AGENDA.id.in_(_BLOCKED),
}
# The other sets, which come latest first.
_OTHERS: dict[str, tuple[Any, Any]] = {
    "closed": (m.Commitment, m.Commitment.closed_at.is_null(False)),
    "thoughts": (m.Thought, m.Thought.state.in_(("open", "explored"))),
    "closed thoughts": (m.Thought, m.Thought.state.not_in(("open", "explored"))),
    "decisions": (m.Decision, m.Decision.state == "active"),
    "closed decisions": (m.Decision, m.Decision.state != "active"),
    "active memories": (m.Memory, m.Memory.state == "active"),
    "waiting memories": (m.Memory, m.Memory.state == "candidate"),
    "retired memories": (m.Memory, m.Memory.state.not_in(("active", "candidate"))),
    "questions": (m.Question, m.Question.answer.is_null()),
    "goals": (m.Memory, (m.Memory.state == "active") & (m.Memory.kind == "goal")),
}


def titles(ws: Workspace, sets: Sequence[str], limit: int, prefix: str, but: str | None) -> list[tuple[int, str]]:
    found: list[tuple[int, str]] = []
    vault = ws.vault
    past = peewee.SQL("(SELECT value FROM json_each(?))", [codec.as_json(records.past(ws))])
    for name in sets:
        if len(found) < limit:
            number, query = _open(name, past) if name in _OPEN else _other(name, past)
            query = query.where(number.cast("text") % f"{prefix}*") if prefix else query
            query = query.where(~(number.cast("text") % f"{but}*")) if but else query
            found += vault.tuples(query.limit(limit - len(found)))
    return found


def tags(vault: Vault) -> list[str]:
    in_use = m.Record.select(1).where(m.Record.id == m.Tag.record, m.Record.deleted_at.is_null())
    query = m.Tag.select(m.Tag.name).distinct().where(m.Tag.deleted_at.is_null(), peewee.fn.EXISTS(in_use))
    return sorted(vault.scalars(query))


def _open(name: str, past: Any) -> tuple[Any, Any]:
    query = _AGENDA.select(_AGENDA.number, _AGENDA.text).where(_OPEN[name], _AGENDA.number.not_in(past))
    return _AGENDA.number, query.order_by(_AGENDA.soonest.asc(nulls="last"), _AGENDA.number.desc())


def _other(name: str, past: Any) -> tuple[Any, Any]:
    table, condition = _OTHERS[name]
    condition = condition | m.Record.number.in_(past) if table is m.Commitment else condition
    latest = [m.Commitment.closed_at.desc()] if table is m.Commitment else []
    query = table.select(m.Record.number, m.Record.text).join(m.Record, on=m.Record.id == table.id)
    query = query.where(condition, m.Record.deleted_at.is_null())
    # t1 is peewee's name for the first table. In its order, the scan can stop at the limit.
    return m.Record.number, query.order_by(*latest, peewee.SQL("t1.rowid").desc())
