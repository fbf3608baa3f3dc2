"""Who has the vault open. Every process that does shares a lock on its folder, and a rotation needs it alone."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aldus_cli.model.errors import Refused, VaultLocked
from aldus_cli.store import copies

_OPENING_SECONDS, _ROTATING_SECONDS = 30, 3
IN_USE = "Another process has the vault open, such as the TUI or a server. Close it and try again; nothing was changed."


@contextmanager
def shared(folder: Path) -> Iterator[None]:
    with _locked(folder, _OPENING_SECONDS, alone=False) as is_held:
        if not is_held:
            raise VaultLocked("The vault's key is being rotated. Try again when that is done.")
        yield


@contextmanager
def alone(folder: Path) -> Iterator[None]:
    """A daily copy that is being made is waited for, and none begins."""
    with copies.undisturbed(folder), _locked(folder, _ROTATING_SECONDS, alone=True) as is_held:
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
