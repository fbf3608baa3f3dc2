"""How well records match a query: BM25, closeness in meaning, and a share of what was written around them."""

import heapq
from collections.abc import Mapping, Sequence
from itertools import pairwise

from aldus_cli.features.search import candidates
from aldus_cli.features.search.candidates import Term
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.index import facets, keeping
from aldus_cli.store.index.lookup import Scope

_SATURATION = 0.7
_LENGTH_MATTERS = 0.2
_USUAL_LENGTH = 20
_IN_A_NOTE = 0.6
_SIDE_BY_SIDE = 0.2
_UNDER_ITS_LABEL = 1.2
# A note often leans on the ones around it for its subject. By how many places earlier the other was written:
_SHARES = {1: 0.6, 2: 0.5, 3: 0.2, 4: 0.2, -1: 0.3, -2: 0.4, -3: 0.15, -4: 0.15}
_SITTING_SECONDS = 3600
_LENDERS = 25
_MOST_LENT = 0.7
_BESIDE = (-2, -1, 1, 2)
_MEANING_BESIDE = 0.5
# The least closeness at which a record is found without any of the words.
_NEAR = 0.25


def by_words(
    vault: Vault, terms: Sequence[Term], scope: Scope, size: int, also: Sequence[int] = ()
) -> dict[int, float]:
    """From 0 to 1, for records that hold at least one of the words. `also` are scored whatever their chances."""
    entries = keeping.entries(vault, [*candidates.gather(vault, terms, scope, size), *also])
    found = {number: _matches(entry, terms) for number, entry in entries.items()}
    best = heapq.nlargest(_LENDERS, found, key=lambda number: sum(found[number]))
    around = keeping.entries(vault, sorted({number + step for number in best for step in _SHARES} - set(entries)))
    found |= {number: _matches(entry, terms) for number, entry in around.items() if scope.holds(entry)}
    entries |= around
    return _scaled({number: _score(number, found, entries, terms) for number in found if any(found[number])})


def nearest(closeness: Mapping[int, float], size: int) -> list[int]:
    return heapq.nlargest(
        size, (number for number in closeness if closeness[number] >= _NEAR), key=closeness.__getitem__
    )


def blended(
    vault: Vault, words: Mapping[int, float], closeness: Mapping[int, float], near: Sequence[int]
) -> dict[int, float]:
    """A sum of the two scores, which ranks better than fusing the two orders."""
    found = {*words, *near}
    entries = keeping.entries(vault, sorted({number + step for number in found for step in (0, *_BESIDE)}))
    return _scaled({number: words.get(number, 0) + _meaning(number, closeness, entries) for number in found})


def _meaning(number: int, closeness: Mapping[int, float], entries: Mapping[int, Row]) -> float:
    beside = [closeness.get(number + step, 0) for step in _BESIDE if _in_one_sitting(number, number + step, entries)]
    return closeness.get(number, 0) + _MEANING_BESIDE * max(beside, default=0)


def _in_one_sitting(one: int, other: int, entries: Mapping[int, Row]) -> bool:
    both = one in entries and other in entries
    return both and abs(entries[one]["written"] - entries[other]["written"]) <= _SITTING_SECONDS


def _scaled(scores: Mapping[int, float]) -> dict[int, float]:
    top = max(scores.values(), default=0) or 1
    return {number: score / top for number, score in scores.items()}


def _score(number: int, found: Mapping[int, list[float]], entries: Mapping[int, Row], terms: Sequence[Term]) -> float:
    body, marks = entries[number]["body"], entries[number]["facets"].split()
    # It borrows only the words that it lacks, so that records which say the same thing score the same.
    shares = zip(found[number], _lent(number, found, entries), terms, strict=True)
    words = sum(own or min(lent, _MOST_LENT * term.weight) for own, lent, term in shares)
    dates = sum(term.weight for term in terms if term.is_date and term.forms[0] in marks)
    is_its_subject = facets.LABELLED in marks and any(body.partition(" ")[0] in term.forms for term in terms)
    return (words + dates + _SIDE_BY_SIDE * _phrases(body, terms)) * (_UNDER_ITS_LABEL if is_its_subject else 1)


def _lent(number: int, found: Mapping[int, list[float]], entries: Mapping[int, Row]) -> list[float]:
    lent = [0.0] * len(found[number])
    for step, share in _SHARES.items():
        if number - step in found and _in_one_sitting(number, number - step, entries):
            lent = [before + share * theirs for before, theirs in zip(lent, found[number - step], strict=True)]
    return lent


def _matches(entry: Row, terms: Sequence[Term]) -> list[float]:
    """What each term adds to the record's score."""
    often = [0.0] * len(terms)
    for field, weight in ((entry["body"], 1.0), (entry["notes"], _IN_A_NOTE)):
        words = field.split(" ")
        for place, term in enumerate(terms if field else ()):
            for form in term.forms:
                if form in field:
                    often[place] += words.count(form) * weight / _length(words)
    return [term.weight * n * (_SATURATION + 1) / (n + _SATURATION) for term, n in zip(terms, often, strict=True)]


def _length(field: list[str]) -> float:
    return 1 - _LENGTH_MATTERS + _LENGTH_MATTERS * len(field) / _USUAL_LENGTH


def _phrases(body: str, terms: Sequence[Term]) -> float:
    padded = f" {body} "
    return sum(one.weight + two.weight for one, two in pairwise(terms) if f" {one.forms[0]} {two.forms[0]} " in padded)
