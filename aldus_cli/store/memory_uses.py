"""Each time that a memory changed what Aldus did."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from aldus_cli.model.records import Memory, Record
from aldus_cli.model.results import Result
from aldus_cli.store.workspace import Workspace

Purpose = Literal["plan", "capture", "context"]

_USES = "SELECT day, purpose, number FROM use LEFT JOIN record ON record.id = record WHERE memory = ? ORDER BY day DESC"


@dataclass(frozen=True)
class Use(Result):
    day: date
    purpose: Purpose
    record: int | None  # what it was used on


def log(ws: Workspace, memory: Memory, purpose: Purpose, record: Record | None = None) -> None:
    values = [memory.uuid, str(ws.now().date()), purpose, record.uuid if record else ""]
    ws.vault.run("INSERT OR IGNORE INTO use VALUES (?, ?, ?, ?)", values)


def of(ws: Workspace, record: Record) -> list[Use]:
    """Newest first."""
    return [
        Use(date.fromisoformat(row["day"]), row["purpose"], row["number"])
        for row in ws.vault.rows(_USES, [record.uuid])
    ]
