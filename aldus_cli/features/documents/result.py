"""What one learn did."""

from dataclasses import dataclass

from aldus_cli.model.records import Decision, Memory, Question, Record
from aldus_cli.model.results import Result


@dataclass(frozen=True)
class Fallback(Result):
    """Passages that were read offline although a model is on."""

    outcome: str
    why: str
    passages: int
    will_retry: bool


@dataclass(frozen=True, kw_only=True)
class Lesson(Result):
    source: str
    kind: str
    dry_run: bool = False
    unchanged: bool = False
    encoding: str | None = None  # that the file was read in, if it is not Unicode
    passages: int = 0  # that were read this time
    provider: str = "offline"
    model: str | None = None
    decisions: tuple[Decision, ...] = ()
    memories: tuple[Memory, ...] = ()
    questions: tuple[Question, ...] = ()  # the batch of commitments, if it is new or has changed
    duplicates: tuple[Record, ...] = ()
    replaced: tuple[Record, ...] = ()  # earlier versions
    left: tuple[Record, ...] = ()  # no longer in the file
    kept: tuple[Record, ...] = ()  # as the user has them, though the file says otherwise
    withheld: int = 0
    postponed: int = 0  # passages that are left for the next learn
    read_offline: tuple[Fallback, ...] = ()
    notes: tuple[str, ...] = ()
