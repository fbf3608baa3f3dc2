"""doctor."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.output import Line, Styled, wrapped
from aldus_cli.cli.prompts import TerminalPrompts

if TYPE_CHECKING:
    from aldus_cli.features.doctor import Check

app = family()

_STYLES = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": "dim"}
_INDENT = " " * 21


@app.command()
def doctor(
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Make the index, plan and cached events anew.")] = False,
    as_json: Json = False,
) -> None:
    """Check the vault and what it needs, and name each fix.

    Warnings alone exit 0.

    \b
    aldus doctor
    aldus doctor --rebuild
    """
    from aldus_cli.app import Aldus
    from aldus_cli.features.doctor import exit_code

    found = Aldus.installation(prompts=TerminalPrompts()).doctor(rebuild=rebuild)
    output.report(as_json, found, lambda: (line for check in found for line in _lines(check)))
    raise typer.Exit(exit_code(found))


def _lines(check: Check) -> Iterator[Line]:
    first, *rest = wrapped(check.detail, _INDENT)
    yield [Styled(f"{check.status:<9}", _STYLES[check.status]), f"{check.name:<12}", first.lstrip()]
    yield from rest
    if check.fix:
        # Not wrapped, so that it can be pasted.
        yield f"{_INDENT}Fix: {check.fix}"
