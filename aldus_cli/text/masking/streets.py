"""Street addresses and postcodes."""

import re
from collections.abc import Iterator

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


def spans(text: str) -> Iterator[Span]:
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
