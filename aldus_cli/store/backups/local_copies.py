"""Copies under the vault's own key: one a day, and one of whatever a restore replaces.

Their folder is also the place where backups and restores work, one process at a time. No draft outlives that.
"""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date, timedelta
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from aldus_cli.store import integrity, vault_folder
from aldus_cli.store.database import Vault
from aldus_cli.store.erasure.deletion import is_empty
from aldus_cli.store.files import flush, move_into_place, remove_database, storage_errors
from aldus_cli.store.vault_folder import COPIES, COPIES_LOCK, DAILY, DRAFT, Busy, drafts
from aldus_cli.store.workspace import Workspace

REPLACED, DAMAGED = "before-restore", "damaged"
_LATEST, _OLDER = 2, 2
_APART, _JUMP = timedelta(days=14), timedelta(days=31)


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
        with _locked(data_dir / COPIES_LOCK, wait_seconds):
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


def keep_daily(ws: Workspace) -> None:
    with suppress(Busy), vault_folder.undisturbed(ws.settings.data_dir, wait_seconds=0):
        keep_as_of(ws.vault, ws.now().date())


def keep_as_of(vault: Vault, today: date) -> None:
    """Call it under `copies.undisturbed`. An empty vault is not copied, so that it cannot push full copies out."""
    folder = vault.path.parent
    with suppress(Busy), workshop(folder, wait_seconds=0) as shop:
        if vault_folder.daily_copy(folder, today).exists() or is_empty(vault):
            return
        keep(vault, shop, vault_folder.daily_copy(folder, today))
        for day in set(made := days(folder)) - worth_keeping(made, today):
            remove_database(vault_folder.daily_copy(folder, day))


def days(folder: Path) -> list[date]:
    found = []
    for path in vault_folder.kept_copies(folder):
        with suppress(ValueError):
            found.append(date.fromisoformat(path.stem.removeprefix(f"{DAILY}-")))
    return found


def worth_keeping(made: Collection[date], today: date) -> set[date]:
    """The latest two, and two older ones that are a fortnight apart.

    Copies dated after today, or before a gap of over a month, may be the only ones that a right clock made. The
    nearest of them stay until the present run of copies is a fortnight long.
    """
    run = [today]
    for day in sorted(made, reverse=True):
        if timedelta(0) < run[0] - day <= _JUMP:
            run.insert(0, day)
    spread: list[date] = []
    for day in run[:-_LATEST]:
        if not spread or day - spread[-1] >= _APART:
            spread.append(day)
    others = sorted(set(made) - set(run), key=lambda day: abs(day - today)) if today - run[0] < _APART else []
    return {*run[-_LATEST:], *spread[-_OLDER:], *others[: _LATEST + _OLDER]}


def keep(vault: Vault, shop: Workshop, path: Path) -> None:
    """Call it under the write lock or `copies.undisturbed`, or an erasure could pass the unnamed draft by."""
    draft = shop.draft("copy")
    # A second connection, which can vacuum within a transaction of the first, and keeps no thread waiting.
    with closing(vault.open_copy(vault.path)) as reader:
        reader.copy_to(draft)
    with closing(vault.open_copy(draft)) as copy:
        integrity.require_whole(copy)
    flush(draft)
    move_into_place(draft, path)


def newest_first(data_dir: Path) -> list[Path]:
    whole = (
        path
        for path in vault_folder.kept_copies(data_dir)
        if not path.name.startswith((DAMAGED, vault_folder.REPLACED))
    )
    return sorted(whole, key=_date_of, reverse=True)


def day_of(copy: Path) -> str:
    return _date_of(copy)[:10]


def _date_of(copy: Path) -> str:
    return copy.stem.removeprefix(DAILY).removeprefix(REPLACED).removeprefix("-")
