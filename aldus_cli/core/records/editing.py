"""Changing the fields of a record. Only the fields that an edit names are written."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from aldus_cli.core.domain.errors import InvalidInput, Refused
from aldus_cli.core.domain.records import NORMAL_IMPORTANCE, Commitment, MemoryKind, Record, RecordType, ThoughtKind
from aldus_cli.core.domain.text import checked, choice
from aldus_cli.core.domain.times import When
from aldus_cli.core.language import times
from aldus_cli.core.records import projects, values
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.changes import Changes
from aldus_cli.core.workspace import Workspace

OWN_FIELDS = {
    RecordType.COMMITMENT: ("deadline", "window", "minutes", "importance", "repeat"),
    RecordType.THOUGHT: ("kind",),
    RecordType.DECISION: ("reason",),
    RecordType.MEMORY: ("kind",),
}
_SHARED_FIELDS = ("title", "project", "tags", "drop_tags")


@dataclass(frozen=True, kw_only=True)
class Edit:
    """None leaves a field alone, and "none" clears it. Times and lengths may be written as in a capture."""

    title: str | None = None
    deadline: str | When | None = None
    window: str | When | None = None
    minutes: str | int | None = None
    importance: str | int | None = None
    repeat: str | None = None
    project: str | None = None
    tags: Sequence[str] = ()
    drop_tags: Sequence[str] = ()
    kind: str | None = None
    reason: str | None = None

    def named(self) -> list[str]:
        return [field.name for field in fields(self) if getattr(self, field.name) not in (None, (), [])]


def apply(ws: Workspace, changes: Changes, record: Record, edit: Edit) -> None:
    for name in edit.named():
        if name not in _SHARED_FIELDS + OWN_FIELDS[record.type]:
            raise Refused(f"{record.id} is a {record.type}, which has no {name}.")
    changes.about(record.uuid)
    if edit.title is not None:
        changes.update(m.Record, record.uuid, text=checked(edit.title, "The title").strip())
    if edit.project is not None:
        project = None if values.is_none(edit.project) else projects.ensure(changes, edit.project).uuid
        changes.update(m.Record, record.uuid, project=project)
    _retag(changes, record, values.tags(edit.tags), values.tags(edit.drop_tags))
    own = _commitment_fields(ws, record, edit) if isinstance(record, Commitment) else _other_fields(record, edit)
    changes.update(m.LOGGED[record.type], record.uuid, **own)


def _retag(changes: Changes, record: Record, add: list[str], drop: list[str]) -> None:
    if drop:
        query = m.Tag.select().where(m.Tag.record == record.uuid, m.Tag.deleted_at.is_null(), m.Tag.name.in_(drop))
        for row in changes.vault.rows(query):
            changes.remove(m.Tag, row["id"])
    for name in add:
        if name not in record.tags and name not in drop:
            changes.insert(m.Tag, record=record.uuid, name=name)


def _commitment_fields(ws: Workspace, record: Commitment, edit: Edit) -> dict[str, Any]:
    new: dict[str, Any] = {} if edit.repeat is None else _repeat_fields(ws, record, edit.repeat)
    if edit.deadline is not None:
        new["deadline"] = None if values.is_none(edit.deadline) else values.deadline(ws, edit.deadline)
    if edit.window is not None:
        start, end = (None, None) if values.is_none(edit.window) else values.period(ws, edit.window)
        new |= {"window_start": start, "window_end": end}
    if edit.minutes is not None:
        new["minutes"] = None if values.is_none(edit.minutes) else values.minutes(edit.minutes)
    if edit.importance is not None:
        new["importance"] = NORMAL_IMPORTANCE if values.is_none(edit.importance) else values.importance(edit.importance)
    return new


def _repeat_fields(ws: Workspace, record: Commitment, text: str) -> dict[str, Any]:
    if values.is_none(text):
        return {"repeat": None}
    timing = times.timing_of([values.repeat(ws, text)], ws.now())
    if timing.repeat is None:
        raise InvalidInput("That repeat has no day left on which it could happen.")
    if record.deadline or record.window_start:
        return {"repeat": timing.repeat}
    return {name: getattr(timing, name) for name in ("repeat", "deadline", "window_start", "window_end")}


def _other_fields(record: Record, edit: Edit) -> dict[str, Any]:
    if edit.kind is not None:
        kinds = ThoughtKind if record.type == RecordType.THOUGHT else MemoryKind
        return {"kind": choice(kinds, edit.kind, f"a kind of {record.type}")}
    if edit.reason is not None:
        return {"reason": None if values.is_none(edit.reason) else checked(edit.reason, "The reason").strip()}
    return {}
