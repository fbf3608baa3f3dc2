"""Emails and addresses on the web."""

import re
from collections.abc import Iterator
from ipaddress import IPv6Address

from aldus_cli.text.masking.spans import HAN, Span, matches

_W = rf"[^\W{HAN}]"
_LABEL = rf"(?:{_W}|-){{1,63}}+"
_REST = r"[^\s<>\"\0，。；！？、（）“”]"
_EMAIL = re.compile(
    rf"(?<!{_W})(?<![.+%-]){_W}(?:{_W}|[.+%'-]){{0,99}}+(?:[@＠]| ?[\[(]at[\])] ?)"
    rf"{_LABEL}(?:(?:\.| ?[\[(]dot[\])] ?){_LABEL}){{0,8}}"
    r"|\b[a-z][\w.]{0,40}+ at [a-z-]{1,40}+(?: dot [a-z]{2,20}){1,3}\b",
    re.IGNORECASE,
)
_AT_A_NUMBER = re.compile(r"@\d{1,4}(?:\.\d+){0,2}(?:[ap]m)?\Z")  # lunch@1pm, react@18.2
_URL = re.compile(
    rf"(?<![a-z])(?:[a-z][a-z+]{{1,15}}://|www\.)(?:(?![{HAN}]){_REST}|(?<=[/=])[{HAN}]+)+", re.IGNORECASE
)
_DOMAIN = re.compile(
    rf"(?<!{_W})(?<!-)(?:{_LABEL}\.){{1,8}}([A-Za-z]{{2,12}})(?!{_W})(?::\d{{2,5}})?(/(?:(?![{HAN}]){_REST})*)?"
)
_ENDINGS = frozenset(
    "com org net edu gov mil int info biz app dev xyz online site tech store shop blog cloud page link club pro name "
    "email news live design studio agency wiki local internal lan corp example test invalid onion health law works "
    "space website network systems digital media group team tools social art travel bank".split()
)
_FILES = frozenset("py js ts md sh rs rb go cs db gz xz so ps mk el hs ml kt".split())
_WORDS = frozenset("is it in to at be by do he if me my no of on or so up us we am an as".split())
_IPV4 = re.compile(
    r"(?<![\dv])(?<!\d\.)(?:(?:25[0-5]|2[0-4]\d|[01]?\d?\d)(?:\.(?=\d)|(?!\.?\d))){4}(?<!\.)(?:[:/]\d{1,5})?"
)
_COLONS = re.compile(r"(?<![0-9a-z])(?:[0-9a-f]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]{0,4})(?![0-9a-z])", re.I)
_MAC = re.compile(r"\b[0-9a-f]{2}([:-])(?:[0-9a-f]{2}\1){4}[0-9a-f]{2}\b", re.IGNORECASE | re.ASCII)


def spans(text: str) -> Iterator[Span]:
    yield from (Span(*match.span(), "email") for match in _EMAIL.finditer(text) if not _AT_A_NUMBER.search(match[0]))
    yield from map(_trimmed, _URL.finditer(text))
    yield from (_trimmed(match) for match in _DOMAIN.finditer(text) if _is_domain(match))
    yield from (Span(*match.span(), "ip") for match in _IPV4.finditer(text) if match[0].count(".") == 3)
    yield from (Span(*match.span(), "ip") for match in _COLONS.finditer(text) if _is_ipv6(match[0]))
    yield from matches(_MAC, text, "id")


def _trimmed(match: re.Match[str]) -> Span:
    closers = ".,;:!?'’]}" + ("" if "(" in match[0] else ")")
    return Span(match.start(), match.start() + len(match[0].rstrip(closers)), "url")


def _is_domain(match: re.Match[str]) -> bool:
    """Two letters are a country, unless they end a file's name or start a sentence after a missed space."""
    ending = match[1].lower()
    if ending in _ENDINGS:
        return True
    if len(ending) > 2 or match.start(1) - match.start() < 3 or (match[0][0].isdigit() and ending in ("am", "pm")):
        return bool(match[2]) and len(ending) > 1 and match.start(1) - match.start() > 1
    return bool(match[2]) or not (ending in _FILES or (ending in _WORDS and match[1].istitle()))


def _is_ipv6(candidate: str) -> bool:
    try:
        IPv6Address(candidate if candidate.endswith("::") else candidate.removesuffix(":"))
    except ValueError:
        return False
    return any(map(str.isdigit, candidate))
