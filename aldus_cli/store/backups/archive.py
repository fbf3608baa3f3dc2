"""The backup file: writing it, reading it back, and remembering when the last was made.

It is a header, a database under a key of its own, and a signature over both.
"""

import hashlib
import hmac
import json
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

from aldus_cli.model.errors import InvalidInput, NewerFormat, Refused, StorageError, VaultDamaged, VaultLocked
from aldus_cli.model.results import Result
from aldus_cli.model.settings import Settings
from aldus_cli.store import codec, integrity
from aldus_cli.store.backups.local_copies import Workshop, workshop
from aldus_cli.store.database import Vault
from aldus_cli.store.files import create_private, move_into_place, storage_errors, write_atomically
from aldus_cli.store.keys import ciphers
from aldus_cli.store.vault_folder import DRAFT
from aldus_cli.store.workspace import Workspace

FORMAT = 1
_MAGIC = b"aldus backup "
_LONGEST_LINE, _CHUNK, _SIGNATURE_BYTES = 4096, 1 << 20, 32

# In plaintext, for `doctor` to read while the vault is locked. It holds only a time.
_LAST = "vault.backup"


class Keys(NamedTuple):
    database: bytes
    signing: bytes

    @classmethod
    def new(cls) -> Self:
        return cls(os.urandom(32), os.urandom(32))


@dataclass(frozen=True)
class Archive:
    path: Path
    head: bytes  # everything before the database
    id: str
    made_at: datetime
    size: int
    wrapped_keys: dict[str, Any]

    def unlock(self, phrase: str) -> Keys:
        try:
            both = ciphers.unwrap(self.wrapped_keys, phrase, self.id)
        except VaultLocked:
            raise VaultLocked(f"That is not the passphrase of {self.path}. Nothing was changed.") from None
        except VaultDamaged:
            raise damaged(self.path) from None
        return Keys(both[:32], both[32:])

    def extract(self, keys: Keys, database: Path) -> None:
        """The database comes out as encrypted as it went in."""
        with storage_errors(database.parent), self.path.open("rb") as source:
            create_private(database)
            source.seek(len(self.head))
            with database.open("wb") as target:
                signature = _signed_copy(source, target, self.size, self.head, keys)
            if not hmac.compare_digest(signature, source.read(_SIGNATURE_BYTES)):
                raise damaged(self.path)


def write(path: Path, database: Path, keys: Keys, phrase: str, now: datetime) -> None:
    size = database.stat().st_size
    head = _head(size, keys, phrase, now)
    create_private(path)
    with database.open("rb") as source, path.open("wb") as target:
        target.write(head)
        target.write(_signed_copy(source, target, size, head, keys))
        target.flush()
        os.fsync(target.fileno())


def read(path: Path) -> Archive | None:
    """What can be checked without the passphrase is checked. None for a file of another kind."""
    with storage_errors(path), path.open("rb") as file:
        first, fields, checksum = (file.readline(_LONGEST_LINE) for _ in range(3))
        length = os.fstat(file.fileno()).st_size
    if not (named := re.fullmatch(_MAGIC + rb"([0-9]{1,9})\n", first)):
        return None
    if int(named[1]) > FORMAT:
        raise NewerFormat(f"{path} comes from a newer release of Aldus. Upgrade Aldus; nothing was changed.")
    # Without the checksum, a flipped byte in the header would pass for a wrong passphrase.
    if checksum != _checksum(first + fields):
        raise damaged(path)
    archive = _parsed(path, first + fields + checksum, fields)
    if length != len(archive.head) + archive.size + _SIGNATURE_BYTES:
        raise damaged(path)
    return archive


def damaged(path: Path) -> VaultDamaged:
    return VaultDamaged(f"{path} is cut off or damaged. Use another backup; nothing was changed.")


def _head(size: int, keys: Keys, phrase: str, now: datetime) -> bytes:
    name = str(uuid.uuid4())
    wrapped = ciphers.wrap(keys.database + keys.signing, phrase, name)
    fields = json.dumps({"id": name, "made_at": codec.stored(now), "size": size, "wrapped_keys": wrapped})
    lines = _MAGIC + f"{FORMAT}\n{fields}\n".encode()
    return lines + _checksum(lines)


def _parsed(path: Path, head: bytes, line: bytes) -> Archive:
    try:
        fields = json.loads(line)
        made_at = datetime.fromisoformat(fields["made_at"])
        return Archive(path, head, str(fields["id"]), made_at, int(fields["size"]), dict(fields["wrapped_keys"]))
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise damaged(path) from None


def _checksum(lines: bytes) -> bytes:
    return hashlib.sha256(lines).hexdigest().encode() + b"\n"


def _signed_copy(source: BinaryIO, target: BinaryIO, size: int, head: bytes, keys: Keys) -> bytes:
    signature = hmac.new(keys.signing, head, "sha256")
    for chunk in _chunks(source, size):
        signature.update(chunk)
        target.write(chunk)
    return signature.digest()


def _chunks(source: BinaryIO, left: int) -> Iterator[bytes]:
    while left > 0 and (chunk := source.read(min(left, _CHUNK))):
        left -= len(chunk)
        yield chunk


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
        records = _write_checked(ws.vault, shop, file.resolve(), phrase, now)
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


def _write_checked(vault: Vault, shop: Workshop, file: Path, phrase: str, now: datetime) -> int:
    """An older backup of that name is replaced only by one that has been read back."""
    keys, database, draft = Keys.new(), shop.draft("backup"), file.with_name(f".{file.name}{DRAFT}")
    vault.clone_to(database, keys.database).close()
    try:
        write(draft, database, keys, phrase, now)
        records = _read_back(draft, phrase, database)
        move_into_place(draft, file)
    finally:
        draft.unlink(missing_ok=True)
    return records


def _read_back(file: Path, phrase: str, database: Path) -> int:
    with suppress(VaultDamaged):
        if written := read(file):
            keys = written.unlock(phrase)
            written.extract(keys, database)
            with closing(Vault(database, keys.database)) as copy:
                integrity.require_whole(copy)
                return int(copy.value("SELECT count(*) FROM record WHERE deleted_at IS NULL AND type <> 'question'"))
    raise StorageError(
        "The backup did not read back whole, so it was not kept. Run `aldus doctor`, and check the disk."
    )
