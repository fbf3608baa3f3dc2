"""A commitment as any format has it: what every reader gives and every writer takes.

Its origin is what Taskwarrior knew it by, so that going back replaces it there and does not double it. That is kept
beside the task's digests, and like them holds none of the task's words.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import NamedTuple

from aldus_cli.model.records import NORMAL_IMPORTANCE, CommitmentKind, Status
from aldus_cli.model.times import Repeat, When
from aldus_cli.store import imported
from aldus_cli.store.database import Vault

_KIND_FIELDS = ("kind", "alduskind", "x-aldus-kind")
_MARK = "taskwarrior "


class Origin(NamedTuple):
    uuid: str | None  # None for an occurrence that Taskwarrior has not made
    parent: str = ""  # the template of its repeat
    recur: str = ""
    is_medium: bool = False  # priority M and no priority are both importance 3
    texts: tuple[str, ...] = ()  # the names of the fields that are kept as notes
    dates: tuple[str, ...] = ()

    def key(self, record: str) -> str:
        return _MARK + json.dumps([record, *self])


def load(vault: Vault) -> dict[str, Origin]:
    """By the record's UUID. The rows may have come in a file, so one that is malformed is passed over."""
    found = {}
    for fields, record in imported.starting_with(vault, _MARK):
        with suppress(ValueError, TypeError):
            _, uuid, parent, recur, is_medium, texts, dates = json.loads(fields)
            names = (tuple(map(str, listed)) for listed in (texts, dates))
            found[record] = Origin(uuid and str(uuid), str(parent), str(recur), bool(is_medium), *names)
    return found


class Note(NamedTuple):
    text: str
    at: datetime | None = None


@dataclass
class Task:
    title: str
    line: int = 0
    uid: str | None = None  # an id that is its own in any file
    ref: str | None = None  # what the file's other rows call it, where that is not its uid
    origin: Origin | None = None
    status: Status = Status.CAPTURED
    created: When | None = None
    closed: When | None = None
    deadline: When | None = None
    window_start: When | None = None
    window_end: When | None = None
    snoozed_until: date | None = None
    minutes: int | None = None
    importance: int = NORMAL_IMPORTANCE
    repeat: Repeat | None = None
    alarms: list[datetime | timedelta] = field(default_factory=list)  # at a time, or counted from the task's own
    project: str | None = None
    tags: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    waits_on: list[str] = field(default_factory=list)  # uids or refs
    step_of: str | None = None  # a uid
    progress: int | None = None
    private: bool = False
    kind: CommitmentKind = CommitmentKind.TASK
    is_relative: bool = False  # a date of it, such as "tomorrow", depends on when it is read
    doubts: list[str] = field(default_factory=list)  # what could not be read, and is kept as a note

    @property
    def is_open(self) -> bool:
        return self.status not in (Status.COMPLETED, Status.CANCELLED)

    @property
    def named_kind(self) -> str | None:
        return None if self.kind == CommitmentKind.TASK else self.kind.value

    def keep(self, name: str, value: object) -> None:
        """For a field that has no home."""
        if name.lower() in _KIND_FIELDS and value in tuple(CommitmentKind) and value != CommitmentKind.TASK:
            self.kind = CommitmentKind(str(value))
        elif str(value).strip():
            self.notes.append(Note(f"{name}: {value}"))

    def doubt(self, name: str, value: object, what: str) -> None:
        self.keep(name, value)
        self.doubts.append(f"its {name}, “{str(value)[:60]}”, is not {what}")

    def set_for(self, when: When | None) -> None:
        """To be done on that day, or at that time."""
        self.window_start, self.window_end = when, None if isinstance(when, datetime) else when
