"""Having a model read passages, as many to a call as fit. What it may not or cannot read stays as read offline."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from aldus_cli.features.documents.passages import Passage, Read, overlap
from aldus_cli.features.documents.prose import Span, Speaker
from aldus_cli.features.llm import reading
from aldus_cli.features.llm.calls import NEVER_SENT, NoAnswer, Outcome
from aldus_cli.features.llm.gateway import Gateway, tokens_in
from aldus_cli.model.records import Actor, RecordType
from aldus_cli.store.inputs import Input
from aldus_cli.store.llm import Withheld
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.masking import holds_secret
from aldus_cli.text.reading import Context

_PURPOSE = "learn"
_GAP = "\n\n"
# The instructions and the form. Masking and background take up to a third of what is left.
_OVERHEAD, _LEAST_ROOM = 900, 60
# After any other failure, the next call would fare no better.
_PASSING = NEVER_SENT | {Outcome.TOO_LONG, Outcome.REFUSED, Outcome.CUT_OFF, Outcome.MALFORMED}


class ModelReader:
    def __init__(self, ws: Workspace, context: Context, *, private: bool) -> None:
        self._ws, self._context, self._private = ws, context, private
        self.gateway = Gateway(ws)
        limits = self.gateway.policy.limits
        self._room = max(min((limits.input_tokens - _OVERHEAD) * 2 // 3, limits.output_tokens // 2), _LEAST_ROOM)
        self._stopped: Outcome | None = None
        self.withheld: list[Withheld] = []
        self.read_by: tuple[str, str] | None = None

    def fitting(self, passage: Passage) -> Iterator[Passage]:
        """Cut between sentences only."""
        if tokens_in(passage.text) <= self._room or len(passage.sentences) == 1:
            yield passage
        else:
            yield from (piece for half in passage.halves() for piece in self.fitting(half))

    def read(self, reads: Sequence[Read], advance: Callable[[int], object]) -> None:
        # By the whole block, since a credential's name and its value may be in different sentences.
        blocks = {text for text in {one.passage.block.text for one in reads} if holds_secret(text)}
        for one in (one for one in reads if one.passage.block.text in blocks):
            one.outcome = self.gateway.refuse(_PURPOSE, Outcome.SECRET).outcome
            advance(1)
        # One speaker to a call, and the user first, in case the allowance runs out.
        for speaker in Speaker:
            for batch in self._batches([r for r in reads if r.passage.block.speaker == speaker and not r.outcome]):
                self._ask(batch)
                advance(len(batch))

    def _batches(self, reads: list[Read]) -> Iterator[list[Read]]:
        batch: list[Read] = []
        size = 0
        for one in reads:
            cost = tokens_in(one.passage.text) + 2
            if batch and size + cost > self._room:
                yield batch
                batch, size = [], 0
            batch.append(one)
            size += cost
        yield from [batch] if batch else []

    def _ask(self, batch: list[Read]) -> None:
        outcome = self._stopped
        try:
            if outcome is None:
                self._call(batch)
        except NoAnswer as failure:
            outcome = failure.outcome
            self._stopped = None if outcome in _PASSING and outcome != Outcome.PRIVATE else outcome
        if outcome == Outcome.TOO_LONG and len(batch) > 1:
            self._ask(batch[: len(batch) // 2])
            self._ask(batch[len(batch) // 2 :])
        elif outcome:
            for one in batch:
                one.outcome = outcome

    def _call(self, batch: list[Read]) -> None:
        texts = [one.passage.text for one in batch]
        starts = [0, *accumulate(len(text) + len(_GAP) for text in texts)]
        hidden = [
            (at + start - one.passage.span[0], at + end - one.passage.span[0])
            for one, at in zip(batch, starts, strict=False)
            for start, end in self._hidden(one)
        ]
        source = Input(_GAP.join(texts), self._context.now, Actor.IMPORT, private=self._private)
        proposal = reading.read(self._ws, self.gateway, source, self._context, hidden=hidden, purpose=_PURPOSE)
        self.read_by = (proposal.reading.provider, proposal.model)
        self.withheld += proposal.withheld
        for one, at, text in zip(batch, starts, texts, strict=False):
            one.by_model = [
                one.passage.found(part._replace(span=(part.span[0] - at, part.span[1] - at)), self.read_by)
                for part in proposal.reading.parts
                if at <= part.span[0] and part.span[1] <= at + len(text)
            ]

    def _hidden(self, one: Read) -> list[Span]:
        if self.gateway.policy.shows_memories:
            return []
        spans = [found.span for found in one.offline if found.part.type == RecordType.MEMORY]
        return [span for span in (*spans, *one.hidden) if overlap(span, one.passage.span)]
