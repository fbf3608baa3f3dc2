"""What the user's corrections have taught the reader. A record teaches one thing at most, under its own id."""

from dataclasses import dataclass
from datetime import datetime

from aldus_cli.model.records import RecordType
from aldus_cli.model.results import Result
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace

_CURRENT = m.Correction.deleted_at.is_null()


@dataclass(frozen=True)
class Learned(Result):
    id: int
    text: str
    read_as: RecordType
    type: RecordType
    at: datetime


def current(ws: Workspace) -> list[Learned]:
    """Oldest first."""
    fields = m.Record.number, m.Correction.text, m.Correction.read_as, m.Correction.meant, m.Correction.created_at
    query = m.Correction.select(*fields).join(m.Record, on=m.Record.id == m.Correction.record).where(_CURRENT)
    return [Learned(*row) for row in ws.vault.tuples(query.order_by(m.rowid(m.Correction)), ws.zone)]


def put(changes: Changes, record: str, text: str, read_as: RecordType, meant: RecordType) -> None:
    for uuid in changes.vault.scalars(
        m.Correction.select(m.Correction.id).where(_CURRENT, m.Correction.record == record)
    ):
        changes.remove(m.Correction, uuid)
    changes.insert(m.Correction, record=record, created_at=changes.now, text=text, read_as=read_as, meant=meant)


def drop(changes: Changes, number: int) -> None:
    """The record with this id must have taught something."""
    query = m.Correction.select(m.Correction.id, m.Record.id).join(m.Record, on=m.Record.id == m.Correction.record)
    [(uuid, record)] = changes.vault.tuples(query.where(_CURRENT, m.Record.number == number))
    changes.remove(m.Correction, uuid)
    changes.about(record)
