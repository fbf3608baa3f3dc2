"""A reading: what a text says, as a pure value. Any reader produces one, and only filing turns it into records."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from aldus_cli.model.alarms import Alarm
from aldus_cli.model.operations import Call
from aldus_cli.model.records import NORMAL_IMPORTANCE, CommitmentKind, MemoryKind, Project, RecordType, ThoughtKind
from aldus_cli.model.times import Conventions, Repeat, TimeMention, When
from aldus_cli.text.dates import Timing

Span = tuple[int, int]


class Correction(NamedTuple):
    """A text that the user refiled, or answered a question about."""

    text: str
    read_as: RecordType
    meant: RecordType


class Intent(StrEnum):
    """What a statement is meant to do."""

    TASK = "task"
    APPOINTMENT = "appointment"
    REMINDER = "reminder"
    WAIT = "wait"
    AWAY = "away"
    THOUGHT = "thought"
    MEMORY = "memory"
    DECISION = "decision"
    QUESTION = "question"  # about the user's own records
    MOVE_ALL = "move_all"
    # The rest are about one open commitment.
    DONE = "done"
    CANCEL = "cancel"  # for a repeat, this occurrence unless more is said
    MOVE = "move"
    PROGRESS = "progress"
    WORKED = "worked"
    RESIZE = "resize"
    AWAIT = "await"  # it now waits on someone
    REMIND = "remind"
    STEPS = "steps"


class Open(NamedTuple):
    """As much of an open commitment as the reader weighs."""

    id: int
    title: str
    kind: CommitmentKind = CommitmentKind.TASK
    deadline: When | None = None
    start: When | None = None
    end: When | None = None
    minutes: int | None = None
    repeats: bool = False
    waiting_on: str | None = None
    project: str | None = None
    follow_up: date | None = None
    theirs: bool = False  # a wait for someone else's work, as against the user's own that is parked
    progress: int | None = None
    parent: int | None = None  # of a step
    rule: Repeat | None = None


class Meeting(NamedTuple):
    """A calendar's event."""

    title: str
    start: When
    end: When
    calendar: str = ""
    uid: str = ""
    attendees: tuple[str, ...] = ()


class Life:
    """What a text is read against. This one is empty."""

    def work_like(self, text: str) -> Sequence[Open]:
        """The open work that the text may be about: all of a short list, and of a long one what shares its words."""
        return ()

    def set_for(self, first: date, last: date) -> Sequence[Open]:
        return ()

    def meetings(self) -> Sequence[Meeting]:
        """From today on, in order."""
        return ()

    def people(self) -> Sequence[str]:
        """Names and aliases."""
        return ()


class Context(NamedTuple):
    now: datetime
    conventions: Conventions
    projects: tuple[Project, ...] = ()
    corrections: tuple[Correction, ...] = ()
    stated_type: RecordType | None = None
    literal: bool = False
    life: Life = Life()


class Part(NamedTuple):
    """One thing that a text says. `span` is where in the text it is said, and becomes its evidence."""

    type: RecordType
    text: str
    span: tuple[int, int]
    timing: Timing | None = None
    thought_kind: ThoughtKind = ThoughtKind.OBSERVATION
    memory_kind: MemoryKind = MemoryKind.KNOWLEDGE
    reason: str | None = None
    project: str | None = None
    tags: tuple[str, ...] = ()
    importance: int = NORMAL_IMPORTANCE
    confidence: float = 1.0
    stated: bool = True  # said in so many words, as against inferred
    in_doubt: bool = False  # it could be a defect, a job or a note
    may_be_news: bool = False  # a thought that tells of a change: "I stopped", "fine now"
    taught: bool = False  # its type follows a correction
    contradicts: int | None = None  # a memory that a model has found it to contradict
    waiting_on: str | None = None
    snoozed_until: date | None = None
    depends: tuple[int, ...] = ()  # the ids of the work that it waits on
    unread: tuple[tuple[int, int], ...] = ()  # where an attribute such as due:whenever was not understood
    kind: CommitmentKind = CommitmentKind.TASK
    alarms: tuple[Alarm, ...] = ()
    travel: int | None = None
    travel_back: int | None = None
    zone: str | None = None
    follow_up: date | None = None  # of a wait, where that is not the day on which it is expected
    parent: int | tuple[int, int] | None = None  # what it is a step of: an id, or the span of an earlier part
    follows: tuple[tuple[int, int], ...] = ()  # the spans of the earlier parts that it waits on
    blocks: tuple[int, ...] = ()  # the ids of the work that waits on it


class Act(NamedTuple):
    """What a statement does to one piece of earlier work, as the calls that the commands would make."""

    intent: Intent
    span: tuple[int, int]
    target: int | None = None  # None if "everything" came to nothing
    calls: tuple[Call, ...] = ()  # all are made or none; there are none if the words lack an argument
    doubt: tuple[int, ...] = ()  # the commitments that it may mean: it is asked about, and not run
    day_in_doubt: bool = False


class Reading(NamedTuple):
    parts: tuple[Part, ...]
    times: tuple[TimeMention, ...] = ()
    provider: str = "offline"
    too_many_parts: bool = False  # so it is kept as one
    acts: tuple[Act, ...] = ()
    asks: str | None = None  # a question about the user's own records, which is answered and not filed


Reader = Callable[[str, Context], Reading]


def whole(text: str, kind: RecordType) -> Part:
    """All of the text as one part, with nothing read out of it."""
    start = len(text) - len(text.lstrip())
    return Part(kind, text.strip(), (start, len(text.rstrip())))


def is_personal(memory: Part) -> bool:
    """About the user or their people, and so true in whatever folder they say it."""
    speaks = memory.text[:3].lower().startswith(("i ", "i'", "i’", "my ", "我")) and not memory.text.startswith("我们")
    return speaks or memory.memory_kind in (MemoryKind.IDENTITY, MemoryKind.RELATIONSHIP)
