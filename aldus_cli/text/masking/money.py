"""Sums of money."""

import re
from collections.abc import Iterator

from aldus_cli.text.masking.spans import Span, matches

_FIGURE = r"\d{1,12}(?:[,.'’]\d{1,3}|[ \xa0]\d{3}(?!\d)){0,5}"
_AMOUNT = rf"{_FIGURE}(?: ?(?:k|mm?|bn|b|thousand|million|billion|lakhs?|crores?)\b| ?[万亿千])?"
_RANGE = rf"{_AMOUNT}(?:[-–]{_AMOUNT})?"
_SIGN = "[$€£¥₹₩₽₺₪￥＄]"
_CODE = r"(?:usd|eur|gbp|cny|rmb|jpy|chf|cad|aud|nzd|inr|sek|nok|dkk|pln|hkd|sgd|brl|mxn|btc)"
_UNIT = (
    r"(?:dollars?|euros?|pounds?(?! of)|bucks|quid|grand|cents?|pence|yen|yuan|rupees?|francs?|pesos?|kron[aeo]r?|kr)"
)
_NUMBER_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion)"
)
_HAN_NUMBER = r"[\d零一二两三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟]"
_SUM = re.compile(
    rf"(?:\b(?:us|[acr]|nz|hk))?{_SIGN} ?{_RANGE}|\b(?:{_CODE}|rs\.?) ?{_RANGE}"
    rf"|(?<![\d:/])(?<!\d[-.,]){_RANGE} ?(?:{_SIGN}(?!\d)|(?:{_CODE}|{_UNIT})\b)"
    rf"|\b(?:a )?{_NUMBER_WORD}(?:(?:[ -]| and ){_NUMBER_WORD}){{0,8}} {_UNIT}\b"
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


def with_currency(text: str) -> Iterator[Span]:
    """Those that stand apart from other letters and digits, as the "$2" in a password does not."""
    edges = (
        (span, text[span.start - 1 : span.start] + text[span.end : span.end + 1]) for span in matches(_SUM, text, "")
    )
    return (span for span, beside in edges if not re.search(r"[A-Za-z\d!#$%^*@]", beside.removesuffix("!")))


def spans(text: str) -> Iterator[Span]:
    yield from matches(_SUM, text, "money")
    yield from matches(_CUED, text, "money")
