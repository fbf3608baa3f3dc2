"""Files that only their owner can read, written whole or not at all."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from aldus_cli.model.errors import StorageError


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise disk_full(path) from None
        raise StorageError(f"Cannot use {path}: {error.strerror or error}.") from None


def disk_full(path: Path) -> StorageError:
    return StorageError(f"The disk that holds {path} is full. Free some space and try again.")


def create_private(path: Path) -> None:
    """An empty file with mode 0600. SQLite would make it 0644, and gives its journals the mode it finds."""
    path.unlink(missing_ok=True)
    path.touch(mode=0o600, exist_ok=False)


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """What is written to it replaces `path` once the block has ended well."""
    with storage_errors(path), draft_of(path) as draft:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        move_into_place(draft, path)


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """An empty private file beside `path`, for as long as the block lasts."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with storage_errors(path):
            remove_dead_drafts(path)
            create_private(draft)
        yield draft
    finally:
        with storage_errors(path):
            draft.unlink(missing_ok=True)


def remove_dead_drafts(path: Path) -> None:
    """A killed writer leaves its draft, and that of an export is plaintext under a hidden name."""
    # On Windows signal 0 would end the process.
    if sys.platform == "win32":
        return
    for other in path.parent.glob(".*"):
        name, _, process = other.name.rpartition(".")
        if name == f".{path.name}" and process.isdecimal() and _has_ended(int(process)):
            with suppress(OSError):
                other.unlink()


def _has_ended(process: int) -> bool:
    try:
        os.kill(process, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, ProcessLookupError)
    return False


def flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def move_into_place(draft: Path, path: Path) -> None:
    draft.replace(path)
    sync_folder(path.parent)


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def remove_journals(database: Path) -> None:
    for suffix in ("-journal", "-wal", "-shm", "-base"):
        beside(database, suffix).unlink(missing_ok=True)


def remove_database(path: Path) -> None:
    remove_journals(path)
    path.unlink(missing_ok=True)


def set_aside(path: Path) -> Path:
    """For a key or a header that something else may need. Returns where it now is."""
    names = (path.with_name(f"{path.name}.kept-{number}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    move_into_place(path, aside)
    return aside


def sync_folder(path: Path) -> None:
    if sys.platform != "win32":
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Held while a vault is created or migrated, or its header changed."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / "vault.lock", timeout=60, mode=0o600):
            yield
    except Timeout:
        raise StorageError("Another Aldus is still setting up this vault. Finish there, then try again.") from None
