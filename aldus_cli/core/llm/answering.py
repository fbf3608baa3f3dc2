"""`ask`: an answer from the vault, with the records that it rests on."""

from dataclasses import dataclass

from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.results import Result
from aldus_cli.core.domain.times import day_of
from aldus_cli.core.language import times
from aldus_cli.core.llm.policy import OFFLINE
from aldus_cli.core.records import store
from aldus_cli.core.records.filters import between
from aldus_cli.core.search.service import Searching
from aldus_cli.core.workspace import Workspace

_MOST_FOUND, _MOST_DATED, _MOST_SHOWN = 16, 16, 5


@dataclass(frozen=True)
class Reply(Result):
    question: str
    answer: str | None  # None where the vault does not say, and offline
    citations: tuple[int, ...]
    evidence: tuple[r.Record, ...]  # what was cited, or else the best that was found
    provider: str = OFFLINE
    model: str | None = None
    kept_back: int = 0  # records that bear on it, and were not shown to the model


def offline(ws: Workspace, question: str) -> Reply:
    return Reply(question, None, (), tuple(evidence(ws, question)[:_MOST_SHOWN]))


def evidence(ws: Workspace, question: str) -> list[r.Record]:
    """The best first. Words find no "what is due on Friday", so work on the days that it names is added."""
    hits = Searching(ws).search(question, _MOST_FOUND)
    found = [store.get(ws, hit.id) for hit in hits]
    dated = _on_its_days(ws, question)[:_MOST_DATED]
    both = [record for record in found if record in dated]
    return list({record.id: record for record in (*both, *found[:3], *dated, *found)}.values())


def _on_its_days(ws: Workspace, question: str) -> list[r.Commitment]:
    mentions = times.find_times(question, ws.now(), ws.settings.conventions)
    periods = [between(day_of(one.start), day_of(one.end or one.start)) for one in mentions if one.start]
    return [c for c in store.open_commitments(ws) if any(period(c) for period in periods)] if periods else []
