"""Filing a file's decisions and memories over what it said before. What the user has touched stays as it is."""

from collections.abc import Sequence

from aldus_cli.features.documents import origins
from aldus_cli.features.documents.filing import EDITED, LEFT, FileFiling
from aldus_cli.features.documents.keeping import Quotes
from aldus_cli.features.documents.origins import KnownFile
from aldus_cli.features.documents.passages import Found
from aldus_cli.features.documents.sifting import INFERRED_CONFIDENCE
from aldus_cli.features.records import links, store
from aldus_cli.model import records as r
from aldus_cli.store import learned_files
from aldus_cli.store.changes import Changes
from aldus_cli.store.evidence import add_note
from aldus_cli.store.learned_files import Finding
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.claims import relation
from aldus_cli.text.similarity import is_a_version, likeness

MOST_COMPARED = 12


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
        old = before and store.by_uuid(self._ws, before.record)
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
            store.update(self._changes, one, state="superseded", **retired)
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
        self.kept += filter(None, [store.by_uuid(self._ws, record)])

    def _retire(self, finding: Finding) -> None:
        """Leaving a file does not undo a decision or an active memory, so those only get a note."""
        record = store.by_uuid(self._ws, finding.record)
        if record is None or not self._may_revise(finding, record):
            learned_files.amend(self._changes, finding, has_left=True)
            return
        if isinstance(record, r.Memory) and record.state == r.MemoryState.CANDIDATE:
            store.update(self._changes, record, state=r.MemoryState.ARCHIVED, retired=LEFT)
            learned_files.remove(self._changes, finding)
        else:
            add_note(self._changes, record.uuid, self._ws.voice()("No longer in the file that it came from."))
            learned_files.amend(self._changes, finding, has_left=True)
        self._changes.about(record.uuid)
        self.left.append(record)

    def _may_revise(self, finding: Finding, record: r.Record) -> bool:
        is_untouched = record.is_open and finding.stamp == origins.stamp(self._ws, record)
        return is_untouched and not learned_files.is_said_elsewhere(self._ws.vault, record.uuid, self._gone_ids)

    def _stamp(self, record: r.Record) -> str:
        return origins.stamp(self._ws, store.fresh(self._ws, [record])[0])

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
                for score, number in sorted(alike, reverse=True)[:MOST_COMPARED]
                if score > 1 or _revises(new.part.text, texts[number][1], score)
            ]
        pairs: dict[int, Finding] = {}
        for _, _, place, number in sorted(scored):
            if place not in pairs and self._gone[number].record not in {one.record for one in pairs.values()}:
                pairs[place] = self._gone[number]
        return pairs


def _revises(new: str, old: str, alike: float) -> bool:
    return is_a_version(new, old, alike) or relation(new, old) is not None
