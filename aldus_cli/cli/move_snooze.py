"""move, snooze, wait, block and unblock."""

import re
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Ids, Json, family, ids
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import changed
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.times import MONTHS, day_of

app = family()

IdsAndWhen = Annotated[list[str], typer.Argument(metavar="ID... WHEN", show_default=False)]
On = typer.Option("--on", metavar="ID", help="The work that comes first.")


@app.command()
def move(
    words: IdsAndWhen,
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
    aldus move 41 today
    """
    numbers, when = _ids_and_when(words)
    if deadline and window:
        raise InvalidInput("Give --deadline or --window, not both.")
    with opened() as aldus:
        moved = aldus.deferring.move(
            *numbers, when=when, target="deadline" if deadline else "window" if window else None, series=series
        )
        output.report(as_json, moved, lambda: changed("Moved", moved, aldus.voice()))


@app.command()
def snooze(words: IdsAndWhen, as_json: Json = False) -> None:
    """Hide work until a day. `none` wakes it.

    \b
    aldus snooze 41 next monday
    aldus snooze 41 none
    """
    numbers, when = _ids_and_when(words)
    with opened() as aldus:
        snoozed, say = aldus.deferring.snooze(*numbers, until=when), aldus.voice()
    output.report(as_json, snoozed, lambda: changed("Snoozed" if snoozed[0].snoozed_until else "Woke", snoozed, say))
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
        waiting = aldus.deferring.wait(*ids(words), on=on, follow_up=follow_up)
        output.report(as_json, waiting, lambda: changed("Waiting", waiting, aldus.voice()))


@app.command()
def block(words: Ids, on: Annotated[list[str], On], as_json: Json = False) -> None:
    """Make work wait until other work is done.

    \b
    aldus block 42 --on 41
    """
    with opened() as aldus:
        blocked = aldus.deferring.block(*ids(words), on=ids(on))
        output.report(as_json, blocked, lambda: changed("Blocked", blocked, aldus.voice()))


@app.command()
def unblock(words: Ids, on: Annotated[list[str] | None, On] = None, as_json: Json = False) -> None:
    """Stop work waiting on other work or on someone.

    \b
    aldus unblock 42
    aldus unblock 42 --on 41
    """
    with opened() as aldus:
        freed = aldus.deferring.unblock(*ids(words), on=ids(on or ()))
        output.report(as_json, freed, lambda: changed("Unblocked", freed, aldus.voice()))


def _ids_and_when(words: list[str]) -> tuple[list[int], str]:
    """In "4 15 march" and "4 3 pm" the last number belongs to the time, and in "4 15 friday" it is an id."""
    count = 1
    while (
        count < len(words) - 1
        and re.fullmatch(r"[0-9,]+(-[0-9]+)?", words[count])
        and not _takes_a_number(words[count + 1])
    ):
        count += 1
    if len(words) < 2:
        raise InvalidInput("Give an id and then a time, such as: 41 friday 3pm")
    return ids(words[:count]), " ".join(words[count:])


def _takes_a_number(word: str) -> bool:
    is_month = any(word.lower().startswith(month[:3]) for month in MONTHS)
    units = "am pm a.m. p.m. o'clock of min mins minute hour day week month year working business".split()
    return is_month or word.lower() in units or word.lower().removesuffix("s") in units
