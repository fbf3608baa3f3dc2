"""What a run of digits may be, in any language: a number, a year, a clock time, a date."""

from datetime import datetime

from aldus_cli.text.dates.meaning import days, hours, periods
from aldus_cli.text.dates.values import DIGITS, HOUR, LOOSE, SURE, Context, Hours, Moment

_YEARS = range(1900, 2200)
_LONGEST = 40


def readings(context: Context, word: str) -> list[tuple[str, object]]:
    if len(word) > _LONGEST:
        return []
    try:
        return [(symbol, value) for symbol, value in _shapes(context, word) if value is not None]
    except (ValueError, OverflowError):
        return []


def _shapes(context: Context, word: str) -> list[tuple[str, object]]:
    if word.isdigit():
        return _whole(context, word)
    if "t" in word:
        return [("POINT", _instant(context, word))]
    if ":" in word:
        hour, _, minute = word.partition(":")
        shaped = hour.isdigit() and minute.isdigit() and len(minute) == 2
        slip = hours.impossible(context, int(hour), int(minute)) if shaped else None
        return [("FACE", _clock(word.split(":"), SURE)), ("WHEN", slip), ("SLIP", slip)]
    mark = next(character for character in word if not character.isdigit())
    parts = word.split(mark)
    if mark == "," or not all(part.isdigit() for part in parts):
        return []
    return _pair(context, parts, mark) if len(parts) == 2 else [("DATE", _triple(context, parts, mark))]


def _whole(context: Context, word: str) -> list[tuple[str, object]]:
    number = int(word)
    if len(word) == 8 and int(word[:4]) in _YEARS:
        day = days.calendar_day(context, int(word[4:6]), int(word[6:]), int(word[:4]))
        return [("DATE", day._replace(guess=DIGITS) if day and not day.impossible else None)]
    return [
        ("NUM", number if len(word) <= 5 else None),
        ("YEAR", number if len(word) == 4 and number in _YEARS else None),
        ("YY", full_year(context, number) if len(word) == 2 else None),
        ("MM", number if len(word) == 2 and number < 60 else None),
        ("PADDED", number if len(word) == 2 and word[0] == "0" else None),
        ("PACKED", _clock([word[:-2], word[-2:]], HOUR) if len(word) in (3, 4) else None),
    ]


def full_year(context: Context, year: int) -> int:
    return year if year > 99 else year + (2000 if 2000 + year <= context.today.year + 30 else 1900)


def _clock(parts: list[str], guess: str) -> Hours | None:
    if len(parts) > 3 or len(parts[0]) > 2 or not all(len(part) == 2 and part < "60" for part in parts[1:]):
        return None
    clock = hours.clock(None, int(parts[0]), int(parts[1]), guess)
    return clock._replace(settled=True) if clock and parts[0][0] == "0" else clock


def _instant(context: Context, word: str) -> Moment:
    try:
        stated = datetime.fromisoformat(word.upper())
    except ValueError:
        return days.impossible(context)
    zone = context.now.tzinfo
    minute = hours.instant(stated.date(), stated.hour * 60 + stated.minute, stated.tzinfo, zone)
    return Moment(minute.replace(second=stated.second), unit="minute")


def _pair(context: Context, parts: list[str], mark: str) -> list[tuple[str, object]]:
    first, second = map(int, parts)
    found: list[tuple[str, object]] = []
    if mark == ".":
        found += [("DECIMAL", float(".".join(parts))), ("FACE", _clock(parts, HOUR))]
    if max(first, second) in _YEARS:
        return [*found, ("PERIOD", year_and_month(context, first, second, DIGITS if mark == "/" else LOOSE))]
    if max(map(len, parts)) > 2:
        return found
    return [*found, ("PAIR", (first, second)), ("DATE", pair(context, first, second, DIGITS if mark == "/" else LOOSE))]


def year_and_month(context: Context, first: int, second: int, guess: str = DIGITS) -> Moment | None:
    month, year = sorted((first, second))
    return periods.named_month(context, month, year)._replace(guess=guess) if 1 <= month <= 12 else None


def pair(context: Context, first: int, second: int, guess: str = LOOSE, year: int | None = None) -> Moment | None:
    """In the user's order, or in the other when only that one makes a date."""
    month, dom = (second, first) if context.conventions.date_order == "dmy" else (first, second)
    if month > 12:
        month, dom = dom, month
    day = days.calendar_day(context, month, dom, year) if dom <= 31 or year else None
    return day and day._replace(guess=guess)


def _triple(context: Context, parts: list[str], mark: str) -> Moment | None:
    if len(parts) != 3:
        return None
    first, second, third = map(int, parts)
    if len(parts[0]) == 4:
        shaped = first in _YEARS and second <= 19 and third <= 39 and len(parts[2]) <= 2
        return (days.calendar_day(context, second, third, first) or days.impossible(context)) if shaped else None
    if len(parts[2]) == 4:
        return pair(context, first, second, SURE, third) if third in _YEARS else None
    if len(parts[2]) != 2 or len(parts[0]) > 2:
        return None
    guess = {"/": SURE, "-": DIGITS}.get(mark, LOOSE)
    if context.conventions.date_order == "ymd" or first > 31:
        day = days.calendar_day(context, second, third, full_year(context, first))
        return day and day._replace(guess=guess)
    return pair(context, first, second, guess, full_year(context, third))
