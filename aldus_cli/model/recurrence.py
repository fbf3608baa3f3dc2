"""Repeats: the days on which one falls, how to say it in words, and what its next occurrence is made from."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import islice, takewhile
from typing import Any, Final
from zoneinfo import ZoneInfo

from aldus_cli.model.fields import Field, Type
from aldus_cli.model.text import listed
from aldus_cli.model.times import MONTHS, WEEKDAYS, Repeat, When, day_of

_PLACES = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", -1: "last", -2: "second to last"}
_WEEKDAYS_ZH = "一二三四五六日"
_UNITS_ZH = {"day": "天", "week": "周", "month": "个月", "year": "年"}
_MONDAY_TO_FRIDAY = (0, 1, 2, 3, 4)
_SEARCHED_YEARS = 40  # longer than the wait for a fifth Monday in February

DATES = ("deadline", "window_start", "window_end")


def next_day(repeat: Repeat, on_or_after: date) -> date | None:
    """The first day of the series from `on_or_after` on, or None once it is over."""
    try:
        days = islice(_series(repeat, on_or_after), repeat.count)
        day = next((day for day in days if day >= on_or_after), None)
    except (ValueError, OverflowError):  # beyond the calendar's years
        return None
    return day if day and day <= (repeat.until or date.max) else None


def after_completion(repeat: Repeat, done_on: date) -> date | None:
    """The day that follows work done on `done_on`. For a repeat from completion, the caller keeps the count."""
    from dateutil.relativedelta import relativedelta

    try:
        if not repeat.from_completion:
            return next_day(repeat, done_on + timedelta(days=1))
        step = {"day": (0, 1), "week": (0, 7), "month": (1, 0), "year": (12, 0)}[repeat.unit]
        day = done_on + relativedelta(months=step[0] * repeat.every, days=step[1] * repeat.every)
    except (ValueError, OverflowError):
        return None
    named = Repeat(repeat.unit, 1, repeat.weekdays, repeat.nth, repeat.month_days, repeat.months, until=repeat.until)
    return next_day(named, day)


def _series(repeat: Repeat, wanted: date) -> Iterator[date]:
    start = repeat.start or wanted
    if repeat.unit in ("month", "year"):
        days = (day for first in _months(repeat, start, wanted) for day in _days_in_month(repeat, first, start))
        return (day for day in days if day >= start)
    return _days_or_weeks(repeat, start, wanted)


def _days_or_weeks(repeat: Repeat, start: date, wanted: date) -> Iterator[date]:
    from dateutil import rrule

    if not repeat.count and wanted > start:
        cycle = repeat.every * (7 if repeat.unit == "week" else 1)
        start += timedelta(days=(wanted - start).days // cycle * cycle)
    frequency: Final = rrule.WEEKLY if repeat.unit == "week" else rrule.DAILY
    weekdays, months = repeat.weekdays or None, repeat.months or None
    rule = rrule.rrule(
        frequency, datetime.combine(start, time.min), repeat.every, wkst=0, byweekday=weekdays, bymonth=months
    )
    return (instant.date() for instant in rule)


def _months(repeat: Repeat, start: date, wanted: date) -> Iterator[date]:
    """The first day of each month in which the repeat may fall."""
    from dateutil import rrule

    frequency: Final = rrule.YEARLY if repeat.unit == "year" else rrule.MONTHLY
    months = repeat.months or ((start.month,) if repeat.unit == "year" else None)
    rule = rrule.rrule(frequency, datetime(start.year, start.month, 1), repeat.every, bymonth=months, bymonthday=1)
    horizon = max(start, wanted).year + _SEARCHED_YEARS * repeat.every
    return (first.date() for first in takewhile(lambda first: first.year <= horizon, rule))


def _days_in_month(repeat: Repeat, first: date, start: date) -> list[date]:
    """Where dateutil would skip a month that has no 31st, this takes its last day."""
    length = 31 if first.month == 12 else (first.replace(month=first.month + 1) - first).days
    if repeat.weekdays:
        days = [day for day in range(1, length + 1) if (first.weekday() + day - 1) % 7 in repeat.weekdays]
        if repeat.nth:
            days = (days if repeat.nth > 0 else days[::-1])[abs(repeat.nth) - 1 : abs(repeat.nth)]
    else:
        days = sorted({min(day, length) if day > 0 else length + 1 + day for day in repeat.month_days or (start.day,)})
    return [first.replace(day=day) for day in days]


def describe(repeat: Repeat, language: str) -> str:
    """In "en" or "zh". The English reads back as the same repeat."""
    return _in_chinese(repeat) if language == "zh" else _in_english(repeat)


def _in_english(repeat: Repeat) -> str:
    details = [
        repeat.months
        and not _is_one_date(repeat)
        and f" in {listed([MONTHS[month - 1].title() for month in repeat.months])}",
        repeat.from_completion and " after completion",
        repeat.at is not None and f" at {repeat.at:%H:%M}",
        repeat.start and f" from {repeat.start}",
        repeat.until and f" until {repeat.until}",
        repeat.count and f", {repeat.count} time{'s' * (repeat.count > 1)}",
    ]
    return _rule_in_english(repeat) + "".join(detail for detail in details if detail)


def _is_one_date(repeat: Repeat) -> bool:
    return (
        repeat.unit == "year" and len(repeat.months) == len(repeat.month_days) == 1 and 0 < repeat.month_days[0] <= 28
    )


def _rule_in_english(repeat: Repeat) -> str:
    every = f"every {repeat.unit}" if repeat.every == 1 else f"every {repeat.every} {repeat.unit}s"
    names = [WEEKDAYS[day].title() for day in repeat.weekdays]
    weekdays = "weekday" if repeat.weekdays == _MONDAY_TO_FRIDAY else listed(names)
    if repeat.nth and names:
        return f"{every} on the {_PLACES.get(repeat.nth) or _ordinal(repeat.nth)} {weekdays}"
    if names:
        plural = "s" * (weekdays == "weekday")
        return f"every {weekdays}" if every == "every week" else f"{every} on {weekdays}{plural}"
    if _is_one_date(repeat):
        return f"{every} on {repeat.month_days[0]} {MONTHS[repeat.months[0] - 1].title()}"
    if repeat.month_days:
        return f"{every} on the {listed(['last day' if day < 0 else _ordinal(day) for day in repeat.month_days])}"
    return every


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _in_chinese(repeat: Repeat) -> str:
    details = [
        repeat.at is not None and f" {repeat.at:%H:%M}",
        repeat.start and f"，从{_day_in_chinese(repeat.start)}起",
        repeat.until and f"，到{_day_in_chinese(repeat.until)}为止",
        repeat.count and f"，共{repeat.count}次",
    ]
    return (
        "完成后" * repeat.from_completion + _rule_in_chinese(repeat) + "".join(detail for detail in details if detail)
    )


def _rule_in_chinese(repeat: Repeat) -> str:
    unit = _UNITS_ZH[repeat.unit]
    every = f"每{unit[-1]}" if repeat.every == 1 else f"每{repeat.every}{unit}"
    every += "、".join(f"{month}月" for month in repeat.months)
    names = "、".join(f"周{_WEEKDAYS_ZH[day]}" for day in repeat.weekdays)
    weekdays = "周一至周五" if repeat.weekdays == _MONDAY_TO_FRIDAY else names
    if repeat.nth and names:
        place = "最后一" if repeat.nth == -1 else f"{'倒数' * (repeat.nth < 0)}第{abs(repeat.nth)}"
        return f"{every}{place}个{'工作日' if repeat.weekdays == _MONDAY_TO_FRIDAY else names}"
    if names:
        return f"每{weekdays}" if every == "每周" else f"{every}的{weekdays}"
    return every + "、".join("最后一天" if day < 0 else f"{day}日" for day in repeat.month_days)


def _day_in_chinese(day: date) -> str:
    return f"{day.year}年{day.month}月{day.day}日"


@dataclass(frozen=True)
class Series:
    """One occurrence as the series has it. Clock times are wall times in `zone`, so a clock change leaves them be."""

    day: date
    dates: Mapping[str, When]
    zone: str | None
    first: str | None = None  # the UUID of the first occurrence; None on that one itself
    restore: Mapping[str, Any] = field(default_factory=dict)  # the series' values of fields changed for this one only

    @classmethod
    def of(cls, dates: Mapping[str, When | None], zone: tzinfo, today: date) -> "Series":
        wall = {name: _wall(when, zone) for name in DATES if (when := dates.get(name))} or dict.fromkeys(
            DATES[1:], today
        )
        return cls(day_of(wall.get("window_start") or wall["deadline"]), wall, getattr(zone, "key", None))

    def on(self, day: date) -> "Series":
        shift = day - self.day
        return replace(self, day=day, dates={name: when + shift for name, when in self.dates.items()})

    def resolved(self, fallback: tzinfo) -> dict[str, When | None]:
        zone = fallback
        with suppress(KeyError, ValueError):
            zone = ZoneInfo(self.zone) if self.zone else fallback
        return {name: _instant(self.dates.get(name), zone, fallback) for name in DATES}


def restore_key(carried: Field) -> str:
    return "project_uuid" if carried.type == Type.PROJECT else carried.name


def _wall(when: When, zone: tzinfo) -> When:
    return when.astimezone(zone).replace(tzinfo=None, fold=0) if isinstance(when, datetime) else when


def _instant(when: When | None, zone: tzinfo, shown_in: tzinfo) -> When | None:
    return when.replace(tzinfo=zone).astimezone(UTC).astimezone(shown_in) if isinstance(when, datetime) else when
