"""Sealing to the vault's key, and wrapping a key under a passphrase.

Anyone can seal a box, and only the vault's key opens it: X25519, HKDF-SHA256, then AES-256-GCM. Wrapping is Argon2id,
then AES-256-GCM.
"""

import hmac
import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from aldus_cli.model.errors import Refused, VaultDamaged, VaultLocked

_MAGIC = b"aldus sealed 1\n"
_KEY_BYTES = 32
# Every box has a key of its own, so the nonce need not vary.
_NONCE = bytes(12)

# RFC 9106's second recommended option.
_COST = {"kdf": "argon2id", "memory_kib": 64 * 1024, "iterations": 3, "lanes": 4}
_LIMITS = {"memory_kib": 4 * 1024 * 1024, "iterations": 64, "lanes": 64}


def private_key(key: bytes) -> bytes:
    return hmac.digest(key, b"aldus sealing key", "sha256")


def public_key(key: bytes) -> bytes:
    return X25519PrivateKey.from_private_bytes(private_key(key)).public_key().public_bytes_raw()


def seal(content: bytes, recipient: bytes) -> bytes:
    own = X25519PrivateKey.generate()
    sender = own.public_key().public_bytes_raw()
    return _MAGIC + sender + _box_cipher(own, recipient, sender + recipient).encrypt(_NONCE, content, _MAGIC)


def unseal(box: bytes, private_keys: Iterable[bytes]) -> bytes | None:
    """None if it is damaged, or sealed to none of them."""
    magic, rest = box[: len(_MAGIC)], box[len(_MAGIC) :]
    sender, sealed = rest[:_KEY_BYTES], rest[_KEY_BYTES:]
    for own in map(X25519PrivateKey.from_private_bytes, private_keys):
        with suppress(InvalidTag, ValueError):
            return _box_cipher(own, sender, sender + own.public_key().public_bytes_raw()).decrypt(_NONCE, sealed, magic)
    return None


def seal_keys(secrets: Iterable[bytes], key: bytes) -> str:
    """Earlier keys, in a form that the header can hold."""
    return seal(b"".join(secrets), public_key(key)).hex()


def unseal_keys(box: str | None, key: bytes) -> list[bytes]:
    content = unseal(bytes.fromhex(box or ""), [private_key(key)]) or b""
    return [content[end - _KEY_BYTES : end] for end in range(_KEY_BYTES, len(content) + 1, _KEY_BYTES)]


def _box_cipher(own: X25519PrivateKey, other: bytes, parties: bytes) -> AESGCM:
    shared = own.exchange(X25519PublicKey.from_public_bytes(other))
    return AESGCM(HKDF(SHA256(), _KEY_BYTES, salt=None, info=_MAGIC + parties).derive(shared))


def wrap(key: bytes, passphrase: str, vault_id: str) -> dict[str, Any]:
    nonce = os.urandom(12)
    wrapped = {**_COST, "salt": os.urandom(16).hex(), "nonce": nonce.hex()}
    return {**wrapped, "key": _passphrase_cipher(passphrase, wrapped).encrypt(nonce, key, vault_id.encode()).hex()}


def unwrap(wrapped: dict[str, Any], passphrase: str, vault_id: str) -> bytes:
    try:
        nonce, sealed = bytes.fromhex(wrapped["nonce"]), bytes.fromhex(wrapped["key"])
        return _passphrase_cipher(passphrase, wrapped).decrypt(nonce, sealed, vault_id.encode())
    except InvalidTag:
        raise VaultLocked("That is not this vault's passphrase.") from None
    except (KeyError, TypeError, ValueError):
        raise VaultDamaged("The wrapped key in the vault's header is damaged. Put back a copy of the header.") from None


def _passphrase_cipher(passphrase: str, wrapped: dict[str, Any]) -> AESGCM:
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
