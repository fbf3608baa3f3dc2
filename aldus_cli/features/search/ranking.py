"""Which records are worth scoring, how well they match, and what settles a near tie.

The work is bounded, however common the words are. A score is BM25, closeness in meaning, and a share of what was
written around the record. Level, freshness and value settle a near tie.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.features.search.query import Query
from aldus_cli.model import memory_value
from aldus_cli.model.records import MemoryKind
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.index import facets, lookup, upkeep
from aldus_cli.store.index.lookup import Scope, all_of, any_of, quoted
from aldus_cli.store.index.upkeep import Document

POOL = 150
# Of each term, only this many of the newest records are read. Older ones are reached by combining terms.
_POSTINGS = 1500
_PER_NARROWING = 25
_MOST_COMPLETIONS = 8
_SHORTEST_PREFIX = 3
_COMPLETED = 0.5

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

# The most that standing takes off a score, which is how near a tie must be.
MARGIN = 0.22
_CLOSED = 0.6
_RUNNERS_UP = 25
_KINDS = {"decision": MemoryKind.DECISION, "commitment": MemoryKind.PROJECT_CONTEXT, "thought": MemoryKind.EXPERIENCE}
_PLAIN_SCORE = 0.5


class Term(NamedTuple):
    forms: tuple[str, ...]  # the term itself or, if no record has it, the terms that it begins
    weight: float  # more for a rarer one

    @property
    def is_date(self) -> bool:
        return self.forms[0].startswith("_")


def weigh(vault: Vault, query: Query, scope: Scope) -> list[Term]:
    """The terms that some record has, in the order written."""
    total = scope.last_number(vault)
    weights = {**query.weights, **dict.fromkeys(query.dates, 1.0)}
    found = {name: term for name, weight in weights.items() if (term := _term(vault, scope, name, weight, total))}
    # Once two characters are known for a word, neither is looked for alone.
    paired = {character for name in found if len(name) == 2 and weights[name] == 1 for character in name}
    return [term for name, term in found.items() if weights[name] == 1 or name not in paired]


def gather(vault: Vault, terms: Sequence[Term], scope: Scope, size: int) -> list[int]:
    """The likeliest first."""
    rough: dict[int, float] = defaultdict(float)
    for term in sorted(terms, key=lambda term: term.is_date):
        for number in scope.newest(vault, any_of(term.forms), max(_POSTINGS, size)):
            if not term.is_date or number in rough:
                rough[number] += term.weight
    pool = [number for _, number in heapq.nlargest(size, zip(rough.values(), rough, strict=True))]
    for expression in _narrowings(terms) if len(rough) > size else ():
        pool += scope.newest(vault, expression, _PER_NARROWING)
    return list(dict.fromkeys(pool))


def _narrowings(terms: Sequence[Term]) -> Iterator[str]:
    """What might be best and yet be crowded out by newer records: it has more of the words, or stands higher."""
    words = sorted((term for term in terms if not term.is_date), key=lambda term: -term.weight)
    rarest = [any_of(term.forms) for term in words]
    for size in sorted({min(size, len(rarest)) for size in (2, 3, len(rarest))} - {1}):
        yield all_of(rarest[:size])
    if dates := [any_of(term.forms) for term in terms if term.is_date]:
        yield all_of([rarest[0], *dates])
    for facet in (facets.CURRENT, facets.LASTING, facets.BRIEF):
        yield all_of([*rarest[:2], quoted(facet)])


def _term(vault: Vault, scope: Scope, term: str, weight: float, total: int) -> Term | None:
    counts = scope.counts(vault, term, 1)
    if not counts and len(term) >= _SHORTEST_PREFIX and term.isalpha():
        counts = scope.counts(vault, term, _MOST_COMPLETIONS, as_prefix=True)
        weight *= _COMPLETED
    records = min(sum(counts.values()), total)
    rarity = math.log(1 + (total - records + 0.5) / (records + 0.5))
    return Term(tuple(counts), weight * rarity) if counts else None


def by_words(
    vault: Vault, terms: Sequence[Term], scope: Scope, size: int, also: Sequence[int] = ()
) -> dict[int, float]:
    """From 0 to 1, for records that hold at least one of the words. `also` are scored whatever their chances."""
    entries = upkeep.entries(vault, [*gather(vault, terms, scope, size), *also])
    found = {number: _matches(entry, terms) for number, entry in entries.items()}
    best = heapq.nlargest(_LENDERS, found, key=lambda number: sum(found[number]))
    around = upkeep.entries(vault, sorted({number + step for number in best for step in _SHARES} - set(entries)))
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
    entries = upkeep.entries(vault, sorted({number + step for number in found for step in (0, *_BESIDE)}))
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


def contenders(vault: Vault, scores: Mapping[int, float], limit: int) -> list[int]:
    """Those that standing could put among the first `limit`. The index tells this for less than the records would."""
    marks = {number: entry["facets"].split() for number, entry in upkeep.entries(vault, list(scores)).items()}
    most = {number: scores[number] * (1 if facets.CURRENT in marks[number] else _CLOSED) for number in marks}
    order = sorted(most, key=lambda number: (most[number], number), reverse=True)
    near = [number for number in order[limit:] if most[number] >= most[order[limit - 1]] * (1 - MARGIN)]
    lasting = [number for number in near if facets.LASTING in marks[number]]
    return [*order[:limit], *near[:_RUNNERS_UP], *lasting[:_RUNNERS_UP], *sorted(near)[-_RUNNERS_UP:]]


def factors(vault: Vault, documents: Sequence[Document], now: datetime) -> dict[int, float]:
    """What to multiply each record's relevance by. None is over 1."""
    memories = lookup.support(vault, UTC, [document.number for document in documents if document.type == "memory"])
    return {
        document.number: (1 if document.is_current else _CLOSED)
        * (1 - MARGIN * (1 - _worth(document, memories.get(document.number), now)))
        for document in documents
    }


def _worth(document: Document, memory: lookup.Support | None, now: datetime) -> float:
    """Any other record is valued as the kind of memory that it is most like."""
    kind, confidence, importance, times_said, said = memory or (
        _KINDS[document.type],
        _PLAIN_SCORE,
        _PLAIN_SCORE,
        1,
        None,
    )
    said = said or datetime.fromisoformat(document.created_at)
    worth = memory_value.value(
        kind,
        confidence=confidence,
        importance=importance,
        times_said=times_said,
        is_global=document.project is None,
        days_since_said=(now - said).total_seconds() / 86400,
    )
    level = 0 if document.state == "candidate" else memory_value.STANDING[kind].level
    return (2 * worth + level / memory_value.TOP_LEVEL) / 3
