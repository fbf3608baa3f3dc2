"""A file beside what the vault knows of it: which sentences are new, and which statements have gone."""

from aldus_cli.features.documents.document import Document
from aldus_cli.features.documents.passages import key
from aldus_cli.features.documents.prose import Block, Sentence, digest
from aldus_cli.model import records as r
from aldus_cli.store import codec, learned_files, links
from aldus_cli.store.changes import Changes
from aldus_cli.store.erasure import gists
from aldus_cli.store.erasure.deletion import UNNAMED, unnamed
from aldus_cli.store.learned_files import Source
from aldus_cli.store.workspace import Workspace

# How a sentence was read.
WITHOUT_COMMITMENTS, OWED_TO_A_MODEL = "c", "m"


class KnownFile:
    """As of now. It is loaded once to choose what to read, and again to file it."""

    def __init__(self, ws: Workspace, document: Document) -> None:
        vault = ws.vault
        self.origin = learned_files.origin(vault, [document.address, unnamed(document.address)], document.digest)
        self.is_private = bool(self.origin and self.origin.private)
        self.project = self.origin.project if self.origin else None
        self.is_unnamed = bool(self.origin and self.origin.address.startswith(UNNAMED))
        self.erased = learned_files.erased(vault)
        self.findings = learned_files.findings(vault, self.origin.uuid) if self.origin else []
        self.read = learned_files.sentences_read(vault, self.origin.uuid) if self.origin else {}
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
        new = {one for text in met for one in gists.hashes(text)} - self.erased
        learned_files.add_erased(changes.vault, new)
        self.erased |= new


def stamp(ws: Workspace, record: r.Record) -> str:
    """It differs once anyone has changed the record or the memory that it proposed. History may expire; this stays."""
    fields = ("type", "text", "state", "reason", "kind", "basis", "pinned", "tags")
    both = (record, *links.proposed_memories(ws, record))
    return digest(codec.as_json([[getattr(one, name, None) for name in fields] for one in both]))


def sources(ws: Workspace) -> list[Source]:
    return [source for source in learned_files.sources(ws) if not source.address.startswith(UNNAMED)]
