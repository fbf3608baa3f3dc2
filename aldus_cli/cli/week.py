"""week, streams and habits."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Everything, Json, family
from aldus_cli.cli.output import Line, Styled, table
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import record_table
from aldus_cli.cli.week_lines import week_lines
from aldus_cli.features.planner.habits import Habits
from aldus_cli.features.planner.review import Stream
from aldus_cli.text.voice import Voice

app = family()


@app.command()
def week(
    when: Annotated[list[str] | None, typer.Argument(metavar="[WHEN]...", help="From today, unless given.")] = None,
    days: Annotated[int, typer.Option(min=1, max=62, metavar="N", help="How many days.")] = 7,
    everything: Everything = False,
    as_json: Json = False,
) -> None:
    """Show what is on each day of a week, and how full it is.

    \b
    aldus week
    aldus week next week
    aldus week --days 14
    """
    with opened() as aldus:
        result = aldus.planner.week(days, " ".join(when) if when else None)
        output.report(as_json, result, lambda: week_lines(result, aldus.voice(), everything=everything))


@app.command()
def streams(as_json: Json = False) -> None:
    """Group open work by project and topic.

    \b
    aldus streams
    """
    with opened() as aldus:
        found = aldus.planner.streams()
        empty = "Nothing is open. Add something: aldus capture TEXT"
        output.report(as_json, found, lambda: list(_stream_lines(found, aldus.voice()))[1:] or [empty])


@app.command()
def habits(
    reset: Annotated[bool, typer.Option("--reset", help="Start learning afresh.")] = False, as_json: Json = False
) -> None:
    """Show or reset what Aldus learned about how you work.

    \b
    aldus habits
    aldus habits --reset
    """
    with opened() as aldus:
        if reset:
            aldus.planner.reset_habits()
        learned = aldus.planner.habits()
        output.report(as_json, learned, lambda: _habit_lines(learned, aldus.voice()))


def _stream_lines(found: Sequence[Stream], say: Voice) -> Iterator[Line]:
    for stream in found:
        yield from ("", Styled(" › ".join(filter(None, [stream.project, stream.topic])) or "Other", "bold"))
        yield from record_table(stream.commitments, say)


def _habit_lines(learned: Habits, say: Voice) -> Iterator[Line]:
    if not learned.samples:
        yield "Nothing is learned yet. It comes from what you take up: aldus start ID, aldus done ID"
        return
    yield f"From {learned.samples} commitments that you took up since {say.day(learned.since.date())}"
    for title, counts in (("Projects", learned.projects), ("Sizes", learned.sizes), ("Hours", learned.hours)):
        if counts:
            yield from ("", Styled(title, "bold"))
            yield from table([[str(count), name] for name, count in counts.items()], main=1)
