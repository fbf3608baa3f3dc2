"""Single days, arithmetic on them, and a country's public holidays."""

from collections.abc import Iterator
from datetime import date, timedelta

from aldus_cli.model.times import Conventions, public_holidays
from aldus_cli.text.dates.values import DIGITS, DUE, LOOSE, NUMBER, ORDINAL, SURE, Context, Moment

_STAND_INS = ("observed", "substituted", "in lieu")

MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120}

_SMALL_HOURS_END = 5
COMING = 100  # a shift that means the nearest one ahead, where 1 means the one in the next period
PAST = -100


def holiday_names(country: str, year: int) -> list[tuple[date, str]]:
    """Without the days that only stand in for one, and spelled without apostrophes."""
    names = ((day, name) for day, joined in public_holidays(country, year).items() for name in joined.split("; "))
    own = ((day, name) for day, name in names if not any(word in name for word in _STAND_INS))
    return [(day, name.replace("'s", "").replace("'", "")) for day, name in own]


def holiday_named(country: str, name: str, year: int) -> date | None:
    return next((day for day, known in holiday_names(country, year) if f" {name} " in f" {known} "), None)


def add_days(day: date, days: int) -> date:
    return day + timedelta(days)


def month_end(year: int, month: int) -> date:
    return date(year, 12, 31) if month == 12 else date(year, month + 1, 1) - timedelta(1)


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = month_end(year, month + 1)
    return last.replace(day=min(day.day, last.day))


def add_units(day: date, unit: str, count: int) -> date:
    if unit in MONTHS_IN:
        return add_months(day, MONTHS_IN[unit] * count)
    return add_days(day, count * (7 if unit == "week" else 1))


def on_or_after(day: date, weekday: int) -> date:
    return add_days(day, (weekday - day.weekday()) % 7)


def on_or_before(day: date, weekday: int) -> date:
    return add_days(day, -((day.weekday() - weekday) % 7))


def days_between(first: date, last: date) -> Iterator[date]:
    return map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))


def _is_workday(day: date, conventions: Conventions) -> bool:
    if day.weekday() not in (conventions.workdays or range(5)):
        return False
    if not conventions.country:
        return True
    return day not in public_holidays(conventions.country, day.year)


def add_workdays(day: date, count: int, conventions: Conventions) -> date:
    step = 1 if count > 0 else -1
    while count:
        day = add_days(day, step)
        count -= step * _is_workday(day, conventions)
    return day


def relative(context: Context, offset: int) -> Moment:
    return Moment(add_days(context.today, offset), day_in_doubt=offset > 0 and context.now.hour < _SMALL_HOURS_END)


def week_start(context: Context, day: date) -> date:
    return on_or_before(day, context.conventions.week_start)


def weekday(context: Context, weekday: int) -> Moment:
    return Moment(on_or_after(add_days(context.today, 1), weekday), cycle="week")


def shifted_weekday(context: Context, weekday: int, shift: int) -> Moment:
    """ "Next Friday" is next week's; "this Friday" and "last Friday" are the nearest."""
    if shift in (0, COMING):
        return Moment(on_or_after(add_days(context.today, int(shift == COMING)), weekday))
    if shift in (-1, PAST):
        return Moment(on_or_before(add_days(context.today, -1), weekday))
    return weekday_of_week(context, weekday, shift)


def weekday_of_week(context: Context, weekday: int, shift: int) -> Moment:
    return Moment(on_or_after(add_days(week_start(context, context.today), 7 * shift), weekday))


def impossible(context: Context) -> Moment:
    return Moment(context.today, impossible=True)


def calendar_day(context: Context, month: int, dom: int, year: int | None = None) -> Moment | None:
    if not (1 <= month <= 12 and 1 <= dom <= 39):
        return None
    # Eight years is the longest wait for a 29 February.
    for candidate in [year] if year else range(context.today.year, context.today.year + 9):
        if dom <= month_end(candidate, month).day and (year or date(candidate, month, dom) >= context.today):
            return Moment(date(candidate, month, dom), cycle="" if year else "year")
    return impossible(context)


def day_of_month(context: Context, dom: int) -> Moment | None:
    if not 1 <= dom <= 31:
        return None
    months = (add_months(context.today.replace(day=1), ahead) for ahead in range(3))
    days = (first.replace(day=dom) for first in months if dom <= month_end(first.year, first.month).day)
    return Moment(next(day for day in days if day >= context.today), guess=ORDINAL, cycle="month")


def bare_number(context: Context, dom: int) -> Moment | None:
    day = day_of_month(context, dom)
    return day and day._replace(guess=NUMBER)


def day_in_month(context: Context, period: Moment, dom: int) -> Moment | None:
    if period.unit != "month" or period.cycle:
        return None
    return calendar_day(context, period.first.month, dom, period.first.year)


def with_weekday(context: Context, weekday: int, day: Moment) -> Moment | None:
    """ "Friday the 13th". Where the two disagree, and no month or year close by settles it, it is impossible."""
    if day.cycle == "week":
        return None
    if day.guess == NUMBER and day.first.day <= 12 and not 0 < (day.first - context.today).days <= 7:
        return None  # "Thursday 9" is more likely the hour
    if day.guess == LOOSE and (day.first.day <= 12 or day.first.day % 15 == 0) and (day.first - context.today).days > 7:
        return None  # so are "Thursday 4.30" and "Friday 2-6"
    just_gone = day.cycle == "year" and day.guess in (SURE, DIGITS) and (day.first - context.today).days > 270
    months = (0, 1, 2, -1) if day.guess == ORDINAL else (0, -12) if just_gone else (0,)
    for candidate in (add_months(day.first, ahead) for ahead in months):
        if candidate.weekday() == weekday and candidate.day == day.first.day:
            return day._replace(start=candidate, guess=SURE)
    return impossible(context) if day.guess in (SURE, ORDINAL, DIGITS) else None


def restated(_: Context, day: Moment, again: Moment) -> Moment | None:
    """ "Tomorrow, 12 March"."""
    agrees = day.start == again.start and again.guess != NUMBER and day.cycle != again.cycle
    return Moment(day.start) if agrees else None


def weekday_in_week(_: Context, weekday: int, period: Moment) -> Moment | None:
    day = on_or_after(period.first, weekday)
    return Moment(day) if period.unit in ("week", "weekend") and day <= period.last else None


def _nth(context: Context, days: list[date], nth: int) -> Moment:
    return Moment(days[nth - 1 if nth > 0 else nth]) if 0 < abs(nth) <= len(days) else impossible(context)


def _coming(context: Context, day: Moment, period: Moment) -> Moment | None:
    """The same period a cycle later, if the day picked from it has gone and the text left that open."""
    if not period.cycle or day.first >= context.today:
        return None
    first = add_units(period.first, period.cycle, 1)
    after = add_units(add_days(period.last, 1), period.cycle, 1)
    return period._replace(start=first, end=add_days(after, -1), cycle="")


def nth_weekday(context: Context, nth: int, weekday: int, period: Moment) -> Moment | None:
    if period.unit not in ("month", "quarter", "half", "year"):
        return None
    first = on_or_after(period.first, weekday)
    day = _nth(context, [add_days(first, days) for days in range(0, (period.last - first).days + 1, 7)], nth)
    later = _coming(context, day, period)
    return nth_weekday(context, nth, weekday, later) if later else day


def nth_day(context: Context, nth: int, period: Moment) -> Moment | None:
    day = add_days(period.first, nth - 1) if nth > 0 else add_days(period.last, nth + 1)
    if later := _coming(context, Moment(day), period):
        return nth_day(context, nth, later)
    return Moment(day) if period.first <= day <= period.last else None


def nth_workday(context: Context, nth: int, period: Moment) -> Moment | None:
    if abs(nth) > 31:
        return None
    edge = add_days(period.first, -1) if nth > 0 else add_days(period.last, 1)
    day = Moment(add_workdays(edge, nth, context.conventions))
    if later := _coming(context, day, period):
        return nth_workday(context, nth, later)
    return day if period.first <= day.first <= period.last else None


def weekday_beside(_: Context, weekday: int, sign: int, day: Moment) -> Moment | None:
    """ "The Friday before Christmas"."""
    if day.guess == NUMBER:
        return None
    nearest = (
        on_or_after(add_days(day.last, 1), weekday) if sign > 0 else on_or_before(add_days(day.first, -1), weekday)
    )
    return Moment(nearest, impossible=day.impossible)


def end_of_day(context: Context, day: Moment | None = None) -> Moment | None:
    if day and day.guess == NUMBER:
        return None
    return (day or Moment(context.today))._replace(bond=DUE, guess=SURE)
