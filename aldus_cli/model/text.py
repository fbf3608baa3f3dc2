"""What counts as text that Aldus can keep."""

from enum import StrEnum
from typing import TypeVar

from aldus_cli.model.errors import InvalidInput, Refused

MAX_TEXT_BYTES = 256 * 1024
_INVISIBLE = dict.fromkeys([*range(0x20), 0x7F, *range(0x200B, 0x2010), 0x2060, 0xFEFF])

Choice = TypeVar("Choice", bound=StrEnum)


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


def excerpt(text: str, length: int = 60) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"


def choice(options: type[Choice], value: str, what: str) -> Choice:
    try:
        return options(value.strip().lower().replace("-", "_").replace(" ", "_"))
    except ValueError:
        raise InvalidInput(f"“{excerpt(value)}” is not {what}. Choose from: {', '.join(options)}.") from None
