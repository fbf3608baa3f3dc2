"""Records as search sees them. The queries are plain SQL, since peewee takes longer to build them than they run."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from aldus_cli.store.database import Row, Vault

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
