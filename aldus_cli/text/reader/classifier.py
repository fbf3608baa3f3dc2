"""A linear model over a passage's cues, shipped as data/classifier.txt: a heading, then sorted cues and weights.

Changing the cues means training again: see docs/architecture.md.
"""

import math
import mmap
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.model.times import Role, TimeMention
from aldus_cli.text.lexicon import DATA, Entry
from aldus_cli.text.words import Word, is_han

# A sentence shows its type early, and a limit keeps the time per sentence flat.
_MAX_WORDS = 60
_OWN_TAG = {"subject", "be", "have", "do", "modal", "not", "possessive", "conjunction", "limit", "object"}
_FINITE = {"be", "was", "have", "do", "modal"}
_BREAKS = {",", ";", ":", "-", ".", "!", "?", "(", "but", "so", "because"}
_FILLERS = {"ok", "okay", "so", "also", "and", "oh", "well", "hey", "please", "pls", "just", "then", "right", '"'}

LABELS = ("commitment", "decision", "preference", "rule", "fact", "habit", "goal", "thought", "defect")
MODEL = DATA / "classifier.txt"
BIAS = "bias"
SCALE = 100  # weights are stored as whole hundredths
_PAGE = 16384


def with_times(words: Sequence[Word], times: Sequence[TimeMention]) -> list[Word]:
    """Each time expression as one word that names its kind, since which Friday it is says nothing of the type."""
    result: list[Word] = []
    pending = iter(times)
    time = next(pending, None)
    for word in words:
        while time and time.span[1] <= word.start:
            time = next(pending, None)
        if time is None or word.end <= time.span[0]:
            result.append(word)
        elif not result or (result[-1].start, result[-1].end) != time.span or result[-1].tag != "time":
            name = f"<{_kind(time)}>"
            result.append(Word(name, *time.span, Entry(name, ("time",))))
    return result


def features(words: Sequence[Word]) -> set[str]:
    """`words` come from `with_times`."""
    words = [word for word in words[:_MAX_WORDS] if word.text != "."]
    if not words:
        return set()
    names = ["^", *(_name(word) for word in words), "$"]
    tags = ["^", *(_tag(word) for word in words), "$"]
    found = {f"w {name}" for name in names[1:-1]}
    found.update(f"b {a} {b}" for a, b in pairwise(names))
    found.update(f"t {a} {b}" for a, b in pairwise(tags))
    found.update(f"t {a} {b} {c}" for a, b, c in zip(tags, tags[1:], tags[2:], strict=False))
    found.update(f"c {name}{word.entry.ending}" for word in words for name in word.entry.classes)
    found.update(f"l {word.entry.base}" for word in words if word.entry.classes and word.entry.is_verb)
    found.update(_openings(words))
    found.update(_shape(words))
    found.update(_characters(words))
    return found


def _kind(time: TimeMention) -> str:
    if time.repeat:
        return "repeat"
    if time.role != Role.WINDOW:
        return time.role.value
    if isinstance(time.start, datetime) and time.end is None:
        return "clock"
    # "This morning" and "today" tell of what happened as often as of what is planned.
    near = any(word in time.text.lower() for word in ("today", "this", "tonight", "now", "今", "这", "本", "這"))
    return "today" if near else "day"


def _name(word: Word) -> str:
    if word.text.startswith("http"):
        return "<url>"
    return "<number>" if word.text[0].isdigit() and not word.entry.classes else word.text


def _tag(word: Word) -> str:
    if (
        word.tag in _OWN_TAG
        or word.tag == "time"
        or word.is_punctuation
        or word.text in ("to", "for", "over", "了", "的")
    ):
        return word.text
    if word.tag.startswith("verb"):
        return word.tag + word.entry.ending
    if word.tag in ("food", "goods", "place", "paper", "chore", "pet", "party", "metric", "weather", "service"):
        return "noun"
    if word.tag:
        return word.tag
    if word.text[0].isdigit():
        return "number"
    if word.entry.ending in ("ed", "ing"):
        return word.entry.ending
    return "adverb" if word.text.endswith("ly") else "noun"


def _openings(words: Sequence[Word]) -> Iterator[str]:
    """How each clause begins, past any filler or time. The first counts apart from the rest."""
    place, waiting = "first", True
    for index, word in enumerate(words):
        if word.text in _BREAKS and not (waiting and place == "first"):
            place, waiting = "later", True
        elif waiting and word.text not in _FILLERS and word.tag != "time" and not word.is_punctuation:
            waiting = False
            after = [*(_tag(other) for other in words[index + 1 : index + 3]), "$", "$"]
            yield f"{place} {_name(word)}"
            yield f"{place} {_name(word)} +{after[0]}"
            yield f"{place} +{_tag(word)} +{after[0]}"
            yield f"{place} +{_tag(word)} +{after[0]} +{after[1]}"
            yield from (f"{place} :{name}{word.entry.ending}" for name in word.entry.classes or ("unknown",))
            if place == "first":
                yield f"first {' '.join(_name(other) for other in words[index : index + 3])} ..."


def _shape(words: Sequence[Word]) -> Iterator[str]:
    """Cues that span the sentence: who speaks, whether anything is asserted, and how those meet a time."""
    opening = next((word for word in words if word.text not in _FILLERS and word.tag != "time"), words[0])
    person = "i" if opening.text in ("i", "my", "我", "我的") else "we" if opening.text in ("we", "our", "我们") else ""
    start = person or _tag(opening)
    asserts = any(word.tag in _FINITE or word.entry.ending == "ed" or word.text == "了" for word in words)
    describes = any(word.tag in ("adjective", "judgement", "comparative", "mood", "degree") for word in words)
    length = min(len(words), 12) // 2
    yield f"length {length}"
    yield f"errand {'errand' in opening.entry.classes and not opening.entry.ending} {asserts}"
    if any("widget" in word.entry.classes for word in words):
        yield from (
            f"widget {word.tag}" for word in words if word.tag in ("not", "someone", "fault", "do", "adjective")
        )
        yield from ("widget fault" for word in words if "verb-fault" in word.entry.classes and word.entry.ending)
    yield f"shape {start} {asserts} {describes}"
    yield f"shape {min(length, 3)} {asserts} {describes}"
    for word in words:
        if word.tag == "time":
            yield f"shape {word.text} {asserts}"
        if word.tag in ("time", "not", "limit", "frequency", "hedge", "aspect", "modal") or word.text in ",?!":
            yield f"with {start} {word.text}"
        elif person and word.tag:
            yield f"with {person} :{word.entry.classes[-1]}{word.entry.ending}"
    yield from (f"last :{name}" for name in words[-1].entry.classes)


def _characters(words: Sequence[Word]) -> Iterator[str]:
    han = [character for word in words if is_han(word.text[0]) for character in word.text]
    yield from (f"h {character}" for character in han)
    yield from (f"h {a}{b}" for a, b in pairwise(han))
    yield from (
        f"end {word.text[-3:]}" for word in words if not word.tag and len(word.text) > 4 and word.text.isalpha()
    )


class Scores(NamedTuple):
    """Probabilities, in the order of LABELS."""

    commitment: float
    decision: float
    preference: float
    rule: float
    fact: float
    habit: float
    goal: float
    thought: float
    defect: float

    @property
    def memory(self) -> float:
        return self.preference + self.rule + self.fact + self.habit + self.goal


def score(cues: Iterable[str]) -> Scores:
    rows = [row for cue in (BIAS, *cues) if (row := _weights(cue))]
    sums = [sum(column) / SCALE for column in zip(*rows, strict=True)]
    highest = max(sums)
    odds = [math.exp(value - highest) for value in sums]
    total = sum(odds)
    return Scores(*(value / total for value in odds))


@cache
def _model() -> tuple[mmap.mmap, list[bytes], list[int]]:
    """The file, and the first line of each page with its place. Parsing every line would outlast a capture."""
    with MODEL.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    places = [content.find(b"\n", position) for position in range(0, len(content) - _PAGE // 8, _PAGE)]
    return content, [content[place : content.find(b"\t", place) + 1] for place in places], [*places, len(content)]


@lru_cache(maxsize=32768)
def _weights(cue: str) -> tuple[int, ...] | None:
    content, firsts, places = _model()
    key = f"\n{cue}\t".encode(errors="replace")
    page = bisect_right(firsts, key)
    start = content.find(key, places[page - 1], places[page]) if page else -1
    return None if start < 0 else tuple(map(int, content[start + len(key) : content.find(b"\n", start + 1)].split()))
