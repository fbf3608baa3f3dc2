"""The words of a text outside Chinese, each with what its spelling and place say about it."""

import re
from typing import NamedTuple

from aldus_cli.text import lexicon
from aldus_cli.text.masking.spans import HAN, LETTER
from aldus_cli.text.masking.vocabulary import Kind, folded, kind_of

_WORD = re.compile(rf"((?:\b[OoDd]['’](?={LETTER}{{3}}))?{LETTER}+)(['’](?:s|t|d|m|ll|re|ve)\b)?", re.IGNORECASE)
_INSIDE_SENTENCE = re.compile(rf"[\w,;&\0{HAN}][ \t]{{0,2}}\(?\Z")
_ABBREVIATED = frozenset("mr mrs ms mx dr prof".split())
_NEAR = (" ", "  ", "\xa0", ", ")


class Token(NamedTuple):
    word: str  # folded
    start: int
    end: int
    kind: Kind
    capital: bool
    shouted: bool
    marked: bool  # has a capital that neither the start of a sentence nor a heading explains
    possessive: bool
    joined: bool  # could be of one name with the word before
    before: str
    after: str

    @property
    def is_initial(self) -> bool:
        return len(self.word) == 1 and (self.capital or self.word not in "aiw") and self.word != "i"

    @property
    def is_verb(self) -> bool:
        return lexicon.english(self.word).is_verb


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for line in re.finditer(r"[^\n]+", text):
        words = list(_WORD.finditer(text, *line.span()))
        heading = len(words) > 2 and all(word[0][0].isupper() or len(word[0]) < 4 for word in words)
        heading = heading and sum(word[0][0].isupper() for word in words) > max(2, len(words) * 0.7)
        for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
            found.append(_token(text, before, word, after, heading))
    return found


def _token(
    text: str, before: re.Match[str] | None, match: re.Match[str], after: re.Match[str] | None, heading: bool
) -> Token:
    (start, end), written, word = match.span(1), match[1], folded(match[1])
    capital, shouted = written[0].isupper(), len(written) > 1 and written.isupper()
    inside = bool(before and _INSIDE_SENTENCE.search(text, max(0, start - 4), start))
    gap = _gap(text, before, start)
    return Token(
        word,
        start,
        end,
        _kind(text, match, word),
        capital,
        shouted,
        marked=capital and inside and not shouted and not heading,
        possessive=(match[2] or "")[1:] in ("s", "S"),
        joined=gap in (" ", "\xa0", "-", " & ") and not (before and before[2]),
        before=before[1].lower() if before and gap in _NEAR else "",
        after=after[1].lower() if after and text[match.end() : after.start()] == " " else "",
    )


def _gap(text: str, before: re.Match[str] | None, start: int) -> str:
    """The full stop of an initial or a title ends nothing."""
    if not before:
        return ""
    gap = text[before.end() : start]
    return " " if gap in (".", ". ") and (len(before[0]) == 1 or before[0].lower() in _ABBREVIATED) else gap


def _kind(text: str, match: re.Match[str], word: str) -> Kind:
    if (match[2] or "")[1:].lower() == "t" or not word:
        return Kind.GRAMMAR
    kind, edges = kind_of(word), text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]
    is_code = any(edge.isdigit() or edge in "_`=" for edge in edges) or not re.search(r"[^b-df-hj-np-tv-xz]", word)
    return Kind.PUBLIC if is_code and kind in (Kind.UNKNOWN, Kind.RARE, Kind.COMMON) else kind
