"""Asking the person at the terminal. Without one, nothing is asked."""

import sys
from contextlib import suppress

from aldus_cli.commands import output
from aldus_cli.core.domain.settings import KeyStore, Prompts

_STORES = {
    KeyStore.PASSPHRASE: "you type it for every command, or set ALDUS_PASSPHRASE",
    KeyStore.FILE: "kept beside the vault; whoever can read your files can open it",
    KeyStore.KEYCHAIN: "try again, once you have unlocked or started it",
}


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str) -> str:
    print(question, end=" ", file=sys.stderr, flush=True)
    return input().strip()


class Notices(Prompts):
    def notice(self, message: str) -> None:
        output.notice(message)


class TerminalPrompts(Notices):
    chosen: str | None = None  # the new passphrase, so that it need not be asked for a third time

    def passphrase(self, *, new: bool) -> str | None:
        # getpass talks to the terminal itself, so `… | aldus capture -` can still be asked.
        if not sys.stderr.isatty():
            return None
        from getpass import getpass

        if not new:
            with suppress(EOFError):
                return getpass("Passphrase: ")
            return None
        while True:
            phrase = getpass("Choose a passphrase: ")
            if phrase and phrase == getpass("Once more: "):
                self.chosen = phrase
                return phrase
            output.notice("The two differ." if phrase else "A passphrase cannot be empty.")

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
