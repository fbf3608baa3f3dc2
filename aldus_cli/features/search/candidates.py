"""The few hundred records worth scoring. The work is bounded, however common the words are."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aldus_cli.features.search.query import Query
from aldus_cli.store.database import Vault
from aldus_cli.store.index import facets
from aldus_cli.store.index.lookup import Scope, all_of, any_of, quoted

POOL = 150
# Of each term, only this many of the newest records are read. Older ones are reached by combining terms.
_POSTINGS = 1500
_PER_NARROWING = 25
_MOST_COMPLETIONS = 8
_SHORTEST_PREFIX = 3
_COMPLETED = 0.5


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
