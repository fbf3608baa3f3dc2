"""today and now."""

from typing import Annotated

import typer

from aldus_cli.commands import output
from aldus_cli.commands.day_view import day_lines, now_lines
from aldus_cli.commands.family import Json, family, opened

app = family()

Everything = Annotated[bool, typer.Option("--all", help="Leave nothing out, however long it gets.")]


@app.command()
def today(everything: Everything = False, as_json: Json = False) -> None:
    """Show Now, the timeline, risks and unscheduled work.

    \b
    aldus today
    aldus today --json | jq '.risks[].reason'
    """
    with opened() as aldus:
        day = aldus.today()
        output.report(as_json, day, lambda: day_lines(day, aldus.voice(), everything=everything))


@app.command()
def now(as_json: Json = False) -> None:
    """Name the one commitment to do now, and why.

    \b
    aldus now
    """
    with opened() as aldus:
        result = aldus.now()
        output.report(as_json, result, lambda: now_lines(result, aldus.voice()))
