"""Raw inputs: the user's words as written, with all that is needed to read them again later."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from hashlib import sha256
from typing import NamedTuple
from zoneinfo import ZoneInfo

from peewee import JOIN, SQL, fn

from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Actor, CommitmentKind, LinkKind, MemoryState, Record, RecordType
from aldus_cli.model.results import Result
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes, new_id
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Workspace


@dataclass(frozen=True)
class Input:
    text: str
    at: datetime  # in the zone where it was typed
    actor: Actor
    stated_type: RecordType | None = None
    literal: bool = False
    private: bool = False
    number: int | None = None
    uuid: str | None = None
    stated_kind: CommitmentKind | None = None


@dataclass(frozen=True)
class Typed(Result):
    id: int
    text: str
    captured_at: datetime
    actor: Actor
    private: bool
    records: tuple[int, ...]
    enrichment: str | None  # how far a model is with it


class Citation(NamedTuple):
    """A record that rests on some words of an input, and what has happened to it since."""

    evidence: str
    role: str
    span: tuple[int, int]
    record: str
    type: RecordType
    filed_in: int | None  # the changeset, while history has it
    changed_in: int | None
    is_derived: bool
    is_built_on: bool
    was_a_memory: bool


def keep(ws: Workspace, source: Input, key: str | None = None) -> Input:
    """In a transaction of its own, so that the words outlast whatever happens while they are filed."""
    with ws.vault.transaction():
        if key and (earlier := _kept_under(ws, key)):
            # The earlier one may have become private since.
            is_same = all(getattr(earlier, n) == getattr(source, n) for n in ("text", "stated_type", "stated_kind"))
            if not is_same or (source.private and not earlier.private):
                raise Refused("That idempotency key was used for another text. Give each text a key of its own.")
            return earlier
        kept = insert(ws, replace(source, uuid=new_id()), getattr(ws.zone, "key", None))
        if key:
            ws.vault.run(m.RetryKey.insert(hash=_hashed(ws, key), input=kept.uuid))
        return kept


def _kept_under(ws: Workspace, key: str) -> Input | None:
    uuid = ws.vault.scalar(m.RetryKey.select(m.RetryKey.input).where(m.RetryKey.hash == _hashed(ws, key)))
    return get(ws, uuid) if uuid else None


def _hashed(ws: Workspace, key: str) -> str:
    return sha256(codec.as_json([ws.actor, ws.client, key]).encode(errors="replace")).hexdigest()


def insert(ws: Workspace, source: Input, zone: str | None) -> Input:
    kept = replace(source, number=ws.vault.next_number("input"))
    written = {name: getattr(kept, name) for name in ("number", "text", "actor", "stated_type", "literal", "private")}
    ws.vault.run(m.Input.insert(id=kept.uuid, captured_at=kept.at, zone=zone, stated_kind=kept.stated_kind, **written))
    return kept


def is_kept(ws: Workspace, source: Input) -> bool:
    return ws.vault.exists(m.Input.select().where(m.Input.id == source.uuid))


def zone_name(at: datetime) -> str:
    """The offset, for a zone that has no name."""
    return getattr(at.tzinfo, "key", None) or at.strftime("%z")


def zone_named(name: str | None) -> tzinfo | None:
    with suppress(KeyError, ValueError):
        if name:
            return datetime.strptime(name, "%z").tzinfo if name[0] in "+-" else ZoneInfo(name)
    return None


def get(ws: Workspace, uuid: str) -> Input | None:
    row = ws.vault.first(m.Input.select().where(m.Input.id == uuid), ws.zone)
    return _input(ws, row) if row else None


def text_of(vault: Vault, number: int) -> str:
    return vault.scalar(m.Input.select(m.Input.text).where(m.Input.number == number)) or ""


def unfiled(ws: Workspace) -> list[Input]:
    # The 0 is spelled out, as in the partial index.
    query = m.Input.select().where(m.Input.filed == SQL("0")).order_by(m.Input.number)
    return [_input(ws, row) for row in ws.vault.all(query, ws.zone)]


def behind(ws: Workspace, record: Record) -> tuple[Input, str]:
    """The input that a record was filed from, and the words of it that the record rests on."""
    query = m.Evidence.select().where(m.Evidence.record == record.uuid, m.Evidence.role == "source")
    if (evidence := ws.vault.first(query, ws.zone)) and (source := get(ws, evidence.input)):
        return source, evidence.quote
    return Input(record.text, record.created_at or ws.now(), Actor.USER), record.text


def claim(ws: Workspace, source: Input) -> bool:
    """Mark it as filed, inside the filing's transaction. False if another process has filed it."""
    query = m.Input.update(filed=True).where(m.Input.id == source.uuid, ~m.Input.filed)
    return bool(ws.vault.rows(query.returning(m.Input.id)))


def as_typed(ws: Workspace, *, number: int | None = None, limit: int = 1) -> list[Typed]:
    """The one with this number, or else the newest first."""
    made = m.Record.select(fn.json_group_array(m.Record.number))
    made = made.where(m.Record.input == m.Input.id, m.Record.deleted_at.is_null())
    fields = m.Input.number, m.Input.text, m.Input.captured_at, m.Input.actor, m.Input.private
    query = m.Input.select(*fields, made, m.Enrichment.status).order_by(m.Input.number.desc()).limit(limit)
    query = query.join(m.Enrichment, JOIN.LEFT_OUTER, on=m.Enrichment.input == m.Input.id)
    rows = ws.vault.tuples(query if number is None else query.where(m.Input.number == number), ws.zone)
    return [
        Typed(id, text, at, actor, private, tuple(sorted(json.loads(records))), status)
        for id, text, at, actor, private, records, status in rows
    ]


def cite_anew(changes: Changes, evidence: str, source: Input, span: tuple[int, int]) -> None:
    changes.update(m.Evidence, evidence, quote=source.text[slice(*span)], position=span[0])


def cited(vault: Vault, source: Input) -> list[tuple[str, str]]:
    """The UUID of each record that rests on the input, and the input's role for it."""
    return vault.tuples(m.Evidence.select(m.Evidence.record, m.Evidence.role).where(m.Evidence.input == source.uuid))


def citations(vault: Vault, source: Input) -> list[Citation]:
    """In the order of the text, without the questions."""
    history = m.Change.select(SQL("1")).where(m.Change.owner == m.Record.id)
    links, came_from = m.Link.select(SQL("1")), m.Link.kind == LinkKind.CAME_FROM
    to_it = links.where(m.Link.target == m.Record.id)
    answered = m.Question.select(SQL("1")).where(m.Question.about == m.Record.id, m.Question.answer.is_null(False))
    decided = to_it.join(m.Memory, on=m.Memory.id == m.Link.record).where(m.Memory.state != MemoryState.CANDIDATE)
    query = (
        m.Evidence.select(
            *(m.Evidence.position, m.Evidence.quote, m.Evidence.id, m.Evidence.role, m.Record.id, m.Record.type),
            history.select(fn.min(m.Change.changeset)).where(m.Change.row_id == m.Evidence.id),
            history.select(fn.max(m.Change.changeset)),
            fn.EXISTS(links.where(m.Link.record == m.Record.id, came_from)),
            fn.EXISTS(to_it.where(~came_from)) | fn.EXISTS(answered) | fn.EXISTS(decided),
            fn.EXISTS(history.where(m.Change.table_name == "memory")),
        )
        .join(m.Record, on=m.Record.id == m.Evidence.record)
        .where(m.Evidence.input == source.uuid, m.Record.type != RecordType.QUESTION)
    )
    return [
        Citation(
            evidence, role, (start, start + len(quote)), record, kind, first and int(first), last and int(last), *rest
        )
        for start, quote, evidence, role, record, kind, first, last, *rest in vault.tuples(
            query.order_by(m.Evidence.position)
        )
    ]


def _input(ws: Workspace, row: m.Input) -> Input:
    at = row.captured_at.astimezone(zone_named(row.zone) or ws.zone)
    return Input(
        row.text, at, row.actor, row.stated_type, row.literal, row.private, row.number, row.id, row.stated_kind
    )
