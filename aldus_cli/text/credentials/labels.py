"""Credentials that the words beside them give away: "the door code is 4821", "密码是abc123"."""

import re
from collections.abc import Callable, Iterator

_PASSWORD = r"pass(?:word|wd|phrase|code)|pass (?:word|phrase)|pwd?|p/w"
_LOCK = (
    r"(?<!next )door|gate|garage|keypad|lock|padlock|lock ?box|key ?(?:safe|box)|safe|locker"
    r"|(?:house|home|burglar) alarm"
)
_CODE_NAME = (
    rf"pin|passcode|cvv2?|cvc|otp|puk|(?:{_LOCK}|alarm|access|security|entry|entrance|building|backup|recovery"
    r"|verification|2fa|unlock|login|voicemail|disarm|i?phone|ipad|tablet"
    r"|laptop|screen|sim|card) (?:codes?|combo|combination)"
)
_OTHER_CODES = frozenset(
    "zip post postal area error status exit return response http promo discount coupon voucher tax sort country"
    " dialling dialing billing cost charge product item course class diagnosis fault reason"
    " bank branch source project".split()
)
_WHOSE = r"(?: (?:for|to|on|of|at)(?: [\w.'’@-]{1,30}+){1,5}?| ?\([^)\n]{1,30}\))"
_IS = (
    r"(?: ?(?:[:=]>?|->)| [-–—](?= )|['’]s(?= )| (?:is|was|are|will be)(?: now| still| just)?:?(?= )"
    r"|(?: is| was| has| has been)? (?:changed|set|reset) to(?= ))"
)
# No part of a date, a time, a version or an amount.
_DIGITS = (
    r"(?P<value>(?:\d{3}[- ]\d{3}|\d{1,2}(?:[- ]\d{1,2}){2,5}|[a-d]?\d{3,10}[a-d]?|\d{1,3}[a-d]\d{2,4})[#*]?)"
    r"(?![a-z\d/%年元块]|[.,:-]\d| (?:users|people|times|lines|euros?|dollars|usd|eur|hours|mm|cm|steps)\b)"
)
_FLAGS = re.IGNORECASE | re.ASCII

_CODE = re.compile(
    rf"(?<![a-z])(?:(?P<name>{_CODE_NAME})|(?P<lock>{_LOCK})|(?:(?P<of>[a-z]{{1,12}}) )?(?:code|combo|combination))"
    rf"(?![a-z])(?: code| number|码)?(?P<whose>{_WHOSE})?(?P<link>{_IS}| ?[是为]| to)?[ \n#*\"'“]{{0,4}}{_DIGITS}",
    _FLAGS,
)
_CODE_FIRST = re.compile(
    rf"(?<![\w.:/-])(?P<value>\d{{4,8}}[#*]?) (?:is (?:the|my|our|your) (?:\w+ ){{0,2}}(?:{_CODE_NAME}|code (?:for|to))"
    rf"|(?:to |will )?(?:(?:opens?|unlocks?|disarms?) (?:the|my|our) (?:\w+ ){{0,2}}(?:{_LOCK}|alarm|phone)|get in)"
    rf"|(?:on|at|into) the keypad)\b",
    _FLAGS,
)
_KEYED_IN = re.compile(r"\b(?:press|enter|punch(?: in)?|key in|type|dial) (?P<value>[#*]\d{4,8}|\d{4,8}[#*])", _FLAGS)
# However the sentence runs, a number that ends it soon after such a word is likely to be the code.
_NUMBER_NEARBY = re.compile(
    rf"(?:\b(?:{_PASSWORD}|(?!pin\b)(?:{_CODE_NAME})|(?-i:PIN)|(?:my|the|new) pin)\b|密[码碼]|口令)"
    r"(?P<between>[^\n.;!?。\d]{0,40}?)(?<![\w#$€£/:-])(?P<value>\d{4,8}[#*]?)(?= ?(?:$|[\n,;)!。]|\.(?!\d)))",
    _FLAGS,
)
_NAMES_A_NUMBER = re.compile(
    r"(?i)(?:\b(?:ticket|pr|issue|bug|case|order|invoice|room|port|ext|extension|version|build|user|id|ref|error|call|ring"
    r"|on|at|by|for|in|of|from|than|about|under|over|until|before|since|costs?)\.?|[打号单机话费价约到]|预算|错误) ?$"
)
_PRICE = re.compile(r"(?i)\b(?:invoice|quoted?|costs?|price|budget|estimate|bill|rent|pay|paid)\b")
_LABELLED = re.compile(
    rf"(?<![a-z])(?:(?P<word>{_PASSWORD})|pass|psk|wi-?fi|secret|token|credentials|creds|login"
    r"|(?:api|secret|access|private|licen[cs]e|encryption|wi-?fi|wpa2?|network)[ _-]?key)"
    rf"(?![a-z])(?:_[a-z_]{{1,20}})?[\"'*]{{0,2}}(?P<link>{_WHOSE}?{_IS}| to(?= )|(?= ))\*{{0,2}}"
    r"\s{0,4}(?:(?<=\n)[-*•] )?(?=(?P<value>\S{1,100})(?P<rest>[^\n.,;]{0,40}))",
    _FLAGS,
)
_PASSWORD_FIRST = re.compile(
    rf"(?<!\S)(?P<value>\S{{6,60}}) (?:is|as) (?:the|my|our|your) (?:[\w-]+ ){{0,2}}(?:{_PASSWORD})\b(?! \w+er\b)",
    _FLAGS,
)
_PASSWORD_NEARBY = re.compile(
    rf"(?:\b(?:{_PASSWORD}|creds|credentials|(?:log|sign) ?in(?= ?[:=]| (?:is|with|as|for)\b))\b|密[码碼])"
    r"(?=(?P<rest>[^\n]{0,50}))",
    _FLAGS,
)
_PAIR = re.compile(r"(?<![\w/:.-])(?:root|admin|administrator)(?::| ?/ )(?P<value>[^\s/:]{5,60})(?!\S)", _FLAGS)
_KEY_NEARBY = re.compile(
    r"(?i:(?<![a-z])(?<!public )(?<!idempotency )(?<!cache )(?:key|token|secret|2fa|totp)(?![a-z])|accountkey"
    r"|[密秘私][钥鑰]|令牌)(?![^\n]{0,30}(?i:fingerprint|commit|ssh-(?:rsa|ed)))[^\n]{0,30}?(?<![\w/+.-])"
    r"(?P<value>(?=[a-zA-Z/+_-]{0,30}\d)(?=[\w/+-]{0,30}[A-Z]|\w{32}\b|\w{40}\b|(?:0x)?\w{64}\b)[\w/+-]{20,}"
    r"|(?:[A-Z\d]{4,6}-){3,}[A-Z\d]{4,6})(?!\.[a-z])",
    re.ASCII,
)
_BACKUP_CODES = re.compile(
    r"(?i:(?:recovery|backup) codes?|恢复码|备用码)[^\n]{0,25}?\s?\b(?=[A-Za-z-]{0,9}\d)"
    r"(?P<value>[A-Za-z\d]{4,6}[- ](?=[a-z]{0,5}[A-Z\d])\w{4,6}\b(?!-\d\d\b)"
    r"(?:[\s,-]{1,3}(?=[A-Za-z-]{0,9}\d)\w{4,10})*)",
    re.ASCII,
)
_CHINESE = re.compile(
    r"(?:密[码碼]|口令|[密秘私][钥鑰]|令牌|[验驗][证證][码碼]|(?:安全|解锁|开门|门禁|門禁|开锁)[码碼]|门禁|門禁|门锁|保险[箱柜])"
    r"(?P<link>[\u4e00-\u9fff]{0,4}?(?:是|[为為]|[改换換设設]成?了|[改换換设設]成)[: ]{0,2}| ?[:=] ?| ?)[“\"「]?"
    r"(?P<value>[!-~]{3,}+|[零〇一二三四五六七八九幺]{4,}|[四六八]个[零一二三四五六七八九\d])(?![年月日号点位次元块个天])"
)
_REMARKS = frozenset(
    """wrong weak strong incorrect invalid expired required optional missing empty blank same different long short
    secure insecure safe unknown correct broken old new saved stored written reset changed none null true false
    str string tbd todo redacted hidden due fine bad good important case-sensitive 1password lastpass bitwarden
    keepass keepassxc
    mandatory necessary temporary ready gone lost forgotten stale overdue easy hard simple complex unique okay done sent
    known public private valid right down urgent rubbish garbage awful plaintext elsewhere somewhere inside upstairs
    downstairs oauth2 sha256 base64 argon2 argon2id pbkdf2 office365 fido2 auth0 ed25519 wifi wi-fi""".split()
)
_INSTRUCTIONS = frozenset("ask call see check reset change update rotate email use get look add fix make send".split())
_NO_VALUE = re.compile(
    r"[<{\[*]|\$[{(A-Z]|os\.|~/|https?:|\d{4}-\d\d-\d\d|[A-Z]+-\d+$|#\d+$|[#+][a-z]+$|v?\d+(?:\.\d+)+$|\S+@\S+\.[a-z]+$"
    r"|\S+\.(?:[a-z]{2,4})$|\d{1,4}(?:[ap]m|st|nd|rd|th|:\d\d|\+?-?[a-z]+s?)$(?<!\d[a-z]{3})|\d+\+?-[a-z]+$|\d+/\d+|x{3,}$"
)
_QUOTES = "\"'`“”‘’"


def spans(text: str) -> Iterator[tuple[int, int, int]]:
    """Where each one's label starts, and where its value starts and ends."""
    rules: dict[re.Pattern[str], Callable[[re.Match[str]], bool]] = {
        _CODE: _gives_code,
        _CODE_FIRST: bool,
        _KEYED_IN: bool,
        _NUMBER_NEARBY: lambda match: not (_is_year(match["value"]) or _NAMES_A_NUMBER.search(match["between"])),
        _LABELLED: _gives_value,
        _PASSWORD_FIRST: _is_odd_value,
        _PAIR: _is_odd_value,
        _KEY_NEARBY: _gives_key,
        _BACKUP_CODES: bool,
        _CHINESE: _gives_chinese,
    }
    for rule, holds in rules.items():
        for match in filter(holds, rule.finditer(text)):
            start, end = match.span("value")
            yield match.start(), start, start + len(text[start:end].rstrip(".,;:"))
    for match in _PASSWORD_NEARBY.finditer(text):
        yield from ((match.start(), *span) for span in _mixed_words(text, *match.span("rest")))


def _is_year(value: str) -> bool:
    return bool(re.fullmatch(r"20[1-4]\d", value))


def _gives_code(match: re.Match[str]) -> bool:
    digits, link = re.sub(r"\D", "", match["value"]), (match["link"] or "").strip()
    is_stated = link not in ("", "to")
    is_year = _is_year(match["value"])
    if match["name"]:
        is_a_verb = match["name"].lower() == "pin" and not is_stated
        if re.search(r"(?i)\b(?:my|her|his|our|your|new) $", match.string[max(match.start() - 6, 0) : match.start()]):
            return len(digits) > 3
        if match["whose"] and not link:
            return len(digits) > 3 and not is_year and not match["whose"].startswith((" to", " on"))
        return not (is_a_verb and (len(digits) < 4 or (is_year and match["name"] != "PIN")))
    if len(digits) < 4 or is_year:
        return False
    if match["lock"]:
        is_a_price = _PRICE.search(match.string[max(match.start() - 40, 0) : match.end() + 20])
        return (is_stated or not (match["whose"] or link)) and len(digits) <= 8 and not is_a_price
    if (match["of"] or "").lower() in _OTHER_CODES:
        return False
    is_dialled = "comb" in match[0].lower() and not match["value"].isdigit()
    return (
        is_dialled
        or (is_stated and not match["whose"])
        or bool(
            re.search(rf"(?i)\b(?:{_LOCK}|alarm|get in|building|flat|office|gym|shed|entrance)\b", match["whose"] or "")
        )
    )


def _is_odd(value: str) -> bool:
    """No word, and nothing else that is known."""
    is_known = value.lower() in _REMARKS or _NO_VALUE.match(value)
    return not is_known and bool(re.search(r"[\d!@#$%^&*+]|[a-z]{2}[A-Z][a-z]+[A-Z]", value))


def _is_odd_value(match: re.Match[str]) -> bool:
    return _is_odd(match["value"].rstrip(".,;:!?)").strip(_QUOTES))


def _gives_value(match: re.Match[str]) -> bool:
    """Tells "password is hunter2" from "password is in the drawer"."""
    value, link, rest = match["value"].rstrip(".,;:!?)"), match["link"].strip().lower(), match["rest"]
    bare = value.strip(_QUOTES)
    is_remark = bare.lower() in _REMARKS and not _is_a_phrase(bare.lower(), rest)
    if len(bare) < 3 or is_remark or _NO_VALUE.match(bare):
        return False
    is_odd, is_quoted = _is_odd(bare), bare != value
    if not match["word"] and not re.match(r"(?i)(?:wi-?fi|wpa2?|network)[ _-]?key|psk", match[0]):
        if match[0].lower().startswith(("wifi", "wi-fi")):
            return is_odd and bool(link) and len(bare) >= 8 and not re.search(r"(?i)[\d_-](?:[mg]bps|g(?:hz)?)$", bare)
        is_paired = link != "" and rest.startswith((" /", " :"))
        least = 6 if link or match[0].lower().strip().endswith(("key", "pass")) else 16
        return is_paired or (is_odd and len(bare) >= least) or (link == "=" and len(bare) >= 8)
    if not link and match[0].lower().startswith("passphrase") and _is_a_phrase(bare.lower(), rest, 4):
        return True
    if link in ("", "to") or link.endswith(("-", "–", "—")):
        return (is_odd and (len(bare) >= 6 or (bare.isdigit() and len(bare) > 3 and bare[:2] != "20"))) or is_quoted
    return is_odd or is_quoted or link.endswith("=") or _is_chosen_word(bare.lower(), rest, link)


def _is_a_phrase(first: str, rest: str, least: int = 3) -> bool:
    """Such as "correct horse battery staple"."""
    from aldus_cli.text.masking.vocabulary import Kind, kind_of

    words = [first, *rest.lower().split()][:4]
    return len(words) >= least and all(kind_of(word) not in (Kind.GRAMMAR, Kind.PUBLIC) for word in words)


def _is_chosen_word(word: str, rest: str, link: str) -> bool:
    from aldus_cli.text.masking.vocabulary import Kind, is_ordinary, kind_of, listed

    following = rest.lower().split()
    if kind_of(word) is Kind.GRAMMAR or word in listed("calendar") or word in _INSTRUCTIONS or re.search("['’]", word):
        return False
    if word.endswith(("ed", "ing", "ly", "ble", "less", "ous", "ful", "ive")) and is_ordinary(word):
        return False
    if not following or following[0] in ("and", "for", "if", "but", "-") or not is_ordinary(word):
        return True
    return _is_a_phrase(word, rest) or (link.endswith(":") and kind_of(following[0]) is not Kind.GRAMMAR)


def _mixed_words(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """However the sentence runs, a word of letters and digits soon after "password" is likely to be it."""
    for word in re.finditer(r"[!-~]{8,}", text[start:end]):
        bare, before = word[0].strip(".,;:()\"'"), text[start : start + word.start()]
        names_another = re.search(r"(?i)\b(?:for|on|of|at|in|from|by|user|account)(?: the| my)? $", before)
        is_mixed = re.search(r"[A-Za-z]{3}.*\d|\d.*[a-z]{4}", bare) and not re.search(r"://|^[\da-f]+$|-\d+$", bare)
        if len(bare) >= 8 and is_mixed and _is_odd(bare) and not names_another:
            yield (first := start + word.start() + word[0].index(bare)), first + len(bare)


def _gives_key(match: re.Match[str]) -> bool:
    """A branch or a file's name is words joined by signs."""
    return len(re.findall(r"(?:^|[/_-])[A-Za-z][a-z]{2,}(?=$|[/_-])", match["value"])) < 3


def _gives_chinese(match: re.Match[str]) -> bool:
    value = match["value"].rstrip('.,;:!?"')
    if (
        not value.isascii()
        or re.fullmatch(r"[#*]\d{4,}", value)
        or (match[0][0] == "密" and value.isdigit() and not _is_year(value))
    ):
        return True
    if value.lower() in _REMARKS or _NO_VALUE.match(value):
        return False
    return len(value) >= 4 and (bool(match["link"].strip()) or bool(re.search(r"\d", value)))
