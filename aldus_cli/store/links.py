"""Links between records. A link to a deleted record is as good as gone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from aldus_cli.model.records import LinkKind, Memory, MemoryState, Record, RecordType
from aldus_cli.model.results import Result
from aldus_cli.store import records
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Workspace

_SEEN_FROM_TARGET = {
    LinkKind.CAME_FROM: "led_to",
    LinkKind.SUPERSEDES: "superseded_by",
    LinkKind.BLOCKED_BY: "blocks",
    LinkKind.SERVES: "served_by",
}


@dataclass(frozen=True)
class Link(Result):
    relation: str
    id: int
    type: RecordType
    text: str


def add(changes: Changes, record: Record, kind: LinkKind, target: Record) -> None:
    changes.insert(m.Link, record=record.uuid, kind=kind, target=target.uuid)


def remove(changes: Changes, kind: LinkKind, *, of: Record | None = None, to: Sequence[Record] = ()) -> int:
    """The links of one record, or to some, or both. Returns how many there were."""
    query = m.Link.select(m.Link.id).where(m.Link.kind == kind, m.Link.deleted_at.is_null())
    if of:
        query = query.where(m.Link.record == of.uuid)
    if to or not of:
        query = query.where(m.Link.target.in_([target.uuid for target in to]))
    for uuid in (found := changes.vault.scalars(query)):
        changes.remove(m.Link, uuid)
    return len(found)


def copy(changes: Changes, kind: LinkKind, source: Record, record: Record) -> None:
    query = m.Link.select().where(m.Link.record == source.uuid, m.Link.kind == kind, m.Link.deleted_at.is_null())
    for row in changes.vault.rows(query):
        changes.insert(m.Link, record=record.uuid, kind=kind, target=row["target"])


def came_from_decisions(vault: Vault, among: Iterable[Record]) -> set[int]:
    """The ids of what the decisions among these records gave rise to, such as the memory that each proposed."""
    decisions = {record.id for record in among if record.type == RecordType.DECISION}
    return {number for number, origin in pairs(vault, LinkKind.CAME_FROM) if origin in decisions}


def pairs(vault: Vault, kind: LinkKind) -> list[tuple[int, int]]:
    """Every link of a kind, as the ids of its record and its target."""
    near, far = m.Record.alias(), m.Record.alias()
    query = (
        m.Link.select(near.number, far.number)
        .join_from(m.Link, near, on=near.id == m.Link.record)
        .join_from(m.Link, far, on=far.id == m.Link.target)
        .where(m.Link.kind == kind, m.Link.deleted_at.is_null(), near.deleted_at.is_null(), far.deleted_at.is_null())
    )
    return vault.tuples(query)


def proposed_memories(ws: Workspace, record: Record) -> list[Memory]:
    linked = m.Link.select(m.Link.record).where(
        m.Link.target == record.uuid, m.Link.kind == LinkKind.CAME_FROM, m.Link.deleted_at.is_null()
    )
    return records.find(ws, Memory, uuid=ws.vault.scalars(linked))


def withdraw_proposals(ws: Workspace, changes: Changes, record: Record) -> None:
    """A memory that still waits goes with the decision that proposed it."""
    for memory in proposed_memories(ws, record):
        if memory.state == MemoryState.CANDIDATE:
            records.remove(changes, memory)


def of(vault: Vault, record: Record) -> list[Link]:
    links = []
    for near, far in ((m.Link.record, m.Link.target), (m.Link.target, m.Link.record)):
        query = m.Link.select(m.Link.kind, m.Record).join(m.Record, on=m.Record.id == far)
        for row in vault.rows(
            query.where(near == record.uuid, m.Link.deleted_at.is_null(), m.Record.deleted_at.is_null())
        ):
            relation = row["kind"] if near is m.Link.record else _SEEN_FROM_TARGET[row["kind"]]
            links.append(Link(relation, row["number"], RecordType(row["type"]), row["text"]))
    return links
