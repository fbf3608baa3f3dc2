"""Taking a changeset back, and making it again. Both append to the log; neither rewrites it."""

from typing import Any

from aldus_cli.model.records import Actor
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Row, Vault

_IN_FORCE = (m.Changeset.kind == "command") & (m.Changeset.undone == 0)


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
    for change in reversed(changes_of(changes.vault, changeset["number"])):
        table = m.LOGGED[change.table_name]
        if change.old is not None:
            changes.update(table, change.row_id, **change.old)
        elif issubclass(table, m.Removable):
            changes.remove(table, change.row_id)
    _mark(changes, changeset, undone=True)


def make_again(changes: Changes, changeset: Row) -> None:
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
