"""Credentials that their shape gives away: tokens, keys, logins in addresses, cards and seed phrases."""

import re
from collections.abc import Iterator
from itertools import groupby

# Where its label starts, and where its value starts and ends.
Span = tuple[int, int, int]

_KEY_FILE = re.compile(
    r"(?:-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|BEGIN SSH2 ENCRYPTED PRIVATE|PuTTY-User-Key-File-\d).*?(?:-END .*?$|\Z)",
    re.DOTALL | re.MULTILINE,
)
_TOKEN = re.compile(
    r"(?:AGE-SECRET-KEY-1\w{20}"
    r"|b3BlbnNzaC1rZXktdj|hooks\.slack\.com/services/\w{6}|discord(?:app)?\.com/api/webhooks/\d|otpauth://\w"
    r"|(?<![A-Za-z0-9])(?:(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|hf_"
    r"|npm_|pypi-|dop_v1_|shp(?:at|ss)_|gsk_|xai-|hvs\.|SG\.|ya29\.|GOCSPX-|lin_api_|dckr_pat_|tskey-)"
    r"(?=[\w-]{0,60}[\dA-Z])[\w.-]{16}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30}|SK[0-9a-f]{32}|\d{8,10}:AA[\w-]{30}|[xyz]prv\w{60}"
    r"|(?<![_-])eyJ[\w-]{8,4000}+\.[\w-]{8,4000}+\.))[\w/+=-]*",
    re.ASCII,
)
_IN_USE = re.compile(
    r"(?:://[^\s/:@]{0,100}+:(?![$<{*]|pass(?:word)?@)[^\s/@]{1,200}+@"
    r"|\bbearer +(?=[\w.~+/-]{0,60}\d|[\w.~+/-]{24})[\w.~+/-]{8}"
    r"|\bauthorization: ?(?:basic|token) [\w+/]{8}"
    r"|[?&](?:\w{0,12}_)?(?:token|key|apikey|secret|sig|signature)=[\w%.-]{12}"
    r"|\bcurl\b[^\n]{0,100} (?:-u|--user) [\w.@-]{1,50}:[^\s$]|\bmysql\b[^\n]{0,80} -p[^\s$]{4}"
    r"|\bsshpass -p ?\S)[!-~]*",
    re.IGNORECASE | re.ASCII,
)
_JUMBLE = re.compile(r"(?<![!-~])(?=\w{1,20}[!#$%^*@]{1,3}\w)[A-Za-z\d!#$%^*@&]{8,32}(?=[.,;)]?(?![!-~]))", re.ASCII)
_CARD = re.compile(
    r"(?<![\w+./=-])(?<!\d )[2-6]\d{3}(?:([ .-]?)\d{4}\1\d{4}\1\d{4}(?:\1\d{3})?|([ -]?)\d{6}\2\d{5})"
    r"(?![\w/]|[ .-]\d{4})",
    re.ASCII,
)
_A_CARD = re.compile(r"(?i)\b(?:card|visa|mastercard|amex|debit|cc)\b|卡")
_ANOTHER_NUMBER = re.compile(
    r"(?i)\b(?:order|tracking|parcel|imei|invoice|ref(?:erence)?|ticket|serial|policy|id|loyalty|library|member\w*)\b"
    r"|单号|订单|快递|编号|身份证|会员"
)
_RECOVERY = re.compile(r"(?<![0-9a-z])(?:[0-9a-z]{4}[\s\u2010-\u2015-]{1,3}){13}[0-9a-z]{4}(?![0-9a-z])", re.IGNORECASE)
_RECOVERY_JOINED = re.compile(r"\b(?=[0-9A-F]{0,55}[G-Z])[0-9A-HJKMNP-TV-Z]{56}\b", re.ASCII)
_SEED_CUE = re.compile(
    r"\b(?:seed(?= ?[:=]| is)|mnemonic|(?:seed|recovery|backup|wallet|secret|12|24) (?:phrase|words))\b|助[记記][词詞]",
    re.IGNORECASE,
)
_SEED = re.compile(r"\b(?:[a-z]{3,8}\b[\s,]{0,3}(?:\d{1,2}[.)] ?)?){12,}+", re.ASCII)


def spans(text: str) -> Iterator[Span]:
    found = [match for rule in (_KEY_FILE, _TOKEN, _IN_USE, _RECOVERY_JOINED) for match in rule.finditer(text)]
    found += filter(_is_a_jumble, _JUMBLE.finditer(text))
    found += filter(_is_a_recovery_code, _RECOVERY.finditer(text))
    is_cued = bool(_SEED_CUE.search(text))
    found += (match for match in _SEED.finditer(text) if _is_a_seed(match[0], is_cued=is_cued))
    return ((match.start(), *match.span()) for match in found)


def cards(text: str) -> Iterator[Span]:
    """One in ten numbers passes the checksum by chance, and a mistyped card fails it, so the words before it count."""
    for match in _CARD.finditer(text):
        before = text[max(match.start() - 30, 0) : match.start()]
        if not _ANOTHER_NUMBER.search(before) and (_A_CARD.search(before) or _passes_luhn(match[0])):
            yield match.start(), *match.span()


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _is_a_jumble(match: re.Match[str]) -> bool:
    """Capitals, small letters, digits and signs in short runs, as a password manager makes them."""
    runs = [kind for kind, _ in groupby(match[0], lambda one: (one.isupper(), one.islower(), one.isdigit()))]
    return len(set(runs)) == 4 and len(runs) >= max(6, len(match[0]) / 2)


def _is_a_recovery_code(match: re.Match[str]) -> bool:
    """Fourteen groups of four. With a typing mistake it is still nearly the key, so the checksum is not asked."""
    return match[0].count("-") == 13 or sum(map(str.isdigit, match[0])) in range(5, 45)


def _is_a_seed(run: str, *, is_cued: bool) -> bool:
    """Twelve short words with no grammar among them, after a word that says so or with hardly a plural or tense."""
    words = re.findall(r"[a-z]+", run)
    is_bare = "," not in run and sum(bool(re.search(r"[^su]s$|...ed$", word)) for word in words) < 2
    if not (is_cued or (is_bare and len(words) in (12, 15, 18, 21, 24))):
        return False
    from aldus_cli.text.masking.vocabulary import Kind, kind_of

    loose = [kind_of(word) is not Kind.GRAMMAR for word in words]
    if is_cued:
        return any(sum(loose[start : start + 12]) >= 9 for start in range(len(words) - 11))
    return sum(loose) >= len(words) * 0.9
