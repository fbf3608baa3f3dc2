"""Street addresses, postcodes, emails and addresses on the web."""

import re
from collections.abc import Iterator
from ipaddress import IPv6Address

from aldus_cli.text.masking.spans import HAN, LETTER, Span, matches
from aldus_cli.text.masking.vocabulary import Kind, folded, kind_of

_WORD = rf"(?:{LETTER}|['’-]){{1,30}}+"
_NUMBER = r"\d{1,5}[a-z]?(?:[-/]\d{1,4})?"
_STREET = "street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|terrace|crescent|highway|hwy|parkway|pkwy|mews"
_ALSO_STREET = "drive|dr|way|court|ct|place|pl|square|sq|close|gardens|grove|row|hill|circle|trail|walk|park|plaza"
_FLAT = r"(?:apt|apartment|flat|suite|ste|unit)\.? ?#?\d{1,5}[a-z]?\b"
_TAIL = rf"(?:,? {_FLAT})?(?-i:(?:,(?: [A-Z][a-z]{{1,20}}){{1,3}})?,? [A-Z]{{2}} \d{{5}}(?:-\d{{4}})?\b)?"
_ENGLISH = re.compile(
    rf"(?:\b{_FLAT},? )?(?<![\w:]){_NUMBER},? (?P<name>(?:(?:{_WORD}|\d{{1,3}}(?:st|nd|rd|th))\.? ){{1,3}}?)"
    rf"(?:{_STREET}|(?P<weak>{_ALSO_STREET}))\b(?-i: [NS][EW]\b)?{_TAIL}",
    re.IGNORECASE,
)
_OTHER = re.compile(
    rf"\b(?:{_WORD} (?:str\.|stra(?:ss|ß)e|weg|platz|allee)|{LETTER}{{2,30}}(?:str\.|stra(?:ss|ß)e|weg|platz"
    rf"|allee|gasse"
    rf"|straat|laan|gracht|gatan|vägen|vej|gade|veien|katu)) {_NUMBER}\b(?:, \d{{4,5}} {_WORD})?"
    rf"|\b{_NUMBER},? (?:rue|avenue|boulevard|chemin|quai)(?: (?:de|du|des|la|le)\b){{0,2}} {_WORD}(?-i: [A-Z]{_WORD})?"
    rf"|\b(?:(?-i:Via)|viale|piazza|calle|avenida|rua|ulica|ul\.)(?: {_WORD}){{1,4}},? {_NUMBER}\b"
    rf"|\bp\.? ?o\.? box \d{{1,6}}|\b{_FLAT}|\b(?:zip|postal|post) ?(?:code)?(?: is|:)? \d{{4,6}}\b"
    r"|\b(?-i:[A-Z]{1,2}\d[A-Z\d]? \d(?![AP]M)[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b",
    re.IGNORECASE,
)
_PLACE = rf"(?:(?![的了是在到去从给我你他她们这那址寄送住搬])[{HAN}])"
_CHINESE = re.compile(
    rf"(?:{_PLACE}{{2,14}}(?:路|街|大道|巷|胡同) ?[\d一二三四五六七八九十百]{{1,5}} ?[号弄]院?|{_PLACE}{{2,10}}"
    rf"(?:小区|大厦|花园|公寓)(?=[\dA-Z]))"
    r"(?:[\dA-Z一二三四五六七八九十]{1,5}(?:号楼|单元|[号栋幢座楼层室])){0,5}"
)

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


def streets(text: str) -> Iterator[Span]:
    yield from (Span(*match.span(), "address") for match in _ENGLISH.finditer(text) if _names_a_street(match))
    yield from matches(_OTHER, text, "address")
    yield from matches(_CHINESE, text, "address")


def _names_a_street(match: re.Match[str]) -> bool:
    """Not "2 cars on the road" or "3 hour drive"."""
    kinds = {kind_of(folded(word)) for word in match["name"].replace(".", "").split() if len(word) > 1}
    if match["name"].istitle():
        return True
    units = re.match(r"(?:min|minute|hour|hr|day|mile|km|[ap]m)s?\b", match["name"])
    return not units and Kind.GRAMMAR not in kinds and not (match["weak"] and kinds <= {Kind.COMMON, Kind.PUBLIC})


def web(text: str) -> Iterator[Span]:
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
