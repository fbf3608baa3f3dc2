"""Changing the fields of a record. Only the fields that an edit names are written."""

from dataclasses import replace
from typing import Any

from aldus_cli.features.records import links, projects, repeating, store, values
from aldus_cli.model.edits import ARGUMENTS, Edit, editable
from aldus_cli.model.errors import Forbidden, InvalidInput, Refused
from aldus_cli.model.records import (
    Actor,
    Commitment,
    LinkKind,
    Memory,
    Record,
)
from aldus_cli.model.series import DATES, Series
from aldus_cli.model.times import day_of
from aldus_cli.store.changes import Changes
from aldus_cli.store.privacy import marking
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import repeats
from aldus_cli.text.dates import timing_of


def apply(ws: Workspace, changes: Changes, record: Record, edit: Edit) -> None:
    given, fields = dict(edit.given), editable(type(record))
    for name in given:
        if record.type not in ARGUMENTS[name].applies_to:
            raise Refused(f"{record.id} is a {record.type}, which has no {name}.")
    changes.about(record.uuid)
    private = values.flag("private", given.pop("private")) if "private" in given else None
    goal, repeat, project = (given.pop(name, None) for name in ("goal", "repeat", "project"))
    added, dropped = (values.tags(given.pop(name, ())) for name in ("tags", "drop_tags"))
    new: dict[str, Any] = {}
    for name, value in given.items():
        new |= values.read(ws, record, name, fields[name], value)
    if repeat is not None and isinstance(record, Commitment):
        new = _repeat_fields(ws, replace(record, **new), repeat) | new
    if project is not None:
        new["project"] = None if values.is_none(project) else projects.ensure(changes, project).uuid
    if added or dropped:
        new["tags"] = {*record.tags, *added} - set(dropped)
    if goal is not None:
        _serve(ws, changes, record, goal)
    store.update(changes, record, **new)
    if isinstance(record, Commitment) and record.rule:
        repeating.edited(ws, changes, record, store.fresh(ws, [record])[0], edit.scope)
    elif edit.scope and repeat is None:
        raise Refused(f"{record.id} does not repeat, so it has no series and no other occurrence.")
    # Last, so that the user's word stands against a credential in the same edit.
    if private is not None:
        _set_privacy(ws, changes, record, private=private)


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
    links.remove(changes, LinkKind.SERVES, of=record)
    if values.is_none(goal):
        return
    if not str(goal).isdecimal():
        raise InvalidInput("A goal is named by the id of its memory. `aldus memory` lists them.")
    links.add(changes, record, LinkKind.SERVES, store.get_all(ws, [int(goal)], Memory)[0])


def _repeat_fields(ws: Workspace, record: Commitment, text: str) -> dict[str, Any]:
    if values.is_none(text):
        return {"rule": None, "series": None}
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
    return {"rule": rule, "series": series, **series.resolved(ws.zone)}
