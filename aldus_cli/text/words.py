"""A text as words, in English, Chinese or both, each with its place and what the lexicon knows of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from aldus_cli.text import lexicon
from aldus_cli.text.lexicon import Entry

_LONGEST_CHINESE_WORD = 4
_TOKEN = re.compile(r"https?://\S+|[^\W_]+(?:['’.:/@_-][^\W_]+)*|[-=]>|\.{2,}|\S")
_SPELLED_OUT = {
    "won't": "will not",
    "wont": "will not",
    "can't": "can not",
    "cant": "can not",
    "cannot": "can not",
    "im": "i am",
    "ive": "i have",
    "let's": "let us",
    "lets": "let us",
    "thats": "that is",
    "whats": "what is",
    "gonna": "going to",
    "wanna": "want to",
    "w": "with",
    "w/o": "without",
    "b/c": "because",
    "u": "you",
    **{f"{verb}nt": f"{verb} not" for verb in "do does did is are was were have has could would should".split()},
    **{f"{word}'s": f"{word} is" for word in "it that there here what who he she how where everything nothing".split()},
}
ALSO_NAMES = frozenset("May Will Mark Bill Sue Pat Rob Grant Chase Dawn Hope Joy Frank Drew Nick Ben".split())
_CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "'s"}
_PUNCTUATION = dict(zip("，。！？；：（）、—–&“”‘’", [*",.!?;:(),--", "and", '"', '"', "'", "'"], strict=True))


class Word(NamedTuple):
    text: str  # in lower case, with a contraction spelled out
    start: int
    end: int
    entry: Entry

    @property
    def tag(self) -> str:
        return self.entry.classes[0] if self.entry.classes else ""

    @property
    def is_preposition(self) -> bool:
        """The lexicon takes "Tills" for a plural of "till"."""
        return self.tag == "preposition" and not self.entry.ending

    @property
    def is_punctuation(self) -> bool:
        return not self.text[-1].isalnum() and not self.text.startswith(("<", "http"))


def is_han(word: str) -> bool:
    return "\u3400" <= word[:1] <= "\u9fff"


def has_han(text: str) -> bool:
    return not text.isascii() and any(map(is_han, text))


def words(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    found: list[Word] = []
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        token = match[0]
        if has_han(token):
            found += _mixed(token, match.start())
        else:
            found += _named(_english(token, match.start()), token, found[-1] if found else None)
    return found


def _named(pieces: list[Word], token: str, before: Word | None) -> list[Word]:
    """Inside a sentence, "May" and "Will" are people."""
    if token in ALSO_NAMES and before and not before.is_punctuation:
        return [pieces[0]._replace(entry=Entry(pieces[0].text, ()))]
    return pieces


def _english(token: str, start: int) -> list[Word]:
    lowered = _PUNCTUATION.get(token) or token.lower().replace("’", "'")
    pieces = _SPELLED_OUT.get(lowered, lowered).split() or [lowered]
    if "'" in pieces[0][1:]:
        clitic = next((clitic for clitic in _CLITICS if lowered.endswith(clitic) and lowered != clitic), None)
        pieces = [lowered.removesuffix(clitic), _CLITICS[clitic]] if clitic else pieces
    return [Word(piece, start, start + len(token), lexicon.english(piece)) for piece in pieces]


def _mixed(token: str, start: int) -> Iterator[Word]:
    """Chinese words that the lexicon lists, longest first; any other character stands alone."""
    known, position = lexicon.table("zh"), 0
    while position < len(token):
        end = position + 1
        if is_han(token[position]):
            sizes = range(min(_LONGEST_CHINESE_WORD, len(token) - position), 1, -1)
            end = position + next((size for size in sizes if token[position : position + size] in known.words), 1)
            word = token[position:end]
            yield Word(word, start + position, start + end, known.get(word) or Entry(word, ()))
        else:
            while end < len(token) and not is_han(token[end]):
                end += 1
            yield from _english(token[position:end], start + position)
        position = end
