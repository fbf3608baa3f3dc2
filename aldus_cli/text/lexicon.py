"""Word classes, from data/lexicon-*.txt."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from aldus_cli.text import stems

DATA = Path(__file__).parent / "data"
PEOPLE = frozenset({"kin", "service", "role", "party"})
THINGS = PEOPLE | frozenset("pet gathering paper chore food goods place pastime metric widget".split())
TASK_VERBS = frozenset({"verb", "verb-noun"})


class Entry(NamedTuple):
    base: str
    classes: tuple[str, ...]
    ending: str = ""  # "s", "ed" or "ing"

    @property
    def is_verb(self) -> bool:
        return any(name.startswith("verb") for name in self.classes)


class Table:
    def __init__(self, content: str, irregular: dict[str, str]) -> None:
        sections = (section.partition("]") for section in content.split("\n[")[1:])
        self._classes = {name: frozenset(listed.split()) for name, _, listed in sections}
        self._irregular = irregular
        self.words = frozenset(self._irregular).union(*self._classes.values())
        self._entries: dict[str, Entry] = {}

    def get(self, word: str) -> Entry | None:
        if word in self.words and word not in self._entries:
            base = self._irregular.get(word, word)
            classes = tuple(name for name, listed in self._classes.items() if base in listed)
            self._entries[word] = Entry(base, classes or ("verb-event",), "" if base == word else "ed")
        return self._entries.get(word)


@cache
def table(language: str) -> Table:
    content = (DATA / f"lexicon-{language}.txt").read_text(encoding="utf-8")
    return Table(content, stems.PAST if language == "en" else {})


@lru_cache(maxsize=8192)
def english(word: str) -> Entry:
    """A lower-case word. One that is not listed still gets the ending it seems to have."""
    entries = table("en")
    if listed := entries.get(word):
        return listed
    if ending := stems.ending(word):
        for base in stems.bases(word):
            known = entries.get(base)
            if known and not known.ending and (ending == "s" or known.is_verb):
                return Entry(base, known.classes, ending)
        return Entry(word.removesuffix(ending), (), ending)
    root = entries.get(word[2:].lstrip("-")) if word.startswith(("re", "un")) and len(word) > 5 else None
    return Entry(word, ("verb",) if root and root.is_verb and not root.ending else ())
