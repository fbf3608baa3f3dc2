"""A person, and the ways in which a record can be tied to one."""

from dataclasses import dataclass, field
from enum import StrEnum

from aldus_cli.model.results import NOT_IN_JSON, Result


class Role(StrEnum):
    SOURCE = "source"  # it made them known, by a wait or an @name, and is theirs only while it names them
    WITH = "with"
    WITHOUT = "without"  # it seems to name them, and the user has said that it does not
    RAISE = "raise"
    BIRTHDAY = "birthday"
    ANNIVERSARY = "anniversary"


OCCASIONS = (Role.BIRTHDAY, Role.ANNIVERSARY)


@dataclass(frozen=True)
class Person(Result):
    name: str
    aliases: tuple[str, ...] = ()
    private: bool = False
    birthday: str | None = None  # month and day: "06-21"
    anniversary: str | None = None
    uuid: str = field(default="", metadata=NOT_IN_JSON)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)
