"""tui."""

import typer

from aldus_cli.cli.dashboard import open_dashboard
from aldus_cli.cli.family import family

app = family()


@app.command()
def tui() -> None:
    """Open the dashboard, as `aldus` alone does in a terminal.

    \b
    aldus tui
    """
    raise typer.Exit(open_dashboard())
