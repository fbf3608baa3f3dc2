"""The hashes of the HTTP server's bearer tokens."""

from datetime import datetime

from peewee import SQL, TextField

from aldus_cli.store import tables as m
from aldus_cli.store.columns import InstantField
from aldus_cli.store.workspace import Workspace


class Token(m.Keyless):
    hash = TextField()
    name = TextField()
    role = TextField()
    created_at = InstantField()


Holder = tuple[str, str, datetime]  # the name, the role, and when it was made
_HOLDER = (Token.name, Token.role, Token.created_at)


def every(ws: Workspace) -> list[Holder]:
    return ws.vault.tuples(Token.select(*_HOLDER).order_by(SQL("rowid")), ws.zone)


def holder(ws: Workspace, digest: str) -> Holder | None:
    return next(iter(ws.vault.tuples(Token.select(*_HOLDER).where(Token.hash == digest), ws.zone)), None)


def add(ws: Workspace, digest: str, name: str, role: str) -> bool:
    """False if the name is taken."""
    new = Token.insert(hash=digest, name=name, role=role, created_at=ws.now())
    return bool(ws.vault.tuples(new.on_conflict_ignore().returning(Token.name)))


def remove(ws: Workspace, name: str) -> Holder | None:
    return next(iter(ws.vault.tuples(Token.delete().where(Token.name == name).returning(*_HOLDER), ws.zone)), None)
