"""The numbers that may leave: dates, times, lengths and the like, known by their shape or the words beside them."""

import re

from aldus_cli.text.masking.spans import Span, matches

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|today|tonight|tomorrow"
_DAY, _YEAR, _HOUR = r"(?:[0-2]?\d|3[01])", r"(?:19|20)\d\d", r"(?:[01]?\d|2[0-4])"
_DAYS = rf"{_DAY}(?:st|nd|rd|th)?(?: ?- ?{_DAY}(?:st|nd|rd|th)?)?"
_DATE = (
    rf"{_YEAR}[-/.][01]?\d[-/.]{_DAY}|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}/{_DAY}(?:/\d\d)?|{_DAY}\.[01]\d\.\d\d"
    rf"|{_YEAR}[-/](?:{_YEAR}|[0-3]\d|[qw]\d\d?)|[01]?\d/(?:{_YEAR}|\d\d)"
)
_CLOCK = rf"{_HOUR}(?:(?::[0-5]\d){{1,2}}(?:\.\d{{1,6}})?(?: ?[ap]m)?|(?:\.?[0-5]\d)? ?[ap]m|h[0-5]\d|\.[0-5]\d)"
_BARE_CLOCK = r"(?:[01]\d|2[0-4])[0-5][05]"
_UNIT = (
    r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|night|w(?:ee)?k|mo(?:nth)?|y(?:ea)?r|time|mile|met(?:er|re)|yard|gram"
    r"|lb|lit(?:er|re)|step|word|page|line|row|item|user|calorie|token|character|unit|point|piece|request)s?"
    r"|ms|[kcm]m|[km]g|ml|oz|ft|feet|inch(?:es)?|sq ?(?:ft|m)|[kmgt]b(?:ps)?|[kmg]?hz|kwh?|mah|k?cal|px|dpi|fps|rpm"
    r"|[km]ph|bpm|iu|people|copies|percent"
)
_HAN_UNIT = r"[年月日点分秒天周米克字步人个次页份件张条斤元块岁]|小时|公[里斤]|毫[升克米]|厘米|平"
# A long one must be round: in "door 4821 second floor" and "4821周五改" what follows only looks like a unit.
_AMOUNT = r"(?:\d{2,3}[05]0|\d{1,3}(?:\.\d{1,3})?)"
_SHAPES = (
    rf"(?:{_DATE})(?:t{_CLOCK}(?:z|[+-]\d\d:\d\d)?|[-/](?:{_DATE}))?",
    rf"(?:(?:{_CLOCK}|{_HOUR}) ?- ?)?{_CLOCK}(?:-{_HOUR})?|(?<!\d )(?:[01]\d|2[0-3])[03]0-(?:[01]\d|2[0-4])[03]0",
    rf"(?:{_DAYS}[ -]?)?{_MONTH},?[ -]?{_YEAR}|{_MONTH} ?{_DAYS}(?:,? {_YEAR})?|{_DAYS}[ -]?{_MONTH}",
    rf"(?:[qh][1-4]|fy)[ -]?(?:{_YEAR}|\d\d)|(?:19|20)\d0s|{_YEAR} (?:to|and|-) {_YEAR}|{_DAY}(?:st|nd|rd|th)",
    rf"{_AMOUNT}(?:[-x]{_AMOUNT}){{0,2}}(?:[ -]?(?:{_UNIT})|%)|\d{{1,3}}(?:-\d{{1,3}})?[dghklmswx]|[1-9]\d{{2}}0[gmpw]",
    r"\d{1,3}(?:[wdh]|hrs?)\d\d?(?:[hm]|mins?)?|\d{1,3}\.\d\d?[hkm]?|\d{1,3}(?:,\d{3}){0,3},\d\d0",
    r"\d{4,5} ?(?:(?:second|minute|min|hour|day|mile|metre|meter|word|step)s|km|mm|kg|ms)",
    r"(?:v\d\d?|\d)(?:\.\d\d?){1,2}|[1-9]\d?0{3,9}(?= [a-z]{3,20}s\b)",
)
_START, _END = r"(?<![a-z\d+])(?<!\d[-/.])", r"(?![a-z\d]|[-/.]\d)"
_FLAGS = re.IGNORECASE | re.ASCII
_HARMLESS = [
    *(re.compile(rf"{_START}(?:{shape}){_END}", _FLAGS) for shape in _SHAPES),
    re.compile(
        rf"{_START}(?:{_AMOUNT}(?:-{_AMOUNT})? ?(?={_HAN_UNIT})|{_YEAR}(?:-{_YEAR})?(?= ?年)|{_DAYS}(?=号))", _FLAGS
    ),
    # A year or a time with no colon is also the commonest kind of PIN.
    re.compile(
        r"\b(?:(?<!ending )(?<!ends )in|since|by|until|till|from|before|after|during|of|the|my|our|year|early|mid|late"
        rf"|spring|summer|autumn|fall|winter)[ -](?P<it>{_YEAR}){_END}(?! \d)",
        _FLAGS,
    ),
    re.compile(
        rf"\b(?:at|by|on|from|until|till|before|after|between|due|{_WEEKDAY}) "
        rf"(?P<it>{_BARE_CLOCK}(?: to {_BARE_CLOCK})?|{_DAY} ?- ?{_DAY}){_END}(?! \d)",
        _FLAGS,
    ),
    re.compile(rf"\b(?:pages?|pp\.?|chapters?|lines|slides|ages?|weeks) (?P<it>\d{{1,3}}-\d{{1,3}}){_END}", _FLAGS),
]


def spans(text: str) -> list[Span]:
    return [span for pattern in _HARMLESS for span in matches(pattern, text, "")]
