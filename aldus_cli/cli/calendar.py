"""calendar."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from aldus_cli.app import Aldus
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family, option
from aldus_cli.cli.output import Cell, Line, Styled, table, wrapped
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import LABEL_WIDTH
from aldus_cli.cli.text_input import text_from
from aldus_cli.features.calendars.calendars import Calendar
from aldus_cli.features.calendars.results import Event
from aldus_cli.model.errors import Ambiguous, NotFound
from aldus_cli.model.text import excerpt
from aldus_cli.text.voice import Voice
from aldus_cli.wording.events import in_full, in_short, when

app, calendar = family(), family()
app.add_typer(calendar, name="calendar")

_NONE_YET = "No calendars yet. Add one: aldus calendar add FILE, FOLDER or URL"


@calendar.callback(invoke_without_command=True)
def calendars(ctx: typer.Context, as_json: Json = False) -> None:
    """Add, list and refresh calendars, and show events.

    \b
    aldus calendar add ~/work.ics
    aldus calendar events --from today --to friday
    """
    if ctx.invoked_subcommand is None:
        list_calendars(as_json)


@calendar.command()
def add(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="An .ics file, a folder, a feed, or - for stdin.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="If not the calendar's own.")] = None,
    me: Annotated[
        list[str] | None, typer.Option("--me", metavar="EMAIL", help="Yours, to know what you declined.")
    ] = None,
    all_day_busy: Annotated[
        bool | None,
        typer.Option("--all-day-busy/--all-day-free", help="Whether all-day events block the day. Out of office does."),
    ] = None,
    encoding: Annotated[str | None, option("--encoding", "NAME", "Such as cp1251. It is detected.")] = None,
    as_json: Json = False,
) -> None:
    """Plan around a calendar. It is only ever read.

    A feed's address is a secret: give it on stdin to keep it out of your shell's history. To change a calendar's
    options, add it again by its source or its name; `--me none` clears your addresses, and `--encoding none` has
    it detected again.

    \b
    aldus calendar add ~/.calendars/work --me ada@example.com
    pbpaste | aldus calendar add - --name Work
    aldus calendar add Work --all-day-busy
    """
    with opened() as aldus:
        before = len(aldus.calendars.find())
        added = aldus.calendars.add(
            text_from([source]), name=name, me=me or (), all_day_busy=all_day_busy, encoding=encoding
        )
        verb = "Added" if len(aldus.calendars.find()) > before else "Changed"
        output.report(as_json, added, lambda: [verb, *_lines([added], aldus, skipped=False)])
    if added.encoding and not encoding:
        output.notice("If its titles look wrong, add it again and name the right encoding with --encoding.")
    _name_skipped([added])


@calendar.command("list")
def list_calendars(as_json: Json = False) -> None:
    """List calendars, with the age of each copy.

    \b
    aldus calendar list
    """
    with opened() as aldus:
        found = aldus.calendars.find()
        output.report(as_json, found, lambda: list(_lines(found, aldus, skipped=True)) or [_NONE_YET])


@calendar.command()
def remove(name: Annotated[str, typer.Argument(metavar="NAME")], as_json: Json = False) -> None:
    """Stop planning around a calendar.

    \b
    aldus calendar remove Work
    """
    with opened() as aldus:
        removed = aldus.calendars.remove(name)
    output.report(as_json, removed, lambda: [f"Removed {removed.name}; `aldus undo` takes it back"])


@calendar.command()
def refresh(name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None, as_json: Json = False) -> None:
    """Fetch calendars again. One that fails keeps its last good copy.

    \b
    aldus calendar refresh
    """
    with opened() as aldus:
        found = aldus.calendars.refresh(name)
        output.report(as_json, found, lambda: list(_lines(found, aldus, skipped=False)) or [_NONE_YET])
    _name_skipped(found)
    if failed := [one.name for one in found if one.error]:
        output.notice(f"aldus: Could not refresh {', '.join(failed)}. The last good copy stays in use.")
        raise typer.Exit(1)


@calendar.command()
def events(
    first: Annotated[str, typer.Option("--from", metavar="DAY", help="The first day, or a period.")] = "today",
    last: Annotated[str | None, typer.Option("--to", metavar="DAY", help="The last day, included.")] = None,
    as_json: Json = False,
) -> None:
    """List events from the stored copies.

    \b
    aldus calendar events --from "next week"
    aldus calendar events --from 2026-03-11 --to 2026-03-13
    """
    with opened() as aldus:
        found, say = aldus.calendars.events(first, last), aldus.voice()
    output.report(
        as_json,
        found,
        lambda: list(_event_table(found, say)) or ["No events then. See: aldus calendar list"],
    )


@calendar.command()
def show(words: Annotated[list[str], typer.Argument(metavar="WORDS...")], as_json: Json = False) -> None:
    """Show the next event with these words in its title: its place, link, attendees and description.

    \b
    aldus calendar show design review
    """
    text = " ".join(words)
    with opened() as aldus:
        if not (found := aldus.calendars.named(text)):
            raise NotFound(f"No event matches “{excerpt(text)}”. `aldus calendar events` lists them.")
        show_event(text, found, aldus.voice(), as_json)


def show_event(words: str, found: Sequence[Event], say: Voice, as_json: bool) -> None:
    if len(found) > 1:
        output.notice(f"aldus: “{excerpt(words)}” matches {len(found)} events. Give more words.")
        for event in found[: Ambiguous.SHOWN]:
            output.notice(f"  {when(event, say)}  {event.title}")
        raise typer.Exit(1)
    output.report(as_json, {"type": "event", **found[0].to_dict()}, lambda: _event_lines(found[0], say))


def _event_table(found: Sequence[Event], say: Voice) -> Iterator[Line]:
    rows: list[list[Cell]] = [
        [
            "",
            when(one, say),
            one.title or say("(no title)"),
            Styled(f"{one.calendar}{' · free' * (not one.busy)}", "dim"),
        ]
        for one in found
    ]
    for event, row in zip(found, table(rows, 2), strict=True):
        yield row
        if details := in_short(event):
            yield Styled(f"    {details}", "dim")


def _event_lines(event: Event, say: Voice) -> Iterator[Line]:
    yield Styled("Event", "cyan")
    yield from (Styled(line, "bold") for line in wrapped(event.title))
    yield ""
    for label, value in in_full(event, say):
        lead = f"{label:<{LABEL_WIDTH}}"
        # A link that is broken over lines cannot be clicked.
        yield from [lead + value] if label == "Link" else wrapped(value, " " * LABEL_WIDTH, lead)
    if event.description:
        yield from ("", *wrapped(event.description))


def _lines(found: Sequence[Calendar], aldus: Aldus, *, skipped: bool) -> Iterator[Line]:
    for one in found:
        facts = [one.source, f"copy from {aldus.voice().ago(aldus.time() - one.refreshed_at)}", *one.me]
        facts += ["all-day events block"] * one.all_day_busy + [f"read as {one.encoding}"] * bool(one.encoding)
        yield from table([["", Styled(one.name, "bold"), Styled(" · ".join(facts), "dim")]], 1, whole=True)
        for problem in filter(None, (one.error, *(one.skipped if skipped else ()))):
            yield from (Styled(line, "yellow") for line in wrapped(problem, "    "))


def _name_skipped(found: Sequence[Calendar]) -> None:
    for one in found:
        for sentence in one.skipped:
            output.notice(f"{one.name}: {sentence}")
