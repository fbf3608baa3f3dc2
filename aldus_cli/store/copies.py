"""Where the other copies of the vault are: those that Aldus keeps under the vault's own key, and those it finds."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from aldus_cli.model.errors import StorageError

COPIES = "vault.copies"
LOCK = f"{COPIES}.lock"
DRAFT = ".part"
DAILY, REPLACED, LOST_LOG = "daily", "replaced", ".log"
# Most sync tools put their mark before the extension, and a few after it.
_CONFLICT = re.compile(
    r"vault.+\.db(-wal)?|.+vault\.db|vault\.db(?!-shm|-base).*(conflict|cop[iy]|[ (]\d).*", re.IGNORECASE
)


class Busy(StorageError):
    pass


def before_migrations(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("vault.db.schema-*") if path.name.rpartition("-")[2].isdigit())


def kept(folder: Path) -> list[Path]:
    """The daily ones, and those of what a restore or another program replaced."""
    return sorted((folder / COPIES).glob("*.db"))


def daily(folder: Path, day: date) -> Path:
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
