"""start, stop, done, skip and cancel."""

from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Ids, Json, OptionalIds, Where, family
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import changed, grouped, skip_lines
from aldus_cli.cli.references import named, tell_count, terms_of
from aldus_cli.cli.steps import offer_to_finish
from aldus_cli.cli.timers import At, asking_when_stopped

app = family()

CatchUp = Annotated[
    bool, typer.Option("--catch-up", help="Also pass over a repeat's later deadlines that have gone by.")
]


@app.command()
def start(words: Ids, at: At = None, as_json: Json = False) -> None:
    """Start the timer on commitments, and stop all others.

    \b
    aldus start 41
    aldus start 41 --at 9:30
    """
    with opened() as aldus, asking_when_stopped(aldus, as_json):
        touched = aldus.work.start(*named(aldus, words), at=at)
        output.report(
            as_json,
            touched,
            lambda: grouped(touched, aldus.voice(), lambda c: "Started" if c.started_at else "Stopped"),
        )


@app.command()
def stop(words: OptionalIds = None, at: At = None, as_json: Json = False) -> None:
    """Stop the timer, and keep the time worked.

    \b
    aldus stop
    aldus stop --at "20 minutes ago"
    """
    with opened() as aldus, asking_when_stopped(aldus, as_json):
        stopped = aldus.work.stop(*named(aldus, words or (), "started"), at=at)
        output.report(as_json, stopped, lambda: changed("Stopped", stopped, aldus.voice()))


@app.command()
def done(
    words: OptionalIds = None, where: Where = None, catch_up: CatchUp = False, at: At = None, as_json: Json = False
) -> None:
    """Complete commitments.

    \b
    aldus done 41
    aldus done 41 43-45
    aldus done tax return
    aldus done --where '+house tag:phone'
    """
    with opened() as aldus, asking_when_stopped(aldus, as_json):
        if (terms := terms_of(aldus, where, words or (), "done")) is None:
            closed = aldus.work.done(*named(aldus, words or (), "due"), catch_up=catch_up, at=at)
        else:
            closed = aldus.where.done(*terms, catch_up=catch_up, at=at)
        output.report(
            as_json, closed, lambda: grouped(closed, aldus.voice(), lambda c: "Next" if c.is_open else "Done")
        )
        tell_count(where, [one for one in closed if not one.is_open], aldus.voice())
        offer_to_finish(aldus, closed, as_json=as_json)


@app.command()
def skip(
    words: Ids,
    catch_up: CatchUp = False,
    until: Annotated[
        str | None, typer.Option(metavar="DAY", help="Pause it: skip all that are before this day.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Skip a repeating task this time, or until a day.

    \b
    aldus skip 41
    aldus skip 41 --until "1 september"
    """
    with opened() as aldus:
        closed = aldus.work.skip(*named(aldus, words, "repeating"), catch_up=catch_up, until=until)
        output.report(as_json, closed, lambda: skip_lines(closed, aldus.voice()))


@app.command()
def cancel(words: OptionalIds = None, where: Where = None, as_json: Json = False) -> None:
    """Drop commitments that you will not do. They stay in `list --all`.

    For a repeat this ends the series; `skip` passes over one occurrence.

    \b
    aldus cancel 41
    """
    with opened() as aldus:
        terms = terms_of(aldus, where, words or (), "cancel")
        closed = aldus.work.cancel(*named(aldus, words or ())) if terms is None else aldus.where.cancel(*terms)
        output.report(as_json, closed, lambda: changed("Dropped", closed, aldus.voice()))
        tell_count(where, closed, aldus.voice())
