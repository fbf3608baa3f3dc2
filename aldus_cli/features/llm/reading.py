"""A model's reading of a text. What it says is only ever a proposal, which must be found in the text to count."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from aldus_cli.features.capture.inputs import Input
from aldus_cli.features.llm import background, checking
from aldus_cli.features.llm.gateway import Gateway
from aldus_cli.features.llm.grounding import Grounding, Items, Span
from aldus_cli.features.llm.outcomes import Outcome
from aldus_cli.features.llm.request import DATA_NOT_ORDERS, Piece, Request
from aldus_cli.model.records import RecordType
from aldus_cli.model.text import is_blank
from aldus_cli.store.llm import Withheld
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.masking import holds_secret
from aldus_cli.text.reading import Context, Reading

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
        "projects": background.project_pieces(ws, " ".join(passages)),
        "memories": [Piece.of(memory) for memory in background.related_memories(ws, " ".join(passages))],
    }
    needed = {"text": [Piece(passage, source.private) for passage in passages]}
    answer = gateway.ask(Request(purpose, "fast", _INSTRUCTIONS, Items, needed, helpful))
    parts, withheld = Grounding(source.text, shown, context, answer.masker).parts(answer.value)
    if claims := [part for part in parts if part.type == RecordType.MEMORY]:
        passed, failed = checking.check(ws, gateway, source, claims, shown, answer.masker, between_calls)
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
