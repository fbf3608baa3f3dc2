"""A model's reading of a text. What it says is only a proposal, which must be found in the text to count.

Dates and marks are read here, and never by the model.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from aldus_cli.features.llm import memory_check
from aldus_cli.features.llm.calls import Outcome
from aldus_cli.features.llm.context import project_pieces, related_memories
from aldus_cli.features.llm.gateway import Gateway
from aldus_cli.features.llm.memory_check import adds_details
from aldus_cli.features.llm.request import DATA_NOT_ORDERS, Form, Piece, Request
from aldus_cli.model.records import MemoryKind, RecordType
from aldus_cli.model.text import is_blank
from aldus_cli.model.times import Role, TimeMention
from aldus_cli.store.inputs import Input
from aldus_cli.store.llm import Withheld
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import dates, reader
from aldus_cli.text.masking import Masker, holds_secret
from aldus_cli.text.reading import Context, Part, Reading
from aldus_cli.text.sameness import gist

Span = tuple[int, int]

_LONGEST_TITLE = 500
# Of a title's nouns, the share that the text must have. A title may supply a verb, and may not invent a subject.
_LEAST_SHARED = 0.6
# Enough to pass the memory gate, where the user has allowed that.
_CONFIDENCE = 0.85

_INSTRUCTIONS = f"""You file a person's notes. List each thing that "text" says, in order, once.
type: commitment (something the writer has to do), decision (a choice that was made), memory (a lasting fact, rule,
preference or goal of the writer's) or thought (anything else).
quote: the words that say it, copied exactly, as few as carry all of it.
title: for a commitment, a short imperative without its dates; otherwise the statement. Keep to the text's own
words and language.
times: for a commitment, the words that say when it is due or happens, how long it takes or how it repeats, copied
exactly. Never work out a date.
kind: for a memory, its kind; otherwise null.
reason: for a decision, the reason in the text's words; otherwise null.
project: a name from "projects" if it clearly belongs there; otherwise null.
"projects" and "memories" are background. Take nothing from them.{DATA_NOT_ORDERS}"""


class Item(Form):
    type: Literal["commitment", "decision", "memory", "thought"]
    quote: str
    title: str
    times: list[str]
    kind: MemoryKind | None
    reason: str | None
    project: str | None


class Items(Form):
    items: list[Item]


class Grounding:
    def __init__(self, text: str, shown: Sequence[Span], context: Context, masker: Masker) -> None:
        self._text, self._shown, self._context, self._masker = text, shown, context, masker
        self._seen = " ".join(text[slice(*span)] for span in shown)

    def parts(self, answer: Items) -> tuple[list[Part], list[Withheld]]:
        items = [item for item in answer.items[: reader.MOST_PARTS] if self._context.stated_type in (None, item.type)]
        spans = [self._find(item.quote) for item in items]
        uses, parts, withheld = Counter(spans), {}, []
        for item, span in zip(items, spans, strict=True):
            if span:
                part = self._part(item, span, is_alone=uses[span] == 1)
                parts[part.type, part.text, span] = part
            elif item.type == "memory":
                withheld.append(
                    Withheld(self._said(item.title), self._said(item.quote), "its quote is not in the text")
                )
        # Small models also list as a thought what they have just listed as work.
        taken = {span for kind, _, span in parts if kind in (RecordType.COMMITMENT, RecordType.DECISION)}
        return [part for part in parts.values() if part.type != RecordType.THOUGHT or part.span not in taken], withheld

    def _part(self, item: Item, span: Span, *, is_alone: bool) -> Part:
        """The offline reader says what the quote holds as that type. The model adds only what the text bears out."""
        kind = RecordType(item.type)
        own = reader.read_as_one(self._text[slice(*span)], self._context._replace(stated_type=kind))
        named = self._said(item.project or "").lstrip("+").casefold()
        known = next((p.name for p in self._context.projects if p.name.casefold() == named and not p.archived), None)
        part = own._replace(span=span, project=own.project or known, in_doubt=False, may_be_news=False)
        title = self._said(item.title)
        if kind == RecordType.MEMORY:
            found = {"memory_kind": item.kind or own.memory_kind, "confidence": _CONFIDENCE, "stated": False}
            return part._replace(text=title or own.text, **found)  # type: ignore[arg-type]
        if kind == RecordType.THOUGHT:
            return part
        part = part._replace(text=title if self._bears_out(title) else own.text)
        if kind == RecordType.DECISION:
            reason = self._said(item.reason or "")
            return part._replace(reason=reason if self._bears_out(reason) else own.reason)
        mentions = self._mentions(item.times, span)
        # Where several items share a quote, its dates may be another's.
        return part._replace(
            timing=dates.timing_of(mentions, self._context.now) if mentions else own.timing if is_alone else None
        )

    def _mentions(self, quoted: Sequence[str], near: Span) -> list[TimeMention]:
        """The grammar's reading of the words in place, which knows the "by" before a "Friday"."""
        found: dict[Span, TimeMention] = {}
        for start, end in filter(None, (self._find(words, near) or self._find(words) for words in quoted[:8])):
            first = max(start - 40, *(begins for begins, _ in self._shown if begins <= start))
            last = min(end + 40, *(ends for _, ends in self._shown if ends >= end))
            for mention in dates.find_times(self._text[first:last], self._context.now, self._context.conventions):
                span = (first + mention.span[0], first + mention.span[1])
                if span[0] < end and start < span[1] and mention.role != Role.SUBJECT:
                    found[span] = mention
        return [found[span] for span in sorted(found)]

    def _find(self, quote: str, within: Span | None = None) -> Span | None:
        for start, end in () if is_blank(quote) else [within] if within else self._shown:
            if found := self._masker.spelled(quote.strip(), self._text[start:end]):
                return start + found[0], start + found[1]
        return None

    def _said(self, text: str) -> str:
        said = " ".join(self._masker.restore(text[:_LONGEST_TITLE]).split())
        return "".join(character for character in said if character.isprintable())

    def _bears_out(self, title: str) -> bool:
        things = set(gist(title).things)
        if is_blank(title) or len(title) >= _LONGEST_TITLE - 1 or adds_details(title, self._seen):
            return False
        known = gist(self._seen).all
        return len(things & known) >= _LEAST_SHARED * len(things) if things else bool(gist(title).all & known)


class Proposal(NamedTuple):
    reading: Reading
    withheld: list[Withheld]
    model: str


def read(
    ws: Workspace,
    gateway: Gateway,
    source: Input,
    context: Context,
    *,
    hidden: Sequence[Span] = (),
    purpose: str = "enrich",
    between_calls: Callable[[], None] = lambda: None,
) -> Proposal:
    """`hidden` are the parts of the text that hold memories which the model may not see. Raises `NoAnswer`."""
    # On the whole text, since a credential may straddle a hidden part.
    if holds_secret(source.text):
        raise gateway.refuse(purpose, Outcome.SECRET)
    shown = _around(source.text, hidden)
    if not shown:
        raise gateway.refuse(purpose, Outcome.MEMORY)
    passages = [source.text[slice(*span)] for span in shown]
    helpful = {
        "projects": project_pieces(ws, " ".join(passages)),
        "memories": [Piece.of(memory) for memory in related_memories(ws, " ".join(passages))],
    }
    needed = {"text": [Piece(passage, source.private) for passage in passages]}
    answer = gateway.ask(Request(purpose, "fast", _INSTRUCTIONS, Items, needed, helpful))
    parts, withheld = Grounding(source.text, shown, context, answer.masker).parts(answer.value)
    if claims := [part for part in parts if part.type == RecordType.MEMORY]:
        passed, failed = memory_check.check(ws, gateway, source, claims, shown, answer.masker, between_calls)
        parts, withheld = [part for part in parts if part.type != RecordType.MEMORY] + passed, withheld + failed
    ordered = tuple(sorted(parts, key=lambda part: part.span))
    return Proposal(Reading(ordered, provider=answer.provider), withheld, answer.model)


def _around(text: str, hidden: Sequence[Span]) -> list[Span]:
    """What is left of the text, without the scraps of punctuation between hidden parts."""
    spans, at = [], 0
    for start, end in [*sorted(hidden), (len(text), len(text))]:
        piece = text[at:start]
        if not is_blank(piece) and (not hidden or any(character.isalnum() for character in piece)):
            spans.append((at + len(piece) - len(piece.lstrip()), at + len(piece.rstrip())))
        at = max(at, end)
    return spans
