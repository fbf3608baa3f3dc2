"""What the gate keeps: actions, the records that they are about, permissions and the hashes of tokens."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from peewee import SQL, Expression, Node, fn

from aldus_cli.model.records import Actor, RecordType
from aldus_cli.model.times import When
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes, new_id
from aldus_cli.store.database import Vault, listed
from aldus_cli.store.workspace import Workspace

StoredAction = m.Action

# Spelled as in the partial indexes, since SQLite uses one only for a query that repeats its condition.
_OPEN, _UNTOLD = SQL("status IN ('waiting', 'running')"), SQL("untold = 1")
_WAITING, _RUNNING = _OPEN & (m.Action.status == "waiting"), _OPEN & (m.Action.status == "running")
_PURGED: dict[str, type[m.Table]] = {
    "records": m.Record,
    "inputs": m.Input,
    "projects": m.Project,
    "people": m.Person,
    "calendars": m.Calendar,
}

Holder = tuple[str, str, datetime]  # the name, the role, and when it was made
_HOLDER = (m.Token.name, m.Token.role, m.Token.created_at)


class Target(NamedTuple):
    uuid: str
    number: int
    type: RecordType
    text: str


class Timing(NamedTuple):
    deadline: When | None = None
    window: When | None = None
    minutes: int | None = None
    importance: int | None = None


def add(ws: Workspace, *, waits: bool, **fields: Any) -> StoredAction:
    """One that waits gets a number among the records, by which the user approves it."""
    vault, uuid = ws.vault, new_id()
    fields |= {"status": "waiting", "number": vault.next_number("record")} if waits else {"status": "running"}
    fields |= {"serial": vault.next_number("action"), "created_at": ws.now(), "seen": last_changeset(vault)}
    vault.run(m.Action.insert(id=uuid, actor=ws.actor, **fields))
    return _found(ws, m.Action.id == uuid)[0]


def update(ws: Workspace, action: StoredAction, **fields: object) -> StoredAction:
    ws.vault.run(m.Action.update(**fields).where(m.Action.id == action.id))
    return reloaded(ws, action)


def reloaded(ws: Workspace, action: StoredAction) -> StoredAction:
    return _found(ws, m.Action.id == action.id)[0]


def expire(vault: Vault, before: datetime) -> None:
    vault.run(m.Action.update(status="expired").where(_WAITING, m.Action.created_at < before))


def by_key(ws: Workspace, key: str) -> StoredAction | None:
    return _one(ws, m.Action.key == key)


def by_number(ws: Workspace, number: int) -> StoredAction | None:
    return _one(ws, m.Action.number == number)


def by_serial(ws: Workspace, serial: int) -> StoredAction | None:
    return _one(ws, m.Action.serial == serial)


def waiting_twin(
    ws: Workspace, type: str, targets: Sequence[str], details: dict[str, Any], client: str | None
) -> StoredAction | None:
    """The same proposal, by the same actor through the same client."""
    same = (
        m.Action.type == type,
        m.Action.targets == codec.as_json(targets),
        m.Action.details == codec.as_json(details),
    )
    return _one(ws, _WAITING, m.Action.actor == ws.actor, m.Action.client == client, *same)


def is_held(vault: Vault, action: StoredAction) -> bool:
    """Whether it is still running under the lease that it was read with."""
    return vault.exists(m.Action.select().where(m.Action.id == action.id, _RUNNING, m.Action.lease == action.lease))


def waiting(ws: Workspace) -> list[StoredAction]:
    return _found(ws, _WAITING, ~_is_ahead(ws))


def drop_proposed_ahead(ws: Workspace) -> None:
    if ws.vault.exists(m.Action.select().where(_WAITING, _is_ahead(ws))) and not ws.is_clock_behind():
        ws.vault.run(m.Action.delete().where(_WAITING, _is_ahead(ws)))


def _is_ahead(ws: Workspace) -> Expression:
    """A suggestion that a fast clock gave rise to."""
    return (m.Action.actor == Actor.PLANNER) & (m.Action.created_at > ws.now() + timedelta(hours=1))


def running(ws: Workspace) -> list[StoredAction]:
    return _found(ws, _RUNNING)


def count_waiting(ws: Workspace) -> int:
    return ws.vault.count(m.Action.select(m.Action.id).where(_WAITING, ~_is_ahead(ws)))


def any_running(vault: Vault) -> bool:
    return vault.exists(m.Action.select().where(_RUNNING))


def any_untold(vault: Vault) -> bool:
    return vault.exists(m.Action.select().where(_UNTOLD))


def latest(ws: Workspace, limit: int, statuses: Sequence[str] = ()) -> list[StoredAction]:
    """Newest first, and in any status unless some are given."""
    query = m.Action.select().order_by(m.Action.serial.desc()).limit(limit)
    return ws.vault.all(query.where(m.Action.status.in_(statuses)) if statuses else query, ws.zone)


def every(ws: Workspace) -> Iterator[StoredAction]:
    """A page at a time."""
    after = ""
    while page := ws.vault.all(m.Action.select().where(m.Action.id > after).order_by(m.Action.id).limit(1000), ws.zone):
        yield from page
        after = page[-1].id


def done_untold(ws: Workspace, since: datetime) -> list[StoredAction]:
    """Newest first."""
    return _found(ws, _UNTOLD, m.Action.status == "done", m.Action.created_at >= since)[::-1]


def take_untold(ws: Workspace) -> list[StoredAction]:
    """They count as told from now on."""
    with ws.vault.transaction():
        untold = _found(ws, _UNTOLD)
        ws.vault.run(m.Action.update(untold=False).where(_UNTOLD))
    return untold


def decisions(vault: Vault, since: datetime) -> tuple[int, int]:
    """How many proposals of others the user has approved, and how many they have decided."""
    counts = m.Action.select(fn.count(SQL("*")).filter(m.Action.decision == "approved"), fn.count(SQL("*")))
    [(approved, decided)] = vault.tuples(counts.where(m.Action.decided_at >= since, m.Action.actor != Actor.USER))
    return approved, decided


def last_changeset(vault: Vault) -> int:
    return vault.last_number("changeset")


def is_stale(vault: Vault, action: StoredAction) -> bool:
    """Whether anyone but the planner has changed what it is about since it was proposed."""
    return changed_since(vault, action.targets, action.seen)


def changed_since(vault: Vault, records: Iterable[str], changeset: int) -> bool:
    changes = m.Change.select().join(m.Changeset, on=m.Changeset.number == m.Change.changeset)
    since = (m.Change.changeset > changeset, m.Changeset.actor != Actor.PLANNER)
    return vault.exists(changes.where(*since, m.Change.owner.in_(listed(records))))


def is_undone(vault: Vault, changeset: int) -> bool:
    return bool(vault.scalar(m.Changeset.select(m.Changeset.undone).where(m.Changeset.number == changeset)))


def uuids(vault: Vault, numbers: Iterable[int]) -> dict[int, str]:
    """Of records, even deleted ones."""
    return dict(vault.tuples(m.Record.select(m.Record.number, m.Record.id).where(m.Record.number.in_(listed(numbers)))))


def targets(vault: Vault, uuids: Iterable[str]) -> list[Target]:
    """In the order given, without those that were forgotten."""
    wanted = list(uuids)
    query = m.Record.select(m.Record.id, m.Record.number, m.Record.type, m.Record.text)
    found = {one[0]: Target(*one) for one in vault.tuples(query.where(m.Record.id.in_(listed(wanted))))}
    return [found[uuid] for uuid in wanted if uuid in found]


def timing(ws: Workspace, uuid: str) -> Timing:
    """All None for a record that is no commitment."""
    own = m.Commitment
    query = own.select(own.deadline, own.window_start, own.minutes, own.importance).where(own.id == uuid)
    return Timing(*next(iter(ws.vault.tuples(query, ws.zone)), ()))


def purge_counts(vault: Vault) -> dict[str, int]:
    return {name: vault.count(table.select(table.id)) for name, table in _PURGED.items()}


def permit(changes: Changes, name: str, value: int) -> None:
    changes.put(m.Permission, name, value=int(value), deleted_at=None)


def _found(ws: Workspace, *conditions: Node) -> list[StoredAction]:
    # Sorted here, since an ORDER BY would have SQLite walk the index of serials, which holds every action.
    return sorted(ws.vault.all(m.Action.select().where(*conditions), ws.zone), key=lambda one: one.serial or 0)


def _one(ws: Workspace, *conditions: Node) -> StoredAction | None:
    return ws.vault.first(m.Action.select().where(*conditions), ws.zone)


def every_token(ws: Workspace) -> list[Holder]:
    return ws.vault.tuples(m.Token.select(*_HOLDER).order_by(SQL("rowid")), ws.zone)


def token_holder(ws: Workspace, digest: str) -> Holder | None:
    return next(iter(ws.vault.tuples(m.Token.select(*_HOLDER).where(m.Token.hash == digest), ws.zone)), None)


def add_token(ws: Workspace, digest: str, name: str, role: str) -> bool:
    """False if the name is taken."""
    new = m.Token.insert(hash=digest, name=name, role=role, created_at=ws.now())
    return bool(ws.vault.tuples(new.on_conflict_ignore().returning(m.Token.name)))


def remove_token(ws: Workspace, name: str) -> Holder | None:
    return next(iter(ws.vault.tuples(m.Token.delete().where(m.Token.name == name).returning(*_HOLDER), ws.zone)), None)
