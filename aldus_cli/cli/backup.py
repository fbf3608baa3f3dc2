"""backup and restore."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.output import Line, table, wrapped
from aldus_cli.cli.prompts import TerminalPrompts, ask, has_terminal, opened
from aldus_cli.model.errors import Refused, VaultLocked
from aldus_cli.model.text import excerpt

if TYPE_CHECKING:
    from aldus_cli.store.backups.archive import Archive, Keys
    from aldus_cli.store.backups.restore import Restore

app = family()
File = Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]

_LISTED, _TRIES = 5, 3
_NO_PASSPHRASE = "A backup needs a passphrase. Type it in a terminal, or set ALDUS_PASSPHRASE."


@app.command()
def backup(
    file: File,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Save everything to one file, locked with a passphrase.

    The passphrase is asked for twice, or taken from ALDUS_PASSPHRASE. The file is read back before it is kept.

    \b
    aldus backup /media/stick/notes.aldus
    """
    from aldus_cli.store.backups.archive import check_target
    from aldus_cli.store.backups.restore import has_vault

    loaded = settings.load()
    check_target(file, loaded.data_dir, force=force)
    # With a mistyped ALDUS_HOME, --force would put an empty vault in place of a good backup.
    if not has_vault(loaded.data_dir):
        raise Refused(f"There is no vault in {loaded.data_dir}, so there is nothing to back up.")
    with opened(create=has_terminal()) as aldus:
        made = aldus.backup(file, loaded.passphrase or _chosen_passphrase(), force=force)
    said = f"Backed up {_records(made.records)} to {file}, and read it back. Only its passphrase opens it."
    output.report(as_json, made, lambda: wrapped(said))


@app.command()
def restore(
    file: File,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    despite_purge: Annotated[bool, typer.Option("--despite-purge", help="Bring back what was purged.")] = False,
    as_json: Json = False,
) -> None:
    """Replace the vault's content with a backup or a local copy.

    It checks the file, shows what would change and asks. The vault that it replaces is kept in vault.copies.

    \b
    aldus restore /media/stick/notes.aldus
    aldus restore ~/.local/share/aldus/vault.copies/daily-2026-03-10.db --yes
    """
    from aldus_cli.store.backups.restore import restoring

    with restoring(settings.load(), TerminalPrompts(), file, _unlock, despite_purge=despite_purge) as pending:
        if not yes:
            _confirm(pending.preview(), as_json)
        done = pending.run()
    output.report(as_json, done, lambda: [*(_difference(done) if yes else ()), *_closing(done)])


def _chosen_passphrase() -> str:
    while sys.stderr.isatty():
        phrase = getpass("Choose a passphrase for the backup: ")
        if phrase and phrase == getpass("Once more: "):
            return phrase
        output.notice("The two differ." if phrase else "A passphrase cannot be empty.")
    raise VaultLocked(_NO_PASSPHRASE)


def _unlock(archive: Archive) -> Keys:
    given = settings.load().passphrase
    if not sys.stderr.isatty():
        if not given:
            raise VaultLocked(_NO_PASSPHRASE)
        return archive.unlock(given)
    # ALDUS_PASSPHRASE may be the vault's, and the backup may have another.
    if given:
        with suppress(VaultLocked):
            return archive.unlock(given)
    return _typed(archive)


def _typed(archive: Archive) -> Keys:
    for _ in range(_TRIES - 1):
        try:
            return archive.unlock(getpass("The backup's passphrase: "))
        except VaultLocked:
            output.notice("That is not its passphrase.")
    return archive.unlock(getpass("The backup's passphrase: "))


def _confirm(preview: Restore, as_json: bool) -> None:
    if not has_terminal():
        output.report(as_json, preview, lambda: _difference(preview))
        raise Refused("Nothing was changed. To restore it, add --yes.")
    if as_json:
        output.notice(_summary(preview))
    else:
        output.show(_difference(preview))
    if ask("Restore it? [y/N]").lower() not in ("y", "yes"):
        output.report(as_json, preview, list)
        raise Refused("Nothing was changed.")


def _summary(found: Restore) -> str:
    source = f"The backup of {found.made_at:%Y-%m-%d %H:%M}" if found.made_at else "The copy"
    counts = f"adds {_records(len(found.added))}, removes {len(found.removed)} and changes {len(found.changed)}"
    return f"{source} {counts}; {found.unchanged} unchanged."


def _difference(found: Restore) -> Iterator[Line]:
    if found.damage:
        yield from wrapped(f"{found.damage} Its records cannot be compared, and its file is kept aside.")
    yield from wrapped(_summary(found))
    for title, records in (("Added", found.added), ("Removed", found.removed), ("Changed", found.changed)):
        if records:
            yield output.Styled(title, "bold")
            yield from table([[str(r.id), r.type, excerpt(r.text, 120)] for r in records[-_LISTED:]], 2)
        if len(records) > _LISTED:
            yield f"  and {len(records) - _LISTED} more, which --json lists"
    if found.held_back:
        yield f"{_records(found.held_back)} held back, as forgotten."


def _closing(done: Restore) -> Iterator[Line]:
    yield "Restored."
    if done.kept:
        yield (
            f"The damaged vault is kept as {done.kept}"
            if done.damage
            else f"To take it back: aldus restore {shlex.quote(done.kept)}"
        )


def _records(number: int) -> str:
    return f"{number} record{'' if number == 1 else 's'}"
