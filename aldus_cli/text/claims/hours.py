"""Recurring times as people state them in rules: days of the week, parts of the day and clock limits.

The time grammar resolves a phrase to dates and needs a clock; a rule has neither.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from aldus_cli.text.claims.lists import pattern

DAY = 1440
NOON = 720
WEEK = frozenset(range(7))
_HOURS = "one two three four five six seven eight nine ten eleven twelve".split()
_DAYS = "mon tue wed thu fri sat sun".split()
_PARTS = {
    (300, 540): "early morning|清晨|一大早|大清早|凌晨",
    (360, 720): "morning|早上|上午|早晨|每早",
    (360, 600): "first thing",
    (720, 780): "lunchtime|lunch|中午|午休|午饭|午餐",
    (720, 900): "early afternoon",
    (720, 1080): "afternoon|下午|午后",
    (900, 1080): "late afternoon",
    (540, 1080): "daytime|the day|白天",
    (1020, 1140): "傍晚",
    (1080, 1440): "evening|晚上|晚间|每晚",
    (1200, 1440): "night|overnight|夜里|夜间",
    (1320, 1440): "late at night|late night|late evening|深夜|半夜",
}
_LANDMARKS = {
    (450, 510): "breakfast|早饭|早餐",
    (720, 720): "noon|midday|中午",
    (720, 780): "lunchtime|lunch|午饭|午餐|午休",
    (1110, 1170): "dinner|supper|晚饭|晚餐",
    (1440, 1440): "midnight|半夜|午夜",
}


class Phrase(NamedTuple):
    kind: str  # "days", "workdays", "weekend", "part", "between", "at", "before", "until" or "after"
    start: int
    end: int
    first: int = 0  # minutes from midnight
    last: int = 0
    days: frozenset[int] = frozenset()
    sure: bool = True  # False when the hour could be morning or evening


def _any(table: dict[tuple[int, int], str]) -> str:
    return "|".join(sorted("|".join(table.values()).split("|"), key=len, reverse=True))


_HOUR = rf"(?:[012]?\d(?=[:.]\d\d)|1[0-2]|0?\d|{'|'.join(_HOURS)})"
_HALF_DAY = r"(?: ?[ap]\.?m\b\.?| in the (?:morning|afternoon|evening)| at night)"
# A bare number is an hour only where no noun follows it: "at 6 on Fridays", but not "to two beers".
_NO_NOUN = (
    r"(?![-%:/]|[.,]\d)(?=$|[^ ]| [^a-z0-9]| (?:[io]n|at|every|each|and|n?or|most|daily|sharp|now|to|for"
    r"|because|so|but|unless"
    r"|except|if|when|with|these|i|is|are|no|never|ever|any|from|during|instead|only|as|please|at|week|mon|tue"
    r"|wed|thu|fri|sat|sun)"
    r"(?:\b|[a-z]{0,4}(?:day|end)|more))"
)
_BARE = rf"(?:half (?:past )?)?{_HOUR}(?:[:.]\d\d|[ -](?:thirty|fifteen))?(?: o'?clock)?"
_CLOCK = rf"(?:{_BARE}(?:{_HALF_DAY}|\b{_NO_NOUN})|noon|midday|midnight)"
_ZH_PART = "(?:早上|上午|早晨|清晨|凌晨|中午|下午|傍晚|晚上|每晚|夜里|半夜|早|晚(?!一点))"
_ZH_HOUR = r"(?:\d\d?|二?十[一二三四]?|十[五六七八九]|[一二两三四五六七八九])"
_ZH_CLOCK = rf"(?:{_ZH_PART} ?)?(?:{_ZH_HOUR} ?点钟?(?:半|一刻|三刻|[二三四五]?十五?分?|\d\d分?)?|\d\d?:\d\d)"
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thur?s?|fri)\b"
_ZH_WEEK = "(?:周|星期|礼拜)"
_BONDS = {
    "before": "before|by|earlier than|no later than|prior to",
    "until": "until|till|til|up to",
    "after": "after|past|later than|beyond|from",
    "at": "at about|at around|around|at|for|to|is",
}
_BOND = "|".join(_BONDS.values())
_FORMS = {
    "between": rf"\b(?:between (?P<a>{_BARE}{_HALF_DAY}?|noon) and |(?:from )?(?P<b>{_BARE}{_HALF_DAY}?|noon)"
    rf"(?: ?- ?| to | until | till ))(?P<c>{_CLOCK})",
    "zh_between": rf"从?(?P<d>{_ZH_CLOCK}) ?[到至~-] ?(?P<e>{_ZH_CLOCK})(?:之间)?",
    "zh_clock": rf"(?P<f>过了|超过|晚于|早于|到)?(?P<g>{_ZH_CLOCK}|(?:{_any(_LANDMARKS)})(?=[之以]?[前后])"
    rf"|(?<=过了)半夜)"
    r"(?P<h>[之以]?[前后])?(?:左右)?(?! ?[ap]m)(?<![\d])|(?P<m>\d\d?:\d\d) ?(?P<n>[之以]?[前后])",
    "clock": rf"\b(?P<i>{_BOND}) (?P<j>{_CLOCK})|\b(?P<k>before|after|until|till) (?P<l>{_any(_LANDMARKS)})\b",
    "stated": rf"\b(?:{_BARE} ?[ap]\.?m\b|\d\d?:\d\d\b|{_HOUR} o'?clock)",
    "run": rf"\b{_WEEKDAY}(?: ?- ?| to | through | thru ){_WEEKDAY}"
    rf"|{_ZH_WEEK}[一二三四五六][到至~-]{_ZH_WEEK}?[一二三四五六日天]",
    "days": rf"\b{_WEEKDAY}"
    rf"|(?<![一两]){_ZH_WEEK}(?:[一二三四五六日天]、?)+?(?![一二三四五六日](?![点律般定直起次个]))(?![次天])",
    "workdays": r"\b(?:week ?days?|work(?:ing )?days?(?! (?:ends|starts))|during the week)\b|工作日",
    "weekend": r"\bweekends?\b|周末|双休日",
    "part": r"\b(?:(?:early |late )?(?:morning|afternoon|evening)|(?:late (?:at )?)?night|overnight|lunchtime"
    r"|daytime)s?\b"
    r"|\bfirst thing(?: in the morning)?|(?<=during )(?:lunch|the day)\b|(?<=over )lunch\b|(?<=through )lunch\b"
    r"|(?<=at )lunch\b"
    r"|清晨|一大早|大清早|凌晨|早上|上午|早晨|中午|午休|午[饭餐](?=时)|下午(?!茶)|午后|白天|傍晚|晚上|晚间|每晚"
    r"|夜里|夜间|深夜|半夜",
}


def phrases(text: str) -> list[Phrase]:
    """In order. The text is plain and in lower case."""
    source = "|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items())
    return [phrase for match in pattern(source).finditer(text) for phrase in _read(match) if phrase.last <= DAY]


def _read(match: re.Match[str]) -> Iterator[Phrase]:
    form = str(match.lastgroup)
    found = Phrase(form, *match.span())
    if form.endswith("between"):
        yield _between(found, match["a"] or match["b"] or match["d"], match["c"] or match["e"])
    elif form in ("run", "days"):
        yield found._replace(kind="days", days=_days(match[0], is_run=form == "run"))
    elif form == "part":
        first, last = _look_up(_PARTS, match[0].removesuffix("s").removesuffix(" in the morning")) or (540, 720)
        yield found._replace(first=first, last=last)
    elif form in ("workdays", "weekend"):
        yield found
    elif match[0] != "一点":
        yield _bound(found, _bond(match), match["g"] or match["m"] or match["j"] or match["l"] or match[0])


def _bond(match: re.Match[str]) -> str:
    if word := match["i"] or match["k"]:
        return next(bond for bond, said in _BONDS.items() if word in said.split("|"))
    mark = (match["h"] or match["n"] or match["f"] or " ")[-1]
    if mark == "于":
        return "before" if match["f"] == "早于" else "after"
    return {"前": "before", "到": "until", " ": "at"}.get(mark, "after")


def _look_up(table: dict[tuple[int, int], str], words: str) -> tuple[int, int] | None:
    return next((span for span, names in table.items() if words in names.split("|")), None)


def _bound(found: Phrase, bond: str, clock: str) -> Phrase:
    if landmark := _look_up(_LANDMARKS, clock):
        minute, sure = landmark[bond == "after"], True
    else:
        minute, sure = _minute(clock)
    return found._replace(kind=bond, first=minute, last=minute, sure=sure)


def _between(found: Phrase, opening: str, closing: str) -> Phrase:
    start, end = _bound(found, "at", opening), _bound(found, "at", closing)
    first, last = start.first, end.first
    if not end.sure:
        last = first + ((last - first) % NOON or NOON)
        last -= DAY * (last > DAY)
    elif not start.sure:
        first = (last - ((last - first) % NOON or NOON)) % DAY
    return found._replace(kind="between", first=first, last=last)


def _minute(clock: str) -> tuple[int, bool]:
    """An hour with no "am" or "pm" is taken to fall between 7 in the morning and 7 in the evening."""
    match = pattern(rf"{_ZH_HOUR}|\b(?:{'|'.join(_HOURS)})\b").search(clock)
    assert match
    hour = _HOURS.index(match[0]) + 1 if match[0] in _HOURS else whole_number(match[0])
    past = _minutes_past(clock[match.end() :]) or 30 * clock.startswith("half")
    if hour > 12 or match[0][0] == "0":
        return hour * 60 + past, True
    if pattern("night|晚|夜").search(clock) and (hour == 12 or hour < 5):
        return (DAY if hour == 12 and not past else hour % 12 * 60 + past), True
    late = pattern(r"p\.?m|afternoon|evening|night|下午|晚|夜").search(clock) or ("中午" in clock and hour != 11)
    early = pattern(r"a\.?m|morning|早|上午|晨|中午").search(clock)
    afternoon = late or (not early and (hour < 7 or hour == 12))
    return hour % 12 * 60 + past + NOON * bool(afternoon), bool(late or early)


def _minutes_past(rest: str) -> int:
    named = {"半": 30, "thirty": 30, "fifteen": 15, "一刻": 15, "三刻": 45}
    if digits := pattern(r"\d\d|[二三四五]?十五?").search(rest):
        return min(whole_number(digits[0]), 59)
    return next((minutes for name, minutes in named.items() if name in rest), 0)


def whole_number(numeral: str) -> int:
    """Digits or a Chinese numeral."""
    if numeral.isascii():
        return int(numeral)
    total = digit = unit = 0
    for character in numeral.replace("两", "二"):
        if size := {"十": 10, "百": 100, "千": 1000, "万": 10000}.get(character):
            total = (total + digit or 1) * size if size == 10000 else total + (digit or 1) * size
            digit, unit = 0, size
        else:
            digit = max("零一二三四五六七八九".find(character), 0)
            unit = unit if digit else 0
    return total + digit * max(unit // 10, 1)


def _days(said: str, *, is_run: bool) -> frozenset[int]:
    names = pattern(f"\\b(?:{'|'.join(_DAYS)})|[一二三四五六日天]").findall(said)
    days = [_DAYS.index(name) if name in _DAYS else min("一二三四五六日天".index(name), 6) for name in names]
    if is_run:
        return frozenset((days[0] + step) % 7 for step in range((days[-1] - days[0]) % 7 + 1))
    return frozenset(days)
