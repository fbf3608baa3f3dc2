"""How the records of two vaults differ."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from aldus_cli.model.results import Result
from aldus_cli.store import tables as m
from aldus_cli.store.database import Row, Vault

_SHOWN = "SELECT * FROM record WHERE deleted_at IS NULL AND type <> 'question' ORDER BY number"
_PARTS = m.TABLES.where(lambda table: table.logged and table.record and not (table.root or table.bookkeeping))


@dataclass(frozen=True)
class Named(Result):
    id: int
    type: str
    text: str


class Difference(NamedTuple):
    added: tuple[Named, ...]
    removed: tuple[Named, ...]
    changed: tuple[Named, ...]
    unchanged: int


class _Whole(NamedTuple):
    record: Row
    parts: list[Row]


def compare(present: Vault | None, restored: Vault) -> Difference:
    old, new = _records(present) if present else {}, _records(restored)
    return Difference(
        added=tuple(_named(new[uuid]) for uuid in new if uuid not in old),
        removed=tuple(_named(old[uuid]) for uuid in old if uuid not in new),
        changed=tuple(_named(new[uuid]) for uuid in new if uuid in old and old[uuid] != new[uuid]),
        unchanged=sum(old.get(uuid) == whole for uuid, whole in new.items()),
    )


def _records(vault: Vault) -> dict[str, _Whole]:
    parts = defaultdict(list)
    with vault.snapshot():
        for table in _PARTS:
            for row in vault.rows(f"SELECT * FROM {table} ORDER BY id"):
                parts[row[m.TABLES[table].owner]].append(row)
        return {row["id"]: _Whole(row, parts[row["id"]]) for row in vault.rows(_SHOWN)}


def _named(whole: _Whole) -> Named:
    return Named(whole.record["number"], whole.record["type"], whole.record["text"])
