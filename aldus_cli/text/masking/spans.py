"""What can be masked, and from which level."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

LEVELS = {
    **dict.fromkeys(("email", "phone", "url", "ip", "card", "account", "id", "number", "code", "secret"), 1),
    **dict.fromkeys(("person", "money"), 2),
    **dict.fromkeys(("project", "organisation", "address"), 3),
}
HAN = "\u3400-\u9fff"
LETTER = rf"(?:[^\W\d_{HAN}]|[\u0300-\u036f\u0900-\u0963])"  # with the marks that combine with one


class Name(NamedTuple):
    type: str  # "person", "organisation" or "project"
    value: str


class Span(NamedTuple):
    start: int
    end: int
    type: str


def matches(pattern: re.Pattern[str], text: str, type: str) -> Iterator[Span]:
    """Where the pattern has a group named `it`, the rest of the match is only a cue."""
    group = "it" if "it" in pattern.groupindex else 0
    return (Span(*match.span(group), type) for match in pattern.finditer(text))


def merged(spans: Iterable[Span]) -> list[Span]:
    """Spans that overlap become one, so that no end of either shows. The first and longest gives the type."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
        elif span.end > kept[-1].end:
            kept[-1] = kept[-1]._replace(end=span.end)
    return kept


def blanked(text: str, spans: Iterable[Span]) -> str:
    """The text at the same length, with the spans hidden from later rules."""
    pieces, position = [], 0
    for start, end, _ in merged(spans):
        pieces += [text[position:start], "\0" * (end - start)]
        position = end
    return "".join(pieces) + text[position:]
