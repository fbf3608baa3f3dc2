"""What settles a near tie: a record's level, freshness and value, and whether it is still current."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from aldus_cli.model import value
from aldus_cli.model.records import MemoryKind
from aldus_cli.store.database import Vault
from aldus_cli.store.index import facets, keeping, lookup
from aldus_cli.store.index.documents import Document

# The most that standing takes off a score, which is how near a tie must be.
MARGIN = 0.22
_CLOSED = 0.6
_RUNNERS_UP = 25
_KINDS = {"decision": MemoryKind.DECISION, "commitment": MemoryKind.PROJECT_CONTEXT, "thought": MemoryKind.EXPERIENCE}
_PLAIN_SCORE = 0.5


def contenders(vault: Vault, scores: Mapping[int, float], limit: int) -> list[int]:
    """Those that standing could put among the first `limit`. The index tells this for less than the records would."""
    marks = {number: entry["facets"].split() for number, entry in keeping.entries(vault, list(scores)).items()}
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
    worth = value.value(
        kind,
        confidence=confidence,
        importance=importance,
        times_said=times_said,
        is_global=document.project is None,
        days_since_said=(now - said).total_seconds() / 86400,
    )
    level = 0 if document.state == "candidate" else value.STANDING[kind].level
    return (2 * worth + level / value.TOP_LEVEL) / 3
