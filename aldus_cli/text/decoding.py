"""A file's bytes as text, whichever system wrote them."""

import codecs
import re
from contextlib import suppress

from aldus_cli.model.errors import InvalidInput

# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
    (b"\x84\x31\x95\x33", "gb18030"),
)
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BINARY_OPENINGS = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")


def decode(data: bytes, what: str) -> str:
    """With no byte order mark, and "\\n" for every line end. `what` names the file in an error."""
    if data.startswith(_BINARY_OPENINGS):
        raise _binary(what)
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _guess(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if _is_binary(data.decode(encoding, errors="replace")):
            raise _binary(what) from None
        line = data[: error.start].decode(encoding, errors="replace").count("\n") + 1
        raise InvalidInput(f"{what}, line {line}: it is not valid {encoding.upper()}. Save it as UTF-8.") from None
    if _is_binary(text):
        raise _binary(what)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _guess(data: bytes) -> str:
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) * 50 > len(data) and min(even, odd) * 4 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    as_utf8 = data.decode(errors="replace")
    broken = as_utf8.count("\ufffd") - data.count("\ufffd".encode())
    # UTF-8 with a damaged byte is an error to report. Read as anything else, all the rest would be garbled.
    if not broken or len(re.findall("[^\x00-\x7f\ufffd]", as_utf8)) > broken * 3:
        return "utf-8"
    return "gb18030" if _is_chinese(data) else "cp1252"


def _is_chinese(data: bytes) -> bool:
    """Western text can be valid GB18030 too, but then its characters are rare ones and stand alone."""
    with suppress(UnicodeDecodeError):
        runs = re.findall("[^\x00-\x7f]+", data.decode("gb18030"))
        common = len("".join(runs).encode("gb2312", errors="ignore")) // 2
        total = sum(map(len, runs))
        return total >= 2 * len(runs) and common * 3 >= total
    return False


def _is_binary(text: str) -> bool:
    return "\x00" in text or len(_CONTROLS.findall(text)) > max(len(text) // 50, 2)


def _binary(what: str) -> InvalidInput:
    return InvalidInput(f"{what} is not text. Save or export it as plain text first.")
