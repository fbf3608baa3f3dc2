"""What lies in the vault's folder beside it: other copies, sealed captures, and the locks on them.

The copies are those that Aldus keeps under the vault's own key, and those that it finds. Sealed captures wait there
while the vault is locked. Every process that has the vault open shares a lock on the folder, and a rotation needs it
alone.
"""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from aldus_cli.model.errors import Refused, StorageError, VaultLocked
from aldus_cli.store.files import storage_errors, sync_folder, write_atomically

# An export is built into a vault beside this name while it is imported.
IMPORT = "import"
ERASURE_JOURNAL, PRIVACY_JOURNAL = "vault.erased", "vault.private"
COPIES = "vault.copies"
COPIES_LOCK = f"{COPIES}.lock"
DRAFT = ".part"
DAILY, REPLACED, LOST_LOG = "daily", "replaced", ".log"
# Most sync tools put their mark before the extension, and a few after it.
_CONFLICT = re.compile(
    r"vault.+\.db(-wal)?|.+vault\.db|vault\.db(?!-shm|-base).*(conflict|cop[iy]|[ (]\d).*", re.IGNORECASE
)

_OPENING_SECONDS, _ROTATING_SECONDS = 30, 3
IN_USE = "Another process has the vault open, such as the TUI or a server. Close it and try again; nothing was changed."

SEALED = "vault.sealed"


class Busy(StorageError):
    pass


def before_migrations(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("vault.db.schema-*") if path.name.rpartition("-")[2].isdigit())


def kept_copies(folder: Path) -> list[Path]:
    """The daily ones, and those of what a restore or another program replaced."""
    return sorted((folder / COPIES).glob("*.db"))


def daily_copy(folder: Path, day: date) -> Path:
    return folder / COPIES / f"{DAILY}-{day}.db"


def drafts(folder: Path) -> list[Path]:
    """Copies that are being made, or that a kill left. They belong to whoever holds LOCK."""
    return sorted((folder / COPIES).glob(f"*{DRAFT}*"))


def lost_logs(folder: Path) -> list[Path]:
    """Changes to a file that was replaced, which cannot be read without that file."""
    return sorted((folder / COPIES).glob(f"{REPLACED}-*{LOST_LOG}"))


def unerasable(folder: Path) -> list[Path]:
    """Lost logs, status lines, and what a kill left while a replaced file was being kept."""
    return [*lost_logs(folder), *status_lines(folder), *(folder / COPIES).glob(f".{REPLACED}*")]


def status_lines(folder: Path) -> list[Path]:
    """Release 0.1.0 kept the last line of `now --line`, which holds a title."""
    return list(folder.glob("vault.line.*"))


def conflicts(folder: Path) -> list[Path]:
    """What a sync tool or a person left beside the vault. Aldus never changes these."""
    with suppress(OSError):
        return sorted(path for path in folder.iterdir() if path.name[0] != "." and _CONFLICT.fullmatch(path.name))
    return []


def diverged(folder: Path) -> list[Path]:
    """Every file that may hold changes which the vault lacks."""
    return [*conflicts(folder), *sorted((folder / COPIES).glob(f"{REPLACED}-*"))]


@contextmanager
def undisturbed(folder: Path, wait_seconds: int = 60) -> Iterator[None]:
    """Held while a copy is made unasked, and by whatever that must not overlap: an erasure, or a change of key."""
    from filelock import FileLock, Timeout

    # The lock would make a folder that is gone.
    folder.stat()
    try:
        held = FileLock(folder / "vault.daily.lock", mode=0o600).acquire(timeout=wait_seconds)
    except Timeout:
        raise Busy("The daily copy is still being made. Try again.") from None
    with held:
        yield


@contextmanager
def shared_use(folder: Path) -> Iterator[None]:
    with _locked(folder, _OPENING_SECONDS, alone=False) as is_held:
        if not is_held:
            raise VaultLocked("The vault's key is being rotated. Try again when that is done.")
        yield


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """A daily copy that is being made is waited for, and none begins."""
    with undisturbed(folder), _locked(folder, _ROTATING_SECONDS, alone=True) as is_held:
        if not is_held:
            raise Refused(IN_USE)
        yield


@contextmanager
def _locked(folder: Path, seconds: int, *, alone: bool) -> Iterator[bool]:
    if sys.platform == "win32":
        # Windows itself refuses to replace a file that is open.
        yield True
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        deadline = time.monotonic() + seconds
        while not (is_held := _try(descriptor, alone=alone)) and time.monotonic() < deadline:
            time.sleep(0.02)
        yield is_held
    finally:
        os.close(descriptor)


def _try(descriptor: int, *, alone: bool) -> bool:
    import fcntl

    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        # Where a folder cannot be locked the vault still opens, and its key cannot be rotated.
        if alone:
            raise
    return True


def sealed_captures(folder: Path) -> list[Path]:
    """In the order in which they were sealed."""
    return sorted((folder / SEALED).glob("[!.]*.sealed")) if (folder / SEALED).exists() else []


def add_sealed(folder: Path, box: bytes) -> None:
    with storage_errors(folder):
        (folder / SEALED).mkdir(mode=0o700, exist_ok=True)
        sync_folder(folder)
        places = (path.name.partition("-")[0] for path in sealed_captures(folder))
        last = max((int(place) for place in places if place.isdecimal()), default=0)
    write_atomically(folder / SEALED / f"{last + 1:08}-{os.urandom(16).hex()}.sealed", box)
