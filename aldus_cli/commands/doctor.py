"""doctor."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli import settings
from aldus_cli.commands import output
from aldus_cli.commands.family import Json, family
from aldus_cli.commands.layout import wrapped
from aldus_cli.commands.output import Line, Styled
from aldus_cli.commands.prompts import TerminalPrompts
from aldus_cli.core.domain.errors import AldusError
from aldus_cli.core.domain.settings import Settings

if TYPE_CHECKING:
    from aldus_cli.core.care.checks import Check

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
    from aldus_cli.core.automation.cron import Cron
    from aldus_cli.core.care.doctor import examine, exit_code

    loaded, config_error = _settings()
    found = examine(loaded, TerminalPrompts(), Cron(loaded).status(), config_error, rebuild=rebuild)
    output.report(as_json, found, lambda: (line for check in found for line in _lines(check)))
    raise typer.Exit(exit_code(found))


def _settings() -> tuple[Settings, AldusError | None]:
    try:
        return settings.load(), None
    except AldusError as error:
        return settings.load(with_config=False), error


def _lines(check: Check) -> Iterator[Line]:
    first, *rest = wrapped(check.detail, _INDENT)
    yield [Styled(f"{check.status:<9}", _STYLES[check.status]), f"{check.name:<12}", first.lstrip()]
    yield from rest
    if check.fix:
        # Not wrapped, so that it can be pasted.
        yield f"{_INDENT}Fix: {check.fix}"
