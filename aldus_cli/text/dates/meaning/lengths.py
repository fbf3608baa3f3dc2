"""Lengths of time, and the moments that lie a length away."""

from datetime import UTC, datetime, timedelta

from aldus_cli.model.times import day_of
from aldus_cli.text.dates.meaning import days, hours
from aldus_cli.text.dates.meaning.days import MONTHS_IN, add_days, add_months, add_workdays
from aldus_cli.text.dates.values import DUE, LOOSE, NOUN, NUMBER, SUBJECT, SURE, Context, Length, Moment

_SMALLEST_FIRST = (
    "second",
    "minute",
    "hour",
    "workday",
    "day",
    "week",
    "fortnight",
    "month",
    "quarter",
    "year",
    "decade",
)
_MINUTES_IN = {"second": 1 / 60, "minute": 1, "hour": 60}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_WORKDAY_MINUTES = 8 * 60
_MOST_WORKDAYS = 260
_MOST_STEPS = 2


def length(_: Context, unit: str, amount: float = 1) -> Length | None:
    whole, fraction = int(amount), amount % 1
    if amount <= 0 or unit not in _SMALLEST_FIRST:
        return None
    if unit in _MINUTES_IN:
        return Length(unit, minutes=max(1, round(amount * _MINUTES_IN[unit])))
    if amount < 0.25:
        return None
    if unit in MONTHS_IN:
        months = amount * MONTHS_IN[unit]
        return Length(unit, months=int(months), days=round(months % 1 * 30))
    if unit == "workday":
        return Length(unit, workdays=whole) if 1 <= whole <= _MOST_WORKDAYS else None
    if unit == "day":
        return Length(unit, days=whole, minutes=round(fraction * 24 * 60))
    return Length(unit, days=round(amount * _DAYS_IN[unit]))


def and_a_half(context: Context, unit: str, amount: float = 1) -> Length | None:
    return length(context, unit, amount + 0.5)


def total(_: Context, first: Length, last: Length) -> Length | None:
    """ "An hour and ten minutes": the units must get smaller."""
    if _SMALLEST_FIRST.index(last.unit) >= _SMALLEST_FIRST.index(first.unit) or first.workdays or last.workdays:
        return None
    return Length(last.unit, first.months + last.months, first.days + last.days, first.minutes + last.minutes)


def with_minutes(_: Context, length: Length, num: int) -> Length | None:
    """ "1h30"."""
    return Length("minute", minutes=length.minutes + num) if length.unit == "hour" and 0 < num < 60 else None


def upper_bound(_: Context, low: float, high: float) -> float | None:
    """ "Two or three hours" is planned as three."""
    return high if low < high else None


def is_short(length: Length) -> bool:
    return length.unit in _MINUTES_IN


def work_minutes(length: Length) -> int:
    """A day of work is eight hours, and a week five days."""
    if is_short(length):
        return length.minutes + length.days * _WORKDAY_MINUTES
    working = length.days * 5 / 7 if length.unit in ("week", "fortnight") else length.days + length.minutes / (24 * 60)
    return round((working + length.workdays + 21 * length.months) * _WORKDAY_MINUTES)


def away(context: Context, length: Length, sign: int = 1, origin: Moment | None = None) -> Moment | None:
    """A length from `origin`, or from now. Days keep the wall clock, and hours are hours that pass."""
    if origin and (origin.guess in (NUMBER, LOOSE, NOUN) or origin.steps >= _MOST_STEPS):
        return None
    base = origin or (hours.now(context) if length.minutes else Moment(context.today))
    edge = base.end if base.end and sign > 0 else base.start
    day = add_days(add_months(day_of(edge), sign * length.months), sign * length.days)
    day = add_workdays(day, sign * length.workdays, context.conventions)
    found = Moment(day, day_in_doubt=base.day_in_doubt, impossible=base.impossible, steps=base.steps + 1)
    if not isinstance(edge, datetime):
        return None if is_short(length) else found
    elapsed = datetime.combine(day, edge.timetz()).astimezone(UTC) + timedelta(minutes=sign * length.minutes)
    bond = SUBJECT if sign < 0 and not origin else ""
    return found._replace(start=elapsed.astimezone(edge.tzinfo), unit="minute", bond=bond)


def ago(context: Context, length: Length) -> Moment | None:
    return away(context, length, -1)


def within(context: Context, length: Length) -> Moment | None:
    """From now to then, and due then."""
    end = away(context, length)
    if not end:
        return None
    start = context.now.replace(second=0, microsecond=0) if end.unit == "minute" else context.today
    return Moment(start, end.start, "span", bond=DUE)


def ahead(context: Context, length: Length, sign: int = 1) -> Moment | None:
    """ "The next three days", which start tomorrow, or "the last three"."""
    edge = away(context, length, sign)
    if not edge:
        return None
    near = context.now.replace(second=0, microsecond=0) if edge.unit == "minute" else add_days(context.today, sign)
    return Moment(near, edge.start, "span") if sign > 0 else Moment(edge.start, near, "span")


def lasting(context: Context, origin: Moment, length: Length) -> Moment | None:
    """ "From Monday for three days"."""
    end = None if is_short(length) or origin.end or origin.unit != "day" else away(context, length, 1, origin)
    last = end and add_days(end.first, -1)
    return origin._replace(end=last, unit="span", guess=SURE, cycle="") if last and last > origin.first else None


def edge_of(context: Context, nth: int, length: Length, period: Moment) -> Moment | None:
    """ "The first two weeks of May"."""
    if abs(nth) != 1 or is_short(length) or length.days + length.months + length.workdays < 2:
        return None
    if nth > 0:
        last = add_days(add_months(period.first, length.months), length.days - 1)
        return Moment(period.first, add_workdays(last, length.workdays, context.conventions), "span")
    first = add_days(add_months(add_days(period.last, 1), -length.months), -length.days)
    return Moment(add_workdays(first, -length.workdays, context.conventions), period.last, "span")


def weekday_in(context: Context, weekday: int, length: Length) -> Moment | None:
    """ "Friday in two weeks"."""
    return days.weekday_of_week(context, weekday, length.days // 7) if length.unit in ("week", "fortnight") else None


def of_unit(_: Context, away: Moment, unit: str) -> Moment | None:
    return away if away.unit == unit else None
