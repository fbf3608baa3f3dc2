"""A repeat from and to the RRULE of iCalendar (RFC 5545)."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any

from aldus_cli.model.recurrence import hours_on
from aldus_cli.model.times import SHORTEST_STEP, Place, Repeat, Unit, in_month_order, with_places

_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_UNITS: dict[str, Unit] = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_STEPS = {"HOURLY": 60, "MINUTELY": 1}
_RANGES = {
    "INTERVAL": (1, 9999),
    "COUNT": (1, 99_999),
    "BYMONTHDAY": (-31, 31),
    "BYMONTH": (1, 12),
    "BYSETPOS": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYYEARDAY": (-366, 366),
    "BYHOUR": (0, 23),
    "BYMINUTE": (0, 59),
    "BYSECOND": (0, 0),
}
_OF_DAYS = ("FREQ", "INTERVAL", "WKST", "BYMONTH", "BYWEEKNO", "BYYEARDAY", "BYMONTHDAY", "BYDAY", "BYSETPOS")
_MOST_POSITIONS = 12  # dateutil looks through a whole period for each
_DAY_MINUTES = 24 * 60

Numbers = dict[str, tuple[int, ...]]


def read(text: str, day_of: Callable[[str], date | None], clock: time | None = None) -> Repeat | None:
    """None if it is no rule, or comes round within minutes. `day_of` reads UNTIL, and `clock` is the start's hour."""
    parts = dict(part.partition("=")[::2] for part in text.upper().removeprefix("RRULE:").split(";") if part)
    try:
        numbers = {name: _numbers(name, parts.get(name, "")) for name in _RANGES}
        days = [_weekday(day) for day in parts.get("BYDAY", "").split(",") if day]
        until = day_of(parts["UNTIL"]) if "UNTIL" in parts else None
        is_known = parts.keys() <= {*_RANGES, *_OF_DAYS, "UNTIL"} and parts.get("WKST", "MO") in _DAYS
        if not is_known or len(numbers["BYSETPOS"]) > _MOST_POSITIONS or ("UNTIL" in parts and not until):
            return None
        hours = _hours(parts["FREQ"], numbers, clock)
    except (KeyError, ValueError):
        return None
    if parts["FREQ"] in _STEPS:
        parts, numbers = parts | {"FREQ": "DAILY", "INTERVAL": "1"}, numbers | {"INTERVAL": ()}
    rule = _in_fields(_UNITS[parts["FREQ"]], numbers, days, _DAYS.index(parts.get("WKST", "MO")))
    pattern = ";".join(f"{name}={parts[name]}" for name in _OF_DAYS if parts.get(name))
    rule = rule or Repeat(_UNITS[parts["FREQ"]], pattern=pattern)
    return replace(rule, **hours, until=until, count=next(iter(numbers["COUNT"]), None))


def _numbers(name: str, text: str) -> tuple[int, ...]:
    numbers, (low, high) = in_month_order({int(n) for n in text.split(",") if n}), _RANGES[name]
    if not all(low <= n <= high and (n or not low) for n in numbers):
        raise ValueError(text)
    return numbers


def _weekday(text: str) -> tuple[int, int]:
    nth = int(text[:-2] or 0)
    if not re.fullmatch(r"([+-]?[1-9]\d?)?\w\w", text) or abs(nth) > 53:
        raise ValueError(text)
    return nth, _DAYS.index(text[-2:])


def _hours(frequency: str, numbers: Numbers, clock: time | None) -> dict[str, Any]:
    hours, minutes = numbers["BYHOUR"], numbers["BYMINUTE"]
    step = None if frequency in _UNITS else _STEPS[frequency] * next(iter(numbers["INTERVAL"]), 1)
    if step and (step < SHORTEST_STEP or numbers["BYSETPOS"]):
        raise ValueError(frequency)
    if not (hours or minutes):
        return {"step": step}
    start = clock or time(hours[0] if hours else 0)
    found = [time(hour, minute) for hour in hours or [start.hour] for minute in minutes or [start.minute]]
    if step:
        from dateutil.rrule import rrulestr

        if _DAY_MINUTES % step:
            raise ValueError(frequency)
        named = [f"{name}={','.join(map(str, numbers[name]))}" for name in ("BYHOUR", "BYMINUTE") if numbers[name]]
        first = datetime.combine(date(2000, 1, 1), start)
        rule = rrulestr(";".join([f"FREQ={frequency};INTERVAL={step // _STEPS[frequency]}", *named]), dtstart=first)
        found = [one.time() for one in rule.between(first.replace(day=2), first.replace(day=3), inc=True)]
    at, *later = sorted(set(found))
    if len(later) >= _DAY_MINUTES // SHORTEST_STEP or (later and numbers["BYSETPOS"]):
        raise ValueError(frequency)
    return {"at": at, "also_at": tuple(later)}


def _in_fields(unit: Unit, numbers: Numbers, days: list[tuple[int, int]], week_start: int) -> Repeat | None:
    """None where only the pattern itself can say it."""
    every, positions = next(iter(numbers["INTERVAL"]), 1), numbers["BYSETPOS"]
    weekdays, nths = tuple(sorted({day for _, day in days})), {nth for nth, _ in days}
    rule = Repeat(unit, every, weekdays, month_days=numbers["BYMONTHDAY"], months=numbers["BYMONTH"])
    if numbers["BYWEEKNO"] or numbers["BYYEARDAY"] or _has_no_such_day(rule):
        return None
    if unit == "year" and not rule.months and (days or rule.month_days or positions):
        return None
    if positions or any(nths):
        places: list[Place] = [(nth, weekdays) for nth in positions] or [(nth, (day,)) for nth, day in days]
        in_month = unit == "month" or (unit == "year" and (len(rule.months) == 1 or not positions))
        is_one_kind = nths == {0} if positions else 0 not in nths
        return with_places(rule, places) if in_month and is_one_kind and not rule.month_days else None
    if rule.month_days:
        return (
            rule if unit in ("month", "year") else replace(rule, unit="month") if unit == "day" and every == 1 else None
        )
    if weekdays and every == 1:
        return replace(rule, unit="week")
    splits_week = len({day < week_start for day in weekdays}) > 1
    return None if weekdays and (unit in ("month", "year") or (unit == "week" and splits_week)) else rule


def _has_no_such_day(rule: Repeat) -> bool:
    from calendar import monthrange

    longest = max((monthrange(2000, month)[1] for month in rule.months), default=31)
    return any(abs(day) > longest for day in rule.month_days)


def written(rule: Repeat, day: date) -> dict[str, Any] | None:
    """Its parts for a start on `day`, but for its end and its breaks. None if no RRULE gives the same occurrences."""
    if rule.from_completion or rule.is_quota or rule.unit == "workday":
        return None
    days, hours = _day_parts(rule, day), _hour_parts(rule, day)
    if days is None or hours is None:
        return None
    if "FREQ" in hours and not (rule.unit in ("day", "week") and rule.every == 1 and not rule.pattern):
        return None
    if "BYHOUR" in hours and days.get("BYSETPOS"):
        return None
    return {name: value for name, value in (days | hours).items() if value}


def _day_parts(rule: Repeat, day: date) -> dict[str, Any] | None:
    if rule.pattern:
        return {name: value.split(",") for name, _, value in (part.partition("=") for part in rule.pattern.split(";"))}
    parts: dict[str, Any] = {
        "FREQ": next(name for name, unit in _UNITS.items() if unit == rule.unit),
        "INTERVAL": rule.every > 1 and rule.every,
        "BYDAY": [_DAYS[one] for one in rule.weekdays],
        "BYMONTHDAY": list(rule.month_days),
        "BYMONTH": list(rule.months),
    }
    is_monthly = rule.unit == "month" or (rule.unit == "year" and len(rule.months) < 2)
    if places := rule.all_places:
        if is_monthly and len({weekdays for _, weekdays in places}) == 1:
            return parts | {"BYDAY": [_DAYS[one] for one in places[0][1]], "BYSETPOS": [nth for nth, _ in places]}
        is_simple = all(len(weekdays) == 1 for _, weekdays in places)
        return parts | {"BYDAY": [f"{nth}{_DAYS[on[0]]}" for nth, on in places]} if is_simple else None
    named = rule.month_days or ((rule.start or day).day,)
    if rule.unit in ("day", "week") or rule.weekdays or max(map(abs, named)) <= 28:
        return parts
    # Other programs skip a month that has no such day, where Aldus takes its last.
    parts["BYMONTH"] = parts["BYMONTH"] or [(rule.start or day).month] * (rule.unit == "year")
    if all(one == 31 or abs(one) <= 28 for one in named):
        return parts | {"BYMONTHDAY": [-1 if one == 31 else one for one in named]}
    if parts["BYMONTH"] and 2 not in parts["BYMONTH"] and max(map(abs, named)) <= 30:
        return parts
    is_one = is_monthly and len(named) == 1 and named[0] > 0
    return parts | {"BYMONTHDAY": list(range(28, named[0] + 1)), "BYSETPOS": -1} if is_one else None


def _hour_parts(rule: Repeat, day: date) -> dict[str, Any] | None:
    if not rule.is_several_a_day:
        return {}
    if rule.step and not rule.ends:
        frequency = "MINUTELY" if rule.step % 60 else "HOURLY"
        return {"FREQ": frequency, "INTERVAL": rule.step // _STEPS[frequency]}
    found = [at for at in hours_on(rule, day) if at]
    hours, minutes = sorted({at.hour for at in found}), sorted({at.minute for at in found})
    return {"BYHOUR": hours, "BYMINUTE": minutes} if len(hours) * len(minutes) == len(found) else None
