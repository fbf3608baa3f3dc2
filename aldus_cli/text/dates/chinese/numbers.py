"""Numerals and lengths of time."""

from itertools import takewhile

from aldus_cli.text.dates import digits
from aldus_cli.text.dates.chart import Entry, Grammar
from aldus_cli.text.dates.meaning import lengths
from aldus_cli.text.dates.values import Context, Length

_DIGITS = {character: number for number, character in enumerate("零一二三四五六七八九")} | {"〇": 0, "○": 0, "两": 2}
_TENS = {"十": 10, "廿": 20, "卅": 30}
NUMERALS = frozenset([*_DIGITS, *_TENS, "百"])
_LONGEST = 5
_UNITS = {
    "秒|秒钟": "second",
    "分钟|min|mins": "minute",
    "小时|钟头|钟|h|hr": "hour",
    "天|日|自然日": "day",
    "工作日": "workday",
    "周|星期|礼拜": "week",
    "季度": "quarter",
    "年": "year",
}


def numerals_at(words: list[str], at: int, context: Context) -> list[Entry]:
    """Every number that starts here, since 周五十点 parts after 五."""
    run = "".join(takewhile(NUMERALS.__contains__, words[at : at + _LONGEST]))
    readings = ((size, _readings(run[:size], context)) for size in range(1, len(run) + 1))
    return [(symbol, at + size, value) for size, found in readings for symbol, value in found if value is not None]


def _readings(numeral: str, context: Context) -> list[tuple[str, int | None]]:
    if len(numeral) == 1 or not all(character in _DIGITS for character in numeral):
        number = _number(numeral)
        return [("NUM", number), ("MM", number if number and 10 <= number < 60 else None)]
    spelled = int("".join(str(_DIGITS[character]) for character in numeral))
    if len(numeral) != 2:
        return [("YEAR", spelled if 1900 <= spelled < 2200 else None)]
    low, high = divmod(spelled, 10)
    return [
        ("YY", digits.full_year(context, spelled) if "两" not in numeral else None),
        ("MM", spelled if low == 0 else None),
        ("AMOUNT", high if low and high == low + 1 else None),  # 两三天 is planned as three
    ]


def _number(numeral: str) -> int | None:
    if numeral[1:2] == "百" and numeral[0] in _DIGITS:
        low = _number(numeral[2:].removeprefix("零")) if numeral[2:] else 0
        return None if low is None else 100 * _DIGITS[numeral[0]] + low
    if len(numeral) == 1:
        return _DIGITS.get(numeral, _TENS.get(numeral))
    if numeral[1:2] == "十" and numeral[0] in _DIGITS:
        tens, rest = 10 * _DIGITS[numeral[0]], numeral[2:]
    else:
        tens, rest = _TENS.get(numeral[:1], 0), numeral[1:]
    return tens + _DIGITS.get(rest, 0) if tens and (not rest or _DIGITS.get(rest)) else None


def _months(context: Context, amount: float) -> Length | None:
    return lengths.length(context, "month", amount)


def _quarters(context: Context, num: int) -> Length | None:
    return lengths.length(context, "minute", 15 * num) if num <= 3 else None


def _and_a_half(_: Context, num: int) -> float:
    return num + 0.5


def teach(grammar: Grammar) -> None:
    grammar.define("UNIT", _UNITS)
    grammar.define("AMOUNT", {"半": 0.5, "几": 3, "俩": 2, "仨": 3})
    grammar.alias("AMOUNT", "NUM", "DECIMAL", "HALVES")
    grammar.add("HALVES", _and_a_half, "NUM 个半")
    grammar.add("AMOUNT", lengths.upper_bound, "NUM:low 到|至|-|~ NUM:high")
    grammar.add("STEP", lengths.length, "AMOUNT 个|个多|多? UNIT")
    grammar.add("STEP", _months, "AMOUNT 个月|个多月", "HALVES:amount 月")
    grammar.add("STEP", _quarters, "NUM 刻钟")
    grammar.add("STEP", lengths.and_a_half, "AMOUNT UNIT 半")
    grammar.alias("LENGTH", "STEP")
    grammar.add("LENGTH", lengths.total, "LENGTH:first 零|又? STEP:last")
    grammar.add("LENGTH", lengths.with_minutes, "STEP:length NUM 分")
    grammar.add("NTH", _negative, "倒数第 NUM")
    grammar.define("NTH", {"最后一|最后": -1, "首|头一": 1})
    grammar.alias("NTH", "第 NUM")


def _negative(_: Context, num: int) -> int:
    return -num
