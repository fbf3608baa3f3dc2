"""Every way that a paragraph may divide into statements, and the likeliest one.

The text is cut at each possible joint. Any run of the pieces is a stretch, which the model scores for each intent and
each candidate. Whether an aside belongs to its neighbour follows from which stretches score best together.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from aldus_cli.text.reader import classifier, cues, matching
from aldus_cli.text.reader.classifier import ASIDE, LABELS, PLAIN, TARGETED
from aldus_cli.text.reader.layout import outside_quotes, sentences
from aldus_cli.text.reader.matching import Shelf
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Open
from aldus_cli.text.words import Word, is_han

_JOINERS = frozenset(", and then also plus but so - + 然后 然後 另外 顺便 再 并且 还有 还要 还得".split())
# These join only where they do not sit inside a clause, as in "I also need".
_ADVERBS = frozenset("also so then 再 还要 还得".split())
# A longer run is tried only if it is a whole sentence, which keeps the time linear.
MOST_PIECES = 6
_A_DOCUMENT = 200


class Piece(NamedTuple):
    passage: Passage
    joint: str  # what parts it from the piece before
    sentence: int


class Stretch(NamedTuple):
    """The pieces from `first` up to `last`, which is not one of them."""

    first: int
    last: int
    passage: Passage
    cues: set[str]
    candidates: list[tuple[Open, set[str]]]
    is_all: bool

    @property
    def is_an_order(self) -> bool:
        return not self.cues.isdisjoint(("role order", "role errand"))

    @property
    def may_be_aside(self) -> bool:
        """An order never is, since a second task would be lost."""
        return not (self.is_all or self.is_an_order)


class Option(NamedTuple):
    label: str
    target: Open | None
    chance: float


def pieces(paragraph: Passage) -> list[Piece]:
    found: list[Piece] = []
    for number, sentence in enumerate(sentences(paragraph)):
        start, joint = sentence.start, found[-1].passage.words[-1].text if found and found[-1].passage.words else "."
        joint = joint if joint in (";", "?", "!") else "."
        for end, following, joiner in (*_joints(sentence), (sentence.end, sentence.end, "")):
            found.append(Piece(sentence.between(start, end), joint, number))
            start, joint = following, joiner
    return found


def _joints(sentence: Passage) -> list[tuple[int, int, str]]:
    """Each run of joining words: where it starts and ends, and its words."""
    joints: list[tuple[int, int, str]] = []
    found, previous = sentence.words, -2
    last = len(found) - 1 - (len(found) > 1 and found[-1].is_punctuation)
    for index in outside_quotes(found):
        word = found[index]
        if not index:
            continue
        before = found[index - 1]
        if word.text not in _JOINERS or index >= last:
            # Chinese is often typed with a space for a comma.
            is_gap = before.end < word.start and all(is_han(sentence.source[at]) for at in (before.end - 1, word.start))
            joints += [(word.start, word.start, "space")] if is_gap and previous != index - 1 else []
        elif previous == index - 1:
            joints[-1], previous = (joints[-1][0], word.end, word.text), index
        elif _joins(word, before, found[index + 1]):
            sign = sentence.source[word.start]
            joints.append((word.start, word.end, sign if sign == "、" else word.text))
            previous = index
    return joints


def _joins(word: Word, before: Word, after: Word) -> bool:
    if word.text in ("+", "-"):
        return before.end < word.start and word.end < after.start
    if word.text == ",":
        return not (before.text[-1].isdigit() and after.text[0].isdigit() and after.start == word.end)
    return word.text not in _ADVERBS or before.tag not in ("subject", "not", "modal", "be")


def stretches(paragraph: Passage, found: Sequence[Piece], shelf: Shelf, today: date) -> Iterator[Stretch]:
    """In the order of their ends."""
    said = [piece.passage.words or paragraph.words[:1] for piece in found]
    if not all(said):
        yield Stretch(0, len(found), paragraph, {classifier.BIAS}, [], True)
        return
    by_sentence = groupby(range(len(found)), lambda at: found[at].sentence)
    series = [one for _, places in by_sentence for one in cues.of_series([said[at] for at in places])]
    joins = [
        cues.of_joint(said[at - 1], found[at].joint, said[at]) | {f"join {cue}" for cue in series[at]}
        for at in range(1, len(found))
    ]
    for first, last in _runs(found):
        passage = paragraph.between(found[first].passage.start, found[last - 1].passage.end)
        before, after = said[first - 1] if first else (), said[last] if last < len(found) else ()
        seen = cues.of_words(passage.source, passage.words).union(
            [classifier.BIAS], *joins[first : last - 1][:MOST_PIECES]
        )
        seen |= cues.of_edges(
            before, found[first].joint, passage.words or said[first], after, found[last].joint if after else ""
        )
        seen.update(f"cut {cue}" for cue in series[first] if first)
        terms = matching.terms_of(passage.source, passage.words) if shelf.titles else {}
        matches = shelf.matches(terms)
        if matches and matches[0].strength > 0.5 and (named := matching.named_by(matches[0], terms)):
            seen |= cues.of_mention(passage.words, named)
        candidates = [(one.work, matching.of_match(passage, terms, one, matches, shelf, today)) for one in matches]
        yield Stretch(first, last, passage, seen, candidates, last - first == len(found))


def _runs(found: Sequence[Piece]) -> Iterator[tuple[int, int]]:
    is_short = len(found) <= MOST_PIECES
    reach = MOST_PIECES if len(found) <= 3 * MOST_PIECES else 3 if len(found) <= _A_DOCUMENT else 1
    opening = 0
    for last in range(1, len(found) + 1):
        sentence = found[last - 1].sentence
        opening = opening if found[opening].sentence == sentence else last - 1
        ends = last == len(found) or found[last].sentence != sentence
        if ends and opening < last - reach:
            yield opening, last
        for first in range(max(last - reach, 0), last):
            opens = not first or found[first - 1].sentence != found[first].sentence
            if is_short or first >= opening or (ends and opens and sentence - found[first].sentence == 1):
                yield first, last


def likeliest(
    found: Iterator[Stretch], leaning: dict[str, float], allowed: Collection[str] = LABELS
) -> list[tuple[Passage, list[Option]]]:
    """Each statement with its options, likeliest first. `leaning` is added to the score of a label."""
    best: dict[int, tuple[float, Stretch | None, list[Option]]] = {0: (0.0, None, [])}
    for stretch in found:
        scored = [
            one
            for one in _scored(stretch, leaning)
            if one.label in allowed and (one.label != ASIDE or stretch.may_be_aside)
        ]
        value = best[stretch.first][0] + classifier.total([one.chance for one in scored])
        if stretch.last not in best or value > best[stretch.last][0]:
            best[stretch.last] = (value, stretch, scored)
    result: list[tuple[Passage, list[Option]]] = []
    _, chosen, scored = best[max(best)]
    while chosen:
        chances = classifier.chances([one.chance for one in scored])
        options = (one._replace(chance=chance) for one, chance in zip(scored, chances, strict=True))
        result.append((chosen.passage, sorted(options, key=lambda option: -option.chance)))
        _, chosen, scored = best[chosen.first]
    return result[::-1]


def _scored(stretch: Stretch, leaning: dict[str, float]) -> Iterator[Option]:
    """With a score where the chance will be."""
    sums = classifier.weigh(stretch.cues)
    yield from (Option(label, None, value + leaning.get(label, 0.0)) for label, value in zip(PLAIN, sums, strict=False))
    for work, seen in stretch.candidates:
        both = zip(TARGETED, sums[len(PLAIN) :], classifier.weigh(seen)[len(PLAIN) :], strict=True)
        yield from (Option(label, work, said + matched) for label, said, matched in both)
