"""The commitments in a file, as the one question that waits for it in the inbox."""

from collections.abc import Sequence

from aldus_cli.features.capture import batches
from aldus_cli.features.capture.batches import Offer
from aldus_cli.features.documents.filing import FileFiling
from aldus_cli.features.documents.keeping import Quotes
from aldus_cli.features.documents.origins import KnownFile
from aldus_cli.features.documents.passages import Found
from aldus_cli.features.records import store
from aldus_cli.model import records as r
from aldus_cli.store import learned_files
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.similarity import fingerprint


class CommitmentBatch:
    def __init__(self, ws: Workspace, changes: Changes, known: KnownFile, filing: FileFiling, quotes: Quotes) -> None:
        self._ws, self._changes, self._known, self._filing, self._quotes = ws, changes, known, filing, quotes

    def offer(self, found: Sequence[Found], name: str) -> r.Question | None:
        """A list that changes gets a new id, so that numbers read off the old one cannot pick from it."""
        waiting = self._waiting()
        before = batches.offers_of(waiting, self._ws) if waiting else []
        staying = {one.input for one in self._known.standing}
        offers = [offer for offer in before if offer.input in staying]
        new = self._unheard(found, offers)
        if not new and offers == before:
            return None
        if waiting:
            store.remove(self._changes, waiting)
        sources = [self._quotes.keep(one.quote, one.read_by) for one in new]
        offers += [Offer(source.uuid or "", one.part) for one, source in zip(new, sources, strict=True)]
        question = batches.ask(self._ws, self._changes, offers, name, private=self._quotes.private) if offers else None
        for old in (one for one in self._known.findings if waiting and one.record == waiting.uuid):
            if question and old.input in staying:
                learned_files.amend(self._changes, old, record=question.uuid)
            else:
                learned_files.remove(self._changes, old)
        for one, source in zip(new, sources, strict=True):
            self._quotes.add_finding(one, question.uuid if question else "", source)
        return question

    def _waiting(self) -> r.Question | None:
        asked = {one.record for one in self._known.findings if one.type == r.RecordType.QUESTION}
        return next(iter(store.find(self._ws, r.Question, uuid=asked, answer=None)), None)

    def _unheard(self, found: Sequence[Found], offers: Sequence[Offer]) -> list[Found]:
        heard = {(fingerprint(offer.part.text), batches.dates_of(offer.part)) for offer in offers}
        new = []
        for one in found:
            said = (fingerprint(one.part.text), batches.dates_of(one.part))
            if said not in heard and not self._filing.twin_of(one.part):
                heard.add(said)
                new.append(one)
        return new
