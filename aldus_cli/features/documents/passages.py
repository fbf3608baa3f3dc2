"""The stretches of a file that are still to be read, and what in them is worth filing. Pure.

The reader expects notes to oneself, and a file is not one, so a statement needs a cue to count.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from aldus_cli.features.documents.prose import Block, Sentence, Span, Speaker, digest
from aldus_cli.features.llm.calls import Outcome
from aldus_cli.model.records import MemoryKind, RecordType
from aldus_cli.text import reader
from aldus_cli.text.reading import Context, Part

_MOST_SENTENCES = 40

# Below the memory gate, so that it waits whatever is granted.
INFERRED_CONFIDENCE = 0.75
_LONGEST_STATEMENT, _LONGEST_GUESS = 600, 200
_STAMP = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]?"
_NAMED = re.compile(
    rf"(?:{_STAMP} )?\**(?P<name>[A-Z][\w.-]+(?: [A-Z][\w-]+)?|me|[\u4e00-\u9fff]{{2,3}}|我)\**"
    rf"(?: {_STAMP}| \([\w ]{{1,30}}\))?\**[:：](?!//)\**\s*"
)
_THE_WRITER = ("me", "myself", "我")
_CHOSEN = re.compile(
    r"(?i)\b(?:decided|decision|agreed|chose|chosen|opted|settled on|picked|(?:go|going|went|stick|sticking) with"
    r"|(?:we|i)(?:['’]ll| will| are|['’]re)(?: not)? (?:use|using|keep|drop|switch|mov|adopt|stay)\w*"
    r"|let['’]?s (?:use|keep|drop|switch))\b|决定|決定|敲定|定了|确定|选择|选了|采用|改用|同意"
)
_UNDECIDED = re.compile(
    r"(?i)(?:\bnot|n['’]t|\bnever|\bnothing(?: was| is)?) (?:yet |been )*(?:decided|agreed|chosen)|\bno decision|^if\b"
    r"|\bkeep (?:you|an eye|in touch)\b|[没未]有?(?:决定|确定)|^如果"
)
_LASTING = re.compile(
    r"(?i)\b(?:always|never|prefers?|must|every|usually|only|rule|policy|from now on|going forward|allergic|goal"
    r"|lesson|learned|responsible for|owns|in charge of|reports to|(?:is|are) (?:our|my)"
    r"|(?:our|my) \w+(?: \w+)? (?:is|are)"
    r"|i(?:['’]m| am) an?|i (?:live|work|like|love|hate|use|don['’]t))\b"
    r"|总是|从不|从来|一律|必须|每[天周月次]|喜欢|习惯|原则|规定|以后|今后|负责|过敏|目标|不[能得要]|是我"
)
# Said of others, which the reader takes for a remark.
_PLAINLY = {
    RecordType.DECISION: re.compile(
        r"(?i)^(?:(?:ok|okay|so|right|alright|then|in the end|after [\w ]{1,30}),? )*(?:"
        r"(?:\w+ ){0,4}(?:decided|agreed) (?:to|on|that|against|not|we)\b"
        r"|we(?: will|['’]ll| won['’]t)(?: not| no longer)? (?:use|adopt|support|offer|stay (?:on|with)|switch to)\b"
        r"|we(?: will|['’]ll| won['’]t)(?: not)? (?:ship|launch|release|keep|drop)\b(?!.* by )"
        r"|we(?: are|['’]re) (?:not (?:doing|building|going ahead)|(?:going|sticking) with|dropping|switching to)\b"
        r"|let['’]?s (?:go|stick) with (?!you|them|him|her)"
        r"|(?:the )?(?:consensus|decision|final call|plan) (?:is|was) (?:made )?(?:to|that|not)\b)"
        r"|^.{0,8}(?:一致同意|决定)(?![权书])"
    ),
    RecordType.MEMORY: re.compile(
        r"(?i)^(?:\w+ ){1,4}(?:(?:is|are) (?:responsible for|in charge of|allergic to)|reports to|prefers"
        r"|(?:always|never) (?:wants|needs|takes|works|pays|accepts|signs))\b|^[\u4e00-\u9fff]{2,4}负责"
        r"|^you (?:always|never|usually|prefer)\b|^[你您](?:总是|从不|通常|一向|习惯)"
    ),
}
_OF_THE_USER = re.compile(r"(?i)\b(?:you|your|we|our)\b|你|您|我们")
_OF_ITSELF = re.compile(r"(?i)\b(?:i|me|my|let['’]?s)\b|我(?!们)|\byou (?:can|could|should|may|might|need|must)\b")
_ABOUT_THE_TASK = re.compile(r"(?i)^(?:it|this|that|these|those|they|the|there)\b|^[这那它]")
_OWED = re.compile(
    r"(?i)\b(?:(?:i|we)(?:['’]ll| will| need to| have to| must| should| promised)|remind me|to[ -]?do)\b"
    r"|^(?-i:[A-Z]\w+) (?:to|will) |我[要得会来]|记得|提醒我|需要"
)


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


def read_offline(passage: Passage, context: Context) -> list[Found]:
    """Every part, before any is left out, since what the reader takes for a memory is hidden from a model."""
    text, hint = passage.text, passage.block.hint
    named = _NAMED.match(text) if passage.block.speaker == Speaker.DOCUMENT else None
    named = named if named and text[named.end() :] else None
    if hint in (RecordType.DECISION, RecordType.COMMITMENT) and len(text) <= _LONGEST_STATEMENT:
        # Under a heading, another's name is part of the item: "Dana: send the draft".
        own = named if named and named["name"].lower() in _THE_WRITER else None
        part = reader.read_as_one(text[own.end() if own else 0 :], context._replace(stated_type=hint))
        return [passage.found(_attributed(part, own))]
    parts = reader.read(text[named.end() if named else 0 :], context).parts
    found = [passage.found(_attributed(part, named)) for part in parts]
    return [*_plainly_said(passage, found, context, named), *found]


def _plainly_said(
    passage: Passage, found: list[Found], context: Context, named: re.Match[str] | None
) -> Iterator[Found]:
    taken = {name for one in found if one.part.type in _PLAINLY and _has_a_cue(one) for name in one.sentences}
    for alone in (passage._replace(sentences=(one,)) for one in passage.sentences if one.digest not in taken):
        label = named if alone.span[0] == passage.span[0] else None
        text = alone.text[label.end() if label else 0 :]
        kind = next((kind for kind, cue in _PLAINLY.items() if cue.match(text[:200])), None)
        if kind and len(text) <= _LONGEST_STATEMENT:
            part = reader.read_as_one(text, context._replace(stated_type=kind))._replace(stated=False)
            yield alone.found(_attributed(part, label))


def _attributed(part: Part, label: re.Match[str] | None) -> Part:
    """In "Dana: I never fly", the label says who "I" is. "Me:" adds nothing."""
    if label is None:
        return part
    speaks = re.search(r"(?i)\b(?:i|my|me)\b|我(?!们)", part.text) or part.type != RecordType.DECISION
    name = label["name"] if speaks and label["name"].lower() not in _THE_WRITER else ""
    text = f"{name}{': ' if name.isascii() else '：'}{part.text}" if name else part.text
    return part._replace(text=text, span=(part.span[0] + label.end(), part.span[1] + label.end()))


def worth_filing(found: Iterable[Found], *, commitments: bool, project: str | None) -> Iterator[Found]:
    """Of two that overlap the first is kept, so that forgetting one leaves none of its words in another."""
    kept: list[Found] = []
    for one in found:
        is_wanted = commitments or one.part.type != RecordType.COMMITMENT
        if is_wanted and _is_worth_filing(one) and not any(_clash(one, other) for other in kept):
            kept.append(one)
    return (one._replace(part=_with_standing(one, project)) for one in sorted(kept, key=lambda one: one.span))


def _clash(one: Found, other: Found) -> bool:
    is_twin = one.span == other.span and one.part.type == other.part.type and one.part.text != other.part.text
    return overlap(one.span, other.span) and not is_twin


def _is_worth_filing(one: Found) -> bool:
    kind, block, quote = one.part.type, one.block, one.quote
    if kind == RecordType.THOUGHT or block.hint == RecordType.THOUGHT or len(quote) > _LONGEST_STATEMENT:
        return False
    if block.speaker == Speaker.ASSISTANT and (kind == RecordType.COMMITMENT or _OF_ITSELF.search(quote)):
        return False
    if one.read_by:
        return True
    if quote.endswith(("?", "？", ":", "：")) or re.fullmatch(r"(?i)(?:none|n/a|tbd|nothing)\b.{0,12}|暂?无。?", quote):
        return False
    if block.speaker == Speaker.ASSISTANT and not _OF_THE_USER.search(quote):
        return False
    return block.hint == kind or _has_a_cue(one)


def _has_a_cue(one: Found) -> bool:
    part, quote = one.part, " ".join(one.quote.split())
    if part.type == RecordType.DECISION:
        return bool(_CHOSEN.search(quote) or _PLAINLY[part.type].match(quote[:200])) and not _UNDECIDED.search(quote)
    if part.type == RecordType.COMMITMENT:
        timing = part.timing
        is_dated = timing and (timing.deadline or timing.window_start) and len(quote) <= _LONGEST_GUESS // 2
        return bool(_OWED.search(quote) or (is_dated and one.span[0] in {s.span[0] for s in one.block.sentences}))
    if one.block.speaker == Speaker.USER and part.stated and re.match(r"(?i)(?:i|my)\b|我", quote):
        return not re.search(r"(?i)\b(?:it|this|that)\W*$", quote)
    if one.block.speaker != Speaker.USER and (len(quote) > _LONGEST_GUESS or len(one.sentences) > 1):
        return False
    return bool(_LASTING.search(quote)) and not (one.block.speaker == Speaker.USER and _ABOUT_THE_TASK.match(quote))


def _tidy(text: str) -> str:
    """A model may have kept the writer's own label."""
    return re.sub(r"^(?:Me: |我[:：])", "", " ".join(text.replace("**", "").split()))


def _with_standing(one: Found, project: str | None) -> Part:
    part = one.part._replace(
        text=_tidy(one.part.text) or one.quote,
        reason=one.part.reason and _tidy(one.part.reason),
        span=(0, len(one.quote)),
        project=project or one.part.project,
        in_doubt=False,
        may_be_news=False,
    )
    if one.block.speaker == Speaker.ASSISTANT and part.type == RecordType.DECISION:
        part = part._replace(type=RecordType.MEMORY, memory_kind=MemoryKind.DECISION)
    if one.block.speaker == Speaker.USER and part.stated:
        return part
    return part._replace(stated=False, confidence=INFERRED_CONFIDENCE)
