"""What a query that found nothing may have meant. It reads every term of the index, so it is loaded only then."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher, get_close_matches
from itertools import islice

from aldus_cli.features.search import query, ranking
from aldus_cli.store.database import Vault
from aldus_cli.store.index import lookup, terms, upkeep
from aldus_cli.store.index.lookup import Scope, quoted

_SHORTEST, _LONGEST, _MOST_WORDS = 4, 30, 4
_TERMS_TRIED, _RECORDS_READ = 8, 20
_LIKE_A_STEM, _LIKE_A_WORD = 0.6, 0.8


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
