"""The UUIDs of the records made private afterwards. They lie beside the vault, so as to outlast damage to it."""

from collections.abc import Iterable
from pathlib import Path

from aldus_cli.store.codec import as_json
from aldus_cli.store.database import Vault
from aldus_cli.store.files import storage_errors, write_atomically
from aldus_cli.store.privacy import marking
from aldus_cli.store.privacy.guard import hide_inputs
from aldus_cli.store.reach import LISTED, ids

NAME = "vault.private"


def note(vault: Vault, folder: Path, changed: Iterable[str]) -> None:
    """Call it under the vault's write lock, which keeps two writers apart."""
    listed = _read(folder).union(changed)
    listed -= ids(vault, f"SELECT id FROM record WHERE id IN {LISTED} AND NOT private", listed)
    write_atomically(folder / NAME, "".join(f"{uuid}\n" for uuid in sorted(listed)).encode(errors="replace"))


def replay(staged: Vault, folder: Path, live: Vault | None) -> None:
    """Make private, in a copy that is about to go live, all that is private now."""

    def private_now(table: str) -> list[str]:
        return [row["id"] for row in live.rows(f"SELECT id FROM {table} WHERE private")] if live else []

    with staged.transaction():
        listed = _read(folder).union(private_now("record"))
        public = ids(staged, f"SELECT id FROM record WHERE id IN {LISTED} AND NOT private", listed)
        # What the user has made public beside a private record, such as its later version, is left so.
        records = marking.kin(staged, public)
        records -= ids(live, f"SELECT id FROM record WHERE id IN {LISTED} AND NOT private", records) if live else set()
        for table, uuids in (("record", records), ("input", private_now("input")), ("origin", private_now("origin"))):
            staged.run(f"UPDATE {table} SET private = 1 WHERE id IN {LISTED}", [as_json(list(uuids))])
        hide_inputs(staged, records)


def _read(folder: Path) -> set[str]:
    path = folder / NAME
    with storage_errors(path):
        return set(path.read_text(encoding="ascii", errors="replace").split()) if path.exists() else set()
