"""Writing to the terminal or a pipe. Text is never parsed as markup, and its control characters are never played."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from aldus_cli import settings
from aldus_cli.model.errors import StorageError
from aldus_cli.model.results import plain
from aldus_cli.wording.text import visible


class Styled(NamedTuple):
    text: str
    style: str = ""


Cell = str | Styled
Line = Cell | list[Cell]

PIPED_HEIGHT = 24
_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


def screen() -> os.terminal_size | None:
    """None when output goes to a pipe or a file, where nothing is cut or coloured."""
    if not sys.stdout.isatty():
        return None
    size = os.get_terminal_size(sys.stdout.fileno())
    return os.terminal_size((size.columns or 80, size.lines or PIPED_HEIGHT))


def report(as_json: bool, value: Any, lines: Callable[[], Iterable[Line]]) -> None:
    if as_json:
        write(json_text(value))
    else:
        show(lines())


def show(lines: Iterable[Line]) -> None:
    colour = sys.stdout.isatty() and settings.terminal().colour
    rendered = ("".join(_painted(cell, colour) for cell in cells(line)).rstrip(" ") for line in lines)
    write("".join(f"{line}\n" for line in rendered))


def cells(line: Line) -> Sequence[Cell]:
    return line if isinstance(line, list) else [line]


def json_text(value: Any) -> str:
    return escaped_json(json.dumps(plain(value), ensure_ascii=False, indent=2)) + "\n"


def escaped_json(text: str) -> str:
    """JSON lets through characters that some terminals act on, and ones that stdout may have no bytes for."""
    is_utf8 = sys.stdout.encoding.lower().replace("-", "") == "utf8"
    unsafe = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069]" if is_utf8 else "[^\x00-\x7e]+"
    return re.sub(unsafe, lambda found: json.dumps(found[0])[1:-1], text)


def write(text: str) -> None:
    with _reporting():
        sys.stdout.write(text)
        sys.stdout.flush()


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        return
    except OSError as error:
        raise StorageError(f"Cannot write the output: {error.strerror}.") from None


def write_file(content: bytes) -> None:
    """As it is into a pipe. A terminal gets its lines with their control characters made visible."""
    if sys.stdout.isatty():
        write("".join(f"{visible(line)}\n" for line in content.decode("utf-8-sig").splitlines()))
        return
    with _reporting():
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()


def flush() -> bool:
    try:
        sys.stdout.flush()
    except OSError:
        return False
    return True


def notice(message: str) -> None:
    with suppress(OSError):
        print(visible(message), file=sys.stderr, flush=True)


def fail(message: str, code: int) -> int:
    notice(f"aldus: {message}")
    return code


def has_a_screen() -> bool:
    """Whether a program can take over the terminal."""
    return sys.stdin.isatty() and sys.stdout.isatty() and settings.terminal().has_cursor


def prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.TextIOWrapper(io.BytesIO()))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _painted(cell: Cell, colour: bool) -> str:
    text, style = cell if isinstance(cell, Styled) else (cell, "")
    return f"\x1b[{_CODES[style]}m{visible(text)}\x1b[0m" if colour and style and text else visible(text)
