"""Repeats: a bare rule, and the details that can each be added to it once."""

from dataclasses import replace
from datetime import date, datetime
from typing import Literal

from aldus_cli.model.recurrence import next_day
from aldus_cli.model.times import Repeat
from aldus_cli.text.dates.meaning import hours, lengths
from aldus_cli.text.dates.meaning.days import add_days, month_end, on_or_after
from aldus_cli.text.dates.values import LOOSE, NOUN, NUMBER, SURE, Context, Hours, Length, Moment

_UNITS: dict[str, tuple[Literal["day", "week", "month", "year"], int]] = {
    "day": ("day", 1),
    "week": ("week", 1),
    "fortnight": ("week", 2),
    "month": ("month", 1),
    "quarter": ("month", 3),
    "half": ("month", 6),
    "year": ("year", 1),
}
Numbers = tuple[int, ...]
Days = tuple[Moment, ...]


def every(context: Context, unit: str, num: int = 1) -> Repeat | None:
    if unit in ("workday", "weekend"):
        weekdays = (5, 6) if unit == "weekend" else workdays(context)
        return Repeat("week", num, weekdays) if num == 1 or (unit == "weekend" and num > 0) else None
    return Repeat(_UNITS[unit][0], _UNITS[unit][1] * num) if unit in _UNITS and 0 < num < 1000 else None


def every_length(context: Context, length: Length) -> Repeat | None:
    if length.minutes or length.workdays or (length.months and length.days):
        return None
    if length.unit == "year" and length.months % 12 == 0:
        return every(context, "year", length.months // 12)
    if length.unit in ("week", "fortnight") and length.days % 7 == 0:
        return every(context, "week", length.days // 7)
    return every(context, "month", length.months) if length.months else every(context, "day", length.days)


def workdays(context: Context) -> Numbers:
    return tuple(sorted(context.conventions.workdays or range(5)))


def one(_: Context, item: int) -> Numbers:
    return (item,)


def joined(_: Context, items: Numbers, item: int) -> Numbers | None:
    return None if item in items else (*items, item)


def weekday_range(_: Context, first: int, last: int) -> Numbers:
    return tuple((first + ahead) % 7 for ahead in range((last - first) % 7 + 1))


def weekly(_: Context, weekdays: Numbers, num: int = 1) -> Repeat | None:
    return Repeat("week", num, tuple(sorted(weekdays))) if 0 < num < 1000 else None


def on_weekdays(_: Context, rule: Repeat, weekdays: Numbers) -> Repeat | None:
    if rule.weekdays or not (rule.unit == "week" or (rule.unit, rule.every) == ("day", 1)):
        return None
    return replace(rule, unit="week", weekdays=tuple(sorted(weekdays)))


def except_on(_: Context, rule: Repeat, weekdays: Numbers) -> Repeat | None:
    kept = tuple(day for day in rule.weekdays or range(7) if day not in weekdays)
    daily = (rule.unit, rule.every) == ("day", 1) or (rule.unit == "week" and rule.weekdays)
    return replace(rule, unit="week", weekdays=kept) if daily and kept else None


def _is_open(rule: Repeat) -> bool:
    return rule.unit in ("month", "year") and not (rule.month_days or rule.weekdays)


def on_month_days(_: Context, rule: Repeat, doms: Numbers) -> Repeat | None:
    if not _is_open(rule) or not all(dom == -1 or 1 <= dom <= 31 for dom in doms):
        return None
    if rule.unit == "year" and not rule.months:
        return replace(rule, months=(12 if doms == (-1,) else 1,), month_days=doms) if doms in ((1,), (-1,)) else None
    return replace(rule, month_days=tuple(sorted(doms, key=lambda dom: dom % 33)))


def on_nth(_: Context, rule: Repeat, nth: int, weekdays: Numbers) -> Repeat | None:
    fits = _is_open(rule) and -2 <= nth <= 5 * len(weekdays) and (rule.unit == "month" or rule.months)
    return replace(rule, nth=nth, weekdays=tuple(sorted(weekdays))) if fits else None


def monthly_nth(context: Context, nth: int, weekdays: Numbers) -> Repeat | None:
    return on_nth(context, Repeat("month"), nth, weekdays)


def two_days(context: Context, first: Moment, day: Moment) -> Days | None:
    return more_days(context, (first,), day) if first.guess == SURE and not first.impossible else None


def more_days(context: Context, days: Days, day: Moment) -> Days | None:
    """In "next Tue and Thu", the first day says which week."""
    if day.guess != SURE or day.impossible or len(days) == 7:
        return None
    if day.cycle == "week" and days[0].cycle != "week":
        day = day._replace(start=on_or_after(days[0].first, day.first.weekday()))
    return None if day.start in [known.start for known in days] else (*days, day)


def on_days(context: Context, days: Days, period: Moment | None = None) -> Repeat | None:
    """ "Tue and Thu": a repeat that falls once on each of the days."""
    dates = sorted(day.first for day in days)
    if period:
        dates = sorted(on_or_after(period.first, day.weekday()) for day in dates)
        if period.unit not in ("week", "weekend") or dates[-1] > period.last or any(d.cycle != "week" for d in days):
            return None
    first, length = dates[0], (dates[-1] - dates[0]).days
    if first < context.today:
        return None
    if length < 7:
        rule = Repeat("week", weekdays=tuple(sorted(day.weekday() for day in dates)))
    elif length < 28:
        rule = Repeat("month", month_days=tuple(sorted(day.day for day in dates)))
    elif len(dates) == 2:
        rule = Repeat("day", length)
    else:
        return None
    return replace(rule, start=first, count=len(dates))


def in_months(_: Context, months: Numbers, rule: Repeat | None = None) -> Repeat | None:
    rule = rule or Repeat("year")
    return None if rule.months else replace(rule, months=tuple(sorted(months)))


def on_date(_: Context, month: int, dom: int, rule: Repeat | None = None) -> Repeat | None:
    rule = rule or Repeat("year")
    fits = rule.unit == "year" and _is_open(rule) and not rule.months and 1 <= dom <= month_end(2000, month).day
    return replace(rule, months=(month,), month_days=(dom,)) if fits else None


def on_feast(context: Context, feast: str) -> Repeat | None:
    """Only an observance with a fixed date can be a repeat."""
    kind, *numbers = feast.split()
    return on_date(context, int(numbers[0]), int(numbers[1])) if kind == "on" else None


def at_time(context: Context, rule: Repeat, time: Hours) -> Repeat | None:
    """A part of the day gives a repeat no hour."""
    if rule.at or time.guess == NOUN:
        return None
    start = hours.today_or_next(context, hours.waking(context, time)).start
    if time.zone and isinstance(start, datetime):
        return replace(rule, at=start.time())
    return replace(rule, at=hours.wall_time(hours.waking(context, time)))


def at_time_in_part(context: Context, rule: Repeat, part: Hours, time: Hours) -> Repeat | None:
    settled = hours.in_part(context, time, part)
    return settled and at_time(context, rule, settled)


def _is_plain(moment: Moment) -> bool:
    return moment.guess not in (NUMBER, LOOSE) and not moment.impossible and not isinstance(moment.start, datetime)


def starting(_: Context, rule: Repeat, when: Moment) -> Repeat | None:
    return replace(rule, start=when.first) if not rule.start and _is_plain(when) else None


def until(_: Context, rule: Repeat, when: Moment) -> Repeat | None:
    return replace(rule, until=when.last) if not rule.until and _is_plain(when) else None


def during(context: Context, rule: Repeat, when: Moment) -> Repeat | None:
    if rule.start or rule.until or not when.end or not _is_plain(when) or when.guess == NOUN:
        return None
    return replace(
        rule, start=when.first if when.first > context.today or when.unit == "span" else None, until=when.last
    )


def lasting(context: Context, rule: Repeat, length: Length) -> Repeat | None:
    if rule.until or rule.count or lengths.is_short(length):
        return None
    first = first_day(context, rule)
    end = lengths.away(context, length, 1, Moment(first)) if first else None
    return replace(rule, until=add_days(end.first, -1)) if end else None


def counted(_: Context, rule: Repeat, num: int) -> Repeat | None:
    return replace(rule, count=num) if not rule.count and 0 < num < 10_000 else None


def from_completion(_: Context, rule: Repeat) -> Repeat | None:
    return None if rule.from_completion else replace(rule, from_completion=True)


def after_completion(context: Context, length: Length) -> Repeat | None:
    rule = every_length(context, length)
    return rule and from_completion(context, rule)


def first_day(context: Context, rule: Repeat) -> date | None:
    """A repeat that fits today starts today, unless its hour has gone."""
    earliest = add_days(
        context.today, int(rule.at is not None and rule.at < context.now.time().replace(second=0, microsecond=0))
    )
    if rule.start:
        return next_day(rule, context.today) or next_day(replace(rule, until=None), rule.start)
    # With no start, "every other Friday" begins on the coming one.
    return next_day(replace(rule, every=1), earliest)


def anchored(rule: Repeat, first: date) -> Repeat:
    """Gives a rule its start where the days it falls on depend on one."""
    names_days = rule.unit == "day" or rule.weekdays or rule.month_days
    needs_start = not rule.from_completion and (rule.every > 1 or rule.count or not names_days)
    return replace(rule, start=first) if needs_start and not rule.start else rule
