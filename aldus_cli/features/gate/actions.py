"""An action as the user sees it. Its summary is made when it is read, so that it holds no words of its own."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from aldus_cli.features.erasure import leftovers
from aldus_cli.features.gate.executors import EXECUTORS
from aldus_cli.features.gate.grading import Risk, approvals_needed
from aldus_cli.model.records import Actor
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.database import Row
from aldus_cli.store.reach import reach
from aldus_cli.store.workspace import Workspace

_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class Action(Result):
    id: int | None  # only one that had to wait has a number among the records
    ref: str  # what `revoke` takes: its id, or "a12" for one that ran by itself
    type: str
    risk: Risk
    status: str
    summary: str
    changes: tuple[str, ...]  # exactly what would change, while it waits
    targets: tuple[int, ...]
    details: dict[str, Any]
    actor: Actor
    client: str | None
    reason: str | None
    approvals: int
    approvals_needed: int
    created_at: datetime
    changeset: int | None
    error: str | None


def target_rows(ws: Workspace, row: Row) -> list[Row]:
    return ws.vault.rows("SELECT record.* FROM json_each(?) JOIN record ON record.id = value", [row["targets"]])


def action_of(ws: Workspace, row: Row) -> Action:
    targets, details, risk = target_rows(ws, row), json.loads(row["details"]), Risk(row["risk"])
    names = [_name(target) for target in targets[:_NAMED]] + [f"{len(targets) - _NAMED} more"] * (len(targets) > _NAMED)
    return Action(
        id=row["number"],
        ref=str(row["number"] or f"a{row['serial']}"),
        risk=risk,
        summary=f"{EXECUTORS[row['type']].verb} {', '.join(names)}".strip(),
        changes=tuple(_changes(ws, row, targets, details)) if row["status"] == "waiting" else (),
        targets=tuple(target["number"] for target in targets),
        details=details,
        actor=Actor(row["actor"]),
        approvals_needed=approvals_needed(risk),
        created_at=codec.instant(row["created_at"], ws.zone),
        **{name: row[name] for name in ("type", "status", "client", "reason", "approvals", "changeset", "error")},
    )


def _name(record: Row) -> str:
    return f"{record['number']} “{excerpt(record['text'])}”"


def _changes(ws: Workspace, row: Row, targets: list[Row], details: Row) -> list[str]:
    if row["type"] == "purge":
        counts = {
            table: ws.vault.value(f"SELECT count(*) FROM {table}")
            for table in ("record", "input", "project", "calendar")
        }
        return [
            f"{', '.join(f'{table}s: {count}' for table, count in counts.items())}; all history; Aldus's own copies"
        ]
    if row["type"] == "forget":
        reached = m.Record.id.in_(list(reach(ws.vault, (target["id"] for target in targets))))
        records = ws.vault.rows(m.Record.select().where(reached).order_by(m.Record.number))
        return [
            *(f"{record['type']} {_name(record)}" for record in records),
            "with their notes, their history and their part of what you typed",
            *leftovers.preview(ws.vault, [record["id"] for record in records]),
        ]
    return [_field(ws, targets, name, value) for name, value in details.items()]


def _field(ws: Workspace, targets: list[Row], name: str, value: object) -> str:
    old = None
    if len(targets) == 1:
        own = ws.vault.row(m.Commitment.select().where(m.Commitment.id == targets[0]["id"])) or {}
        column = {"when": "window_start" if own.get("window_start") else "deadline", "window": "window_start"}.get(
            name, name
        )
        old = targets[0]["text"] if name == "title" else None if name == "repeat" else own.get(column)
        old = ws.voice().when(codec.when(old, ws.zone)) if old and column in ("deadline", "window_start") else old
    if name in ("deadline", "window", "when") and re.fullmatch(r"[0-9]{4}-[0-9T:+-]+", str(value)):
        value = ws.voice().when(codec.when(str(value), ws.zone))
    return f"{name}: {'' if old is None else f'{old} → '}{value}"
