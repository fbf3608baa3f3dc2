"""Everything in the vault as one versioned JSON value."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from peewee import SQL

from aldus_cli.model import records as r
from aldus_cli.model.results import Result, plain
from aldus_cli.store import codec, migrations, projects, records
from aldus_cli.store import tables as m
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.workspace import Workspace

VERSION = 1
TABLES = m.TABLES.where(lambda table: table.logged or table.exported)
_LISTS: dict[str, type[r.Record]] = {
    "commitments": r.Commitment,
    "thoughts": r.Thought,
    "decisions": r.Decision,
    "memories": r.Memory,
    "questions": r.Question,
}
_BATCH = 200
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=plain).encode


@dataclass(frozen=True)
class Input(Result):
    id: int
    text: str
    captured_at: datetime
    private: bool


@dataclass(frozen=True, kw_only=True)
class Export(Result):
    """The lists are for reading. `tables` is the whole vault, row for row, in the schema that `schema` numbers."""

    format: str = "aldus"
    version: int = VERSION
    exported_at: datetime
    inputs: tuple[Input, ...]
    projects: tuple[r.Project, ...]
    commitments: tuple[r.Commitment, ...]
    thoughts: tuple[r.Thought, ...]
    decisions: tuple[r.Decision, ...]
    memories: tuple[r.Memory, ...]
    questions: tuple[r.Question, ...]
    schema: int
    tables: dict[str, list[Row]]


def export(ws: Workspace, chosen: Sequence[r.Record] | None = None) -> Export:
    with ws.vault.snapshot():
        found = fields(ws, chosen)
        tables = {name: list(rows) for name, rows in found.pop("tables").items()}
        whole: dict[str, Any] = {name: tuple(one) if isinstance(one, Iterator) else one for name, one in found.items()}
        return Export(**whole, tables=tables)


def pieces(ws: Workspace, chosen: Sequence[r.Record] | None) -> Iterator[str]:
    """The export as text, without holding it. Read it within one snapshot."""
    yield from _row_by_row(fields(ws, chosen))
    yield "\n"


def fields(ws: Workspace, chosen: Sequence[r.Record] | None) -> dict[str, Any]:
    """Those of `Export`, with each list as an iterator.

    With `chosen` it holds those records alone. Raw inputs and history are then left out, as they speak of others.
    """
    vault, named = ws.vault, projects.load(ws.vault)
    if chosen is not None:
        homes = {record.project for record in chosen}
        named = [project for project in named if project.name in homes]
    tables = {name: vault.each_row(name) for name in TABLES} if chosen is None else _narrowed(vault, chosen, named)
    return {
        "format": "aldus",
        "version": VERSION,
        "exported_at": ws.now(),
        "inputs": (_input(row, ws) for row in (vault.each_row("input") if chosen is None else ())),
        "projects": iter(named),
        **{name: _records(ws, kind, chosen) for name, kind in _LISTS.items()},
        "schema": migrations.version(vault),
        "tables": tables,
    }


def all_of(ws: Workspace, kinds: Iterable[type[r.Record]]) -> Iterator[r.Record]:
    for kind in kinds:
        yield from records.each(ws, kind)


def notes(ws: Workspace) -> list[tuple[str, str, datetime]]:
    """Every note's record, text and time, oldest first."""
    query = m.Note.select(m.Note.record, m.Note.text, m.Note.created_at).where(m.Note.deleted_at.is_null())
    return ws.vault.tuples(query.order_by(SQL("rowid")), ws.zone)


def blockers(vault: Vault) -> list[tuple[str, str]]:
    """Each record that waits on another, with that other."""
    standing = (m.Link.kind == r.LinkKind.BLOCKED_BY) & m.Link.deleted_at.is_null()
    return vault.tuples(m.Link.select(m.Link.record, m.Link.target).where(standing).order_by(SQL("rowid")))


def _row_by_row(value: object) -> Iterator[str]:
    """A row to a line suits diff and grep, and is smaller and quicker to write than a field to a line."""
    if isinstance(value, dict):
        for place, (name, item) in enumerate(value.items()):
            yield f"{',' if place else '{'}\n{_encode(name)}: "
            yield from _row_by_row(item)
        yield "\n}"
    elif isinstance(value, Iterator):
        opening = "[\n"
        while batch := list(islice(value, _BATCH)):
            yield opening + ",\n".join(map(_encode, batch))
            opening = ",\n"
        yield "[]" if opening == "[\n" else "\n]"
    else:
        yield _encode(value)


def _records(ws: Workspace, kind: type[r.Record], chosen: Sequence[r.Record] | None) -> Iterator[r.Record]:
    return records.each(ws, kind) if chosen is None else (one for one in chosen if isinstance(one, kind))


def _narrowed(vault: Vault, chosen: Sequence[r.Record], named: Sequence[r.Project]) -> dict[str, Iterator[Row]]:
    def kept(name: str, column: str, among: set[str]) -> Iterator[Row]:
        return (row for row in vault.each_row(name) if row[column] in among and not row.get("deleted_at"))

    def pointing_within(name: str, *columns: str) -> Iterator[Row]:
        return (row | {column: None for column in columns if row[column] not in uuids} for row in found[name])

    uuids, homes = {record.uuid for record in chosen}, {project.uuid for project in named}
    tied = {row["person"] for row in kept("tie", "record", uuids)}
    found = {str(name): kept(name, "id", {one.uuid for one in chosen if one.type == name}) for name in r.RecordType}
    return {
        **{name: iter(()) for name in TABLES},
        **found,
        **{name: kept(name, "record", uuids) for name in m.TABLES.where(lambda t: t.is_part and not t.bookkeeping)},
        "memory": pointing_within("memory", "conflicts_with"),
        "commitment": pointing_within("commitment", "parent", "anchor"),
        "record": (row | {"input": None} for row in kept("record", "id", uuids)),
        "link": (row for row in kept("link", "record", uuids) if row["target"] in uuids),
        "person": kept("person", "id", tied),
        "nickname": kept("nickname", "person", tied),
        "project": kept("project", "id", homes),
        "alias": kept("alias", "project", homes),
    }


def _input(row: Row, ws: Workspace) -> Input:
    return Input(row["number"], row["text"], codec.instant(row["captured_at"], ws.zone), bool(row["private"]))
