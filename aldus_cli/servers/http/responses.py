"""The JSON of results and errors, and its description for the OpenAPI document.

Both come from the results' own types. Every error has one shape: {"error": {"type", "message"}}.
"""

import json
from collections.abc import Mapping
from dataclasses import is_dataclass
from functools import cache, reduce
from http import HTTPStatus
from operator import or_
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, create_model
from starlette.exceptions import HTTPException
from starlette.responses import Response

from aldus_cli.features.records.records import Details
from aldus_cli.model.errors import AldusError
from aldus_cli.model.records import Memory, Record
from aldus_cli.model.results import plain
from aldus_cli.servers.wire import ERRORS, RECORDS, json_fields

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


class Problem(BaseModel):
    type: str
    message: str


class Failure(BaseModel):
    error: Problem


def failure(status: int, type: str, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return as_json({"error": {"type": type, "message": message}}, status, headers)


def of(error: Exception) -> Response:
    for name, (kind, status) in ERRORS.items():
        if isinstance(error, kind):
            return failure(status, name, str(error))
    # Its own message could quote the user's text.
    return failure(500, "internal", f"The server failed unexpectedly ({type(error).__name__}).")


def handle_in(app: FastAPI) -> None:
    @app.exception_handler(AldusError)
    def refused(_: Request, error: Exception) -> Response:
        return of(error)

    @app.exception_handler(RequestValidationError)
    def invalid(_: Request, error: RequestValidationError) -> Response:
        problems = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5])
        return failure(400, "invalid_input", "; ".join(problems) + ".")

    @app.exception_handler(HTTPException)
    def unrouted(_: Request, error: HTTPException) -> Response:
        name = "invalid_input" if error.status_code == 400 else HTTPStatus(error.status_code).name.lower()
        return failure(error.status_code, name, f"{error.detail}.", error.headers)
