"""The one write path: each change to a logged table goes through `Changes`, which keeps its old and new values.

Undo and redo append to that log. Neither rewrites it.
"""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Literal, Protocol

from aldus_cli.model.records import Actor, Commitment
from aldus_cli.store import tables as m
from aldus_cli.store.codec import as_json, stored
from aldus_cli.store.database import Row, Vault

Kind = Literal["command", "undo", "redo"]

_IN_FORCE = (m.Changeset.kind == "command") & (m.Changeset.undone == 0)


class DryRun(Exception):
    """Raised inside a transaction to roll it back. A dry run does all the work, so it cannot differ."""


def new_id() -> str:
    return str(uuid.uuid4())


def derived_id(origin: str, name: str) -> str:
    """The same on every machine that makes this row from that one."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{origin}/{name}"))


class Watcher(Protocol):
    """It is told of each row just after it is written, and of the end. What it changes is part of the changeset."""

    def written(self, changes: "Changes", table: str, row: Row, old: Row | None, new: Row) -> None: ...

    def finish(self, changes: "Changes") -> None: ...


class Changes:
    """One command's changes. They become a changeset unless there turn out to be none."""

    def __init__(self, vault: Vault, actor: Actor, device: str, now: datetime, verb: str, watcher: Watcher) -> None:
        self.vault = vault
        self.actor = actor
        self.now = now
        self.verb = verb
        self.reason: str | None = None
        self.client: str | None = None
        self.kind: Kind = "command"
        self.target: str | None = None
        self.is_final = False  # it erased something, so it is logged with no changes and cannot be undone
        self.is_replay = False  # its rows were first written elsewhere or earlier, with all that follows from them
        self.number: int | None = None  # once it is in the log
        self.read: Callable[[list[str]], list[Commitment]] = lambda _: []  # by their UUIDs, as they now are
        self.settled: set[str] = set()  # the commitments that it has brought up to the clock
        self._device = device
        self._watcher = watcher
        self._subjects: dict[str, None] = {}
        self._made: list[Row] = []
        self._written = 0
        self._searched: set[str] = set()  # the owners, among those written, whose words or standing changed

    @property
    def count(self) -> int:
        return self._written + len(self._made)

    def about(self, *ids: str) -> None:
        """Name the records or projects that the log's sentence speaks of."""
        self._subjects.update(dict.fromkeys(ids))

    def insert(self, table: type[m.Table], **values: Any) -> str:
        row = {"id": new_id()} | {name: stored(value) for name, value in values.items() if value is not None}
        self.vault.insert_rows(table.__name__.lower(), [row])
        self._log(table, row, None, {name: value for name, value in row.items() if name != "id"})
        return str(row["id"])

    def update(self, table: type[m.Table], row_id: str, **values: Any) -> bool:
        """Whether anything changed. Fields that already hold their value are left out of the log."""
        row = self._row(table, row_id)
        if row is None:
            raise LookupError(f"{table.__name__} has no row {row_id}")
        new = {name: stored(value) for name, value in values.items() if stored(value) != row[name]}
        if new:
            columns = ", ".join(f'"{name}" = ?' for name in new)
            self.vault.run(f'UPDATE "{table.__name__.lower()}" SET {columns} WHERE id = ?', [*new.values(), row_id])
            self._log(table, row, {name: row[name] for name in new}, new)
        return bool(new)

    def put(self, table: type[m.Table], row_id: str, **values: Any) -> None:
        if self._row(table, row_id):
            self.update(table, row_id, **values)
        else:
            self.insert(table, id=row_id, **values)

    def remove(self, table: type[m.Removable], row_id: str) -> None:
        self.update(table, row_id, deleted_at=self.now)

    @contextmanager
    def transaction(self, index: Callable[[list[str]], None] | None = None) -> Iterator["Changes"]:
        """`index` is told, before the commit, the records and projects whose words or standing changed."""
        with self.vault.transaction():
            yield self
            self._watcher.finish(self)
            if self.count or self.target or self.is_final:
                self._save()
            if index and self._searched:
                index(list(self._searched))
        if self.number and self.actor in (Actor.USER, Actor.IMPORT) and self.kind == "command":
            self.vault.last_command = self.number

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """If the block raises, its changes are taken back and the rest stand."""
        made, subjects, settled = len(self._made), dict(self._subjects), set(self.settled)
        try:
            with self.vault.transaction():
                yield
        except BaseException:
            del self._made[made:]
            self._subjects, self.settled = subjects, settled
            raise

    def flush(self) -> None:
        """Write the log so far, so that a large change need not hold it in memory. Not inside `attempt`."""
        if self._made:
            number = self._numbered()
            self.vault.insert_rows("change", [{"changeset": number, **change} for change in self._made])
            self._searched.update(one["owner"] for one in self._made if m.TABLES[one["table_name"]].searched)
            self._written, self._made = self.count, []

    def _row(self, table: type[m.Table], row_id: str) -> Row | None:
        return self.vault.row(f'SELECT * FROM "{table.__name__.lower()}" WHERE id = ?', [row_id])

    def _log(self, table: type[m.Table], row: Row, old: Row | None, new: Row) -> None:
        self._made.append(
            {
                "position": self.count,
                "table_name": table.__name__.lower(),
                "row_id": row["id"],
                "owner": row[m.TABLES[table.__name__.lower()].owner],
                "old": None if old is None else as_json(old),
                "new": as_json(new),
            }
        )
        self._watcher.written(self, table.__name__.lower(), row, old, new)

    def _save(self) -> None:
        if self.number:
            self.vault.run(m.Changeset.update(subjects=list(self._subjects)).where(m.Changeset.number == self.number))
        self._numbered()
        self.flush()

    def _numbered(self) -> int:
        if self.number:
            return self.number
        self.number = self.vault.next_number("changeset")
        self.vault.run(
            m.Changeset.insert(
                id=new_id(),
                number=self.number,
                kind=self.kind,
                actor=self.actor,
                device=self._device,
                made_at=self.now,
                verb=self.verb,
                reason=self.reason,
                subjects=list(self._subjects),
                target=self.target,
                client=self.client,
            )
        )
        return self.number


def last_command(vault: Vault, actor: Actor) -> Row | None:
    query = m.Changeset.select().where(_IN_FORCE, _by(actor))
    return vault.row(query.order_by(m.Changeset.number.desc()).limit(1))


def last_undone(vault: Vault, actor: Actor) -> Row | None:
    """What `redo` would make again. As in an editor, a new command ends the chance."""
    own = _by(actor)
    commands = m.Changeset.select(m.Changeset.number).where(own, m.Changeset.kind == "command")
    since = vault.scalar(commands.order_by(m.Changeset.number.desc()).limit(1)) or 0
    target = m.Changeset.alias()
    return vault.row(
        m.Changeset.select(target)
        .join(target, on=m.Changeset.target == target.id)
        .where(own, m.Changeset.kind == "undo", m.Changeset.number > since, target.undone == 1)
        .order_by(m.Changeset.number.desc())
        .limit(1)
    )


def blocker(vault: Vault, changeset: Row) -> int | None:
    """The latest changeset in force that changed the same fields since, or builds on a row that this one made."""
    fields: set[tuple[str, str, str]] = set()
    created: set[str] = set()
    for change in changes_of(vault, changeset["number"]):
        fields |= _fields(change)
        if change.old is None:
            created.add(change.row_id)
    later = (
        m.Change.select()
        .join(m.Changeset, on=m.Change.changeset == m.Changeset.number)
        .where(_IN_FORCE, m.Changeset.actor != Actor.PLANNER, m.Change.changeset > changeset["number"])
        .order_by(m.Change.changeset.desc())
    )
    for change in vault.all(later):
        touched = {change.row_id, change.owner, *change.new.values()}
        if fields & _fields(change) or created & touched:
            return change.changeset
    return None


def take_back(changes: Changes, changeset: Row) -> None:
    changes.is_replay = True
    for change in reversed(changes_of(changes.vault, changeset["number"])):
        table = m.LOGGED[change.table_name]
        if change.old is not None:
            changes.update(table, change.row_id, **change.old)
        elif issubclass(table, m.Removable):
            changes.remove(table, change.row_id)
    _mark(changes, changeset, undone=True)


def make_again(changes: Changes, changeset: Row) -> None:
    changes.is_replay = True
    for change in changes_of(changes.vault, changeset["number"]):
        table, values = m.LOGGED[change.table_name], change.new
        if change.old is None and issubclass(table, m.Removable):
            values["deleted_at"] = None
        changes.update(table, change.row_id, **values)
    _mark(changes, changeset, undone=False)


def changes_of(vault: Vault, number: int) -> list[m.Change]:
    return vault.all(m.Change.select().where(m.Change.changeset == number).order_by(m.Change.position))


def _by(actor: Actor) -> Any:
    """An import is a command of the user's."""
    return m.Changeset.actor.in_([actor, Actor.IMPORT] if actor == Actor.USER else [actor])


def _fields(change: m.Change) -> set[tuple[str, str, str]]:
    return {(change.table_name, change.row_id, name) for name in change.new}


def _mark(changes: Changes, changeset: Row, *, undone: bool) -> None:
    changes.kind, changes.target = "undo" if undone else "redo", changeset["id"]
    changes.vault.run(m.Changeset.update(undone=undone).where(m.Changeset.id == changeset["id"]))
