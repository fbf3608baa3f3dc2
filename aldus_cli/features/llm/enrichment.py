"""The worker, which has a model read each waiting input again and files the difference, and a dry run of that."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from aldus_cli.features.capture.capture import context_of
from aldus_cli.features.capture.filing import Filing
from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.capture.revision import FiledRecords, Revision
from aldus_cli.features.llm import policy, proposals, queue, reading
from aldus_cli.features.llm.calls import LEASE, NoAnswer, Outcome
from aldus_cli.features.llm.gateway import Gateway
from aldus_cli.features.llm.queue import Enriched
from aldus_cli.features.llm.reading import Proposal
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Actor, Record, RecordType
from aldus_cli.store import enrichment, inputs, llm
from aldus_cli.store.enrichment import Job
from aldus_cli.store.inputs import Input
from aldus_cli.store.records import fresh
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import reader

# After one of these, the next input would fare no better.
_STOPS_THE_RUN = frozenset(
    {Outcome.OVER_BUDGET, Outcome.BUSY, Outcome.NO_KEY, Outcome.RATE_LIMITED, Outcome.OUTAGE, Outcome.DENIED}
)


class Worker:
    def __init__(self, ws: Workspace) -> None:
        # Where a worker happens to run says nothing of a text's project.
        self._ws = replace(ws, actor=Actor.MODEL, settings=replace(ws.settings, folder=None))
        self._records: list[Record] = []
        self._read = self._withheld = 0

    def run(self, progress: Callable[[int], object] = lambda _: None, seconds: float = float("inf")) -> Enriched:
        """Until nothing is due. After `seconds` it begins no further input."""
        ws, began = self._ws, monotonic()
        outcomes: Counter[str] = Counter()
        problems: dict[str, None] = {}
        while monotonic() - began < seconds and (job := self._next()):
            try:
                self._enrich(job)
            except NoAnswer as failure:
                queue.give_up(ws, job, failure.outcome)
                outcomes[failure.outcome.value] += 1
                problems[str(failure)] = None
                if failure.outcome in _STOPS_THE_RUN:
                    break
            progress(1)
        return Enriched(
            self._read, tuple(self._records), self._withheld, dict(outcomes), tuple(problems), queue.backlog(ws)
        )

    def _next(self) -> Job | None:
        if not policy.load(self._ws.vault).is_on:
            return None
        enrichment.add_new(self._ws.vault)
        return queue.claim(self._ws)

    def _enrich(self, job: Job) -> None:
        ws = self._ws
        with ws.vault.snapshot():
            gateway, source = Gateway(ws), inputs.get(ws, job.input)
            filed = source and enrichment.holds(ws.vault, job) and FiledRecords(ws, source)
        if not source or not filed or not filed.is_worth_reading:
            enrichment.release(ws.vault, job, "done" if filed and filed.was_revised else "skipped", None)
            return
        hidden = [] if gateway.policy.shows_memories else filed.memory_spans

        def between_calls() -> None:
            self._still_wanted(job, gateway, source, hidden)
            enrichment.renew(ws.vault, job, ws.now() + LEASE)

        context = context_of(ws, source)._replace(stated_type=filed.stated_type)
        proposal = reading.read(ws, gateway, source, context, hidden=hidden, between_calls=between_calls)
        self._file(job, gateway, source, hidden, proposal)

    def _file(
        self, job: Job, gateway: Gateway, source: inputs.Input, hidden: list[tuple[int, int]], proposal: Proposal
    ) -> None:
        ws = self._ws
        with ws.vault.transaction():
            filed = self._still_wanted(job, gateway, source, hidden)
            try:
                proposed = proposals.propose(ws, source, filed, proposal.reading.acts, proposal.model)
                with ws.change("enriched") as changes:
                    changes.reason = f"read by {proposal.model}"
                    revision = Revision(ws, source, context_of(ws, source), changes, filed)
                    records = revision.revise(proposal.reading)
                    for one in proposed:
                        revision.took_as_news(one.act.span, one.commitment, has_run=one.has_run)
                records += fresh(ws, [one.commitment for one in proposed if one.has_run])
            except (Refused, InvalidInput, ArithmeticError, ValueError):
                raise NoAnswer(Outcome.MALFORMED) from None
            llm.add_withheld(ws, source.uuid, proposal.withheld)
            read_by = proposal.reading.provider, proposal.model
            enrichment.finish(ws.vault, job, *read_by, changeset=changes.number, follows=filed.filed_in)
        self._records += records
        self._read, self._withheld = self._read + 1, self._withheld + len(proposal.withheld)

    def _still_wanted(
        self, job: Job, gateway: Gateway, source: inputs.Input, hidden: list[tuple[int, int]]
    ) -> FiledRecords:
        ws = self._ws
        if not (enrichment.holds(ws.vault, job) and gateway.is_current() and inputs.get(ws, job.input) == source):
            raise NoAnswer(Outcome.DISCARDED)
        filed = FiledRecords(ws, source)
        if not gateway.policy.shows_memories and filed.memory_spans != hidden:
            raise NoAnswer(Outcome.DISCARDED)
        return filed


def preview(ws: Workspace, text: str) -> Receipt:
    source, gateway = Input(text, ws.now(), Actor.USER), Gateway(ws)
    context = context_of(ws, source)
    memories = [part.span for part in reader.read(text, context).parts if part.type == RecordType.MEMORY]
    hidden = [] if gateway.policy.shows_memories else memories
    found = reading.read(ws, gateway, source, context, hidden=hidden, purpose="preview").reading
    return Filing(ws, replace(source, actor=Actor.MODEL), context, None).file(found).receipt(None, found)
