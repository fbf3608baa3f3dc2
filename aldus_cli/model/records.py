"""What Aldus keeps, as frozen values. `id` is the number a user sees; `uuid` is what joins rows.

An attribute that is annotated with a `Field` is stored. The others are worked out when the record is loaded.
"""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, tzinfo
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple, Self, cast
from zlib import crc32

from aldus_cli.model.alarms import Alarm
from aldus_cli.model.anchors import Offset
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.fields import TIMES, Editable, Field, Reach, Type, declared, per_class
from aldus_cli.model.recurrence import Series
from aldus_cli.model.results import NOT_IN_JSON, Result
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
    PAST = "past"  # of an appointment or time away. It is never stored


class CommitmentKind(StrEnum):
    TASK = "task"
    APPOINTMENT = "appointment"
    REMINDER = "reminder"
    WAIT = "wait"
    AWAY = "away"


# These happen at their time, and then pass by themselves.
OCCASIONS = (CommitmentKind.APPOINTMENT, CommitmentKind.AWAY)


def stated(name: str | None) -> tuple[RecordType | None, CommitmentKind | None]:
    """What a capture is said to be: a type, or a kind of commitment."""
    if name and name.strip().lower() in tuple(CommitmentKind):
        return RecordType.COMMITMENT, CommitmentKind(name.strip().lower())
    return stated_type(name) if name else None, None


class HoursKind(StrEnum):
    WORK = "work"
    PERSONAL = "personal"
    ANY = "any"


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
    text: Annotated[
        str, Field(Type.TEXT, edit=Editable("Its title or text, taken as written.", name="title"), carried=True)
    ]
    project: Annotated[
        str | None, Field(Type.PROJECT, "Project", Editable("Its project; a new name makes one."), carried=True)
    ] = None
    tags: Annotated[tuple[str, ...], Field(Type.TAGS, "Tags", Editable("Add a tag."), carried=True)] = ()
    input_id: int | None = None
    private: Annotated[
        bool,
        Field(
            Type.FLAG, "Private", Editable("Keep it from assistants, remote models and the mirror.", reach=Reach.USER)
        ),
    ] = False
    created_at: Annotated[datetime | None, Field(Type.INSTANT)] = None
    uuid: str = field(default="", metadata=NOT_IN_JSON)

    @property
    def is_open(self) -> bool:
        raise NotImplementedError

    def in_public(self) -> Self:
        """Without what it tells of private records."""
        return self

    @property
    def zone_shown(self) -> tzinfo:
        """The zone that its instants were read in."""
        return (self.created_at and self.created_at.tzinfo) or UTC

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "type": self.type.value, **super().to_dict()}


_KIND = Field(
    Type.CHOICE, "Kind", Editable("task, appointment, reminder, wait or away; or a thought's or memory's kind.")
)


class Nesting(NamedTuple):
    """What a commitment is told, on loading, of its parent and its steps."""

    parent_title: str | None = None
    is_parent_private: bool = False
    shares_deadline: bool = False
    private_steps: int = 0
    private_steps_done: int = 0


@dataclass(frozen=True, kw_only=True)
class Commitment(Record):
    type = RecordType.COMMITMENT

    kind: Annotated[CommitmentKind, _KIND._replace(carried=True)] = CommitmentKind.TASK
    status: Annotated[Status, Field(Type.STATUS, "Status", column="state")] = Status.CAPTURED
    deadline: Annotated[
        When | None, Field(Type.DEADLINE, "Deadline", Editable("When it must be done by.", "friday 3pm"))
    ] = None
    window_start: Annotated[
        When | None,
        Field(Type.PERIOD, "Window", Editable("When it may be done: a day, period or time.", "next week", "window")),
    ] = None
    window_end: Annotated[When | None, Field(Type.WHEN)] = None
    # Its deadline or its window is counted from that commitment, or from the event that the offset names.
    anchor: Annotated[int | None, Field(Type.RECORD, logged=False)] = field(default=None, metadata=NOT_IN_JSON)
    offset: Annotated[Offset | None, Field(Type.OFFSET, logged=False)] = field(default=None, metadata=NOT_IN_JSON)
    # It is left out where the anchor is private and this is not.
    anchor_title: str | None = field(default=None, compare=False, metadata=NOT_IN_JSON)
    slot_start: datetime | None = None
    slot_end: datetime | None = None
    minutes: Annotated[
        int | None,
        Field(Type.MINUTES, "Takes", Editable("How long it takes: 45, 90m, 2h.", "45, 90m or 2h"), carried=True),
    ] = None
    importance: Annotated[
        int,
        Field(
            Type.IMPORTANCE, "Importance", Editable("1 to 5, or low, normal, high.", "1 to 5, or high"), carried=True
        ),
    ] = NORMAL_IMPORTANCE
    parent: Annotated[
        int | None, Field(Type.RECORD, "Step of", Editable("The commitment that it is a step of."), kept=True)
    ] = None
    # Among its parent's steps.
    position: Annotated[int, Field(Type.COUNT, kept=True, logged=False)] = field(default=0, metadata=NOT_IN_JSON)
    steps_done: int = 0
    steps_total: int = 0  # its own steps, without theirs or cancelled ones
    nesting: Nesting = field(default=Nesting(), metadata=NOT_IN_JSON)
    progress: Annotated[
        int | None, Field(Type.PERCENT, "Progress", Editable("How much is done, from 0 to 100.", "50"), kept=True)
    ] = None
    hours: Annotated[
        HoursKind | None,
        Field(Type.CHOICE, "Hours", Editable("When to plan it: work, personal or any."), carried=True, kept=True),
    ] = None
    # What says its hours until the user does. It is asked only for JSON, so that loading stays quick.
    judge: Any = field(default=None, compare=False, repr=False, metadata=NOT_IN_JSON)
    travel: Annotated[
        int | None, Field(Type.MINUTES, "Travel", Editable("How long it takes to get there.", "30m"), carried=True)
    ] = None
    travel_back: Annotated[
        int | None, Field(Type.MINUTES, "Travel back", Editable("How long it takes to get back.", "30m"), carried=True)
    ] = None
    zone: Annotated[
        str | None,
        Field(Type.ZONE, "Zone", Editable("The time zone of an appointment or a trip.", "Asia/Tokyo"), carried=True),
    ] = None
    alarms: Annotated[
        tuple[Alarm, ...],
        Field(
            Type.ALARMS,
            "Reminders",
            Editable("Add a reminder: 'fri 9am', '2h before', 'the day before'.", "the day before; fri 9am", "remind"),
            carried=True,
            kept=True,
        ),
    ] = field(default=(), metadata=NOT_IN_JSON)
    # When it will yet be notified, by its alarms and by its own times.
    reminders: tuple[When, ...] = field(default=(), compare=False)
    repeat: str | None = None  # the rule in words
    rule: Annotated[
        Repeat | None,
        Field(
            Type.REPEAT,
            "Repeats",
            Editable("Such as 'every tuesday'.", "every tuesday", "repeat", Reach.AGENT),
            column="repeat",
        ),
    ] = field(default=None, metadata=NOT_IN_JSON)
    started_at: datetime | None = None  # while its timer runs
    worked_minutes: int = 0
    closed_at: Annotated[datetime | None, Field(Type.INSTANT, "Closed", logged=False)] = None
    snoozed_until: Annotated[date | None, Field(Type.DAY, "Snoozed until", kept=True, lapses=True)] = None
    wakes_on: date | None = field(default=None, compare=False, metadata=NOT_IN_JSON)  # the same, also once it has come
    blocked_by: tuple[int, ...] = ()  # the open commitments that it waits on
    people: tuple[str, ...] = ()  # whom it waits on, names or is tied to
    waiting_on: Annotated[str | None, Field(Type.TEXT, kept=True)] = None
    # It was made as a wait, and is not the user's own work that `aldus wait` has parked.
    theirs: Annotated[bool, Field(Type.FLAG, kept=True, logged=False)] = field(default=False, metadata=NOT_IN_JSON)
    follow_up: Annotated[date | None, Field(Type.DAY, kept=True)] = None
    carried_from: When | None = None  # the end of the window that passed, until the next change to it
    missed_from: When | None = field(default=None, metadata=NOT_IN_JSON)  # likewise, the first occurrence missed
    # The stored fields that time has changed, with their new values. They are written with the next change to it.
    unwritten: dict[str, Any] = field(default_factory=dict, compare=False, repr=False, metadata=NOT_IN_JSON)
    slips: Annotated[int, Field(Type.COUNT, kept=True)] = 0
    misses: Annotated[int, Field(Type.COUNT, kept=True)] = 0  # missed occurrences that this one replaced
    series: Annotated[Series | None, Field(Type.SERIES, logged=False)] = field(default=None, metadata=NOT_IN_JSON)

    @property
    def title(self) -> str:
        return self.text

    @property
    def is_open(self) -> bool:
        return self.status not in (Status.COMPLETED, Status.CANCELLED, Status.PAST)

    @property
    def fixed_at(self) -> datetime | None:
        """A clock time, or a range of them that the work fills, is not the planner's to choose."""
        start, end = self.window_start, self.window_end
        if not isinstance(start, datetime):
            return None
        if self.kind in OCCASIONS:
            return start
        fills = isinstance(end, datetime) and (self.minutes or 0) * 60 >= end.timestamp() - start.timestamp()
        return start if end is None or fills else None

    def in_public(self) -> Self:
        known = self.nesting
        if not (known.is_parent_private or known.private_steps):
            return self
        return replace(
            self,
            parent=None if known.is_parent_private else self.parent,
            steps_done=self.steps_done - known.private_steps_done,
            steps_total=self.steps_total - known.private_steps,
            nesting=Nesting() if known.is_parent_private else known._replace(private_steps=0, private_steps_done=0),
        )

    def to_dict(self) -> dict[str, Any]:
        judged = {"hours": self.judge(self).value} if self.judge and not self.hours else {}
        return {"title" if key == "text" else key: value for key, value in super().to_dict().items()} | judged


_STATE = Field(Type.CHOICE, "State")


@dataclass(frozen=True, kw_only=True)
class Thought(Record):
    type = RecordType.THOUGHT

    kind: Annotated[ThoughtKind, _KIND] = ThoughtKind.OBSERVATION
    state: Annotated[ThoughtState, _STATE] = ThoughtState.OPEN

    @property
    def is_open(self) -> bool:
        return self.state in (ThoughtState.OPEN, ThoughtState.EXPLORED)


@dataclass(frozen=True, kw_only=True)
class Decision(Record):
    type = RecordType.DECISION

    reason: Annotated[str | None, Field(Type.TEXT, "Why", Editable("A decision's reason.", reach=Reach.USER))] = None
    decided_at: Annotated[When, Field(Type.WHEN, "Decided")]
    state: Annotated[DecisionState, _STATE] = DecisionState.ACTIVE

    @property
    def is_open(self) -> bool:
        return self.state == DecisionState.ACTIVE


@dataclass(frozen=True, kw_only=True)
class Memory(Record):
    type = RecordType.MEMORY

    kind: Annotated[MemoryKind, _KIND]
    state: Annotated[MemoryState, _STATE]
    evidence: str = ""
    confidence: Annotated[float, Field(Type.SCORE)]
    importance: Annotated[float, Field(Type.SCORE)]
    # How it came to be believed.
    basis: Annotated[str, Field(Type.TEXT, column="why")] = field(metadata=NOT_IN_JSON)
    # Until it is confirmed, while the other is active.
    conflicts_with: Annotated[int | None, Field(Type.RECORD, "Conflicts with", logged=False)] = None
    # One that its writer could not see.
    repeats: Annotated[int | None, Field(Type.RECORD, logged=False)] = field(default=None, metadata=NOT_IN_JSON)
    pinned: Annotated[bool, Field(Type.FLAG, "Pinned")] = False
    times_said: int = 1
    value: float = 0.0
    retired: Annotated[str | None, Field(Type.TEXT, "Because", logged=False)] = None  # why it is no longer active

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

    kind: Annotated[str, Field(Type.TEXT)]
    options: Annotated[tuple[str, ...], Field(Type.OPTIONS, "Options")] = ()
    # What each option stands for, in the same order. Labels follow the user's language; these do not.
    values: tuple[str, ...] = field(default=(), metadata=NOT_IN_JSON)
    about: Annotated[int | None, Field(Type.RECORD, "About")] = None
    answer: Annotated[str | None, Field(Type.TEXT, "Answer")] = None

    @property
    def is_open(self) -> bool:
        return self.answer is None


CLASSES: dict[RecordType, type[Record]] = {
    kind.type: kind for kind in (Commitment, Thought, Decision, Memory, Question)
}


TIME_FIELDS = frozenset(one.column for kind in CLASSES.values() for one in declared(kind).values() if one.type in TIMES)


@per_class
def own_fields(kind: type[Record]) -> dict[str, Field]:
    """The stored fields that not every record has. They are the columns of the type's own table."""
    return {name: one for name, one in declared(kind).items() if name not in declared(Record)}


@cache
def field_in(table: str, column: str) -> Field | None:
    """The field that a column holds, in `record` or the table of a type."""
    kind = Record if table == "record" else CLASSES.get(cast(RecordType, table))
    return next((one for one in declared(kind).values() if one.column == column), None) if kind else None


@dataclass(frozen=True)
class Project(Result):
    name: str
    aliases: tuple[str, ...] = ()
    brief: str | None = None
    archived: bool = False
    uuid: str = field(default="", metadata=NOT_IN_JSON)
