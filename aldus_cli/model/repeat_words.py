"""A repeat in words, in English or Chinese, which the date grammars read back."""

from dataclasses import replace
from datetime import date, time
from itertools import groupby

from aldus_cli.model.text import listed
from aldus_cli.model.times import MONTHS, WEEKDAYS, Place, Repeat, minute_of

# The hours of "3 times a day", and of "every 2 hours", where none are given.
WAKING = (time(8), time(20))
ALL_DAY_FROM = 240  # minutes: an interval this long goes on through the night

_PLACES = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}
_WEEKDAYS_ZH = "一二三四五六日"
_UNITS_ZH = {"day": "天", "workday": "个工作日", "week": "周", "month": "个月", "year": "年"}
_MONDAY_TO_FRIDAY = (0, 1, 2, 3, 4)
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_PARTS = {(time(8), time(12)): "morning", (time(12), time(18)): "afternoon", (time(18), time(22)): "evening"}
_PARTS |= {(time(18), time(23, 59)): "night"}
_PARTS_ZH = {(time(6), time(12)): "早上", (time(8), time(12)): "上午", (time(12), time(18)): "下午"}
_PARTS_ZH |= {(time(18), time(23, 59)): "晚上"}


def describe(repeat: Repeat, language: str) -> str:
    """In "en" or "zh", in full: it reads back as the same repeat."""
    return _in_chinese(repeat) if language == "zh" else _in_english(repeat)


def beside_date(repeat: Repeat, language: str) -> str:
    """For use beside the date of an occurrence, which makes the start needless."""
    if repeat.step and not repeat.ends:
        repeat = replace(repeat, at=None)
    return describe(replace(with_named_days(repeat, repeat.start), start=None), language)


def with_named_days(repeat: Repeat, first: date | None) -> Repeat:
    """As a person would say it: "every Tuesday" rather than "every week from the 10th"."""
    if first is None or repeat.from_completion or repeat.is_quota or repeat.pattern:
        return repeat
    if repeat.unit == "year" and not repeat.months:
        repeat = replace(repeat, months=(first.month,))
    if repeat.names_days:
        return repeat
    if repeat.unit == "week":
        return replace(repeat, weekdays=(first.weekday(),))
    return replace(repeat, month_days=(first.day,))


def _times_a_day(repeat: Repeat) -> int | None:
    """Where that says it better than the interval does."""
    if not (repeat.step and repeat.at and repeat.ends):
        return None
    length = minute_of(repeat.ends) - minute_of(repeat.at)
    gaps = length // repeat.step
    is_round = repeat.step < 180 and repeat.step % 5 == 0
    return gaps + 1 if gaps and length // gaps == repeat.step and not is_round else None


def _says_all_day(repeat: Repeat) -> bool:
    return (repeat.step or 0) < ALL_DAY_FROM and not (repeat.ends or repeat.from_completion)


def _months_left_out(repeat: Repeat) -> list[int]:
    is_most = len(repeat.months) > 6 and repeat.unit != "year"
    return [month for month in range(1, 13) if month not in repeat.months] if is_most else []


def _weekdays_left_out(repeat: Repeat) -> list[int]:
    is_filter = repeat.weekdays and repeat.unit == "day" and repeat.every > 1
    return [day for day in range(7) if day not in repeat.weekdays] if is_filter else []


def _first_hour(repeat: Repeat, word: str = "") -> str:
    return f"{word} {repeat.first_at:%H:%M}" if repeat.first_at else ""


def _is_daily(repeat: Repeat) -> bool:
    return (repeat.unit, repeat.every, repeat.weekdays, repeat.pattern) == ("day", 1, (), None)


def _in_english(repeat: Repeat) -> str:
    days, hours = _days_in_english(repeat), _hours_in_english(repeat)
    if repeat.months and not _is_one_date(repeat) and not _months_left_out(repeat):
        days += f" in {listed([MONTHS[month - 1].title() for month in repeat.months])}"
    done = " after completion" * repeat.from_completion
    if repeat.step:
        rule = (hours if days == "every day" else f"{days}, {hours}") + done
    elif days == "every day" and hours.startswith((" in the", " at night")) and not done:
        rule = f"every {hours.split()[-1]}"
    elif repeat.unit == "week" and days.endswith("day") and hours.startswith((" in the", " at night")) and not done:
        rule = f"{days} {hours.split()[-1]}"
    else:
        rule = days + done + hours
    left_out = [
        *(WEEKDAYS[day].title() for day in _weekdays_left_out(repeat)),
        *(MONTHS[month - 1].title() for month in _months_left_out(repeat)),
        *(" to ".join(map(_day_in_english, dict.fromkeys(days))) for days in repeat.breaks),
        *["public holidays"] * (repeat.holidays is not None and repeat.unit != "workday"),
    ]
    details = [
        repeat.start and f" from {_day_in_english(repeat.start)}{_first_hour(repeat, ' at')}",
        repeat.until and f" until {_day_in_english(repeat.until)}",
        repeat.count and f", {repeat.count} time{'s' * (repeat.count > 1)}",
        left_out and f", except {listed(left_out)}",
    ]
    return rule + "".join(detail for detail in details if detail)


def _day_in_english(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1][:3].title()} {day.year}"


def _often(times: int) -> str:
    return "twice" if times == 2 else f"{times} times"


def _length(minutes: int) -> str:
    amount, unit = (minutes, "minute") if minutes % 60 else (minutes // 60, "hour")
    return f"{amount} {unit}{'s' * (amount > 1)}"


def _hours_in_english(repeat: Repeat) -> str:
    stretch = f" {repeat.at:%H:%M}–{repeat.ends:%H:%M}" if repeat.at and repeat.ends else ""
    if times := _times_a_day(repeat):
        return f"{_often(times)} a day" + stretch * ((repeat.at, repeat.ends) != WAKING)
    if repeat.step:
        first = " around the clock" * _says_all_day(repeat) + (f" from {repeat.at:%H:%M}" if repeat.at else "")
        return f"every {_length(repeat.step).removeprefix('1 ')}{stretch or first}"
    if repeat.at and repeat.ends:
        part = _PARTS.get((repeat.at, repeat.ends))
        return " at night" if part == "night" else f" in the {part}" if part else stretch
    return f" at {listed([f'{at:%H:%M}' for at in (repeat.at, *repeat.also_at)])}" if repeat.at else ""


def _is_one_date(repeat: Repeat) -> bool:
    is_single = repeat.unit == "year" and len(repeat.months) == len(repeat.month_days) == 1 and not repeat.weekdays
    return is_single and 0 < repeat.month_days[0] <= _LONGEST_MONTHS[repeat.months[0] - 1]


def _weekdays(days: tuple[int, ...]) -> str:
    return "weekday" if days == _MONDAY_TO_FRIDAY else listed([WEEKDAYS[day].title() for day in days])


def _days_in_english(repeat: Repeat) -> str:
    unit = "working day" if repeat.unit == "workday" else repeat.unit
    every = f"every {unit}" if repeat.every == 1 else f"every {repeat.every} {unit}s"
    weekdays = _weekdays(repeat.weekdays)
    on_weekdays = f" on {weekdays}{'s' * (weekdays == 'weekday')}" if weekdays else ""
    if repeat.pattern:
        return f"RRULE:{repeat.pattern}"
    if repeat.is_quota:
        amount = _length(repeat.quota_minutes) if repeat.quota_minutes else _often(repeat.quota or 1)
        return f"{amount} {f'a {unit}' if repeat.every == 1 else every}{on_weekdays}"
    if repeat.all_places:
        return f"{every} on the {_places_in_english(repeat.all_places)}"
    if _is_one_date(repeat):
        return f"{every} on {repeat.month_days[0]} {MONTHS[repeat.months[0] - 1].title()}"
    if repeat.month_days:
        days = listed([f"{_place(day)} day" if day < 0 else _ordinal(day) for day in repeat.month_days])
        return f"{every} on the {days}" + f" if it is a {weekdays.replace(' and ', ' or ')}" * bool(weekdays)
    if repeat.unit == "workday" or _weekdays_left_out(repeat):
        return every
    return f"every {weekdays}" if weekdays and every == "every week" else every + on_weekdays


def _places_in_english(places: tuple[Place, ...]) -> str:
    groups = groupby(places, key=lambda place: place[1])
    return " and the ".join(f"{listed([_place(nth) for nth, _ in same])} {_weekdays(days)}" for days, same in groups)


def _place(nth: int) -> str:
    return "last" if nth == -1 else (_PLACES.get(abs(nth)) or _ordinal(abs(nth))) + " to last" * (nth < 0)


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _in_chinese(repeat: Repeat) -> str:
    days, hours = _days_in_chinese(repeat), _hours_in_chinese(repeat)
    if repeat.step:
        days = "" if _is_daily(repeat) else f"{days}，"
    left_out = [
        *(f"周{_WEEKDAYS_ZH[day]}" for day in _weekdays_left_out(repeat)),
        *(f"{month}月" for month in _months_left_out(repeat)),
        *("至".join(map(_day_in_chinese, dict.fromkeys(days))) for days in repeat.breaks),
        *["节假日"] * (repeat.holidays is not None and repeat.unit != "workday"),
    ]
    only = repeat.months if repeat.unit != "year" and not _months_left_out(repeat) else ()
    details = [
        only and f"，仅限{_months_in_chinese(only)}",
        repeat.start and f"，从{_day_in_chinese(repeat.start)}{_first_hour(repeat)}起",
        repeat.until and f"，到{_day_in_chinese(repeat.until)}为止",
        repeat.count and f"，共{repeat.count}次",
        left_out and f"，{'、'.join(left_out)}除外",
    ]
    return "完成后" * repeat.from_completion + days + hours + "".join(detail for detail in details if detail)


def _length_in_chinese(minutes: int) -> str:
    return f"{minutes}分钟" if minutes % 60 else f"{minutes // 60}小时"


def _hours_in_chinese(repeat: Repeat) -> str:
    stretch = f" {repeat.at:%H:%M}至{repeat.ends:%H:%M}" if repeat.at and repeat.ends else ""
    if times := _times_a_day(repeat):
        return f"每天{times}次" + stretch * ((repeat.at, repeat.ends) != WAKING)
    if repeat.step:
        first = f" {repeat.at:%H:%M}起" if repeat.at else ""
        return "全天" * _says_all_day(repeat) + f"每{_length_in_chinese(repeat.step)}{stretch or first}"
    if repeat.at and repeat.ends:
        return _PARTS_ZH.get((repeat.at, repeat.ends), stretch)
    return " " + "、".join(f"{at:%H:%M}" for at in (repeat.at, *repeat.also_at)) if repeat.at else ""


def _months_in_chinese(months: tuple[int, ...]) -> str:
    return "、".join(f"{month}月" for month in months)


def _weekdays_in_chinese(days: tuple[int, ...], working: str = "周一至周五") -> str:
    return working if days == _MONDAY_TO_FRIDAY else "、".join(f"周{_WEEKDAYS_ZH[day]}" for day in days)


def _place_in_chinese(nth: int) -> str:
    return "最后一" if nth == -1 else f"{'倒数' * (nth < 0)}第{abs(nth)}"


def _days_in_chinese(repeat: Repeat) -> str:
    unit, weekdays = _UNITS_ZH[repeat.unit], _weekdays_in_chinese(repeat.weekdays)
    every = f"每{unit.replace('个月', '月')}" if repeat.every == 1 else f"每{repeat.every}{unit}"
    if repeat.pattern:
        return f"RRULE:{repeat.pattern}"
    if repeat.is_quota:
        amount = f"共{_length_in_chinese(repeat.quota_minutes)}" if repeat.quota_minutes else f"{repeat.quota}次"
        return every + amount + f"，{weekdays}" * bool(weekdays)
    every += _months_in_chinese(repeat.months) * (repeat.unit == "year")
    if places := repeat.all_places:
        return every + "和".join(f"{_place_in_chinese(n)}个{_weekdays_in_chinese(on, '工作日')}" for n, on in places)
    if repeat.month_days or not weekdays:
        days = "、".join(f"{_place_in_chinese(day)}天" if day < 0 else f"{day}日" for day in repeat.month_days)
        return every + days + f"逢{weekdays}" * bool(weekdays)
    if repeat.unit == "workday" or _weekdays_left_out(repeat):
        return every
    return f"每{weekdays}" if every == "每周" else f"{every}的{weekdays}"


def _day_in_chinese(day: date) -> str:
    return f"{day.year}年{day.month}月{day.day}日"
