"""The JSON form shared by everything that Aldus returns."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date, time
from enum import Enum
from functools import cache
from typing import Any

# Field metadata: the field is for Python callers and stays out of the JSON.
NOT_IN_JSON = {"json": False}


@dataclass(frozen=True)
class Result:
    def to_dict(self) -> dict[str, Any]:
        kind: Any = type(self)
        return {name: plain(getattr(self, name)) for name in _json_fields(kind)}


@cache
def _json_fields(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.metadata.get("json", True)]


def plain(value: Any) -> Any:
    if value is None or type(value) in (str, int, bool):
        return value
    match value:
        case Enum():
            return value.value
        case str() | int() | float():
            return value
        case Result():
            return value.to_dict()
        case date() | time():
            return value.isoformat()
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value]
