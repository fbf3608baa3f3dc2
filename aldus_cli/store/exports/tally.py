"""What an import of our own export did, in the user's terms."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from aldus_cli.model import repeat_words
from aldus_cli.model.imports import Difference, Imported, Renumbered
from aldus_cli.model.text import excerpt
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.columns import DayField, WhenField
from aldus_cli.store.database import Row
from aldus_cli.store.workspace import Workspace

OLDER = "changed here since"
_COUNTS = """
SELECT count(*) AS added, count(*) FILTER (WHERE state = 'open') AS open,
    count(*) FILTER (WHERE state = 'open' AND repeat IS NOT NULL) AS repeating,
    count(*) FILTER (WHERE state = 'open' AND snoozed_until > ?2) AS snoozed,
    count(*) FILTER (WHERE state = 'completed') AS completed, count(*) FILTER (WHERE state = 'cancelled') AS cancelled
FROM record LEFT JOIN commitment ON commitment.id = record.id AND type = 'commitment'
WHERE deleted_at IS NULL AND (?1 IS NULL OR record.id IN (SELECT value FROM json_each(?1)))
"""
# Rows that a user thinks of as one field of their owner, and the column that holds the value.
_ROWS_AS_FIELDS = {
    "tag": "name",
    "alias": "name",
    "note": "text",
    "work": "started_at",
    "placement": "start",
    "link": "target",
}
_UNSPOKEN = frozenset("closed_at retired conflicts_with repeats twin series slips misses confidence why about".split())
_DATES = {name for name, field in m.Commitment._meta.fields.items() if isinstance(field, DayField | WhenField)}
_MOST_LISTED = 10_000


def counted(ws: Workspace, uuids: Collection[str] | None = None) -> Imported:
    """None stands for every record."""
    asked = [None if uuids is None else json.dumps(list(uuids)), str(ws.now().date())]
    return Imported(format="json", **ws.vault.rows(_COUNTS, asked)[0])


class Tally:
    def __init__(self, ws: Workspace) -> None:
        self.added: set[str] = set()
        self.updated: set[str] = set()
        self.known = 0
        self._ws = ws
        self._taken: list[Difference] = []
        self._kept: list[Difference] = []
        self._older: list[Difference] = []
        self._renumbered: dict[str, Renumbered] = {}

    def add(self, uuid: str, there: int, here: int) -> None:
        self.added.add(uuid)
        if there != here and len(self._renumbered) < _MOST_LISTED:
            self._renumbered[uuid] = Renumbered(there, here)

    def took(self, owner: str, table: str, ours: Row, theirs: Row, fields: Collection[str] = ()) -> None:
        if owner not in self.added:
            self.updated.add(owner)
            self._list(self._taken, owner, table, ours, theirs, fields, None)

    def kept(self, owner: str, table: str, ours: Row, theirs: Row, why: str, fields: Collection[str] = ()) -> None:
        self._list(self._older if why == OLDER else self._kept, owner, table, ours, theirs, fields, why)

    def gave_way(self, gone: str, stays: str) -> None:
        self._renumbered.pop(gone, None)
        if gone not in self.added:
            self.updated.add(gone)
            self._taken.append(Difference(*self._named(gone), "occurrence", None, f"#{self._named(stays)[0]}"))

    def result(self) -> Imported:
        query = "SELECT count(*) FROM record WHERE id IN (SELECT value FROM json_each(?))"
        updated = self._ws.vault.value(query, [json.dumps(list(self.updated - self.added))])
        return replace(
            counted(self._ws, self.added),
            updated=updated,
            already_there=max(self.known - updated, 0),
            taken=tuple(sorted(self._taken, key=_by_record)),
            kept=(*sorted(self._kept, key=_by_record), *sorted(self._older, key=_by_record)),
            renumbered=tuple(self._renumbered.values()),
        )

    def _list(
        self,
        found: list[Difference],
        owner: str,
        table: str,
        ours: Row,
        theirs: Row,
        fields: Collection[str],
        why: str | None,
    ) -> None:
        if m.TABLES[table].bookkeeping or len(found) >= _MOST_LISTED:
            return
        if table in _ROWS_AS_FIELDS:
            values = {table: [self._as_field(table, row) for row in (ours, theirs)]}
        else:
            names = (name for name in fields if name not in _UNSPOKEN and ours[name] != theirs[name])
            values = {
                name.replace("deleted_at", "deleted"): [self._value(name, ours[name]), self._value(name, theirs[name])]
                for name in names
            }
        found += (Difference(*self._named(owner), name, here, there, why) for name, (here, there) in values.items())

    def _as_field(self, table: str, row: Row) -> Any:
        if not row or row["deleted_at"]:
            return None
        if table == "link":
            return f"{row['kind'].replace('_', ' ')} #{self._named(row['target'])[0]}"
        if table == "placement":
            return codec.instant(row["start"], self._ws.zone).isoformat()
        if table == "work":
            start, stop = (codec.optional_instant(row[name], self._ws.zone) for name in ("started_at", "stopped_at"))
            return f"{round((stop.timestamp() - start.timestamp()) / 60)} min" if start and stop else "running"
        return excerpt(row[_ROWS_AS_FIELDS[table]])

    def _value(self, name: str, value: Any) -> Any:
        if name in ("deleted_at", "private", "pinned", "archived"):
            return bool(value)
        if not isinstance(value, str):
            return value
        if name in ("project", "person"):
            return self._named(value)[1]
        if name == "repeat":
            return repeat_words.describe(codec.repeat(value), "en")
        return codec.when(value, self._ws.zone).isoformat() if name in _DATES else excerpt(value)

    def _named(self, uuid: str) -> tuple[int | None, str]:
        query = """SELECT number, text FROM record WHERE id = ?1 UNION ALL SELECT NULL, name FROM project WHERE id = ?1
            UNION ALL SELECT NULL, name FROM person WHERE id = ?1"""
        row = self._ws.vault.row(query, [uuid])
        return (row["number"], excerpt(row["text"])) if row else (None, "")


def _by_record(difference: Difference) -> int:
    return difference.record or 0
