"""A file's bytes as text, whichever system wrote them."""

import codecs
import re
from contextlib import suppress
from typing import IO, NamedTuple

from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.text import MAX_TEXT_BYTES, check_size, excerpt

# On short files the detector is right far more often when it has only the likely encodings to choose from.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = ("cp1250", "cp1251", "cp1252", "cp932", "cp949", "gb18030", "big5")
_WORD_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+(?:[\x80-\xff][0-~]?[A-Za-z]*+)++")


class Decoded(NamedTuple):
    text: str  # with no byte order mark, and "\n" for every line end
    encoding: str | None  # None for Unicode. Any other may be a wrong guess, so the user is told


def decode(data: bytes, what: str, encoding: str | None = None, *, errors: str = "strict") -> Decoded:
    """`encoding` overrules the detector. `what` names the file in an error."""
    codec = _detected(data) if encoding is None else codec_named(encoding)
    if codec is None:
        raise _not_text(what)
    try:
        text = data.decode(codec, errors)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(codec, errors="replace").count("\n") + 1
        advice = "Save it as UTF-8, or name its encoding with --encoding"
        raise InvalidInput(f"{what}, line {line}: it is not valid {codec.upper()}. {advice}.") from None
    if "\0" in text:
        raise _not_text(what)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, None if codec.startswith("utf") or text.isascii() else codec)


def read_text(file: IO[bytes], what: str) -> str:
    """Reads just past the limit, never the whole of something endless.

    A few words are too few to tell one code page from another, so only Unicode is taken. Other bytes are left as they
    are, for `checked` to refuse. UTF-8, which nearly all input is, needs no detector.
    """
    content = file.read(MAX_TEXT_BYTES + 3)
    check_size(len(content.removesuffix(b"\n").removesuffix(b"\r")), what)
    text = content.decode("utf-8-sig", errors="surrogateescape")
    if re.search("[\0\udc80-\udcff]", text):
        with suppress(InvalidInput):
            found = decode(content, what)
            return text if found.encoding else found.text
    return text


def codec_named(name: str) -> str:
    """Python's name for a character set. It also has codecs that are none, such as base64 and unicode_escape."""
    try:
        codec = codecs.lookup(name).name
        if "a".encode(codec) and codec not in ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7"):
            return codec
    except (LookupError, ValueError):
        pass
    raise InvalidInput(f"“{excerpt(name)}” is not an encoding. Give one such as utf-8, cp1251, latin-1 or shift_jis.")


def _detected(data: bytes) -> str | None:
    import chardet

    # Among English words and markup, a few others would pass for Windows-1252. Wide and binary files are shown whole.
    sample = data if data.isascii() or b"\0" in data else b" ".join(_WORD_BEYOND_ASCII.findall(data))
    return chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=_UNICODE + _WINDOWS,
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]


def _not_text(what: str) -> InvalidInput:
    return InvalidInput(f"{what} is not text. Export it as plain text first, or name its encoding with --encoding.")
