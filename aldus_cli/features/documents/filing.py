"""Filing a file over what it said before. What the user has touched or put aside stays as it is.

A file makes no thoughts and no edits, and its commitments wait as one question. Each quote is an input of its own. The
rest of the file is never stored, so forgetting a record leaves nothing of it.
"""

from collections.abc import Sequence
from dataclasses import replace

from aldus_cli.features.capture import batches
from aldus_cli.features.capture.batches import Offer
from aldus_cli.features.capture.earlier_records import EarlierRecords
from aldus_cli.features.capture.filing import Filing
from aldus_cli.features.capture.receipt import Filed
from aldus_cli.features.documents import known_file
from aldus_cli.features.documents.known_file import KnownFile
from aldus_cli.features.documents.passages import INFERRED_CONFIDENCE, Found
from aldus_cli.features.records.memory_gate import Beliefs
from aldus_cli.model import records as r
from aldus_cli.model.records import Actor
from aldus_cli.store import enrichment, inputs, learned_files, links, records
from aldus_cli.store.changes import Changes, new_id
from aldus_cli.store.criteria import Not
from aldus_cli.store.evidence import add_note
from aldus_cli.store.inputs import Input
from aldus_cli.store.learned_files import Finding
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.claims.comparison import relation
from aldus_cli.text.reading import Context, Part
from aldus_cli.text.sameness import fingerprint, is_a_version, likeness

# Why learning itself retired a memory. `forget` knows an earlier wording by the word "edited".
LEFT, EDITED = "it left the file that it came from", "the file that it came from was edited"

_MOST_COMPARED = 12


class FileFiling(Filing):
    """One for a whole file, so that what is known is loaded once."""

    def __init__(self, ws: Workspace, draft: Input, context: Context, changes: Changes) -> None:
        super().__init__(ws, draft, context, changes)
        self._blank = draft
        self._earlier = EarlierRecords(ws, [Part(r.RecordType.THOUGHT, "", (0, 0))])

    def twin_of(self, part: Part) -> r.Record | None:
        """The record that says the same already, be it current or put aside by the user."""
        self._source, notes = self._blank, list(self._filed.notes)
        record = self._draft(part)
        self._filed.notes[:] = notes
        if isinstance(record, r.Memory):
            same = self._beliefs.same_as(record)
            return None if same is None or same.retired in (LEFT, EDITED) else same
        if (first := self._earlier.repeated_by(record)) or not isinstance(record, r.Decision):
            return first
        closed = records.find(self._ws, r.Decision, text=record.text, state=Not(r.DecisionState.ACTIVE))
        return next(
            (one for one in closed if not learned_files.was_superseded_by_a_file(self._ws.vault, one.uuid)), None
        )

    def file_one(self, part: Part, source: Input) -> Filed:
        self._source = replace(source, actor=r.Actor.USER if part.stated else r.Actor.IMPORT)
        self._filed = Filed([], [], [], [])
        self._file(part, self._earlier)
        return self._filed

    def reload(self) -> None:
        """After records were retired."""
        self._beliefs = Beliefs(self._ws)
        self._earlier = EarlierRecords(self._ws, [Part(r.RecordType.THOUGHT, "", (0, 0))])

    def _remember(self, memory: r.Memory, part: Part) -> None:
        same = self._beliefs.same_as(memory)
        if same and same.is_open:
            super()._remember(memory, part)
        else:
            self._beliefs.add(self._add(self._beliefs.gated(memory, contradicts=part.contradicts), part))

    def _enriched(self, first: r.Record, repeat: r.Record) -> r.Record:
        return first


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
            records.remove(self._changes, waiting)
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
        return next(iter(records.find(self._ws, r.Question, uuid=asked, answer=None)), None)

    def _unheard(self, found: Sequence[Found], offers: Sequence[Offer]) -> list[Found]:
        heard = {(fingerprint(offer.part.text), batches.dates_of(offer.part)) for offer in offers}
        new = []
        for one in found:
            said = (fingerprint(one.part.text), batches.dates_of(one.part))
            if said not in heard and not self._filing.twin_of(one.part):
                heard.add(said)
                new.append(one)
        return new


class FileRevision:
    def __init__(self, ws: Workspace, changes: Changes, known: KnownFile, filing: FileFiling, quotes: Quotes) -> None:
        self._ws, self._changes, self._filing, self._quotes = ws, changes, filing, quotes
        self._gone = [one for one in known.gone if one.type != r.RecordType.QUESTION]
        self._gone_ids = [one.uuid for one in self._gone]
        self.filed: list[r.Record] = []
        self.repeated: list[r.Record] = []
        self.replaced: list[r.Record] = []
        self.left: list[r.Record] = []
        self.kept: list[r.Record] = []  # as the user has them, though the file says otherwise
        self.notes: list[str] = []

    def file(self, found: Sequence[Found]) -> None:
        earlier = self._paired(found)
        twins = {place: self._filing.twin_of(found[place].part) for place in earlier}
        # What another record says already is no version of this one.
        earlier = {n: old for n, old in earlier.items() if not (twin := twins[n]) or twin.uuid == old.record}
        for place, one in enumerate(found):
            self._file(one, earlier.get(place))
        for finding in self._gone:
            if finding not in earlier.values() and not finding.has_left:
                self._retire(finding)

    def _file(self, found: Found, before: Finding | None) -> None:
        twin = self._filing.twin_of(found.part)
        old = before and records.by_uuid(self._ws, before.record)
        if before and twin and twin.uuid == before.record and twin.is_open:
            self._cite_again(found, before, twin)
        elif before and not (old and self._may_revise(before, old)):
            self._beside_the_users(found, before, old)
        elif twin and not twin.is_open:
            self._hold(found, twin.uuid)
        elif not twin and (deleted := learned_files.deleted_record(self._ws.vault, found.digest)):
            self._hold(found, deleted)
        elif before and old and not twin:
            self._new_version(found, before, old)
        else:
            self._add(found)

    def _add(self, found: Found) -> r.Record:
        source = self._quotes.keep(found.quote, found.read_by)
        filed = self._filing.file_one(found.part, source)
        record = (filed.source or filed.repeat)[0]
        (self.filed if filed.source else self.repeated).append(record)
        self.notes += filed.notes
        self._quotes.add_finding(found, record.uuid, source, self._stamp(record) if filed.source else None)
        return record

    def _add_over(self, found: Found, old: r.Record) -> None:
        if (new := self._add(found)).uuid != old.uuid:
            links.add(self._changes, new, r.LinkKind.SUPERSEDES, old)

    def _cite_again(self, found: Found, before: Finding, record: r.Record) -> None:
        """Reworded, and still the same statement."""
        source = self._quotes.keep(found.quote, found.read_by)
        self.repeated += self._filing.file_one(found.part, source).repeat
        self._quotes.add_finding(found, record.uuid, source, before.stamp)
        learned_files.remove(self._changes, before)

    def _new_version(self, found: Found, before: Finding, old: r.Record) -> None:
        if isinstance(old, r.Memory) and old.state == r.MemoryState.ACTIVE and not found.part.stated:
            self._propose_over(found, before, old)
            return
        for one in (old, *links.proposed_memories(self._ws, old)):
            retired = {"retired": EDITED} if isinstance(one, r.Memory) else {}
            records.update(self._changes, one, state="superseded", **retired)
        self._filing.reload()
        self._add_over(found, old)
        learned_files.remove(self._changes, before)
        self.replaced.append(old)

    def _beside_the_users(self, found: Found, before: Finding, old: r.Record | None) -> None:
        is_anothers = old and old.is_open and (before.stamp is None or before.stamp == self._stamp(old))
        if isinstance(old, r.Memory) and old.is_open and found.part.type == old.type:
            self._propose_over(found, before, old)
        elif is_anothers and before.input:
            self._add(found)
            learned_files.amend(self._changes, before, has_left=True)
        else:
            self._hold(found, before.record)
            learned_files.amend(self._changes, before, has_left=True)

    def _propose_over(self, found: Found, before: Finding, old: r.Memory) -> None:
        """The new wording waits, and replaces the old only if the user confirms it."""
        part = found.part._replace(stated=False, confidence=INFERRED_CONFIDENCE)
        self._add_over(found._replace(part=part), old)
        learned_files.amend(self._changes, before, has_left=True)
        self.kept.append(old)

    def _hold(self, found: Found, record: str) -> None:
        self._quotes.add_finding(found, record, None)
        self.kept += filter(None, [records.by_uuid(self._ws, record)])

    def _retire(self, finding: Finding) -> None:
        """Leaving a file does not undo a decision or an active memory, so those only get a note."""
        record = records.by_uuid(self._ws, finding.record)
        if record is None or not self._may_revise(finding, record):
            learned_files.amend(self._changes, finding, has_left=True)
            return
        if isinstance(record, r.Memory) and record.state == r.MemoryState.CANDIDATE:
            records.update(self._changes, record, state=r.MemoryState.ARCHIVED, retired=LEFT)
            learned_files.remove(self._changes, finding)
        else:
            add_note(self._changes, record.uuid, self._ws.voice()("No longer in the file that it came from."))
            learned_files.amend(self._changes, finding, has_left=True)
        self._changes.about(record.uuid)
        self.left.append(record)

    def _may_revise(self, finding: Finding, record: r.Record) -> bool:
        is_untouched = record.is_open and finding.stamp == known_file.stamp(self._ws, record)
        return is_untouched and not learned_files.is_said_elsewhere(self._ws.vault, record.uuid, self._gone_ids)

    def _stamp(self, record: r.Record) -> str:
        return known_file.stamp(self._ws, records.fresh(self._ws, [record])[0])

    def _paired(self, found: Sequence[Found]) -> dict[int, Finding]:
        """By a statement's place, the one that it has taken the place of. The closest pairs are made first."""
        texts = [learned_files.as_first_filed(self._ws.vault, one.record) for one in self._gone]
        scored = []
        for place, new in enumerate(found):
            alike = [
                (likeness(new.part.text, text) + bool(old.sentences & set(new.sentences)), number)
                for number, (old, (kind, text)) in enumerate(zip(self._gone, texts, strict=True))
                if kind == new.part.type
            ]
            scored += [
                (-score, self._gone[number].has_left, place, number)
                for score, number in sorted(alike, reverse=True)[:_MOST_COMPARED]
                if score > 1 or _revises(new.part.text, texts[number][1], score)
            ]
        pairs: dict[int, Finding] = {}
        for _, _, place, number in sorted(scored):
            if place not in pairs and self._gone[number].record not in {one.record for one in pairs.values()}:
                pairs[place] = self._gone[number]
        return pairs


def _revises(new: str, old: str, alike: float) -> bool:
    return is_a_version(new, old, alike) or relation(new, old) is not None
