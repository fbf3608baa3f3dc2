"""Writing to the terminal or a pipe: columns and wrapping, measured in cells so that Chinese and emoji line up.

Text is never parsed as markup, and its control characters are never played.
"""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, NamedTuple

from aldus_cli import settings
from aldus_cli.model.errors import StorageError
from aldus_cli.model.results import plain
from aldus_cli.wording.text import visible

GAP = "  "
# In a pipe nothing is cut, so one long title must not pad every other row to its length.
_WIDEST_PIPED_COLUMN = 64
_NARROWEST_MAIN_COLUMN = 24
_MOST_WRAPPED = 4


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


def warn(as_json: bool, warnings: Iterable[str]) -> None:
    """Under what was reported. Beside JSON they go to stderr."""
    for warning in warnings:
        notice(warning) if as_json else show(Styled(piece, "yellow") for piece in wrapped(warning))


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


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def cut(text: str, room: int) -> str:
    if width(text) <= room:
        return text
    from rich.cells import set_cell_size

    return set_cell_size(text, room - 1).rstrip() + "…"


def table(rows: Sequence[Sequence[Cell]], main: int, *, indent: str = GAP, whole: bool = False) -> list[Line]:
    """Rows in columns; the first is set to the right. On a screen the `main` and last columns give way.

    With `whole`, what does not fit is wrapped under its row instead.
    """
    grid = [[_styled(cell) for cell in row] for row in rows]
    if not grid:
        return []
    widths = [max(width(cell.text) for cell in column) for column in zip(*grid, strict=True)]
    size = screen()
    if size and whole and _excess(widths, size.columns - len(indent)):
        return _stacked(grid, widths, main, indent)
    if size:
        _shrink(widths, main, size.columns - len(indent))
    return [_row(row, _spread(row, widths, main) if size else widths, indent, fit=size is not None) for row in grid]


def wrapped(text: str, indent: str = "", first: str | None = None) -> Iterator[str]:
    """The whole text, line by line. `first` stands in place of the indent on the first line."""
    size, lead = screen(), indent if first is None else first
    for line in text.replace("\r\n", "\n").split("\n"):
        for piece in _folded(visible(line), size.columns - width(indent)) if size else [line]:
            yield lead + piece
            lead = indent


def _styled(cell: Cell) -> Styled:
    return Styled(visible(cell.text), cell.style) if isinstance(cell, Styled) else Styled(visible(cell))


def _spread(row: list[Styled], widths: list[int], main: int) -> list[int]:
    """A main cell with nothing beside it may use the rest of the line."""
    if main != len(widths) - 2 or not widths[-1] or row[-1].text:
        return widths
    return [*widths[:main], widths[main] + len(GAP) + widths[-1], 0]


def _excess(widths: list[int], room: int) -> int:
    return max(sum(size + len(GAP) for size in widths if size) - len(GAP) - room, 0)


def _stacked(grid: list[list[Styled]], widths: list[int], main: int, indent: str) -> list[Line]:
    under = indent + " " * sum(size + len(GAP) for size in widths[:main] if size)
    lines: list[Line] = []
    for row in grid:
        first, *rest = [
            piece.removeprefix(under) for piece in islice(wrapped(row[main].text[:2000], under), _MOST_WRAPPED + 1)
        ]
        lines.append(_row([*row[:main], Styled(first, row[main].style)], [*widths[:main], 1], indent, fit=False))
        lines += [
            Styled(under + piece, row[main].style)
            for piece in (rest if len(rest) < _MOST_WRAPPED else [*rest[:-1], "…"])
        ]
        lines += [
            Styled(piece, cell.style) for cell in row[main + 1 :] if cell.text for piece in wrapped(cell.text, under)
        ]
    return lines


def _shrink(widths: list[int], main: int, room: int) -> None:
    for column, least in ((main, max(room * 2 // 5, _NARROWEST_MAIN_COLUMN)), (-1, 12), (main, 8)):
        widths[column] = max(widths[column] - _excess(widths, room), min(widths[column], least))


def _row(row: list[Styled], widths: list[int], indent: str, *, fit: bool) -> Line:
    line: list[Cell] = [indent]
    for position, (cell, size) in enumerate(zip(row, widths, strict=True)):
        if size:
            text = cut(cell.text, size) if fit else cell.text
            padding = " " * ((size if fit else min(size, _WIDEST_PIPED_COLUMN)) - width(text))
            painted = Styled(text, cell.style)
            line += [padding, painted, GAP] if position == 0 else [painted, padding + GAP]
    return line


def _folded(line: str, room: int) -> list[str]:
    from rich.cells import chop_cells

    room, pieces = max(room, 10), [""]
    for position, word in enumerate(line.split(" ")):
        joined = f"{pieces[-1]} {word}" if position else word
        if width(joined) <= room:
            pieces[-1] = joined
        elif width(word) <= room:
            pieces.append(word)
        else:
            pieces[-1:] = chop_cells(joined, room)
    return pieces
