"""The stretches of a file that are still to be read, and what is found in them. Pure."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from aldus_cli.features.documents.prose import Block, Sentence, Span, digest
from aldus_cli.features.llm.outcomes import Outcome
from aldus_cli.model.records import RecordType
from aldus_cli.text.reading import Part

_MOST_SENTENCES = 40


class Passage(NamedTuple):
    """Sentences that follow one another in a block."""

    block: Block
    sentences: tuple[Sentence, ...]

    @property
    def span(self) -> Span:
        return self.sentences[0].span[0], self.sentences[-1].span[1]

    @property
    def text(self) -> str:
        """On one line and of the same length, so that a span in it is a span in the file's own words."""
        return self.block.text[slice(*self.span)].replace("\n", " ")

    def halves(self) -> list["Passage"]:
        middle = len(self.sentences) // 2
        return [self._replace(sentences=half) for half in (self.sentences[:middle], self.sentences[middle:]) if half]

    def found(self, part: Part, read_by: tuple[str, str] | None = None) -> "Found":
        """`part.span` counts from the passage's start."""
        span = (self.span[0] + part.span[0], self.span[0] + part.span[1])
        within = tuple(one.digest for one in self.sentences if overlap(one.span, span))
        return Found(part, self.block, span, within, read_by)


class Found(NamedTuple):
    part: Part
    block: Block
    span: Span
    sentences: tuple[str, ...]
    read_by: tuple[str, str] | None  # a provider and its model

    @property
    def quote(self) -> str:
        return self.block.text[slice(*self.span)]

    @property
    def digest(self) -> str:
        return digest(self.quote)


@dataclass
class Read:
    passage: Passage
    offline: list[Found]
    hidden: list[Span] = field(default_factory=list)  # in its block
    by_model: list[Found] | None = None
    outcome: Outcome | None = None  # why the model did not read it

    @property
    def found(self) -> list[Found]:
        """The model never saw the memories or the headings, so the reader comes first on those."""
        if self.by_model is None:
            return self.offline
        memories = [one for one in self.offline if one.part.type == RecordType.MEMORY]
        same = [one for one in self.by_model if one.part.type == self.passage.block.hint]
        hinted = same or [one for one in self.offline if one.part.type == self.passage.block.hint]
        rest = [one for one in self.offline if one.part.type != RecordType.MEMORY]
        return [*memories, *hinted, *self.by_model, *rest]


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def key(block: Block, sentence: Sentence) -> str:
    """The same words are news when someone else says them, or when they move under "Decisions"."""
    return f"{sentence.digest}{block.speaker[0]}{(block.hint or '-')[0]}"


def to_read(blocks: Iterable[Block], is_due: Callable[[Block, Sentence], bool]) -> Iterator[Passage]:
    met: set[str] = set()
    for block in blocks:
        due = [is_due(block, one) and key(block, one) not in met for one in block.sentences]
        met.update(key(block, one) for one in block.sentences)
        for wanted, pairs in groupby(zip(due, block.sentences, strict=True), lambda pair: pair[0]):
            run = tuple(sentence for _, sentence in pairs) if wanted else ()
            yield from (Passage(block, run[at : at + _MOST_SENTENCES]) for at in range(0, len(run), _MOST_SENTENCES))
