"""Reading the change log: its entries, what they are about, and the fields that they changed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from aldus_cli.model import repeat_words
from aldus_cli.model.fields import TIMES, Type
from aldus_cli.model.records import field_in
from aldus_cli.model.results import Result
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.workspace import Workspace

# An import makes tens of thousands of rows, and no entry of the log needs them all.
_SHOWN = "SELECT * FROM change WHERE changeset = ? ORDER BY position LIMIT 1000"
_OF_ONE = "SELECT * FROM change INDEXED BY change_owner WHERE changeset = ? AND owner = ? ORDER BY position"
_SUBJECTS = "SELECT record.id, number FROM json_each(?) JOIN record ON record.id = value"
# Rows that a user thinks of as one field of their owner, and the column that holds the value.
_ROWS_AS_FIELDS = {"tag": "name", "alias": "name", "nickname": "name", "note": "text"}
_NOT_LISTED = ("tie", "work", "placement", "evidence", "link", "correction", "folder", "permission")


@dataclass(frozen=True)
class FieldChange(Result):
    record: int | None  # None for a project
    field: str
    old: Any
    new: Any


class Subject(NamedTuple):
    kind: str  # "record", "calendar", "person" or "project"
    name: str
    number: int | None = None


def numbered(vault: Vault, number: int) -> Row | None:
    return vault.row(m.Changeset.select().where(m.Changeset.number == min(number, 2**62)))


def target_of(vault: Vault, changeset: Row) -> Row | None:
    """The changeset that an undo or a redo is about."""
    return vault.row(m.Changeset.select().where(m.Changeset.id == changeset["target"])) if changeset["target"] else None


def newest_first(vault: Vault, owner: str | None, limit: int | None) -> list[Row]:
    query = m.Changeset.select().order_by(m.Changeset.number.desc()).limit(limit)
    if owner is not None:
        query = query.where(m.Changeset.number.in_(m.Change.select(m.Change.changeset).where(m.Change.owner == owner)))
    return vault.rows(query)


def enrichments(vault: Vault, capture: Row, *, undone: bool) -> list[Row]:
    """A model's second readings of a capture."""
    made = "SELECT changeset FROM enrichment WHERE changeset IS NOT NULL AND follows = ?"
    query = f"SELECT * FROM changeset WHERE number IN ({made}) AND undone = ?"
    return vault.rows(query, [capture["number"], int(undone)])


def records_named(vault: Vault, changeset: Row) -> dict[int, str]:
    """The UUIDs of those of its subjects that are records, by their ids."""
    return {row["number"]: row["id"] for row in vault.rows(_SUBJECTS, [changeset["subjects"]])}


def subject(vault: Vault, uuid: str) -> Subject:
    if row := vault.row("SELECT text, number FROM record WHERE id = ?", [uuid]):
        return Subject("record", row["text"], row["number"])
    if name := vault.scalar(m.Calendar.select(m.Calendar.name).where(m.Calendar.id == uuid)):
        return Subject("calendar", name)
    if name := vault.scalar(m.Person.select(m.Person.name).where(m.Person.id == uuid)):
        return Subject("person", name)
    return Subject("project", _project_name(vault, uuid))


def field_changes(ws: Workspace, number: int, owner: str | None) -> Iterator[FieldChange]:
    """With an owner's UUID, only its own."""
    vault = ws.vault
    for change in vault.rows(_SHOWN, [number]) if owner is None else vault.rows(_OF_ONE, [number, owner]):
        table, old, new = change["table_name"], json.loads(change["old"] or "null"), json.loads(change["new"])
        if table in _ROWS_AS_FIELDS:
            value = vault.value(f"SELECT {_ROWS_AS_FIELDS[table]} FROM {table} WHERE id = ?", [change["row_id"]])
            old, new = ({table: value}, {table: None}) if new.get("deleted_at") else ({table: None}, {table: value})
        elif old is None or table in _NOT_LISTED:
            continue
        record = _number(vault, change["owner"])
        for name in new:
            field = field_in(table, name)
            if field.logged if field else name != "deleted_at":
                holds = field.type if field else Type.PROJECT if name == "project" else None
                yield FieldChange(record, name, _value(ws, holds, old[name]), _value(ws, holds, new[name]))


def _value(ws: Workspace, holds: Type | None, value: Any) -> Any:
    if value is None:
        return None
    match holds:
        case Type.PROJECT:
            return _project_name(ws.vault, value)
        case Type.RECORD:
            return _number(ws.vault, value)
        case Type.ALARMS:
            return "; ".join(alarm.written(ws.zone) for alarm in codec.alarms(value)) or None
        case Type.REPEAT:
            return repeat_words.describe(codec.repeat(value), "en")
    return codec.when(value, ws.zone) if holds in TIMES else value


def _number(vault: Vault, uuid: str) -> Any:
    return vault.value("SELECT number FROM record WHERE id = ?", [uuid])


def _project_name(vault: Vault, uuid: str) -> Any:
    return vault.value("SELECT name FROM project WHERE id = ?", [uuid])
