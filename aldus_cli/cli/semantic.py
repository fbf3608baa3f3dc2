"""semantic."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family, option
from aldus_cli.cli.output import Line, Styled
from aldus_cli.cli.prompts import opened
from aldus_cli.features.search import embedding_model
from aldus_cli.features.search.embedding_model import Progress
from aldus_cli.features.search.semantic import SemanticStatus

app, semantic = family(), family()
app.add_typer(semantic, name="semantic")


@semantic.callback(invoke_without_command=True)
def status(ctx: typer.Context, as_json: Json = False) -> None:
    """Turn search by meaning on or off.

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
        yield from [] if status.installed else [embedding_model.HOW_TO_INSTALL]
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
