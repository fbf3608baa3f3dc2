"""A command's text, from its words, a pipe or the editor."""

import codecs
import os
import stat
import sys
from contextlib import suppress
from typing import IO

from aldus_cli.model.text import MAX_TEXT_BYTES, check_size, checked


def text_from(words: list[str] | None) -> str:
    if words == ["-"] or (not words and _is_piped()):
        text = _without_last_newline(read_text(sys.stdin.buffer, "The text"))
    elif words:
        text = " ".join(words)
    else:
        from aldus_cli.cli.editor import edit

        text = _without_last_newline(edit(""))
    return checked(text)


def read_text(file: IO[bytes], what: str) -> str:
    """Reads just past the limit, never the whole of something endless."""
    content = file.read(MAX_TEXT_BYTES + 3)
    check_size(len(content.removesuffix(b"\n").removesuffix(b"\r")), what)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        with suppress(UnicodeDecodeError):
            return content.decode("utf-16")
    return content.decode("utf-8-sig", errors="surrogateescape")


def _without_last_newline(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")


def _is_piped() -> bool:
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
