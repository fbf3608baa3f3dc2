"""Everything in the vault as one versioned JSON value."""

from dataclasses import dataclass
from datetime import datetime

from peewee import SQL, Model

from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.results import Result
from aldus_cli.core.records import projects, store
from aldus_cli.core.vault import codec, migrations
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.database import Row
from aldus_cli.core.workspace import Workspace

VERSION = 1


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


def export(ws: Workspace) -> Export:
    with ws.vault.snapshot():
        models: dict[str, type[Model]] = {
            "input": m.Input,
            **m.LOGGED,
            "changeset": m.Changeset,
            "change": m.Change,
            "action": m.Action,
            "erased": m.Erased,
        }
        tables = {name: ws.vault.rows(model.select().order_by(SQL("rowid"))) for name, model in models.items()}
        return Export(
            exported_at=ws.now(),
            inputs=tuple(_input(row, ws) for row in tables["input"]),
            projects=tuple(projects.load(ws.vault)),
            commitments=tuple(store.load(ws, r.Commitment)),
            thoughts=tuple(store.load(ws, r.Thought)),
            decisions=tuple(store.load(ws, r.Decision)),
            memories=tuple(store.load(ws, r.Memory)),
            questions=tuple(store.load(ws, r.Question)),
            schema=migrations.version(ws.vault),
            tables={"counter": ws.vault.rows("SELECT name, value FROM counter"), **tables},
        )


def _input(row: Row, ws: Workspace) -> Input:
    return Input(row["number"], row["text"], codec.instant(row["captured_at"], ws.zone), bool(row["private"]))
