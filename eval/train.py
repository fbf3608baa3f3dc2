"""Train the reader's model on the corpus and write it into the package. Needs the `train` extra.

The model is a semi-Markov conditional random field. Training raises the chance of all the divisions and labels that
agree with an example, so a row need not say where an aside belongs or which kind of memory it holds.
"""

import argparse
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from aldus_cli.text.reader import classifier, division
from aldus_cli.text.reader.classifier import ASIDE, LABELS, MEMORIES, PLAIN, TARGETED, WORK
from aldus_cli.text.reader.division import Piece, Stretch
from aldus_cli.text.reader.matching import MOST_CANDIDATES, Shelf
from eval import examples, frames
from eval.examples import NOTES, Example
from eval.labels import CORPUS
from eval.situations import files

Array = Any

# What is learned of a group holds for each label in it.
GROUPS = (
    LABELS,
    WORK,
    MEMORIES,
    TARGETED,
    (*NOTES, ASIDE),
    ("done", "progress", "worked"),
    ("cancel", "move", "move_all"),
)
SHARING = np.vstack([np.eye(len(LABELS)), [[label in group for label in LABELS] for group in GROUPS]]).astype("f4")
OPTIONS = len(PLAIN) + MOST_CANDIDATES * len(TARGETED)
MOST_PIECES = 8
LEAST_WEIGHT = 0.1
BATCH = 128
NEVER = -1e4


class Settings(NamedTuple):
    """Chosen by accuracy on lives that were left out."""

    rounds: int = 8
    rate: float = 0.06
    boost: float = 0.25  # how much faster a common cue learns, since it is likelier to hold in other lives
    dropout: float = 0.35
    decay: float = 0.03
    damping: float = 0.1
    margin: float = 3.0  # by how much a wrong option must lose
    least_uses: int = 3


class Lattice(NamedTuple):
    """An example's stretches. Each has a row of cues, and one more for each candidate."""

    runs: list[tuple[int, int]]
    rows: list[Array]
    possible: Array
    right: Array
    weight: float


class Batch(NamedTuple):
    columns: Array
    cues: Any
    places: tuple[Array, Array, Array]  # of each stretch: its example, first piece and last
    ends: Array
    possible: Array
    right: Array
    weights: Array


def lattice(example: Example, numbers: dict[str, int]) -> Lattice | None:
    """None if no division agrees with the example, as when its text shares no word with the work that it changes."""
    passage = examples.passage_of(example.text, example.now)
    pieces = division.pieces(passage)
    if len(pieces) > MOST_PIECES:
        return None
    found = list(division.stretches(passage, pieces, Shelf(example.life), example.now.date()))
    possible, right = np.zeros((2, len(found), OPTIONS), bool)
    rows, reached = [], {0}
    for at, stretch in enumerate(found):
        possible[at, : len(PLAIN) + len(stretch.candidates) * len(TARGETED)] = True
        possible[at, PLAIN.index(ASIDE)] = stretch.may_be_aside
        right[at, list(_right_options(stretch, pieces, example))] = True
        right[at] &= possible[at]
        reached |= {stretch.last} if stretch.first in reached and right[at].any() else set()
        for seen in (
            stretch.cues,
            *(seen for _, seen in stretch.candidates),
            *[()] * (MOST_CANDIDATES - len(stretch.candidates)),
        ):
            rows.append(np.array([numbers.setdefault(cue, len(numbers)) for cue in sorted(seen)], "i4"))
    if len(pieces) not in reached:
        return None
    return Lattice([(one.first, one.last) for one in found], rows, possible, right, example.weight)


def _right_options(stretch: Stretch, pieces: Sequence[Piece], example: Example) -> Iterator[int]:
    held = []
    for item in example.items:
        inside = [stretch.first <= at < stretch.last for at in _covering(pieces, item.span)]
        held += [(item, all(inside))] if any(inside) else []
    limits = [_covering(pieces, item.within) for item in example.items]
    if not any(stretch.first in own and stretch.last - 1 in own for own in limits):
        return
    labels: tuple[str, ...] = held[0][0].labels if len(held) == 1 and held[0][1] else ()
    if len(example.items) == 1 and "thought" in example.items[0].labels and not labels:
        labels = ("thought", ASIDE)  # thoughts that follow each other are joined again
    elif not held and not stretch.passage.times and stretch.may_be_aside:
        is_lasting = any(item.labels[0] in ("decision", *MEMORIES) for item in example.items)
        labels = (ASIDE, "thought") if _may_stand_apart(stretch, pieces) and not is_lasting else (ASIDE,)
    works = [work for work, _ in stretch.candidates]
    for label in labels:
        if label in PLAIN:
            yield PLAIN.index(label)
        elif held[0][0].target in works:
            yield len(PLAIN) + works.index(held[0][0].target) * len(TARGETED) + TARGETED.index(label)


def _covering(pieces: Sequence[Piece], span: tuple[int, int]) -> Sequence[int]:
    own = [at for at, piece in enumerate(pieces) if piece.passage.start < span[1] and span[0] < piece.passage.end]
    return own or range(len(pieces))


def _may_stand_apart(stretch: Stretch, pieces: Sequence[Piece]) -> bool:
    """A whole sentence that no pattern speaks of may be a thought of its own."""
    edges = [at for at in (stretch.first, stretch.last) if 0 < at < len(pieces)]
    is_whole = all(pieces[at - 1].sentence != pieces[at].sentence for at in edges)
    return is_whole and len(stretch.passage.content) > 3


def batches(lattices: Sequence[Lattice], is_kept: Array, chance: random.Random) -> Iterator[Batch]:
    order = chance.sample(list(lattices), len(lattices))
    for start in range(0, len(order), BATCH):
        some = order[start : start + BATCH]
        rows = [row for one in some for row in one.rows]
        columns, cues = np.unique(np.concatenate(rows), return_inverse=True)
        matrix = sparse.csr_matrix((np.ones(len(cues), "f4"), cues, np.cumsum([0, *map(len, rows)])))
        number, first, last = np.array([(at, *run) for at, one in enumerate(some) for run in one.runs]).T
        yield Batch(
            columns[is_kept[columns]],
            matrix[:, is_kept[columns]],
            (number, first, last),
            np.array([one.runs[-1][1] for one in some]),
            np.vstack([one.possible for one in some]),
            np.vstack([one.right for one in some]),
            np.array([one.weight for one in some], "f4")[number, None],
        )


def _expected(scores: Array, allowed: Array, batch: Batch) -> Array:
    """The chance of each option of each stretch, over all divisions, by the forward and backward sums."""
    number, first, last = batch.places
    scores = np.where(allowed, scores, NEVER)
    highest = scores.max(1, keepdims=True)
    odds = np.exp(np.maximum(scores - highest, -40))
    sums = odds.sum(1, keepdims=True)
    size, everyone = batch.ends.max() + 1, np.arange(len(batch.ends))
    totals = np.full((len(everyone), size, size), NEVER)
    totals[number, first, last] = (highest + np.log(sums))[:, 0]
    forward, backward = np.full((2, len(everyone), size), NEVER)
    forward[:, 0] = backward[everyone, batch.ends] = 0
    for at in range(1, size):
        forward[:, at] = np.logaddexp.reduce(forward[:, :at] + totals[:, :at, at], axis=1)
    for at in reversed(range(size - 1)):
        onward = np.logaddexp.reduce(backward[:, at + 1 :] + totals[:, at, at + 1 :], axis=1)
        backward[:, at] = np.where(at < batch.ends, onward, backward[:, at])
    through = forward[number, first] + totals[number, first, last] + backward[number, last] - backward[number, 0]
    return odds / sums * np.exp(np.maximum(through, -40))[:, None].astype("f4")


def _gradient(batch: Batch, weights: Array, margin: float) -> Array:
    plain = len(PLAIN)
    sums = (batch.cues @ (weights @ SHARING)).reshape(-1, 1 + MOST_CANDIDATES, len(LABELS))
    scores = np.hstack([sums[:, 0, :plain], (sums[:, :1, plain:] + sums[:, 1:, plain:]).reshape(len(sums), -1)])
    wrong = scores + np.float32(margin) * ~batch.right
    errors = (_expected(wrong, batch.possible, batch) - _expected(scores, batch.right, batch)) * batch.weights
    back = np.zeros_like(sums)
    back[:, 0, :plain] = errors[:, :plain]
    back[:, 1:, plain:] = errors[:, plain:].reshape(len(sums), MOST_CANDIDATES, -1)
    back[:, 0, plain:] = back[:, 1:, plain:].sum(1)
    return (batch.cues.T @ back.reshape(-1, len(LABELS))) @ SHARING.T


def fit(lattices: Sequence[Lattice], size: int, settings: Settings) -> Array:
    """A weight for each cue and label, by AdaGrad. Leaving cues out at random keeps any one from deciding alone."""
    uses = np.bincount(np.concatenate([np.unique(np.concatenate(one.rows)) for one in lattices]), minlength=size)
    is_kept = uses >= settings.least_uses
    chance, noise = random.Random(0), np.random.default_rng(0)
    prepared = list(batches(lattices, is_kept, chance))
    weights = np.zeros((size, len(SHARING)), "f4")
    squares, mean = np.full_like(weights, settings.damping), np.zeros_like(weights)
    rates = (settings.rate * np.clip(uses / 10, 1, 300) ** settings.boost).astype("f4")[:, None]
    averaged = settings.rounds // 2
    for turn in range(settings.rounds):
        for batch in chance.sample(prepared, len(prepared)):
            # A cue is left out of all stretches at once, or the noise would decide the division.
            kept = ((noise.random(len(batch.columns)) >= settings.dropout) / (1 - settings.dropout)).astype("f4")
            kept[uses[batch.columns] > len(lattices) / 50] = 1
            own = weights.take(batch.columns, 0)
            gradient = _gradient(batch, own * kept[:, None], settings.margin) * kept[:, None] + settings.decay * own
            squares[batch.columns] = summed = squares.take(batch.columns, 0) + gradient**2
            weights[batch.columns] = own - rates[batch.columns] * gradient / np.sqrt(summed)
        if turn >= settings.rounds - averaged:
            mean += weights / averaged
    return mean @ SHARING


def write(cues: Iterable[str], weights: Array) -> int:
    steps = np.minimum(np.rint(np.sqrt(np.abs(weights) / classifier.STEP)), classifier.REACH)
    signs = (classifier.ZERO + np.sign(weights) * steps).astype("u1")
    is_kept = np.abs(weights).max(1) >= LEAST_WEIGHT
    lines = [f"{cue}\t".encode() + signs[at].tobytes() + b"\n" for at, cue in enumerate(cues) if is_kept[at]]
    classifier.MODEL.write_bytes(f"cue\t{' '.join(LABELS)}\n".encode() + b"".join(sorted(lines)))
    return len(lines)


def corpus() -> Iterator[tuple[str, list[Example]]]:
    """The examples of each file, by its name."""
    chance = random.Random(0)
    lives = {path.name: list(examples.of_life(path)) for path in files(["train"])}
    held = list(dict.fromkeys(example.life for found in lives.values() for example in found))
    sentences = {
        path.name: list(examples.of_sentences(path, held, chance)) for path in sorted((CORPUS / "train").glob("*.txt"))
    }
    for name, found in (lives | sentences).items():
        yield name, [*found, *examples.varied(found, chance)]
    everything = [example for found in (lives | sentences).values() for example in found]
    for path in sorted((CORPUS / "frames").glob("*.txt")):
        yield path.name, list(frames.of_frames(path, everything, chance))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    numbers: dict[str, int] = {}
    found = [example for _, some in corpus() for example in some]
    lattices = [one for example in found if (one := lattice(example, numbers))]
    kept = write(numbers, fit(lattices, len(numbers), Settings()))
    print(f"{kept} cues from {len(lattices)} of {len(found)} examples in {classifier.MODEL.name}")


if __name__ == "__main__":
    main()
