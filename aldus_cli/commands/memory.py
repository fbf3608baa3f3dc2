"""memory."""

from typing import Annotated

import typer

from aldus_cli.commands import output
from aldus_cli.commands.family import Ids, Json, family, ids, opened
from aldus_cli.commands.rows import changed, record_table

app, memory = family(), family()
app.add_typer(memory, name="memory")


@memory.callback(invoke_without_command=True)
def memories(
    ctx: typer.Context,
    state: Annotated[
        str | None, typer.Option("--state", metavar="STATE", help="active, candidate, superseded, archived or all.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List memories; confirm, reject or archive one.

    \b
    aldus memory --state candidate
    aldus memory confirm 42
    """
    if ctx.invoked_subcommand is None:
        with opened() as aldus:
            found = aldus.memories.find(state)
            empty = "No memories here. State one: aldus capture I prefer window seats"
            output.report(as_json, found, lambda: record_table(found, aldus.voice()) or [empty])


@memory.command()
def confirm(words: Ids, as_json: Json = False) -> None:
    """Make waiting memories active.

    \b
    aldus memory confirm 42
    """
    with opened() as aldus:
        confirmed = aldus.memories.confirm(*ids(words))
        output.report(as_json, confirmed, lambda: changed("Confirmed", confirmed, aldus.voice()))


@memory.command()
def reject(words: Ids, as_json: Json = False) -> None:
    """Say that memories are wrong.

    \b
    aldus memory reject 42
    """
    with opened() as aldus:
        rejected = aldus.memories.reject(*ids(words))
        output.report(as_json, rejected, lambda: changed("Rejected", rejected, aldus.voice()))


@memory.command()
def archive(words: Ids, as_json: Json = False) -> None:
    """Retire memories that no longer hold.

    \b
    aldus memory archive 42
    """
    with opened() as aldus:
        archived = aldus.memories.archive(*ids(words))
        output.report(as_json, archived, lambda: changed("Archived", archived, aldus.voice()))
