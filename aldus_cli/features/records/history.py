"""The change log as sentences, and undo and redo."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from aldus_cli.model.errors import NotFound, Refused
from aldus_cli.model.records import Actor
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt
from aldus_cli.store import codec, undo
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import BrokenConstraint, Row
from aldus_cli.store.workspace import Feature
from aldus_cli.text import repeats

_WHO = {
    Actor.USER: "You",
    Actor.PLANNER: "The planner",
    Actor.MODEL: "A model",
    Actor.ASSISTANT: "An assistant",
    Actor.IMPORT: "You",
}
# The planner's verbs are stored, and are part of the JSON. A sentence says them more plainly.
_PLAINLY = {"counted a slip of": "carried over", "brought back": "rescheduled"}
_SUBJECTS_NAMED = 3
# An import makes tens of thousands of rows, and no entry of the log needs them all.
_SHOWN = "SELECT * FROM change WHERE changeset = ? ORDER BY position LIMIT 1000"
_OF_ONE = "SELECT * FROM change INDEXED BY change_owner WHERE changeset = ? AND owner = ? ORDER BY position"
_MOST_SIFTED = 20_000
_SUBJECTS = "SELECT record.id, number FROM json_each(?) JOIN record ON record.id = value"
TIME_FIELDS = ("deadline", "window_start", "window_end", "snoozed_until", "follow_up")
# Rows that a user thinks of as one field of their owner, and the column that holds the value.
_ROWS_AS_FIELDS = {"tag": "name", "alias": "name", "note": "text"}


@dataclass(frozen=True)
class FieldChange(Result):
    record: int | None  # None for a project
    field: str
    old: Any
    new: Any


@dataclass(frozen=True)
class Changeset(Result):
    id: int
    at: datetime
    actor: Actor
    device: str
    kind: str
    verb: str
    summary: str
    reason: str | None
    undone: bool
    changes: tuple[FieldChange, ...]
    target: int | None = None  # the change that an undo or a redo is about
    client: str | None = None


def _who(changeset: Row) -> str:
    return _WHO[changeset["actor"]] + (f" ({changeset['client']})" if changeset["client"] else "")


def _verb(changeset: Row) -> str:
    verb: str = changeset["verb"]
    return _PLAINLY.get(verb, verb) if changeset["actor"] == Actor.PLANNER else verb


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class History(Feature):
    def log(self, record: int | None = None, *, limit: int | None = 20) -> list[Changeset]:
        """Newest first. With a record's id, only what touched that record, even if it is deleted."""
        with self._ws.vault.snapshot():
            owner = None if record is None else self._uuid(record)
            return [self._entry(row, owner) for row in self._ws.vault.rows(self._newest_first(record, limit))]

    def seen_through(
        self, among: Callable[[Iterable[int]], set[int]], record: int | None, limit: int | None
    ) -> list[Changeset]:
        """As `log`, for a reader who sees only the records that `among` lets through, and no old or new values."""
        vault, found = self._ws.vault, []
        with vault.snapshot():
            for row in vault.rows(self._newest_first(record, _MOST_SIFTED if limit else None)):
                about = row["target"] and vault.value("SELECT subjects FROM changeset WHERE id = ?", [row["target"]])
                named = vault.rows(_SUBJECTS, [about or row["subjects"]])
                if seen := among(one["number"] for one in named):
                    names = _listed([self._name(one["id"]) for one in named if one["number"] in seen][:_SUBJECTS_NAMED])
                    deed = f"{_verb(row)}{' a change to' if about else ''} {names}"
                    found.append(replace(self._entry(row, ""), summary=f"{_who(row)} {deed}", device=""))
                if len(found) == limit:
                    break
        return found

    def get(self, number: int) -> Changeset:
        return self._numbered(number)

    @property
    def last_made(self) -> int | None:
        """The number of the user's latest command through this `Aldus`, whatever other processes have done since."""
        return self._ws.vault.last_command

    def undo(self, changeset: int | None = None) -> Changeset:
        """Take back the last command, or any changeset by its number. Returns the undo's own entry."""
        with self._ws.vault.roomy(), self._ws.vault.transaction():
            target = self._undoable(changeset)
            # A model's second reading of a capture goes with it.
            for one in (*self._enrichments(target, undone=False), target):
                with self._ws.change("undid") as changes:
                    self._replay(changes, one, "undo", undo.take_back)
        return self._numbered(changes.number)

    def redo(self) -> Changeset:
        vault = self._ws.vault
        with vault.roomy(), vault.transaction():
            target = undo.last_undone(vault, self._ws.actor)
            if target is None:
                raise Refused("There is nothing to redo.")
            with self._ws.change("redid") as changes:
                self._replay(changes, target, "redo", undo.make_again)
            if (following := undo.last_undone(vault, self._ws.actor)) in self._enrichments(target, undone=True):
                with self._ws.change("redid") as more:
                    self._replay(more, following or {}, "redo", undo.make_again)
        return self._numbered(changes.number)

    def _enrichments(self, capture: Row, *, undone: bool) -> list[Row]:
        made = "SELECT changeset FROM enrichment WHERE changeset IS NOT NULL AND follows = ?"
        query = f"SELECT * FROM changeset WHERE number IN ({made}) AND undone = ?"
        return self._ws.vault.rows(query, [capture["number"], int(undone)])

    def _newest_first(self, record: int | None, limit: int | None) -> Any:
        query = m.Changeset.select().order_by(m.Changeset.number.desc()).limit(limit)
        if record is None:
            return query
        touched = m.Change.select(m.Change.changeset).where(m.Change.owner == self._uuid(record))
        return query.where(m.Changeset.number.in_(touched))

    def _undoable(self, number: int | None) -> Row:
        if number is None:
            if last := undo.last_command(self._ws.vault, self._ws.actor):
                return last
            raise Refused("There is nothing to undo.")
        target = self._row(number)
        if target["kind"] != "command":
            raise Refused(f"Change {number} is itself an undo or a redo. Name the change that it was about.")
        if target["undone"]:
            raise Refused(f"Change {number} is already undone.")
        return target

    def _replay(self, changes: Changes, target: Row, name: str, replay: Callable[[Changes, Row], None]) -> None:
        refusal = f"Cannot {name} change {target['number']}"
        if not undo.changes_of(changes.vault, target["number"]):
            raise Refused(
                f"{refusal}: what was erased is gone. For an earlier change, give its number from `aldus log`."
            )
        if later := undo.blocker(changes.vault, target):
            since = self._numbered(later).summary
            raise Refused(f"{refusal}: change {later} has built on it ({since}). `aldus undo {later}` comes first.")
        try:
            replay(changes, target)
        except BrokenConstraint:
            raise Refused(f"{refusal}: it would clash with a name, tag, link or timer added since.") from None

    def _uuid(self, record: int) -> str:
        if uuid := self._ws.vault.value(m.Record.select(m.Record.id).where(m.Record.number == min(record, 2**62))):
            return str(uuid)
        raise NotFound(f"There is no record {record}. `aldus list` shows the ids.")

    def _row(self, number: int | None) -> Row:
        if row := self._ws.vault.row(m.Changeset.select().where(m.Changeset.number == min(number or 0, 2**62))):
            return row
        raise NotFound(f"There is no change {number}. `aldus log` shows their numbers.")

    def _numbered(self, number: int | None) -> Changeset:
        return self._entry(self._row(number), None)

    def _entry(self, row: Row, owner: str | None) -> Changeset:
        changes = self._ws.vault.rows(
            *(_SHOWN, [row["number"]]) if owner is None else (_OF_ONE, [row["number"], owner])
        )
        return Changeset(
            id=row["number"],
            at=codec.instant(row["made_at"], self._ws.zone),
            actor=Actor(row["actor"]),
            device=row["device"],
            kind=row["kind"],
            verb=row["verb"],
            summary=f"{_who(row)} {self._deed(row)}",
            reason=row["reason"],
            client=row["client"],
            undone=bool(row["undone"]),
            target=row["target"] and self._ws.vault.value("SELECT number FROM changeset WHERE id = ?", [row["target"]]),
            changes=tuple(f for change in changes for f in self._fields(change)),
        )

    def _deed(self, row: Row) -> str:
        if row["target"]:
            target = self._ws.vault.rows(m.Changeset.select().where(m.Changeset.id == row["target"]))[0]
            return f"{_verb(row)} change {target['number']}, which {self._deed(target)}"
        subjects = json.loads(row["subjects"])
        names = [self._name(uuid) for uuid in subjects[:_SUBJECTS_NAMED]]
        if row["verb"] == "merged":
            return f"merged {' into '.join(names)}"
        if len(subjects) > _SUBJECTS_NAMED:
            names.append(f"{len(subjects) - _SUBJECTS_NAMED} more")
        return f"{_verb(row)} {_listed(names)}".strip()

    def _name(self, uuid: str) -> str:
        if row := self._ws.vault.row(m.Record.select().where(m.Record.id == uuid)):
            return f"{row['number']} “{excerpt(row['text'])}”"
        if name := self._ws.vault.value(m.Calendar.select(m.Calendar.name).where(m.Calendar.id == uuid)):
            return f"the calendar “{name}”"
        return f"the project “{self._value('project', uuid)}”"

    def _fields(self, change: Row) -> Iterator[FieldChange]:
        table, old, new = change["table_name"], json.loads(change["old"] or "null"), json.loads(change["new"])
        if table in _ROWS_AS_FIELDS:
            model = m.LOGGED[table]
            value = self._ws.vault.rows(model.select().where(model.id == change["row_id"]))[0][_ROWS_AS_FIELDS[table]]
            old, new = ({table: value}, {table: None}) if new.get("deleted_at") else ({table: None}, {table: value})
        elif old is None or table in ("work", "evidence", "link", "correction", "folder", "permission"):
            return
        record = self._ws.vault.value(m.Record.select(m.Record.number).where(m.Record.id == change["owner"]))
        for name in new:
            if name not in ("closed_at", "deleted_at", "series", "conflicts_with", "repeats", "retired"):
                yield FieldChange(record, name, self._value(name, old[name]), self._value(name, new[name]))

    def _value(self, name: str, value: Any) -> Any:
        if value is None:
            return None
        if name == "project":
            return self._ws.vault.value(m.Project.select(m.Project.name).where(m.Project.id == value))
        if name == "repeat":
            return repeats.describe(codec.repeat(value), "en")
        return codec.when(value, self._ws.zone) if name in TIME_FIELDS else value
