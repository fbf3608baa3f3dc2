"""Records as search sees them, and keeping the index in step with them.

The index is a projection: outside the change log, and safe to empty.
"""

import json
from collections.abc import Iterable, Sequence
from datetime import tzinfo
from typing import NamedTuple

from aldus_cli.store import codec, state
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.index import facets, terms

_CURRENT = ("open", "explored", "active", "candidate")
_SELECT = """
    SELECT r.number, r.type, r.text, r.private, r.created_at, r.project, p.name AS project_name,
        CASE r.type
            WHEN 'commitment' THEN (SELECT state FROM commitment WHERE id = r.id)
            WHEN 'thought' THEN (SELECT state FROM thought WHERE id = r.id)
            WHEN 'decision' THEN (SELECT state FROM decision WHERE id = r.id)
            ELSE (SELECT state FROM memory WHERE id = r.id)
        END AS state,
        CASE r.type WHEN 'decision' THEN (SELECT reason FROM decision WHERE id = r.id) END AS reason,
        (SELECT json_group_array(text) FROM note WHERE record = r.id AND deleted_at IS NULL) AS notes,
        (SELECT group_concat('#' || name, ' ') FROM tag WHERE record = r.id AND deleted_at IS NULL) AS tags
    FROM record r LEFT JOIN project p ON p.id = r.project
    WHERE r.number IN (SELECT value FROM json_each(?)) AND r.deleted_at IS NULL AND r.type <> 'question'
"""

# Raise it when a text would give other terms than before. The next search then builds the index anew.
VERSION = 2
_BATCH = 2000
_BRIEF_TERMS = 4
_LISTED = "(SELECT value FROM json_each(?))"


class Document(NamedTuple):
    number: int
    type: str
    state: str
    text: str
    notes: tuple[str, ...]  # also a decision's reason, the tags and the project's name
    project: str | None
    project_uuid: str | None
    private: bool
    created_at: str

    @property
    def is_current(self) -> bool:
        return self.state in _CURRENT


def load(vault: Vault, numbers: Iterable[int]) -> list[Document]:
    """Deleted records and questions are left out."""
    return [_document(row) for row in vault.rows(_SELECT, [json.dumps(list(numbers))])]


def _document(row: Row) -> Document:
    reason = row["reason"] if row["reason"] and row["reason"] not in row["text"] else None
    notes = (reason, *json.loads(row["notes"]), row["tags"], row["project_name"] and f"+{row['project_name']}")
    return Document(
        number=row["number"],
        type=row["type"],
        state=row["state"],
        text=row["text"],
        notes=tuple(note for note in notes if note),
        project=row["project_name"],
        project_uuid=row["project"],
        private=bool(row["private"]),
        created_at=row["created_at"],
    )


def refresh(vault: Vault, zone: tzinfo, owners: Sequence[str]) -> None:
    """Index these records, and those of these projects, as they now stand. Call it in the writing transaction."""
    query = (
        f"SELECT number FROM record WHERE id IN {_LISTED} UNION SELECT number FROM record WHERE project IN {_LISTED}"
    )
    batches = (json.dumps(owners[start : start + _BATCH]) for start in range(0, len(owners), _BATCH))
    _write(vault, zone, sorted({row["number"] for batch in batches for row in vault.rows(query, [batch] * 2)}))


def ensure(vault: Vault, zone: tzinfo) -> None:
    if state.get(vault, "index") != VERSION:
        rebuild(vault, zone)


def rebuild(vault: Vault, zone: tzinfo) -> int:
    """How many records the new index holds. It is made anew, so that a damaged one is mended too."""
    with vault.transaction():
        schema = vault.value("SELECT sql FROM sqlite_schema WHERE name = 'entry'")
        for statement in ("DROP TABLE entry", schema, "INSERT INTO entry (entry, rank) VALUES ('secure-delete', 1)"):
            vault.run(statement)
        vault.run("DELETE FROM vector")
        _write(vault, zone, [row["number"] for row in vault.rows("SELECT number FROM record ORDER BY number")])
        vault.run("INSERT INTO entry (entry) VALUES ('optimize')")
        state.put(vault, "index", VERSION)
        return int(vault.value("SELECT count(*) FROM entry"))


def entries(vault: Vault, numbers: Sequence[int]) -> dict[int, Row]:
    query = f"SELECT rowid AS number, body, notes, facets, written FROM entry WHERE rowid IN {_LISTED}"
    return {row["number"]: row for row in vault.rows(query, [json.dumps(numbers)])}


def _write(vault: Vault, zone: tzinfo, numbers: Sequence[int]) -> None:
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        old = entries(vault, batch)
        new = {document.number: _entry(document, zone) for document in load(vault, batch)}
        _remove(vault, [number for number in old if old[number] != new.get(number)], "entry")
        _remove(vault, [number for number in old if _words(old[number]) != _words(new.get(number))], "vector")
        _insert(vault, [entry for number, entry in new.items() if entry != old.get(number)])


def _words(entry: Row | None) -> tuple[str, str] | None:
    return (entry["body"], entry["notes"]) if entry else None


def _remove(vault: Vault, numbers: list[int], table: str) -> None:
    if numbers:
        vault.run(f"DELETE FROM {table} WHERE rowid IN {_LISTED}", [json.dumps(numbers)])


def _insert(vault: Vault, rows: list[Row]) -> None:
    values = ", ".join(f"value ->> '{name}'" for name in ("number", "body", "notes", "facets", "written"))
    query = f"INSERT INTO entry (rowid, body, notes, facets, written) SELECT {values} FROM json_each(?)"
    vault.run(query, [json.dumps(rows, ensure_ascii=False)])


def _entry(document: Document, zone: tzinfo) -> Row:
    body, notes = terms.joined(document.text), terms.joined("\n".join(document.notes))
    written = codec.instant(document.created_at, zone)
    found = [facets.of_year(written.year), facets.of_month(written.month), facets.of_day(written.month, written.day)]
    found += [*_standing(document), *_shape(document.text, body)]
    seconds = int(written.timestamp())
    return {"number": document.number, "body": body, "notes": notes, "facets": " ".join(found), "written": seconds}


def _shape(text: str, body: str) -> list[str]:
    label, colon, _ = text.replace("：", ": ").partition(": ")
    found = [facets.BRIEF] if body.count(" ") < _BRIEF_TERMS else []
    return found + ([facets.LABELLED] if colon and label.isalpha() else [])


def _standing(document: Document) -> list[str]:
    found = [facets.of_type(document.type)]
    found += [facets.of_project(document.project_uuid)] if document.project_uuid else []
    found += [facets.CURRENT] if document.is_current else []
    return found + ([facets.LASTING] if document.is_current and document.type in ("memory", "decision") else [])
