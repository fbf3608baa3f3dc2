"""Asking the person at the terminal, showing them progress, and opening the vault with those prompts.

Without a terminal, nothing is asked and no bar is drawn.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.model.errors import NotFound
from aldus_cli.model.settings import KeyStore, Prompts

if TYPE_CHECKING:
    from aldus_cli.app import Aldus


_STORES = {
    KeyStore.PASSPHRASE: "you type it for every command, or set ALDUS_PASSPHRASE",
    KeyStore.FILE: "kept beside the vault; whoever can read your files can open it",
    KeyStore.KEYCHAIN: "try again, once you have unlocked or started it",
}

known_key: bytes | None = None  # if this process has asked the key store already
client: int | None = None  # in a warm fork, the process that the shell started


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def is_in_front() -> bool:
    """False for a job in the background, which Ctrl-C does not reach."""
    try:
        return sys.platform == "win32" or os.tcgetpgrp(sys.stderr.fileno()) == os.getpgrp()
    except OSError:
        return False


def new_passphrase(name: str = "passphrase") -> str:
    from getpass import getpass

    while True:
        phrase = getpass(f"Choose a {name}: ")
        if phrase and phrase == getpass("Once more: "):
            return phrase
        output.notice("The two differ." if phrase else "A passphrase cannot be empty.")


def ask(question: str) -> str:
    print(question, end=" ", file=sys.stderr, flush=True)
    return input().strip()


def may_interrupt() -> bool:
    """Whether a question that is only an offer would be seen and answered."""
    if not (has_terminal() and sys.stdout.isatty()):
        return False
    if client is None:
        return is_in_front()
    _state, _parent, group, _session, _tty, in_front, *_ = (
        Path(f"/proc/{client}/stat").read_bytes().rpartition(b")")[2].split()
    )
    return group == in_front


def agrees(question: str) -> bool:
    try:
        return ask(f"{question} [y/N]").lower() in ("y", "yes", "是")
    except (EOFError, KeyboardInterrupt):
        print(file=sys.stderr)
        return False


class Notices(Prompts):
    def notice(self, message: str) -> None:
        output.notice(message)


class TerminalPrompts(Notices):
    chosen: str | None = None  # the new passphrase, so that it need not be asked for a third time

    def is_attended(self) -> bool:
        return sys.stderr.isatty() and is_in_front()

    def passphrase(self, *, new: bool) -> str | None:
        # getpass talks to the terminal itself, so `… | aldus capture -` can still be asked.
        if not sys.stderr.isatty():
            return None
        from getpass import getpass

        if not new:
            with suppress(EOFError):
                return getpass("Passphrase: ")
            return None
        self.chosen = new_passphrase()
        return self.chosen

    def choose_key_store(self, problem: str) -> KeyStore | None:
        if not has_terminal():
            return None
        output.notice(f"{problem} Where should the vault's key be kept?")
        for position, (store, meaning) in enumerate(_STORES.items(), 1):
            output.notice(f"  {position}  {store:<10}  {meaning}")
        while True:
            answer = ask(f"Choose 1 to {len(_STORES)}:").lower()
            for position, store in enumerate(_STORES, 1):
                if answer in (str(position), store):
                    return store


def opened(*, asking: bool = True, create: bool = True) -> "Aldus":
    """Without `asking`, a locked vault is an error even in a terminal, as a status bar needs, and none is made."""
    from aldus_cli.app import Aldus

    prompts = TerminalPrompts() if asking else Notices()
    loaded = replace(settings.load(), known_key=known_key)
    aldus = Aldus.open(settings=loaded, prompts=prompts, create=create and asking)
    for notice in aldus.notices() if asking else ():
        prompts.notice(notice)
    return aldus


@contextmanager
def opened_for_a_dry_run() -> Iterator["Aldus"]:
    """Where there is no vault yet, an empty one stands in for it, so that no key is stored and nothing is left."""
    from tempfile import TemporaryDirectory

    from aldus_cli.app import Aldus

    with ExitStack() as stack:
        try:
            aldus = opened(create=False)
        except NotFound:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="aldus-")))
            aldus = Aldus.open(settings=replace(settings.load(), data_dir=folder, key_store=KeyStore.FILE))
        yield stack.enter_context(aldus)


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[int, int], object]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(doing, total=None)

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        # Not before there is something to read: stdin may be this terminal.
        bar.start()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
