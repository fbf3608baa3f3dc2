"""Numbered, forward-only schema changes: NNNN_name.sql brings a vault from version NNNN-1 to NNNN."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlcipher3 import dbapi2

from aldus_cli.model.errors import NewerFormat, VaultDamaged
from aldus_cli.store import copies
from aldus_cli.store.database import Vault
from aldus_cli.store.files import exclusive

SCRIPTS = tuple(sorted(Path(__file__).parent.glob("*.sql")))


def version(vault: Vault) -> int:
    return int(vault.value("PRAGMA user_version"))


def upgrade(vault: Vault, scripts: Sequence[Path] = SCRIPTS) -> None:
    """Bring an existing vault up to date, after copying it."""
    found = version(vault)
    if found > len(scripts):
        raise NewerFormat(f"{vault.path} comes from a newer release of Aldus. Upgrade Aldus to open it.")
    if found < 1:
        raise VaultDamaged(f"The vault {vault.path} is empty or cut off. Put back a copy of it.")
    if found < len(scripts):
        with exclusive(vault.path.parent):
            if (found := version(vault)) < len(scripts):
                for line in copies.status_lines(vault.path.parent):
                    line.unlink(missing_ok=True)
                vault.copy_to(vault.path.with_name(f"{vault.path.name}.schema-{found}"))
                apply(vault, scripts)


def apply(vault: Vault, scripts: Sequence[Path] = SCRIPTS) -> None:
    with vault.transaction():
        for script in scripts[version(vault) :]:
            for statement in _statements(script.read_text(encoding="utf-8")):
                vault.run(statement)
        vault.run(f"PRAGMA user_version = {len(scripts)}")


def _statements(script: str) -> Iterator[str]:
    # executescript() would commit the surrounding transaction.
    pending = ""
    for line in script.splitlines(keepends=True):
        pending += line
        if dbapi2.complete_statement(pending):
            yield pending
            pending = ""
