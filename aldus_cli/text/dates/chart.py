"""A text's tokens, and a small chart parser over them: a lexicon of phrases, and rules that combine neighbours.

A pattern is a row of items. `on|at` is any of those words, with `_` for a space; `DAY` is a symbol,
whose value reaches the rule's function as the argument `day` (`DAY:last` renames it); `?` makes an
item optional. The function returns the meaning, or None if the words only look alike.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from threading import Lock
from typing import Any

from aldus_cli.text.dates.values import Context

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

Meaning = Callable[..., object]
Entry = tuple[str, int, Any]  # a symbol, where it stops, its value
Column = dict[str, list[tuple[int, Any]]]  # all that starts at one word

# These two bounds keep the work for each word constant, and so the whole linear.
_LONGEST = 80
_MOST_READINGS = 4
_SKIPPED_IN_PHRASES = frozenset(["'s", "'", ".", "-"])
_SORTING = Lock()

# What a rule makes, its function, its items, and the names of those that are matched so far.
_Rule = tuple[str, Meaning, list[str], tuple[str, ...]]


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


class _Node:
    """Where the rules that begin alike part. It sorts them on its first use, as most texts reach few nodes."""

    __slots__ = ("ends", "next", "waiting")

    def __init__(self) -> None:
        self.waiting: list[_Rule] = []
        self.next: dict[str, _Node] = {}
        self.ends: list[tuple[str, Meaning, tuple[str, ...]]] = []

    def sort(self) -> None:
        with _SORTING:
            for rule in self.waiting:
                self._file(*rule)
            self.waiting = []

    def _file(self, symbol: str, meaning: Meaning, items: list[str], names: tuple[str, ...]) -> None:
        for at, item in enumerate(items, 1):
            part, name = _part_and_name(item)
            following = self.next.get(part) or self.next.setdefault(part, _Node())
            following.waiting.append((symbol, meaning, items[at:], (*names, name)))
            if item[-1] != "?":
                return
        self.ends.append((symbol, meaning, names))


@cache
def _part_and_name(item: str) -> tuple[str, str]:
    item = item.removesuffix("?")
    if not "A" <= item[0] <= "Z":
        return item, ""
    symbol, _, name = item.partition(":")
    return symbol, name or symbol.lower()


def _only_value(_: Context, **values: object) -> object:
    return next(iter(values.values()))


class Grammar:
    def __init__(self, space: str) -> None:
        self._space = space
        self._phrases: dict[str, list[tuple[str, object]]] = {}
        self._items: set[str] = set()
        self._root = _Node()

    def define(self, symbol: str, table: Mapping[str, object]) -> None:
        """Each key is one or more phrases, parted by `|`."""
        for phrases, value in table.items():
            for phrase in phrases.replace("_", " ").split("|"):
                self._phrases.setdefault(phrase, []).append((symbol, value))
                if " " in phrase or not self._space:
                    self._note_beginnings(phrase)

    def _note_beginnings(self, phrase: str) -> None:
        while phrase := phrase.rpartition(" ")[0] if self._space else phrase[:-1]:
            if phrase in self._phrases:
                break
            self._phrases[phrase] = []

    def add(self, symbol: str, meaning: Meaning, *patterns: str) -> None:
        for pattern in patterns:
            items = pattern.split()
            self._root.waiting.append((symbol, meaning, items, ()))
            for item in items:
                if item not in self._items:
                    self._note_item(item)

    def _note_item(self, item: str) -> None:
        words = item.removesuffix("?")
        if words not in self._items and not "A" <= item[0] <= "Z":
            self.define(words, {words: True})
        self._items.update((item, words))

    def alias(self, symbol: str, *patterns: str) -> None:
        """Rules that pass on the value of their first symbol."""
        self.add(symbol, _only_value, *patterns)

    def knows(self, word: str) -> bool:
        return word in self._phrases

    def phrases_at(self, words: list[str], at: int, first: str) -> list[Entry]:
        entries: list[Entry] = []
        phrase, stop = first, at + 1
        while (meanings := self._phrases.get(phrase)) is not None:
            entries += [(symbol, stop, value) for symbol, value in meanings]
            if stop < len(words) and words[stop] in _SKIPPED_IN_PHRASES and first[-1].isalpha():
                entries += [(symbol, stop + 1, value) for symbol, value in self._phrases.get(f"{phrase} .", ())]
                stop += 1
            if stop >= len(words):
                break
            phrase, stop = phrase + self._space + words[stop], stop + 1
        return entries

    def parse(self, seeds: Iterable[tuple[int, list[Entry], Context]]) -> Iterator[tuple[int, Column]]:
        """Takes the words from last to first, so that all a rule can go on with is already known."""
        self._root.sort()
        chart: dict[int, Column] = {}
        for at, agenda, context in seeds:
            chart[at] = self._column(agenda, chart, context, at + _LONGEST)
            if len(chart) > _LONGEST:
                del chart[next(iter(chart))]
            yield at, chart[at]

    def _column(self, agenda: list[Entry], chart: dict[int, Column], context: Context, limit: int) -> Column:
        column: Column = {}
        for symbol, stop, value in agenda:
            known = column.get(symbol)
            if known is None:
                column[symbol] = [(stop, value)]
            elif stop <= limit and _is_new(known, stop, value):
                known.append((stop, value))
            else:
                continue
            if node := self._root.next.get(symbol):
                _advance(node, stop, (value,), chart, context, agenda)
        return column


def _is_new(known: list[tuple[int, Any]], stop: int, value: object) -> bool:
    rivals = [rival for end, rival in known if end == stop]
    return len(rivals) < _MOST_READINGS and value not in rivals


def _advance(
    node: _Node, stop: int, values: tuple[object, ...], chart: dict[int, Column], context: Context, agenda: list[Entry]
) -> None:
    if node.waiting:
        node.sort()
    for symbol, meaning, names in node.ends:
        try:
            value = meaning(context, **{name: value for name, value in zip(names, values, strict=True) if name})
        except (ValueError, OverflowError):  # beyond the calendar's years
            continue
        if value is not None:
            agenda.append((symbol, stop, value))
    if node.next and (column := chart.get(stop)):
        for symbol, entries in column.items():
            if following := node.next.get(symbol):
                for end, value in entries:
                    _advance(following, end, (*values, value), chart, context, agenda)
