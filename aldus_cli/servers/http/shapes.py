"""The JSON of results, and its description for the OpenAPI document, both from the results' own types."""

import json
from collections.abc import Mapping
from dataclasses import is_dataclass
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import Field, create_model
from starlette.responses import Response

from aldus_cli.features.records.service import Details
from aldus_cli.model.records import Memory, Record
from aldus_cli.model.results import plain
from aldus_cli.servers.wire import RECORDS, json_fields

_RECORDS: list[Any] = list(RECORDS.values())


def as_json(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    own = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", **(headers or {})}
    return Response(json.dumps(plain(value)), status, own, "application/json")


@cache
def shape(kind: Any) -> Any:
    """A type that pydantic can describe, for the JSON of a `kind`."""
    arguments = get_args(kind)
    if kind is Record:
        return reduce(or_, map(shape, _RECORDS))
    if kind is Details:
        extra = {name: shape(hint) for name, hint in json_fields(Details).items() if name != "record"}
        return reduce(or_, (_model(f"{one.__name__}Details", extra, shape(one)) for one in _RECORDS))
    if is_dataclass(kind):
        return _model(kind.__name__, {name: shape(hint) for name, hint in _fields(kind).items()})  # type: ignore[union-attr]
    if get_origin(kind) in (Union, UnionType):
        return reduce(or_, map(shape, arguments))
    return list[shape(arguments[0])] if get_origin(kind) in (tuple, list) else kind  # type: ignore[misc]


@cache
def page_of(kind: Any) -> Any:
    return _model(f"{kind.__name__}Page", {"items": shape(list[kind]), "next_offset": int | None})


def _fields(kind: Any) -> dict[str, Any]:
    fields = json_fields(kind)
    if issubclass(kind, Record):
        fields = {
            "type": Literal[kind.type.value],
            **fields,
            **({"why": str, "version": int} if kind is Memory else {}),
        }
    return {"title" if name == "text" and hasattr(kind, "title") else name: hint for name, hint in fields.items()}


def _model(name: str, fields: dict[str, Any], base: Any = None) -> Any:
    # Under an alias, since a field may have the name of one of pydantic's own attributes.
    named: dict[str, Any] = {f"{key}_": (hint, Field(alias=key)) for key, hint in fields.items()}
    return create_model(name, __base__=base, **named)
