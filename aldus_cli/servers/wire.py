"""What the HTTP server and its client agree on: the names of errors and arguments, and the JSON of results."""

import re
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from aldus_cli.features.records.records import Details
from aldus_cli.model import errors
from aldus_cli.model import records as r
from aldus_cli.model.operations import Route
from aldus_cli.model.records import TIME_FIELDS
from aldus_cli.store.changesets import FieldChange

# The narrowest first.
ERRORS: dict[str, tuple[type[errors.AldusError], int]] = {
    "invalid_input": (errors.InvalidInput, 400),
    "forbidden": (errors.Forbidden, 403),
    "not_found": (errors.NotFound, 404),
    "refused": (errors.Refused, 409),
    "vault_locked": (errors.VaultLocked, 423),
    "storage": (errors.StorageError, 503),
    "vault_damaged": (errors.VaultDamaged, 500),
    "config": (errors.ConfigError, 500),
}
RECORDS: dict[str, type[r.Record]] = {
    kind.type.value: kind for kind in (r.Commitment, r.Thought, r.Decision, r.Memory, r.Question)
}
_KEY_HEADER = "Idempotency-Key"


def name_in(route: Route, argument: str) -> str:
    return route.renamed.get(argument, "filter" if argument == "terms" else argument)


def place_in(route: Route, name: str) -> Literal["path", "query", "header", "body"]:
    if f"{{{name}}}" in route.address:
        return "path"
    if route.address.startswith("GET"):
        return "query"
    return "header" if name == _KEY_HEADER else "body"


def is_paged(route: Route, result: Any) -> bool:
    return route.address.startswith("GET") and get_origin(result) is list


@cache
def json_fields(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind) if field.metadata.get("json", True)}


def rebuilt(kind: Any, value: Any) -> Any:
    """The inverse of `to_dict`. Fields that a later release adds are passed over."""
    arguments, origin = get_args(kind), get_origin(kind)
    if value is None:
        return None
    if origin in (Union, UnionType):
        options = [option for option in arguments if option is not type(None)]
        return rebuilt(date if date in options and "T" not in value else options[-1], value)
    if origin in (tuple, list):
        return origin(rebuilt(arguments[0], item) for item in value)
    if kind in (date, datetime):
        return kind.fromisoformat(value)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(value)
    return _result(kind, value) if is_dataclass(kind) else value


def _result(kind: Any, value: dict[str, Any]) -> Any:
    extra: dict[str, Any] = {}
    if issubclass(kind, r.Record):
        kind, value = RECORDS[value["type"]], {"text": value.get("title"), **value}
        extra = {"basis": re.sub(r" \(confidence [^)]*\)$", "", value["why"])} if kind is r.Memory else {}
    elif kind is Details:
        value = {**value, "record": value}
    elif kind is FieldChange and value["field"] in TIME_FIELDS:
        value = value | {name: rebuilt(date | datetime, value[name]) for name in ("old", "new")}
    return kind(
        **{name: rebuilt(hint, value[name]) for name, hint in json_fields(kind).items() if name in value}, **extra
    )
