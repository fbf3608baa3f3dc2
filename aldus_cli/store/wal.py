"""Keeping SQLite's write-ahead log with the file that it was written for.

SQLite finds `vault.db-wal` by its name alone, and plays it into whatever a sync tool has put at `vault.db`. So each
commit rewrites the first page, which SQLCipher gives a new MAC, and `vault.db-base` records the file's MAC beside the
log's salt. Until the log starts afresh under another salt, the file's MAC is that one or one that is in the log.
"""

import json
import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from aldus_cli.model.errors import StorageError
from aldus_cli.store.files import beside, create_private, move_into_place, storage_errors
from aldus_cli.store.vault_folder import COPIES, LOST_LOG, REPLACED

_PAGE, _MAC, _LOG_HEADER, _FRAME_HEADER = 4096, 16, 32, 24
_BASE_BYTES = 128
_STILL_SECONDS = 0.2

Identity = tuple[int, int]

# Closing any descriptor of a file drops all the locks that this process's connections have on it. So ours are shared,
# and closed only after the last of those connections.
_shared: dict[Identity, list[BinaryIO]] = {}
_users: dict[Identity, int] = {}
_guard = threading.RLock()


class Base(NamedTuple):
    inode: int
    salt: str
    mac: str


class Pair:
    """The vault's file and its log as one connection has them, whatever becomes of their names."""

    def __init__(self, path: Path) -> None:
        self._path, self._log_path, self._base_path = path, beside(path, "-wal"), beside(path, "-base")
        self._log: BinaryIO | None = None
        with _guard:
            self._identity = _identity(path.stat())
            if self._identity not in _shared:
                file = _reader(path)
                self._identity = _identity(os.fstat(file.fileno()))
                _shared.setdefault(self._identity, []).append(file)
            _users[self._identity] = _users.get(self._identity, 0) + 1
            self._file = _shared[self._identity][0]
        self._seen, self._log_seen = self.mac(), self._log_time()

    def begin(self) -> None:
        """Once the connection has read the file, and so keeps the log from being deleted."""
        self._hold_log()
        self._seen, self._log_seen = self.mac(), self._log_time()
        self.record()

    def before_closing(self) -> None:
        """The last connection to close plays the log into the file, which may have been overwritten."""
        with suppress(OSError, StorageError):
            if self._log and not self.is_current():
                self.record_if_unclaimed()
                claim(self._path).close()
        self._let_go_of_log()

    def _let_go_of_log(self) -> None:
        # Windows does not delete an open file.
        if self._log:
            self._log.close()
            self._log = None

    def close(self) -> None:
        """After the connection has closed."""
        self._let_go_of_log()
        with suppress(OSError):
            if not self._log_path.exists():
                self._base_path.unlink()
        with _guard:
            _users[self._identity] -= 1
            if not _users[self._identity]:
                del _users[self._identity]
                for file in _shared.pop(self._identity):
                    file.close()

    def mac(self) -> str:
        return _read(self._file, _PAGE - _MAC, _MAC).hex()

    def is_current(self) -> bool:
        """Whether the names still lead to these files, and the file holds what this connection takes it to hold."""
        if not (self._is_named(self._path, self._file) and self._is_named(self._log_path, self._log)):
            return False
        if (mac := self.mac()) != self._seen:
            # Where no process has touched the log, no checkpoint can have changed the file.
            if self._is_foreign() or (self._log_seen is not None and self._log_time() == self._log_seen):
                return False
            self._seen, self._log_seen = mac, self._log_time()
        return True

    def _log_time(self) -> int | None:
        """Only of an empty log."""
        found = os.fstat(self._log.fileno()) if self._log else None
        return found.st_mtime_ns if found and not found.st_size else None

    @staticmethod
    def _is_named(path: Path, file: BinaryIO | None) -> bool:
        try:
            return file is None or os.path.samestat(path.stat(), os.fstat(file.fileno()))
        except (FileNotFoundError, NotADirectoryError):
            return False

    def is_as_written(self) -> bool:
        """Under the write lock, where only a checkpoint may have changed the file since `is_current`."""
        return (mac := self.mac()) == self._seen or mac in self._logged_macs()

    def record(self) -> None:
        """Say which file the log is for. A log of which nothing is said is trusted, so this may fail."""
        with suppress(OSError):
            base, known = Base(self._identity[1], self._salt(), self.mac()), self._base()
            if base == known or base.salt != self._salt() or self._is_foreign():
                return
            # In one write and of one length, so that nobody reads half of it.
            with os.fdopen(os.open(self._base_path, os.O_WRONLY | os.O_CREAT, 0o600), "wb", buffering=0) as file:
                file.write(json.dumps(base).encode().ljust(_BASE_BYTES))

    def record_if_unclaimed(self) -> None:
        """For a connection whose file is gone: what it leaves must not pass for the log of the next one."""
        base = self._base()
        is_ours = self._is_named(self._log_path, self._log) and (base is None or base.inode == self._identity[1])
        if is_ours and not self._is_named(self._path, self._file):
            self.record()

    def lost_log(self) -> Path:
        """Where this log is put if its file is replaced."""
        return self._path.parent / COPIES / f"{REPLACED}-{self._salt()}{LOST_LOG}"

    def needs_parting(self) -> bool:
        self._hold_log()
        base = self._base()
        return base is not None and (base.inode != self._identity[1] or self._is_foreign())

    def part(self) -> None:
        """Leave the old files to the connections that have them open, under no name."""
        base, is_foreign = self._base(), self._is_foreign()
        if is_foreign and self._log:
            self.lost_log().parent.mkdir(mode=0o700, exist_ok=True)
            _copy(self._log, self.lost_log())
            if base and base.inode == self._identity[1]:
                self._disarm()
        beside(self._path, "-shm").unlink(missing_ok=True)
        if self._log and self._salt() and not is_foreign:
            # The same content in a new file, as when the folder was copied: the log is still its own.
            _copy(self._log, self._log_path)
        else:
            self._log_path.unlink(missing_ok=True)
        self._base_path.unlink(missing_ok=True)

    def _disarm(self) -> None:
        """The file was overwritten in place, so a connection that closes would play its log into the new content.

        SQLite leaves a file alone once it has been moved. One that is still being written cannot be moved.
        """
        before = self._path.stat()
        time.sleep(_STILL_SECONDS)
        after = self._path.stat()
        is_still = (before.st_size, before.st_mtime_ns) == (after.st_size, after.st_mtime_ns)
        if is_still and after.st_size and not after.st_size % _PAGE:
            _copy(self._file, self._path)
        else:
            os.truncate(self._log_path, 0)

    def _is_foreign(self) -> bool:
        base = self._base()
        if not (base and base.salt and base.salt == self._salt()) or (mac := self.mac()) == base.mac:
            return False
        # The salt is read again, since another process may have started the log afresh meanwhile.
        return mac not in self._logged_macs() and base.salt == self._salt() and mac == self.mac()

    def _logged_macs(self) -> Iterator[str]:
        start, salt = _LOG_HEADER, self._salt()
        while self._log and (frame := _read(self._log, start, _FRAME_HEADER))[8:16].hex() == salt and frame:
            start += _FRAME_HEADER + _PAGE
            if int.from_bytes(frame[:4]) == 1:
                yield _read(self._log, start - _MAC, _MAC).hex()

    def _salt(self) -> str:
        return _read(self._log, 16, 8).hex() if self._log else ""

    def _base(self) -> Base | None:
        with suppress(OSError, ValueError, TypeError):
            return Base(*json.loads(self._base_path.read_bytes()))
        return None

    def _hold_log(self) -> None:
        if not self._log:
            with suppress(FileNotFoundError):
                self._log = _reader(self._log_path)


def claim(path: Path) -> Pair:
    """Call it before connecting. A log that was written for another file is first put out of SQLite's sight."""
    with storage_errors(path):
        if beside(path, "-base").exists() and _parting(path, do_it=False):
            from filelock import FileLock, Timeout

            try:
                with FileLock(beside(path, "-base.lock"), timeout=60, mode=0o600):
                    _parting(path, do_it=True)
            except Timeout:
                raise StorageError(f"Another Aldus is still taking up the new {path}. Try again.") from None
        return Pair(path)


def _parting(path: Path, *, do_it: bool) -> bool:
    pair = Pair(path)
    try:
        if (is_needed := pair.needs_parting()) and do_it:
            pair.part()
        return is_needed
    finally:
        pair.close()


def _identity(found: os.stat_result) -> Identity:
    return found.st_dev, found.st_ino


def _reader(path: Path) -> BinaryIO:
    return path.open("rb", buffering=0)


def _read(file: BinaryIO, start: int, length: int) -> bytes:
    with _guard:
        file.seek(start)
        return file.read(length)


def _copy(source: BinaryIO, target: Path) -> None:
    create_private(draft := target.with_name(f".{target.name}.parted"))
    try:
        with draft.open("wb") as file:
            while chunk := _read(source, file.tell(), 1 << 20):
                file.write(chunk)
            file.flush()
            os.fsync(file.fileno())
        move_into_place(draft, target)
    finally:
        draft.unlink(missing_ok=True)
