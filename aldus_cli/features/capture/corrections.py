"""What the user's corrections have taught the reader. A record teaches one thing at most, under its own id."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from aldus_cli.model.errors import NotFound
from aldus_cli.model.records import Record, RecordType
from aldus_cli.model.results import Result
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Feature
from aldus_cli.text.reading import Correction

_CURRENT = (
    "SELECT correction.*, number FROM correction JOIN record ON record.id = record WHERE correction.deleted_at IS NULL"
)


@dataclass(frozen=True)
class Learned(Result):
    id: int
    text: str
    read_as: RecordType
    type: RecordType
    at: datetime


def load(vault: Vault, among: Callable[[Iterable[int]], set[int]] = set) -> tuple[Correction, ...]:
    """`among` keeps the ids of the records that may have taught."""
    rows = vault.rows(f"{_CURRENT} ORDER BY correction.rowid")
    seen = among(row["number"] for row in rows)
    rows = [row for row in rows if row["number"] in seen]
    return tuple(Correction(row["text"], RecordType(row["read_as"]), RecordType(row["meant"])) for row in rows)


def teach(changes: Changes, record: Record, correction: Correction) -> None:
    for row in changes.vault.rows(f"{_CURRENT} AND record = ?", [record.uuid]):
        changes.remove(m.Correction, row["id"])
    changes.insert(m.Correction, record=record.uuid, created_at=changes.now, **correction._asdict())


class Corrections(Feature):
    def find(self) -> list[Learned]:
        return [
            Learned(
                row["number"],
                row["text"],
                RecordType(row["read_as"]),
                RecordType(row["meant"]),
                codec.instant(row["created_at"], self._ws.zone),
            )
            for row in self._ws.vault.rows(f"{_CURRENT} ORDER BY correction.rowid")
        ]

    def drop(self, *ids: int) -> list[Learned]:
        """The records stay as they were refiled."""
        with self._ws.change("dropped what was learned from") as changes:
            known = {learned.id: learned for learned in self.find()}
            for number in dict.fromkeys(ids):
                if number not in known:
                    raise NotFound(f"Nothing was learned from {number}. `aldus learned` lists what was.")
                row = changes.vault.rows(f"{_CURRENT} AND number = ?", [number])[0]
                changes.remove(m.Correction, row["id"])
                changes.about(row["record"])
            return [known[number] for number in dict.fromkeys(ids)]
