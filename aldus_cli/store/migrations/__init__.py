"""Numbered, forward-only schema changes.

The first script makes a new vault with the schema of release 0.1.0. Each later NNNN_name.sql brings one to NNNN.
"""

from collections.abc import Iterator
from pathlib import Path

from sqlcipher3 import dbapi2

from aldus_cli.model.errors import NewerFormat, VaultDamaged
from aldus_cli.store import vault_folder
from aldus_cli.store.database import Vault
from aldus_cli.store.files import exclusive

SCRIPTS = {int(path.name[:4]): path for path in sorted(Path(__file__).parent.glob("*.sql"))}
BASELINE, LATEST = min(SCRIPTS), max(SCRIPTS)


def version(vault: Vault) -> int:
    return int(vault.value("PRAGMA user_version"))


def require_known(schema: int, source: object) -> None:
    """`source` names the vault, backup or export that has this schema."""
    if schema > LATEST:
        raise NewerFormat(f"{source} comes from a newer release of Aldus. Upgrade Aldus; nothing was changed.")
    if schema < BASELINE:
        raise VaultDamaged(
            f"{source} has schema {schema}, from before the first release of Aldus, so it cannot be read. "
            "Use a later copy; nothing was changed."
        )


def upgrade(vault: Vault) -> None:
    """Bring an existing vault up to date, after copying it."""
    if (found := version(vault)) < 1:
        raise VaultDamaged(f"The vault {vault.path} is empty or cut off. Put back a copy of it.")
    require_known(found, vault.path)
    if found < LATEST:
        with exclusive(vault.path.parent):
            if (found := version(vault)) < LATEST:
                for line in vault_folder.status_lines(vault.path.parent):
                    line.unlink(missing_ok=True)
                vault.copy_to(vault.path.with_name(f"{vault.path.name}.schema-{found}"))
                apply(vault)


def apply(vault: Vault, up_to: int | None = None) -> None:
    """An empty file is given the whole schema."""
    with vault.transaction():
        if found := version(vault):
            require_known(found, vault.path)
        for number, script in SCRIPTS.items():
            if found < number <= (up_to or LATEST):
                for statement in _statements(script.read_text(encoding="utf-8")):
                    vault.run(statement)
                vault.run(f"PRAGMA user_version = {number}")


def _statements(script: str) -> Iterator[str]:
    # executescript() would commit the surrounding transaction.
    pending = ""
    for line in script.splitlines(keepends=True):
        pending += line
        if dbapi2.complete_statement(pending):
            yield pending
            pending = ""
