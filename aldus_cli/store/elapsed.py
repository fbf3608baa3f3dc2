"""What the passing of time has made of commitments, worked out each time that they are read.

A missed occurrence reads as the latest one, work whose window passed reads as set for today, a routine keeps its hour
in a new zone, and work follows the event that it is timed from. The stored fields that this would change are the
record's `unwritten`, which go into the next change that someone makes to it. So a wrong clock leaves nothing behind.
"""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import chain, takewhile
from typing import Any

from aldus_cli.model import occasions, recurrence, reminders
from aldus_cli.model.fields import Type, declared
from aldus_cli.model.records import OCCASIONS, Commitment, CommitmentKind, HoursKind, Status
from aldus_cli.model.recurrence import DATES, Series, restore_key
from aldus_cli.model.times import Repeat, When, day_of, last_instant
from aldus_cli.store import anchors, loading, passed_slots, steps
from aldus_cli.store.workspace import Workspace

CARRIED = {name: field for name, field in declared(Commitment).items() if field.carried}

_DAY = timedelta(days=1)
_LONGEST_ABSENCE = timedelta(days=366)
_AWAY = "record.number IN (SELECT number FROM agenda WHERE kind <> 'task' AND kind = 'away')"


def up_to_now(ws: Workspace, stored: list[Commitment]) -> list[Commitment]:
    return list(map(Present(ws).of, stored)) if stored else stored


def series_of(ws: Workspace, commitment: Commitment) -> Series:
    dates = {name: getattr(commitment, name) for name in DATES}
    return commitment.series or Series.of(dates, ws.zone, ws.now().date())


def follows_user(commitment: Commitment) -> bool:
    """A routine keeps its hour wherever the user is. An appointment is with people who stay where they are."""
    return commitment.kind != CommitmentKind.APPOINTMENT and not commitment.zone


def wall_clock(ws: Workspace, series: Series) -> datetime:
    return ws.now().astimezone(series.zone_or(ws.zone)).replace(tzinfo=None)


def dates_of(ws: Workspace, rule: Repeat, series: Series) -> dict[str, Any]:
    """The fields that follow from where an occurrence falls."""
    found: dict[str, Any] = series.resolved(ws.zone)
    found |= {"snoozed_until": series.day - _DAY * series.hidden} if series.hidden else {}
    return found | ({"minutes": rule.quota_minutes - series.met} if rule.quota_minutes else {})


def restored(ws: Workspace, series: Series) -> dict[str, Any]:
    """The series' values of the fields that were changed for one occurrence. The project is a UUID."""
    found = {}
    for name, field in CARRIED.items():
        if (key := restore_key(field)) in series.restore:
            read = tuple if field.type == Type.TAGS else loading.reader(field, ws.zone)
            value = series.restore[key]
            found[name] = read(value) if read and value is not None else value
    return found


def shift_between(old: Commitment, new: Commitment) -> timedelta:
    before, after = (one.deadline or one.window_start for one in (old, new))
    return day_of(after) - day_of(before) if before and after else timedelta()


def shifted(step: Commitment, shift: timedelta) -> dict[str, Any]:
    return {name: when + shift for name in DATES if (when := getattr(step, name))}


def pauses(commitment: Commitment) -> bool:
    """Only routines of work pause for time away. Medicine, bills and whatever is in doubt go on."""
    from aldus_cli.text.spheres import hours_of

    is_routine = commitment.rule is not None and commitment.kind != CommitmentKind.AWAY
    return is_routine and hours_of(commitment) == HoursKind.WORK


def covers(ws: Workspace, start: datetime, end: datetime, when: When) -> bool:
    """Whether the instant is between the two, or all of the day's working hours are."""
    if isinstance(when, datetime):
        return start <= when < end
    opens, closes = (datetime.combine(when, clock, ws.zone) for clock in ws.settings.hours.on(when.weekday()))
    return start <= opens and closes + timedelta(days=closes <= opens) <= end


class Present:
    """For one reading. What few records need, such as the times away, is read when the first of them does."""

    def __init__(self, ws: Workspace) -> None:
        self._ws, self._now = ws, ws.now()
        self._today = self._now.date()
        self._zone: str | None = getattr(ws.zone, "key", None)
        self._days: dict[tuple[date, bool], tuple[date, int]] = {}

    def of(self, stored: Commitment) -> Commitment:
        one = stored
        if (one.parent or one.position) and (shift := self._started_over.get(one.uuid)) is not None:
            afresh = {"status": Status.CAPTURED, "closed_at": None, "progress": None}
            one = self._with(_steps_reopened(one), afresh | shifted(one, shift))
        if one.closed_at:
            return one
        if one.offset and one.offset.event:
            title, moved = anchors.by_its_event(self._ws.vault, one, one.offset, self._ws.zone)
            one = replace(self._with(one, moved), anchor_title=None if self._ws.is_veiled else title)
        if one.rule:
            one = self._repeat(one, one.rule)
        elif one.kind == CommitmentKind.TASK:
            one = self._slipped(one)
        return one if one is stored else self._judged(stored, one)

    def is_paused(self, routine: Commitment, occurrence: Series) -> bool:
        dates = occurrence.resolved(self._ws.zone)
        return self._is_away(dates["deadline"] or dates["window_start"] or occurrence.day) and pauses(routine)

    def _with(self, one: Commitment, fields: dict[str, Any]) -> Commitment:
        shown = dict(fields)
        if "project" in fields:
            shown["project"] = self._ws.vault.value("SELECT name FROM project WHERE id = ?", [fields["project"]])
        if wakes := fields.get("snoozed_until"):
            shown |= {"snoozed_until": wakes if wakes > self._today else None, "wakes_on": wakes}
        return replace(one, **shown, unwritten=one.unwritten | fields)

    def _judged(self, stored: Commitment, one: Commitment) -> Commitment:
        """Its status and reminders, by its new dates."""
        ws, status = self._ws, one.status
        if status == Status.RISK and one.deadline != stored.deadline:
            status = status if ws.vault.value("SELECT 1 FROM risk WHERE record = ?", [one.uuid]) else Status.PLANNED
        if status in (Status.PLANNED, Status.CAPTURED) and one.kind not in OCCASIONS:
            status = loading.open_status(one.deadline, one.window_start, ws, self._now)
        if stored.closed_at:
            one = self._in_the_plan(replace(one, status=status))
        return replace(
            one,
            status=one.status if stored.closed_at else status,
            reminders=reminders.to_come(one, ws.settings, self._now),
        )

    def _in_the_plan(self, step: Commitment) -> Commitment:
        """A closed row is loaded without its slot."""
        first = self._ws.vault.value("SELECT min(start || stop) FROM slot WHERE record = ?", [step.uuid])
        start, end = loading.slot_today(first, self._ws, self._now)
        return replace(step, slot_start=start, slot_end=end, status=Status.SCHEDULED if start else step.status)

    def _slipped(self, task: Commitment) -> Commitment:
        end = task.window_end
        if task.snoozed_until or task.waiting_on or task.blocked_by:
            return task
        counts = not (task.deadline or task.started_at or task.worked_minutes)
        if end is None:
            slips = self._slots_passed.count(task) if counts and task.window_start is None else 0
            return self._with(task, {"slips": task.slips + slips}) if slips else task
        if task.fixed_at or day_of(end) > self._today or last_instant(end, self._ws.zone) > self._now:
            return task
        # A deadline alone now bounds the work that has one.
        day, more = (None, 0) if task.deadline else self._next_chance(max(day_of(end), self._woken(task)))
        fields = {"window_start": day, "window_end": day} | ({"slips": task.slips + 1 + more} if counts else {})
        return replace(self._with(task, fields), carried_from=end)

    def _woken(self, task: Commitment) -> date:
        """The days before it woke, or before it was captured, were no chance to do it."""
        known = (task.wakes_on, task.created_at and task.created_at.date())
        return min(max(filter(None, known), default=self._today), self._today) - _DAY

    def _next_chance(self, passed: date) -> tuple[date, int]:
        """The day that work is carried to, and how many such days have gone by. A workday's work keeps to workdays."""
        workdays = self._ws.settings.conventions.workdays
        key = passed, passed.weekday() in workdays
        if key not in self._days:

            def serves(day: date) -> bool:
                return (day.weekday() in workdays or not key[1]) and not self._is_away(day)

            ahead = (self._today + _DAY * n for n in range(_LONGEST_ABSENCE.days))
            behind = (passed + _DAY * n for n in range(1, (self._today - passed).days))
            self._days[key] = next(filter(serves, ahead), self._today), sum(map(serves, behind))
        return self._days[key]

    def _repeat(self, one: Commitment, rule: Repeat) -> Commitment:
        ws, series = self._ws, series_of(self._ws, one)
        is_elsewhere = self._zone and series.zone not in (None, self._zone) and follows_user(one)
        if is_elsewhere and any(isinstance(when, datetime) for when in series.dates.values()):
            own = Series.of({name: getattr(one, name) for name in DATES}, series.zone_or(ws.zone), series.day)
            series = replace(series, zone=self._zone)
            one = self._with(one, {"series": series, **replace(own, zone=self._zone).resolved(ws.zone)})
        if rule.from_completion or one.started_at or one.snoozed_until or one.kind in OCCASIONS:
            return one
        found = self._after_pause(one, rule, series) if one.deadline else self._latest(one, rule, series)
        if found is None:
            return one
        latest, missed = found
        fields = dates_of(ws, rule, latest) | restored(ws, latest) | {"series": replace(latest, restore={})}
        one = replace(one, missed_from=one.window_end or one.window_start) if missed else one
        if rule.quota_minutes:
            one = replace(one, worked_minutes=loading.worked_in_period(ws, one.uuid, rule, latest))
        return self._with(_steps_reopened(one), fields | {"misses": one.misses + missed})

    def _after_pause(self, one: Commitment, rule: Repeat, series: Series) -> tuple[Series, int] | None:
        """An occurrence with a deadline stays until it is closed, unless it fell due while its routine was paused."""
        if not (one.deadline and last_instant(one.deadline, self._ws.zone) <= self._now):
            return None
        if not (self._is_away(one.deadline) and pauses(one)):
            return None
        found = next((later for later in recurrence.after(rule, series, series.day) if self._stands(one, later)), None)
        return (found, 0) if found else None

    def _latest(self, one: Commitment, rule: Repeat, series: Series) -> tuple[Series, int] | None:
        """The occurrence that replaces this one, and how many were missed."""
        now, own = wall_clock(self._ws, series), one.window_start or series.day
        if rule.is_several_a_day and isinstance(own, datetime):
            is_over = own < self._now
        else:
            last = one.window_end if rule.is_quota and one.window_end else own
            is_over = series.day < now.date() and day_of(last) < self._today
        if not is_over:
            return None
        if rule.is_quota:
            found = recurrence.resumed(rule, series, now.date())
            return (found, self._short_of_quota(one, rule, series, found)) if found else None

        def has_begun(later: Series) -> bool:
            return datetime.combine(later.day, later.at if later.at and rule.is_several_a_day else time.min) <= now

        begun = [series, *takewhile(has_begun, recurrence.after(rule, series, series.day))]
        current = begun[-1]
        if not self._stands(one, current) and not (current is series and day_of(own) != series.day):
            later = recurrence.after(rule, current, current.day)
            current = next((following for following in later if self._stands(one, following)), current)
        if current is series:
            return None
        return current, sum(not self.is_paused(one, missed) for missed in begun if missed is not current)

    def _stands(self, routine: Commitment, occurrence: Series) -> bool:
        """False of one that went by while its routine was paused."""
        last = max(map(day_of, occurrence.dates.values()))
        due = occurrence.resolved(self._ws.zone)["deadline"]
        is_past = last_instant(due, self._ws.zone) <= self._now if due else last < self._today
        return not (is_past and self.is_paused(routine, occurrence))

    def _short_of_quota(self, one: Commitment, rule: Repeat, series: Series, found: Series) -> int:
        first, last = recurrence.period(rule, series.day)
        if (first, last) == recurrence.period(rule, found.day):
            return 0
        days = (series.day + _DAY * n for n in range((last - series.day).days + 1))
        workdays = [day for day in days if day.weekday() in self._ws.settings.conventions.workdays]
        if workdays and all(map(self._is_away, workdays)) and pauses(one):
            return 0
        return rule.quota - series.met if rule.quota else int(not one.worked_minutes)

    def _is_away(self, when: When) -> bool:
        return any(covers(self._ws, start, end, when) for start, end in self._away)

    @cached_property
    def _away(self) -> list[tuple[datetime, datetime]]:
        ws, found = self._ws, list[tuple[datetime, datetime]]()
        since, horizon = self._today - 2 * _LONGEST_ABSENCE, self._now + _LONGEST_ABSENCE
        if not ws.vault.value("SELECT 1 FROM agenda WHERE kind <> 'task' AND kind = 'away'"):
            return []
        # Read as at an early day, one that repeats starts from there.
        then = replace(ws.settings, clock=lambda: self._now - 2 * _LONGEST_ABSENCE)
        for one in loading.select(replace(ws, settings=then), Commitment, _AWAY, []):
            if one.window_start:
                own = occasions.Occasion(one.window_start, one.window_end, one.minutes, one.series)
                spans = (each.bounds(ws.zone) for each in chain([own], occasions.later(own, one.rule, ws.zone, since)))
                found += takewhile(lambda span: span[0] < horizon, spans)
        return found

    @cached_property
    def _slots_passed(self) -> passed_slots.Passed:
        return passed_slots.read(self._ws)

    @cached_property
    def _started_over(self) -> dict[str, timedelta]:
        """The steps of each repeat that has gone on to a later occurrence, with how far it has moved."""
        families = steps.of_repeats(self._ws.vault)
        found: dict[str, timedelta] = {}
        for whole in loading.select(self._ws, Commitment, steps.REPEATS_WITH_STEPS, []) if families else ():
            later = self._repeat(whole, whole.rule) if whole.rule else whole
            if "misses" in later.unwritten:
                found |= dict.fromkeys(families.get(whole.uuid, ()), shift_between(whole, later))
        return found


def _steps_reopened(whole: Commitment) -> Commitment:
    if not whole.steps_done:
        return whole
    return replace(whole, steps_done=0, nesting=whole.nesting._replace(private_steps_done=0))
