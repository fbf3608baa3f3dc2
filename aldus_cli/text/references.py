"""How well a few typed words name a title, as "tax return" names "File the tax return".

A command acts on the match, so the start of a word or a slip of the keys is only ever near: "tax" is not "taxi".
"""

import re
import unicodedata
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from aldus_cli.text.lexicon import THINGS
from aldus_cli.text.sameness import is_swapped, spellings, term
from aldus_cli.text.stems import bases, ending, without_e
from aldus_cli.text.words import Word, is_han, words

# Unlike "on" or "off", these can be missing from a title that is still the one meant.
_SMALL = frozenset("a an the my our 's to for of about with and 的 了 给 跟 和 把 个 去 一下".split())
_JOINERS = re.compile(r"(?<=[^\W\d_])[-/_.@:](?=\w)|(?<=\w)[-/_@](?=\w)")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_LONGEST_TITLE = 500


class Naming(IntEnum):
    NONE = 0
    NEAR = 1
    SYNONYMS = 2
    WORDS = 3
    WHOLE = 4


class _Part(NamedTuple):
    text: str
    forms: frozenset[str]
    term: str
    is_loose: bool = False  # Chinese characters between which a few others may stand, as in 报个税

    def is_in(self, text: str, held: set[str]) -> bool:
        if self.is_loose:
            return bool(re.search(".{0,3}".join(self.text), text))
        return self.text in text if is_han(self.text) else not self.forms.isdisjoint(held)


class Reference:
    def __init__(self, typed: str) -> None:
        self._typed = _JOINERS.sub(" ", _folded(typed))
        found = _words(self._typed)
        self._whole = _forms(found)
        # The "a" of "plan a" is no article.
        kept = [word for word in found if word.text not in _SMALL or (word is found[-1] and word.text in ("a", "an"))]
        self._parts = _parts(kept or found)
        self._signs = [re.compile("|".join(map(re.escape, _signs(part, self._typed)))) for part in self._parts]

    def __bool__(self) -> bool:
        return bool(self._parts)

    def naming(self, title: str) -> Naming:
        text = _folded(title[:_LONGEST_TITLE])
        # Most titles are ruled out before they are cut into words.
        if not all(sign.search(text) for sign in self._signs):
            return Naming.NONE
        text = _JOINERS.sub(" ", text)
        found = _words(text)
        forms = _forms(found)
        if forms == self._whole:
            return Naming.WHOLE
        held = {form for word in found for form in _readings(word)}
        missing = [part for part in self._parts if not part.is_in(text, held)]
        if missing and not {part.term for part in missing} <= set(map(term, found)):
            return Naming.NEAR if all(part.text in text for part in missing) else Naming.NONE
        # Alone, "book" must not name "Schedule the service".
        if (missing and len(self._parts) == 1) or is_swapped(self._typed, text):
            return Naming.NEAR
        return Naming.SYNONYMS if missing else Naming.WORDS

    def best(self, titles: dict[int, str]) -> list[int]:
        """The keys of those that it names best, and well enough to act on."""
        named = {key: self.naming(title) for key, title in titles.items()}
        best = max([Naming.SYNONYMS, *named.values()])
        return [key for key in named if named[key] == best]

    def nearest(self, titles: dict[int, str]) -> list[int]:
        """Those that hold most of the words, or words that are spelled much like them."""
        from difflib import get_close_matches

        if near := [key for key, title in titles.items() if self.naming(title)]:
            return near
        texts = {key: _folded(title[:_LONGEST_TITLE]) for key, title in titles.items()}
        known = set(re.findall(r"\w+", " ".join(texts.values())))
        signs = []
        for part in self._parts:
            alike = [word for word in known if word[0] == part.text[0] or word[1:] == part.text[1:]]
            spelled = (part.text, *get_close_matches(part.text, alike, 3, 0.8))
            signs.append(re.compile("|".join(("" if is_han(one) else r"\b") + re.escape(one) for one in spelled)))
        held = {key: sum(bool(sign.search(text)) for sign in signs) for key, text in texts.items()}
        best = max([(len(signs) + 1) // 2, *held.values()])
        return [key for key in held if held[key] == best]


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def _words(text: str) -> list[Word]:
    return [word for word in words(text) if not word.is_punctuation or unicodedata.category(word.text[0]) == "So"]


def _form(word: Word) -> str:
    return without_e(word.entry.base or word.text)


def _readings(word: Word) -> frozenset[str]:
    """The lexicon lists "taxes" as a word of its own."""
    is_plural = word.tag in THINGS and ending(word.text) == "s" and word.text != "news"
    return frozenset({word.text, _form(word), *(bases(word.text) if is_plural else ())})


def _forms(found: list[Word]) -> list[str]:
    return [_form(word) for word in found if word.text != "the"]


def _parts(found: list[Word]) -> list[_Part]:
    """Chinese characters that stand alone are taken to make one together."""
    parts: list[_Part] = []
    for is_single, run in groupby(found, lambda word: is_han(word.text) and len(word.text) == 1):
        last = None
        for word in run:
            if is_single and last == word.start:
                joined = parts.pop().text + word.text
                parts.append(_Part(joined, frozenset(), joined, is_loose=True))
            else:
                parts.append(_Part(word.text, _readings(word), term(word)))
            last = word.end
    return parts


def _signs(part: _Part, typed: str) -> set[str]:
    """Letters, one of which a title holds if it has the word in any form. A contraction is spelled unlike its words."""
    if part.text not in typed:
        return {""}
    return {part.text[0]} if part.is_loose else {sign for form in (part.term, *part.forms) for sign in spellings(form)}
