"""What an edit accepts. Flags, drafts, forms, the HTTP body and the MCP tool are all made from `ARGUMENTS`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from aldus_cli.model.fields import TIMES, Editable, Field, Reach, Type, declared
from aldus_cli.model.records import CLASSES, Commitment, Record, RecordType
from aldus_cli.model.times import When

_NUMBERS = (Type.COUNT, Type.PERCENT, Type.MINUTES, Type.IMPORTANCE, Type.RECORD)
_ANY_TYPE = tuple(RecordType)


class Argument(NamedTuple):
    name: str
    type: Type
    edit: Editable
    applies_to: tuple[RecordType, ...]

    @property
    def annotation(self) -> Any:
        """What the library takes for it, besides None."""
        return str | When if self.type in TIMES else self.json_annotation

    @property
    def json_annotation(self) -> Any:
        if self.type in _NUMBERS:
            return str | int
        if self.type == Type.ALARMS:
            return str | Sequence[str]
        return {Type.FLAG: bool, Type.TAGS: Sequence[str], Type.PEOPLE: Sequence[str]}.get(self.type, str)


# In a form or a draft, these come after a commitment's dates, length and repeat.
_SELDOM = ("kind", "parent", "progress", "hours", "travel", "travel_back", "zone", "alarms")


def editable(kind: type[Record]) -> dict[str, Field]:
    """The fields that an edit can set, by their arguments: the title, its own, then those of any record."""
    title, *fields = (field for field in declared(kind).values() if field.edit)
    fields.sort(key=lambda field: (field.name in declared(Record), kind is Commitment and field.name in _SELDOM))
    return {(field.edit and field.edit.name) or field.name: field for field in (title, *fields)}


def _arguments() -> Iterator[Argument]:
    fields = {kind: editable(CLASSES[kind]) for kind in RecordType}
    names = list(dict.fromkeys(name for own in fields.values() for name in own))
    for name in sorted(names, key=lambda name: name != "title" and name in editable(Record)):
        kinds = tuple(kind for kind in fields if name in fields[kind])
        field = fields[kinds[0]][name]
        assert field.edit
        yield Argument(name, field.type, field.edit, kinds)
        if field.type == Type.TAGS:
            yield Argument("drop_tags", Type.TAGS, Editable("Remove a tag.", reach=Reach.AGENT), _ANY_TYPE)
        if field.type == Type.ALARMS:
            yield Argument("unremind", Type.ALARMS, Editable("Remove a reminder, or all.", reach=Reach.AGENT), kinds)
    for name, help in (("people", "Add a person; a new name makes one."), ("drop_people", "Remove a person.")):
        yield Argument(name, Type.PEOPLE, Editable(help, reach=Reach.AGENT), _ANY_TYPE)
    goal = Editable("The memory of a goal that it serves.", reach=Reach.USER)
    yield Argument("goal", Type.RECORD, goal, (Commitment.type,))


ARGUMENTS = {argument.name: argument for argument in _arguments()}
Scope = Literal["once", "series"]


def bears_on_time(names: Iterable[str]) -> bool:
    """Whether an edit of these could put a deadline at risk."""
    timed = {*TIMES, Type.MINUTES, Type.REPEAT, Type.PERCENT}
    return any(name in ("kind", "hours", "parent") or ARGUMENTS[name].type in timed for name in names)


def within(reach: Reach) -> dict[str, Argument]:
    return {name: argument for name, argument in ARGUMENTS.items() if argument.edit.reach >= reach}


class Edit:
    """None leaves a field alone, and "none" clears it. Times and lengths may be written as in a capture.

    `scope` is for a repeat. By default a date changes "once", and any other field for the "series".
    """

    def __init__(self, *, scope: Scope | None = None, **arguments: Any) -> None:
        if unknown := arguments.keys() - ARGUMENTS.keys():
            raise TypeError(f"An edit has no argument {min(unknown)!r}")
        self.scope = scope
        self.given = {name: arguments[name] for name in ARGUMENTS if arguments.get(name) not in (None, (), [])}
