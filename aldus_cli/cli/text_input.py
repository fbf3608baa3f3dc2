"""A command's text, from its words, a pipe or the editor."""

import os
import stat
import sys

from aldus_cli.model.text import checked
from aldus_cli.text.decoding import read_text


def text_from(words: list[str] | None) -> str:
    if words == ["-"] or (not words and _is_piped()):
        text = _without_last_newline(read_text(sys.stdin.buffer, "The text"))
    elif words:
        text = " ".join(words)
    else:
        from aldus_cli.cli.editor import edit

        text = _without_last_newline(edit(""))
    return checked(text)


def _without_last_newline(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")


def _is_piped() -> bool:
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
