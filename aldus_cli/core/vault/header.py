"""The small plaintext file beside the vault: which vault it is, where its key lives, and a check on that key."""

import hashlib
import hmac
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from aldus_cli.core.domain.errors import VaultDamaged
from aldus_cli.core.domain.settings import KeyStore
from aldus_cli.core.vault.files import storage_errors, write_atomically

FORMAT = 1
_MAX_BYTES = 64 * 1024


@dataclass(frozen=True)
class Header:
    id: str
    key_store: KeyStore
    key_check: str
    wrapped_key: dict[str, Any] | None = None

    def accepts(self, key: bytes) -> bool:
        return hmac.compare_digest(self.key_check, key_check(key, self.id))


def key_check(key: bytes, vault_id: str) -> str:
    return hmac.new(key, f"aldus key check {vault_id}".encode(), "sha256").hexdigest()


def write(path: Path, header: Header) -> None:
    fields = {"format": FORMAT, **asdict(header)}
    write_atomically(path, json.dumps({**fields, "checksum": _checksum(fields)}, indent=2).encode() + b"\n")


def read(path: Path) -> Header:
    with storage_errors(path), path.open("rb") as file:
        content = file.read(_MAX_BYTES)
    try:
        fields = dict(json.loads(content))
        if fields["format"] > FORMAT:
            raise VaultDamaged(f"{path} comes from a newer release of Aldus. Upgrade Aldus to open this vault.")
        # Without the checksum, a flipped byte in the key check would pass for a wrong key.
        if fields.pop("checksum") != _checksum(fields):
            raise ValueError("checksum")
        return Header(fields["id"], KeyStore(fields["key_store"]), fields["key_check"], fields["wrapped_key"])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise VaultDamaged(f"The vault's header, {path}, is damaged. Put back a copy; nothing was changed.") from None


def _checksum(fields: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
