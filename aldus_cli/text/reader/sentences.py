"""Where a paragraph falls into sentences."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.words import Word, is_han

_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st sr jr vs etc e.g i.e approx no nr inc ltd co dept apt rd ave mt fig vol ch pp ref incl est
    appt acct govt misc attn""".split()
)
_CLOSERS = {"(": ")", "[": "]", '"': '"', "《": "》", "「": "」", "`": "`"}
_LONGEST_QUOTE = 40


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
