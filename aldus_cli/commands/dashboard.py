"""Opening the dashboard on the user's vault."""

from dataclasses import replace

from aldus_cli import settings
from aldus_cli.commands import output
from aldus_cli.core.aldus import Aldus
from aldus_cli.core.domain.errors import Refused


def open_dashboard() -> int:
    need_a_screen()
    from aldus_tui.launch import run

    loaded, greeting = settings.load(), None
    if Aldus.key_store_in(loaded) is None:
        from aldus_cli.commands.prompts import TerminalPrompts

        # Making a vault may ask questions, and what it says should still be there after the dashboard closes.
        prompts = TerminalPrompts()
        Aldus.open(settings=loaded, prompts=prompts).close()
        loaded = replace(loaded, passphrase=loaded.passphrase or prompts.chosen)
        greeting = "Your vault is ready. To keep a way back in, quit and run `aldus key recovery`."
    return run(loaded, settings.config_path(), colour=settings.terminal().colour, greeting=greeting)


def need_a_screen() -> None:
    if not output.has_a_screen():
        raise Refused("The dashboard needs a terminal. `aldus today` prints the day.")
