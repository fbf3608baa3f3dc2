"""The words that tell one title from another, and a quick way to find the titles that are like one."""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

from aldus_cli.text.stems import stem

T = TypeVar("T")

LONGEST = 200  # characters of a title that are read
_ALIKE = 0.5
_MOST_FOR_A_WORD = 12
_PIECE = re.compile(r"[a-z]{2,}|[\u3400-\u9fff]+")
_CHINESE_SMALL = re.compile("一下|[的了给把和跟去个]")
_SMALL = frozenset(
    "the an to for of in on at by with from about and or my our his her their this that next up out re do some".split()
)


def keywords(title: str) -> frozenset[str]:
    """Stems, and for Chinese each pair of characters. Numbers are left out, so chapter 2 is like chapter 3."""
    found: set[str] = set()
    lower = title[:LONGEST].lower()
    for piece in _PIECE.findall(lower if lower.isascii() else _CHINESE_SMALL.sub(" ", lower)):
        if not piece.isascii():
            found.update(piece[at : at + 2] for at in range(max(len(piece) - 1, 1)))
        elif piece not in _SMALL:
            found.add(stem(piece))
    return frozenset(found)


class Examples(Generic[T]):
    """Titles with what is known of each, the latest first. A look-up costs the same however many there are."""

    def __init__(self, examples: Iterable[tuple[str, T]]) -> None:
        self._examples = [(keywords(title), value) for title, value in examples]
        self._with: dict[str, list[int]] = {}
        for number, (words, _) in enumerate(self._examples):
            for word in words:
                if len(holders := self._with.setdefault(word, [])) < _MOST_FOR_A_WORD:
                    holders.append(number)

    def like(self, title: str, least: float = _ALIKE) -> list[T]:
        """Those that share this much of the words of both. The likest come first, and of those the latest."""
        if not self._with:
            return []
        words = keywords(title)
        near = {number for word in words for number in self._with.get(word, ())}
        alike = []
        for number in near:
            other, value = self._examples[number]
            shared = len(words & other)
            if (share := shared / (len(words) + len(other) - shared)) >= least:
                alike.append((-share, number, value))
        return [value for *_, value in sorted(alike)]
