"""This package's word lists: which words mean the same, which compete, and which cover others."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from aldus_cli.text import lexicon, stems

_LONGEST_TEXT = 600

Words = tuple[str, ...]


@cache
def sections(name: str) -> dict[str, list[str]]:
    """The lines under each `[heading]` of data/NAME.txt. An indented line continues the one above."""
    content = (Path(__file__).parent / "data" / f"{name}.txt").read_text(encoding="utf-8")
    parts = pattern(r"\n\[([a-z-]+)\](?=\n)").split(content.replace("\n  ", " "))
    bodies = ([line for line in body.splitlines() if line and line[0] != "#"] for body in parts[2::2])
    return dict(zip(parts[1::2], bodies, strict=True))


@cache
def listed(name: str, heading: str) -> frozenset[str]:
    return frozenset(word for line in sections(name)[heading] for word in line.split())


@cache
def pattern(source: str) -> re.Pattern[str]:
    # ASCII, so that a Chinese character beside an English word is a word boundary.
    return re.compile(source, re.ASCII)


def plain(text: str) -> str:
    """The opening of a text, with half-width punctuation, single spaces and simplified characters."""
    opening = text[:_LONGEST_TEXT].replace("\n", ". ")
    if not opening.isascii():
        opening = unicodedata.normalize("NFKC", opening).translate(_simplified())
    return " ".join(opening.split())


def is_whole(text: str) -> bool:
    return len(text) <= _LONGEST_TEXT


@cache
def _simplified() -> dict[int, str]:
    pairs = listed("characters", "simplified") | {"’'", "‘'", '“"', '”"', "–-", "。;"}
    return {ord(pair[0]): pair[1] for pair in pairs}


class Kind(NamedTuple):
    """Values that compete, such as aisle and window."""

    rivalry: str  # "opposite", "contrast", "choice", "taste" or "calendar"
    implied: frozenset[str]  # "seat" adds nothing to "aisle"
    members: frozenset[str]


def _lines(name: str, heading: str) -> Iterator[tuple[list[str], list[str]]]:
    for line in sections(name)[heading]:
        left, _, right = line.partition(":")
        yield left.split(), right.split()


def _spelled(phrase: str) -> Words:
    return tuple(phrase.split("_")) if phrase.isascii() else tuple(phrase)


@cache
def readings() -> dict[Words, Words]:
    """The terms that each listed phrase is read as."""
    found: dict[Words, Words] = {}
    members = [member for heading in sections("kinds") for _, line in _lines("kinds", heading) for member in line]
    others = [word for heading in sections("words") if heading != "phrases" for word in listed("words", heading)]
    for member in (*members, *others):
        ways = member.split("=")
        found.update({_spelled(way): (ways[0],) for way in ways if len(ways) > 1 or _spelled(way) not in found})
    for name in ("words", "marks"):
        found.update({_spelled(way): tuple(terms) for terms, ways in _lines(name, "phrases") for way in ways})
    return found


@cache
def longest() -> dict[str, int]:
    """How long a phrase can be, by its first word."""
    return {phrase[0]: len(phrase) for phrase in sorted(readings(), key=len)}


@cache
def _kinds() -> dict[str, list[Kind]]:
    found: dict[str, list[Kind]] = {}
    for rivalry in ("opposite", "contrast", "choice", "taste", "calendar"):
        for implied, members in _lines("kinds", rivalry):
            kind = Kind(rivalry, frozenset(implied), frozenset(member.partition("=")[0] for member in members))
            for member in kind.members:
                found.setdefault(member, []).append(kind)
    return found


def kinds(term: str) -> list[Kind]:
    return _kinds().get(term, [])


@cache
def _table(name: str, heading: str) -> dict[str, frozenset[str]]:
    return {left[0]: frozenset(way.partition("=")[0] for way in right) for left, right in _lines(name, heading)}


def covered(term: str) -> frozenset[str]:
    """The term and all that it covers: "seafood" covers "salmon"."""
    return frozenset({term}).union(*map(covered, _table("kinds", "within").get(term, ())))


@lru_cache(maxsize=1024)
def ruled_out(term: str) -> frozenset[str]:
    return frozenset().union(*map(covered, _table("kinds", "rules-out").get(term, ())))


@cache
def _cities() -> dict[str, str]:
    return {city: region for region, cities in _table("kinds", "places").items() for city in cities}


def regions(place: str) -> tuple[str, ...]:
    """The regions that a known place lies in, the nearest first."""
    region = _cities().get(place)
    return (region, *regions(region)) if region else ()


def is_region(place: str) -> bool:
    return place in _table("kinds", "places")


def is_known(word: str) -> bool:
    return (word,) in readings() or word in lexicon.table("en").words


@lru_cache(maxsize=16384)
def lemma(word: str) -> str:
    """A known word's dictionary form; any other loses its ending, so that its forms still agree."""
    if not word.isascii() or not word.isalpha() or (word,) in readings():
        return word
    base = stems.base(word, lambda form: (form,) in readings(), is_known)
    if not is_known(base):
        return stems.without_e(base)
    return lexicon.english(word).base if base == word else base
