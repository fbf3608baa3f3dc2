"""A small chart parser: a lexicon of phrases, and rules that combine what stands side by side.

A pattern is a row of items. `on|at` is any of those words, with `_` for a space; `DAY` is a symbol,
whose value reaches the rule's function as the argument `day` (`DAY:last` renames it); `?` makes an
item optional. The function returns the meaning, or None if the words only look alike.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from threading import Lock
from typing import Any

from aldus_cli.text.dates.values import Context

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
