"""What a search returns, and where in it the words were found."""

from collections.abc import Set
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from aldus_cli.model.records import RecordType
from aldus_cli.model.results import NOT_IN_JSON, Result
from aldus_cli.store import codec
from aldus_cli.store.index import terms
from aldus_cli.store.index.upkeep import Document

Span = tuple[int, int]

# A match that ends within this many characters shows in a row of a table.
_NEAR = 60
_BEFORE, _SNIPPET = 24, 120


@dataclass(frozen=True, kw_only=True)
class Hit(Result):
    id: int
    type: RecordType
    text: str
    score: float  # from 0 to 1, and comparable only within one search
    state: str
    current: bool  # not completed, cancelled, converted, superseded, retracted, archived or rejected
    project: str | None
    private: bool
    created_at: datetime
    snippet: str | None = None  # where the match is in a note or far into the text
    text_matches: tuple[Span, ...] = field(default=(), metadata=NOT_IN_JSON)
    snippet_matches: tuple[Span, ...] = field(default=(), metadata=NOT_IN_JSON)


def hit(document: Document, score: float, wanted: Set[str], zone: tzinfo) -> Hit:
    snippet = _snippet(document, wanted)
    return Hit(
        id=document.number,
        type=RecordType(document.type),
        text=document.text,
        score=round(score, 4),
        state=document.state,
        current=document.is_current,
        project=document.project,
        private=document.private,
        created_at=codec.instant(document.created_at, zone),
        snippet=snippet,
        text_matches=_spans(document.text, wanted),
        snippet_matches=_spans(snippet or "", wanted),
    )


def _found(text: str, wanted: Set[str]) -> list[terms.Token]:
    return [token for token in terms.tokens(text) if token.term in wanted]


def _spans(text: str, wanted: Set[str]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for _, start, end in _found(text, wanted):
        if spans and start <= spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, end))
    return tuple(spans)


def _snippet(document: Document, wanted: Set[str]) -> str | None:
    """The passage that holds most of the words which the start of the text does not."""
    unseen = wanted - {token.term for token in _found(document.text[: 2 * _NEAR], wanted) if token.end <= _NEAR}
    passages = [passage for text in (document.text, *document.notes) for passage in _passages(text, unseen)]
    return max(passages, key=lambda passage: passage[0])[1] if passages else None


def _passages(text: str, wanted: Set[str]) -> list[tuple[int, str]]:
    """One around the first use of each word, with how many of the words it holds."""
    found = _found(text, wanted) if wanted else []
    starts = sorted({token.term: token.start for token in reversed(found)}.values())
    reach = _SNIPPET - _BEFORE
    return [(len({t.term for t in found if at <= t.start < at + reach}), _around(text, at)) for at in starts]


def _around(text: str, at: int) -> str:
    start = 0 if at <= _BEFORE else text.find(" ", at - _BEFORE, at) + 1 or at - _BEFORE // 2
    end = start + _SNIPPET
    return f"{'…' if start else ''}{' '.join(text[start:end].split())}{'…' if end < len(text) else ''}"
