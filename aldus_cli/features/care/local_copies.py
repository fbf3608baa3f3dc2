"""Copies under the vault's own key: one a day, and one of whatever a restore replaces."""

from collections.abc import Collection
from contextlib import closing, suppress
from datetime import date, timedelta
from pathlib import Path

from aldus_cli.features.care import integrity
from aldus_cli.features.care.workshop import Workshop, workshop
from aldus_cli.features.erasure.erasing import is_empty
from aldus_cli.store import copies
from aldus_cli.store.copies import DAILY, Busy
from aldus_cli.store.database import Vault
from aldus_cli.store.files import flush, move_into_place, remove_database
from aldus_cli.store.workspace import Workspace

REPLACED, DAMAGED = "before-restore", "damaged"
_LATEST, _OLDER = 2, 2
_APART, _JUMP = timedelta(days=14), timedelta(days=31)


def keep_daily(ws: Workspace) -> None:
    with suppress(Busy), copies.undisturbed(ws.settings.data_dir, wait_seconds=0):
        keep_as_of(ws.vault, ws.now().date())


def keep_as_of(vault: Vault, today: date) -> None:
    """Call it under `copies.undisturbed`. An empty vault is not copied, so that it cannot push full copies out."""
    folder = vault.path.parent
    with suppress(Busy), workshop(folder, wait_seconds=0) as shop:
        if copies.daily(folder, today).exists() or is_empty(vault):
            return
        keep(vault, shop, copies.daily(folder, today))
        for day in set(made := days(folder)) - worth_keeping(made, today):
            remove_database(copies.daily(folder, day))


def days(folder: Path) -> list[date]:
    found = []
    for path in copies.kept(folder):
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
    whole = (path for path in copies.kept(data_dir) if not path.name.startswith((DAMAGED, copies.REPLACED)))
    return sorted(whole, key=_date_of, reverse=True)


def day_of(copy: Path) -> str:
    return _date_of(copy)[:10]


def _date_of(copy: Path) -> str:
    return copy.stem.removeprefix(DAILY).removeprefix(REPLACED).removeprefix("-")
