"""key."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli import settings
from aldus_cli.cli import key_reminder, output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.prompts import TerminalPrompts, ask, has_terminal
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.settings import KeyStore
from aldus_cli.text.decoding import read_text

if TYPE_CHECKING:
    from aldus_cli.store.keys.management import Keys, KeyStatus

app, key = family(), family()
app.add_typer(key, name="key")

_WHERE = {
    KeyStore.KEYCHAIN: "The key is in your keychain: service aldus, {place}",
    KeyStore.PASSPHRASE: "The key is under your passphrase, in {place}",
    KeyStore.FILE: "The key is in the file {place}",
}
_MISSING = "The key file {place} is missing. Put it back, or run `aldus key recover`."


@key.callback(invoke_without_command=True)
def show(ctx: typer.Context, as_json: Json = False) -> None:
    """Show, move, rotate or recover the vault's key.

    \b
    aldus key
    aldus key protect
    aldus key move passphrase
    """
    if ctx.invoked_subcommand is None:
        _report(as_json, _keys().status())


@key.command()
def move(store: Annotated[KeyStore, typer.Argument(show_default=False)], as_json: Json = False) -> None:
    """Keep the key in another store, and clear it from the present one.

    Without a terminal, a passphrase comes from ALDUS_NEW_PASSPHRASE or else ALDUS_PASSPHRASE.

    \b
    aldus key move keychain
    """
    _report(as_json, _keys().move(store, settings.new_passphrase()))


@key.command()
def passphrase(as_json: Json = False) -> None:
    """Change the passphrase. The key and its recovery code stay the same.

    Without a terminal, the old one comes from ALDUS_PASSPHRASE and the new one from ALDUS_NEW_PASSPHRASE.

    \b
    aldus key passphrase
    """
    status = _keys().change_passphrase(settings.new_passphrase())
    output.report(as_json, status, lambda: ["The passphrase is changed. Earlier backups keep their own."])


@key.command()
def rotate(as_json: Json = False) -> None:
    """Encrypt the vault and its local copies under a new key.

    Close the TUI and any server first. The old recovery code stops working.

    \b
    aldus key rotate
    """
    status = _keys().rotate()
    output.report(as_json, status, lambda: ["The vault and its local copies are under a new key."])


@key.command()
def recovery(as_json: Json = False) -> None:
    """Print the code that opens the vault when its key is lost.

    \b
    aldus key recovery
    """
    found = _keys().recovery_code()
    output.report(as_json, found, lambda: [found.code])
    output.notice("Write it down and keep it away from this computer: with it, anyone can open your vault.")
    output.notice("If the key is ever lost: aldus key recover")


@key.command()
def protect(as_json: Json = False) -> None:
    """Set a recovery passphrase, or show that you hold the recovery code.

    Either opens the vault when its key is lost. Without a terminal, the passphrase comes from ALDUS_NEW_PASSPHRASE or
    else ALDUS_PASSPHRASE.

    \b
    aldus key protect
    """
    given = settings.new_passphrase()
    if has_terminal() and not as_json and not given:
        if not key_reminder.choose(key_reminder.unlocked(settings.load())):
            raise Refused("Nothing was changed.")
    elif phrase := given or settings.load().passphrase:
        source = "ALDUS_NEW_PASSPHRASE" if given else "ALDUS_PASSPHRASE"
        _report(as_json, _keys().set_recovery_passphrase(phrase), f"The recovery passphrase is set from {source}.")
    else:
        raise InvalidInput("A recovery passphrase is needed. Type it in a terminal, or set ALDUS_NEW_PASSPHRASE.")


@key.command()
def recover(
    code: Annotated[list[str] | None, typer.Argument(metavar="[CODE|-]", show_default=False)] = None,
    store: Annotated[KeyStore | None, typer.Option(help="Where to keep the key. Default: where it was.")] = None,
    as_json: Json = False,
) -> None:
    """Get the key back with the recovery passphrase or code.

    With `-` or no code, either is asked for or read from stdin, which keeps it out of your shell's history. A script
    can give the passphrase in ALDUS_PASSPHRASE. The code works even when the header is lost.

    \b
    aldus key recover
    aldus key recover - --store passphrase < code.txt
    """
    keys, given = _keys(), settings.load().passphrase
    if not code and given and keys.is_recovery_passphrase(given):
        text = given
    else:
        text = " ".join(code) if code and code != ["-"] else _read_secret(keys, given)
    _report(as_json, keys.recover(text, store, settings.new_passphrase()), "Recovered.")


def _keys() -> Keys:
    from aldus_cli.app import Aldus

    return Aldus.keys(prompts=TerminalPrompts())


def _read_secret(keys: Keys, given: str | None) -> str:
    takes_passphrase = keys.has_recovery_passphrase()
    if has_terminal():
        return getpass("Recovery passphrase or code: ") if takes_passphrase else ask("Recovery code:")
    text = read_text(sys.stdin.buffer, "The code").rstrip("\r\n")
    if takes_passphrase and not text and not given:
        raise InvalidInput("The recovery passphrase or code is needed. Give it on stdin, or set ALDUS_PASSPHRASE.")
    return (text or given or "") if takes_passphrase else text


def _report(as_json: bool, status: KeyStatus, *before: str) -> None:
    missing = status.store == KeyStore.FILE and not Path(status.place).is_file()
    output.report(as_json, status.to_dict() | {"missing": missing}, lambda: [*before, *_lines(status, missing)])


def _lines(status: KeyStatus, missing: bool) -> Iterator[str]:
    yield (_MISSING if missing else _WHERE[status.store]).format(place=status.place.removeprefix("keychain "))
    if status.store == KeyStore.KEYCHAIN:
        # Asking the keychain may open a dialog, and this command has to work while it is locked.
        yield "To check that it is still there: aldus doctor"
    if status.recovery:
        yield f"If the key is lost, `aldus key recover` takes your recovery {' or '.join(status.recovery)}."
    elif status.store == KeyStore.KEYCHAIN:
        yield "The keychain is the only way into this vault. Add another: aldus key protect"
    if status.sealed:
        yield f"Sealed captures that wait for an unlock: {status.sealed}"
