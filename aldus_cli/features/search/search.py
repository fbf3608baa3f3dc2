"""Search over records and their notes."""

import heapq
from collections.abc import Mapping
from functools import cached_property

from aldus_cli.features.search import hits, query, ranking
from aldus_cli.features.search.hits import Hit
from aldus_cli.features.search.query import Bound
from aldus_cli.features.search.semantic import Semantic
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Actor
from aldus_cli.store.index import upkeep
from aldus_cli.store.workspace import Feature, Workspace

_MOST_HITS = 10**9


class Searching(Feature):
    def __init__(self, workspace: Workspace, reader: Actor = Actor.USER) -> None:
        """It finds and scores as if there were only what `reader` may see."""
        super().__init__(workspace)
        self._reader = reader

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
        vault, within = self._ws.vault, query.read(self._ws, self._reader, type, project, first, last)
        asked, size = query.parse(text), max(min(limit, _MOST_HITS) * 2, ranking.POOL)
        upkeep.ensure(vault, self._ws.zone)
        embedder = self.semantic.ready_for(text) if asked.weights else None
        with vault.snapshot():
            terms = ranking.weigh(vault, asked, within)
            closeness = self.semantic.closeness(embedder, text, within) if embedder else {}
            near = ranking.nearest(closeness, size)
            scores = ranking.by_words(vault, terms, within, size, near)
            scores = ranking.blended(vault, scores, closeness, near) if embedder else scores
            return self._best(scores, limit, {form for term in terms for form in term.forms})

    def respelled(
        self, text: str, *, type: str | None = None, project: str | None = None, first: Bound = None, last: Bound = None
    ) -> str | None:
        """After a search that found nothing: its text with the nearest words that would find something."""
        from aldus_cli.features.search import spelling

        within = query.read(self._ws, self._reader, type, project, first, last)
        with self._ws.vault.snapshot():
            return spelling.respelled(self._ws.vault, text, within)

    @cached_property
    def semantic(self) -> Semantic:
        return Semantic(self._ws)

    def rebuild(self) -> int:
        """Make the index anew from the records, and say how many it holds."""
        return upkeep.rebuild(self._ws.vault, self._ws.zone)

    def _best(self, scores: Mapping[int, float], limit: int, wanted: set[str]) -> list[Hit]:
        found = upkeep.load(self._ws.vault, ranking.contenders(self._ws.vault, scores, limit))
        factors = ranking.factors(self._ws.vault, found, self._ws.now())
        final = {number: scores[number] * factor for number, factor in factors.items()}
        best = heapq.nlargest(limit, found, key=lambda document: (final[document.number], document.number))
        return [hits.hit(document, final[document.number], wanted, self._ws.zone) for document in best]
