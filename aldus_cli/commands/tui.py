"""tui."""

import sys

import typer

from aldus_cli import settings
from aldus_cli.commands.family import family, opened
from aldus_cli.core.aldus import Aldus
from aldus_cli.core.domain.errors import Refused

app = family()


@app.command()
def tui() -> None:
    """Open the dashboard, as `aldus` alone does in a terminal.

    \b
    aldus tui
    """
    need_a_screen()
    from aldus_tui.launch import run

    loaded, greeting = settings.load(), None
    if Aldus.key_store_in(loaded) is None:
        # Making a vault may ask questions, and what it says should still be there after the dashboard closes.
        opened().close()
        greeting = "Your vault is ready. Keep a way back in: quit, and run `aldus key recovery`."
    raise typer.Exit(run(loaded, settings.config_path(), colour=settings.terminal().colour, greeting=greeting))


def need_a_screen() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty() and settings.terminal().has_cursor):
        raise Refused("The dashboard needs a terminal. `aldus today` prints the day.")
