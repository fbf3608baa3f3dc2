"""The reader's weights, shipped as data/classifier.txt: a heading, then sorted cues with a character a label."""

import math
import mmap
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from aldus_cli.text.lexicon import DATA

WORK = ("task", "appointment", "reminder", "wait")
MEMORIES = ("preference", "rule", "fact", "habit", "goal")
ASIDE = "aside"  # a reason or a remark, which belongs to its neighbour
PLAIN = (*WORK, "away", "decision", *MEMORIES, "thought", "defect", ASIDE, "question", "move_all")
# These are chosen together with the open work that they are about.
TARGETED = ("done", "cancel", "move", "progress", "worked", "resize", "await", "remind", "steps")
LABELS = (*PLAIN, *TARGETED)

MODEL = DATA / "classifier.txt"
BIAS = "bias"
# A weight is one printable character. The steps widen away from zero, where most weights lie.
ZERO, REACH, STEP = ord("O"), 46, 0.003
_WEIGHTS = [(code - ZERO) * abs(code - ZERO) * STEP for code in range(128)]
_PAGE = 8192


class Scores(NamedTuple):
    """Probabilities for a text that is read by itself."""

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
    chance = dict(zip(PLAIN, chances(weigh((BIAS, *cues))[: len(PLAIN)]), strict=True))
    chance["commitment"] = sum(chance[label] for label in (*WORK, "away"))
    chance["thought"] += chance["question"] + chance["move_all"] + chance[ASIDE]
    return Scores(*(chance[name] for name in Scores._fields))


def weigh(cues: Iterable[str]) -> list[float]:
    """The sum for each of LABELS."""
    rows = [row for row in map(_weights, cues) if row]
    return list(map(sum, zip(*rows, strict=True))) if rows else [0.0] * len(LABELS)


def total(sums: Sequence[float]) -> float:
    """The logarithm of all the odds together."""
    highest = max(sums)
    return highest + math.log(sum(math.exp(value - highest) for value in sums))


def chances(sums: Sequence[float]) -> list[float]:
    whole = total(sums)
    return [math.exp(value - whole) for value in sums]


@cache
def _model() -> tuple[mmap.mmap, list[bytes], list[int]]:
    """The file, and the first line of each page with its place. Parsing every line would outlast a capture."""
    with MODEL.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    places = [content.find(b"\n", position) for position in range(0, len(content) - _PAGE // 8, _PAGE)]
    return content, [content[place : content.find(b"\t", place) + 1] for place in places], [*places, len(content)]


@lru_cache(maxsize=32768)
def _weights(cue: str) -> tuple[float, ...] | None:
    content, firsts, places = _model()
    key = f"\n{cue}\t".encode(errors="replace")
    page = bisect_right(firsts, key)
    start = content.find(key, places[page - 1], places[page]) if page else -1
    if start < 0:
        return None
    return tuple(map(_WEIGHTS.__getitem__, content[start + len(key) : start + len(key) + len(LABELS)]))
