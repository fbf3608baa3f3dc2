"""One line of text in a small database of its own, under the vault's key. Reading it loads no model or migration."""

import hashlib
import os
from contextlib import closing, suppress
from pathlib import Path

from sqlcipher3 import dbapi2

from aldus_cli.store.files import create_private
from aldus_cli.store.keys.header import VAULT
from aldus_cli.store.sealed import SEALED

_PREFIX = "vault.line."


def place(folder: Path, conditions: object) -> Path:
    """Its name changes with the conditions and with any write to the vault, so a file that is there is current."""
    stamps = [_stamp(folder / name) for name in (VAULT, f"{VAULT}-wal", SEALED)]
    return folder / (_PREFIX + hashlib.sha256(repr((stamps, conditions)).encode()).hexdigest()[:16])


def read(path: Path, key: bytes) -> str | None:
    # As a URI, since SQLite would otherwise make a file that has just been discarded.
    with suppress(dbapi2.Error), closing(dbapi2.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as file:
        _unlock(file, key)
        return next((str(text) for [text] in file.execute("SELECT text FROM line")), None)
    return None


def write(path: Path, key: bytes, text: str) -> None:
    """It only saves time, so it is not synced and may fail."""
    discard(path.parent)
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    with suppress(OSError, dbapi2.Error):
        create_private(draft)
        with closing(dbapi2.connect(draft, isolation_level=None)) as file:
            _unlock(file, key)
            file.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            file.execute("CREATE TABLE line AS SELECT ? AS text", [text])
        draft.replace(path)


def discard(folder: Path) -> None:
    for path in folder.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            path.unlink()


def _unlock(file: dbapi2.Connection, key: bytes) -> None:
    file.executescript(f"""PRAGMA key = "x'{key.hex()}'"; PRAGMA cipher_log_level = NONE""")


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """An empty log comes and goes with every reader."""
    with suppress(OSError):
        found = path.stat()
        return (found.st_ino, found.st_size, found.st_mtime_ns) if found.st_size else None
    return None
