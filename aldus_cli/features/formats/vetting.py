"""Values in an export that the schema lets through and the program cannot use. One would fail every later command."""

import json
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from aldus_cli.features.formats.json_export import TABLES
from aldus_cli.features.records import store
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.fields import TIMES, Field, Type, declared
from aldus_cli.model.records import CLASSES, Commitment, field_in
from aldus_cli.model.series import DATES, restore_key
from aldus_cli.model.times import LAST_DAY
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import repeats

_FIRST_DAY = date(1000, 1, 1)
_MOST_MINUTES = 10**9
_LARGEST = 2**53  # far from where adding to it overflows, and exact in any reader of JSON
_RESTORED = {restore_key(field): field for field in declared(Commitment).values() if field.carried}
_BROKEN_HISTORY = """
SELECT 1 FROM changeset JOIN changeset AS target ON target.id = changeset.target WHERE target.kind <> 'command' LIMIT 1
"""


def vet(ws: Workspace) -> None:
    """`ws.vault` is the staged file."""
    vault = ws.vault
    for table in TABLES:
        for row in vault.each_row(table):
            _check(table, row)
    _check_history(vault)
    loaded = sum(1 for kind in CLASSES.values() for _ in store.each(ws, kind))
    if loaded != vault.value("SELECT count(*) FROM record WHERE deleted_at IS NULL"):
        raise InvalidInput("One of its records lacks its details.")


def _check_history(vault: Vault) -> None:
    """An undo writes the old values back and a redo the new, so they must be as good as the rows' own."""
    if vault.value(_BROKEN_HISTORY):
        raise InvalidInput("Its history undoes something that is no command.")
    exists = " ".join(f"WHEN '{name}' THEN row_id IN (SELECT id FROM \"{name}\")" for name in m.LOGGED)
    if vault.value(f"SELECT 1 FROM change WHERE NOT CASE table_name {exists} ELSE 0 END LIMIT 1"):
        raise InvalidInput("Its history names a table or a row that there is not.")
    columns = {table: {row["name"] for row in vault.rows(f'PRAGMA table_info("{table}")')} for table in m.LOGGED}
    for change in vault.each_row("change"):
        table, new = change["table_name"], json.loads(change["new"])
        old = json.loads(change["old"]) if change["old"] else new
        if not new.keys() <= old.keys() <= columns[table] - {"id"}:
            raise InvalidInput(f"Its history names a column that {table} does not have.")
        for values in (old, new) if change["old"] else (new,):
            _check(table, values)


def _check(table: str, row: Row) -> None:
    for column, value in row.items():
        if value is not None and not _is_usable(table, column, value):
            raise InvalidInput(f"Its table {table} has a value for {column} that Aldus cannot use.")


def _is_usable(table: str, column: str, value: Any) -> bool:
    if field := field_in(table, column):
        test = _BY_TYPE.get(field.type)
    else:
        test = _TESTS.get(f"{table}.{column}") or _TESTS.get(column) or (_is_when if column.endswith("_at") else None)
    try:
        return test(value) if test else isinstance(value, str) or abs(value) < _LARGEST
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError):
        return False


def _is_day(text: str) -> bool:
    return _FIRST_DAY <= (day := date.fromisoformat(text)) <= LAST_DAY and str(day) == text


def _is_when(text: str) -> bool:
    return _is_day(text[:10]) and (len(text) == 10 or codec.stored(datetime.fromisoformat(text)) == text)


def _are_texts(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(one, str) for one in values)


def _is_repeat(text: str) -> bool:
    rule = codec.repeat(text)
    bounds = (
        ((rule.every, 1 if rule.count is None else rule.count), 1, 99_999),
        (rule.weekdays, 0, 6),
        (rule.months, 1, 12),
        ((*rule.month_days, rule.nth or 0), -31, 31),
    )
    is_in_range = all(type(n) is int and low <= n <= high for numbers, low, high in bounds for n in numbers)
    is_known = rule.unit in ("day", "week", "month", "year") and 0 not in rule.month_days
    return is_in_range and is_known and bool(repeats.describe(rule, "en"))


def _is_series(text: str) -> bool:
    series = codec.series(text)
    return (
        all(_is_day(when.isoformat()[:10]) for when in (series.day, *series.dates.values()))
        and series.dates.keys() <= set(DATES)
        and all(isinstance(name, str | None) for name in (series.zone, series.first))
        and all(_can_restore(_RESTORED[name], value) for name, value in series.restore.items())
    )


def _can_restore(field: Field, value: Any) -> bool:
    if value is None:
        return field.optional
    if field.type in TIMES:
        return _is_day(datetime.fromisoformat(value).isoformat()[:10])
    if field.type == Type.CHOICE:
        return value in list(field.choices)
    if field.type == Type.TAGS:
        return _are_texts(value)
    return isinstance(value, str if field.type in (Type.TEXT, Type.PROJECT) else int)


_BY_TYPE: dict[Type, Callable[[Any], bool]] = {
    **dict.fromkeys(TIMES, _is_when),
    Type.DAY: _is_day,
    Type.MINUTES: lambda minutes: minutes < _MOST_MINUTES,
    Type.OPTIONS: lambda text: all(_are_texts(pair) and len(pair) == 2 for pair in json.loads(text)),
    Type.REPEAT: _is_repeat,
    Type.SERIES: _is_series,
}
# For the columns that hold no field of a record.
_TESTS: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(("subjects", "targets", "finding.sentences"), lambda text: _are_texts(json.loads(text))),
    **dict.fromkeys(("details", "pass.sentences"), lambda text: isinstance(json.loads(text), dict)),
}
