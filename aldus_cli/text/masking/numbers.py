"""Sums of money and any number of four or more digits, less the dates, times and lengths that may leave.

The words before a number only choose the name of its placeholder.
"""

import re
from collections.abc import Iterator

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

_FIGURE = r"\d{1,12}(?:[,.'’]\d{1,3}|[ \xa0]\d{3}(?!\d)){0,5}"
_PRICE = rf"{_FIGURE}(?: ?(?:k|mm?|bn|b|thousand|million|billion|lakhs?|crores?)\b| ?[万亿千])?"
_RANGE = rf"{_PRICE}(?:[-–]{_PRICE})?"
_SIGN = "[$€£¥₹₩₽₺₪￥＄]"
_CODE = r"(?:usd|eur|gbp|cny|rmb|jpy|chf|cad|aud|nzd|inr|sek|nok|dkk|pln|hkd|sgd|brl|mxn|btc)"
_COIN = (
    r"(?:dollars?|euros?|pounds?(?! of)|bucks|quid|grand|cents?|pence|yen|yuan|rupees?|francs?|pesos?|kron[aeo]r?|kr)"
)
_NUMBER_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion)"
)
_HAN_NUMBER = r"[\d零一二两三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟]"
_SUM = re.compile(
    rf"(?:\b(?:us|[acr]|nz|hk))?{_SIGN} ?{_RANGE}|\b(?:{_CODE}|rs\.?) ?{_RANGE}"
    rf"|(?<![\d:/])(?<!\d[-.,]){_RANGE} ?(?:{_SIGN}(?!\d)|(?:{_CODE}|{_COIN})\b)"
    rf"|\b(?:a )?{_NUMBER_WORD}(?:(?:[ -]| and ){_NUMBER_WORD}){{0,8}} {_COIN}\b"
    rf"|(?<!{_HAN_NUMBER})(?!一块(?!钱))(?:{_FIGURE})?{_HAN_NUMBER}{{1,16}}+多? ?(?:[美欧日港]元|港币|英镑"
    rf"|人民币|块钱|元(?![旦宵月素])|块(?![儿地蛋]))",
    re.IGNORECASE | re.ASCII,
)
# A figure with no currency is money after a word that says so.
_CUED = re.compile(
    r"(?:\b(?:salary|budget|rent|price|costs?|paid|pay|owes?|owed|fee|deposit|quoted?|refund|bonus|revenue|raise[ds]?|"
    r"offer(?:ed)?|worth|loan|balance)\b(?: [a-z]{1,10}){0,2}?:? |(?:预算|工资|月薪|年薪|房租|报价|花了|付了"
    r"|首付|奖金)[是为约]?)"
    rf"(?P<it>\d{{1,4}}(?:\.\d{{1,2}})?[km]\b|{_HAN_NUMBER}{{1,8}}(?<=[万千百亿])|\d{{1,3}}(?:,\d{{3}}){{1,3}}"
    rf"(?:\.\d\d)?"
    r"|(?!(?:19|20)\d\d\b)\d{3,6}(?:\.\d\d)?(?![\d:/-]| \d|[a-z]))",
    re.IGNORECASE | re.ASCII,
)
# With their letters, which would otherwise be left on either side.
_IBAN = re.compile(
    r"\b[a-z]{2}\d\d(?:\d{11,30}|(?: [a-z0-9]{4})(?: (?=[a-z]{0,3}\d)[a-z0-9]{1,4}){2,7})\b"
    r"|\b(?-i:[A-Z]{2}\d\d[A-Z\d]{11,30})\b",
    _FLAGS,
)
_INSURANCE = re.compile(r"\b[A-Z]{2}(?: ?\d\d){3} ?[A-D]\b", re.ASCII)
_SHORT = re.compile(r"\b(?:cvv|cvc|plate|ext|extension)(?:[ :#.]| is){0,4}(?P<it>\d{3})\b", _FLAGS)
_CUES = {
    "card": r"card|visa|mastercard|amex|卡号|信用卡|银行卡|尾号",
    "account": r"account|acct|a/c|iban|swift|bic|routing|sort code|bsb|账号|帐号|账户",
    "id": r"passport|licen[cs]e|ssn|social security|national insurance|nino|nhs|id|identity|tin|ein|vat|policy|"
    r"member(?:ship)?|patient|employee|plate|vin|mrn|身份证|护照|驾照|驾驶证|社保|工号|学号|车牌",
    "phone": r"phone|tel|mobile|cell|fax|whatsapp|ext|extension|电话|手机|分机|微信|qq",
}
_CUE = re.compile("|".join(rf"(?P<{type}>(?<![a-z])(?:{words})(?![a-z]))" for type, words in _CUES.items()), _FLAGS)
_RUN = re.compile(
    r"(?:\+ ?)?(?:\((?=\+?\d{1,5}\))\+?)?\d++(?:(?:[-./_]| {1,3}| - |,(?=\d{3}\b|\d\b)|\)[-. ]?"
    r"|[-. ]?\((?=\d{1,5}\)))\d++)*+(?: ?(?:x|ext\.? ?)\d{1,6})?",
    re.IGNORECASE,
)
_DIGIT = "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
_SPELLED = re.compile(
    rf"\b{_DIGIT}(?:[ -]{_DIGIT}){{3,}}\b|(?<![周期拜])[零〇一二三四五六七八九幺]{{4,}}+(?![年十])", _FLAGS
)


def harmless(text: str) -> list[Span]:
    return [span for pattern in _HARMLESS for span in matches(pattern, text, "")]


def with_currency(text: str) -> Iterator[Span]:
    """Those that stand apart from other letters and digits, as the "$2" in a password does not."""
    edges = (
        (span, text[span.start - 1 : span.start] + text[span.end : span.end + 1]) for span in matches(_SUM, text, "")
    )
    return (span for span, beside in edges if not re.search(r"[A-Za-z\d!#$%^*@]", beside.removesuffix("!")))


def money(text: str) -> Iterator[Span]:
    yield from matches(_SUM, text, "money")
    yield from matches(_CUED, text, "money")


def spans(text: str) -> Iterator[Span]:
    """What is harmless has been blanked."""
    yield from matches(_IBAN, text, "account")
    yield from matches(_INSURANCE, text, "id")
    yield from matches(_SHORT, text, "number")
    yield from matches(_SPELLED, text, "number")
    for match in _RUN.finditer(text):
        if (digits := sum(map(str.isdigit, match[0]))) >= 4:
            yield Span(*match.span(), _type(match[0], digits, cue_before(text, match.start())))


def cue_before(text: str, start: int) -> str | None:
    before = re.split(r"\d{4}", text[max(0, start - 30) : start])[-1]
    return next((cue.lastgroup for cue in reversed(list(_CUE.finditer(before)))), None)


def _type(number: str, digits: int, cue: str | None) -> str:
    if digits < 7:
        return cue or "number"
    if number[0] in "+(":
        return "phone"
    if re.fullmatch(r"\d{3}-\d\d-\d{4}", number):
        return "id"
    if 13 <= digits <= 19 and number[0] != "0" and "x" not in number:
        return cue if cue in ("account", "id") else "card"
    return cue or ("phone" if digits < 20 else "account")
