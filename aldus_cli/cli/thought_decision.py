"""thought and decision."""

from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Id, IdOrWords, Ids, Json, SentenceCommand, family, one_id
from aldus_cli.cli.list import list_records
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import changed, grouped
from aldus_cli.cli.references import named, one_named

app = family()
thought, decision = family(), family()
app.add_typer(thought, name="thought")
app.add_typer(decision, name="decision")

Reason = Annotated[str | None, typer.Option(metavar="TEXT", help="Why.")]
When = Annotated[str | None, typer.Option(metavar="WHEN", help="As for `edit`.")]


@thought.callback(invoke_without_command=True)
def thoughts(ctx: typer.Context, as_json: Json = False) -> None:
    """List thoughts; explore, archive or convert one.

    \b
    aldus thought
    aldus thought explore 7 --note "two vendors do this already"
    aldus thought convert 7 --title "Price a per-seat plan" --deadline friday
    """
    if ctx.invoked_subcommand is None:
        list_records(kind="thought", as_json=as_json)


@thought.command()
def explore(
    words: Ids,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="What you found.")] = None,
    as_json: Json = False,
) -> None:
    """Mark thoughts as being looked into.

    \b
    aldus thought explore 7 --note "two vendors do this already"
    """
    with opened() as aldus:
        explored = aldus.thoughts.explore(*named(aldus, words, "thoughts"), note=note)
        output.report(as_json, explored, lambda: changed("Exploring", explored, aldus.voice()))


@thought.command()
def archive(words: Ids, as_json: Json = False) -> None:
    """Put thoughts away. They stay in `list --type thought --all`.

    \b
    aldus thought archive 7 9
    """
    with opened() as aldus:
        archived = aldus.thoughts.archive(*named(aldus, words, "thoughts"))
        output.report(as_json, archived, lambda: changed("Archived", archived, aldus.voice()))


@thought.command()
def convert(
    words: IdOrWords,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="If not the thought's own words.")] = None,
    deadline: When = None,
    window: When = None,
    as_json: Json = False,
) -> None:
    """Turn a thought into a commitment that links back to it.

    \b
    aldus thought convert 7 --title "Price a per-seat plan" --deadline friday
    """
    with opened() as aldus:
        id = one_named(aldus, words, "thoughts")
        made = aldus.thoughts.convert(id, title=title, deadline=deadline, window=window)
        output.report(as_json, made, lambda: changed(f"Made a commitment of thought {id}", [made], aldus.voice()))


@decision.callback(invoke_without_command=True)
def decisions(ctx: typer.Context, as_json: Json = False) -> None:
    """List decisions; replace or withdraw one.

    \b
    aldus decision
    aldus decision supersede 12 Move to Postgres --reason "two writers now"
    """
    if ctx.invoked_subcommand is None:
        list_records(kind="decision", as_json=as_json)


@decision.command(cls=SentenceCommand)
def supersede(
    id: Id,
    words: Annotated[list[str], typer.Argument(metavar="ID|TEXT...", help="The decision that replaces it.")],
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Replace a decision with another, given by its id or in words.

    \b
    aldus decision supersede 12 19
    aldus decision supersede 12 Move to Postgres --reason "two writers now"
    """
    text = " ".join(words)
    with opened() as aldus:
        old = one_named(aldus, id, "decisions")
        both = aldus.decisions.supersede(old, one_id(text) if text.isdigit() else text, reason=reason)
        output.report(as_json, both, lambda: grouped(both, aldus.voice(), lambda d: "By" if d.is_open else "Replaced"))


@decision.command()
def retract(words: Ids, reason: Reason = None, as_json: Json = False) -> None:
    """Take decisions back. They stay in `list --type decision --all`.

    \b
    aldus decision retract 12 --reason "the vendor folded"
    """
    with opened() as aldus:
        retracted = aldus.decisions.retract(*named(aldus, words, "decisions"), reason=reason)
        output.report(as_json, retracted, lambda: changed("Took back", retracted, aldus.voice()))
