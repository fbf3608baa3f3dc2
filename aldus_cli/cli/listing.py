"""list."""

import sys
from typing import Annotated

from aldus_cli.cli import output
from aldus_cli.cli.opening import opened
from aldus_cli.cli.output import Line
from aldus_cli.cli.quick import Commands, Flag, Json, Words
from aldus_cli.cli.rows import record_table

commands = Commands()


@commands.add("list", takes="terms")
def list_records(
    terms: Annotated[list[str] | None, Words("[FILTER]...")] = None,
    everything: Annotated[bool, Flag("--all", None, "Also what is snoozed, completed or cancelled.")] = False,
    kind: Annotated[str, Flag("--type", "TYPE", "commitment, thought or decision.")] = "commitment",
    project: Annotated[list[str] | None, Flag("--project", "NAME", "The same as +NAME.")] = None,
    tag: Annotated[list[str] | None, Flag("--tag", "TAG", "The same as tag:TAG.")] = None,
    status: Annotated[list[str] | None, Flag("--status", "STATUS", "The same as status:STATUS.")] = None,
    first: Annotated[str | None, Flag("--from", "WHEN", "The same as from:WHEN.")] = None,
    last: Annotated[str | None, Flag("--to", "WHEN", "The same as to:WHEN.")] = None,
    limit: Annotated[int | None, Flag("--limit", "N", "Show only the first N.")] = None,
    as_json: Json = False,
) -> None:
    """List open commitments, soonest first.

    Filters combine: +project, tag:NAME or '#NAME', status:NAME, from:WHEN, to:WHEN, on:WHEN, due:WHEN (a deadline
    by then), due.before:WHEN, due.after:WHEN, priority:H, and words that the title holds. -NAME leaves out a tag,
    and `or` and brackets work as in Taskwarrior. +work takes in work.atlas.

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
