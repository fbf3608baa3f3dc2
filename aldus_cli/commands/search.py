"""search and semantic."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from aldus_cli.commands import output
from aldus_cli.commands.family import FREE_TEXT, Json, family, opened, option
from aldus_cli.commands.layout import GAP, cut, width
from aldus_cli.commands.output import Cell, Line, Styled
from aldus_cli.core.domain.errors import InvalidInput
from aldus_cli.core.language.voice import Voice
from aldus_cli.core.search import extra
from aldus_cli.core.search.hits import Hit, Span
from aldus_cli.core.search.model_files import Progress
from aldus_cli.core.search.semantic import SemanticStatus
from aldus_cli.wording.text import visible

app, semantic = family(), family()
app.add_typer(semantic, name="semantic")

_NARROWEST_TEXT = 24


@app.command(context_settings=FREE_TEXT)
def search(
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY...", show_default=False)] = None,
    kind: Annotated[str | None, option("--type", "TYPE", "commitment, thought, decision or memory.")] = None,
    project: Annotated[str | None, option("--project", "NAME", "Only in this project.")] = None,
    first: Annotated[str | None, option("--from", "WHEN", "Captured on this day or later.")] = None,
    last: Annotated[str | None, option("--to", "WHEN", "Captured on this day or earlier.")] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Show the best N.")] = 10,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Make the index anew from the records.")] = False,
    as_json: Json = False,
) -> None:
    """Find records by their words and their notes, the best match first.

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
    facts = [] if hit.state in ("open", "active") else [say(hit.state)]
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


@semantic.callback(invoke_without_command=True)
def status(ctx: typer.Context, as_json: Json = False) -> None:
    """Say whether search also goes by meaning; turn that on or off.

    \b
    aldus semantic
    aldus semantic on
    """
    if ctx.invoked_subcommand is None:
        with opened() as aldus:
            _report(as_json, aldus.searching.semantic.status())


@semantic.command()
def on(
    model: Annotated[str | None, option("--model", "NAME", "An ONNX model on Hugging Face, as OWNER/NAME.")] = None,
    folder: Annotated[Path | None, option("--from", "FOLDER", "Read the model here and download nothing.")] = None,
    as_json: Json = False,
) -> None:
    """Download a sentence model and search by meaning too. It runs on this machine.

    \b
    aldus semantic on
    aldus semantic on --from ~/models/multilingual
    """
    with opened() as aldus, _progress_bar() as progress:
        turned = aldus.searching.semantic.turn_on(model, folder=folder, progress=progress)
    _report(as_json, turned)


@semantic.command()
def off(as_json: Json = False) -> None:
    """Search by words alone, and remove the vectors and the downloaded model.

    \b
    aldus semantic off
    """
    with opened() as aldus:
        _report(as_json, aldus.searching.semantic.turn_off())


def _report(as_json: bool, status: SemanticStatus) -> None:
    output.report(as_json, status, lambda: _status_lines(status))


def _status_lines(status: SemanticStatus) -> Iterator[Line]:
    if not status.on:
        yield "Search goes by words alone. To add meaning: aldus semantic on"
        yield from [] if status.installed else [extra.HOW_TO_INSTALL]
        return
    yield f"Search goes by words and meaning, with {status.model} in {status.folder}"
    yield f"{status.vectors} of {status.vectors + status.missing} records have a vector."
    yield from [Styled(f"For now it goes by words alone. {status.problem}", "yellow")] if status.problem else []


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """A bar for each step on a terminal, and a line for each in a log."""
    from rich import console, progress

    steps: dict[str, progress.TaskID] = {}
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
    )
    bars = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)

    def advance(what: str, done: int, total: int) -> None:
        if what not in steps:
            steps[what] = bars.add_task(what)
            if not sys.stderr.isatty():
                output.notice(f"{what}…")
        bars.update(steps[what], completed=done, total=total or None)

    with bars if sys.stderr.isatty() else nullcontext():
        yield advance
