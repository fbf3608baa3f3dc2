"""Keeping the index in step with the records. It is a projection: outside the change log, and safe to empty."""

import json
from collections.abc import Sequence
from datetime import tzinfo

from aldus_cli.store import codec, state
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.index import documents, facets, terms
from aldus_cli.store.index.documents import Document

# Raise it when a text would give other terms than before. The next search then builds the index anew.
VERSION = 2
_BATCH = 2000
_BRIEF_TERMS = 4
_LISTED = "(SELECT value FROM json_each(?))"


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
        new = {document.number: _entry(document, zone) for document in documents.load(vault, batch)}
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
