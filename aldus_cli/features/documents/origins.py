"""What the vault remembers of a file: the sentences that were read, and the record that each statement became."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from aldus_cli.features.documents.document import Document
from aldus_cli.features.documents.passages import key
from aldus_cli.features.documents.prose import Block, Sentence, digest
from aldus_cli.features.erasure import gists
from aldus_cli.features.erasure.leftovers import UNNAMED, unnamed
from aldus_cli.features.records import links
from aldus_cli.model import records as r
from aldus_cli.model.results import Result
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Row
from aldus_cli.store.workspace import Workspace

# How a sentence was read.
WITHOUT_COMMITMENTS, OWED_TO_A_MODEL = "c", "m"

_ORIGIN = """
SELECT origin.*, project.name AS project_name, (
    SELECT digest FROM pass WHERE pass.origin = origin.id AND pass.deleted_at IS NULL ORDER BY rowid DESC LIMIT 1
) AS digest FROM origin
LEFT JOIN project ON project.id = origin.project AND project.deleted_at IS NULL
WHERE origin.deleted_at IS NULL AND (address IN (?1, ?3) OR digest = ?2) ORDER BY address IN (?1, ?3) DESC LIMIT 1
"""
_FINDINGS = """
SELECT finding.*, type FROM finding JOIN record ON record.id = finding.record
WHERE origin = ? AND finding.deleted_at IS NULL ORDER BY finding.rowid
"""
_COUNT = """(
    SELECT count(DISTINCT record.id) FROM finding JOIN record ON record.id = finding.record
    JOIN {0} ON {0}.id = record.id
    WHERE finding.origin = origin.id AND finding.deleted_at IS NULL AND record.deleted_at IS NULL AND NOT has_left
        AND type = '{0}' AND state IN ('active', 'candidate')
)"""
_LISTED = f"""
SELECT name, address, kind, private, {_COUNT.format("decision")} AS decisions, {_COUNT.format("memory")} AS memories,
    (SELECT max(made_at) FROM pass WHERE pass.origin = origin.id AND pass.deleted_at IS NULL) AS learned_at
FROM origin WHERE deleted_at IS NULL AND address NOT LIKE '{UNNAMED}%' ORDER BY learned_at DESC, rowid DESC
"""


@dataclass(frozen=True)
class Source(Result):
    name: str
    address: str
    kind: str
    private: bool
    decisions: int
    memories: int
    learned_at: datetime


class Finding(NamedTuple):
    uuid: str
    record: str
    type: r.RecordType
    input: str | None
    quote: str
    sentences: frozenset[str]
    stamp: str | None
    has_left: bool


class KnownFile:
    """As of now. It is loaded once to choose what to read, and again to file it."""

    def __init__(self, ws: Workspace, document: Document) -> None:
        vault = ws.vault
        self.origin: Row = vault.row(_ORIGIN, [document.address, document.digest, unnamed(document.address)]) or {}
        its = [self.origin.get("id")]
        self.erased = {row["digest"] for row in vault.rows("SELECT digest FROM erased")}
        self.is_unnamed = str(self.origin.get("address")).startswith(UNNAMED)
        self.findings = [_finding(row) for row in vault.rows(_FINDINGS, its)]
        read: dict[str, str | None] = {}
        for row in vault.rows("SELECT sentences FROM pass WHERE origin = ? AND deleted_at IS NULL ORDER BY rowid", its):
            read |= json.loads(row["sentences"])
        self.read = {name: how for name, how in read.items() if how is not None}
        self.keys = {key(block, one) for block in document.blocks for one in block.sentences}
        # Ticking a box leaves the words, and takes away the job.
        open_words = {one.digest for b in document.blocks if b.hint != r.RecordType.THOUGHT for one in b.sentences}
        self.gone = [one for one in self.findings if not one.sentences <= open_words]
        self.standing = [one for one in self.findings if one.sentences <= open_words]
        # The rest of a statement that has changed in part is read with it.
        self._reopened = {name for one in self.gone if not one.has_left for name in one.sentences}

    def is_due(self, block: Block, sentence: Sentence, *, commitments: bool, model: bool) -> bool:
        how = self.read.get(key(block, sentence))
        is_new = how is None or sentence.digest in self._reopened
        is_owed = how and ((commitments and WITHOUT_COMMITMENTS in how) or (model and OWED_TO_A_MODEL in how))
        is_wanted = bool(is_new or is_owed) and block.hint != r.RecordType.THOUGHT
        return is_wanted and not self.is_forgotten(block.text[slice(*sentence.span)])

    def is_forgotten(self, text: str) -> bool:
        return bool(self.erased) and (digest(text) in self.erased or gists.is_among(text, self.erased))

    def widen_erased(self, changes: Changes, document: Document) -> None:
        """Version 0.1.0 kept only a digest of the exact words. While they are at hand, their gist is added."""
        met = (b.text[slice(*one.span)] for b in document.blocks for one in b.sentences if one.digest in self.erased)
        for new in {one for text in met for one in gists.hashes(text)} - self.erased:
            changes.vault.run("INSERT INTO erased VALUES (?)", [new])
            self.erased.add(new)


def stamp(ws: Workspace, record: r.Record) -> str:
    """It differs once anyone has changed the record or the memory that it proposed. History may expire; this stays."""
    fields = ("type", "text", "state", "reason", "kind", "basis", "pinned", "tags")
    both = (record, *links.proposed_memories(ws, record))
    return digest(codec.as_json([[getattr(one, name, None) for name in fields] for one in both]))


def sources(ws: Workspace) -> list[Source]:
    return [_source(row, ws) for row in ws.vault.rows(_LISTED) if row["learned_at"]]


def amend(changes: Changes, finding: Finding, **fields: object) -> None:
    """As a new row, since `log` would spell out a changed field, and these mean nothing to the user."""
    row = changes.vault.rows(m.Finding.select().where(m.Finding.id == finding.uuid))[0]
    if any(row[name] != value for name, value in fields.items()):
        changes.remove(m.Finding, row.pop("id"))
        changes.insert(m.Finding, **row | fields)


def _source(row: Row, ws: Workspace) -> Source:
    row |= {"private": bool(row["private"]), "learned_at": codec.instant(row["learned_at"], ws.zone)}
    return Source(**row)


def _finding(row: Row) -> Finding:
    sentences, kind = frozenset(json.loads(row["sentences"])), r.RecordType(row["type"])
    return Finding(
        row["id"], row["record"], kind, row["input"], row["quote"], sentences, row["stamp"], bool(row["has_left"])
    )
