"""The one transaction of a learn, and its result. Whatever changed while the file was read is checked again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from aldus_cli.features.documents.document import Document
from aldus_cli.features.documents.filing import CommitmentBatch, FileFiling, FileRevision, Quotes
from aldus_cli.features.documents.known_file import OWED_TO_A_MODEL, WITHOUT_COMMITMENTS, KnownFile
from aldus_cli.features.documents.passages import Found, Read, key, worth_filing
from aldus_cli.features.llm.calls import MEANINGS, NEVER_SENT, Outcome
from aldus_cli.model import records as r
from aldus_cli.model.records import Decision, Memory, Question, Record
from aldus_cli.model.results import Result
from aldus_cli.store import learned_files, llm, projects
from aldus_cli.store.changes import Changes, new_id
from aldus_cli.store.records import fresh
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.credentials import given_away
from aldus_cli.text.reading import Context

if TYPE_CHECKING:
    from aldus_cli.features.documents.model_reader import ModelReader


R = TypeVar("R", bound=r.Record)

# Filing holds the write lock, and compares each memory with all the others.
MOST_FOUND = 200


@dataclass(frozen=True)
class Fallback(Result):
    """Passages that were read offline although a model is on."""

    outcome: str
    why: str
    passages: int
    will_retry: bool


@dataclass(frozen=True, kw_only=True)
class Lesson(Result):
    source: str
    kind: str
    dry_run: bool = False
    unchanged: bool = False
    encoding: str | None = None  # that the file was read in, if it is not Unicode
    passages: int = 0  # that were read this time
    provider: str = "offline"
    model: str | None = None
    decisions: tuple[Decision, ...] = ()
    memories: tuple[Memory, ...] = ()
    questions: tuple[Question, ...] = ()  # the batch of commitments, if it is new or has changed
    duplicates: tuple[Record, ...] = ()
    replaced: tuple[Record, ...] = ()  # earlier versions
    left: tuple[Record, ...] = ()  # no longer in the file
    kept: tuple[Record, ...] = ()  # as the user has them, though the file says otherwise
    withheld: int = 0
    postponed: int = 0  # passages that are left for the next learn
    read_offline: tuple[Fallback, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass
class FileReading:
    """A file, and what was read in it."""

    document: Document
    context: Context
    commitments: bool
    private: bool
    project: str | None
    reads: list[Read] = field(default_factory=list)
    model_reader: ModelReader | None = None


class LearnTransaction:
    def __init__(self, ws: Workspace, changes: Changes, reading: FileReading) -> None:
        self._ws, self._changes, self._reading = ws, changes, reading
        self._known = KnownFile(ws, reading.document)
        self._origin = self._known.origin.uuid if self._known.origin else new_id()
        private = reading.private or self._known.is_private
        self._quotes = Quotes(ws, changes, self._origin, private=private)

    def run(self) -> Lesson:
        ws, changes, reading, known = self._ws, self._changes, self._reading, self._known
        self._discard_if_forbidden()
        known.widen_erased(changes, reading.document)
        reads, found = self._within_the_limit()
        name = self._put_origin(has_news=bool(found))
        for one in (one for one in known.standing if one.has_left):
            learned_files.amend(changes, one, has_left=False)
        filing = FileFiling(ws, self._quotes.draft(name), reading.context, changes)
        revision = FileRevision(ws, changes, known, filing, self._quotes)
        revision.file([one for one in found if one.part.type != r.RecordType.COMMITMENT])
        tasks = [one for one in found if one.part.type == r.RecordType.COMMITMENT]
        question = CommitmentBatch(ws, changes, known, filing, self._quotes).offer(tasks, name)
        withheld = self._put_pass(reads, name)
        provider, model = (reading.model_reader and reading.model_reader.read_by) or ("offline", None)
        has_subjects = revision.filed or revision.repeated or revision.left or question
        changes.verb = "learned from a file:" if has_subjects else "learned from a file"
        changes.reason = model and f"read by {model}"
        filed = self._now(revision.filed)
        return Lesson(
            source=name,
            kind=reading.document.kind,
            unchanged=not (changes.count or reads),
            passages=len(reads),
            provider=provider,
            model=model,
            decisions=tuple(one for one in filed if isinstance(one, r.Decision)),
            memories=tuple(one for one in filed if isinstance(one, r.Memory)),
            questions=(question,) if question else (),
            duplicates=self._now(one for one in revision.repeated if one.id not in {new.id for new in filed}),
            replaced=self._now(revision.replaced),
            left=self._now(revision.left),
            kept=self._now(revision.kept),
            withheld=withheld,
            postponed=len(reading.reads) - len(reads),
            read_offline=_fallbacks(reads),
            notes=(*dict.fromkeys(revision.notes), *self._skipped(reads)),
        )

    def _skipped(self, reads: list[Read]) -> list[str]:
        blocks = {read.passage.block.text for read in reads if given_away(read.passage.text, read.passage.block.text)}
        say = self._ws.voice()
        return [say("Passages skipped, since they seem to hold a credential: {n}.", n=len(blocks))] if blocks else []

    def _discard_if_forbidden(self) -> None:
        model_reader = self._reading.model_reader
        if model_reader and not model_reader.gateway.is_current():
            model_reader.withheld, model_reader.read_by = [], None
            for one in (one for one in self._reading.reads if one.by_model is not None):
                one.by_model, one.outcome = None, Outcome.DISCARDED

    def _put_origin(self, *, has_news: bool) -> str:
        """A copy of a known file is that file, and keeps its name. An erased name comes back only with news."""
        reading, known, changes = self._reading, self._known.origin, self._changes
        document, private = reading.document, self._quotes.private
        is_named = known and not (self._known.is_unnamed and has_news)
        named = None if is_named else (document.address, document.name)
        project = projects.ensure(changes, reading.project).uuid if reading.project else None
        learned_files.put_origin(changes, self._origin, named, kind=document.kind, project=project, private=private)
        if known and private and not known.private:
            learned_files.make_private(changes, self._origin)
        return known.name if known and not self._known.is_unnamed else document.name

    def _within_the_limit(self) -> tuple[list[Read], list[Found]]:
        reading, found = self._reading, list[Found]()
        taken = {(name, one.type == r.RecordType.QUESTION) for one in self._known.standing for name in one.sentences}
        for count, read in enumerate(reading.reads):
            if len(found) >= MOST_FOUND:
                return reading.reads[:count], found
            found += [
                one
                for one in worth_filing(read.found, commitments=reading.commitments, project=reading.project)
                if self._known.erased.isdisjoint(one.sentences)
                and not any(map(self._known.is_forgotten, (one.quote, one.part.text)))
                and not any(given_away(words, one.block.text) for words in (one.quote, one.part.text))
                and not any((name, one.part.type == r.RecordType.COMMITMENT) in taken for name in one.sentences)
            ]
        return reading.reads, found

    def _put_pass(self, reads: list[Read], name: str) -> int:
        """Returns how many memories were withheld."""
        known, reading = self._known, self._reading
        how: dict[str, str | None] = dict.fromkeys(known.read.keys() - known.keys)
        for read in reads:
            flags = WITHOUT_COMMITMENTS * (not reading.commitments) + OWED_TO_A_MODEL * _will_retry(read.outcome)
            how |= {key(read.passage.block, one): flags for one in read.passage.sentences}
        how = {sentence: flags for sentence, flags in how.items() if known.read.get(sentence) != flags}
        is_forgotten = any(one.digest in known.erased for read in reads for one in read.passage.sentences)
        withheld = reading.model_reader.withheld if reading.model_reader and not is_forgotten else []
        source = self._quotes.keep(name) if withheld else None
        if source:
            llm.add_withheld(self._ws, source.uuid, withheld)
        digest = reading.document.digest
        if how or source or self._changes.count or not known.origin or known.origin.digest != digest:
            learned_files.add_pass(self._changes, self._origin, digest, how, source.uuid if source else None)
        return len(withheld)

    def _now(self, records: Iterable[R]) -> tuple[R, ...]:
        return tuple(fresh(self._ws, {one.uuid: one for one in records}.values()))


def _will_retry(outcome: Outcome | None) -> bool:
    return outcome is not None and outcome not in NEVER_SENT


def _fallbacks(reads: list[Read]) -> tuple[Fallback, ...]:
    counts = Counter(one.outcome for one in reads if one.outcome)
    return tuple(Fallback(outcome, MEANINGS[outcome], count, _will_retry(outcome)) for outcome, count in counts.items())
