"""The folder where captures wait while the vault is locked."""

import os
from pathlib import Path

from aldus_cli.store.files import storage_errors, sync_folder, write_atomically

SEALED = "vault.sealed"


def waiting(folder: Path) -> list[Path]:
    """In the order in which they were sealed."""
    return sorted((folder / SEALED).glob("[!.]*.sealed")) if (folder / SEALED).exists() else []


def add(folder: Path, box: bytes) -> None:
    with storage_errors(folder):
        (folder / SEALED).mkdir(mode=0o700, exist_ok=True)
        sync_folder(folder)
        places = (path.name.partition("-")[0] for path in waiting(folder))
        last = max((int(place) for place in places if place.isdecimal()), default=0)
    write_atomically(folder / SEALED / f"{last + 1:08}-{os.urandom(16).hex()}.sealed", box)
