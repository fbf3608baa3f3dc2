"""The folder of local copies as a place to work: one process at a time, and no draft outlives it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from aldus_cli.store.copies import COPIES, DRAFT, LOCK, Busy, drafts
from aldus_cli.store.files import storage_errors


class Workshop:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def draft(self, name: str) -> Path:
        return self.folder / f"{name}{DRAFT}"

    def free_name(self, stem: str) -> Path:
        names = (self.folder / (f"{stem}.db" if n == 1 else f"{stem}-{n}.db") for n in count(1))
        return next(path for path in names if not any(self.folder.glob(f"{path.name}*")))

    def sweep(self) -> None:
        for path in drafts(self.folder.parent):
            path.unlink(missing_ok=True)


@contextmanager
def workshop(data_dir: Path, *, wait_seconds: int = 60) -> Iterator[Workshop]:
    """Take it before the vault's write lock, never after."""
    shop = Workshop(data_dir / COPIES)
    with storage_errors(data_dir):
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        shop.folder.mkdir(mode=0o700, exist_ok=True)
        with _locked(data_dir / LOCK, wait_seconds):
            shop.sweep()
            try:
                yield shop
            finally:
                shop.sweep()


@contextmanager
def _locked(path: Path, wait_seconds: int) -> Iterator[None]:
    try:
        held = FileLock(path, mode=0o600).acquire(timeout=wait_seconds)
    except Timeout:
        raise Busy("Another backup or restore is at work. Finish there, then try again.") from None
    with held:
        yield
