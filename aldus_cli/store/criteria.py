"""Choosing records by the values of their fields.

A criterion is a field's name with a value that it must equal, None for having none, a collection of which it must be
one, or a `Span`, `Not` or `Holding`. Besides the declared fields, `id`, `uuid` and `input` may be named. What refers to
another row (`input`, `project`, `about`) is given as a UUID.
"""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from aldus_cli.model.fields import declared
from aldus_cli.model.records import Record, Status, own_fields
from aldus_cli.store import codec

_UNDECLARED = {"id": "number", "uuid": "id", "input": "input"}


@dataclass(frozen=True)
class Span:
    """From `since`, and up to but without `before`. Days and UTC instants are compared as text."""

    since: Any = None
    before: Any = None


@dataclass(frozen=True)
class Not:
    criterion: Any


class Holding:
    """Text that has all the pieces of any one set. With nothing to narrow by, any text.

    It also has one of `and_any`, if those are given. SQLite ignores the case of ASCII letters alone.
    """

    def __init__(self, *sets: Sequence[str], and_any: Sequence[str] = ()) -> None:
        self.and_any = and_any
        self.sets = sets if all(pieces and all(pieces) for pieces in sets) else ()


def column_of(kind: type[Record], name: str) -> str:
    return _UNDECLARED.get(name) or declared(kind)[name].column


def as_sql(kind: type[Record], criteria: Mapping[str, Any], table: str | None = None) -> tuple[str, list[Any]]:
    """A condition on `record` and the type's own table, or on another `table` that has the same columns."""
    tests, parameters = ["1"], []
    for name, criterion in criteria.items():
        holder = table or (kind.type if name in own_fields(kind) else "record")
        test, values = _test(f'{holder}."{column_of(kind, name)}"', criterion)
        tests.append(f"({test})")
        parameters += values
    return " AND ".join(tests), parameters


def _test(column: str, criterion: Any) -> tuple[str, list[Any]]:
    match criterion:
        case None:
            return f"{column} IS NULL", []
        case Not(None):
            return f"{column} IS NOT NULL", []
        case Not(inner):
            test, values = _test(column, inner)
            return f"NOT coalesce({test}, 0)", values
        case Span(since, before):
            bounds = {sign: bound for sign, bound in ((">=", since), ("<", before)) if bound is not None}
            return " AND ".join(f"{column} {sign} ?" for sign in bounds) or "1", [*map(stored, bounds.values())]
        case Holding(sets=sets, and_any=others) if others:
            (first, values), (second, more) = _test(column, Holding(*sets)), _test(column, Holding(*zip(others)))
            return f"({first}) AND ({second})", [*values, *more]
        case Holding(sets=sets):
            either = (" AND ".join([f"{column} LIKE ? ESCAPE '\\'"] * len(pieces)) for pieces in sets)
            patterns = ["%" + re.sub(r"[%_\\]", r"\\\g<0>", piece) + "%" for pieces in sets for piece in pieces]
            return " OR ".join(either) or "1", patterns
        case list() | tuple() | Set():
            return f"{column} IN (SELECT value FROM json_each(?))", [codec.as_json(map(stored, criterion))]
    return f"{column} = ?", [stored(criterion)]


def stored(value: Any) -> Any:
    is_open = isinstance(value, Status) and value not in (Status.COMPLETED, Status.CANCELLED)
    return "open" if is_open else codec.stored(value)
