"""What a capture filed."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from aldus_cli.features.search.reply import Reply
from aldus_cli.model.records import Commitment, Decision, Memory, Question, Record, Thought
from aldus_cli.model.results import NOT_IN_JSON, Result
from aldus_cli.model.times import Role, When
from aldus_cli.text.reading import Reading

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class TimeExpression(Result):
    text: str
    start: When
    end: When | None


@dataclass(frozen=True)
class Effect(Result):
    """One thing that a text did to an earlier commitment."""

    id: int
    operation: str
    text: str  # "Moved to Thu 12 Mar"


@dataclass(frozen=True, kw_only=True)
class Receipt(Result):
    input_id: int | None
    provider: str
    commitments: tuple[Commitment, ...]
    thoughts: tuple[Thought, ...]
    decisions: tuple[Decision, ...]
    memories: tuple[Memory, ...]
    questions: tuple[Question, ...]
    duplicates: tuple[Record, ...]  # the earlier records that it repeats
    updated: tuple[Commitment, ...]  # the earlier commitments that it changed
    effects: tuple[Effect, ...] = ()
    times: tuple[TimeExpression, ...]
    notes: tuple[str, ...]
    answer: Reply | None = None  # to a question about the user's own work, which is then not filed
    sealed: bool = False  # the vault was locked, so the next unlock files it
    key_missing: bool = False  # it is sealed, but its store has lost the key, which has to be recovered first
    risks: tuple[str, ...] = field(default=(), metadata=NOT_IN_JSON)  # those notes that name a deadline put at risk
    # Where the text has the words that date something, or give its length or repeat.
    time_spans: tuple[tuple[int, int], ...] = field(default=(), metadata=NOT_IN_JSON)


@dataclass(frozen=True)
class Filed:
    """The records behind a receipt, by the role that the input plays for each."""

    source: list[Record]
    repeat: list[Record]
    update: list[Record]
    notes: list[str]
    effects: list[Effect] = field(default_factory=list)

    def receipt(self, input_id: int | None, reading: Reading) -> Receipt:
        return Receipt(
            input_id=input_id,
            provider=reading.provider,
            commitments=_only(Commitment, self.source),
            thoughts=_only(Thought, self.source),
            decisions=_only(Decision, self.source),
            memories=_only(Memory, self.source),
            questions=_only(Question, self.source),
            duplicates=tuple(self.repeat),
            notes=tuple(dict.fromkeys(self.notes)),
            updated=_only(Commitment, {one.id: one for one in self.update}.values()),
            effects=tuple(self.effects),
            times=tuple(TimeExpression(time.text, time.start, time.end) for time in reading.times if time.start),
            time_spans=tuple(time.span for time in reading.times if time.role != Role.SUBJECT),
        )


def _only(kind: type[R], records: Iterable[Record]) -> tuple[R, ...]:
    return tuple(record for record in records if isinstance(record, kind))


SEALED = replace(Filed([], [], [], []).receipt(None, Reading(())), sealed=True)
KEY_IS_MISSING = "The text is kept, but the vault's key is missing. Run `aldus key recover`, and it will be filed."
SEALED_WITHOUT_KEY = replace(SEALED, key_missing=True, notes=(KEY_IS_MISSING,))
