"""Reading a half-typed line as a shell would, without expanding anything, and quoting a word to go into one."""

import re
from typing import NamedTuple


class Typed(NamedTuple):
    words: list[str]  # the last is the one being typed, and may be empty
    quote: str  # the quote that is still open, if any


def split(line: str) -> Typed:
    words: list[str] = []
    word, quote, is_begun = "", "", False
    characters = iter(line)
    for character in characters:
        if character.isspace() and character.isascii() and not quote:
            words += [word] if is_begun else []
            word, is_begun = "", False
            continue
        is_begun = True
        if character == "\\" and quote != "'":
            escaped = next(characters, "")
            word += f"\\{escaped}" if quote and escaped not in '$`"\\' else escaped
        elif character in "'\"" and quote in ("", character):
            quote = "" if quote else character
        else:
            word += character
    return Typed([*words, word], quote)


def for_bash(text: str, quote: str) -> str:
    """Readline puts an offer into the line as it is, after any quote that is open."""
    if quote == "'":
        return text.replace("'", "'\\''")
    if quote == '"':
        return re.sub(r'[$`"\\]', r"\\\g<0>", text).replace("!", '"\\!"')
    return re.sub(r"[^\w@%+=:,./\x80-\U0010ffff-]", r"\\\g<0>", text)
