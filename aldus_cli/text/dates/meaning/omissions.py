"""What a repeat leaves out: weekdays, months, days and stretches of days, and public holidays."""

from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates.meaning.days import calendar_day
from aldus_cli.text.dates.values import LOOSE, NOUN, NUMBER, Context, Moment


class Omission(NamedTuple):
    weekdays: tuple[int, ...] = ()
    months: tuple[int, ...] = ()
    breaks: tuple[tuple[date, date], ...] = ()
    holidays: str | None = None


def named(_: Context, weekdays: tuple[int, ...] = (), months: tuple[int, ...] = ()) -> Omission:
    return Omission(weekdays, months)


def days(_: Context, when: Moment) -> Omission | None:
    """ "Except Friday" is every Friday, which `named` reads."""
    is_vague = when.guess in (NUMBER, LOOSE, NOUN) or when.cycle == "week" or isinstance(when.start, datetime)
    return None if is_vague or when.impossible else Omission(breaks=((when.first, when.last),))


def days_of_month(context: Context, doms: tuple[int, ...], month: int) -> Omission | None:
    found = [calendar_day(context, month, dom) for dom in doms]
    dates = [one.first for one in found if one and not one.impossible]
    return Omission(breaks=tuple((day, day) for day in dates)) if len(dates) == len(doms) else None


def holidays(context: Context) -> Omission | None:
    return Omission(holidays=context.conventions.country) if context.conventions.country else None


def both(_: Context, first: Omission, last: Omission) -> Omission:
    return Omission(
        first.weekdays + last.weekdays,
        first.months + last.months,
        first.breaks + last.breaks,
        first.holidays or last.holidays,
    )


def without(_: Context, rule: Repeat, omission: Omission) -> Repeat | None:
    if omission.weekdays:
        is_daily = rule.unit == "day" or rule.is_quota or (rule.unit in ("week", "workday") and rule.weekdays)
        kept = tuple(day for day in rule.weekdays or range(7) if day not in omission.weekdays)
        if not is_daily or rule.pattern or (rule.unit == "workday" and kept != rule.weekdays):
            return None
        is_weekly = (rule.unit, rule.every) == ("day", 1) and not rule.is_quota
        rule = replace(rule, unit="week" if is_weekly else rule.unit, weekdays=kept) if kept else never(rule)
    if omission.months:
        if rule.unit == "year" and not rule.months:
            return None
        kept = tuple(month for month in rule.months or range(1, 13) if month not in omission.months)
        rule = replace(rule, months=kept) if kept else never(rule)
    breaks = tuple(sorted({*rule.breaks, *omission.breaks}))
    return replace(rule, breaks=breaks, holidays=rule.holidays or omission.holidays)


def never(rule: Repeat) -> Repeat:
    """It is read, so that it can be refused as a rule with no day."""
    return replace(rule, breaks=((date.min, date.max),))
