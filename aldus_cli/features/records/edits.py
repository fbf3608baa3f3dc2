"""Changing the fields of a record, by arguments or through a draft. Only those that are named are written."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from aldus_cli.features import values
from aldus_cli.features.commitments import kinds, nesting, repeats
from aldus_cli.features.commitments.deferrals import with_time_of
from aldus_cli.features.records import references
from aldus_cli.model import recurrence
from aldus_cli.model.edits import ARGUMENTS, Edit, Scope, editable
from aldus_cli.model.errors import Forbidden, InvalidInput, Refused
from aldus_cli.model.fields import Type
from aldus_cli.model.people import Role
from aldus_cli.model.records import (
    Actor,
    Commitment,
    LinkKind,
    Memory,
    Record,
)
from aldus_cli.model.recurrence import DATES, Series
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import day_of
from aldus_cli.store import links, people, placements, privacy, projects, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.dates import timing_of

_NAMES_START = r"(?i)\b(?:from|start|begin|first one|as of|effective)|起|开始"
_INDENT = "    "


def draft_of(record: Record) -> str:
    lines = [
        f"# Editing {record.type} {record.id}. Only the fields that you change are written.",
        "# An empty value clears a field. Indent a line to continue the one above.",
    ]
    lines += [f"{name}: {value}".replace("\n", "\n" + _INDENT) for name, value in fields_of(record).items()]
    return "\n".join(lines) + "\n"


def edit_from(record: Record, draft: str, scope: Scope | None = None) -> Edit:
    """What differs between the record, as it was when the draft was made, and the draft."""
    before = _parsed(draft_of(record), record)
    return edit_of(record, {name: text for name, text in _parsed(draft, record).items() if text != before[name]}, scope)


def edit_of(record: Record, texts: Mapping[str, str], scope: Scope | None = None) -> Edit:
    changed: dict[str, Any] = dict(texts)
    if "tags" in changed:
        wanted = values.tags(changed["tags"].split())
        changed["tags"] = [tag for tag in wanted if tag not in record.tags]
        changed["drop_tags"] = [tag for tag in record.tags if tag not in wanted]
    if "remind" in changed:
        changed["remind"] = ["none", changed["remind"]]
    return Edit(**changed, scope=scope)


def fields_of(record: Record) -> dict[str, str]:
    return {name: values.written(record, field) for name, field in editable(type(record)).items()}


def _parsed(draft: str, record: Record) -> dict[str, str]:
    known = fields_of(record)
    found: dict[str, list[str]] = {}
    current: list[str] = []
    for line in draft.replace("\r\n", "\n").split("\n"):
        if line.startswith("#"):
            continue
        if not line.strip() or (found and line[0] in " \t"):
            current.append(line.removeprefix(_INDENT) if line.startswith(_INDENT) else line.lstrip())
            continue
        name, colon, value = line.partition(":")
        name = name.strip().lower()
        if not colon or name not in known:
            raise InvalidInput(f"“{excerpt(line)}” does not start with a field: {', '.join(known)}.")
        if name in found:
            raise InvalidInput(f"The field {name} is there twice.")
        current = found[name] = [value]
    return {name: "\n".join(lines).strip() for name, lines in found.items()}


def apply(ws: Workspace, changes: Changes, record: Record, edit: Edit, *, keeps_hour: bool = False) -> None:
    """With `keeps_hour`, a new day keeps the deadline's hour. A draft shows the hour, so there its loss is meant."""
    given, fields = dict(edit.given), editable(type(record))
    for name in given:
        if record.type not in ARGUMENTS[name].applies_to:
            raise Refused(f"{record.id} is a {record.type}, which has no {name}.")
    changes.about(record.uuid)
    private = values.flag("private", given.pop("private")) if "private" in given else None
    goal, repeat, project = (given.pop(name, None) for name in ("goal", "repeat", "project"))
    added, dropped = (values.tags(given.pop(name, ())) for name in ("tags", "drop_tags"))
    _set_people(changes, record, given.pop("people", ()), given.pop("drop_people", ()))
    remind, unremind = (given.pop(name, ()) for name in ("remind", "unremind"))
    new: dict[str, Any] = {}
    there = kinds.in_zone(ws, None if values.is_none(zone := given.get("zone", "")) else values.zone(zone))
    for name, value in given.items():
        if fields[name].type == Type.RECORD and not values.is_none(value):
            value = references.number_of(ws, value, "open")
        new |= values.read(there if name == "window" else ws, record, name, fields[name], value)
    if keeps_hour and new.get("deadline") and isinstance(record, Commitment):
        new["deadline"] = with_time_of(record.deadline, new["deadline"])
    if repeat is not None and isinstance(record, Commitment):
        new = _repeat_fields(ws, replace(record, **new), repeat) | new
    new = kinds.fitted(ws, record, new) if isinstance(record, Commitment) else new
    if (remind, unremind) != ((), ()) and isinstance(record, Commitment):
        from aldus_cli.features.commitments import alarms

        new["alarms"] = alarms.edited(ws, replace(record, **new), remind, unremind)
    if project is not None:
        new["project"] = None if values.is_none(project) else projects.ensure(changes, project).uuid
    if added or dropped:
        new["tags"] = {*record.tags, *added} - set(dropped)
    if goal is not None:
        _serve(ws, changes, record, goal)
    parent = (new.pop("parent") or 0) if "parent" in new else None
    records.update(changes, record, **new)
    if isinstance(record, Commitment) and record.rule:
        repeats.edited(ws, changes, record, records.fresh(ws, [record])[0], edit.scope)
    elif edit.scope and repeat is None:
        raise Refused(f"{record.id} does not repeat, so it has no series and no other occurrence.")
    if isinstance(record, Commitment):
        nesting.edited(ws, changes, record, parent)
    if isinstance(record, Commitment) and "window_start" in new:
        placements.follow(ws, changes, record, records.fresh(ws, [record])[0])
    # Last, so that the user's word stands against a credential in the same edit.
    if private is not None:
        _set_privacy(ws, changes, record, private=private)


def _set_people(changes: Changes, record: Record, added: Sequence[str], dropped: Sequence[str]) -> None:
    if not (added or dropped):
        return
    directory = people.known(changes.vault, changes.actor)
    present = people.owners(changes.vault, directory)(record)
    names = [name for value in ([added] if isinstance(added, str) else added) for name in re.split("[,，、]", value)]
    leaving = present[:] if any(map(values.is_none, names)) and len(names) == 1 else []
    for name in [dropped] if isinstance(dropped, str) else dropped:
        if not (named := [one for one in directory.called(name) if one in present]):
            raise Refused(f"“{excerpt(name)}” is not among the people of {record.id}.")
        leaving += named
    for person in leaving:
        people.tie(changes, record.uuid, person, Role.WITHOUT)
    for name in names:
        if not values.is_none(name):
            people.tie(changes, record.uuid, people.ensure(changes, name), Role.WITH)


def _set_privacy(ws: Workspace, changes: Changes, record: Record, *, private: bool) -> None:
    if not private and changes.actor != Actor.USER:
        raise Forbidden("Only the user can make something public.")
    changed = privacy.make_private(changes, [record.uuid]) if private else privacy.make_public(changes, record.uuid)
    if others := ", ".join(str(number) for number in changed if number != record.id):
        say = ws.voice()
        note = say(
            "Private too, since they hold the same words: {ids}" if private else "No longer private either: {ids}",
            ids=others,
        )
        if private and isinstance(record, Commitment) and record.steps_total:
            note = say("Private too: {ids}", ids=others)
        ws.vault.after_commit(lambda: ws.prompts.notice(note))


def _serve(ws: Workspace, changes: Changes, record: Record, goal: str | int) -> None:
    links.remove(changes, LinkKind.SERVES, of=record)
    if values.is_none(goal):
        return
    number = references.number_of(ws, goal, "goals")
    links.add(changes, record, LinkKind.SERVES, records.get_all(ws, [number], Memory)[0])


def _repeat_fields(ws: Workspace, record: Commitment, text: str) -> dict[str, Any]:
    if values.is_none(text):
        return {"rule": None, "series": None}
    timing = timing_of([values.repeat(ws, text)], ws.now())
    today = ws.now().date()
    if timing.repeat is None or recurrence.next_day(timing.repeat, today) is None:
        raise InvalidInput("That repeat has no day left on which it could happen.")
    rule, own = timing.repeat, record.deadline or record.window_start
    dates = {name: getattr(timing, name) for name in DATES}
    if record.deadline and not timing.deadline:
        last = timing.window_end if rule.is_quota or rule.ends else None
        dates = {"deadline": last or timing.window_start, "window_start": None, "window_end": None}
    series = Series.of(dates, ws.zone, today)
    if own and not (rule.is_quota or rule.is_several_a_day):
        # "Every month" names no day, so it is the work's own; "every other Friday" counts from its own Friday.
        from_own = replace(rule, start=day_of(own))
        is_unnamed = rule.start == today and not (rule.weekdays or rule.month_days or rule.months or rule.places)
        is_spaced = rule.start and rule.every > 1 and not rule.count and not re.search(_NAMES_START, text)
        if is_unnamed or (is_spaced and recurrence.next_day(from_own, day_of(own)) == day_of(own)):
            rule = from_own
        if rule.from_completion or recurrence.next_day(rule, day_of(own)) == day_of(own):
            # Its own day suits the new rule, so it stays, with its own hour unless the rule names one.
            kept = Series.of({name: getattr(record, name) for name in DATES}, ws.zone, series.day)
            series = series.on(kept.day) if rule.at else kept
    if record.series:
        series = replace(series, first=record.series.first, hidden=record.series.hidden)
    minutes = {"minutes": rule.quota_minutes} if rule.quota_minutes else {}
    return {"rule": rule, "series": series, **series.resolved(ws.zone), **minutes}
