"""review: a look back, and then a key for each thing that is left over."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli.cli import output, prompts
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.output import Cell, Line, Styled, table
from aldus_cli.cli.record_lines import changed, grouped, number, record_table, skip_lines
from aldus_cli.features.planner.review import Review, Spent
from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.records import Commitment
from aldus_cli.text.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.app import Aldus

app = family()

_SHOWN = 15
_LEAVE, _QUIT = ("l", " ", "\r", "\n"), ("q", "\x1b")


@app.command()
def review(
    when: Annotated[
        list[str] | None, typer.Argument(metavar="[PERIOD]", help="A day or a week. This week, unless given.")
    ] = None,
    no_ask: Annotated[bool, typer.Option("--no-ask", help="Only print the review, even in a terminal.")] = False,
    as_json: Json = False,
) -> None:
    """Look back at a day or a week, and settle what is left over.

    \b
    aldus review
    aldus review today
    aldus review last week
    """
    with prompts.opened() as aldus:
        result, say = aldus.planner.review(" ".join(when or ["this week"])), aldus.voice()
        asks = bool(result.leftovers) and not (as_json or no_ask) and prompts.may_interrupt()
        output.report(as_json, result, lambda: _lines(result, say, asks=asks))
        if asks:
            _go_through(aldus, result.leftovers)


def _lines(result: Review, say: Voice, *, asks: bool) -> Iterator[Line]:
    yield Styled(say.window(result.first, result.last), "bold")
    left = {one.id for one in result.leftovers}
    yield from _group(say("Done"), result.done, say)
    if result.time:
        yield from ("", Styled(_against_the_plan(result, say), "bold"))
        yield from table([_time_row(one, say) for one in result.time[:_SHOWN]], main=1)
        yield from _more(len(result.time), say)
    if any(one.project for one in result.projects):
        yield from ("", Styled(say("Time by project"), "bold"))
        rows: list[list[Cell]] = [
            [say.minutes(p.minutes), p.project or say("no project"), Styled(say("{n} done", n=p.completed), "dim")]
            for p in result.projects
        ]
        yield from table(rows, main=1)
    yield from _group(say("Put off"), [one for one in result.slipped if one.id not in left], say)
    yield from _group(say("Stale"), [one for one in result.stale if one.id not in left], say)
    yield from _group(say("Waiting"), result.waiting, say)
    yield from _group(say("Left over"), result.leftovers, say)
    if result.leftovers and not asks:
        yield from ("", Styled(say("To settle one:"), "dim"), *_commands(result.leftovers[0]))
    if not any((result.done, result.time, result.slipped, result.stale, result.waiting, result.leftovers)):
        yield say("Nothing was done, put off or timed. See the day: aldus today")


def _group(title: str, commitments: Sequence[Commitment], say: Voice) -> Iterator[Line]:
    if commitments:
        yield from ("", Styled(f"{title}: {len(commitments)}", "bold"))
        yield from record_table(commitments, say)


def _more(count: int, say: Voice) -> Iterator[Line]:
    if count > _SHOWN:
        yield Styled(say("  and {n} shorter ones", n=count - _SHOWN), "dim")


def _against_the_plan(result: Review, say: Voice) -> str:
    planned, worked = say.minutes(result.planned_minutes), say.minutes(result.worked_minutes)
    if not result.planned_minutes:
        return say("Time: {worked} timed", worked=worked)
    if not result.worked_minutes:
        return say("Time: {planned} planned, and none timed", planned=planned)
    return say("Time: {planned} planned, {worked} timed", planned=planned, worked=worked)


def _time_row(one: Spent, say: Voice) -> list[Cell]:
    planned, worked = say.minutes(one.planned_minutes), say.minutes(one.worked_minutes)
    if one.worked_minutes:
        went = say("{worked} timed", worked=worked)
    else:
        went = say("done") if one.commitment.status == "completed" else say("not timed")
    plan = say("{planned} planned", planned=planned) if one.planned_minutes else say("not planned")
    return [number(one.commitment), one.commitment.text, Styled(plan, "dim"), went]


def _commands(one: Commitment) -> Iterator[Line]:
    for words in (["done"], ["move", "tomorrow"], ["move", "next", "week"], ["skip" if one.rule else "cancel"]):
        yield Styled(f"  {shlex.join(['aldus', words[0], str(one.id), *words[1:]])}", "dim")


def _go_through(aldus: "Aldus", leftovers: Sequence[Commitment]) -> None:
    """Each choice is a command of its own, so no lock is held while the user thinks, and `undo` takes back one."""
    say, at = aldus.voice(), 0
    made: list[tuple[int, int]] = []  # the place and the changeset of each choice
    keys = say("d done · t tomorrow · n next week · p pick a day · x drop · l leave · u undo · q quit")
    output.show(["", *(Styled(line, "dim") for line in output.wrapped(keys))])
    while at < len(leftovers):
        found = aldus.records.get_many([leftovers[at].id or 0])
        if not (found and isinstance(one := found[0], Commitment) and one.is_open):
            at += 1  # a step that closed with its whole
            continue
        output.show(["", Styled(f"{at + 1}/{len(leftovers)}", "bold"), *record_table([one], say, whole=True)])
        try:
            if (key := _key()) in _QUIT:
                break
            if key == "u" and made:
                at, changeset = made.pop()
                aldus.history.undo(changeset)
                output.show([say("Taken back.")])
            elif key in _LEAVE:
                at += 1
            elif lines := _carry_out(aldus, one, key):
                output.show(lines)
                made += [(at, entry.id) for entry in aldus.history.log(one.id, limit=1)]
                at += 1
            else:
                output.show(Styled(line, "dim") for line in output.wrapped(keys))
        except (EOFError, KeyboardInterrupt):
            break
        except (InvalidInput, NotFound, Refused) as error:
            output.notice(str(error))
    if made:
        output.show(
            ["", say("Settled {n} of {all}. To take back the last: aldus undo", n=len(made), all=len(leftovers))]
        )


def _key() -> str:
    sys.stdout.flush()
    return typer.getchar().lower()


def _carry_out(aldus: "Aldus", one: Commitment, key: str) -> list[Line]:
    """Nothing for a key that means nothing. Dropping an occurrence leaves its repeat be."""
    say, id = aldus.voice(), one.id or 0
    if key == "d":
        return list(grouped(aldus.work.done(id), say, lambda each: "Next" if each.is_open else "Done"))
    if key == "x":
        return (
            list(skip_lines(aldus.work.skip(id), say)) if one.rule else changed("Cancelled", aldus.work.cancel(id), say)
        )
    when = prompts.ask(say("Which day?")) if key == "p" else {"t": "tomorrow", "n": "next week"}.get(key)
    return changed("Moved", aldus.deferring.move(id, when=when), say) if when else []
