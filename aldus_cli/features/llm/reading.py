"""A model's reading of a text. What it says is only a proposal, which must be found in the text to count.

Dates and marks are read here, and never by the model.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

from aldus_cli.features.llm import memory_check
from aldus_cli.features.llm.calls import Outcome
from aldus_cli.features.llm.context import bearing_events, event_pieces, project_pieces, related_memories, work_pieces
from aldus_cli.features.llm.gateway import Gateway
from aldus_cli.features.llm.memory_check import adds_details
from aldus_cli.features.llm.request import DATA_NOT_ORDERS, Answer, Form, Piece, Request
from aldus_cli.model.operations import Call
from aldus_cli.model.records import CommitmentKind, MemoryKind, RecordType
from aldus_cli.model.text import is_blank
from aldus_cli.model.times import Role, TimeMention
from aldus_cli.store.inputs import Input
from aldus_cli.store.llm import Withheld
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import dates, reader
from aldus_cli.text.dates import Timing
from aldus_cli.text.masking import holds_secret
from aldus_cli.text.reader import lookalikes
from aldus_cli.text.reader.acts import act_on
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Act, Context, Intent, Life, Meeting, Open, Part, Reading
from aldus_cli.text.sameness import gist

Span = tuple[int, int]

_LONGEST_TITLE = 500
# Of a title's nouns, the share that the text must have. A title may supply a verb, and may not invent a subject.
_LEAST_SHARED = 0.6
# Enough to pass the memory gate, where the user has allowed that.
_CONFIDENCE = 0.85

_LINK = (
    r"(?i)(?:\w+ (?:minute|hour|day|week|night|morning)s? )?\b(?:before|after|ahead of|prior to|by|for)\b"
    r"|之?[前后](?:\w{1,3}(?:天|周|小时))?"
)

_INSTRUCTIONS = f"""You file a person's notes. List each thing that "text" says, in order, once.
type: commitment (something new that the writer has to do, attend or wait for), decision (a choice that was made),
memory (a lasting fact, rule, preference or goal of the writer's), news (of an entry in "work") or thought (anything
else, such as what only resembles an entry, nearly happened or was someone else's).
quote: the words that say it, copied exactly, as few as carry all of it.
title: for a commitment, a short imperative without its dates; otherwise the statement. Keep to the text's own
words and language.
times: for a commitment or news, the words that say when it is due or happens, how long it takes or how it repeats,
copied exactly. Never work out a date.
kind: for a memory or a commitment, its kind. For news: done, cancel (or skip), move, progress, worked (time spent),
resize (a new length), await (it now waits on someone), remind, or steps (the title is a new step). Otherwise null.
about: for news, the id in "work"; otherwise null. If you are not sure which, it is a thought.
event: for a commitment that is timed from an entry in "events", its id; otherwise null.
reason: for a decision, the reason in the text's words; otherwise null.
project: a name from "projects" if it clearly belongs there; otherwise null.
"projects", "memories", "work" and "events" are background. List nothing from them.{DATA_NOT_ORDERS}"""


News = Literal["done", "cancel", "move", "progress", "worked", "resize", "await", "remind", "steps"]


class Item(Form):
    type: Literal["commitment", "decision", "memory", "thought", "news"]
    quote: str
    title: str
    times: list[str]
    kind: MemoryKind | CommitmentKind | News | None
    about: int | None
    event: int | None
    reason: str | None
    project: str | None


class Items(Form):
    items: list[Item]


class _OneEvent(Life):
    def __init__(self, event: Meeting) -> None:
        self._event = event

    def meetings(self) -> Sequence[Meeting]:
        return [self._event]


class Grounding:
    def __init__(
        self, text: str, shown: Sequence[Span], context: Context, answer: Answer[Items], events: Sequence[Meeting]
    ) -> None:
        self._text, self._shown, self._context, self._masker = text, shown, context, answer.masker
        # An id counts only if the model was shown it.
        self._events = {at: one for at, one in enumerate(events, 1) if at in answer.ids_sent("events")}
        self._work_shown = answer.ids_sent("work")
        self._seen = " ".join(text[slice(*span)] for span in shown)

    def acts(self, answer: Items) -> list[Act]:
        """The model says what is meant, and of which work. The arguments are read here, from the user's words."""
        news = [
            item for item in answer.items[: reader.MOST_PARTS] if item.type == "news" and item.kind in get_args(News)
        ]
        if self._context.stated_type or not news:
            return []
        shown = {one.id: one for one in self._context.life.work_like(self._seen) if one.id in self._work_shown}
        found = ((item, self._find(item.quote)) for item in news if item.about in shown)
        return [act for item, span in found if span and (act := self._act(item, span, shown[item.about or 0]))]

    def _act(self, item: Item, span: Span, work: Open) -> Act | None:
        intent, passage = Intent(item.kind or ""), Passage.of(self._text, *span, self._context)
        if intent == Intent.STEPS:
            step = Call("steps.add", {"id": work.id, "steps": [self._said(item.title)]})
            return Act(intent, span, work.id, (step,)) if self._bears_out(self._said(item.title)) else None
        is_closing = intent in (Intent.DONE, Intent.CANCEL)
        if is_closing and not lookalikes.fit(passage, work, intent, self._context.now.date()):
            return None
        # The words that it quotes as the time pick one of several, and may lie outside the quote.
        quoted = list(filter(None, (self._find(words, span) or self._find(words) for words in item.times[:8])))
        own = next(shown for shown in self._shown if shown[0] <= span[0] < shown[1])
        ends = [at for one in (span, *quoted) for at in one if own[0] <= at <= own[1]]
        passage = Passage.of(self._text, min(ends), max(ends), self._context)
        meant = [time for time in passage.times if any(a < time.span[1] and time.span[0] < b for a, b in quoted)]
        act = act_on(work, intent, replace(passage, times=tuple(meant) or passage.times), self._context)
        return act._replace(span=span)

    def parts(self, answer: Items) -> tuple[list[Part], list[Withheld]]:
        items = [item for item in answer.items[: reader.MOST_PARTS] if self._context.stated_type in (None, item.type)]
        items = [item for item in items if item.type != "news"]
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
        intent = Intent(item.kind) if kind == RecordType.COMMITMENT and item.kind in set(CommitmentKind) else None
        own = reader.read_as_one(self._text[slice(*span)], self._context._replace(stated_type=kind), intent)
        own = own._replace(parent=None, blocks=())  # those would change earlier work
        named = self._said(item.project or "").lstrip("+").casefold()
        known = next((p.name for p in self._context.projects if p.name.casefold() == named and not p.archived), None)
        part = own._replace(span=span, project=own.project or known, in_doubt=False, may_be_news=False)
        title = self._said(item.title)
        if kind == RecordType.MEMORY:
            its_kind = MemoryKind(item.kind) if item.kind in set(MemoryKind) else own.memory_kind
            found = {"memory_kind": its_kind, "confidence": _CONFIDENCE, "stated": False}
            return part._replace(text=title or own.text, **found)  # type: ignore[arg-type]
        if kind == RecordType.THOUGHT:
            return part
        part = part._replace(text=title if self._bears_out(title) else own.text)
        if kind == RecordType.DECISION:
            reason = self._said(item.reason or "")
            return part._replace(reason=reason if self._bears_out(reason) else own.reason)
        if timing := self._from_an_event(item, span):
            return part._replace(timing=timing)
        if own.timing and is_alone and (own.timing.offset or own.kind != CommitmentKind.TASK) and not own.timing.unread:
            return part
        mentions = self._mentions(item.times, span)
        # Where several items share a quote, its dates may be another's.
        return part._replace(
            timing=dates.timing_of(mentions, self._context.now) if mentions else own.timing if is_alone else None
        )

    def _from_an_event(self, item: Item, span: Span) -> Timing | None:
        """The user's words for how long before or after it, read with the event's own title in place of theirs."""
        quoted = next(filter(None, (self._find(words, span) for words in item.times[:8])), span)
        link, event = re.search(_LINK, self._text[slice(*quoted)]), self._events.get(item.event or 0)
        if not (link and event):
            return None
        phrase = f"do it {link[0]} {event.title}" if link[0].isascii() else f"{event.title}{link[0]}做"
        context = self._context._replace(stated_type=RecordType.COMMITMENT, life=_OneEvent(event))
        timing = reader.read_as_one(phrase, context, Intent.TASK).timing
        return timing if timing and timing.anchor else None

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
    work = work_pieces(ws, " ".join(passages), context.life)
    events = bearing_events(" ".join(passages), context.life)
    helpful = {
        "work": [piece for piece in work if source.number is None or piece.input_id != source.number],
        "events": event_pieces(ws, events),
        "projects": project_pieces(ws, " ".join(passages)),
        "memories": [Piece.of(memory) for memory in related_memories(ws, " ".join(passages))],
    }
    needed = {"text": [Piece(passage, source.private) for passage in passages]}
    answer = gateway.ask(Request(purpose, "fast", _INSTRUCTIONS, Items, needed, helpful))
    grounding = Grounding(source.text, shown, context, answer, events)
    parts, withheld = grounding.parts(answer.value)
    if claims := [part for part in parts if part.type == RecordType.MEMORY]:
        passed, failed = memory_check.check(ws, gateway, source, claims, shown, answer.masker, between_calls)
        parts, withheld = [part for part in parts if part.type != RecordType.MEMORY] + passed, withheld + failed
    ordered = tuple(sorted(parts, key=lambda part: part.span))
    return Proposal(
        Reading(ordered, provider=answer.provider, acts=tuple(grounding.acts(answer.value))), withheld, answer.model
    )


def _around(text: str, hidden: Sequence[Span]) -> list[Span]:
    """What is left of the text, without the scraps of punctuation between hidden parts."""
    spans, at = [], 0
    for start, end in [*sorted(hidden), (len(text), len(text))]:
        piece = text[at:start]
        if not is_blank(piece) and (not hidden or any(character.isalnum() for character in piece)):
            spans.append((at + len(piece) - len(piece.lstrip()), at + len(piece.rstrip())))
        at = max(at, end)
    return spans
