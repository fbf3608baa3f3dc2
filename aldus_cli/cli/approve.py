"""approve, reject, revoke, forget, purge, autonomy and permissions."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Ids, Json, family
from aldus_cli.cli.output import Cell, Line, Styled, table, wrapped
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.references import named
from aldus_cli.features.gate.actions import Action
from aldus_cli.features.gate.trust import LEVELS, Permission
from aldus_cli.wording.approvals import asked_by, stakes, standing, status

app, permissions = family(), family()
app.add_typer(permissions, name="permissions")

Ref = Annotated[str, typer.Argument(metavar="ID", show_default=False)]
Scope = Annotated[str, typer.Argument(metavar="SCOPE", show_default=False)]


@app.command()
def approve(
    ref: Annotated[str | None, typer.Argument(metavar="[ID]", show_default=False)] = None,
    everything: Annotated[bool, typer.Option("--all", help="List recent actions in any status.")] = False,
    as_json: Json = False,
) -> None:
    """List the changes that need your approval, or approve one.

    \b
    aldus approve
    aldus approve 52
    """
    if ref and everything:
        raise typer.BadParameter("--all only lists; approvals are given one at a time")
    with opened() as aldus:
        if ref:
            report_action(aldus.gate.approve(ref), as_json)
            return
        found = aldus.gate.recent() if everything else aldus.gate.waiting()
    empty = "Nothing needs your approval. See what was done: aldus approve --all"
    output.report(as_json, found, lambda: [line for action in found for line in _lines(action)] or [empty])


@app.command()
def reject(ref: Ref, as_json: Json = False) -> None:
    """Refuse a change that needs your approval. This is final.

    \b
    aldus reject 52
    """
    with opened() as aldus:
        report_action(aldus.gate.reject(ref), as_json)


@app.command()
def revoke(ref: Ref, as_json: Json = False) -> None:
    """Take back a proposed or automatic change. This is final.

    \b
    aldus revoke 52
    aldus revoke a7
    """
    with opened() as aldus:
        report_action(aldus.gate.revoke(ref), as_json)


@app.command()
def forget(words: Ids, as_json: Json = False) -> None:
    """Erase records and their words for good.

    It shows what would go, and then waits for two approvals. `undo` cannot bring them back.

    \b
    aldus forget 41
    """
    with opened() as aldus:
        report_action(aldus.gate.forget(*named(aldus, words, "any")), as_json)


@app.command()
def purge(as_json: Json = False) -> None:
    """Erase everything for good, after two approvals.

    \b
    aldus purge
    """
    with opened() as aldus:
        report_action(aldus.gate.purge(), as_json)


@app.command()
def autonomy(
    ceiling: Annotated[
        int | None, typer.Option(min=1, max=max(LEVELS), metavar="LEVEL", help="The most to allow.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show or limit what may be done without asking you.

    \b
    aldus autonomy
    aldus autonomy --ceiling 3
    """
    with opened() as aldus:
        found = aldus.trust.set_ceiling(ceiling) if ceiling else aldus.trust.autonomy()
    output.report(as_json, found, lambda: (line for sentence in standing(found) for line in wrapped(sentence)))


@permissions.callback(invoke_without_command=True)
def list_permissions(ctx: typer.Context, as_json: Json = False) -> None:
    """Choose what Aldus, models and assistants may use.

    \b
    aldus permissions
    aldus permissions grant memory.read
    """
    if ctx.invoked_subcommand is None:
        with opened() as aldus:
            _report_scopes(aldus.trust.permissions(), as_json)


@permissions.command()
def grant(scope: Scope, as_json: Json = False) -> None:
    """Grant a permission.

    \b
    aldus permissions grant memory.read
    """
    with opened() as aldus:
        _report_scopes(aldus.trust.grant(scope), as_json)


@permissions.command("revoke")
def revoke_scope(scope: Scope, as_json: Json = False) -> None:
    """Take a permission away.

    \b
    aldus permissions revoke calendar.read
    """
    with opened() as aldus:
        _report_scopes(aldus.trust.grant(scope, granted=False), as_json)


def report_action(action: Action, as_json: bool) -> None:
    output.report(as_json, action, lambda: _lines(action))


def _lines(action: Action) -> Iterator[Line]:
    yield from table(
        [[Styled(action.ref, "cyan"), action.summary, Styled(f"{stakes(action)} · {status(action)}", "dim")]],
        1,
        whole=True,
    )
    indent = " " * (len(action.ref) + 4)
    for text in filter(None, [asked_by(action), action.error]):
        yield from wrapped(text, indent)
    for change in action.changes:
        yield from wrapped(change, f"{indent}  ", f"{indent}- ")
    if action.status == "waiting":
        left = action.approvals_needed - action.approvals
        times = "twice" if left > 1 else "once more" if action.approvals else "once"
        yield Styled(f"{indent}Run `aldus approve {action.ref}` {times}, or `aldus reject {action.ref}`.", "yellow")


def _report_scopes(found: Sequence[Permission], as_json: bool) -> None:
    rows: list[list[Cell]] = [
        [Styled("yes", "green") if p.granted else "no", p.scope, Styled(p.allows, "dim")] for p in found
    ]
    output.report(as_json, found, lambda: table(rows, main=1, whole=True))
