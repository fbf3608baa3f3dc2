"""move, snooze, wait, block and unblock."""

from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli.app import Aldus
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Ids, IdsAndWhen, Json, Where, family
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import changed
from aldus_cli.cli.references import named, named_and_rest, tell_count, terms_of, when_of
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.times import day_of

if TYPE_CHECKING:
    from aldus_cli.features.commitments.deferrals import Target

app = family()

On = typer.Option("--on", metavar="ID", help="The work that comes first.")


@app.command()
def move(
    words: IdsAndWhen,
    where: Where = None,
    deadline: Annotated[bool, typer.Option("--deadline", help="Move the deadline, and only that.")] = False,
    window: Annotated[bool, typer.Option("--window", help="Move the window, and only that.")] = False,
    series: Annotated[bool, typer.Option("--series", help="Move a repeat's later occurrences too.")] = False,
    as_json: Json = False,
) -> None:
    """Give work another day or time.

    It sets when the work happens. If that lies past the deadline, the deadline moves. A day keeps the time of day.

    \b
    aldus move 41 tomorrow
    aldus move 41 42 friday 3pm
    aldus move dentist friday
    aldus move --where on:today tomorrow
    """
    if deadline and window:
        raise InvalidInput("Give --deadline or --window, not both.")
    with opened() as aldus:
        target: Target | None = "deadline" if deadline else "window" if window else None
        if (terms := terms_of(aldus, where)) is None:
            numbers, when = named_and_rest(aldus, words)
            with aldus.watching_deadlines(*numbers) as risks:
                moved = aldus.deferring.move(*numbers, when=when, target=target, series=series)
        else:
            with aldus.watching_deadlines() as risks:
                moved = aldus.where.move(*terms, when=when_of(words), target=target, series=series)
        output.report(as_json, moved, lambda: changed("Moved", moved, aldus.voice()))
        output.warn(as_json, risks)
        tell_count(where, moved, aldus.voice())


@app.command()
def snooze(words: IdsAndWhen, where: Where = None, as_json: Json = False) -> None:
    """Hide work until a day. `none` wakes it.

    \b
    aldus snooze 41 next monday
    aldus snooze 41 none
    """
    with opened() as aldus:
        if (terms := terms_of(aldus, where)) is None:
            numbers, when = named_and_rest(aldus, words)
            with aldus.watching_deadlines() as risks:
                snoozed = aldus.deferring.snooze(*numbers, until=when)
        else:
            with aldus.watching_deadlines() as risks:
                snoozed = aldus.where.snooze(*terms, until=when_of(words))
        say = aldus.voice()
    output.report(as_json, snoozed, lambda: changed("Snoozed" if snoozed[0].snoozed_until else "Woke", snoozed, say))
    output.warn(as_json, risks)
    tell_count(where, snoozed, say)
    for one in snoozed:
        if one.deadline and one.snoozed_until and day_of(one.deadline) < one.snoozed_until:
            output.notice(
                f"The deadline of {one.id}, {say.due(one.deadline)}, stays. To change it: aldus move {one.id} WHEN"
            )


@app.command()
def wait(
    words: Ids,
    on: Annotated[str, typer.Option("--on", metavar="NAME", help="Whom it waits on.")],
    follow_up: Annotated[
        str | None, typer.Option("--follow-up", "--until", metavar="DAY", help="In a week, unless given.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Let work wait on someone, with a day to follow up.

    \b
    aldus wait 41 --on Dana --follow-up friday
    aldus unblock 41
    """
    with opened() as aldus:
        waiting = aldus.deferring.wait(*named(aldus, words), on=on, follow_up=follow_up)
        output.report(as_json, waiting, lambda: changed("Waiting", waiting, aldus.voice()))


@app.command()
def block(words: Ids, on: Annotated[list[str], On], as_json: Json = False) -> None:
    """Make work wait until other work is done.

    \b
    aldus block 42 --on 41
    """
    with opened() as aldus:
        blocked = aldus.deferring.block(*named(aldus, words), on=_each(aldus, on))
        output.report(as_json, blocked, lambda: changed("Blocked", blocked, aldus.voice()))


@app.command()
def unblock(words: Ids, on: Annotated[list[str] | None, On] = None, as_json: Json = False) -> None:
    """Stop work waiting on other work or on someone.

    \b
    aldus unblock 42
    aldus unblock 42 --on 41
    """
    with opened() as aldus:
        freed = aldus.deferring.unblock(*named(aldus, words, "held"), on=_each(aldus, on or []))
        output.report(as_json, freed, lambda: changed("Unblocked", freed, aldus.voice()))


def _each(aldus: Aldus, given: list[str]) -> list[int]:
    return [number for one in given for number in named(aldus, [one])]
