"""What the vault remembers of this device's mirror: its folder, and which notes were in it."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from peewee import JOIN

from aldus_cli.model.records import RecordType
from aldus_cli.store import tables as m
from aldus_cli.store.database import Vault, listed
from aldus_cli.store.workspace import Workspace


class Entry(NamedTuple):
    place: str
    stamp: str
    asked: int | None = None  # the number of the action or question about its removal


def folder(ws: Workspace) -> Path | None:
    path = ws.vault.scalar(m.Mirror.select(m.Mirror.folder).where(m.Mirror.device == ws.settings.device))
    return Path(path) if path else None


def set_folder(ws: Workspace, path: Path | None) -> None:
    """What was known of another folder says nothing of this one."""
    with ws.vault.transaction():
        ws.vault.run(m.Mirror.delete().where(m.Mirror.device == ws.settings.device))
        ws.vault.run(m.Mirrored.delete().where(m.Mirrored.device == ws.settings.device))
        if path:
            ws.vault.run(m.Mirror.insert(device=ws.settings.device, folder=json.dumps(str(path))))


def entries(ws: Workspace) -> dict[str, Entry]:
    """By the record's UUID."""
    query = m.Mirrored.select(m.Mirrored.record, m.Mirrored.place, m.Mirrored.stamp, m.Mirrored.asked)
    rows = ws.vault.tuples(query.where(m.Mirrored.device == ws.settings.device))
    return {uuid: Entry(*entry) for uuid, *entry in rows}


def put(ws: Workspace, wanted: Mapping[str, Entry]) -> None:
    rows = [{"device": ws.settings.device, "record": uuid, **entry._asdict()} for uuid, entry in wanted.items()]
    ws.vault.insert_rows("mirrored", rows, replacing=True)


def drop(ws: Workspace, uuids: Collection[str]) -> None:
    its_own = m.Mirrored.device == ws.settings.device
    ws.vault.run(m.Mirrored.delete().where(its_own, m.Mirrored.record.in_(listed(uuids))))


def save(ws: Workspace, wanted: Mapping[str, Entry]) -> None:
    """Make these the only entries."""
    if (stored := entries(ws)) != wanted:
        with ws.vault.transaction():
            drop(ws, stored.keys() - wanted.keys())
            put(ws, dict(wanted.items() - stored.items()))


def has_asked(ws: Workspace) -> bool:
    """Whether the user was asked about a note that is still missing."""
    asked = m.Mirrored.select().where(m.Mirrored.device == ws.settings.device, m.Mirrored.asked.is_null(False))
    return ws.vault.exists(asked)


def existing(vault: Vault, uuids: Collection[str]) -> set[str]:
    """Those of which there is a record, deleted or not."""
    return set(vault.scalars(m.Record.select(m.Record.id).where(m.Record.id.in_(listed(uuids)))))


def privacy_of_noted(vault: Vault, uuids: Collection[str]) -> dict[str, bool]:
    """Whether each is private, for those of a type that has notes."""
    is_noted = m.Record.type.in_([RecordType.THOUGHT, RecordType.DECISION, RecordType.MEMORY])
    query = m.Record.select(m.Record.id, m.Record.private).where(m.Record.id.in_(listed(uuids)), is_noted)
    return dict(vault.tuples(query))


def first_quotes(vault: Vault) -> dict[str, str]:
    """By the record's UUID. None is from a private input."""
    private = m.Input.select(m.Input.id).where(m.Input.private)
    query = m.Evidence.select(m.Evidence.record, m.Evidence.quote).order_by(m.rowid(m.Evidence).desc())
    return dict(vault.tuples(query.where(m.Evidence.deleted_at.is_null(), m.Evidence.input.not_in(private))))


def latest_changeset(vault: Vault) -> str | None:
    uuid: str | None = vault.scalar(m.Changeset.select(m.Changeset.id).order_by(m.Changeset.number.desc()).limit(1))
    return uuid


def may_differ_since(vault: Vault, changeset: str | None) -> bool:
    """Whether anything that a note shows may have changed after it. One that the vault lacks means a restore."""
    number = vault.scalar(m.Changeset.select(m.Changeset.number).where(m.Changeset.id == changeset)) if changeset else 0
    if number is None:
        return True
    # A changeset without changes has erased something. Work on commitments, which is most of a day, shows in no note.
    shows = (
        m.Change.owner.is_null()
        | (m.Record.type != RecordType.COMMITMENT)
        | m.Change.table_name.in_(["project", "link"])
        | ((m.Change.table_name == "record") & m.Change.old.is_null(False))
    )
    return vault.exists(
        m.Changeset.select()
        .join(m.Change, JOIN.LEFT_OUTER, on=m.Change.changeset == m.Changeset.number)
        .join(m.Record, JOIN.LEFT_OUTER, on=m.Record.id == m.Change.owner)
        .where(m.Changeset.number > number, shows)
    )
