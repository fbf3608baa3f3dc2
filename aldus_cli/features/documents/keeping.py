"""A quote as an input of its own. The rest of a file is never stored, so forgetting a record leaves nothing of it."""

from aldus_cli.features.capture import inputs
from aldus_cli.features.capture.inputs import Input
from aldus_cli.features.documents.passages import Found
from aldus_cli.model.records import Actor
from aldus_cli.store import enrichment, learned_files
from aldus_cli.store.changes import Changes, new_id
from aldus_cli.store.workspace import Workspace


class Quotes:
    def __init__(self, ws: Workspace, changes: Changes, origin: str, *, private: bool) -> None:
        self._ws, self._changes, self._origin, self.private = ws, changes, origin, private
        self._kept: dict[str, Input] = {}

    def keep(self, text: str, read_by: tuple[str, str] | None = None) -> Input:
        """As an import's, which the background worker leaves alone."""
        if text not in self._kept:
            source = Input(text, self._changes.now, Actor.IMPORT, private=self.private, uuid=new_id())
            self._kept[text] = inputs.insert(self._ws, source, getattr(self._ws.zone, "key", None))
            inputs.claim(self._ws, source)
            if read_by:
                enrichment.add_done(self._ws.vault, source.uuid, *read_by)
        return self._kept[text]

    def draft(self, text: str) -> Input:
        return Input(text, self._changes.now, Actor.IMPORT, private=self.private)

    def add_finding(self, found: Found, record: str, source: Input | None, stamp: str | None = None) -> None:
        quoted = source.uuid if source else None
        learned_files.add_finding(self._changes, self._origin, record, quoted, found.digest, found.sentences, stamp)
