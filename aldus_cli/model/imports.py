"""What an import did, or would do."""

from dataclasses import dataclass
from typing import Any

from aldus_cli.model.results import Result


@dataclass(frozen=True)
class Problem(Result):
    line: int
    cause: str
    skipped: bool = True  # otherwise the row was imported, with the value as a note


@dataclass(frozen=True)
class Difference(Result):
    record: int | None  # None for a project
    text: str
    field: str
    here: Any  # before the import
    there: Any
    why: str | None = None  # this vault's value was kept


@dataclass(frozen=True)
class Renumbered(Result):
    there: int
    here: int


@dataclass(frozen=True, kw_only=True)
class Imported(Result):
    format: str
    dry_run: bool = False
    encoding: str | None = None  # that the file was read in, if it is not Unicode
    added: int = 0  # records of any type; the next five count only commitments
    open: int = 0
    repeating: int = 0
    snoozed: int = 0
    completed: int = 0
    cancelled: int = 0
    already_there: int = 0
    held_back: int = 0  # forgotten or purged since the export was made
    projects: tuple[str, ...] = ()  # that are new
    problems: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
    changeset: int | None = None
    # Of our own export, into a vault that is in use.
    updated: int = 0  # records that were here, and are not counted as already there
    taken: tuple[Difference, ...] = ()
    kept: tuple[Difference, ...] = ()
    renumbered: tuple[Renumbered, ...] = ()
