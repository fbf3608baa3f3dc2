"""The key as a code to copy by hand: Crockford's base 32 in groups of four, ending in a 24-bit checksum."""

import base64
import hashlib
import re
import unicodedata

from aldus_cli.core.domain.errors import InvalidInput
from aldus_cli.core.vault.keys import KEY_BYTES

_STANDARD, _SYMBOLS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")
_LENGTH, _GROUP = 56, 4


def code_of(key: bytes) -> str:
    symbols = base64.b32encode(key + _checksum(key)).decode().translate(str.maketrans(_STANDARD, _SYMBOLS))
    return "-".join(symbols[start : start + _GROUP] for start in range(0, _LENGTH, _GROUP))


def key_in(code: str) -> bytes:
    """No message repeats the code: one that is nearly right is nearly the key."""
    symbols = re.sub(r"[\s\-\u2010-\u2015]", "", unicodedata.normalize("NFKC", code)).upper().translate(_LOOKALIKES)
    if len(symbols) != _LENGTH:
        raise InvalidInput(f"A recovery code has {_LENGTH} letters and digits, and this has {len(symbols)}.")
    if set(symbols) <= set(_SYMBOLS):
        content = base64.b32decode(symbols.translate(str.maketrans(_SYMBOLS, _STANDARD)))
        if content[KEY_BYTES:] == _checksum(content[:KEY_BYTES]):
            return content[:KEY_BYTES]
    raise InvalidInput("The recovery code has a typing mistake. Compare it with what you wrote down.")


def _checksum(key: bytes) -> bytes:
    return hashlib.sha256(b"aldus recovery code 1" + key).digest()[:3]
