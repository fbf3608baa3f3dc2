"""The times in a rule such as "no calls before 10 on Mondays": weekdays, parts of the day and clock limits.

They hold in every week, so they resolve to no date and need no clock. Numbers, clock times and the names of days are
read by the rules of the two grammars.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from aldus_cli.text.dates import english
from aldus_cli.text.dates.chart import Column, Grammar, Tokens
from aldus_cli.text.dates.english import clocks, numbers
from aldus_cli.text.dates.english.dates import WEEKDAYS
from aldus_cli.text.dates.meaning import hours, schedules
from aldus_cli.text.dates.meaning.hours import MIDNIGHT, NOON
from aldus_cli.text.dates.values import ANY_TIME, Context, Hours
from aldus_cli.text.words import has_han

# Wider than the parts in which an appointment is made: a rule about the evening holds until midnight.
_PARTS = {
    (300, 540): "early morning|清晨|一大早|大清早|凌晨",
    (360, 720): "morning|早上|上午|早晨",
    (360, 600): "first thing|first thing in the morning",
    (540, 720): "late morning",
    (720, 780): "lunchtime|lunch|中午|午休|午饭|午餐",
    (720, 900): "early afternoon",
    (720, 1080): "afternoon|下午|午后",
    (900, 1080): "late afternoon",
    (540, 1080): "daytime|the day|白天",
    (1020, 1140): "傍晚",
    (1080, 1200): "early evening",
    (1080, 1440): "evening|晚上|晚间|每晚",
    (1200, 1440): "night|overnight|夜里|夜间",
    (1320, 1440): "late at night|late night|late evening|深夜|半夜",
}
_MEALS = {
    "breakfast|早饭|早餐": (450, 510),
    "中午": (NOON, NOON),
    "lunchtime|lunch|午饭|午餐|午休": (720, 780),
    "dinner|supper|晚饭|晚餐": (1110, 1170),
    "半夜": (MIDNIGHT, MIDNIGHT),
}
_BONDS = {
    "before|by|earlier than|no later than|prior to|早于": "before",
    "until|till|til|up to|到": "until",
    "after|past|later than|beyond|from|过了|超过|晚于": "after",
    "at about|at around|around|at|for|to|is": "at",
}
# A bare number is an hour only where no noun follows it: "at 6 on Fridays", but not "to two beers".
_NO_NOUN = re.compile(
    r"(?![-%:/]|[.,]\d)(?:$|[^ a-z]| [^a-z0-9]| (?:[io]n|at|every|each|and|n?or|most|daily|sharp|now|to|for"
    r"|because|so|but|unless|except|if|when|with|these|i|is|are|no|never|ever|any|from|during|instead|only|as|please"
    r"|week|mon|tue|wed|thu|fri|sat|sun)(?:\b|[a-z]{0,4}(?:day|end)|more))",
    re.ASCII,
)
# The next three see a reading between "<" and ">", among its neighbours. Past twelve, a bare number is an age or a sum.
_NO_HOUR = re.compile(
    r"<.*(?:(?<![\d:.])(?:1[3-9]|2\d|\d{3,4})\b(?![:.]\d)|\d ?h>)"
    rf"|<(?:(?:{'|'.join(_BONDS)}|between) )?(?:\w+teen|twenty)\b(?! past)"
)
_NOT_IN_ENGLISH = re.compile(
    r"<(?:sat|sun)>|(?<!during )(?<!over )(?<!through )(?<!at )<lunch>|(?<!during )<the day>"
    r"|<work(?:ing )?days?> (?:ends|starts)|[\w$£€#]<\d|\d[ap]>|<mid ?(?:day|night)>|<noon\w*>",
    re.ASCII,
)
_NOT_IN_CHINESE = re.compile(
    r"<[早晚]?一[点时]>|<下午>茶|<午[饭餐]>(?!时)|<[正午子][午夜]>|<[^点时:]*\d[^点时:]*>|<[ -~]*>|\d> ?[ap]m"
    r"|[一两]<(?:周|星期|礼拜)[^末]|<(?:周|星期|礼拜)[^末]+>[次天]|<(?:周|星期|礼拜).+[一二三四五六]>[点律般定直起个]"
    r"|<(?:周|星期|礼拜)\w+ [一二三四五六日天]"
)


class Phrase(NamedTuple):
    kind: str  # "days", "workdays", "weekend", "part", "between", "at", "before", "until" or "after"
    first: int = 0  # minutes from midnight
    last: int = 0
    days: frozenset[int] = frozenset()
    sure: bool = True  # False when the hour could be morning or evening
    bare: bool = False  # it ends in a number that may count something
    start: int = 0
    end: int = 0


def phrases(text: str) -> list[Phrase]:
    """In order. The text is in lower case and in simplified characters."""
    tokens = Tokens(text)
    found = list(_read(tokens, english.columns(_english(), tokens, ANY_TIME), _is_english))
    if has_han(text):
        from aldus_cli.text.dates import chinese

        found += _read(tokens, chinese.columns(_chinese(), tokens, ANY_TIME), _is_chinese)
    kept: list[Phrase] = []
    for phrase in sorted(found, key=lambda one: (one.start, -one.end, one.kind != "between")):
        if not kept or kept[-1].end <= phrase.start:
            kept.append(phrase)
    return kept


def _read(
    tokens: Tokens, columns: Iterable[tuple[int, Column]], is_time: Callable[[Phrase, str, str], bool]
) -> Iterator[Phrase]:
    text = tokens.text
    for at, column in columns:
        for stop, phrase in column.get("PHRASE", ()):
            start, end = tokens.span(at, stop)
            said, after = text[start:end], text[end : end + 20]
            if is_time(phrase, f"{text[max(start - 8, 0) : start]}<{said}>", after):
                yield phrase._replace(start=start, end=end)


def _is_english(phrase: Phrase, said: str, after: str) -> bool:
    is_count = phrase.bare and (_NO_HOUR.search(said) or not _NO_NOUN.match(after))
    return not is_count and not _NOT_IN_ENGLISH.search(said + after)


def _is_chinese(_: Phrase, said: str, after: str) -> bool:
    return not _NOT_IN_CHINESE.search(said + after)


@cache
def _english() -> Grammar:
    grammar = _with_shared_words(Grammar(space=" "), str.isascii)
    numbers.teach(grammar)
    clocks.teach_clocks(grammar)
    for number, names in enumerate(WEEKDAYS):
        spellings = [name for name in names.split("|") if not name.endswith(".")]
        grammar.define("WEEKDAY", dict.fromkeys([*spellings, f"{spellings[0]}s"], (number,)))
    for span, names in _PARTS.items():
        plurals = (f"{name}s" for name in names.split("|") if name.endswith(("ing", "noon", "night", "time")))
        grammar.define("PHRASE", dict.fromkeys(plurals, Phrase("part", *span)))
    workdays = "weekday|weekdays|week day|week days|workday|workdays|working day|working days|during the week"
    grammar.define("PHRASE", {workdays: Phrase("workdays"), "weekend|weekends": Phrase("weekend")})
    grammar.define("HALF", {"in the morning": hours.MORNING, "in the afternoon": hours.AFTERNOON})
    grammar.define("HALF", {"in the evening": hours.EVENING, "at night": hours.NIGHT})
    grammar.alias("ONE", "CLOCK")
    grammar.add("ONE", hours.in_part, "CLOCK HALF:part")
    grammar.add("PHRASE", _stated, "CLOCK")
    grammar.add("PHRASE", _limit, "BOND ONE:clock")
    grammar.add("PHRASE", _between, "between ONE:first and ONE:last", "from? ONE:first -|to|until|till ONE:last")
    for bond, words in (("before", "before"), ("after", "after"), ("until", "until|till")):
        grammar.add("PHRASE", partial(_at_meal, bond=bond), f"{words} MEAL")
    grammar.add("PHRASE", _days, "WEEKDAY:days")
    grammar.add("PHRASE", _run, "WEEKDAY:first -|to|through|thru WEEKDAY:last")
    return grammar


@cache
def _chinese() -> Grammar:
    from aldus_cli.text.dates.chinese import clocks, dates, numbers

    grammar = _with_shared_words(Grammar(space=""), has_han)
    numbers.teach(grammar)
    clocks.teach_clocks(grammar)
    clocks.teach_times(grammar)
    grammar.define("PART", {"每晚": hours.NIGHT})
    grammar.define("DAYNAME", {names: (number,) for number, names in enumerate(dates.WEEKDAYS)})
    grammar.define("PHRASE", {"工作日": Phrase("workdays"), "周末|双休日": Phrase("weekend")})
    grammar.define("SIDE", {"前|之前|以前": "before", "后|之后|以后": "after"})
    grammar.add("PHRASE", _limit, "BOND? ONE:clock 左右?", "ONE:clock SIDE:bond 左右?", "过了|到 ONE:clock SIDE:bond")
    grammar.add("PHRASE", _at_meal, "MEAL SIDE:bond")
    grammar.add("PHRASE", partial(_at_meal, bond="after"), "过了 MEAL")
    grammar.add("PHRASE", _between, f"从? ONE:first {dates.TO} ONE:last 之间?")
    grammar.alias("DAYS", f"{dates.WEEK} DAYNAME")
    grammar.add("DAYS", _with_another, "DAYS 、? DAYNAME:day")
    grammar.add("PHRASE", _days, "DAYS 、?")
    grammar.add("PHRASE", _run, f"{dates.WEEK} DAYNAME:first {dates.TO} {dates.WEEK}? DAYNAME:last")
    return grammar


def _with_shared_words(grammar: Grammar, is_its_own: Callable[[str], bool]) -> Grammar:
    parts = {names: Phrase("part", *span) for span, names in _PARTS.items()}
    for symbol, table in (("PHRASE", parts), ("MEAL", _MEALS), ("BOND", _BONDS)):
        for names, value in table.items():
            grammar.define(symbol, dict.fromkeys(filter(is_its_own, names.split("|")), value))
    return grammar


def _limit(_: Context, clock: Hours, bond: str = "at") -> Phrase:
    minute = _within_a_day(hours.waking(ANY_TIME, clock).start)
    return Phrase(bond, minute, minute, sure=clock.settled, bare=bool(clock.guess))


def _stated(context: Context, clock: Hours) -> Phrase | None:
    return None if clock.guess else _limit(context, clock)


def _at_meal(_: Context, meal: tuple[int, int], bond: str) -> Phrase:
    minute = meal[bond == "after"]
    return Phrase(bond, minute, minute)


def _between(context: Context, first: Hours, last: Hours) -> Phrase | None:
    both = hours.between(context, first, last)
    if both is None:
        return None
    start, end, *_ = hours.waking(ANY_TIME, both)
    return Phrase("between", start % MIDNIGHT, _within_a_day(end or 0), bare=bool(last.guess))


def _within_a_day(minute: int) -> int:
    return minute - MIDNIGHT if minute > MIDNIGHT else minute


def _days(_: Context, days: tuple[int, ...]) -> Phrase:
    return Phrase("days", days=frozenset(days))


def _with_another(_: Context, days: tuple[int, ...], day: tuple[int]) -> tuple[int, ...]:
    return days + day


def _run(context: Context, first: tuple[int], last: tuple[int]) -> Phrase:
    return _days(context, schedules.weekday_range(context, first[0], last[0]))
