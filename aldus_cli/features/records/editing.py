"""Changing the fields of a record. Only the fields that an edit names are written."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from aldus_cli.features.records import links, projects, repeating, store, values
from aldus_cli.model.errors import Forbidden, InvalidInput, Refused
from aldus_cli.model.records import (
    NORMAL_IMPORTANCE,
    Actor,
    Commitment,
    LinkKind,
    Memory,
    MemoryKind,
    Record,
    RecordType,
    ThoughtKind,
)
from aldus_cli.model.series import DATES, Series
from aldus_cli.model.text import checked, choice
from aldus_cli.model.times import When, day_of
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.privacy import marking
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import repeats
from aldus_cli.text.dates import timing_of

OWN_FIELDS = {
    RecordType.COMMITMENT: ("deadline", "window", "minutes", "importance", "repeat"),
    RecordType.THOUGHT: ("kind",),
    RecordType.DECISION: ("reason",),
    RecordType.MEMORY: ("kind",),
}
_SHARED_FIELDS = ("title", "project", "tags", "drop_tags", "private", "scope")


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
    goal: str | int | None = None  # the id of a memory that it serves
    private: bool | None = None
    scope: Literal["once", "series"] | None = None  # for a repeat; by default dates are "once" and the rest "series"

    def named(self) -> list[str]:
        return [field.name for field in fields(self) if getattr(self, field.name) not in (None, (), [])]


def apply(ws: Workspace, changes: Changes, record: Record, edit: Edit) -> None:
    for name in edit.named():
        if name not in _SHARED_FIELDS + OWN_FIELDS.get(record.type, ()) + (
            ("goal",) if isinstance(record, Commitment) else ()
        ):
            raise Refused(f"{record.id} is a {record.type}, which has no {name}.")
    changes.about(record.uuid)
    if edit.title is not None:
        changes.update(m.Record, record.uuid, text=checked(edit.title, "The title").strip())
    if edit.project is not None:
        project = None if values.is_none(edit.project) else projects.ensure(changes, edit.project).uuid
        changes.update(m.Record, record.uuid, project=project)
    if edit.tags or edit.drop_tags:
        store.set_tags(changes, record, {*record.tags, *values.tags(edit.tags)} - set(values.tags(edit.drop_tags)))
    if edit.goal is not None:
        _serve(ws, changes, record, edit.goal)
    own = _commitment_fields(ws, record, edit) if isinstance(record, Commitment) else _other_fields(record, edit)
    changes.update(m.LOGGED[record.type], record.uuid, **own)
    if isinstance(record, Commitment) and record.rule:
        repeating.edited(ws, changes, record, store.fresh(ws, [record])[0], edit.scope)
    elif edit.scope and edit.repeat is None:
        raise Refused(f"{record.id} does not repeat, so it has no series and no other occurrence.")
    # Last, so that the user's word stands against a credential in the same edit.
    if edit.private is not None:
        _set_privacy(ws, changes, record, private=edit.private)


def _set_privacy(ws: Workspace, changes: Changes, record: Record, *, private: bool) -> None:
    if not private and changes.actor != Actor.USER:
        raise Forbidden("Only the user can make something public.")
    changed = marking.make_private(changes, [record.uuid]) if private else marking.make_public(changes, record.uuid)
    if others := ", ".join(str(number) for number in changed if number != record.id):
        say = ws.voice()
        note = say(
            "Private too, since they hold the same words: {ids}" if private else "No longer private either: {ids}",
            ids=others,
        )
        ws.vault.after_commit(lambda: ws.prompts.notice(note))


def _serve(ws: Workspace, changes: Changes, record: Record, goal: str | int) -> None:
    links.remove(changes, LinkKind.SERVES, m.Link.record == record.uuid)
    if values.is_none(goal):
        return
    if not str(goal).isdecimal():
        raise InvalidInput("A goal is named by the id of its memory. `aldus memory` lists them.")
    links.add(changes, record, LinkKind.SERVES, store.get_all(ws, [int(goal)], Memory)[0])


def _commitment_fields(ws: Workspace, record: Commitment, edit: Edit) -> dict[str, Any]:
    new: dict[str, Any] = {}
    if edit.deadline is not None:
        new["deadline"] = None if values.is_none(edit.deadline) else values.deadline(ws, edit.deadline)
    if edit.window is not None:
        start, end = (None, None) if values.is_none(edit.window) else values.period(ws, edit.window)
        new |= {"window_start": start, "window_end": end}
    if edit.repeat is not None:
        new = _repeat_fields(ws, replace(record, **new), edit.repeat) | new
    if edit.minutes is not None:
        new["minutes"] = None if values.is_none(edit.minutes) else values.minutes(edit.minutes)
    if edit.importance is not None:
        new["importance"] = NORMAL_IMPORTANCE if values.is_none(edit.importance) else values.importance(edit.importance)
    return new


def _repeat_fields(ws: Workspace, record: Commitment, text: str) -> dict[str, Any]:
    if values.is_none(text):
        return {"repeat": None, "series": None}
    timing = timing_of([values.repeat(ws, text)], ws.now())
    if timing.repeat is None:
        raise InvalidInput("That repeat has no day left on which it could happen.")
    rule, own = timing.repeat, record.deadline or record.window_start
    if own and rule.start == ws.now().date() and not (rule.weekdays or rule.month_days or rule.months):
        # "Every month" names no day, so it is the work's own.
        rule = replace(rule, start=day_of(own))
    dates = {name: getattr(timing, name) for name in DATES}
    if record.deadline and not timing.deadline:
        dates = {"deadline": timing.window_start, "window_start": None, "window_end": None}
    series = Series.of(dates, ws.zone, ws.now().date())
    if own and (rule.from_completion or repeats.next_day(rule, day_of(own)) == day_of(own)):
        # Its own day suits the new rule, so it stays, with its own hour unless the rule names one.
        kept = Series.of({name: getattr(record, name) for name in DATES}, ws.zone, series.day)
        series = series.on(kept.day) if rule.at else kept
    series = replace(series, first=record.series.first if record.series else None)
    return {"repeat": rule, "series": series, **series.resolved(ws.zone)}


def _other_fields(record: Record, edit: Edit) -> dict[str, Any]:
    if edit.kind is not None:
        kinds = ThoughtKind if record.type == RecordType.THOUGHT else MemoryKind
        return {"kind": choice(kinds, edit.kind, f"a kind of {record.type}")}
    if edit.reason is not None:
        return {"reason": None if values.is_none(edit.reason) else checked(edit.reason, "The reason").strip()}
    return {}
