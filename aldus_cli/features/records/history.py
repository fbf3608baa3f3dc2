"""The change log as sentences, and undo and redo."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from aldus_cli.model.errors import NotFound, Refused
from aldus_cli.model.records import Actor
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt, listed
from aldus_cli.store import changesets, codec, records
from aldus_cli.store.changes import Changes, blocker, changes_of, last_command, last_undone, make_again, take_back
from aldus_cli.store.changesets import FieldChange
from aldus_cli.store.database import BrokenConstraint, Row
from aldus_cli.store.workspace import Feature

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
_MOST_SIFTED = 20_000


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


class History(Feature):
    def log(self, record: int | None = None, *, limit: int | None = 20) -> list[Changeset]:
        """Newest first. With a record's id, only what touched that record, even if it is deleted."""
        with self._ws.vault.snapshot():
            owner = None if record is None else self._uuid(record)
            return [self._entry(row, owner) for row in changesets.newest_first(self._ws.vault, owner, limit)]

    def seen_through(
        self, among: Callable[[Iterable[int]], set[int]], record: int | None, limit: int | None
    ) -> list[Changeset]:
        """As `log`, for a reader who sees only the records that `among` lets through, and no old or new values."""
        vault, found = self._ws.vault, []
        with vault.snapshot():
            owner = None if record is None else self._uuid(record)
            for row in changesets.newest_first(vault, owner, _MOST_SIFTED if limit else None):
                about = changesets.target_of(vault, row)
                named = changesets.records_named(vault, about or row)
                if seen := among(named):
                    names = listed([self._name(named[one]) for one in named if one in seen][:_SUBJECTS_NAMED])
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
            for one in (*changesets.enrichments(self._ws.vault, target, undone=False), target):
                with self._ws.change("undid") as changes:
                    self._replay(changes, one, "undo", take_back)
        return self._numbered(changes.number)

    def redo(self) -> Changeset:
        vault = self._ws.vault
        with vault.roomy(), vault.transaction():
            target = last_undone(vault, self._ws.actor)
            if target is None:
                raise Refused("There is nothing to redo.")
            with self._ws.change("redid") as changes:
                self._replay(changes, target, "redo", make_again)
            following = last_undone(vault, self._ws.actor)
            if following and following in changesets.enrichments(vault, target, undone=True):
                with self._ws.change("redid") as more:
                    self._replay(more, following, "redo", make_again)
        return self._numbered(changes.number)

    def _undoable(self, number: int | None) -> Row:
        if number is None:
            if last := last_command(self._ws.vault, self._ws.actor):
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
        if not changes_of(changes.vault, target["number"]):
            raise Refused(
                f"{refusal}: what was erased is gone. For an earlier change, give its number from `aldus log`."
            )
        if later := blocker(changes.vault, target):
            since = self._numbered(later).summary
            raise Refused(f"{refusal}: change {later} has built on it ({since}). `aldus undo {later}` comes first.")
        try:
            replay(changes, target)
        except BrokenConstraint:
            raise Refused(f"{refusal}: it would clash with a name, tag, link, step or timer added since.") from None

    def _uuid(self, record: int) -> str:
        if uuid := records.uuid_of(self._ws.vault, record):
            return uuid
        raise NotFound(f"There is no record {record}. `aldus list` shows the ids.")

    def _row(self, number: int | None) -> Row:
        if row := changesets.numbered(self._ws.vault, number or 0):
            return row
        raise NotFound(f"There is no change {number}. `aldus log` shows their numbers.")

    def _numbered(self, number: int | None) -> Changeset:
        return self._entry(self._row(number), None)

    def _entry(self, row: Row, owner: str | None) -> Changeset:
        target = changesets.target_of(self._ws.vault, row)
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
            target=target["number"] if target else None,
            changes=tuple(changesets.field_changes(self._ws, row["number"], owner)),
        )

    def _deed(self, row: Row) -> str:
        if target := changesets.target_of(self._ws.vault, row):
            return f"{_verb(row)} change {target['number']}, which {self._deed(target)}"
        subjects = json.loads(row["subjects"])
        names = [self._name(uuid) for uuid in subjects[:_SUBJECTS_NAMED]]
        if row["verb"] == "merged":
            return f"merged {' into '.join(names)}"
        if len(subjects) > _SUBJECTS_NAMED:
            names.append(f"{len(subjects) - _SUBJECTS_NAMED} more")
        return f"{_verb(row)} {listed(names)}".strip()

    def _name(self, uuid: str) -> str:
        kind, name, number = changesets.subject(self._ws.vault, uuid)
        return f"{number} “{excerpt(name)}”" if kind == "record" else f"the {kind} “{name}”"
