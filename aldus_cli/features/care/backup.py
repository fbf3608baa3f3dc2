"""Writing a backup, and remembering when."""

import json
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from aldus_cli.features.care import archive, integrity
from aldus_cli.features.care.workshop import Workshop, workshop
from aldus_cli.model.errors import InvalidInput, Refused, StorageError, VaultDamaged
from aldus_cli.model.results import Result
from aldus_cli.model.settings import Settings
from aldus_cli.store import codec
from aldus_cli.store.copies import DRAFT
from aldus_cli.store.database import Vault
from aldus_cli.store.files import move_into_place, storage_errors, write_atomically
from aldus_cli.store.workspace import Workspace

# In plaintext, for `doctor` to read while the vault is locked. It holds only a time.
_LAST = "vault.backup"


@dataclass(frozen=True)
class Backup(Result):
    file: str
    made_at: datetime
    records: int
    bytes: int


def back_up(ws: Workspace, file: Path, phrase: str, *, force: bool = False) -> Backup:
    if not phrase:
        raise InvalidInput("A backup's passphrase cannot be empty.")
    with workshop(ws.settings.data_dir) as shop, storage_errors(file):
        check_target(file, ws.settings.data_dir, force=force)
        now = ws.now()
        records = _write(ws.vault, shop, file.resolve(), phrase, now)
        made = Backup(str(file), now, records, file.stat().st_size)
    with suppress(StorageError):
        write_atomically(ws.settings.data_dir / _LAST, json.dumps({"at": codec.stored(now)}).encode())
    return made


def last_backup(settings: Settings) -> datetime | None:
    try:
        return codec.instant(json.loads((settings.data_dir / _LAST).read_bytes())["at"], settings.zone)
    except (OSError, ValueError, KeyError, TypeError):
        return None


def check_target(file: Path, data_dir: Path, *, force: bool) -> None:
    target, home = file.resolve(), data_dir.resolve()
    if home in target.parents and target.relative_to(home).parts[0].startswith(("vault.", "config.toml")):
        raise Refused(f"{file} is a name that the vault uses. Choose another.")
    if not target.parent.is_dir():
        raise Refused(f"There is no folder {target.parent}. Make it, or choose another.")
    if target.exists() and not target.is_file():
        raise Refused(f"{file} is not a regular file. Name a file.")
    if target.exists() and not force:
        raise Refused(f"{file} exists. Add --force to replace it.")


def _write(vault: Vault, shop: Workshop, file: Path, phrase: str, now: datetime) -> int:
    """An older backup of that name is replaced only by one that has been read back."""
    keys, database, draft = archive.Keys.new(), shop.draft("backup"), file.with_name(f".{file.name}{DRAFT}")
    vault.clone_to(database, keys.database).close()
    try:
        archive.write(draft, database, keys, phrase, now)
        records = _read_back(draft, phrase, database)
        move_into_place(draft, file)
    finally:
        draft.unlink(missing_ok=True)
    return records


def _read_back(file: Path, phrase: str, database: Path) -> int:
    with suppress(VaultDamaged):
        if written := archive.read(file):
            keys = written.unlock(phrase)
            written.extract(keys, database)
            with closing(Vault(database, keys.database)) as copy:
                integrity.require_whole(copy)
                return int(copy.value("SELECT count(*) FROM record WHERE deleted_at IS NULL AND type <> 'question'"))
    raise StorageError(
        "The backup did not read back whole, so it was not kept. Run `aldus doctor`, and check the disk."
    )
