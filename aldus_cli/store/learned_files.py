"""What the vault remembers of a learned file: the sentences that were read, and the record of each statement."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from peewee import JOIN, ModelSelect, Value, chunked, fn

from aldus_cli.model.records import LinkKind, RecordType
from aldus_cli.model.results import Result
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Vault, listed
from aldus_cli.store.workspace import Workspace

_CURRENT = m.Finding.deleted_at.is_null()
_ITS_PASSES = (m.Pass.origin == m.Origin.id) & m.Pass.deleted_at.is_null()


class Origin(NamedTuple):
    uuid: str
    address: str
    name: str
    private: bool
    project: str | None  # its name
    digest: str | None  # of the whole file, when it was last learned


class Finding(NamedTuple):
    uuid: str
    record: str
    type: RecordType
    input: str | None
    sentences: frozenset[str]
    stamp: str | None
    has_left: bool


@dataclass(frozen=True)
class Source(Result):
    name: str
    address: str
    kind: str
    private: bool
    decisions: int
    memories: int
    learned_at: datetime


def origin(vault: Vault, addresses: Sequence[str], digest: str) -> Origin | None:
    """The file at one of these addresses, or else one of which this is a copy."""
    latest = m.Pass.select(m.Pass.digest).where(_ITS_PASSES).order_by(m.rowid(m.Pass).desc()).limit(1)
    is_there = m.Origin.address.in_(addresses)
    query = (
        m.Origin.select(m.Origin.id, m.Origin.address, m.Origin.name, m.Origin.private, m.Project.name, latest)
        .join(m.Project, JOIN.LEFT_OUTER, on=(m.Project.id == m.Origin.project) & m.Project.deleted_at.is_null())
        .where(m.Origin.deleted_at.is_null(), is_there | (Value(digest) == latest))
    )
    return next((Origin(*row) for row in vault.tuples(query.order_by(is_there.desc()).limit(1))), None)


def put_origin(
    changes: Changes, uuid: str, named: tuple[str, str] | None, *, kind: str, project: str | None, private: bool
) -> None:
    """`named` is its address and name, which otherwise stay."""
    names = {"address": named[0], "name": named[1]} if named else {}
    changes.put(m.Origin, uuid, **names, kind=kind, project=project, private=private)


def make_private(changes: Changes, origin: str) -> None:
    """The file's quotes, the records that were filed from them, and its questions."""
    found = m.Finding.select(m.Finding.input).where(m.Finding.origin == origin)
    inputs = found | m.Pass.select(m.Pass.input).where(m.Pass.origin == origin)
    changes.vault.run(m.Input.update(private=True).where(m.Input.id.in_(inputs)))
    asked = found.select(m.Finding.record).join(m.Question, on=m.Question.id == m.Finding.record)
    for uuid in changes.vault.scalars(m.Record.select(m.Record.id).where(m.Record.input.in_(inputs)) | asked):
        changes.update(m.Record, uuid, private=True)


def sources(ws: Workspace) -> list[Source]:
    """The most recently learned first."""
    learned_at = m.Pass.select(fn.max(m.Pass.made_at)).where(_ITS_PASSES)
    counts = _count(m.Decision, RecordType.DECISION), _count(m.Memory, RecordType.MEMORY)
    query = m.Origin.select(m.Origin.name, m.Origin.address, m.Origin.kind, m.Origin.private, *counts, learned_at)
    rows = ws.vault.tuples(query.where(m.Origin.deleted_at.is_null()).order_by(m.rowid(m.Origin).desc()))
    found = [
        Source(name, address, kind, private, decisions, memories, codec.instant(at, ws.zone))
        for name, address, kind, private, decisions, memories, at in rows
        if at
    ]
    return sorted(found, key=lambda source: -source.learned_at.timestamp())


def sentences_read(vault: Vault, origin: str) -> dict[str, str]:
    """How each sentence that is still in the file was read."""
    query = m.Pass.select(m.Pass.sentences).where(m.Pass.origin == origin, m.Pass.deleted_at.is_null())
    read = {key: how for one in vault.scalars(query.order_by(m.rowid(m.Pass))) for key, how in one.items()}
    return {key: how for key, how in read.items() if how is not None}


def add_pass(changes: Changes, origin: str, digest: str, read: Mapping[str, str | None], source: str | None) -> None:
    """`read` has None for a sentence that has left the file. Withheld memories hang from the input `source`."""
    changes.insert(m.Pass, origin=origin, digest=digest, made_at=changes.now, sentences=dict(read), input=source)


def findings(vault: Vault, origin: str) -> list[Finding]:
    fields = m.Finding.input, m.Finding.sentences, m.Finding.stamp, m.Finding.has_left
    query = _with_records(m.Finding.id, m.Record.id, m.Record.type, *fields).where(m.Finding.origin == origin)
    found = (Finding(*row) for row in vault.tuples(query.order_by(m.rowid(m.Finding))))
    return [one._replace(sentences=frozenset(one.sentences)) for one in found]


def add_finding(
    changes: Changes,
    origin: str,
    record: str,
    source: str | None,
    quote: str,
    sentences: Sequence[str],
    stamp: str | None,
) -> None:
    changes.insert(m.Finding, origin=origin, record=record, input=source, quote=quote, sentences=sentences, stamp=stamp)


def amend(changes: Changes, finding: Finding, *, record: str | None = None, has_left: bool | None = None) -> None:
    """As a new row, since `log` would spell out a changed field, and these mean nothing to the user."""
    [row] = changes.vault.rows(m.Finding.select().where(m.Finding.id == finding.uuid))
    new = {"record": record or row["record"], "has_left": row["has_left"] if has_left is None else has_left}
    if row | new != row:
        changes.remove(m.Finding, row.pop("id"))
        changes.insert(m.Finding, **row | new)


def remove(changes: Changes, finding: Finding) -> None:
    changes.remove(m.Finding, finding.uuid)


def deleted_record(vault: Vault, quote: str) -> str | None:
    """The UUID of a record that was filed from a quote with this digest, and has been deleted."""
    is_deleted = m.Record.deleted_at.is_null(False) & (m.Record.type != RecordType.QUESTION)
    uuid: str | None = vault.scalar(_with_records(m.Record.id).where(m.Finding.quote == quote, is_deleted))
    return uuid


def is_said_elsewhere(vault: Vault, record: str, gone: Collection[str]) -> bool:
    """By a capture, by another file, or by a finding that is not among those `gone` from this one."""
    own = m.Finding.select(m.Finding.input).where(m.Finding.record == record)
    quotes = m.Evidence.select().where(m.Evidence.record == record, m.Evidence.deleted_at.is_null())
    captured = quotes.where(m.Evidence.input.not_in(own.where(m.Finding.input.is_null(False))))
    standing = own.where(_CURRENT, ~m.Finding.has_left, m.Finding.id.not_in(listed(gone)))
    return vault.exists(captured) or vault.exists(standing)


def was_superseded_by_a_file(vault: Vault, record: str) -> bool:
    links = m.Link.select().join(m.Finding, on=m.Finding.record == m.Link.record)
    return vault.exists(
        links.where(m.Link.target == record, m.Link.kind == LinkKind.SUPERSEDES, m.Link.deleted_at.is_null())
    )


def as_first_filed(vault: Vault, record: str) -> tuple[str, str]:
    """Its type and text before any edit or refiling, as far as history still has them."""
    made = m.Change.owner == record, m.Change.old.is_null(), m.Change.table_name == "record"
    if first := vault.scalar(m.Change.select(m.Change.new).where(*made)):
        return first.get("type"), first.get("text")
    return vault.tuples(m.Record.select(m.Record.type, m.Record.text).where(m.Record.id == record))[0]


def erased(vault: Vault) -> set[str]:
    """The digests of forgotten quotes and sentences."""
    return set(vault.scalars(m.Erased.select(m.Erased.digest)))


def add_erased(vault: Vault, digests: Iterable[str]) -> None:
    for batch in chunked(sorted(digests), 500):
        vault.run(m.Erased.insert_many([(digest,) for digest in batch], [m.Erased.digest]).on_conflict_ignore())


def _with_records(*selected: object) -> "ModelSelect[m.Finding]":
    return m.Finding.select(*selected).join(m.Record, on=m.Record.id == m.Finding.record).where(_CURRENT)


def _count(table: type[m.Decision | m.Memory], kind: RecordType) -> "ModelSelect[m.Finding]":
    """Of the outer query's origin, the open records of one type that it still holds."""
    query = _with_records(fn.count(m.Record.id.distinct())).join(table, on=table.id == m.Record.id)
    is_held = (m.Finding.origin == m.Origin.id) & ~m.Finding.has_left & m.Record.deleted_at.is_null()
    return query.where(is_held, m.Record.type == kind, table.state.in_(["active", "candidate"]))
