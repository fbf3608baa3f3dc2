"""Raw inputs: the user's words as written, with all that is needed to read them again later."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from hashlib import sha256
from zoneinfo import ZoneInfo

from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Actor, Record, RecordType
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import new_id
from aldus_cli.store.database import Row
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


def keep(ws: Workspace, source: Input, key: str | None = None) -> Input:
    """In a transaction of its own, so that the words outlast whatever happens while they are filed."""
    with ws.vault.transaction():
        if key and (earlier := _kept_under(ws, key)):
            # The earlier one may have become private since.
            is_same = (earlier.text, earlier.stated_type) == (source.text, source.stated_type)
            if not is_same or (source.private and not earlier.private):
                raise Refused("That idempotency key was used for another text. Give each text a key of its own.")
            return earlier
        kept = insert(ws, replace(source, uuid=new_id()), getattr(ws.zone, "key", None))
        if key:
            ws.vault.run("INSERT INTO retry_key VALUES (?, ?)", [_hashed(ws, key), kept.uuid])
        return kept


def _kept_under(ws: Workspace, key: str) -> Input | None:
    uuid = ws.vault.value("SELECT input FROM retry_key WHERE hash = ?", [_hashed(ws, key)])
    return get(ws, uuid) if uuid else None


def _hashed(ws: Workspace, key: str) -> str:
    return sha256(codec.as_json([ws.actor, ws.client, key]).encode(errors="replace")).hexdigest()


def insert(ws: Workspace, source: Input, zone: str | None) -> Input:
    kept = replace(source, number=ws.vault.next_number("input"))
    row = {
        "id": kept.uuid,
        "number": kept.number,
        "captured_at": kept.at,
        "zone": zone,
        **{name: getattr(kept, name) for name in ("text", "actor", "stated_type", "literal", "private")},
    }
    ws.vault.run(m.Input.insert(**{name: codec.stored(value) for name, value in row.items()}))
    return kept


def is_kept(ws: Workspace, source: Input) -> bool:
    return bool(ws.vault.value("SELECT 1 FROM input WHERE id = ?", [source.uuid]))


def zone_name(at: datetime) -> str:
    """The offset, for a zone that has no name."""
    return getattr(at.tzinfo, "key", None) or at.strftime("%z")


def zone_named(name: str | None) -> tzinfo | None:
    with suppress(KeyError, ValueError):
        if name:
            return datetime.strptime(name, "%z").tzinfo if name[0] in "+-" else ZoneInfo(name)
    return None


def get(ws: Workspace, uuid: str) -> Input | None:
    row = ws.vault.row("SELECT * FROM input WHERE id = ?", [uuid])
    return _input(ws, row) if row else None


def unfiled(ws: Workspace) -> list[Input]:
    return [_input(ws, row) for row in ws.vault.rows("SELECT * FROM input WHERE filed = 0 ORDER BY number")]


def behind(ws: Workspace, record: Record) -> tuple[Input, str]:
    """The input that a record was filed from, and the words of it that the record rests on."""
    row = ws.vault.row(
        m.Input.select(m.Input, m.Evidence.quote)
        .join(m.Evidence, on=m.Evidence.input == m.Input.id)
        .where(m.Evidence.record == record.uuid, m.Evidence.role == "source")
    )
    if row is None:
        return Input(record.text, record.created_at or ws.now(), Actor.USER), record.text
    return _input(ws, row), row["quote"]


def claim(ws: Workspace, source: Input) -> bool:
    """Mark it as filed, inside the filing's transaction. False if another process has filed it."""
    return bool(ws.vault.rows("UPDATE input SET filed = 1 WHERE id = ? AND filed = 0 RETURNING id", [source.uuid]))


def _input(ws: Workspace, row: Row) -> Input:
    zone = zone_named(row["zone"]) or ws.zone
    return Input(
        text=row["text"],
        at=codec.instant(row["captured_at"], zone),
        actor=Actor(row["actor"]),
        stated_type=row["stated_type"] and RecordType(row["stated_type"]),
        literal=bool(row["literal"]),
        private=bool(row["private"]),
        number=row["number"],
        uuid=row["id"],
    )
