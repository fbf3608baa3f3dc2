"""Numbers in words, ordinals, and lengths of time."""

from aldus_cli.text.dates.chart import Grammar
from aldus_cli.text.dates.meaning import lengths
from aldus_cli.text.dates.values import Context, Length

_ONES = "one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty|fourty fifty sixty seventy eighty ninety".split()
_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth".split()
_TENTHS = """tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
    twentieth""".split()
_UNITS = {
    "second|seconds|sec|secs": "second",
    "minute|minutes|min|mins|minuts|^m|^mn": "minute",
    "hour|hours|hr|hrs|h": "hour",
    "day|days|calendar day|calendar days|^d": "day",
    "working day|working days|business day|business days|work day|work days|workday|workdays": "workday",
    "weekdays|biz day|biz days|bus days|^bd|^wd": "workday",
    "week|weeks|wk|wks|calendar week|^w": "week",
    "work week|working week|workweek|business week": "workweek",
    "weekend|weekends|week end|wknd|wkend|wkd": "weekend",
    "fortnight|fortnights": "fortnight",
    "month|months|mth|mths|mnth|mo|mos|calendar month": "month",
    "quarter|quarters|qtr": "quarter",
    "year|years|yr|yrs|calendar year|fiscal year|financial year|^y": "year",
    "decade|decades": "decade",
}
_AMOUNTS = {
    "a|an|another|a full|a whole|a good": 1,
    "a couple|a couple of|couple|couple of": 2,
    "a few|few|several": 3,
    "a dozen": 12,
    "half|half a|half an|a half|half of an|½": 0.5,
    "quarter of an|a quarter of an|a quarter|quarter": 0.25,
    "three quarters of an": 0.75,
}


def _sum(_: Context, high: int, low: int = 0) -> int:
    return high + low


def _hundreds(_: Context, ones: int = 1, low: int = 0) -> int:
    return ones * 100 + low


def _spoken_year(_: Context, century: int, low: int = 0) -> int | None:
    return century + low if low >= 10 or century == 2000 else None


def _year_in_pairs(_: Context, high: int, low: int) -> int | None:
    return high * 100 + low if high in (19, 20) and 10 <= low < 100 else None


def _small(_: Context, num: int) -> int | None:
    return num if 0 < num < 40 else None


def _fraction(_: Context, pair: tuple[int, int], num: int = 0) -> float | None:
    return num + pair[0] / pair[1] if pair in ((1, 2), (1, 4), (3, 4)) else None


def _and_a_half(_: Context, num: int) -> float:
    return num + 0.5


def _from_the_end(_: Context, num: int) -> int | None:
    return -num if num > 1 else None


def teach(grammar: Grammar) -> None:
    _teach_numbers(grammar)
    _teach_ordinals(grammar)
    _teach_lengths(grammar)


def _teach_numbers(grammar: Grammar) -> None:
    grammar.define("ONES", {word: number for number, word in enumerate(_ONES, 1)})
    grammar.define("SPELLED", {word: number for number, word in enumerate(_TEENS, 10)})
    grammar.define("TENS", {word: 10 * number for number, word in enumerate(_TENS, 2)})
    grammar.define("CENTURY", {"two thousand": 2000})
    grammar.add("SPELLED", _sum, "ONES:high", "TENS:high", "TENS:high -? ONES:low")
    grammar.alias("NUM", "SPELLED")
    grammar.add("NUM", _hundreds, "ONES hundred", "ONES hundred and? SPELLED:low", "a_hundred")
    grammar.add("YEAR", _spoken_year, "CENTURY and? SPELLED:low")
    grammar.add("YEAR", _year_in_pairs, "SPELLED:high SPELLED:low")


def _teach_ordinals(grammar: Grammar) -> None:
    grammar.define("FIRSTS", {word: number for number, word in enumerate(_FIRSTS, 1)})
    grammar.define("ORD", {word: number for number, word in enumerate(_TENTHS, 10)} | {"thirtieth": 30})
    grammar.alias("ORD", "FIRSTS", "NUM ^st|^nd|^rd|^th|th|nd")
    grammar.add("ORD", _sum, "TENS:high -? FIRSTS:low")
    grammar.add("DOM", _small, "ORD:num", "NUM")
    grammar.define("NTH", {"last|final": -1, "second last|second to last|next to last|penultimate": -2})
    grammar.alias("NTH", "ORD")
    grammar.add("NTH", _from_the_end, "ORD:num -? to_last|from_last|last|to_the_last|from_the_end")


def _teach_lengths(grammar: Grammar) -> None:
    grammar.define("UNIT", _UNITS)
    grammar.define("AMOUNT", _AMOUNTS)
    grammar.alias("AMOUNT", "NUM", "DECIMAL")
    grammar.add("AMOUNT", _fraction, "NUM? PAIR")
    grammar.add("AMOUNT", _and_a_half, "NUM and_a_half|and_half|½")
    grammar.add("AMOUNT", lengths.upper_bound, "NUM:low -|to|or NUM:high")
    grammar.add("STEP", lengths.length, "AMOUNT -|more|full|whole? UNIT")
    grammar.add("STEP", lengths.and_a_half, "AMOUNT UNIT and_a_half")
    grammar.define("STEP", {"hour and a half|hr and a half": Length("minute", minutes=90)})
    grammar.define("STEP", {"hour or so|hr or so": Length("hour", minutes=60)})
    grammar.alias("LENGTH", "STEP")
    grammar.add("LENGTH", lengths.total, "LENGTH:first and|,? STEP:last")
    grammar.add("LENGTH", lengths.with_minutes, "STEP:length MM:num")
