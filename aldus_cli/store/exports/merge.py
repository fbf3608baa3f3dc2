"""Taking a staged export into a vault that is in use: the rows that it lacks, and the fields that are newer there."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from aldus_cli.model.imports import Imported
from aldus_cli.model.records import LinkKind, RecordType
from aldus_cli.store import people, projects
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import BrokenConstraint, Row, Vault
from aldus_cli.store.exports import lineage, tally
from aldus_cli.store.exports.lineage import Newer
from aldus_cli.store.timers import stop_timer
from aldus_cli.store.workspace import Workspace

_PARTS = m.TABLES.where(lambda table: table.is_part and table.merged)
# Columns that make sense only together, so that all come from one copy.
_TOGETHER = (
    ("state", "closed_at", "retired", "conflicts_with"),
    ("window_start", "window_end"),
    ("parent", "position"),
    ("anchor", "offset"),
    ("waiting_on", "follow_up", "theirs"),
    ("guessed", "started_at", "stopped_at"),
)
_FIXED = frozenset({"id", "number", "record", "target", "input", "created_at", "position", "quote", "options"})
_POINTERS = ("target", "about", "conflicts_with", "parent", "anchor")
_WHY = {
    Newer.HERE: tally.OLDER,
    Newer.HERE_OF_BOTH: "changed in both, and here last",
    Newer.UNKNOWN: "no history tells which is newer",
}
_LISTED = "(SELECT value FROM json_each(?))"
_WAITS_ON = """
WITH RECURSIVE reached (id) AS (
    SELECT ?1 UNION SELECT target FROM reached JOIN link ON record = reached.id
    WHERE kind = 'blocked_by' AND deleted_at IS NULL
) SELECT 1 FROM reached WHERE id = ?2
"""


class Merge:
    def __init__(self, ws: Workspace, changes: Changes, staged: Vault) -> None:
        self._ws, self._vault, self._changes, self._staged = ws, ws.vault, changes, staged
        self._lineage = lineage.Lineage(ws, staged)
        self._twins = lineage.twins(self._lineage)
        self._tally = tally.Tally(ws)
        self._homes: dict[str, str] = {}  # by its UUID in the file, each project's here
        self._namesakes: dict[str, str] = {}  # likewise each person's, where it differs
        self._reopened: set[str] = set()
        changes.reason, changes.is_replay = lineage.REASON, True

    def run(self, progress: Callable[[int, int], object]) -> Imported:
        self._vault.run("PRAGMA defer_foreign_keys = ON")
        before = {project.uuid for project in projects.load(self._vault)}
        self._projects()
        self._people()
        tables = ("record", *RecordType, *_PARTS)
        done, total = 0, sum(self._staged.value(f"SELECT count(*) FROM {table}") for table in tables)
        self._reserve_numbers()
        for table in tables:
            for page in self._staged.pages(table):
                self._records(page) if table == "record" else self._parts(table, page)
                self._changes.flush()
                progress(done := done + len(page), total)
        self._close_projects()
        self._settle()
        self._changes.flush()
        self._lineage.remember(self._changes.number)
        names = tuple(project.name for project in projects.load(self._vault) if project.uuid not in before)
        return replace(self._tally.result(), projects=names)

    def _projects(self) -> None:
        """One of the same UUID or name is the same project. One that is gone here returns only for a record."""
        own = projects.load(self._vault)
        for theirs in self._staged.rows("SELECT * FROM project WHERE deleted_at IS NULL"):
            uuid, ours = theirs["id"], self._row("project", theirs["id"])
            if ours and not ours["deleted_at"]:
                self._homes[uuid] = uuid
                self._compare("project", ours, theirs)
            # An assistant's twin must not join the hidden project whose name it has.
            elif not theirs["twin"] and (namesake := projects.find(own, theirs["name"])):
                self._homes[uuid] = namesake.uuid
            elif not ours or lineage.was_taken_back(self._lineage.here.edits(uuid, uuid)):
                twin = {"twin": projects.next_twin(self._vault)} if theirs["twin"] else {}
                self._changes.put(m.Project, uuid, **{name: theirs[name] for name in theirs if name != "id"} | twin)
                self._homes[uuid] = uuid

    def _people(self) -> None:
        """One of the same UUID or name is the same person, and a namesake takes only what it lacks."""
        own = people.known(self._vault)
        for theirs in self._staged.rows("SELECT * FROM person"):
            if ours := self._row("person", theirs["id"]):
                self._compare("person", ours, theirs)
            elif not theirs["deleted_at"] and (namesake := own.exactly(theirs["name"])):
                self._namesakes[theirs["id"]], ours = namesake.uuid, self._row("person", namesake.uuid)
                lacking = (name for name in ("private", "added", "birthday", "anniversary") if not ours[name])
                people.update(self._changes, namesake, **{name: theirs[name] for name in lacking})
            else:
                self._changes.insert(m.Person, **theirs)
        for theirs in map(self._with_namesake, self._staged.rows("SELECT * FROM nickname")):
            if ours := self._row("nickname", theirs["id"]):
                self._compare("nickname", ours, theirs)
            elif not theirs["deleted_at"] and not people.known(self._vault).exactly(theirs["name"]):
                self._changes.insert(m.Nickname, **theirs)

    def _with_namesake(self, row: Row) -> Row:
        return row | {"person": self._namesakes[row["person"]]} if row.get("person") in self._namesakes else row

    def _close_projects(self) -> None:
        """After the records, which may have left one that was merged into another. Its name is then free."""
        for theirs in self._staged.rows("SELECT * FROM project WHERE deleted_at IS NOT NULL"):
            is_used = self._vault.value("SELECT 1 FROM record WHERE project = ? AND deleted_at IS NULL", [theirs["id"]])
            if (ours := self._row("project", theirs["id"])) and not ours["deleted_at"] and not is_used:
                self._compare("project", ours, theirs)
        for theirs in self._staged.rows("SELECT * FROM alias ORDER BY deleted_at IS NULL"):
            home = self._homes.get(theirs["project"])
            if ours := self._row("alias", theirs["id"]):
                self._compare("alias", ours, theirs, project=ours["project"])
            elif home and not theirs["deleted_at"] and not projects.find(projects.load(self._vault), theirs["name"]):
                self._changes.insert(m.Alias, **theirs | {"project": home})

    def _home(self, uuid: str | None) -> str | None:
        if uuid and uuid not in self._homes:
            name = self._staged.value("SELECT name FROM project WHERE id = ?", [uuid])
            self._homes[uuid] = projects.ensure(self._changes, name).uuid
        return uuid and self._homes[uuid]

    def _reserve_numbers(self) -> None:
        """A record keeps its short id unless this vault has given that out. Then it gets one above all of both."""
        self._given_out, self._entries_given_out = map(self._vault.last_number, ("record", "work"))
        entries = self._staged.value("SELECT coalesce(max(number), 0) FROM work")
        self._vault.run("UPDATE counter SET value = max(value, ?) WHERE name = 'work'", [entries])
        for page in self._staged.pages("record"):
            free = [row for row in page if row["number"] > self._given_out and row["id"] not in self._twins]
            known = self._rows("record", (row["id"] for row in free))
            coming = (row["number"] for row in free if row["id"] not in known and self._is_wanted(row))
            self._vault.run("UPDATE counter SET value = max(value, ?) WHERE name = 'record'", [max(coming, default=0)])

    def _is_wanted(self, row: Row) -> bool:
        return not row.get("deleted_at") and not self._lineage.was_passed_over(_owner(row), row["id"])

    def _records(self, page: list[Row]) -> None:
        known = self._rows("record", (self._here(row["id"]) for row in page))
        for theirs in page:
            ours = known.get(self._here(theirs["id"]))
            if not ours and self._is_wanted(theirs):
                self._add_record(theirs)
            elif not ours or ours["id"] != theirs["id"]:
                self._lineage.pass_over(theirs["id"])
            if ours and not (ours["deleted_at"] and theirs["deleted_at"]):
                self._compare("record", ours, theirs)
                self._tally.known += ours["id"] not in self._tally.added

    def _add_record(self, row: Row) -> None:
        number = row["number"] if row["number"] > self._given_out else self._vault.next_number("record")
        self._bring_input(row["input"])
        self._changes.insert(m.Record, **row | {"number": number, "project": self._home(row["project"])})
        self._changes.about(row["id"])
        self._tally.add(row["id"], row["number"], number)

    def _parts(self, table: str, page: list[Row]) -> None:
        """A type's own table, or one such as `note`. Those of a record that is deleted here stay out."""
        key = "record" if table in _PARTS else "id"
        owners = self._rows("record", (self._here(row[key]) for row in page))
        known = self._rows(table, (self._here(row["id"]) for row in page))
        for theirs in map(self._with_namesake, page):
            owner, ours = owners.get(self._here(theirs[key])), known.get(self._here(theirs["id"]))
            if not owner or owner["deleted_at"]:
                continue
            if ours:
                self._compare(table, ours, theirs)
            elif not self._is_wanted(theirs) and key == "record":
                self._lineage.pass_over(theirs["id"])
            else:
                self._add_part(table, owner["id"], theirs | {key: owner["id"]})

    def _add_part(self, table: str, owner: str, row: Row) -> None:
        row = row | {name: self._pointed_at(row[name]) for name in _POINTERS if row.get(name)}
        if table == "link" and not self._may_link(row):
            return
        if table == "question" and row["kind"] == "which":
            row["options"] = re.sub(r'(?<=["(])#(\d+)(?="|\)")', self._renumbered, row["options"])
        if table == "work" and row["number"] <= self._entries_given_out:
            row["number"] = self._vault.next_number("work")
        self._bring_input(row.get("input"))
        try:
            self._changes.insert(m.LOGGED[table], **row)
        except BrokenConstraint:  # both copies added the same tag or link, or started a timer
            if table not in _PARTS:
                raise
            self._lineage.pass_over(row["id"])
        else:
            self._changes.about(owner)
            self._tally.took(owner, table, {}, row)

    def _may_link(self, row: Row) -> bool:
        if row["kind"] == LinkKind.BLOCKED_BY and self._vault.value(_WAITS_ON, [row["target"], row["record"]]):
            self._tally.kept(row["record"], "link", {}, row, "each would wait on the other")
            return False
        rival = "SELECT 1 FROM link WHERE target = ? AND kind = 'supersedes' AND deleted_at IS NULL AND record <> ?"
        if row["kind"] == LinkKind.SUPERSEDES and self._vault.value(rival, [row["target"], row["record"]]):
            self._tally.kept(row["record"], "link", {}, row, "both copies replaced that one, and both versions stand")
        return bool(row["target"])

    def _compare(self, table: str, ours: Row, theirs: Row, **same: Any) -> None:
        values = theirs | same | {name: self._pointed_at(theirs[name]) for name in _POINTERS if theirs.get(name)}
        if table == "record":
            values["project"] = self._homes.get(theirs["project"], theirs["project"])
        if not (groups := list(_differing(ours, values))):
            return
        owner, their_owner = (row["project"] if table == "alias" else _owner(row) for row in (ours, theirs))
        own = self._lineage.here.edits(owner, ours["id"], table)
        other = self._lineage.there.edits(their_owner, theirs["id"], table)
        if lineage.was_taken_back(own):
            if not theirs.get("deleted_at"):
                if table == "record":
                    self._tally.add(owner, theirs["number"], ours["number"])
                self._take(table, owner, ours, values, sum(groups, ()))
            return
        # Whether it is deleted comes first, since nothing else matters if it is.
        for fields in sorted(groups, key=lambda fields: "deleted_at" not in fields):
            dated = theirs[fields[-1]] if fields[-1] in ("closed_at", "stopped_at") else None
            newer = self._lineage.newer(own, other, fields, dated)
            why = self._reason_to_keep(table, ours, values, fields, newer)
            if not why and not self._take(table, owner, ours, values, fields):
                why = "it would clash with another here"
            if why:
                self._tally.kept(owner, table, ours, values, why, fields)
            outcome = ours if why else values
            if "closed_at" in fields and not outcome["closed_at"]:
                self._reopened.add(owner)
            if "deleted_at" in fields and outcome["deleted_at"]:
                return

    def _reason_to_keep(self, table: str, ours: Row, theirs: Row, fields: tuple[str, ...], newer: Newer) -> str | None:
        if fields == ("private",):
            return "an import makes nothing public" if ours["private"] else _WHY[newer] if newer is Newer.HERE else None
        if fields == ("deleted_at",) and newer is not Newer.THERE and ours["deleted_at"]:
            return "deleted here"
        is_deleting = fields == ("deleted_at",) and theirs["deleted_at"] and table == "record"
        if is_deleting and newer not in _WHY and self._lineage.is_worked_on_here(ours["id"]):
            return "deleted there, but changed here"
        return _WHY.get(newer)

    def _take(self, table: str, owner: str, ours: Row, theirs: Row, fields: tuple[str, ...]) -> bool:
        values = {name: theirs[name] for name in fields}
        if table == "record":
            values["private"] = max(ours["private"], values.get("private", 0))
            if "project" in values and values["project"] not in self._homes.values():
                values["project"] = self._home(values["project"])
        with suppress(BrokenConstraint):
            self._changes.update(m.LOGGED[table], ours["id"], **values)
            self._changes.about(owner)
            self._tally.took(owner, table, ours, theirs | values, fields)
            return True
        return False

    def _settle(self) -> None:
        """What a command would have seen to: one open occurrence of a repeat, and no timer on what is over."""
        touched = self._tally.added | self._tally.updated
        for gone, stays in lineage.surplus(self._vault, touched, self._reopened):
            stop_timer(self._ws, self._changes, gone)
            for table in ("note", "work"):
                for row in self._vault.rows(f"SELECT id FROM {table} WHERE record = ? AND deleted_at IS NULL", [gone]):
                    self._changes.update(m.LOGGED[table], row["id"], record=stays)
            self._changes.remove(m.Record, gone)
            self._tally.gave_way(gone, stays)
        running = """SELECT record FROM work JOIN record ON record.id = record JOIN commitment ON commitment.id = record
            WHERE stopped_at IS NULL AND work.deleted_at IS NULL AND (state <> 'open' OR record.deleted_at NOTNULL)"""
        for uuid in touched.intersection(row["record"] for row in self._vault.rows(running)):
            stop_timer(self._ws, self._changes, uuid)

    def _bring_input(self, uuid: str | None) -> None:
        if uuid and not self._row("input", uuid):
            row = self._staged.rows("SELECT * FROM input WHERE id = ?", [uuid])[0]
            self._vault.insert_rows("input", [row | {"number": self._vault.next_number("input"), "filed": 1}])
            self._vault.insert_rows("enrichment", [{"input": uuid, "status": "skipped"}])

    def _renumbered(self, found: re.Match[str]) -> str:
        uuid = self._staged.value("SELECT id FROM record WHERE number = ?", [found[1]])
        return f"#{self._row('record', self._here(uuid)).get('number', 0)}"

    def _here(self, uuid: str) -> str:
        return self._twins.get(uuid, uuid)

    def _pointed_at(self, uuid: str) -> str | None:
        """It may be a record that is deleted there, and so was not brought."""
        return self._row("record", self._here(uuid)).get("id")

    def _row(self, table: str, uuid: str) -> Row:
        return self._vault.row(f"SELECT * FROM {table} WHERE id = ?", [uuid]) or {}

    def _rows(self, table: str, uuids: Iterable[str]) -> dict[str, Row]:
        found = self._vault.rows(f"SELECT * FROM {table} WHERE id IN {_LISTED}", [json.dumps(list(uuids))])
        return {row["id"]: row for row in found}


def _owner(row: Row) -> str:
    return str(row.get("record", row["id"]))


def _differing(ours: Row, theirs: Row) -> Iterator[tuple[str, ...]]:
    """When a thing was closed or deleted is no difference, if both copies did so."""
    fixed = _FIXED - {"position"} if "parent" in ours else _FIXED
    names = [name for name in ours if ours[name] != theirs[name] and name not in fixed]
    groups = (next((group for group in _TOGETHER if name in group), (name,)) for name in names)
    for group in dict.fromkeys(groups):
        is_alike = (group == ("deleted_at",) and ours["deleted_at"] and theirs["deleted_at"]) or (
            "closed_at" in group and "closed_at" in ours and ours["state"] == theirs["state"]
        )
        if not is_alike:
            yield tuple(name for name in group if name in ours)
