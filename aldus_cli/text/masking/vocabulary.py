"""How much a word, taken alone, looks like a name."""

import gzip
import json
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

from aldus_cli.text import lexicon

_DATA = Path(__file__).parent / "data"
_UNSEEN = 50  # the count that the dictionary gives a word which its corpus lacks
_FREQUENT = 5000
_LONGEST_WORD = 30
_DERIVED = re.compile(
    r"..(?:ing|ed|ly|tions?|sions?|ments?|ness|ity|ities|ous|ful|less|[ai]ble|ive|ism|ists?|ical|[ae]nces?|ship|ogy)$"
)
_PREFIXES = ("re", "un", "de", "pre", "non", "sub", "mis", "multi", "auto", "micro", "anti", "co")
_ENDINGS = ("s", "es", "ed", "d", "ing", "able", "ly")
_BRITISH = (("our", "or"), ("is", "iz"), ("ys", "yz"), ("tre", "ter"), ("ence", "ense"), ("ll", "l"), ("mme", "m"))
_GRAMMAR = frozenset(
    "determiner possessive object subject someone be was have do modal not preposition particle conjunction question "
    "frequency degree hedge aspect interjection polite".split()
)


class Kind(Enum):
    GRAMMAR = auto()  # the, with, is
    PUBLIC = auto()  # takes a capital and tells nothing: Friday, French, Python
    COMMON = auto()
    RARE = auto()  # in the dictionary, which has surnames too, and with no sign of being a plain word
    ALSO_NAME = auto()  # mark, rose, will
    UNKNOWN = auto()
    NAME = auto()
    BRAND = auto()


@cache
def _classes() -> dict[str, frozenset[str]]:
    content = "".join((_DATA / name).read_text(encoding="utf-8") for name in ("words.txt", "chinese.txt"))
    sections = (section.partition("]") for section in content.split("\n[")[1:])
    return {name: frozenset(words.split()) for name, _, words in sections}


def listed(name: str) -> frozenset[str]:
    return _classes()[name]


@cache
def _counts() -> dict[str, int]:
    # Read as data: the library's own loader takes twice as long, to prepare corrections.
    counts: dict[str, int] = json.loads(gzip.decompress((files("spellchecker") / "resources/en.json.gz").read_bytes()))
    return counts


def folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", word).casefold() if not unicodedata.combining(c))


@lru_cache(maxsize=32768)
def kind_of(word: str) -> Kind:
    """The word is folded."""
    for name, kind in (("also-name", Kind.ALSO_NAME), ("name", Kind.NAME), ("brand", Kind.BRAND)):
        if word in listed(name):
            return kind
    if word in listed("public") or word in listed("calendar") or word.removesuffix("s") in listed("calendar"):
        return Kind.PUBLIC
    if entry := lexicon.table("en").get(word):
        return Kind.GRAMMAR if _GRAMMAR.intersection(entry.classes) else Kind.COMMON
    return Kind.COMMON if len(word) > _LONGEST_WORD else _by_dictionary(word)


def is_ordinary(word: str) -> bool:
    return kind_of(word) not in (Kind.UNKNOWN, Kind.NAME, Kind.BRAND, Kind.RARE)


def _by_dictionary(word: str) -> Kind:
    if word in listed("ordinary") or (_count(word) and _inflects(word)):
        return Kind.COMMON
    if _count(word) > _UNSEEN:
        return Kind.COMMON if _is_plural(word) else Kind.RARE
    if any(_is_root(root) for root in _roots(word)):
        return Kind.COMMON
    return Kind.RARE if _count(word) or _is_compound(word) or _is_typo(word) else Kind.UNKNOWN


def _count(word: str) -> int:
    return _counts().get(word, 0)


def _inflects(word: str) -> bool:
    stem = word.removesuffix("e")
    forms = (f"{stem}ing", f"{word}{word[-1]}ing", f"{word}ly", f"{word}s", f"{word}es", f"{word[:-1]}ies")
    return _count(word) > _FREQUENT or bool(_DERIVED.search(word)) or any(_count(form) > _UNSEEN for form in forms)


def _is_plural(word: str) -> bool:
    singulars = (
        (word[:-1], re.sub(r"(?<=[sxzho])es$", "", word), word.removesuffix("ies") + "y") if word.endswith("s") else ()
    )
    return any(one != word and _count(one) > _UNSEEN and one not in listed("name") for one in singulars)


def _is_root(word: str) -> bool:
    return word in listed("ordinary") or (_count(word) > 4 * _UNSEEN and word not in listed("name") and _inflects(word))


def _roots(word: str) -> Iterator[str]:
    stems = [word, *(word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending))]
    yield from (stem for stem in stems[1:] if len(stem) > 3 or stem in listed("ordinary"))
    for stem in stems:
        if "is" in stem[4:]:
            yield "ize".join(stem.removesuffix("e").rsplit("is", 1))
        yield from (stem[len(start) :] for start in _PREFIXES if stem.startswith(start) and len(stem) > len(start) + 3)
    if len(word) > 5:
        yield from (american.join(word.rsplit(british, 1)) for british, american in _BRITISH if british in word)


def _is_compound(word: str) -> bool:
    halves = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 2))
    return len(word) > 6 and any(min(_count(left), _count(right)) > _FREQUENT for left, right in halves)


def _is_typo(word: str) -> bool:
    """Two letters swapped, or one left out. A wrong letter is not allowed for: that is how names differ from words."""
    if len(word) < 5 or not word.isascii() or len(word) > 12:
        return False
    swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1))
    filled = (word[:at] + letter + word[at:] for at in range(1, len(word)) for letter in ("c", "e", "i", word[at]))
    return any(_count(meant) > 1000 and meant not in listed("name") for meant in (*swapped, *filled))
