"""Everything in the vault as one versioned JSON value."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.results import Result
from aldus_cli.core.records import projects, store
from aldus_cli.core.vault import codec, migrations
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.database import Row
from aldus_cli.core.workspace import Workspace

VERSION = 1
TABLES = ("counter", "input", *m.LOGGED, "changeset", "change", "action", "erased", "enrichment", "imported")
_LISTS: dict[str, type[r.Record]] = {
    "commitments": r.Commitment,
    "thoughts": r.Thought,
    "decisions": r.Decision,
    "memories": r.Memory,
    "questions": r.Question,
}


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
    """With `chosen` it holds those records alone. Raw inputs and history are then left out, as they speak of others."""
    with ws.vault.snapshot():
        tables = {name: ws.vault.rows(f'SELECT * FROM "{name}" ORDER BY rowid') for name in TABLES}
        lists: dict[str, Any] = {name: tuple(store.load(ws, kind)) for name, kind in _LISTS.items()}
        named = projects.load(ws.vault)
        if chosen is not None:
            tables = _narrowed(tables, {record.uuid for record in chosen})
            lists = {name: tuple(one for one in chosen if isinstance(one, kind)) for name, kind in _LISTS.items()}
            named = [project for project in named if project.name in {record.project for record in chosen}]
        return Export(
            exported_at=ws.now(),
            inputs=tuple(_input(row, ws) for row in tables["input"]),
            projects=tuple(named),
            schema=migrations.version(ws.vault),
            tables=tables,
            **lists,
        )


def _narrowed(tables: dict[str, list[Row]], uuids: set[str]) -> dict[str, list[Row]]:
    def kept(name: str, column: str, among: set[Any]) -> list[Row]:
        return [row for row in tables[name] if row[column] in among and not row.get("deleted_at")]

    records: list[Row] = [row | {"input": None} for row in kept("record", "id", uuids)]
    homes = {row["project"] for row in records}
    found: dict[str, list[Row]] = {
        name: kept(name, "id", {row["id"] for row in records if row["type"] == name}) for name in r.RecordType
    }
    found["memory"] = [
        row if row["conflicts_with"] in uuids else row | {"conflicts_with": None} for row in found["memory"]
    ]
    return {
        **{name: [] for name in TABLES},
        **{str(name): rows for name, rows in found.items()},
        **{name: kept(name, "record", uuids) for name in ("tag", "note", "work")},
        "record": records,
        "link": [row for row in kept("link", "record", uuids) if row["target"] in uuids],
        "project": kept("project", "id", homes),
        "alias": kept("alias", "project", homes),
    }


def _input(row: Row, ws: Workspace) -> Input:
    return Input(row["number"], row["text"], codec.instant(row["captured_at"], ws.zone), bool(row["private"]))
