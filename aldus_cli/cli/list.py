"""list."""

import sys
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import TERMS, Json, family, option
from aldus_cli.cli.output import Line
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import record_table

app = family()


@app.command("list", context_settings=TERMS)
def list_records(
    terms: Annotated[list[str] | None, typer.Argument(metavar="[FILTER]...", show_default=False)] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also what is snoozed, completed or cancelled.")] = False,
    kind: Annotated[
        str, typer.Option("--type", metavar="TYPE", help="commitment, thought or decision.")
    ] = "commitment",
    project: Annotated[list[str] | None, option("--project", "NAME", "The same as +NAME.")] = None,
    tag: Annotated[list[str] | None, option("--tag", "TAG", "The same as tag:TAG.")] = None,
    status: Annotated[list[str] | None, option("--status", "STATUS", "The same as status:STATUS.")] = None,
    first: Annotated[str | None, option("--from", "WHEN", "The same as from:WHEN.")] = None,
    last: Annotated[str | None, option("--to", "WHEN", "The same as to:WHEN.")] = None,
    limit: Annotated[int | None, typer.Option("--limit", metavar="N", help="Show only the first N.", min=1)] = None,
    as_json: Json = False,
) -> None:
    """List open commitments, soonest first.

    Filters combine: +project, tag:NAME or '#NAME', status:NAME, from:WHEN, to:WHEN, on:WHEN, due:WHEN (a deadline
    by then), due.before:WHEN, due.after:WHEN, priority:H, kind:NAME, person:NAME, parent:ID, and words that the title
    holds. -NAME leaves out a tag, and `or` and brackets work as in Taskwarrior. +work takes in work.atlas.

    \b
    aldus list +house tag:phone
    aldus list --from monday --to friday invoice
    aldus list status:completed on:yesterday
    aldus list --type thought
    """
    flags = {"project": project, "tag": tag, "status": status, "from": first and [first], "to": last and [last]}
    filters = [*(terms or ()), *(f"{key}:{value}" for key, values in flags.items() for value in values or ())]
    with opened() as aldus:
        shown, total = aldus.records.first(limit or sys.maxsize, *filters, type=kind, all=everything)
        output.report(as_json, shown, lambda: record_table(shown, aldus.voice()) or [_empty(filters, kind, everything)])
    if len(shown) < total:
        output.notice(f"Left out by --limit: {total - len(shown)} more.")


def _empty(filters: list[str], kind: str, everything: bool) -> Line:
    if not filters:
        return f"No {'' if everything else 'open '}{kind} is here. Add one: aldus capture TEXT"
    return f"Nothing matches. Try fewer filters{'' if everything else ', or add --all'}: aldus list --help"
