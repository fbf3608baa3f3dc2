"""The hashes of the HTTP server's bearer tokens."""

from datetime import datetime

from peewee import SQL

from aldus_cli.store import tables as m
from aldus_cli.store.workspace import Workspace

Holder = tuple[str, str, datetime]  # the name, the role, and when it was made
_HOLDER = (m.Token.name, m.Token.role, m.Token.created_at)


def every(ws: Workspace) -> list[Holder]:
    return ws.vault.tuples(m.Token.select(*_HOLDER).order_by(SQL("rowid")), ws.zone)


def holder(ws: Workspace, digest: str) -> Holder | None:
    return next(iter(ws.vault.tuples(m.Token.select(*_HOLDER).where(m.Token.hash == digest), ws.zone)), None)


def add(ws: Workspace, digest: str, name: str, role: str) -> bool:
    """False if the name is taken."""
    new = m.Token.insert(hash=digest, name=name, role=role, created_at=ws.now())
    return bool(ws.vault.tuples(new.on_conflict_ignore().returning(m.Token.name)))


def remove(ws: Workspace, name: str) -> Holder | None:
    return next(iter(ws.vault.tuples(m.Token.delete().where(m.Token.name == name).returning(*_HOLDER), ws.zone)), None)
