"""The user's calendars: where each comes from, its last good copy, and the events worked out from that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, date, datetime, timedelta
from typing import Any

from aldus_cli.model.times import When
from aldus_cli.store import anchors
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace

Documents = Sequence[tuple[str, bytes]]
Occurrence = tuple[str, When, When, bool, str, str | None, str | None, str | None, Sequence[str]]  # `_EVENT_COLUMNS`


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user chose. These are in the change log, and the rest of a calendar is not."""

    me: str | None = None  # addresses, with spaces between
    all_day_busy: bool = False
    encoding: str | None = None


@dataclass(frozen=True, kw_only=True)
class Stored(Options):
    id: str
    name: str
    address: str  # a secret, if it is a feed's
    is_feed: bool
    shown: str
    signature: str | None
    tried_at: datetime
    refreshed_at: datetime
    error: str | None
    skipped: list[str]
    read_as: str | None
    first: date | None  # the days that the events cover
    last: date | None
    zone: str  # and the zone and options that they were worked out for


_COLUMNS = [getattr(m.Calendar, one.name, None) or getattr(m.Source, one.name) for one in fields(Stored)]
_EVENT_COLUMNS = [
    getattr(m.Event, name) for name in "title start stop busy uid place link description attendees".split()
]


def every(ws: Workspace) -> list[Stored]:
    query = m.Calendar.select(*_COLUMNS).join(m.Source, on=m.Source.id == m.Calendar.id)
    rows = ws.vault.tuples(query.where(m.Calendar.deleted_at.is_null()).order_by(m.Calendar.name), ws.zone)
    return [Stored(**{column.name: value for column, value in zip(_COLUMNS, row, strict=True)}) for row in rows]


def add(
    changes: Changes, name: str, options: Options, *, address: str, is_feed: bool, shown: str, signature: str | None
) -> str:
    uuid = changes.insert(m.Calendar, name=name, created_at=changes.now, **_chosen(options))
    origin = {"address": address, "is_feed": is_feed, "shown": shown, "signature": signature}
    times = {"tried_at": changes.now, "refreshed_at": changes.now}
    changes.vault.run(m.Source.insert(id=uuid, skipped=[], first="", last="", zone="", **origin, **times))
    return uuid


def change(changes: Changes, uuid: str, name: str, options: Options) -> bool:
    """Whether anything was different."""
    return changes.update(m.Calendar, uuid, name=name, **_chosen(options))


def remove(changes: Changes, uuid: str) -> None:
    anchors.note_events(changes.vault, changes.now.tzinfo or UTC)
    changes.remove(m.Calendar, uuid)


def note_fetch(ws: Workspace, uuid: str, signature: str | None, error: str | None = None) -> None:
    now = ws.now()
    _update(ws, uuid, tried_at=now, signature=signature, error=error, **({} if error else {"refreshed_at": now}))


def documents(ws: Workspace, uuid: str) -> Documents:
    query = m.Document.select(m.Document.name, m.Document.content).where(m.Document.calendar == uuid)
    return sorted((name, bytes(content)) for name, content in ws.vault.tuples(query))


def keep_documents(ws: Workspace, uuid: str, copy: Documents) -> None:
    if documents(ws, uuid) != sorted(copy):
        ws.vault.run(m.Document.delete().where(m.Document.calendar == uuid))
        ws.vault.insert_all(m.Document, [{"calendar": uuid, "name": name, "content": data} for name, data in copy])


def events_near(ws: Workspace, uuid: str, first: date, last: date) -> list[Occurrence]:
    """With some from the days on either side, since instants are stored in UTC."""
    margin = timedelta(days=2)
    near = (m.Event.stop >= first - margin) & (m.Event.start <= last + margin)
    return ws.vault.tuples(m.Event.select(*_EVENT_COLUMNS).where(m.Event.calendar == uuid, near), ws.zone)


def keep_events(
    ws: Workspace,
    uuid: str,
    events: Iterable[Occurrence],
    *,
    days: tuple[date, date],
    made_for: str,
    skipped: Sequence[str],
    read_as: str | None,
) -> None:
    names = [column.name for column in _EVENT_COLUMNS]
    anchors.note_events(ws.vault, ws.zone)
    ws.vault.run(m.Event.delete().where(m.Event.calendar == uuid))
    ws.vault.insert_all(m.Event, [dict(zip(names, event, strict=True), calendar=uuid) for event in events])
    _update(ws, uuid, first=days[0], last=days[1], zone=made_for, skipped=list(skipped), read_as=read_as)


def _chosen(options: Options) -> dict[str, Any]:
    return {one.name: getattr(options, one.name) for one in fields(Options)}


def _update(ws: Workspace, uuid: str, **values: Any) -> None:
    ws.vault.run(m.Source.update(**values).where(m.Source.id == uuid))
