"""Looking up inputs as they were typed."""

from dataclasses import dataclass
from datetime import datetime

from aldus_cli.model.errors import NotFound
from aldus_cli.model.records import Actor
from aldus_cli.model.results import Result
from aldus_cli.store import codec
from aldus_cli.store.database import Row
from aldus_cli.store.workspace import Feature

_SELECT = """
SELECT input.*, enrichment.status, (
    SELECT group_concat(number) FROM record WHERE record.input = input.id AND deleted_at IS NULL
) AS records FROM input LEFT JOIN enrichment ON enrichment.input = input.id
"""


@dataclass(frozen=True)
class Typed(Result):
    id: int
    text: str
    captured_at: datetime
    actor: Actor
    private: bool
    records: tuple[int, ...]
    enrichment: str | None  # how far a model is with it


class Inputs(Feature):
    def find(self, *, limit: int = 100) -> list[Typed]:
        """Newest first."""
        return [self._typed(row) for row in self._ws.vault.rows(f"{_SELECT} ORDER BY number DESC LIMIT ?", [limit])]

    def get(self, id: int) -> Typed:
        if row := self._ws.vault.row(f"{_SELECT} WHERE number = ?", [min(id, 2**62)]):
            return self._typed(row)
        raise NotFound(f"There is no input {id}.")

    def _typed(self, row: Row) -> Typed:
        records = tuple(sorted(map(int, row["records"].split(",")))) if row["records"] else ()
        at = codec.instant(row["captured_at"], self._ws.zone)
        return Typed(row["number"], row["text"], at, Actor(row["actor"]), bool(row["private"]), records, row["status"])
