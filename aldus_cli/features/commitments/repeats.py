"""Repeats: one open occurrence at a time."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import takewhile
from typing import Any
from zoneinfo import ZoneInfo

from aldus_cli.features.commitments import kinds, nesting
from aldus_cli.model import alarms, recurrence
from aldus_cli.model.errors import Refused
from aldus_cli.model.fields import Type, declared
from aldus_cli.model.records import Actor, Commitment, CommitmentKind, LinkKind, Status
from aldus_cli.model.recurrence import DATES, Series, restore_key
from aldus_cli.model.times import Repeat, When, clock_of, day_of, last_instant, minute_of, with_places
from aldus_cli.store import agenda, links, loading, people, records
from aldus_cli.store.changes import Changes, blocker, take_back
from aldus_cli.store.database import BrokenConstraint
from aldus_cli.store.workspace import Workspace

_DAY = timedelta(days=1)
_SAID_TWICE = timedelta(minutes=10)
_REPLACED = "replaced the missed occurrence of"
_CARRIED = {name: field for name, field in declared(Commitment).items() if field.carried}


def _series_of(ws: Workspace, commitment: Commitment) -> Series:
    dates = {name: getattr(commitment, name) for name in DATES}
    return commitment.series or Series.of(dates, ws.zone, ws.now().date())


def _follows_user(commitment: Commitment) -> bool:
    """A routine keeps its hour wherever the user is. An appointment is with people who stay where they are."""
    return commitment.kind != CommitmentKind.APPOINTMENT and not commitment.zone


def _in_its_zone(commitment: Commitment, series: Series, zone: tzinfo) -> Series:
    return replace(series, zone=getattr(zone, "key", series.zone)) if _follows_user(commitment) else series


def _wall_clock(ws: Workspace, series: Series) -> datetime:
    return ws.now().astimezone(series.zone_or(ws.zone)).replace(tzinfo=None)


def later_dates(commitment: Commitment, first: date, last: date, zone: tzinfo) -> list[dict[str, When | None]]:
    """The deadline and window of each occurrence after the open one, whose day is from `first` to `last`."""
    if not (commitment.rule and commitment.is_open):
        return []
    series = commitment.series or Series.of({name: getattr(commitment, name) for name in DATES}, zone, first)
    found = recurrence.later(commitment.rule, _in_its_zone(commitment, series, zone), first)
    return [one.resolved(zone) for one in takewhile(lambda one: one.day <= last, found)]


def open_next(
    ws: Workspace, changes: Changes, closed: Commitment, *, catch_up: bool = False, since: date | None = None
) -> Commitment | None:
    """None if it does not repeat, or its series is over.

    `catch_up` passes over those whose deadline has gone by, and `since` those before that day.
    """
    series = _in_its_zone(closed, _series_of(ws, closed), ws.zone)
    hidden = _hidden_days(series, agenda.snooze_of(ws.vault, closed.uuid))
    series = replace(series, first=series.first or closed.uuid, hidden=hidden)
    following = closed.rule and _following(ws, closed, closed.rule, series, catch_up, since)
    if not following:
        return None
    rule, series, missed = following
    restored = _restored(ws, series)
    project = restored.pop("project", records.project_uuid(changes.vault, closed))
    kept: dict[str, Any] = {name: getattr(closed, name) for name in _CARRIED} | _dates(ws, rule, series) | restored
    kept["alarms"] = alarms.carried(kept["alarms"])
    new = Commitment(**kept, rule=rule, series=replace(series, restore={}), private=closed.private)
    new = kinds.for_next(ws, closed, new)
    uuid = records.derived_uuid(changes.vault, closed.uuid, "next")
    new = records.add(changes, new, source=records.input_uuid(changes.vault, closed), project=project, uuid=uuid)
    links.copy(changes, LinkKind.SERVES, closed, new)
    people.copy_ties(changes, closed, new)
    nesting.bring_round(ws, changes, closed, new)
    if missed:
        records.update(changes, new, misses=missed)
    if _has_passed(ws, series):
        say = ws.voice()
        ws.prompts.notice(say("The next is late too. To pass over all that are: aldus skip {id} --catch-up", id=new.id))
    return records.fresh(ws, [new])[0]


def _following(
    ws: Workspace, closed: Commitment, rule: Repeat, series: Series, catch_up: bool, since: date | None
) -> tuple[Repeat, Series, int] | None:
    """The next occurrence, and how many were missed on the way to it."""
    if since:
        if since <= series.day:
            raise Refused(f"{closed.id} is not until {ws.voice().day(series.day)}, so there is nothing to skip.")
        resumed = recurrence.resumed(rule, series, since)
        return (rule, resumed, 0) if resumed else None
    step = recurrence.following(rule, series, _wall_clock(ws, series), closed.worked_minutes)
    if step is None:
        return None
    missed = 0
    found: Series | None
    rule, found = step
    # What comes round every few days cannot be made up for, as a month's rent can.
    later = recurrence.after(rule, found, found.day)
    while found and (catch_up or _is_frequent(rule)) and _has_passed(ws, found):
        found, missed = next(later, None), missed + 1
    if missed:
        say = ws.voice()
        ws.prompts.notice(say("Missed since then, and passed over: {n}.", n=missed))
    return (rule, found, missed) if found else None


def _hidden_days(series: Series, wakes: date | None) -> int:
    """A snooze that ends before the occurrence's day is the series'. A later one only put this one off."""
    return (series.day - wakes).days if wakes and wakes < series.day else series.hidden


def snoozed(changes: Changes, commitment: Commitment, until: date | None) -> None:
    """Later occurrences are hidden for the same gap, until one is woken."""
    if series := commitment.series:
        records.update(changes, commitment, series=replace(series, hidden=_hidden_days(series, until) if until else 0))


def _dates(ws: Workspace, rule: Repeat, series: Series) -> dict[str, Any]:
    """The fields that follow from where an occurrence falls."""
    found: dict[str, Any] = series.resolved(ws.zone)
    found |= {"snoozed_until": series.day - _DAY * series.hidden} if series.hidden else {}
    return found | ({"minutes": rule.quota_minutes - series.met} if rule.quota_minutes else {})


def _family(member: Commitment) -> str:
    return (member.series and member.series.first) or member.uuid


def open_one(ws: Workspace, earlier: Commitment) -> Commitment | None:
    """The open occurrence of the series that a closed one belongs to."""
    numbers = agenda.in_series(ws.vault, _family(earlier)) if earlier.rule else []
    return next(iter(records.open_commitments(ws, id=numbers)), None) if numbers else None


def has_come(ws: Workspace, occurrence: Commitment) -> bool:
    """Whether it is more than the one that closing the last has only just opened."""
    series, now = _series_of(ws, occurrence), ws.now()
    if occurrence.created_at is None or occurrence.created_at.date() < now.date() or series.day < now.date():
        return True
    is_recent = now.timestamp() - occurrence.created_at.timestamp() < _SAID_TWICE.total_seconds()
    return series.day == now.date() and not is_recent


def keep_one_open(ws: Workspace, changes: Changes, reopened: Commitment) -> None:
    """The occurrence that followed it goes. If work has begun on that, the reopened one leaves the series."""
    for other in records.open_commitments(ws, id=agenda.repeating(ws.vault)) if reopened.rule else ():
        if _family(other) != _family(reopened) or other.uuid == reopened.uuid:
            continue
        if other.started_at or other.worked_minutes or other.steps_done:
            records.update(changes, reopened, rule=None, series=None)
        else:
            records.remove(changes, other)


def replace_missed(ws: Workspace) -> None:
    """A missed occurrence becomes the latest one whose day has come. It keeps its id, and the misses are counted."""
    _take_back_early(ws)
    _follow_user(ws)
    if not any(_latest(ws, commitment) for commitment in _begun(ws)):
        return
    with ws.change(_REPLACED, Actor.PLANNER) as changes:
        changes.reason = "the day of the next one came"
        for commitment in _begun(ws):
            if latest := _latest(ws, commitment):
                _replace(ws, changes, commitment, *latest)


def _replace(ws: Workspace, changes: Changes, commitment: Commitment, series: Series, missed: int) -> None:
    assert commitment.rule
    changes.about(commitment.uuid)
    if commitment.rule.quota_minutes and commitment.worked_minutes:
        # The time that was worked belongs to the period that has ended.
        for one in (commitment, *nesting.steps_below(ws, [commitment], closed_at=None)):
            records.update(changes, one, status=Status.COMPLETED, closed_at=changes.now)
        open_next(ws, changes, commitment, since=series.day)
        return
    fields = _dates(ws, commitment.rule, series) | {"series": replace(series, restore={})}
    records.update(changes, commitment, misses=commitment.misses + missed, **fields)
    records.update(changes, commitment, **_restored(ws, series))
    nesting.start_over(ws, changes, commitment)


def _follow_user(ws: Workspace) -> None:
    """After a change of zone, the open occurrence of a routine moves to the same hour in the new one."""
    zone = getattr(ws.zone, "key", None)
    if not (zone and agenda.routines_elsewhere(ws.vault, zone)):
        return
    with ws.change("kept the local hour of", Actor.PLANNER) as changes:
        changes.reason = "the time zone changed"
        for routine in records.open_commitments(ws, id=agenda.routines_elsewhere(ws.vault, zone)):
            series = _series_of(ws, routine)
            own = Series.of({name: getattr(routine, name) for name in DATES}, series.zone_or(ws.zone), series.day)
            dates = replace(own, zone=zone).resolved(ws.zone)
            records.update(changes, routine, series=replace(series, zone=zone), **dates)
            changes.about(routine.uuid)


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


def _is_frequent(rule: Repeat) -> bool:
    if rule.from_completion or rule.is_quota:
        return False
    is_daily = rule.unit in ("day", "workday") and rule.every < 7 and not rule.pattern
    return is_daily or rule.is_several_a_day or (rule.unit == "week" and len(rule.weekdays) > 1)


def _has_passed(ws: Workspace, occurrence: Series) -> bool:
    deadline = occurrence.resolved(ws.zone).get("deadline")
    return deadline is not None and last_instant(deadline, ws.zone) <= ws.now()


def _latest(ws: Workspace, commitment: Commitment) -> tuple[Series, int] | None:
    """The occurrence that replaces this one, and how many were missed."""
    rule, series = commitment.rule, _series_of(ws, commitment)
    if rule is None or rule.from_completion or commitment.deadline or commitment.started_at or commitment.snoozed_until:
        return None
    now, own = _wall_clock(ws, series), commitment.window_start or series.day
    if rule.is_several_a_day and isinstance(own, datetime):
        is_over = own < ws.now()
    else:
        last = commitment.window_end if rule.is_quota and commitment.window_end else own
        is_over = series.day < now.date() and day_of(last) < ws.now().date()
    if not is_over:
        return None
    if rule.is_quota:
        found = recurrence.resumed(rule, series, now.date())
        is_new = found and recurrence.period(rule, found.day) != recurrence.period(rule, series.day)
        return (found, (rule.quota - series.met if rule.quota else 1) if is_new else 0) if found else None

    def has_begun(one: Series) -> bool:
        return datetime.combine(one.day, one.at if one.at and rule.is_several_a_day else time.min) <= now

    begun = list(takewhile(has_begun, recurrence.after(rule, series, series.day)))
    return (begun[-1], len(begun)) if begun else None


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
    dates = {name: getattr(after, name) for name in DATES}
    zone = ZoneInfo(after.zone) if after.zone else _in_its_zone(after, series, ws.zone).zone_or(ws.zone)
    moved, there = Series.of(dates, zone, series.day), Series.of(series.resolved(ws.zone), zone, series.day)
    if scope == "series" and any(getattr(before, name) != when for name, when in dates.items()):
        rule = _rescheduled(rule, series, moved)
        series = replace(series, day=moved.day, dates=moved.dates, zone=moved.zone)
    elif after.zone not in (None, before.zone) and scope != "once" and there.day == series.day:
        # The series keeps its instant, and from now on that zone's changes of the clocks.
        rule, series = _rescheduled(rule, series, there), replace(series, dates=there.dates, zone=there.zone)
    records.update(changes, before, series=replace(series, restore=restore), rule=rule)


def _rescheduled(rule: Repeat, old: Series, moved: Series) -> Repeat:
    """The rule, with the hour of the moved occurrence and its day in place of the old one."""
    rule, was, day = _retimed(rule, old, moved), old.day, moved.day
    if day == was or rule.is_quota:
        return rule
    if rule.pattern:
        raise Refused("Its days come from an RRULE, so they cannot be moved. `aldus edit --repeat` sets a new one.")
    behind = 0
    if rule.count and rule.start and not rule.from_completion:
        behind = len(list(takewhile(lambda moment: moment[0] < was, recurrence.moments(rule, rule.start))))
    rule = replace(rule, start=day, first_at=None, count=rule.count and rule.count - behind)
    if rule.months and rule.unit == "year":
        rule = replace(rule, months=tuple(sorted(set(rule.months) - {was.month} | {day.month})))
    if rule.all_places:
        others = [
            one
            for one in rule.all_places
            if recurrence.next_day(with_places(replace(rule, start=was, months=()), [one]), was) != was
        ]
        return with_places(rule, [*others, ((day.day - 1) // 7 + 1, (day.weekday(),))])
    if rule.unit == "workday":
        return rule
    return replace(
        rule,
        weekdays=rule.weekdays and tuple(sorted(set(rule.weekdays) - {was.weekday()} | {day.weekday()})),
        month_days=rule.month_days
        and tuple(sorted({d for d in rule.month_days if 0 < d < was.day or was.day < d < 29} | {day.day})),
    )


def _retimed(rule: Repeat, old: Series, moved: Series) -> Repeat:
    """Of a list of hours the one changes; hours at an interval all shift alike."""
    if not (rule.is_several_a_day and rule.at and old.at and moved.at):
        end = moved.dates.get("window_end")
        ends = end.time() if rule.ends and isinstance(end, datetime) else None
        return replace(rule, at=moved.at, ends=ends, also_at=(), step=None)
    if rule.also_at:
        at, *later = sorted({rule.at, *rule.also_at} - {old.at} | {moved.at})
        return replace(rule, at=at, also_at=tuple(later))
    if not rule.ends:
        return replace(rule, at=moved.at, start=None if rule.from_completion else moved.day)
    shift = minute_of(moved.at) - minute_of(old.at)
    at, ends = (clock_of(max(0, min(minute_of(one) + shift, 24 * 60 - 1))) for one in (rule.at, rule.ends))
    return replace(rule, at=at, ends=ends)
