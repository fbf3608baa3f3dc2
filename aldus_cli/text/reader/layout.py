"""The layout of a text: paragraphs, list items, the headings over them, and sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.words import Word, is_han

_BULLET = (
    r"[ \t]*(?:(?:[-*+–—][ \t]+|[•·▪◦●][ \t]*|[-*](?=[^\W\d]{2})"
    r"|\(?\d{1,3}[.)][ \t]+|\d{1,3}[、）]|\d{1,3}\.(?=[^\x00-\x7f]))"
    r"(?P<box>\[[ xX]?\][ \t]*)?|(?P<bare>\[[ xX]?\][ \t]+|[☐☑✓✔][ \t]*))"
)
_INLINE_NUMBER = re.compile(r"(?<![^\s,;，；:：])\(?(\d{1,2})(?:[.)] |[、）])")
_WRAPPED_AT = 55
_LONGEST_HEADING = 40

_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st sr jr vs etc e.g i.e approx no nr inc ltd co dept apt rd ave mt fig vol ch pp ref incl est
    appt acct govt misc attn""".split()
)
_CLOSERS = {"(": ")", "[": "]", '"': '"', "《": "》", "「": "」", "`": "`"}
_LONGEST_QUOTE = 40


class Block(NamedTuple):
    start: int
    end: int
    listed: bool = False  # it has a bullet or a number
    ticked: bool | None = None  # its checkbox, if it has one
    heading: tuple[int, int] | None = None


def blocks(text: str, start: int = 0) -> list[Block]:
    lines = list(_lines(text, start))
    if len(lines) == 1:
        lines = _numbered_inline(text, lines[0])
    result: list[Block] = []
    heading = None
    for index, line in enumerate(lines):
        if index and (_gap_before(text, lines, index) or (lines[index - 1].listed and not line.listed)):
            heading = heading if heading and heading[1] == lines[index - 1].end else None
        if index + 1 < len(lines) and _heads(text, line, lines[index + 1], is_first=not index):
            heading = (line.start, line.end)
        else:
            result.append(line._replace(heading=heading))
    return result


def is_list(found: list[Block]) -> bool:
    return sum(block.listed for block in found) > 1


def _lines(text: str, start: int) -> Iterator[Block]:
    """Lines with something on them. One that merely wraps is joined to the line above."""
    held: Block | None = None
    width = 0
    for found in re.compile(r"[^\r\n]+").finditer(text, start):
        line = _line(text, *found.span())
        if line and held and _continues(text, held, line, width):
            held = held._replace(end=line.end)
        elif line:
            yield from [held] if held else []
            held = line
        width = len(found[0])
    yield from [held] if held else []


def _line(text: str, start: int, end: int) -> Block | None:
    bullet = None if text[start].isalpha() else re.compile(_BULLET).match(text, start, end)
    if bullet and not text[bullet.end() : end].strip():
        bullet = None
    start = bullet.end() if bullet else start
    content = text[start:end]
    if not content.strip():
        return None
    box = bullet and (bullet["box"] or bullet["bare"])
    ticked = any(sign in box for sign in "xX☑✓✔") if box else None
    return Block(end - len(content.lstrip()), start + len(content.rstrip()), bool(bullet), ticked)


def _continues(text: str, held: Block, line: Block, width: int) -> bool:
    gap = text[held.end : line.start]
    if line.listed or gap.count("\n") > 1:
        return False
    if held.listed:
        return gap.endswith(("  ", "\t"))
    return width >= _WRAPPED_AT and text[held.end - 1] not in ".!?:。！？：" and text[line.start].islower()


def _gap_before(text: str, lines: list[Block], index: int) -> bool:
    return text.count("\n", lines[index - 1].end, lines[index].start) > 1


def _heads(text: str, line: Block, following: Block, *, is_first: bool) -> bool:
    is_title = is_first and following.listed and not line.listed and len(text[line.start : line.end][:99].split()) <= 3
    return (is_title or _is_heading(text, line)) and not _is_heading(text, following)


def _is_heading(text: str, line: Block) -> bool:
    if line.listed or line.end - line.start > _LONGEST_HEADING:
        return False
    return text[line.end - 1] in ":：" or bool(re.match("#{1,6} ", text[line.start : line.end]))


def _numbered_inline(text: str, line: Block) -> list[Block]:
    """ "1. this 2. that" on one line, counting up from one."""
    numbers = list(_INLINE_NUMBER.finditer(text, 0, line.end))
    if len(numbers) < 2 or [int(number[1]) for number in numbers] != list(range(1, len(numbers) + 1)):
        return [line]
    ends = [*(number.start() for number in numbers[1:]), line.end]
    items = [_line(text, number.end(), end) for number, end in zip(numbers, ends, strict=True)]
    lead = _line(text, line.start, max(numbers[0].start(), line.start))
    return [*filter(None, [lead]), *(item._replace(listed=True) for item in items if item)]


def sentences(passage: Passage) -> list[Passage]:
    found, source = passage.words, passage.source
    inner = (index for index in outside_quotes(found) if 0 < index < len(found) - 1)
    cuts = [found[index].end for index in inner if _ends_sentence(source, *found[index - 1 : index + 2])]
    # In "at 3 p.m. Then…", the time has swallowed the full stop.
    cuts += [
        a.end for a, b in pairwise(found) if a.tag == "time" and source[a.end - 1] == "." and source[b.start].isupper()
    ]
    edges = [passage.start, *sorted(_past_marks(passage, cut) for cut in cuts), passage.end]
    return [passage.between(start, end) for start, end in pairwise(edges) if start < end]


def outside_quotes(found: Sequence[Word]) -> Iterator[int]:
    """The places of the words that are not inside brackets or quotation marks."""
    index = 0
    while index < len(found):
        closer = _CLOSERS.get(found[index].text)
        ahead = [word.text for word in found[index + 1 : index + _LONGEST_QUOTE]] if closer else []
        if closer in ahead:
            index += ahead.index(closer) + 1
        else:
            yield index
        index += 1


def _ends_sentence(source: str, before: Word, stop: Word, after: Word) -> bool:
    if stop.text not in (".", "!", "?", ";") or after.text in (".", "!", "?", ")"):
        return False
    if after.start == stop.end and source[stop.start].isascii() and not is_han(after.text[0]):
        return False
    is_initial = len(before.text) == 1 and before.text.isascii() and before.text.isalpha()
    return source[stop.start] != "." or not (is_initial or before.text in _ABBREVIATIONS)


def _past_marks(passage: Passage, position: int) -> int:
    """Marks typed after a full stop belong to the sentence that it ends."""
    for mark in passage.between(position, min(position + 300, passage.end)).marks if passage.marks else ():
        if passage.source[position : mark.start].strip():
            break
        position = mark.end
    return position
