"""The live vault, whose file another program may replace, remove or upgrade at any moment."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import peewee

from aldus_cli.model.errors import AldusError, NewerFormat, StorageError, VaultDamaged
from aldus_cli.model.settings import Clock
from aldus_cli.store import migrations, state, vault_folder, wal
from aldus_cli.store.database import Query, T, Vault
from aldus_cli.store.files import flush, move_into_place, remove_database, storage_errors

_WRITE = re.compile(r"\s*(INSERT|UPDATE|DELETE|REPLACE|CREATE|DROP|ALTER)\b", re.IGNORECASE)
_LAST = "SELECT id FROM {} ORDER BY number DESC LIMIT 1"


class VaultReplaced(StorageError):
    """The file is not the one that was opened. What was being written is not in it."""


class OpenVault(Vault):
    """Until it is closed its key cannot be rotated."""

    def __init__(self, path: Path, key: bytes, held: ExitStack, clock: Clock) -> None:
        self.key = key
        self._openings = 1
        self.on_change: Callable[[], None] = lambda: None  # called after each commit that made a changeset
        self._held, self._clock = held, clock
        self._is_watching = False  # not until it is open, nor within a transaction, which is checked at its ends
        self._schema: int | None = None
        super().__init__(path, key)
        self._is_watching = True

    def upgrade(self) -> None:
        self._schema = None
        migrations.upgrade(self)
        self._schema = migrations.version(self)

    def close(self) -> None:
        with self._held, self._lock:
            if self._pair:
                with suppress(AldusError):
                    self.follow()  # keeps what only a replaced file held
            self._is_watching = False
            super().close()

    def follow(self) -> int:
        with self._lock:
            if self._is_watching and not self._is_current():
                self._reopen()
            return self._openings

    def _fetched(self, query: Query, fetch: Callable[[], T]) -> T:
        with self._lock:
            if not self._is_watching:
                return super()._fetched(query, fetch)
            if not _writes(query):
                self._require_current()
                found = super()._fetched(query, fetch)
                if self._pair and isinstance(query, str) and query == "VACUUM":
                    self._pair.record()
                return found
        with self.transaction():
            return super()._fetched(query, fetch)

    @contextmanager
    def _all_or_nothing(self, begin: str) -> Iterator[None]:
        if not self._is_watching:
            with super()._all_or_nothing(begin):
                yield
            return
        self._require_current()
        assert self._pair
        pair, connection = self._pair, self._database.connection()
        before, is_changeset = connection.total_changes, False
        with self._unwatched(), super()._all_or_nothing(begin):
            # Again, since the wait for the lock may have been long.
            if not pair.is_current():
                raise self._replaced()
            self._refuse_newer()
            last = self.last_number("changeset") if begin != "BEGIN" and self._schema else None
            yield
            if has_written := connection.total_changes != before:
                if not pair.is_as_written():
                    raise self._replaced()
                is_changeset = last is not None and last != self.last_number("changeset")
                # Rewrites the first page, by which `wal` tells one state of the vault from another.
                self.run(f"PRAGMA user_version = {(schema := migrations.version(self))}")
                self._schema = self._schema and schema
        if has_written:
            pair.record()
            self._require_current()
        if is_changeset:
            self.after_commit(self.on_change)

    def _refuse_newer(self) -> None:
        if self._schema and migrations.version(self) > self._schema:
            raise NewerFormat(f"A newer release of Aldus has upgraded {self.path}. Start Aldus again, as that release.")

    def _is_current(self) -> bool:
        with storage_errors(self.path):
            return self._pair is not None and self._pair.is_current()

    def _require_current(self) -> None:
        """The rest of a piece of work may rest on what it read from the old file, so it does not go on."""
        if not self._is_current():
            self._reopen()
            raise self._replaced()

    def _replaced(self) -> VaultReplaced:
        return VaultReplaced(f"Another program replaced {self.path} while it was open. Try again, on the new file.")

    @contextmanager
    def _unwatched(self) -> Iterator[None]:
        self._is_watching = False
        try:
            yield
        finally:
            self._is_watching = True

    def _reopen(self) -> None:
        """After a failure, the next use tries again."""
        with self._unwatched(), storage_errors(self.path):
            kept, last = self._keep_old_content()
            if not self.path.exists():
                raise VaultReplaced(f"The vault {self.path} is gone. Put it back, or mount its disk.")
            self._disconnect()
            self._openings += 1
            self.last_command = None
            try:
                if not self.path.stat().st_size:
                    raise VaultDamaged(f"The vault {self.path} is empty.")
                self._connect()
                self.upgrade()
            except AldusError as error:
                self._disconnect()
                if type(error) is VaultDamaged:
                    raise VaultDamaged(
                        f"Another program replaced {self.path} with a file that is incomplete or under another key. "
                        "Wait for it to arrive, or start Aldus again."
                    ) from None
                raise
        if kept and all(self.value(f"SELECT 1 FROM {table} WHERE id = ?", [one]) for table, one in last.items() if one):
            remove_database(kept)
        elif kept and (self.path.parent / vault_folder.ERASURE_JOURNAL).exists():
            # Something may have been forgotten in the new file that the old one still held.
            state.put(self, state.UNSCRUBBED, True)

    def _keep_old_content(self) -> tuple[Path | None, dict[str, str | None]]:
        """A copy of what this connection still sees, and its newest rows. A file overwritten in place may give none."""
        if not self._pair:
            return None, {}
        self._pair.record_if_unclaimed()
        folder = self.path.parent
        with suppress(AldusError, OSError):
            # First, so that nobody waits for the copy to open the new file.
            if self.path.exists():
                wal.claim(self.path).close()
            last = {table: self.value(_LAST.format(table)) for table in ("changeset", "input")}
            if not any(last.values()):
                return None, {}
            mark = "".join(one[:4] for one in last.values() if one)
            path = folder / vault_folder.COPIES / f"{vault_folder.REPLACED}-{self._clock().date()}-{mark}.db"
            with vault_folder.undisturbed(folder):
                if not path.exists():
                    self._copy_checked(path)
            self._pair.lost_log().unlink(missing_ok=True)
            return path, last
        return None, {}

    def _copy_checked(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        draft = path.with_name(f".{vault_folder.REPLACED}")
        try:
            self.copy_to(draft)
            with closing(self.open_copy(draft)) as copy:
                if copy.value("PRAGMA quick_check") != "ok" or copy.rows("PRAGMA foreign_key_check"):
                    raise VaultDamaged(f"{path} did not come out whole.")
            flush(draft)
            move_into_place(draft, path)
        finally:
            remove_database(draft)


def _writes(query: Query) -> bool:
    return bool(_WRITE.match(query)) if isinstance(query, str) else not isinstance(query, peewee.SelectBase)
