"""Any number of four or more digits. The words before it only choose the name of its placeholder."""

import re
from collections.abc import Iterator

from aldus_cli.text.masking.spans import Span, matches

_FLAGS = re.IGNORECASE | re.ASCII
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
