"""The `tui` command: opening the dashboard on the user's vault."""

from contextlib import suppress
from dataclasses import replace

import typer

from aldus_cli import settings
from aldus_cli.app import Aldus
from aldus_cli.cli import key_reminder, output
from aldus_cli.cli.arguments import family
from aldus_cli.cli.prompts import TerminalPrompts
from aldus_cli.model.errors import AldusError, Refused
from aldus_cli.model.settings import KeyStore

app = family()


def open_dashboard() -> int:
    need_a_screen()
    from aldus_tui.app import run

    loaded, greeting = settings.load(), None
    if Aldus.key_store_in(loaded) is None:
        # Making a vault may ask questions, and what it says should still be there after the dashboard closes.
        prompts = TerminalPrompts()
        Aldus.open(settings=loaded, prompts=prompts).close()
        loaded = replace(loaded, passphrase=loaded.passphrase or prompts.chosen)
        greeting = "Your vault is ready. To keep a way back in, quit and run `aldus key protect`."
    # Before the screen is taken over, a keychain's dialog can be waited for. The dashboard names any failure itself.
    with suppress(AldusError, OSError):
        if Aldus.key_store_in(loaded) == KeyStore.KEYCHAIN:
            loaded = key_reminder.with_key(loaded)
            greeting = key_reminder.before_the_dashboard(loaded) or greeting
    return run(loaded, settings.config_path(), colour=settings.terminal().colour, greeting=greeting)


def need_a_screen() -> None:
    if not output.has_a_screen():
        raise Refused("The dashboard needs a terminal. `aldus today` prints the day.")


@app.command()
def tui() -> None:
    """Open the dashboard, as `aldus` alone does in a terminal.

    \b
    aldus tui
    """
    raise typer.Exit(open_dashboard())
