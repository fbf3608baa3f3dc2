"""The two ways to a key that its store has lost: a recovery code and a recovery passphrase.

The code is the key itself, to copy by hand: Crockford's base 32 in groups of four, ending in a 24-bit checksum.
"""

import base64
import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from aldus_cli.model.errors import InvalidInput, VaultDamaged, VaultLocked
from aldus_cli.store.keys import ciphers
from aldus_cli.store.keys.header import HEADER, Header, RecoverySlot
from aldus_cli.store.keys.key_stores import KEY_BYTES

_STANDARD, _SYMBOLS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")
_LENGTH, _GROUP = 56, 4
# Whoever gets a copy of the header can try passphrases at leisure.
_SHORTEST_PASSPHRASE = 8


def code_of(key: bytes) -> str:
    symbols = base64.b32encode(key + _checksum(key)).decode().translate(str.maketrans(_STANDARD, _SYMBOLS))
    return "-".join(symbols[start : start + _GROUP] for start in range(0, _LENGTH, _GROUP))


def key_in(code: str) -> bytes:
    """No message repeats the code: one that is nearly right is nearly the key."""
    symbols = _symbols(code)
    if len(symbols) != _LENGTH:
        raise InvalidInput(f"A recovery code has {_LENGTH} letters and digits, and this has {len(symbols)}.")
    if set(symbols) <= set(_SYMBOLS):
        content = base64.b32decode(symbols.translate(str.maketrans(_SYMBOLS, _STANDARD)))
        if content[KEY_BYTES:] == _checksum(content[:KEY_BYTES]):
            return content[:KEY_BYTES]
    raise InvalidInput("The recovery code has a typing mistake. Compare it with what you wrote down.")


def are_groups_of(key: bytes, typed: str, places: Iterable[int]) -> bool:
    """Whether these groups of the code, counted from 1, were typed. The whole code will do as well."""
    groups = code_of(key).split("-")
    wanted = "".join(groups[place - 1] for place in places)
    return bool(wanted) and _symbols(typed) in (wanted, "".join(groups))


def slot_for(key: bytes, phrase: str, vault_id: str) -> RecoverySlot:
    if len(phrase.strip()) < _SHORTEST_PASSPHRASE:
        raise InvalidInput(
            f"A recovery passphrase has at least {_SHORTEST_PASSPHRASE} characters. A few words are best."
        )
    secret = os.urandom(KEY_BYTES)
    return resealed(RecoverySlot(ciphers.public_key(secret).hex(), ciphers.wrap(secret, phrase, vault_id), ""), key)


def resealed(slot: RecoverySlot, key: bytes) -> RecoverySlot:
    slot = replace(slot, sealed_key=ciphers.seal(key, bytes.fromhex(slot.public_key)).hex())
    return replace(slot, check=slot.check_by(key))


def key_from(text: str, header: Header | None) -> bytes:
    """The text is a recovery code or, where the header has a slot for one, the recovery passphrase."""
    try:
        return key_in(text)
    except InvalidInput as slip:
        if header and (key := key_under(text, header)):
            return key
        if abs(len(_symbols(text)) - _LENGTH) <= _GROUP and re.search(r"\d", text):
            raise  # it was meant as a code
        if header is None:
            raise InvalidInput(f"{slip} A recovery passphrase works only with a whole {HEADER}.") from None
        if header.recovery is None:
            raise InvalidInput(f"{slip} This vault has no recovery passphrase.") from None
    raise VaultLocked("That is neither this vault's recovery passphrase nor a recovery code. Nothing was changed.")


def key_under(phrase: str, header: Header) -> bytes | None:
    """None if that is not the recovery passphrase."""
    if (slot := header.recovery) is None:
        return None
    try:
        secret = ciphers.unwrap(slot.wrapped_private_key, phrase, header.id)
    except VaultLocked:
        return None
    with suppress(ValueError, TypeError):
        if (keys := ciphers.unseal_keys(slot.sealed_key, secret)) and header.accepts(keys[0]):
            return keys[0]
    raise VaultDamaged("The recovery slot in the vault's header is damaged. Put back a copy of the header.")


def _symbols(code: str) -> str:
    return re.sub(r"[\s,\-\u2010-\u2015]", "", unicodedata.normalize("NFKC", code)).upper().translate(_LOOKALIKES)


def _checksum(key: bytes) -> bytes:
    return hashlib.sha256(b"aldus recovery code 1" + key).digest()[:3]
