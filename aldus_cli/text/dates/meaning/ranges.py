"""Ranges: two ends, of which one may lean on the other."""

from datetime import date, datetime

from aldus_cli.text.dates.meaning import days, periods
from aldus_cli.text.dates.meaning.calendar import add_days
from aldus_cli.text.dates.meaning.periods import rolled
from aldus_cli.text.dates.values import DIGITS, HOURS, LOOSE, NOUN, NUMBER, SURE, Context, Moment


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
    return days_of(context, first, last, periods.month(context, month, year))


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
