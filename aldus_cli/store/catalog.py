"""How each table is treated by sync, the change log, export, restore, forget and purge. tables.py declares them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, Protocol, TypeVar

from peewee import Model

M = TypeVar("M", bound=type[Model])


class Treatment(Enum):
    SHARED = auto()  # the same on all of a person's devices
    UNION = auto()  # shared, and rows are only ever added
    LOCAL = auto()  # each device has its own
    REBUILT = auto()  # made again from the others


@dataclass(frozen=True)
class Declaration:
    name: str
    treatment: Treatment
    # Every write goes through `Changes`. Such a table is exported too.
    logged: bool = False
    exported: bool = False
    # The columns that name a record, or a project, which takes the row with it when it is forgotten.
    record: tuple[str, ...] = ()
    project: str | None = None
    # A change to it changes what the search index holds.
    searched: bool = False
    # The column of words that are shown with the record, and so are screened for credentials.
    words: str | None = None
    # Its rows say how Aldus came by a record, so a difference in them is not shown as a change to the record.
    bookkeeping: bool = False
    # Importing an export into a vault that is in use brings its rows with their record.
    merged: bool = True
    # Its rows stand by themselves: a vault with none is empty, and a purge lists their ids in the journal.
    root: bool = False
    # Otherwise a restore replaces its rows with the file's, and a purge empties it.
    spared_by: tuple[Literal["restore", "purge"], ...] = ()

    @property
    def owner(self) -> str:
        """The column that says whose history a change to a row is part of."""
        return self.record[0] if self.record else self.project or "id"

    @property
    def is_part(self) -> bool:
        """Whether a record has any number of its rows, as of `note`, and not just one under its own id."""
        return self.logged and bool(self.record) and self.owner != "id"


class Decorator(Protocol):
    def __call__(self, **facts: Any) -> Callable[[M], M]: ...


class Catalog(dict[str, Declaration]):
    """By name and in the order of declaration, where a table comes after those that it refers to."""

    def __init__(self) -> None:
        self.models: dict[str, Any] = {}

    def declare(self, name: str, treatment: Treatment, **facts: Any) -> None:
        self[name] = Declaration(name, treatment, **facts)

    def decorator(self, treatment: Treatment, **usual: Any) -> Decorator:
        def given(**facts: Any) -> Callable[[M], M]:
            def declared(model: M) -> M:
                self.declare(model._meta.table_name, treatment, **usual | facts)
                self.models[model._meta.table_name] = model
                return model

            return declared

        return given

    def where(self, test: Callable[[Declaration], object]) -> list[str]:
        return [name for name, table in self.items() if test(table)]
