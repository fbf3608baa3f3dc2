"""Repeats: one open occurrence at a time."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from aldus_cli.features.commitments import nesting
from aldus_cli.model import recurrence
from aldus_cli.model.fields import Type, declared
from aldus_cli.model.records import Actor, Commitment, LinkKind
from aldus_cli.model.recurrence import DATES, Series, restore_key
from aldus_cli.model.times import Repeat, day_of, last_instant
from aldus_cli.store import agenda, links, loading, records
from aldus_cli.store.changes import Changes, blocker, take_back
from aldus_cli.store.database import BrokenConstraint
from aldus_cli.store.workspace import Workspace

_DAY = timedelta(days=1)
_REPLACED = "replaced the missed occurrence of"
_CARRIED = {name: field for name, field in declared(Commitment).items() if field.carried}


def _series_of(ws: Workspace, commitment: Commitment) -> Series:
    dates = {name: getattr(commitment, name) for name in DATES}
    return commitment.series or Series.of(dates, ws.zone, ws.now().date())


def open_next(ws: Workspace, changes: Changes, closed: Commitment, *, catch_up: bool = False) -> Commitment | None:
    """None if it does not repeat, or its series is over. `catch_up` passes over those whose deadline has gone by."""
    series = _series_of(ws, closed)
    following = closed.rule and _following(closed.rule, series, changes.now.date())
    if not following:
        return None
    rule, missed = following[0], 0
    day: date | None = following[1]
    # What comes round every few days cannot be made up for, as a month's rent can.
    while day and (catch_up or _is_frequent(rule)) and _has_passed(ws, series.on(day)):
        day, missed = recurrence.next_day(rule, day + _DAY), missed + 1
    if missed:
        say = ws.voice()
        ws.prompts.notice(say("Missed since then, and passed over: {n}.", n=missed))
    if day is None:
        return None
    series = replace(series.on(day), first=series.first or closed.uuid)
    restored = _restored(ws, series)
    project = restored.pop("project", records.project_uuid(changes.vault, closed))
    kept: dict[str, Any] = {name: getattr(closed, name) for name in _CARRIED} | series.resolved(ws.zone) | restored
    new = Commitment(**kept, rule=rule, series=replace(series, restore={}), private=closed.private)
    new = records.add(changes, new, source=records.input_uuid(changes.vault, closed), project=project)
    links.copy(changes, LinkKind.SERVES, closed, new)
    nesting.bring_round(ws, changes, closed, new)
    if missed:
        records.update(changes, new, misses=missed)
    if _has_passed(ws, series):
        say = ws.voice()
        ws.prompts.notice(say("The next is late too. To pass over all that are: aldus skip {id} --catch-up", id=new.id))
    return records.fresh(ws, [new])[0]


def keep_one_open(ws: Workspace, changes: Changes, reopened: Commitment) -> None:
    """The occurrence that followed it goes. If work has begun on that, the reopened one leaves the series."""

    def family(member: Commitment) -> str:
        return (member.series and member.series.first) or member.uuid

    for other in records.open_commitments(ws, id=agenda.repeating(ws.vault)) if reopened.rule else ():
        if family(other) != family(reopened) or other.uuid == reopened.uuid:
            continue
        if other.started_at or other.worked_minutes or other.steps_done:
            records.update(changes, reopened, rule=None, series=None)
        else:
            records.remove(changes, other)


def replace_missed(ws: Workspace) -> None:
    """A missed occurrence becomes the latest one whose day has come. It keeps its id, and the misses are counted."""
    _take_back_early(ws)
    if not any(_latest(ws, commitment) for commitment in _begun(ws)):
        return
    with ws.change(_REPLACED, Actor.PLANNER) as changes:
        changes.reason = "the day of the next one came"
        for commitment in _begun(ws):
            if latest := _latest(ws, commitment):
                series = _series_of(ws, commitment).on(latest[0])
                fields = series.resolved(ws.zone) | {"series": replace(series, restore={})}
                records.update(changes, commitment, misses=commitment.misses + latest[1], **fields)
                records.update(changes, commitment, **_restored(ws, series))
                nesting.start_over(ws, changes, commitment)
                changes.about(commitment.uuid)


def _begun(ws: Workspace) -> list[Commitment]:
    return records.open_commitments(ws, id=agenda.repeating(ws.vault, ws.now().date()))


def _take_back_early(ws: Workspace) -> None:
    """A clock that ran ahead took the repeats with it. If the present clock is the wrong one, they catch up again."""
    if not agenda.made_ahead(ws.vault, _REPLACED, ws.now() + _DAY):
        return
    with ws.vault.transaction():
        for changeset in agenda.made_ahead(ws.vault, _REPLACED, ws.now() + _DAY):
            if blocker(ws.vault, changeset) is None:
                with suppress(BrokenConstraint), ws.change("undid", Actor.PLANNER) as changes:
                    changes.reason = "the clock had run ahead"
                    take_back(changes, changeset)


def _following(rule: Repeat, series: Series, today: date) -> tuple[Repeat, date] | None:
    if rule.from_completion:
        day = None if rule.count == 1 else recurrence.after_completion(rule, today)
        rule = replace(rule, count=rule.count and rule.count - 1)
    else:
        # Rent paid two months late leaves next month's owed; a chore done late is simply done.
        day = recurrence.after_completion(rule, series.day if "deadline" in series.dates else max(series.day, today))
    return (rule, day) if day else None


def _is_frequent(rule: Repeat) -> bool:
    return (rule.unit == "day" and rule.every < 7) or (rule.unit == "week" and len(rule.weekdays) > 1)


def _has_passed(ws: Workspace, occurrence: Series) -> bool:
    deadline = occurrence.resolved(ws.zone).get("deadline")
    return deadline is not None and last_instant(deadline, ws.zone) <= ws.now()


def _latest(ws: Workspace, commitment: Commitment) -> tuple[date, int] | None:
    """The day of the occurrence that replaces this one, and how many were missed."""
    rule, today = commitment.rule, ws.now().date()
    if rule is None or rule.from_completion or commitment.deadline or commitment.started_at or commitment.snoozed_until:
        return None
    day, missed = _series_of(ws, commitment).day, 0
    if day >= today or day_of(commitment.window_start or day) >= today:
        return None
    while (following := recurrence.next_day(rule, day + _DAY)) and following <= today:
        day, missed = following, missed + 1
    return (day, missed) if missed else None


def _restored(ws: Workspace, series: Series) -> dict[str, Any]:
    """The series' values of the fields that were changed for one occurrence. The project is a UUID."""
    found = {}
    for name, field in _CARRIED.items():
        if (key := restore_key(field)) in series.restore:
            read = tuple if field.type == Type.TAGS else loading.reader(field, ws.zone)
            value = series.restore[key]
            found[name] = read(value) if read and value is not None else value
    return found


def edited(ws: Workspace, changes: Changes, before: Commitment, after: Commitment, scope: str | None) -> None:
    """After an edit. Dates change one occurrence and other fields the series, unless `scope` says otherwise."""
    if before.rule is None or after.rule != before.rule:
        return
    series, rule = _series_of(ws, before), before.rule
    restore = dict(series.restore)
    for name, field in _CARRIED.items():
        if (old := getattr(before, name)) != getattr(after, name):
            key, old = restore_key(field), records.project_called(changes.vault, old) if name == "project" else old
            restore = {key: old} | restore if scope == "once" else {k: v for k, v in restore.items() if k != key}
    if scope == "series" and any(getattr(before, name) != getattr(after, name) for name in DATES):
        moved = Series.of({name: getattr(after, name) for name in DATES}, ws.zone, series.day)
        rule, series = _rescheduled(rule, series.day, moved), replace(moved, first=series.first)
    records.update(changes, before, series=replace(series, restore=restore), rule=rule)


def _rescheduled(rule: Repeat, old: date, moved: Series) -> Repeat:
    """The rule, with the hour of the moved occurrence and its day in place of the old one."""
    anchor, day = moved.dates.get("window_start") or moved.dates["deadline"], moved.day
    rule = replace(rule, at=anchor.time() if isinstance(anchor, datetime) else None)
    if day == old:
        return rule
    behind = rule.count and rule.start and _occurrences_before(rule, old)
    return replace(
        rule,
        start=day,
        count=rule.count and rule.count - (behind or 0),
        weekdays=rule.weekdays and tuple(sorted(set(rule.weekdays) - {old.weekday()} | {day.weekday()})),
        nth=rule.nth and (day.day - 1) // 7 + 1,
        month_days=rule.month_days
        and tuple(sorted({d for d in rule.month_days if 0 < d < old.day or old.day < d < 29} | {day.day})),
        months=rule.months and tuple(sorted(set(rule.months) - {old.month} | {day.month})),
    )


def _occurrences_before(rule: Repeat, day: date) -> int:
    count, found = 0, None if rule.from_completion else recurrence.next_day(rule, rule.start or day)
    while found and found < day:
        count, found = count + 1, recurrence.next_day(rule, found + _DAY)
    return count
