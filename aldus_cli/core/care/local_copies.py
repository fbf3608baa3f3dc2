"""Copies under the vault's own key: one a day, and one of whatever a restore replaces."""

import os
from contextlib import closing, suppress
from pathlib import Path

from aldus_cli.core.care import integrity
from aldus_cli.core.care.workshop import Busy, Workshop, workshop
from aldus_cli.core.vault import copies
from aldus_cli.core.vault.database import Vault
from aldus_cli.core.vault.files import move_into_place, remove_database
from aldus_cli.core.workspace import Workspace

DAYS_KEPT = 7
DAILY, REPLACED, DAMAGED = "daily", "before-restore", "damaged"


def keep_daily(ws: Workspace) -> None:
    """An empty vault is not copied, so that it cannot push full copies out."""
    with suppress(Busy), workshop(ws.settings.data_dir, wait_seconds=0) as shop:
        today = shop.folder / f"{DAILY}-{ws.now().date()}.db"
        if today.exists() or is_empty(ws.vault):
            return
        with ws.vault.transaction():
            keep(ws.vault, shop, today)
        # Those dated after today go first, or what a wrong clock made would push out every later copy.
        daily = sorted(shop.folder.glob(f"{DAILY}-*.db"), key=lambda path: (path <= today, path), reverse=True)
        for path in daily[DAYS_KEPT:]:
            remove_database(path)


def keep(vault: Vault, shop: Workshop, path: Path) -> None:
    """Call it under the vault's write lock, so that nothing is forgotten between the copying and the naming."""
    draft = shop.draft("copy")
    # A second connection, since the one that holds the lock cannot vacuum.
    with closing(vault.open_copy(vault.path)) as reader:
        reader.copy_to(draft)
    with closing(vault.open_copy(draft)) as copy:
        integrity.require_whole(copy)
    flush(draft)
    move_into_place(draft, path)


def newest_first(data_dir: Path) -> list[Path]:
    whole = (path for path in copies.kept(data_dir) if not path.name.startswith(DAMAGED))
    return sorted(whole, key=_date_of, reverse=True)


def day_of(copy: Path) -> str:
    return _date_of(copy)[:10]


def _date_of(copy: Path) -> str:
    return copy.stem.removeprefix(DAILY).removeprefix(REPLACED).removeprefix("-")


def is_empty(vault: Vault) -> bool:
    return not vault.value(
        " UNION ALL ".join(f"SELECT 1 FROM {t}" for t in ("input", "record", "project", "calendar")) + " LIMIT 1"
    )


def flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
