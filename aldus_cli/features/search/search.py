"""Search over records and their notes, and what a query that found nothing may have meant."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property
from itertools import islice

from aldus_cli.features.search import hits, query, ranking
from aldus_cli.features.search.hits import Hit
from aldus_cli.features.search.query import Bound
from aldus_cli.features.search.semantic import Semantic
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Actor
from aldus_cli.store import people
from aldus_cli.store.database import Vault
from aldus_cli.store.index import lookup, terms, upkeep
from aldus_cli.store.index.lookup import Scope, quoted
from aldus_cli.store.workspace import Feature, Workspace

_MOST_HITS = 10**9

_SHORTEST, _LONGEST, _MOST_WORDS = 4, 30, 4
_TERMS_TRIED, _RECORDS_READ = 8, 20
_LIKE_A_STEM, _LIKE_A_WORD = 0.6, 0.8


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
        asked, size = (
            query.with_other_names(query.parse(text), text, people.known(vault, self._reader)),
            max(min(limit, _MOST_HITS) * 2, ranking.POOL),
        )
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
        within = query.read(self._ws, self._reader, type, project, first, last)
        with self._ws.vault.snapshot():
            return respelled(self._ws.vault, text, within)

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


def respelled(vault: Vault, text: str, scope: Scope) -> str | None:
    """Only with words of records that are in scope and that the searcher may see."""
    spans = [(start, end) for start, end, is_unspaced in terms.runs(text[:500]) if not is_unspaced]
    wanted = query.parse(text).weights
    unknown = [(start, end) for start, end in spans if _is_unknown(vault, scope, text[start:end], wanted)][:_MOST_WORDS]
    known = lookup.words(vault) if unknown else []
    mended = text
    for start, end in reversed(unknown):
        word = terms.folded(text[start:end])
        alike = get_close_matches(terms.term(word), known, len(known) or 1, _LIKE_A_STEM)
        near = islice((term for term in alike if scope.having(vault, term)), _TERMS_TRIED)
        written = {one for term in near for one in _as_written(vault, term, scope)}
        likeness, best = max(((_likeness(word, terms.folded(one)), one) for one in written), default=(0, ""))
        if likeness >= _LIKE_A_WORD:
            mended = mended[:start] + best + mended[end:]
    return mended if mended != text else None


def _is_unknown(vault: Vault, scope: Scope, word: str, wanted: Iterable[str]) -> bool:
    is_checked = _SHORTEST <= len(word) <= _LONGEST and word.isalpha() and terms.term(word) in wanted
    return is_checked and not ranking.weigh(vault, query.parse(word), scope)


def _as_written(vault: Vault, term: str, scope: Scope) -> Iterator[str]:
    """The index holds stems, which nobody would type."""
    for document in upkeep.load(vault, scope.newest(vault, quoted(term), _RECORDS_READ)):
        for text in (document.text, *document.notes):
            yield from (text[one.start : one.end].lower() for one in terms.tokens(text) if one.term == term)


def _likeness(typed: str, word: str) -> float:
    """Two letters that changed places are the commonest slip, and count for little."""
    is_swapped = any(typed[:at] + typed[at + 1] + typed[at] + typed[at + 2 :] == word for at in range(len(typed) - 1))
    ratio = SequenceMatcher(None, typed, word).ratio()
    return max(ratio, 0.9) if is_swapped else ratio
