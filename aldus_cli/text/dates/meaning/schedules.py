"""Repeats: a bare rule, and the details that can each be added to it once."""

from dataclasses import replace
from datetime import date, datetime, time

from aldus_cli.model.recurrence import moments
from aldus_cli.model.times import Place, Repeat, Unit, clock_of, in_month_order, with_places
from aldus_cli.text.dates.meaning import hours, lengths, omissions
from aldus_cli.text.dates.meaning.days import add_days, month_end, on_or_after
from aldus_cli.text.dates.values import LOOSE, NOUN, NUMBER, SURE, Context, Hours, Length, Moment

_UNITS: dict[str, tuple[Unit, int]] = {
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
Places = tuple[Place, ...]


class Booked(Repeat):
    """Its stretch of the day was given as a range of hours, which may say how long it takes."""


def every(context: Context, unit: str, num: int = 1) -> Repeat | None:
    if unit == "workday" and 1 < num < 1000:
        return Repeat("workday", num, workdays(context), holidays=context.conventions.country)
    if unit in ("workday", "weekend"):
        weekdays = (5, 6) if unit == "weekend" else workdays(context)
        return Repeat("week", num, weekdays) if num == 1 or (unit == "weekend" and num > 0) else None
    return Repeat(_UNITS[unit][0], _UNITS[unit][1] * num) if unit in _UNITS and 0 < num < 1000 else None


def every_length(context: Context, length: Length) -> Repeat | None:
    if length.minutes or (length.months and length.days):
        return None
    if length.workdays:
        return every(context, "workday", length.workdays)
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


def month_range(_: Context, first: int, last: int) -> Numbers:
    return tuple((first + ahead - 1) % 12 + 1 for ahead in range((last - first) % 12 + 1))


def on_weekdays(_: Context, rule: Repeat, weekdays: Numbers) -> Repeat | None:
    if rule.weekdays or rule.pattern:
        return None
    if rule.is_quota and not (rule.unit == "week" and rule.quota == len(weekdays) and rule.every == 1):
        return replace(rule, weekdays=tuple(sorted(weekdays)))
    if not (rule.unit == "week" or (rule.unit, rule.every) == ("day", 1)):
        return None
    return replace(rule, unit="week", weekdays=tuple(sorted(weekdays)), quota=None, week_start=0)


def if_weekday(_: Context, rule: Repeat, weekdays: Numbers) -> Repeat | None:
    """Friday the 13th."""
    return replace(rule, weekdays=tuple(sorted(weekdays))) if rule.month_days and not rule.weekdays else None


def _is_open(rule: Repeat) -> bool:
    return rule.unit in ("month", "year") and not rule.names_days


def on_month_days(_: Context, rule: Repeat, doms: Numbers) -> Repeat | None:
    if rule.unit == "month" and rule.quota == len(doms) and not rule.weekdays:
        rule = replace(rule, quota=None)
    if not _is_open(rule) or not all(1 <= abs(dom) <= 31 for dom in doms):
        return None
    if rule.unit == "year" and not rule.months:
        return replace(rule, months=(12 if doms == (-1,) else 1,), month_days=doms) if doms in ((1,), (-1,)) else None
    return replace(rule, month_days=in_month_order(doms))


def from_end(_: Context, nth: int) -> int | None:
    return nth if nth < 0 else None


def before_end(context: Context, length: Length, rule: Repeat | None = None) -> Repeat | None:
    """ "Two days before the end of every month"."""
    rule = rule or Repeat("month")
    if length.workdays:
        return on_places(context, rule, ((-1 - length.workdays, workdays(context)),))
    return None if length.months or length.minutes else on_month_days(context, rule, (-1 - length.days,))


def places(_: Context, nths: Numbers, weekdays: Numbers, before: Places = ()) -> Places:
    return (*before, *((nth, tuple(sorted(weekdays))) for nth in nths))


def on_places(_: Context, rule: Repeat, places: Places) -> Repeat | None:
    if rule.unit == "month" and rule.quota == len(places) and not rule.weekdays:
        rule = replace(rule, quota=None)
    if not (_is_open(rule) and (rule.unit == "month" or rule.months)):
        return None
    return with_places(rule, places) if all(0 < abs(nth) <= 5 * len(days) for nth, days in places) else None


def monthly_places(context: Context, places: Places) -> Repeat | None:
    return on_places(context, Repeat("month"), places)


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
    if not (rule.unit == "year" and _is_open(rule) and not rule.months and 1 <= dom <= 31):
        return None
    rule = replace(rule, months=(month,), month_days=(dom,))
    return rule if dom <= month_end(2000, month).day else omissions.never(rule)


def on_feast(context: Context, feast: str) -> Repeat | None:
    """Only an observance with a fixed date can be a repeat."""
    kind, *numbers = feast.split()
    return on_date(context, int(numbers[0]), int(numbers[1])) if kind == "on" else None


def at_time(context: Context, rule: Repeat, time: Hours) -> Repeat | None:
    if rule.at or rule.step or time.guess == NOUN:
        return None
    time = hours.waking(context, time)
    start = hours.today_or_next(context, time).start
    at = start.time() if time.zone and isinstance(start, datetime) else hours.wall_time(time)
    if not time.end:
        return replace(rule, at=at)
    ends = clock_of(at.hour * 60 + at.minute + time.end - time.start)
    return Booked(**vars(replace(rule, at=at, ends=ends)))


def in_part(_: Context, rule: Repeat, part: Hours) -> Repeat | None:
    if rule.at or not part.end:
        return None
    return replace(rule, at=clock_of(part.start), ends=clock_of(part.end))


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
    if rule.start or rule.until or rule.breaks or not when.end or not _is_plain(when) or when.guess == NOUN:
        return None
    return replace(
        rule, start=when.first if when.first > context.today or when.unit == "span" else None, until=when.last
    )


def is_course(rule: Repeat, length: Length) -> bool:
    return rule.is_several_a_day and (rule.unit, rule.every) == ("day", 1) and not (length.months or length.workdays)


def lasting(context: Context, rule: Repeat, length: Length) -> Repeat | None:
    if rule.until or rule.count or lengths.is_short(length) or is_course(rule, length):
        return None
    first = first_moment(rule, context.now)
    end = lengths.away(context, length, 1, Moment(first[0])) if first else None
    return replace(rule, until=add_days(end.first, -1)) if end else None


def lasting_one(context: Context, rule: Repeat, unit: str) -> Repeat | None:
    """ "For the next year" runs from now."""
    length = lengths.length(context, unit)
    return length and lasting(context, rule, length)


def lasting_from(context: Context, rule: Repeat, length: Length, when: Moment) -> Repeat | None:
    started = starting(context, rule, when)
    return started and lasting(context, started, length)


def counted(_: Context, rule: Repeat, num: int) -> Repeat | None:
    return replace(rule, count=num) if not rule.count and 0 < num < 10_000 else None


def from_completion(_: Context, rule: Repeat) -> Repeat | None:
    return None if rule.from_completion or rule.is_quota or rule.also_at else replace(rule, from_completion=True)


def after_completion(context: Context, length: Length) -> Repeat | None:
    rule = every_length(context, length)
    return rule and from_completion(context, rule)


def first_moment(rule: Repeat, now: datetime) -> tuple[date, time | None] | None:
    """A repeat that fits today starts today, unless its hour has gone."""
    today, clock = now.date(), now.time().replace(second=0, microsecond=0)

    def is_ahead(day: date, at: time | None) -> bool:
        last = at if rule.step or not rule.ends else rule.ends if rule.at and rule.ends > rule.at else None
        return day > today or last is None or last >= clock or bool(rule.start and not rule.is_several_a_day)

    # With no start, "every other Friday" begins on the coming one.
    probe = rule if rule.start or rule.is_quota else replace(rule, every=1, count=None)
    if not (rule.start or rule.names_days or rule.pattern or is_ahead(today, rule.at)):
        today = add_days(today, 1)
    if rule.step and not (rule.start or rule.ends) and rule.at:
        probe = replace(probe, start=today)
    found = (moment for moment in moments(probe, today) if moment[0] > now.date() or is_ahead(*moment))
    return next(found, None) or (next(moments(replace(rule, until=None), rule.start), None) if rule.start else None)


def anchored(rule: Repeat, first: date, at: time | None) -> Repeat:
    """Gives a rule its start where the days it falls on depend on one."""
    runs_on = rule.step and not rule.ends
    is_counted = rule.count and not rule.is_quota
    needs_start = rule.every > 1 or is_counted or rule.pattern or runs_on or not rule.names_days
    if rule.start or rule.from_completion or not needs_start:
        return rule
    if runs_on:
        return replace(rule, start=first, at=at)
    return replace(rule, start=first, first_at=at if is_counted and at != rule.at else None)
