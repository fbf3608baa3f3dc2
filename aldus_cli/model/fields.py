"""How a field of a record is declared.

A field is an annotation on a dataclass in `records`. Its `Type` says how it is stored, typed, shown and checked: each
layer has one table from a type to what that layer does with it, and none names the fields.
"""

import dataclasses
from collections.abc import Callable
from enum import Enum, IntEnum, StrEnum, auto
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast, get_args

T = TypeVar("T")


class Type(Enum):
    TEXT = auto()
    COUNT = auto()  # a whole number, from 0
    PERCENT = auto()
    SCORE = auto()  # from 0 to 1
    FLAG = auto()
    CHOICE = auto()  # a member of the StrEnum that the field is annotated with
    MINUTES = auto()
    IMPORTANCE = auto()
    DAY = auto()
    INSTANT = auto()
    WHEN = auto()  # a day or an instant
    DEADLINE = auto()  # a WHEN that is typed as the end of a period: "next week" is its Sunday
    PERIOD = auto()  # a WHEN named NAME_start, which is typed and shown together with NAME_end
    ZONE = auto()  # a name in the tz database
    REPEAT = auto()
    SERIES = auto()
    ALARMS = auto()
    OFFSET = auto()
    STATUS = auto()  # only whether it is open, completed or cancelled is stored
    OPTIONS = auto()  # a question's labels, stored in pairs with its `values`
    RECORD = auto()  # another record: its number here, and its UUID in the vault
    PROJECT = auto()  # its name here, and its UUID in the vault
    TAGS = auto()  # rows of their own
    PEOPLE = auto()  # names, for an edit: a record's people are worked out on loading


TIMES = (Type.DAY, Type.INSTANT, Type.WHEN, Type.DEADLINE, Type.PERIOD)


class Reach(IntEnum):
    """Who may edit a field. Each level takes in those below it."""

    USER = 0
    AGENT = 1  # through the library or HTTP, as a proposal
    TOOL = 2  # through the MCP tool


class Editable(NamedTuple):
    help: str
    example: str = ""
    name: str = ""  # of the argument, where it is not the field's
    reach: Reach = Reach.TOOL


class Field(NamedTuple):
    type: Type
    label: str = ""  # `show` lists it under this, when it has a value
    edit: Editable | None = None
    carried: bool = False  # the next occurrence of a repeat has it too
    kept: bool = False  # reading the record's words again leaves it alone, unless they give it a value
    lapses: bool = False  # a day that reads as None once it has come
    logged: bool = True  # the log lists changes to it
    column: str = ""  # by default its name
    # The rest is filled in from the dataclass.
    name: str = ""
    default: Any = None
    optional: bool = False
    choices: Any = None

    @property
    def end(self) -> str:
        """The name of the other half of a period."""
        return self.name.removesuffix("start") + "end"


def per_class(function: Callable[[Any], T]) -> Callable[[type[Any]], T]:
    """`cache`, whose own signature takes no dataclass for hashable."""
    return cast(Callable[[type[Any]], T], cache(function))


@per_class
def declared(kind: type[Any]) -> dict[str, Field]:
    """The stored fields of a record's class by name, those of `Record` first. The others are worked out on loading."""
    found = {}
    for one in dataclasses.fields(kind):
        for field in getattr(one.type, "__metadata__", ()):
            holds = get_args(get_args(one.type)[0]) or get_args(one.type)[:1]
            found[one.name] = field._replace(
                name=one.name,
                column=field.column or one.name,
                default=None if one.default is dataclasses.MISSING else one.default,
                optional=type(None) in holds,
                choices=next((held for held in holds if isinstance(held, type(StrEnum))), None),
            )
    return found
