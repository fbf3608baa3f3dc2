"""Phone, card, account and id numbers. Any long number is one, unless it reads as a date or a time."""

import re
from collections.abc import Iterator

from aldus_cli.core.language.masking.spans import Span, blanked, matches

_FLAGS = re.IGNORECASE | re.ASCII
_NARROW = str.maketrans("０１２３４５６７８９＋－（）\xa0\u202f‐‑–", "0123456789+-()  ---")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b\.?"
_DAY, _YEAR, _HOUR = r"(?:[0-2]?\d|3[01])", r"(?:19|20)\d\d", r"(?:[01]?\d|2[0-4])"
_DATE = rf"{_YEAR}[-/.][01]?\d[-/.]{_DAY}|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}/{_DAY}(?:/\d\d)?|{_DAY}\.[01]\d\.\d\d"
_WHEN = re.compile(
    rf"(?<![\d+])(?<!\d[-/.])(?:(?:{_DATE})(?:[-/](?:{_DATE}))?|{_YEAR} ?[-/] ?{_YEAR}"
    rf"|{_HOUR}\.[0-5]\d ?- ?{_HOUR}\.[0-5]\d|(?<!\d )(?:[01]\d|2[0-3])[03]0-(?:[01]\d|2[0-4])[03]0)(?![-/.]?\d)"
    rf"|(?<!\d){_HOUR}(?::[0-5]\d){{1,2}}(?:\.\d+)?|\b{_MONTH} (?:{_DAY},? )?{_YEAR}\b|(?<![\d-]){_YEAR}(?= ?年)"
    rf"|(?<= )\d\d?(?:\.\d\d)? ?(?:[ap]m\b|(?:min|hour|day|week|time)s?\b|[点月号])",
    _FLAGS,
)
_IBAN = re.compile(
    r"\b[a-z]{2}\d\d(?:[a-z0-9]{11,30}|(?: [a-z0-9]{4})(?: (?=[a-z]{0,3}\d)[a-z0-9]{1,4}){2,7})\b", _FLAGS
)
_WALLET = re.compile(
    r"\b(?:0x[0-9a-fA-F]{40}|bc1[a-z0-9]{25,60}|[13](?=\w{0,33}[G-Z])[1-9A-HJ-NP-Za-km-z]{25,34})\b", re.ASCII
)
_ID = re.compile(
    r"\b(?:\d{3}-\d\d-\d{4}(?!-\d)|[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]|[A-Za-z]{2}(?: ?\d\d){3} ?[A-D]"
    r"|[A-Za-z]{1,3}\d{7,18}[A-Za-z]?|[A-Za-z]\d{3,4}(?:-\d{2,5}){2,4}|(?=(?:[A-Z]{0,8}\d){5})"
    r"(?=\d{0,20}[A-Z])[A-Z\d]{8,24})\b",
    re.ASCII,
)
_CUES = {
    "card": r"card|visa|mastercard|amex|cvv|cvc|卡号|信用卡|银行卡|尾号",
    "account": r"account|acct|a/c|iban|swift|bic|routing|sort code|bsb|账号|帐号|账户",
    "id": r"passport|licen[cs]e|ssn|social security|national insurance|nino|nhs|id|identity|tin|ein|vat|policy|"
    r"member(?:ship)?|patient|employee|plate|vin|mrn|身份证|护照|驾照|驾驶证|社保|工号|学号|车牌",
    "phone": r"phone|tel|mobile|cell|fax|whatsapp|ext|extension|电话|手机|分机|微信|qq",
}
_CUE = re.compile("|".join(rf"(?P<{type}>(?<![a-z])(?:{words})(?![a-z]))" for type, words in _CUES.items()), _FLAGS)
_AFTER_CUE = re.compile(
    r"(?:[ :#.?：=号码是为]|number|num|no|nr|is|was|code|ending|ends|in|with){0,12}+"
    r"(?P<it>(?:(?-i:[A-Z]{1,4}) )?(?=[a-z-]{0,9}\d)[a-z\d]{1,30}(?:(?:-| (?=\d\d))[a-z\d]{1,12}){0,6})",
    _FLAGS,
)
_RUN = re.compile(
    r"(?:\+ ?)?(?:\((?=\+?\d{1,5}\))\+?)?\d++(?:(?:[-./ ]| - |\)[-. ]?|[-. ]?\((?=\d{1,5}\)))\d++)*+(?: ?(?:x"
    r"|ext\.? ?)\d{1,6})?",
    _FLAGS,
)
_QUANTITY = re.compile(r"\d{1,3}\.\d+|\d(?:[ .-]\d)+|(?:(?:19|20)\d\d ?)+|[1-9]\d?0{5,}")


def spans(text: str) -> Iterator[Span]:
    text = text.translate(_NARROW)
    shaped = [
        *(span for span in matches(_IBAN, text, "account") if _is_iban(text[span.start : span.end])),
        *matches(_WALLET, text, "account"),
        *matches(_ID, text, "id"),
    ]
    rest = blanked(text, matches(_WHEN, text, ""))
    yield from shaped
    yield from _cued(rest)
    yield from _long(blanked(rest, shaped))


def _digits(value: str) -> int:
    return sum(map(str.isdigit, value))


def _is_iban(value: str) -> bool:
    return _digits(value) >= 8 and (value[2:].isdigit() or not re.fullmatch(r"[0-9a-f]+", value))


def _cued(text: str) -> Iterator[Span]:
    for cue in _CUE.finditer(text):
        if match := _AFTER_CUE.match(text, cue.end()):
            short = cue[0].lower() in ("cvv", "cvc", "plate", "ext", "extension")
            is_year = re.fullmatch(_YEAR, match["it"]) and "end" not in match[0].lower()
            if _digits(match["it"]) >= (3 if short else 4) and not is_year:
                yield Span(*match.span("it"), cue.lastgroup or "id")


def _long(text: str) -> Iterator[Span]:
    for match in _RUN.finditer(text):
        if _digits(match[0]) >= 7 and not _QUANTITY.fullmatch(match[0]) and not _inside_hash(text, match):
            yield Span(*match.span(), _type(match[0], text[max(0, match.start() - 30) : match.start()]))


def _inside_hash(text: str, match: re.Match[str]) -> bool:
    before, after = text[max(0, match.start() - 2) : match.start()], text[match.end() : match.end() + 2]
    return match[0].isdigit() and bool(re.fullmatch(r"[\da-f][a-f]", before) or re.match(r"[a-f](?![g-z])", after))


def _type(number: str, before: str) -> str:
    cues = [cue.lastgroup for cue in _CUE.finditer(before) if cue.lastgroup]
    if number[0] in "+(":
        return "phone"
    if 13 <= _digits(number) <= 19 and number[0] != "0" and "x" not in number:
        return "account" if "account" in cues[-1:] else "card"
    return cues[-1] if cues else "phone" if _digits(number) < 20 else "account"
