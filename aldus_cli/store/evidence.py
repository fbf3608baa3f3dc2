"""What stands behind a record: its quotes, who read them, their files, its notes, and each use of a memory."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, NamedTuple

from aldus_cli.model.records import Memory, Record, RecordType
from aldus_cli.model.results import Result
from aldus_cli.model.text import checked
from aldus_cli.store import codec, state
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes, new_id
from aldus_cli.store.database import Vault, listed
from aldus_cli.store.workspace import Workspace

_READ_BY = """
SELECT provider, model FROM enrichment JOIN input ON input.id = input
LEFT JOIN changeset ON changeset.number = changeset
WHERE input.number = ? AND provider IS NOT NULL AND NOT coalesce(undone, 0)
"""
_LEARNED = """
SELECT origin.id, name, kind, private, record,
    (SELECT max(made_at) FROM pass WHERE pass.origin = origin.id AND pass.deleted_at IS NULL) AS learned_at
FROM origin JOIN finding ON finding.origin = origin.id
WHERE origin.deleted_at IS NULL AND finding.deleted_at IS NULL AND NOT has_left AND input IS NOT NULL
ORDER BY learned_at DESC, origin.rowid DESC, finding.rowid
"""

Purpose = Literal["plan", "capture", "context"]

_IN_PLANS, _PLAN_USES_KEPT = "uses in plans", 300
_USES = """
SELECT day, purpose, number FROM (
    SELECT day, purpose, record FROM use WHERE memory = ?1
    UNION SELECT one.value ->> 1, one.value ->> 2, one.value ->> 3 FROM state, json_each(state.value) AS one
        WHERE name = ?2 AND one.value ->> 0 = ?1
) LEFT JOIN record ON record.id = record WHERE day <= ?3 ORDER BY day DESC
"""


@dataclass(frozen=True)
class Source(Result):
    input_id: int
    at: datetime
    quote: str


@dataclass(frozen=True)
class Note(Result):
    at: datetime
    text: str


class LearnedFile(NamedTuple):
    uuid: str
    name: str
    kind: str
    private: bool
    learned_at: datetime


def sources(ws: Workspace, record: Record) -> list[Source]:
    """Each time that it was said."""
    query = (
        m.Evidence.select(m.Input.number, m.Input.captured_at, m.Evidence.quote)
        .join(m.Input, on=m.Input.id == m.Evidence.input)
        .where(m.Evidence.record == record.uuid, m.Evidence.deleted_at.is_null())
    )
    return [Source(*said) for said in ws.vault.tuples(query.order_by(m.Input.number), ws.zone)]


def input_text(vault: Vault, record: Record) -> str | None:
    text: str | None = vault.scalar(m.Input.select(m.Input.text).where(m.Input.number == record.input_id))
    return text


def read_by(vault: Vault, record: Record) -> tuple[str, str | None]:
    """The provider and the model that read its input last."""
    row = vault.row(_READ_BY, [record.input_id])
    return (row["provider"], row["model"]) if row else ("offline", None)


def keep_words(changes: Changes, text: str, *, private: bool, stated: RecordType = RecordType.MEMORY) -> str:
    """An input for a record that was typed outside a capture. Returns its UUID."""
    uuid, number = new_id(), changes.vault.next_number("input")
    said = {"text": text, "actor": changes.actor, "captured_at": changes.now, "private": private}
    changes.vault.run(m.Input.insert(id=uuid, number=number, stated_type=stated, literal=True, filed=True, **said))
    return uuid


def cite(changes: Changes, record: Record, source: str, role: str, quote: str, position: int = 0) -> None:
    changes.insert(m.Evidence, record=record.uuid, input=source, role=role, quote=quote, position=position)


def cite_again(changes: Changes, record: Record, others: Iterable[Record], role: str | None = None) -> None:
    """What the others rest on, in one role or in any, becomes more times that the record was said."""
    query = m.Evidence.select(m.Evidence.input, m.Evidence.quote, m.Evidence.position).where(
        m.Evidence.record.in_(listed(other.uuid for other in others)), m.Evidence.deleted_at.is_null()
    )
    for source, quote, position in changes.vault.tuples(query.where(m.Evidence.role == role) if role else query):
        cite(changes, record, source, "repeat", quote, position)


def learned(ws: Workspace) -> list[tuple[LearnedFile, str]]:
    """Each file with the UUID of a record that it still holds, the latest files first."""
    rows = (row for row in ws.vault.rows(_LEARNED) if row["learned_at"])
    return [
        (
            LearnedFile(r["id"], r["name"], r["kind"], bool(r["private"]), codec.instant(r["learned_at"], ws.zone)),
            r["record"],
        )
        for r in rows
    ]


def notes(ws: Workspace, record: Record) -> list[Note]:
    query = m.Note.select(m.Note.created_at, m.Note.text).where(
        m.Note.record == record.uuid, m.Note.deleted_at.is_null()
    )
    return [Note(*note) for note in ws.vault.tuples(query, ws.zone)]


def add_note(changes: Changes, uuid: str, text: str) -> None:
    changes.insert(m.Note, record=uuid, text=checked(text, "The note").strip(), created_at=changes.now)


@dataclass(frozen=True)
class Use(Result):
    day: date
    purpose: Purpose
    record: int | None  # what it was used on


def log(ws: Workspace, memory: Memory, purpose: Purpose, record: Record | None = None) -> None:
    """A plan is made by looking, so its uses stay on this machine, and only the latest are kept."""
    values = [memory.uuid, str(ws.now().date()), purpose, record.uuid if record else ""]
    if purpose != "plan":
        ws.vault.run("INSERT OR IGNORE INTO use VALUES (?, ?, ?, ?)", values)
    elif values not in (kept := state.get(ws.vault, _IN_PLANS, [])):
        state.put(ws.vault, _IN_PLANS, [*(one for one in kept if one[1] <= values[1]), values][-_PLAN_USES_KEPT:])


def of(ws: Workspace, record: Record) -> list[Use]:
    """Newest first."""
    rows = ws.vault.rows(_USES, [record.uuid, _IN_PLANS, str(ws.now().date())])
    return [Use(date.fromisoformat(row["day"]), row["purpose"], row["number"]) for row in rows]
