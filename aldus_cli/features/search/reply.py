"""The reply to a question, with what it rests on."""

from dataclasses import dataclass

from aldus_cli.features.calendars.results import Event
from aldus_cli.model import records as r
from aldus_cli.model.results import Result


@dataclass(frozen=True)
class Reply(Result):
    question: str
    answer: str | None  # None where the vault does not say, or only a model could put it in words
    citations: tuple[int, ...]
    evidence: tuple[r.Record, ...]  # what was cited, or else the best that was found
    provider: str = "offline"
    model: str | None = None
    kept_back: int = 0  # records that bear on it, and were not shown to the model
    did_you_mean: str | None = None  # where nothing was found
    events: tuple[Event, ...] = ()
