"""Having the owner of a keychain vault keep a second way in. They are asked once a day, after a command's work."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.cli.prompts import TerminalPrompts, ask, has_terminal, is_in_front, new_passphrase
from aldus_cli.model.errors import AldusError, InvalidInput
from aldus_cli.model.settings import Settings
from aldus_cli.store import vault_folder
from aldus_cli.store.files import write_atomically
from aldus_cli.store.keys import header, key_stores

if TYPE_CHECKING:
    from aldus_cli.store.keys.management import Keys

_ASKED = "vault.asked"
# These are run by programs, or do not open the user's vault.
_QUIET_COMMANDS = {"tick", "mcp", "serve", "completion", "--complete", "config", "cron", "demo"}
_QUIET_OPTIONS = {"--json", "--line", "--help", "-h", "--version"}
_WHY = "This vault's key is only in your keychain. If the keychain is ever reset or lost, so are your records."
_CHOICES = ("Set a recovery passphrase", "Write down the recovery code")
_LATER = "Aldus will ask again on another day. To do it sooner: aldus key protect"


def after(arguments: list[str], code: int) -> None:
    """Whatever happens here, the command's output and exit code stand."""
    with suppress(AldusError, OSError, KeyboardInterrupt):
        if code == 0 and _has_a_person(arguments) and is_due(arguments):
            offer(settings.load())


def is_due(arguments: list[str]) -> bool:
    """Needs no key and no terminal. For most vaults it only reads the header."""
    if _QUIET_COMMANDS.intersection(arguments[:1]) or _QUIET_OPTIONS.intersection(arguments) or arguments == ["key"]:
        return False
    loaded = settings.load()
    was_sealed = arguments[:1] in (["capture"], ["add"]) and vault_folder.sealed_captures(loaded.data_dir)
    return not was_sealed and _unasked(loaded) is not None


def before_the_dashboard(loaded: Settings) -> str | None:
    """The first question comes on quitting. Later ones come before it opens, since it may never be quit."""
    if _unasked(loaded) is None or not has_terminal():
        return None
    if (loaded.data_dir / _ASKED).exists():
        offer(loaded)
        return None
    write_atomically(loaded.data_dir / _ASKED, b"")
    return "Your keychain is the only way into this vault. When you quit, Aldus offers another."


def offer(loaded: Settings) -> None:
    if (mark := _unasked(loaded)) is None:
        return
    write_atomically(loaded.data_dir / _ASKED, mark)
    try:
        custody = unlocked(loaded)
        output.notice("")
        output.notice(_WHY)
        if choose(custody):
            return
    except (KeyboardInterrupt, EOFError):
        output.notice("")
    except AldusError as error:
        output.notice(str(error))
    output.notice(_LATER)


def with_key(loaded: Settings) -> Settings:
    return replace(
        loaded, known_key=key_stores.fetch(header.read(loaded.data_dir / header.HEADER), loaded, TerminalPrompts())
    )


def unlocked(loaded: Settings) -> Keys:
    """The store is asked for the key once, and before any question."""
    from aldus_cli.app import Aldus

    prompts = TerminalPrompts()
    Aldus.keys(settings=loaded, prompts=prompts).status()  # makes the vault if there is none
    return Aldus.keys(
        settings=with_key(replace(loaded, passphrase=loaded.passphrase or prompts.chosen)), prompts=prompts
    )


def choose(custody: Keys) -> bool:
    """False if it was put off."""
    for position, choice in enumerate(_CHOICES, 1):
        output.notice(f"  {position}  {choice}")
    while (answer := ask("Choose 1 or 2, or press Enter for later:").lower()) not in ("", "n", "no", "later", "q"):
        if answer in ("1", "passphrase"):
            return _set_passphrase(custody)
        if answer in ("2", "code"):
            return _prove_code(custody)
    return False


def _set_passphrase(custody: Keys) -> bool:
    while True:
        try:
            custody.set_recovery_passphrase(new_passphrase("recovery passphrase"))
        except InvalidInput as error:
            output.notice(str(error))
        else:
            output.notice("The recovery passphrase is set. If the key is ever lost: aldus key recover")
            return True


def _prove_code(custody: Keys) -> bool:
    from random import randrange

    code = custody.recovery_code().code
    last = code.count("-") + 1
    while True:
        with _passing_screen():
            output.notice("Write this down and keep it away from this computer: with it, anyone can open your vault.")
            for line in ("", code, "".join(f"{place:<5}" for place in range(1, last + 1)).rstrip(), ""):
                output.notice(line)
            ask("Press Enter when you have it.")
        groups = randrange(1, last), last
        if not (typed := ask(f"From your copy, type groups {groups[0]} and {last} (the last):")):
            return False
        try:
            custody.prove_code(typed, groups)
        except InvalidInput as error:
            ask(f"{error} Press Enter to see it again.")
        else:
            output.notice("That is right. If the key is ever lost: aldus key recover")
            return True


@contextmanager
def _passing_screen() -> Iterator[None]:
    """What is shown here stays out of the scrollback, and cannot be read off while it is being proven."""
    enter, leave = ("\x1b[?1049h\x1b[H", "\x1b[2J\x1b[?1049l") if settings.terminal().has_cursor else ("", "")
    print(enter, end="", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(leave, end="", file=sys.stderr, flush=True)


def _unasked(loaded: Settings) -> bytes | None:
    """The mark that asking would leave, or None if there is no need to ask today."""
    folder = loaded.data_dir
    if (
        not (folder / header.HEADER).exists()
        or not (found := header.read(folder / header.HEADER)).depends_on_keychain()
    ):
        return None
    # A rotation, or a move into the keychain, makes a new entry, and so is asked about at once.
    mark = f"{loaded.clock().astimezone(loaded.zone).date()} {found.account or found.id}\n".encode()
    return None if (folder / _ASKED).exists() and (folder / _ASKED).read_bytes() == mark else mark


def _has_a_person(arguments: list[str]) -> bool:
    if not (all(map(os.isatty, range(3))) and is_in_front()) or settings.wants_completion():
        return False
    if sys.platform == "win32" or arguments in ([], ["tui"]):
        return True
    import select

    # A shell makes a typed command the leader of its own process group. One in a script shares the script's.
    # Lines that were typed or pasted ahead are meant for the shell.
    return os.getpgrp() == os.getpid() and not select.select([sys.stdin], [], [], 0)[0]
