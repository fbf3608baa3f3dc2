"""Repeats that no calendar day settles: several in a day, and so many in a week."""

from dataclasses import replace
from datetime import time

from aldus_cli.model.recurrence import hours_on
from aldus_cli.model.repeat_words import ALL_DAY_FROM, WAKING
from aldus_cli.model.times import SHORTEST_STEP, Repeat, clock_of, minute_of
from aldus_cli.text.dates.meaning import hours, lengths, schedules
from aldus_cli.text.dates.meaning.hours import MIDNIGHT, NOON
from aldus_cli.text.dates.values import NOUN, Context, Hours, Length, Moment

Times = tuple[Hours, ...]
_ALL_DAY = time.max  # as a rule's `ends`, until it is completed
_MOST = {"day": 48, "week": 7, "month": 28, "year": 365}


def times_in(context: Context, often: int, unit: str) -> Repeat | None:
    rule = schedules.every(context, unit)
    return rule and times_each(context, often, rule)


def days_in(context: Context, often: int, unit: str) -> Repeat | None:
    return None if unit == "day" else times_in(context, often, unit)


def times_each(context: Context, often: int, rule: Repeat) -> Repeat | None:
    if rule.is_quota or rule.step or rule.unit == "workday" or (rule.names_days and rule.unit != "day"):
        return None
    if not 0 < often <= _MOST[rule.unit] * rule.every or rule.months or rule.from_completion:
        return None
    if often == 1:
        return rule
    if (rule.unit, rule.every) == ("year", 1) and 12 % often == 0:
        return Repeat("month", 12 // often)
    if rule.unit == "day" and rule.every == 1:
        return replace(rule, step=NOON // (often - 1), at=WAKING[0], ends=WAKING[1])
    return replace(rule, quota=often, week_start=context.conventions.week_start * (rule.unit == "week"))


def length_in(context: Context, length: Length, unit: str) -> Repeat | None:
    rule = schedules.every(context, unit)
    return rule and length_each(context, length, rule)


def length_each(context: Context, length: Length, rule: Repeat) -> Repeat | None:
    if length.unit not in ("minute", "hour") or not (quota := times_each(context, 1, rule)):
        return None
    week_start = context.conventions.week_start * (rule.unit == "week")
    fits = length.minutes <= _MOST[rule.unit] * rule.every * MIDNIGHT // (48 if rule.unit == "day" else 1)
    return replace(quota, quota_minutes=length.minutes, week_start=week_start) if fits else None


def longer_than_a_day(context: Context, length: Length, rule: Repeat) -> Repeat | None:
    """ "Ten minutes every morning" is a daily repeat and a length."""
    return None if (rule.unit, rule.every) == ("day", 1) else length_each(context, length, rule)


def every_few_hours(_: Context, length: Length) -> Repeat | None:
    is_held = lengths.is_short(length) and length.unit != "second" and not (length.days or length.months)
    return Repeat("day", step=length.minutes) if is_held and SHORTEST_STEP <= length.minutes < 100_000 else None


def after_last(context: Context, length: Length) -> Repeat | None:
    rule = every_few_hours(context, length)
    return rule and replace(rule, from_completion=True)


def all_day(_: Context, rule: Repeat) -> Repeat | None:
    return replace(rule, ends=_ALL_DAY) if rule.step and not (rule.ends or rule.at) else None


def on_days_of(_: Context, rule: Repeat, within: Repeat) -> Repeat | None:
    """ "Every weekday, every 2 hours"."""
    is_free = not (rule.at or rule.step or rule.is_quota or rule.from_completion)
    if not (is_free and within.step and within.unit == "day" and not within.months):
        return None
    return replace(rule, step=within.step, at=within.at, ends=within.ends)


def during_hours(context: Context, rule: Repeat, time: Hours) -> Repeat | None:
    """ "Every 2 hours from 9 to 5", "3 times a day from 7am"."""
    if not rule.step or (rule.at and (rule.at, rule.ends) != WAKING):
        return None
    time = hours.waking(context, time)
    at, end = clock_of(time.start), time.end and min(time.end, MIDNIGHT - 1)
    if not rule.at:
        return replace(rule, at=at, ends=clock_of(end) if end else rule.ends) if time.start < MIDNIGHT else None
    end = end or min(time.start + NOON, MIDNIGHT - 1)
    step = (end - time.start) // (NOON // rule.step)
    return replace(rule, at=at, ends=clock_of(end), step=step) if step >= SHORTEST_STEP else None


def two_times(context: Context, first: Hours, time: Hours) -> Times | None:
    return None if first.end and first.guess != NOUN else more_times(context, (first,), time)


def more_times(_: Context, times: Times, time: Hours) -> Times | None:
    is_alike = (time.guess == NOUN) == (times[0].guess == NOUN) and (time.guess == NOUN or not time.end)
    return (*times, time) if is_alike and not (time.zone or times[0].zone) else None


def at_times(context: Context, times: Times, rule: Repeat | None = None) -> Repeat | None:
    """In "at 8 and 8" the second is the evening's. A part of the day stands for an hour in it."""
    rule = rule or Repeat("day")
    minutes: list[int] = []
    for one in times:
        minute = hours.waking(context, one).start
        if one.guess == NOUN and one.end:
            minute = max(one.start, 8 * 60) if one.end <= NOON else round((one.start + one.end) / 120) * 60
        minutes.append(minute + NOON * (not one.settled and minute < NOON and minute <= max(minutes, default=0)))
    at, *later = sorted({clock_of(minute) for minute in minutes})
    if rule.step and (rule.at, rule.ends) == WAKING and NOON // rule.step == len(later):
        rule = replace(rule, step=None, at=None, ends=None)  # "twice a day at 8 and 8"
    is_free = not (rule.at or rule.step or rule.is_quota or rule.from_completion)
    return replace(rule, at=at, also_at=tuple(later)) if later and is_free else None


def at_stated_times(context: Context, times: Times, rule: Repeat) -> Repeat | None:
    return None if any(one.guess not in ("", NOUN) for one in times) else at_times(context, times, rule)


def course(context: Context, rule: Repeat, length: Length) -> Repeat | None:
    """ "3 times a day for 7 days" is 21 times, whatever the hour of the first."""
    if not schedules.is_course(rule, length) or rule.count or rule.until:
        return None
    whole, minutes = completed(context, rule), length.days * MIDNIGHT + length.minutes
    if whole.step and not (whole.ends and length.days):
        return schedules.counted(context, rule, -(-minutes // whole.step))
    return schedules.counted(context, rule, length.days * len(hours_on(whole, context.today)))


def starting_at(context: Context, rule: Repeat, day: Moment, time: Hours) -> Repeat | None:
    started = schedules.starting(context, rule, day)
    if not (started and rule.is_several_a_day) or time.end:
        return None
    at = clock_of(hours.waking(context, time).start)
    return replace(started, first_at=at) if rule.at else replace(started, at=at)


def completed(context: Context, rule: Repeat) -> Repeat:
    """With the hours that were left unsaid. Medicine goes on through the night, where stretching does not."""
    if not rule.step or rule.ends not in (None, _ALL_DAY):
        return rule
    if rule.ends is None and rule.step < ALL_DAY_FROM and not rule.from_completion:
        at = rule.at or WAKING[0]
        return replace(rule, at=at, ends=WAKING[1] if at < WAKING[1] else time(23, 59))
    is_ahead = rule.start is not None and rule.start > context.today
    return replace(rule, at=rule.at or (WAKING[0] if is_ahead else clock_of(minute_of(context.now.time()))), ends=None)
