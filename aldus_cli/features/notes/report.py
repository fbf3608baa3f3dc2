"""What a run of the mirror did, or would do."""

from dataclasses import dataclass
from typing import Literal

from aldus_cli.model.results import Result

Deed = Literal[
    "edited", "waiting", "added", "pinned", "unpinned", "private", "conflict", "removed", "put_back", "doubted"
]


@dataclass(frozen=True)
class Problem(Result):
    path: str
    why: str  # and the fix


@dataclass(frozen=True)
class Taken(Result):
    """One thing that the user did in the folder."""

    what: Deed
    id: int | None
    text: str
    asked: int | None = None  # the question or action that waits for the user


@dataclass(frozen=True, kw_only=True)
class Synced(Result):
    folder: str
    notes: int  # now in the folder, indexes apart
    written: int  # files, indexes included
    removed: int
    taken: tuple[Taken, ...]
    problems: tuple[Problem, ...]
    restored: int  # notes that had gone in such numbers that they were written again
    previous: str | None = None  # the folder that was mirrored until now
    dry_run: bool = False
    encrypted: bool = False


@dataclass(frozen=True)
class Health(Result):
    folder: str
    is_there: bool
    notes: int
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class Stopped(Result):
    folder: str | None
