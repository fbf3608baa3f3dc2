"""Arithmetic on days."""

from collections.abc import Iterator
from datetime import date, timedelta

from aldus_cli.model.times import Conventions
from aldus_cli.text.dates.almanac.public import public_holidays

MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120}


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


def is_workday(day: date, conventions: Conventions) -> bool:
    if day.weekday() not in (conventions.workdays or range(5)):
        return False
    if not conventions.country:
        return True
    return day not in public_holidays(conventions.country, day.year)


def add_workdays(day: date, count: int, conventions: Conventions) -> date:
    step = 1 if count > 0 else -1
    while count:
        day = add_days(day, step)
        count -= step * is_workday(day, conventions)
    return day
