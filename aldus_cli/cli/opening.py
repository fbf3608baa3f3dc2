"""The open vault, as a command gets it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from aldus_cli import settings
from aldus_cli.cli.prompts import Notices, TerminalPrompts

if TYPE_CHECKING:
    from aldus_cli.app import Aldus

known_key: bytes | None = None  # if this process has asked the key store already


def opened(*, asking: bool = True, create: bool = True) -> "Aldus":
    """Without `asking`, a locked vault is an error even in a terminal, as a status bar needs, and none is made."""
    from aldus_cli.app import Aldus

    prompts = TerminalPrompts() if asking else Notices()
    loaded = replace(settings.load(), known_key=known_key)
    aldus = Aldus.open(settings=loaded, prompts=prompts, create=create and asking)
    for notice in aldus.notices() if asking else ():
        prompts.notice(notice)
    return aldus
