"""What Aldus keeps, as frozen values. `id` is the number a user sees; `uuid` is what joins rows."""

from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import Any, ClassVar
from zlib import crc32

from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.results import NOT_IN_JSON, Result
from aldus_cli.model.series import Series
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import Repeat, When

CONFIRMED = "confirmed by you"  # the basis of a memory
NORMAL_IMPORTANCE = 3
IMPORTANCE_NAMES = {"lowest": 1, "low": 2, "normal": 3, "medium": 3, "high": 4, "highest": 5}


class RecordType(StrEnum):
    COMMITMENT = "commitment"
    THOUGHT = "thought"
    DECISION = "decision"
    MEMORY = "memory"
    QUESTION = "question"


def stated_type(name: str) -> RecordType:
    """A type that a user may ask for. Only Aldus asks questions."""
    options = [kind for kind in RecordType if kind != RecordType.QUESTION]
    if name.strip().lower() not in options:
        raise InvalidInput(f"“{excerpt(name)}” is not a type. Choose from: {', '.join(options)}.")
    return RecordType(name.strip().lower())


class Actor(StrEnum):
    USER = "user"
    PLANNER = "planner"
    MODEL = "model"
    ASSISTANT = "assistant"
    IMPORT = "import"


AGENTS = (Actor.ASSISTANT, Actor.MODEL)


class Status(StrEnum):
    CAPTURED = "captured"
    PLANNED = "planned"
    SCHEDULED = "scheduled"
    RISK = "risk"
    COMPLETED = "completed"
    CANCELLED = "cancelled"


class ThoughtKind(StrEnum):
    IDEA = "idea"
    INSIGHT = "insight"
    OBSERVATION = "observation"
    RESEARCH = "research"
    DECISION_CANDIDATE = "decision_candidate"


class ThoughtState(StrEnum):
    OPEN = "open"
    EXPLORED = "explored"
    CONVERTED = "converted"
    ARCHIVED = "archived"


class DecisionState(StrEnum):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"


class MemoryKind(StrEnum):
    IDENTITY = "identity"
    PRINCIPLE = "principle"
    CONSTRAINT = "constraint"
    PREFERENCE = "preference"
    HABIT = "habit"
    GOAL = "goal"
    RELATIONSHIP = "relationship"
    DECISION = "decision"
    KNOWLEDGE = "knowledge"
    PROCEDURE = "procedure"
    LESSON = "lesson"
    REFERENCE = "reference"
    PROJECT_CONTEXT = "project_context"
    EXPERIENCE = "experience"


class MemoryState(StrEnum):
    ACTIVE = "active"
    CANDIDATE = "candidate"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"
    REJECTED = "rejected"


class LinkKind(StrEnum):
    CAME_FROM = "came_from"
    SUPERSEDES = "supersedes"
    BLOCKED_BY = "blocked_by"
    SERVES = "serves"


@dataclass(frozen=True, kw_only=True)
class Record(Result):
    type: ClassVar[RecordType]

    id: int | None = None
    text: str
    project: str | None = None
    tags: tuple[str, ...] = ()
    input_id: int | None = None
    private: bool = False
    created_at: datetime | None = None
    uuid: str = field(default="", metadata=NOT_IN_JSON)

    @property
    def is_open(self) -> bool:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "type": self.type.value, **super().to_dict()}


@dataclass(frozen=True, kw_only=True)
class Commitment(Record):
    type = RecordType.COMMITMENT

    status: Status = Status.CAPTURED
    deadline: When | None = None
    window_start: When | None = None
    window_end: When | None = None
    slot_start: datetime | None = None
    slot_end: datetime | None = None
    minutes: int | None = None
    importance: int = NORMAL_IMPORTANCE
    repeat: str | None = None
    rule: Repeat | None = field(default=None, metadata=NOT_IN_JSON)
    started_at: datetime | None = None  # while its timer runs
    worked_minutes: int = 0
    closed_at: datetime | None = None
    snoozed_until: date | None = None  # while that day is still to come
    blocked_by: tuple[int, ...] = ()  # the open commitments that it waits on
    waiting_on: str | None = None
    follow_up: date | None = None
    slips: int = 0
    misses: int = 0  # occurrences that were missed and replaced by this one
    series: Series | None = field(default=None, metadata=NOT_IN_JSON)

    @property
    def title(self) -> str:
        return self.text

    @property
    def is_open(self) -> bool:
        return self.status not in (Status.COMPLETED, Status.CANCELLED)

    @property
    def fixed_at(self) -> datetime | None:
        """A clock time, or a range of them that the work fills, is not the planner's to choose."""
        start, end = self.window_start, self.window_end
        if not isinstance(start, datetime):
            return None
        fills = isinstance(end, datetime) and (self.minutes or 0) * 60 >= end.timestamp() - start.timestamp()
        return start if end is None or fills else None

    def to_dict(self) -> dict[str, Any]:
        return {"title" if key == "text" else key: value for key, value in super().to_dict().items()}


@dataclass(frozen=True, kw_only=True)
class Thought(Record):
    type = RecordType.THOUGHT

    kind: ThoughtKind = ThoughtKind.OBSERVATION
    state: ThoughtState = ThoughtState.OPEN

    @property
    def is_open(self) -> bool:
        return self.state in (ThoughtState.OPEN, ThoughtState.EXPLORED)


@dataclass(frozen=True, kw_only=True)
class Decision(Record):
    type = RecordType.DECISION

    reason: str | None = None
    decided_at: When
    state: DecisionState = DecisionState.ACTIVE

    @property
    def is_open(self) -> bool:
        return self.state == DecisionState.ACTIVE


@dataclass(frozen=True, kw_only=True)
class Memory(Record):
    type = RecordType.MEMORY

    kind: MemoryKind
    state: MemoryState
    evidence: str = ""
    confidence: float
    importance: float
    basis: str = field(metadata=NOT_IN_JSON)  # how it came to be believed
    conflicts_with: int | None = None  # until it is confirmed, while the other is active
    repeats: int | None = field(default=None, metadata=NOT_IN_JSON)  # one that its writer could not see
    pinned: bool = False
    times_said: int = 1
    value: float = 0.0
    retired: str | None = None  # why it is no longer active

    @property
    def needs_no_answer(self) -> bool:
        """It waits, but says only what the user has been asked about already."""
        return self.state == MemoryState.CANDIDATE and self.repeats is not None

    @property
    def why(self) -> str:
        return f"{self.basis} (confidence {self.confidence:.2f}, importance {self.importance:.2f})"

    @property
    def version(self) -> int:
        """A checksum of what it says and how it stands. It tells a change, and has no order."""
        standing = (self.id, self.text, self.kind.value, self.state.value, self.pinned, self.project, self.tags)
        return crc32(repr(standing).encode(errors="replace"))

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "why": self.why, "version": self.version}

    @property
    def is_open(self) -> bool:
        return self.state in (MemoryState.ACTIVE, MemoryState.CANDIDATE)


@dataclass(frozen=True, kw_only=True)
class Question(Record):
    type = RecordType.QUESTION

    kind: str
    options: tuple[str, ...] = ()
    # What each option stands for, in the same order. Labels follow the user's language; these do not.
    values: tuple[str, ...] = field(default=(), metadata=NOT_IN_JSON)
    about: int | None = None
    answer: str | None = None

    @property
    def is_open(self) -> bool:
        return self.answer is None


@dataclass(frozen=True)
class Project(Result):
    name: str
    aliases: tuple[str, ...] = ()
    brief: str | None = None
    archived: bool = False
    uuid: str = field(default="", metadata=NOT_IN_JSON)
