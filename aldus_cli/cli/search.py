"""search."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import TERMS, Json, family, option
from aldus_cli.cli.output import GAP, Cell, Line, Styled, cut, width
from aldus_cli.cli.prompts import opened
from aldus_cli.features.search.hits import Hit, Span
from aldus_cli.model.errors import InvalidInput
from aldus_cli.text.voice import Voice
from aldus_cli.wording.records import state
from aldus_cli.wording.text import visible

app = family()

_NARROWEST_TEXT = 24


@app.command("search", context_settings=TERMS)
def search(
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY...", show_default=False)] = None,
    kind: Annotated[str | None, option("--type", "TYPE", "commitment, thought, decision or memory.")] = None,
    project: Annotated[str | None, option("--project", "NAME", "Only in this project.")] = None,
    first: Annotated[str | None, option("--from", "WHEN", "Captured on this day or later.")] = None,
    last: Annotated[str | None, option("--to", "WHEN", "Captured on this day or earlier.")] = None,
    limit: Annotated[int, typer.Option("--limit", metavar="N", help="Show the best N.", min=1)] = 10,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Make the index anew from the records.")] = False,
    as_json: Json = False,
) -> None:
    """Find records by their words and notes, best match first.

    \b
    aldus search contract
    aldus search what did we decide about the roof
    aldus search invoice --type commitment --from "last month"
    """
    if not words and not rebuild:
        raise InvalidInput("Say what to look for: aldus search WORDS")
    with opened() as aldus:
        indexed = aldus.searching.rebuild() if rebuild else 0
        if not words:
            output.report(as_json, {"indexed": indexed}, lambda: [f"Rebuilt the index. Records in it: {indexed}"])
            return
        hits = aldus.search(" ".join(words), limit, type=kind, project=project, first=first, last=last)
        nothing = f"Nothing matches. Try other words{' or fewer filters' if kind or project or first or last else ''}."
        if not (hits or as_json) and (
            meant := aldus.searching.respelled(" ".join(words), type=kind, project=project, first=first, last=last)
        ):
            nothing = f"Nothing matches. Did you mean: {meant}"
        output.report(as_json, hits, lambda: _hit_lines(hits, aldus.voice()) if hits else [nothing])


def _hit_lines(hits: Sequence[Hit], say: Voice) -> Iterator[Line]:
    digits, type_width = max(len(str(hit.id)) for hit in hits), max(width(say(hit.type.value)) for hit in hits)
    indent, size = " " * (digits + type_width + 3 * len(GAP)), output.screen()
    room = size and max(size.columns - len(indent), _NARROWEST_TEXT)
    for hit in hits:
        name, about = say(hit.type.value), _about(hit, say)
        about = cut(about, room // 2) if room else about
        number, padding = Styled(f"{GAP}{hit.id:>{digits}}", "cyan"), " " * (type_width - width(name))
        text = _marked(hit.text, hit.text_matches, room and room - width(about) - len(GAP))
        yield [number, GAP, Styled(name, "dim"), padding, GAP, *text, GAP, Styled(about, "dim")]
        if hit.snippet and (room or hit.snippet.strip("…") not in " ".join(hit.text.split())):
            yield [indent, *_marked(hit.snippet, hit.snippet_matches, room)]


def _about(hit: Hit, say: Voice) -> str:
    facts = [] if hit.state in ("open", "active") else [state(hit.state, say)]
    facts += [say("private")] if hit.private else []
    return visible(" · ".join([*facts, say.day(hit.created_at.date()), *([f"+{hit.project}"] if hit.project else [])]))


def _marked(text: str, matches: Sequence[Span], room: int | None) -> Iterator[Cell]:
    """The text with its matches in colour, cut to `room`."""
    edges = [0, *(edge for span in matches for edge in span), len(text)]
    pieces = [visible(text[start:end]) for start, end in pairwise(edges)]
    shown = cut("".join(pieces), room) if room else "".join(pieces)
    for position, piece in enumerate(pieces):
        yield Styled(shown[: len(piece)], "yellow" if position % 2 else "")
        shown = shown[len(piece) :]
