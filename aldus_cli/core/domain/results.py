"""The JSON form shared by everything that Aldus returns."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date, time
from enum import Enum
from typing import Any

# Field metadata: the field is for Python callers and stays out of the JSON.
NOT_IN_JSON = {"json": False}


@dataclass(frozen=True)
class Result:
    def to_dict(self) -> dict[str, Any]:
        return {f.name: plain(getattr(self, f.name)) for f in fields(self) if f.metadata.get("json", True)}


def plain(value: Any) -> Any:
    match value:
        case Enum():
            return value.value
        case None | str() | int() | float():
            return value
        case Result():
            return value.to_dict()
        case date() | time():
            return value.isoformat()
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value]
