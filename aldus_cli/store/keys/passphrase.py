"""Wrapping the vault's key under a passphrase: Argon2id, then AES-256-GCM."""

import os
import unicodedata
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from aldus_cli.model.errors import Refused, VaultDamaged, VaultLocked

# RFC 9106's second recommended option.
_COST = {"kdf": "argon2id", "memory_kib": 64 * 1024, "iterations": 3, "lanes": 4}
_LIMITS = {"memory_kib": 4 * 1024 * 1024, "iterations": 64, "lanes": 64}


def wrap(key: bytes, passphrase: str, vault_id: str) -> dict[str, Any]:
    nonce = os.urandom(12)
    wrapped = {**_COST, "salt": os.urandom(16).hex(), "nonce": nonce.hex()}
    return {**wrapped, "key": _cipher(passphrase, wrapped).encrypt(nonce, key, vault_id.encode()).hex()}


def unwrap(wrapped: dict[str, Any], passphrase: str, vault_id: str) -> bytes:
    try:
        nonce, sealed = bytes.fromhex(wrapped["nonce"]), bytes.fromhex(wrapped["key"])
        return _cipher(passphrase, wrapped).decrypt(nonce, sealed, vault_id.encode())
    except InvalidTag:
        raise VaultLocked("That is not this vault's passphrase.") from None
    except (KeyError, TypeError, ValueError):
        raise VaultDamaged("The wrapped key in the vault's header is damaged. Put back a copy of the header.") from None


def _cipher(passphrase: str, wrapped: dict[str, Any]) -> AESGCM:
    if wrapped["kdf"] != _COST["kdf"] or not all(0 < wrapped[name] <= limit for name, limit in _LIMITS.items()):
        raise ValueError("cost")
    derivation = Argon2id(
        salt=bytes.fromhex(wrapped["salt"]),
        length=32,
        iterations=wrapped["iterations"],
        lanes=wrapped["lanes"],
        memory_cost=wrapped["memory_kib"],
    )
    # Keyboards differ in how they compose an accent.
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    try:
        return AESGCM(derivation.derive(typed))
    except MemoryError:
        needed = wrapped["memory_kib"] // 1024
        raise Refused(f"Using this passphrase takes {needed} MiB of memory. Free some and try again.") from None
