"""Weeks, months, quarters, seasons and years; ranges between two ends; holidays and lunar dates."""

from collections.abc import Iterator
from datetime import date, datetime

from aldus_cli.text.dates.almanac import day_in
from aldus_cli.text.dates.meaning import days
from aldus_cli.text.dates.meaning.days import (
    COMING,
    MONTHS_IN,
    PAST,
    add_days,
    add_months,
    add_units,
    days_between,
    holiday_names,
    on_or_after,
    on_or_before,
)
from aldus_cli.text.dates.values import DIGITS, DUE, FEAST, HOURS, LOOSE, NOUN, NUMBER, SURE, YEAR, Context, Moment

_SOUTHERN = frozenset("AR AU BO BR BW CL LS MG MZ NA NZ PE PY SZ UY ZA ZM ZW".split())
_SATURDAY = 5
EARLY, MIDDLE, LATE, FIRST_HALF, SECOND_HALF = (0, 1, 3), (1, 2, 3), (2, 3, 3), (0, 1, 2), (1, 2, 2)


def _months(first: date, count: int, unit: str, cycle: str = "") -> Moment:
    return Moment(first, add_days(add_months(first, count), -1), unit, cycle=cycle)


def containing(context: Context, unit: str, day: date) -> Moment | None:
    if unit == "weekend":
        saturday = on_or_after(add_days(day, -1), _SATURDAY)
        return Moment(saturday, add_days(saturday, 1), unit)
    if unit in ("week", "workweek", "fortnight"):
        first = days.week_start(context, day)
        week = Moment(first, add_days(first, 13 if unit == "fortnight" else 6), "week")
        return _working_part(context, week) if unit == "workweek" else week
    if unit not in MONTHS_IN:
        return None
    year, month = divmod((day.year * 12 + day.month - 1) // MONTHS_IN[unit] * MONTHS_IN[unit], 12)
    return _months(date(year, month + 1, 1), MONTHS_IN[unit], unit)


def _working_part(context: Context, period: Moment) -> Moment:
    working = [day for day in days_between(period.first, period.last) if day.weekday() in context.conventions.workdays]
    return period._replace(start=working[0], end=working[-1]) if working else period


def shifted(context: Context, unit: str, shift: int = 0) -> Moment | None:
    count = {COMING: int(unit != "weekend"), PAST: -1}.get(shift, shift)
    return containing(context, unit, add_units(context.today, unit if unit in MONTHS_IN else "week", count))


def current(context: Context, unit: str) -> Moment | None:
    """ "The month", as in "the end of the month"."""
    period = shifted(context, unit)
    return period and period._replace(guess=NOUN, cycle=unit if unit in MONTHS_IN else "week")


def around(context: Context, unit: str, day: Moment) -> Moment | None:
    """ "The week of 16 March"."""
    if day.guess == NUMBER or day.impossible:
        return None
    if unit == "weekend" and day.first.weekday() < 2:
        return containing(context, unit, add_days(day.first, -2))
    return containing(context, unit, day.first)


def week_from(_: Context, day: Moment) -> Moment:
    return Moment(day.first, add_days(day.first, 6), "week", impossible=day.impossible)


def week_until(context: Context, day: Moment) -> Moment:
    return Moment(days.week_start(context, day.first), day.first, "week", impossible=day.impossible)


def beside(context: Context, unit: str, sign: int, day: Moment) -> Moment | None:
    """ "The weekend before Christmas"."""
    if day.guess in (NUMBER, NOUN):
        return None
    if unit == "weekend":
        sunday = on_or_before(add_days(day.first, -1), 6)
        return containing(context, unit, on_or_after(add_days(day.last, 1), _SATURDAY) if sign > 0 else sunday)
    edge = day.last if sign > 0 else day.first
    return containing(context, unit, add_units(edge, unit if unit in MONTHS_IN else "week", sign))


def _yearly(context: Context, month: int, count: int, unit: str, year: int | None) -> Moment:
    if year:
        return _months(date(year, month, 1), count, unit)
    recent = (_months(date(context.today.year + ahead, month, 1), count, unit, "year") for ahead in (-1, 0, 1))
    return next(period for period in recent if period.last >= context.today)


def named_month(context: Context, month: int, year: int | None = None) -> Moment:
    return _yearly(context, month, 1, "month", year)


def quarter(context: Context, nth: int, year: int | None = None) -> Moment | None:
    return _yearly(context, 3 * (nth - 1 if nth > 0 else 3) + 1, 3, "quarter", year) if nth <= 4 else None


def half(context: Context, nth: int, year: int | None = None) -> Moment | None:
    return _yearly(context, 1 if nth == 1 else 7, 6, "half", year) if nth <= 2 else None


def season(context: Context, season: int, year: int | None = None) -> Moment:
    """`season` is its first month in the north."""
    first = (season + 5) % 12 + 1 if context.conventions.country in _SOUTHERN else season
    return _yearly(context, first, 3, "season", year)._replace(guess=SURE if year else NOUN)


def shifted_yearly(context: Context, shift: int, named: Moment) -> Moment | None:
    """ "Next June" is next year's; "this June" and "last June" are the nearest."""
    if named.cycle != "year":
        return None
    years = context.today.year + shift - named.first.year if 0 < shift < COMING else -(shift < 0)
    return rolled(named, years)._replace(cycle="", guess=SURE)


def year(_: Context, year: int) -> Moment:
    return _months(date(year, 1, 1), 12, "year")


def bare_year(context: Context, number: int) -> Moment:
    return year(context, number)._replace(guess=YEAR)


def shifted_year(context: Context, shift: int) -> int:
    return context.today.year + {COMING: 1, PAST: -1}.get(shift, shift)


def numbered_week(context: Context, num: int, year: int | None = None) -> Moment:
    this_year, this_week, _ = context.today.isocalendar()
    first = date.fromisocalendar(year or this_year + (num < this_week), num, 1)
    return Moment(first, add_days(first, 6), "week")


def nth_part(context: Context, nth: int, unit: str, period: Moment) -> Moment | None:
    """ "The second week of May". A week belongs to the period that holds most of it."""
    if unit in MONTHS_IN:
        anchor = add_units(period.first, unit, nth - 1) if nth > 0 else add_units(period.last, unit, nth + 1)
    else:
        weekday = _SATURDAY if unit == "weekend" else (context.conventions.week_start + 3) % 7
        edge = on_or_after(period.first, weekday) if nth > 0 else on_or_before(period.last, weekday)
        anchor = add_days(edge, 7 * (nth - 1 if nth > 0 else nth + 1))
    inside = period.first <= anchor <= add_days(period.last, 3 * (unit == "week")) and unit != period.unit
    part = containing(context, unit, anchor) if inside else None
    if part and period.cycle and part.last < context.today:
        return nth_part(context, nth, unit, rolled(period, 1)._replace(cycle=""))
    return part


def weekend_of(context: Context, period: Moment) -> Moment | None:
    return containing(context, "weekend", on_or_after(period.first, _SATURDAY)) if period.unit == "week" else None


def portion(context: Context, portion: tuple[int, int, int], period: Moment) -> Moment | None:
    """ "Early May": `portion` is from which slice, to which, of how many."""
    if period.unit in ("span", "weekend"):
        return None
    part = Moment(*_slice(context, portion, period), "span", cycle=period.cycle)
    return rolled(part, 1) if part.cycle and part.last < context.today else part


def _slice(context: Context, portion: tuple[int, int, int], period: Moment) -> tuple[date, date]:
    start, stop, slices = portion
    if period.unit == "week":
        week = _working_part(context, period)
        first, last = {EARLY: (0, 1), MIDDLE: (1, 3), FIRST_HALF: (0, 2)}.get(portion, (3, 4))
        return add_days(week.first, first), add_days(week.first, last)
    months = round((period.last - period.first).days / 30.4)
    if months % slices == 0:
        edges = [add_months(period.first, months * edge // slices) for edge in (start, stop)]
    else:
        edges = [add_days(period.first, 30 * months * edge // slices) for edge in (start, stop)]
    return edges[0], period.last if stop == slices else add_days(edges[1], -1)


def last_day(context: Context, period: Moment) -> Moment:
    """A week ends with its last working day, while that is still to come."""
    working = _working_part(context, period).last if period.unit == "week" else period.last
    return Moment(period.last if working < context.today <= period.last else working)


def due_at_end(context: Context, unit: str, shift: int = 0) -> Moment | None:
    period = shifted(context, unit, shift)
    return period and last_day(context, period)._replace(bond=DUE)


def rest(context: Context, period: Moment) -> Moment | None:
    return Moment(context.today, period.last, "span") if period.first <= context.today <= period.last else None


def due_within(context: Context, period: Moment) -> Moment:
    return period._replace(bond=DUE, guess=SURE)


def later_in(context: Context, period: Moment) -> Moment | None:
    if period.first <= context.today <= period.last:
        return Moment(min(add_days(context.today, 1), period.last), period.last, "span")
    return portion(context, SECOND_HALF, period)


def earlier_in(context: Context, period: Moment) -> Moment | None:
    if period.first < context.today <= period.last:
        return Moment(period.first, add_days(context.today, -1), "span")
    return portion(context, FIRST_HALF, period)


def rolled(moment: Moment, count: int) -> Moment:
    first = add_units(moment.first, moment.cycle, count)
    last = moment.end and add_days(add_units(add_days(moment.last, 1), moment.cycle, count), -1)
    return moment._replace(start=first, end=last)


def _nearest(moment: Moment, day: date, side: int) -> Moment:
    """The turn of `moment` that is closest to `day`, on the given side of it."""
    length = {"week": 7, "month": 30.44}.get(moment.cycle, 365.25)
    middle = round((day - moment.first).days / length)
    turns = (rolled(moment, middle + step * side) for step in (-1, 0, 1, 2))
    beside = (turn for turn in turns if (turn.last >= day if side > 0 else turn.first <= day))
    return min(beside, key=lambda turn: side * turn.first.toordinal())


def between(context: Context, first: Moment, last: Moment) -> Moment | None:
    """A range of days. The end that says more lends its week, month or year to the other."""
    if first.impossible or last.impossible:
        return days.impossible(context) if {first.guess, last.guess} <= {SURE, DIGITS} else None
    if {first.guess, last.guess} & {LOOSE, NOUN} and first.unit != "season":
        return None
    if NUMBER in (first.guess, last.guess) and not _takes_number(first, last):
        return None
    guess = first.guess if first.guess == last.guess != DIGITS else SURE
    first, last = _aligned(context, first, last)
    return Moment(first.first, last.last, "span", guess) if first.first < last.last else None


def _takes_number(first: Moment, last: Moment) -> bool:
    other = last if first.guess == NUMBER else first
    return other.unit == "day" and other.cycle != "week" and other.guess != NUMBER and not other.bond


def _aligned(context: Context, first: Moment, last: Moment) -> tuple[Moment, Moment]:
    order = ("week", "month", "year", "")
    if not {first.cycle, last.cycle} <= set(order):
        return first, last
    if first.cycle and order.index(first.cycle) < order.index(last.cycle):
        nearest = _nearest(first, last.last, -1)
        return first if first.cycle == "week" and first.first < last.last else nearest, last
    if first.cycle == "year" and last.cycle:
        under_way = rolled(first, -1)
        first = under_way if _nearest(last, under_way.first, 1).last > context.today else first
    return first, _nearest(last, add_days(first.first, 1), 1) if last.cycle else last


def from_today(context: Context, last: Moment) -> Moment | None:
    return between(context, Moment(context.today), last)


def days_of(context: Context, first: int, last: int, period: Moment) -> Moment | None:
    """ "4 to 22 May"."""
    if period.unit != "month" or not 1 <= first < last <= period.last.day:
        return None
    span = Moment(period.first.replace(day=first), period.first.replace(day=last), "span", cycle=period.cycle)
    return rolled(span, 1) if span.cycle and span.last < context.today else span


def days_of_month(context: Context, month: int, first: int, last: int, year: int | None = None) -> Moment | None:
    return days_of(context, first, last, named_month(context, month, year))


def adjoining(context: Context, first: Moment, last: Moment) -> Moment | None:
    """ "Saturday and Sunday"."""
    both = between(context, first, last)
    length = (first.last - first.first).days + (last.last - last.first).days + 1
    return both if both and (both.last - both.first).days <= length else None


def either(context: Context, first: Moment, last: Moment) -> Moment | None:
    """ "Tuesday or Thursday" leaves the choice of a day to the plan."""
    both = between(context, first, last)
    if first.cycle == last.cycle == "week" and (last.first.weekday() - first.first.weekday()) % 7 > 4:
        both = between(context, last, first)  # "Friday or Thursday"
    return both if both and (both.last - both.first).days < 7 else None


def between_instants(_: Context, first: Moment, last: Moment) -> Moment | None:
    if first.end or last.end or last.clock or not isinstance(first.start, datetime):
        return None
    if (
        not isinstance(last.start, datetime)
        or first.impossible
        or last.impossible
        or HOURS in (first.guess, last.guess)
    ):
        return None
    end = last.start
    if end <= first.start and last.cycle == "week":
        end = datetime.combine(add_days(end.date(), 7), end.timetz())
    return first._replace(end=end, unit="span", clock=None) if first.start < end else None


def _days(context: Context, feast: str, years: range) -> Iterator[date]:
    return filter(None, (day_in(feast, year, context.conventions.country) for year in years))


def observance(context: Context, feast: str, year: int | None = None, shift: int = 0) -> Moment | None:
    """The coming one, unless a year is named or it is "last Easter"."""
    this_year = context.today.year
    if year:
        days = _days(context, feast, range(year, year + 1))
    elif shift in (-1, PAST):
        days = (day for day in _days(context, feast, range(this_year, this_year - 3, -1)) if day < context.today)
    else:
        # The last months of a lunar year fall in the next solar one.
        years = range(this_year - feast.startswith("lunar 1"), this_year + 3)
        days = (day for day in _days(context, feast, years) if day >= add_days(context.today, shift == 1))
    return next((Moment(day, guess=FEAST) for day in days), None)


def lunar_date(context: Context, month: int, dom: int, year: int | None = None) -> Moment | None:
    return observance(context, f"lunar {month} {dom}", year) if 1 <= month <= 12 and 1 <= dom <= 30 else None


def long_weekend(context: Context, holiday: Moment) -> Moment | None:
    """The nearest weekend, stretched to take in a holiday on the Thursday, Friday or Monday."""
    weekend = around(context, "weekend", holiday)
    if weekend and holiday.first.weekday() in (0, 3, 4):
        return weekend._replace(start=min(weekend.first, holiday.first), end=max(weekend.last, holiday.first))
    return weekend


def next_public(context: Context, name: str = "") -> Moment | None:
    """The next public holiday in the user's country whose name holds `name`."""
    country, today = context.conventions.country, context.today
    years = (today.year, today.year + 1) if country else ()
    days = (day for year in years for day, known in holiday_names(country or "", year) if name in known)
    return next((Moment(day, guess=FEAST) for day in days if day > today or (name and day == today)), None)
