"""away."""

from collections.abc import Iterator
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family, option
from aldus_cli.cli.output import Cell, Line, Styled, table, wrapped
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import changed, record_table
from aldus_cli.features.away import TimeOff
from aldus_cli.model.errors import InvalidInput
from aldus_cli.text.voice import Voice

app = family()

_MOST_EVENTS = 10


@app.command()
def away(
    words: Annotated[list[str] | None, typer.Argument(metavar="[WHEN]...", show_default=False)] = None,
    title: Annotated[str | None, option("--title", "TEXT", "What it is, such as Berlin.")] = None,
    zone: Annotated[str | None, option("--zone", "ZONE", "The time zone of a trip.")] = None,
    back: Annotated[
        bool, typer.Option("--back", help="End it early: now, or with WHEN as the first day back.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Take days or hours off, or list those that are coming.

    No work is planned in that time, and work routines pause. `aldus cancel ID` calls it off.

    \b
    aldus away friday
    aldus away 3 to 7 august --title Tokyo --zone Asia/Tokyo
    aldus away every wednesday 1pm to 5pm
    aldus away --back
    """
    when = " ".join(words or ())
    if (title is not None or zone) and (back or not when):
        raise InvalidInput("--title and --zone are for new time away: aldus away WHEN. `aldus edit` changes one.")
    with opened() as aldus:
        say = aldus.voice()
        if back:
            ended = aldus.away.back(when or None)
            output.report(as_json, ended, lambda: changed(say("Cut short"), [ended], say))
        elif when:
            taken = aldus.away.add(when, title, zone)
            output.report(as_json, taken, lambda: _lines(taken, say))
        else:
            found, empty = aldus.away.find(), say("No time away is coming. Take some: aldus away WHEN")
            output.report(as_json, found, lambda: record_table(found, say) or [empty])


def _lines(taken: TimeOff, say: Voice) -> Iterator[Line]:
    yield from changed(say("Taken off"), [taken.away], say)
    for heading, found in (
        (say("Due in that time"), taken.deadlines),
        (say("Set for that time"), taken.appointments),
        (say("Paused"), taken.paused),
    ):
        yield from changed(heading, found, say) if found else ()
    if taken.events:
        rows: list[list[Cell]] = [
            [event.title or say("(no title)"), Styled(say.window(event.start, event.end), "dim")]
            for event in taken.events[:_MOST_EVENTS]
        ]
        yield from (say("In your calendar"), *table(rows, main=0))
    if (more := len(taken.events) - _MOST_EVENTS) > 0:
        yield Styled(say("  and {n} more", n=more), "dim")
    yield from (Styled(piece, "yellow") for note in taken.notes for piece in wrapped(note))
    if taken.deadlines or taken.appointments:
        yield Styled(say("Nothing was moved. To move one: aldus move ID WHEN"), "dim")
