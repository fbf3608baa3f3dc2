"""A command's text, from its words, a pipe or the editor."""

import os
import re
import stat
import sys
from contextlib import suppress
from typing import IO

from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.text import MAX_TEXT_BYTES, check_size, checked
from aldus_cli.text.decoding import decode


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


def _without_last_newline(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")


def _is_piped() -> bool:
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
