"""Cuts a text into numbers, Latin words and single other characters, and remembers where each stood."""

import re

_PLAIN = {0xFF01 + n: 0x21 + n for n in range(94)} | str.maketrans("’‘–—‑−〜", "''----~")
_TOKEN = re.compile(
    r"""\d{4}-\d\d-\d\d[Tt]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:[Zz]|[+-]\d\d(?::?\d\d)?(?![\d:]))?
    | \d{1,4}-\d\d?-\d{1,4}(?![\d:/])
    | \d{1,3}(?:,\d{3})+(?!\d)
    | \d+(?:[:./]\d+)*
    | [A-Za-zÀ-ÖØ-öø-ɏ]+
    | (?<=[A-Za-z])'[sS]\b
    | [^ \t\r\xa0\u3000]""",
    re.VERBOSE | re.ASCII,
)
_QUOTES = {'"': '"', "“": "”", "`": "`", "《": "》", "「": "」", "『": "』"}
_LONGEST_QUOTE = 24
_MAY_PRECEDE = frozenset("([{\"'“`*,;:!?~@>|\n")
_MAY_FOLLOW = frozenset(")]}\"'”`*,;:!?(|\n") | {"'s"}
_JOINERS = frozenset("-./")


class Tokens:
    """The words of a text in lower case. Positions count words; one out of range is the empty word."""

    def __init__(self, text: str, spelling: dict[int, int] | None = None) -> None:
        self.text = text
        plain = text if text.isascii() else text.translate(_PLAIN | (spelling or {}))
        matches = list(_TOKEN.finditer(plain))
        self.words = [match[0].lower() for match in matches]
        self._spans = [match.span() for match in matches]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def span(self, start: int, stop: int) -> tuple[int, int]:
        return self._spans[start][0], self._spans[stop - 1][1]

    def typed(self, start: int, stop: int) -> str:
        return self.text[slice(*self.span(start, stop))]

    def capital(self, at: int) -> bool:
        return 0 <= at < len(self.words) and self.text[self._spans[at][0]].isupper()

    def glued(self, at: int) -> bool:
        """Whether this word touches the one before it."""
        return 0 < at < len(self.words) and self._spans[at - 1][1] == self._spans[at][0]

    def stands_alone(self, start: int, stop: int) -> bool:
        """False for a piece of something larger: a URL, a file name, `v2`, `#12`, `$5`, `15%`."""
        return self._free(start, start - 1, _MAY_PRECEDE) and self._free(stop, stop, _MAY_FOLLOW)

    def _free(self, edge: int, neighbour: int, allowed: frozenset[str]) -> bool:
        word, step = self[neighbour], 1 if neighbour == edge else -1
        if not self.glued(edge) or word in allowed or word[0] >= "\u2100" or word == "…":
            return True
        beyond = self[neighbour + step]
        return word in _JOINERS and not (self.glued(edge + step) and beyond.isascii() and beyond[0].isalnum())

    def quotations(self) -> dict[int, tuple[int, int]]:
        """For each word between quotation marks, where its quotation starts and stops."""
        quoted: dict[int, tuple[int, int]] = {}
        closed = -1
        for at in [at for at, word in enumerate(self.words) if word in _QUOTES]:
            ahead = self.words[at + 1 : at + _LONGEST_QUOTE]
            if at > closed and (mark := _QUOTES[self.words[at]]) in ahead:
                closed = at + 1 + ahead.index(mark)
                quoted |= dict.fromkeys(range(at + 1, closed), (at + 1, closed))
        return quoted
