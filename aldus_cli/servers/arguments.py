"""An operation's arguments as JSON can give them, in types that pydantic checks and describes."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import reduce
from inspect import Parameter
from operator import or_
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import AfterValidator, Field

from aldus_cli.model import edits
from aldus_cli.model.operations import OPERATIONS, Operation
from aldus_cli.operations.calls import signature


def _storable(text: str) -> str:
    text.encode()  # JSON can spell half of a surrogate pair, which is no text
    return text


Text = Annotated[str, AfterValidator(_storable)]
Number = Annotated[int, Field(ge=1, le=2**53)]
# A whole number is an id or an amount, unless it is one of these.
_RANGES: dict[str, Any] = {
    "days": Annotated[int, Field(ge=1, le=62)],
    "limit": Annotated[int, Field(ge=1, le=10**6)],
    "level": int,
    "version": int,
}
_MOST_IDS, _MOST_IDS_PROPOSED = 10_000, 100


class Argument(NamedTuple):
    name: str
    kind: Any
    default: Any  # `Parameter.empty` if it is required


def arguments_of(operation: Operation) -> Iterator[Argument]:
    for name, one in signature(operation.name).parameters.items():
        if one.kind is one.VAR_KEYWORD:
            yield from _details() if operation.name == "propose" else _edit_fields()
        elif one.kind is one.VAR_POSITIONAL:
            most = _MOST_IDS_PROPOSED if operation.name == "propose" else _MOST_IDS
            listed = _in_json(name, list[one.annotation])  # type: ignore[name-defined]
            yield Argument(name, Annotated[listed, Field(max_length=most)], Parameter.empty if name == "ids" else [])
        else:
            yield Argument(name, _in_json(name, one.annotation), [] if one.default == () else one.default)


def details_of(operation: Operation) -> list[Argument]:
    """The arguments that an assistant may give when it proposes the operation."""
    return [one for one in arguments_of(operation) if one.name in operation.action.details] if operation.action else []


def _details() -> Iterator[Argument]:
    """Those of every type of action. Which of them a proposal may have is checked with its type."""
    kinds: dict[str, Any] = {}
    for operation in OPERATIONS.values():
        for name, kind, _ in details_of(operation):
            kinds[name] = kinds.get(name, kind) | kind | None
    return (Argument(name, kind, None) for name, kind in kinds.items())


def _edit_fields() -> Iterator[Argument]:
    kinds = {name: one.json_annotation for name, one in edits.ARGUMENTS.items()} | {"scope": edits.Scope}
    return (Argument(name, _in_json(name, kind) | None, None) for name, kind in kinds.items())


def _in_json(name: str, kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        return reduce(or_, (_in_json(name, option) for option in get_args(kind)))
    if get_origin(kind) in (list, Sequence, Iterable):
        return list[_in_json(name, get_args(kind)[0])]  # type: ignore[misc]
    if kind in (str, date, datetime):
        return Text
    return _RANGES.get(name, Number) if kind is int else kind
