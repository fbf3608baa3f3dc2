"""The encrypted file: one connection, its transactions, and its errors in the user's terms."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import tzinfo
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import peewee
from playhouse.sqlcipher_ext import SqlCipherDatabase
from sqlcipher3 import dbapi2

from aldus_cli.model.errors import AldusError, Refused, StorageError, VaultDamaged
from aldus_cli.store import wal
from aldus_cli.store.columns import reading_in
from aldus_cli.store.files import create_private, disk_full, storage_errors
from aldus_cli.store.keys.header import VAULT

Row = dict[str, Any]
Query = peewee.Node | str
Parameters = Sequence[object]
M = TypeVar("M", bound=peewee.Model)
T = TypeVar("T")

BUSY_SECONDS = 30
_BATCH = 500  # SQLite limits the parameters of one statement
_PRAGMAS = {
    "cipher_log_level": "NONE",
    "busy_timeout": BUSY_SECONDS * 1000,
    "foreign_keys": "ON",
    "synchronous": "FULL",  # a receipt is printed only for what would survive a power cut
    "temp_store": "MEMORY",  # temporary files are not encrypted
}


def listed(values: Iterable[object]) -> peewee.SQL:
    """For `in_`: any number of values as one parameter."""
    return peewee.SQL("(SELECT value FROM json_each(?))", [json.dumps(list(values))])


class BrokenConstraint(Refused):
    pass


class Vault:
    """Safe to share between threads: a transaction holds the connection for itself."""

    def __init__(self, path: Path, key: bytes) -> None:
        self.path = path
        self.last_command: int | None = None  # the latest changeset that the user made over this connection
        self._key = key
        self._lock = threading.RLock()
        self._owed: list[Callable[[], None]] | None = None  # a list while a transaction is open
        self._database = SqlCipherDatabase(
            str(path),
            passphrase=f"x'{key.hex()}'",
            pragmas=_PRAGMAS,
            thread_safe=False,
            check_same_thread=False,
            autoconnect=False,
        )
        self._pair: wal.Pair | None = None  # only of the live file
        self._connect()

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _connect(self) -> None:
        self._pair = wal.claim(self.path) if self.path.name == VAULT else None
        try:
            with self._guarded():
                self._database.connect()
            if str(self.value("PRAGMA cipher_status")) != "1":
                raise StorageError("This build of SQLCipher is not encrypting. Reinstall Aldus; nothing was written.")
            if self._pair:
                self.run("PRAGMA schema_version")  # opens the log
                self._pair.begin()
        except BaseException:
            self._disconnect()
            raise

    def _disconnect(self) -> None:
        pair, self._pair = self._pair, None
        if pair:
            pair.before_closing()
        self._database.close()
        if pair:
            pair.close()

    def follow(self) -> int:
        """Take up a file that was put in the live vault's place, and return how many have been opened so far.

        Call it between two pieces of work, never within one.
        """
        return 1

    def open_copy(self, path: Path) -> "Vault":
        """Another file under the same key."""
        # SQLite would make a missing file, and readable by all.
        with storage_errors(path):
            path.stat()
        return Vault(path, self._key)

    def all(self, query: "peewee.ModelSelect[M]", zone: tzinfo | None = None) -> list[M]:
        """Model instances. Instants are given in `zone`, without which none can be read."""
        return self._typed(query, zone)

    def first(self, query: "peewee.ModelSelect[M]", zone: tzinfo | None = None) -> M | None:
        return next(iter(self.all(query.limit(1), zone)), None)

    def tuples(self, query: peewee.BaseQuery, zone: tzinfo | None = None) -> list[tuple[Any, ...]]:
        """The typed values of the columns that are selected or returned."""
        return self._typed(query.tuples(), zone)

    def scalars(self, query: peewee.BaseQuery, zone: tzinfo | None = None) -> list[Any]:
        return [values[0] for values in self.tuples(query, zone)]

    def scalar(self, query: peewee.BaseQuery, zone: tzinfo | None = None) -> Any:
        return next(iter(self.scalars(query, zone)), None)

    def exists(self, query: peewee.Select) -> bool:
        return bool(self.rows(query.columns(peewee.SQL("1")).limit(1)))

    def count(self, query: peewee.Select) -> int:
        return int(self.value(peewee.Select([query.alias("counted")], [peewee.SQL("count(*)")])))

    def rows(self, query: Query, parameters: Parameters = ()) -> list[Row]:
        """Values as they are stored, for plain SQL and for work on whole tables."""

        def fetch() -> list[Row]:
            cursor = self._execute(query, parameters)
            names = [column[0] for column in cursor.description or ()]
            return [dict(zip(names, values, strict=True)) for values in cursor.fetchall()]

        return self._fetched(query, fetch)

    def row(self, query: Query, parameters: Parameters = ()) -> Row | None:
        return next(iter(self.rows(query, parameters)), None)

    def value(self, query: Query, parameters: Parameters = ()) -> Any:
        row = self.row(query, parameters)
        return next(iter(row.values())) if row else None

    def run(self, query: Query, parameters: Parameters = ()) -> None:
        self.rows(query, parameters)

    def insert_all(self, table: type[peewee.Model], rows: Sequence[Row]) -> None:
        for start in range(0, len(rows), _BATCH):
            self.run(table.insert_many(rows[start : start + _BATCH]))

    def insert_rows(self, table: str, rows: Sequence[Row], *, replacing: bool = False) -> None:
        """Stored values, ten times as fast as `insert_all`. The names are the first row's, and must be our own."""
        names = list(rows[0]) if rows else []
        columns = ", ".join(f'"{name}"' for name in names)
        head = f'{"REPLACE" if replacing else "INSERT"} INTO "{table}" ({columns})'
        blanks = f"({', '.join('?' * len(names))})"
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            values = [row[name] for row in batch for name in names]
            self.run(f"{head} VALUES {', '.join([blanks] * len(batch))}", values)

    def pages(self, table: str) -> Iterator[list[Row]]:
        """The whole table as it is stored and in its order, a few hundred rows at a time."""
        query = f'SELECT rowid AS _place, * FROM "{table}" WHERE rowid > ? ORDER BY rowid LIMIT {_BATCH}'
        last = -(2**63)
        while page := self.rows(query, [last]):
            last = max(row.pop("_place") for row in page)
            yield page

    def each_row(self, table: str) -> Iterator[Row]:
        return chain.from_iterable(self.pages(table))

    def size(self) -> int:
        """In bytes, with what is still in the log."""
        return int(self.value("PRAGMA page_count")) * int(self.value("PRAGMA page_size"))

    def data_version(self) -> int:
        """Differs from the last one if another connection has written since."""
        return int(self.value("PRAGMA data_version"))

    def last_number(self, counter: str) -> int:
        return int(self.value("SELECT value FROM counter WHERE name = ?", [counter]))

    def next_number(self, counter: str) -> int:
        return int(self.value("UPDATE counter SET value = value + 1 WHERE name = ? RETURNING value", [counter]))

    def transaction(self) -> AbstractContextManager[None]:
        """Takes the write lock at once: a deferred transaction fails when it meets another writer."""
        return self._atomic("BEGIN IMMEDIATE")

    def snapshot(self) -> AbstractContextManager[None]:
        """Reads that all see one state of the vault."""
        return self._atomic("BEGIN")

    @contextmanager
    def roomy(self, mebibytes: int = 256) -> Iterator[None]:
        """For work on most of the vault. Each page that falls out of the cache is encrypted and decrypted again."""
        usual = self.value("PRAGMA cache_size")
        self.run(f"PRAGMA cache_size = -{mebibytes * 1024}")
        try:
            yield
        finally:
            self.run(f"PRAGMA cache_size = {usual}")

    def after_commit(self, job: Callable[[], None]) -> None:
        """Run it once this thread's transaction has committed, or now if there is none. A rollback drops it."""
        with self._lock:
            if self._owed is not None:
                self._owed.append(job)
                return
        job()

    def copy_to(self, path: Path) -> None:
        """A consistent copy under the same key."""
        with storage_errors(path):
            create_private(path)
        try:
            self.run("VACUUM INTO ?", [str(path)])
        except AldusError:
            path.unlink(missing_ok=True)
            raise

    def clone_to(self, path: Path, key: bytes) -> "Vault":
        """A consistent copy under another key, open, in one file and without free pages."""
        with storage_errors(path):
            create_private(path)
        clone = Vault(path, key)
        try:
            with self._guarded():
                self._database.connection().backup(clone._database.connection())
            clone.run("PRAGMA journal_mode = DELETE")
            clone.run("VACUUM")
        except BaseException:
            clone.close()
            raise
        return clone

    def take_rows(self, source: "Vault", table: str) -> None:
        """Add every row of the other vault's table, in its order, without holding them all in memory."""
        with self._guarded(), source._lock:
            cursor = source._execute(f'SELECT * FROM "{table}" NOT INDEXED', ())
            blanks = ", ".join("?" * len(cursor.description))
            self._database.connection().executemany(f'INSERT INTO "{table}" VALUES ({blanks})', cursor)

    @contextmanager
    def _atomic(self, begin: str) -> Iterator[None]:
        jobs: list[Callable[[], None]] = []
        with self._lock:
            outer, self._owed = self._owed, jobs
            try:
                with self._all_or_nothing(begin):
                    yield
            finally:
                self._owed = outer
        for job in jobs:
            self.after_commit(job)

    @contextmanager
    def _all_or_nothing(self, begin: str) -> Iterator[None]:
        # Not peewee's atomic(): on a full disk SQLite has already rolled back, and a second rollback hides the cause.
        with self._guarded():
            connection = self._database.connection()
            nested = connection.in_transaction
            self.run("SAVEPOINT nested" if nested else begin)
            try:
                yield
                self.run("RELEASE nested" if nested else "COMMIT")
            except BaseException:
                with suppress(AldusError):
                    for statement in ("ROLLBACK TO nested", "RELEASE nested") if nested else ("ROLLBACK",):
                        self.run(statement)
                raise

    def _typed(self, query: peewee.BaseQuery, zone: tzinfo | None) -> list[Any]:
        # A clone, since peewee keeps a query's results with it.
        with reading_in(zone):
            return self._fetched(query, lambda: list(query.clone().iterator(self._database)))

    def _fetched(self, query: Query, fetch: Callable[[], T]) -> T:
        """Every query passes through here."""
        with self._guarded():
            return fetch()

    def _execute(self, query: Query, parameters: Parameters) -> Any:
        if isinstance(query, str):
            return self._database.execute_sql(query, parameters)
        return self._database.execute(query)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (peewee.PeeweeException, dbapi2.Error) as error:
                raise self._explained(error) from None

    def _explained(self, error: Exception) -> AldusError:
        message = str(error)
        if isinstance(error, peewee.IntegrityError | dbapi2.IntegrityError):
            return BrokenConstraint(f"The vault refused this change ({message}).")
        if isinstance(error, peewee.InterfaceError):
            return StorageError("The vault is closed.")
        if any(sign in message for sign in ("not a database", "malformed", "SQL logic error", "no such table")):
            return VaultDamaged(f"The vault {self.path} is damaged ({message}). Put back a copy of it.")
        if "locked" in message:
            return StorageError(f"Another process kept the vault busy for {BUSY_SECONDS} seconds. Try again.")
        if "disk is full" in message or self._has_no_room():
            return disk_full(self.path.parent)
        return StorageError(f"Cannot use the vault {self.path}: {message}. Check its permissions and its disk.")

    def _has_no_room(self) -> bool:
        import shutil

        with suppress(OSError):
            return shutil.disk_usage(self.path.parent).free < 64 * 1024
        return False
