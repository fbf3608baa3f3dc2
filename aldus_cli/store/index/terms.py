"""A text as the terms that the index holds. A term has no ASCII in it but letters and digits, so it is never syntax."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from aldus_cli.text.stems import stem

_LONGEST_TERM = 64
# Thai, Lao, kana, Han and Hangul, where spaces do not mark off words.
_UNSPACED = ((0xE00, 0xEFF), (0x3040, 0x30FF), (0x3400, 0x9FFF), (0xAC00, 0xD7AF), (0xF900, 0xFAFF), (0x20000, 0x323AF))
_PLAIN = {**dict.fromkeys(range(0x300, 0x370)), **str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})}
_CLITICS = ("'s", "'m", "'re", "'ve", "'ll", "'d")
_SHAPES = re.compile(r"w[wm]*(?:'w[wm]*)*|u+|s")


class Token(NamedTuple):
    term: str
    start: int
    end: int


class _Classes(dict[int, str]):
    """Each character as a word's letter, a mark on one, an unspaced letter, a symbol, an apostrophe or a gap."""

    def __missing__(self, code: int) -> str:
        category = unicodedata.category(chr(code))
        if category[0] in "LM" and any(first <= code <= last for first, last in _UNSPACED):
            self[code] = "u"
        else:
            self[code] = "s" if category == "So" else {"L": "w", "N": "w", "M": "m"}.get(category[0], " ")
        return self[code]


_CLASSES = _Classes(dict.fromkeys(map(ord, "'’"), "'"))


def runs(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each word starts and ends, and whether it is a run of an unspaced script."""
    for match in _SHAPES.finditer(text.translate(_CLASSES)):
        yield match.start(), match.end(), match[0][0] == "u"


def tokens(text: str) -> Iterator[Token]:
    """An unspaced run gives every character and every pair, which finds any word in it without a dictionary."""
    for start, end, is_unspaced in runs(text):
        if is_unspaced:
            spans = ((at, at + size) for at in range(start, end) for size in (1, 2) if at + size <= end)
            yield from (Token(text[first:last], first, last) for first, last in spans)
        elif found := term(text[start:end]):
            yield Token(found, start, end)


def joined(text: str) -> str:
    return " ".join(token.term for token in tokens(text))


@lru_cache(maxsize=65536)
def term(word: str) -> str:
    return stem(folded(word))


def folded(word: str) -> str:
    """In lower case, without accents, apostrophes or what an apostrophe joins on."""
    word = unicodedata.normalize("NFKD", word[:_LONGEST_TERM]).casefold().translate(_PLAIN).replace("’", "'")
    word = next((word.removesuffix(clitic) for clitic in _CLITICS if word.endswith(clitic)), word)
    return "".join(character for character in word if character.isalnum() or not character.isascii())
