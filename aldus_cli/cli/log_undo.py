"""log, undo and redo."""

from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family, one_id
from aldus_cli.cli.output import wrapped
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import changeset_table
from aldus_cli.cli.references import one_named

app = family()


@app.command()
def log(
    words: Annotated[list[str] | None, typer.Argument(metavar="[ID]", help="Only what touched this record.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=10**9, metavar="N", help="How many.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="Back to the first change.")] = False,
    as_json: Json = False,
) -> None:
    """Show what was changed and by whom, newest first.

    \b
    aldus log
    aldus log 41
    """
    with opened() as aldus:
        record = one_named(aldus, words, "any") if words else None
        entries = aldus.history.log(record, limit=None if everything else limit)
        empty = "Nothing has happened yet. Add something: aldus capture TEXT"
        output.report(as_json, entries, lambda: changeset_table(entries, aldus.voice()) or [empty])


@app.command()
def undo(
    number: Annotated[str | None, typer.Argument(metavar="[CHANGE]", help="A number from `aldus log`.")] = None,
    as_json: Json = False,
) -> None:
    """Take back your last command, whole. Run it again to go further back.

    \b
    aldus undo
    aldus undo 17
    """
    with opened() as aldus:
        entry = aldus.history.undo(one_id(number) if number else None)
    output.report(as_json, entry, lambda: wrapped(f"{entry.summary}."))


@app.command()
def redo(as_json: Json = False) -> None:
    """Put back what `undo` last took back.

    \b
    aldus redo
    """
    with opened() as aldus:
        entry = aldus.history.redo()
    output.report(as_json, entry, lambda: wrapped(f"{entry.summary}."))
