"""Repeats: one open occurrence at a time."""

from dataclasses import replace
from datetime import date, datetime, timedelta, tzinfo
from itertools import takewhile
from typing import Any
from zoneinfo import ZoneInfo

from aldus_cli.features.commitments import kinds, nesting
from aldus_cli.model import alarms, recurrence
from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Commitment, LinkKind
from aldus_cli.model.recurrence import DATES, Series, restore_key
from aldus_cli.model.times import Repeat, When, clock_of, last_instant, minute_of, with_places
from aldus_cli.store import agenda, elapsed, links, people, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.elapsed import CARRIED, dates_of, follows_user, series_of, wall_clock
from aldus_cli.store.workspace import Workspace

_DAY = timedelta(days=1)
_SAID_TWICE = timedelta(minutes=10)


def _in_its_zone(commitment: Commitment, series: Series, zone: tzinfo) -> Series:
    return replace(series, zone=getattr(zone, "key", series.zone)) if follows_user(commitment) else series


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
    series = _in_its_zone(closed, series_of(ws, closed), ws.zone)
    hidden = _hidden_days(series, agenda.snooze_of(ws.vault, closed.uuid))
    series = replace(series, first=series.first or closed.uuid, hidden=hidden)
    following = closed.rule and _following(ws, closed, closed.rule, series, catch_up, since)
    if not following:
        return None
    rule, series, missed = following
    restored = elapsed.restored(ws, series)
    project = restored.pop("project", records.project_uuid(changes.vault, closed))
    kept: dict[str, Any] = {name: getattr(closed, name) for name in CARRIED} | dates_of(ws, rule, series) | restored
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
    [new] = records.fresh(ws, [new])
    if _has_passed(ws, series_of(ws, new)):
        say = ws.voice()
        ws.prompts.notice(say("The next is late too. To pass over all that are: aldus skip {id} --catch-up", id=new.id))
    return new


def _following(
    ws: Workspace, closed: Commitment, rule: Repeat, series: Series, catch_up: bool, since: date | None
) -> tuple[Repeat, Series, int] | None:
    """The next occurrence, and how many were missed on the way to it."""
    if since:
        if since <= series.day:
            raise Refused(f"{closed.id} is not until {ws.voice().day(series.day)}, so there is nothing to skip.")
        resumed = recurrence.resumed(rule, series, since)
        return (rule, resumed, 0) if resumed else None
    step = recurrence.following(rule, series, wall_clock(ws, series), closed.worked_minutes)
    if step is None:
        return None
    missed = 0
    found: Series | None
    rule, found = step
    # What comes round every few days cannot be made up for, as a month's rent can.
    later, present = recurrence.after(rule, found, found.day), elapsed.Present(ws)
    while found and (catch_up or _is_frequent(rule)) and _has_passed(ws, found):
        missed += not present.is_paused(closed, found)
        found = next(later, None)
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


def _family(member: Commitment) -> str:
    return (member.series and member.series.first) or member.uuid


def open_one(ws: Workspace, earlier: Commitment) -> Commitment | None:
    """The open occurrence of the series that a closed one belongs to."""
    numbers = agenda.in_series(ws.vault, _family(earlier)) if earlier.rule else []
    return next(iter(records.open_commitments(ws, id=numbers)), None) if numbers else None


def has_come(ws: Workspace, occurrence: Commitment) -> bool:
    """Whether it is more than the one that closing the last has only just opened."""
    series, now = series_of(ws, occurrence), ws.now()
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


def _is_frequent(rule: Repeat) -> bool:
    if rule.from_completion or rule.is_quota:
        return False
    is_daily = rule.unit in ("day", "workday") and rule.every < 7 and not rule.pattern
    return is_daily or rule.is_several_a_day or (rule.unit == "week" and len(rule.weekdays) > 1)


def _has_passed(ws: Workspace, occurrence: Series) -> bool:
    deadline = occurrence.resolved(ws.zone).get("deadline")
    return deadline is not None and last_instant(deadline, ws.zone) <= ws.now()


def edited(ws: Workspace, changes: Changes, before: Commitment, after: Commitment, scope: str | None) -> None:
    """After an edit. Dates change one occurrence and other fields the series, unless `scope` says otherwise."""
    if before.rule is None or after.rule != before.rule:
        return
    series, rule = series_of(ws, before), before.rule
    restore = dict(series.restore)
    for name, field in CARRIED.items():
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
