"""What an import did, or would do."""

from dataclasses import dataclass

from aldus_cli.core.domain.results import Result
from aldus_cli.core.exchange.task import Problem


@dataclass(frozen=True, kw_only=True)
class Imported(Result):
    format: str
    dry_run: bool = False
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
