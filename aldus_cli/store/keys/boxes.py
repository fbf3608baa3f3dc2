"""Boxes that anyone can seal and only the vault's key can open: X25519, HKDF-SHA256, then AES-256-GCM."""

import hmac
from collections.abc import Iterable
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

_MAGIC = b"aldus sealed 1\n"
_KEY_BYTES = 32
# Every box has a key of its own, so the nonce need not vary.
_NONCE = bytes(12)


def private_key(key: bytes) -> bytes:
    return hmac.digest(key, b"aldus sealing key", "sha256")


def public_key(key: bytes) -> bytes:
    return X25519PrivateKey.from_private_bytes(private_key(key)).public_key().public_bytes_raw()


def seal(content: bytes, recipient: bytes) -> bytes:
    own = X25519PrivateKey.generate()
    sender = own.public_key().public_bytes_raw()
    return _MAGIC + sender + _cipher(own, recipient, sender + recipient).encrypt(_NONCE, content, _MAGIC)


def unseal(box: bytes, private_keys: Iterable[bytes]) -> bytes | None:
    """None if it is damaged, or sealed to none of them."""
    magic, rest = box[: len(_MAGIC)], box[len(_MAGIC) :]
    sender, sealed = rest[:_KEY_BYTES], rest[_KEY_BYTES:]
    for own in map(X25519PrivateKey.from_private_bytes, private_keys):
        with suppress(InvalidTag, ValueError):
            return _cipher(own, sender, sender + own.public_key().public_bytes_raw()).decrypt(_NONCE, sealed, magic)
    return None


def seal_keys(secrets: Iterable[bytes], key: bytes) -> str:
    """Earlier keys, in a form that the header can hold."""
    return seal(b"".join(secrets), public_key(key)).hex()


def unseal_keys(box: str | None, key: bytes) -> list[bytes]:
    content = unseal(bytes.fromhex(box or ""), [private_key(key)]) or b""
    return [content[end - _KEY_BYTES : end] for end in range(_KEY_BYTES, len(content) + 1, _KEY_BYTES)]


def _cipher(own: X25519PrivateKey, other: bytes, parties: bytes) -> AESGCM:
    shared = own.exchange(X25519PublicKey.from_public_bytes(other))
    return AESGCM(HKDF(SHA256(), _KEY_BYTES, salt=None, info=_MAGIC + parties).derive(shared))
