"""The small plaintext file beside the vault: which vault it is, where its key lives, and a check on that key."""

import hashlib
import hmac
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from aldus_cli.model.errors import NewerFormat, VaultDamaged
from aldus_cli.model.settings import KeyStore
from aldus_cli.store.files import storage_errors, write_atomically

VAULT, HEADER = "vault.db", "vault.header"
ROTATED = "vault.db.rotated"  # the vault under its next key, until it takes the vault's place
FORMAT = 1
_MAX_BYTES = 64 * 1024


@dataclass(frozen=True)
class RecoverySlot:
    """The vault's key, sealed to a key pair of its own, so that a rotation can seal the next without the passphrase."""

    public_key: str
    wrapped_private_key: dict[str, Any]  # under the recovery passphrase
    sealed_key: str
    check: str = ""  # by the vault's key, or whoever can write the header could have the next key sealed to them

    def check_by(self, key: bytes) -> str:
        content = _checksum(asdict(replace(self, check="")))
        return hmac.new(key, f"aldus recovery slot {content}".encode(), "sha256").hexdigest()


@dataclass(frozen=True)
class Header:
    id: str
    key_store: KeyStore
    key_check: str
    wrapped_key: dict[str, Any] | None = None
    public_key: str = ""
    public_check: str = ""
    account: str | None = None  # in the keychain, where it is not the id
    owner: str = ""  # a mark of the folder that the stored key was made for
    former_seals: str | None = None  # the private sealing keys from before rotations, sealed
    former_key: str | None = None  # the last key, sealed, until its rotation is finished
    unused: dict[str, str] = field(default_factory=dict)  # places to clear, each with the check of the key in it
    recovery: RecoverySlot | None = None
    proven_code: str | None = None  # the check of the key whose recovery code the user has shown that they hold

    def other_ways_in(self) -> tuple[str, ...]:
        held = {"passphrase": self.recovery is not None, "code": self.proven_code == self.key_check}
        return tuple(way for way, is_held in held.items() if is_held)

    def depends_on_keychain(self) -> bool:
        return self.key_store == KeyStore.KEYCHAIN and not self.other_ways_in()

    def vouches_for_recovery(self, key: bytes) -> bool:
        return self.recovery is None or self.recovery.check == self.recovery.check_by(key)

    def accepts(self, key: bytes) -> bool:
        return hmac.compare_digest(self.key_check, key_check(key, self.id))

    def vouches_for_public_key(self, key: bytes) -> bool:
        """By a MAC, since deriving the public key again would load cryptography in every command."""
        return self.public_check == _public_check(key, self.public_key)

    def with_key(self, key: bytes) -> "Header":
        from aldus_cli.store.keys import ciphers

        public = ciphers.public_key(key).hex()
        check = key_check(key, self.id)
        return replace(self, key_check=check, public_key=public, public_check=_public_check(key, public))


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
            raise NewerFormat(f"{path} comes from a newer release of Aldus. Upgrade Aldus to open this vault.")
        # Without the checksum, a flipped byte in the key check would pass for a wrong key.
        if fields.pop("checksum") != _checksum(fields):
            raise ValueError("checksum")
        return _header(fields)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise VaultDamaged(
            f"The vault's header, {path}, is damaged. Put back a copy, or run `aldus key recover`."
        ) from None


def _header(fields: dict[str, Any]) -> Header:
    optional = (name for name in ("account", "former_seals", "former_key", "proven_code") if fields.get(name))
    texts = {name: str(fields[name]) for name in ("public_key", "public_check", "owner", *optional)}
    for name in ("former_seals", "former_key"):
        bytes.fromhex(texts.get(name, ""))
    store, unused = KeyStore(fields["key_store"]), dict(fields["unused"])
    names_and_checks = (fields["id"], fields["key_check"], texts.get("account", ""), *unused, *unused.values())
    if not all(isinstance(text, str) and text.isascii() and text.isprintable() for text in names_and_checks):
        raise ValueError("text")
    slot = RecoverySlot(**fields["recovery"]) if fields.get("recovery") else None
    return Header(
        fields["id"], store, fields["key_check"], fields["wrapped_key"], **texts, unused=unused, recovery=slot
    )


def _public_check(key: bytes, public_key: str) -> str:
    return hmac.new(key, f"aldus public key {public_key!a}".encode(), "sha256").hexdigest()


def _checksum(fields: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
