"""Observances, lunar dates and public holidays."""

from collections.abc import Iterator
from datetime import date

from aldus_cli.text.dates.almanac.feasts import day_in
from aldus_cli.text.dates.almanac.public import holiday_names
from aldus_cli.text.dates.meaning import periods
from aldus_cli.text.dates.meaning.calendar import add_days
from aldus_cli.text.dates.meaning.days import PAST
from aldus_cli.text.dates.values import FEAST, Context, Moment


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
    weekend = periods.around(context, "weekend", holiday)
    if weekend and holiday.first.weekday() in (0, 3, 4):
        return weekend._replace(start=min(weekend.first, holiday.first), end=max(weekend.last, holiday.first))
    return weekend


def next_public(context: Context, name: str = "") -> Moment | None:
    """The next public holiday in the user's country whose name holds `name`."""
    country, today = context.conventions.country, context.today
    years = (today.year, today.year + 1) if country else ()
    days = (day for year in years for day, known in holiday_names(country or "", year) if name in known)
    return next((Moment(day, guess=FEAST) for day in days if day > today or (name and day == today)), None)
