"""place and unplace."""

from collections.abc import Iterator
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import IdOrWords, Json, family, option
from aldus_cli.cli.output import Cell, Line, Styled, table, wrapped
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import number
from aldus_cli.cli.references import named_and_rest, one_named
from aldus_cli.features.commitments.pins import Unplaced
from aldus_cli.features.planner.pins import Placed
from aldus_cli.model.errors import InvalidInput
from aldus_cli.text.voice import Voice
from aldus_cli.wording.steps import titled

app = family()


@app.command()
def place(
    words: Annotated[list[str], typer.Argument(metavar="ID WHEN", show_default=False)],
    minutes: Annotated[str | None, option("--minutes", "LENGTH", "What is left, up to 2h, unless given.")] = None,
    as_json: Json = False,
) -> None:
    """Pin one block of a task, and plan the rest round it.

    With a day or a part of one, the block takes the first free time in it.

    \b
    aldus place 41 2pm
    aldus place 41 friday 9am --minutes 90
    aldus place hiring plan tomorrow afternoon
    """
    with opened() as aldus:
        numbers, when = named_and_rest(aldus, words)
        if len(numbers) > 1:
            raise InvalidInput("This takes one id at a time.")
        placed = aldus.pins.place(numbers[0], when, minutes)
        output.report(as_json, placed, lambda: _placed_lines(placed, aldus.voice()))


@app.command()
def unplace(
    words: IdOrWords,
    on: Annotated[str | None, option("--on", "WHEN", "Only the blocks on that day, or at that time.")] = None,
    as_json: Json = False,
) -> None:
    """Give a task's pinned blocks back to the planner.

    \b
    aldus unplace 41
    aldus unplace 41 --on friday
    """
    with opened() as aldus:
        freed = aldus.pins.unplace(one_named(aldus, words), on)
        output.report(as_json, freed, lambda: _unplaced_lines(freed, aldus.voice()))


def _placed_lines(placed: Placed, say: Voice) -> Iterator[Line]:
    one = placed.commitment
    yield say("Placed")
    yield from table([[number(one), titled(one), Styled(say.window(placed.start, placed.end), "dim")]], 1, whole=True)
    yield from (Styled(piece, "yellow") for note in placed.notes for piece in wrapped(note))
    for pin in placed.replaced:
        yield Styled(say("{id} is no longer placed at {when}.", id=one.id, when=say.window(pin.start, pin.end)), "dim")
    if placed.left_minutes:
        yield Styled(say("Aldus plans the other {time}.", time=say.minutes(placed.left_minutes)), "dim")


def _unplaced_lines(freed: Unplaced, say: Voice) -> list[Line]:
    one = freed.commitment
    rows: list[list[Cell]] = [
        [number(one), titled(one), Styled(say.window(pin.start, pin.end), "dim")] for pin in freed.removed
    ]
    return [say("Unplaced"), *table(rows, 1, whole=True)]
