"""A linear model over the cues, shipped as data/classifier.txt: a heading, then sorted cues and weights."""

import math
import mmap
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from aldus_cli.text.lexicon import DATA

LABELS = ("commitment", "decision", "preference", "rule", "fact", "habit", "goal", "thought", "defect")
MODEL = DATA / "classifier.txt"
BIAS = "bias"
SCALE = 100  # weights are stored as whole hundredths
_PAGE = 16384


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
