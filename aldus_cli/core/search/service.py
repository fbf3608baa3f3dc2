"""Search over records and their notes."""

import heapq
from collections.abc import Mapping

from aldus_cli.core.domain.errors import InvalidInput
from aldus_cli.core.index import documents, keeping
from aldus_cli.core.search import candidates, hits, query, relevance, scope, standing
from aldus_cli.core.search.hits import Hit
from aldus_cli.core.search.scope import Bound
from aldus_cli.core.workspace import Feature

_MOST_HITS = 10**9


class Searching(Feature):
    def search(
        self,
        text: str,
        limit: int = 10,
        *,
        type: str | None = None,
        project: str | None = None,
        first: Bound = None,
        last: Bound = None,
    ) -> list[Hit]:
        """The best first. `first` and `last` are the days between which a record was captured, both included."""
        if limit < 1:
            raise InvalidInput("The limit must be at least 1.")
        vault, within = self._ws.vault, scope.read(self._ws, type, project, first, last)
        if not keeping.is_built(vault):
            self.rebuild()
        with vault.snapshot():
            terms = candidates.weigh(vault, query.parse(text))
            scores = relevance.by_words(vault, terms, within, max(min(limit, _MOST_HITS) * 2, candidates.POOL))
            return self._best(scores, limit, {form for term in terms for form in term.forms})

    def rebuild(self) -> int:
        """Make the index anew from the records, and say how many it holds."""
        return keeping.rebuild(self._ws.vault, self._ws.zone)

    def _best(self, scores: Mapping[int, float], limit: int, wanted: set[str]) -> list[Hit]:
        found = documents.load(self._ws.vault, scores)
        factors = standing.factors(self._ws.vault, found, self._ws.now())
        final = {number: scores[number] * factor for number, factor in factors.items()}
        best = heapq.nlargest(limit, found, key=lambda document: (final[document.number], document.number))
        return [hits.hit(document, final[document.number], wanted, self._ws.zone) for document in best]
