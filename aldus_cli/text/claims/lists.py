"""The word lists and patterns of this package, each loaded when it is first needed."""

import re
import unicodedata
from functools import cache
from pathlib import Path

_LONGEST_TEXT = 600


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
