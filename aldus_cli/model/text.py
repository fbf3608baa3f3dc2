"""What counts as text that Aldus can keep, and measuring a text before it is parsed.

Parsed, a file of tiny or nested items takes many times its size.
"""

import re
from enum import StrEnum
from typing import NamedTuple, TypeVar

from aldus_cli.model.errors import InvalidInput, Refused

MAX_TEXT_BYTES = 256 * 1024
_INVISIBLE = dict.fromkeys([*range(0x20), 0x7F, *range(0x200B, 0x2010), 0x2060, 0xFEFF])

Choice = TypeVar("Choice", bound=StrEnum)

_TO_NEXT_MARK = re.compile(r'(?:[^"\[\]{},]++|"(?:[^"\\]++|\\.?)*+"?)*+([\[\]{},]|\Z)', re.S)


def check_size(size: int, what: str) -> None:
    if size > MAX_TEXT_BYTES:
        raise Refused(f"{what} is over the limit of {MAX_TEXT_BYTES // 1024} KiB. Split it into shorter pieces.")


def is_blank(text: str) -> bool:
    return not text.translate(_INVISIBLE).strip()


def checked(text: str, what: str = "The text") -> str:
    """`text` itself, once it is known to be storable and to say something."""
    check_size(len(text), what)
    try:
        check_size(len(text.encode()), what)
    except UnicodeEncodeError:
        raise InvalidInput(f"{what} holds bytes that are not UTF-8. Convert it first, with iconv for one.") from None
    if is_blank(text):
        raise InvalidInput(f"{what} is empty.")
    return text


def one_line(text: str) -> str:
    return " ".join(text.split())


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def listed(names: list[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def excerpt(text: str, length: int = 60) -> str:
    line = one_line(text)
    return line if len(line) <= length else line[: length - 1] + "…"


def choice(options: type[Choice], value: str, what: str) -> Choice:
    try:
        return options(value.strip().lower().replace("-", "_").replace(" ", "_"))
    except ValueError:
        raise InvalidInput(f"“{excerpt(value)}” is not {what}. Choose from: {', '.join(options)}.") from None


class Shape(NamedTuple):
    items: int = 0
    depth: int = 0


def json_shape(text: str, most: Shape) -> Shape:
    """How many values it has and how deep they lie, counted only until one passes `most`."""
    items = depth = deepest = 0
    for found in _TO_NEXT_MARK.finditer(text):
        items += 1
        if found[1] in ("[", "{"):
            depth += 1
            deepest = max(deepest, depth)
        elif found[1] != ",":
            depth -= 1
        if items > most.items or deepest > most.depth:
            break
    return Shape(items, deepest)


def long_line(text: str, most: int) -> int | None:
    """The number of the first line of over `most` characters."""
    start = 0
    while len(text) - start > most:
        if (end := text.rfind("\n", start, start + most + 1)) < 0:
            return text.count("\n", 0, start) + 1
        start = end + 1
    return None
