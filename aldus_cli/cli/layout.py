"""Columns and wrapping, measured in terminal cells so that Chinese and emoji line up."""

from collections.abc import Iterator, Sequence
from itertools import islice

from aldus_cli.cli.output import Cell, Line, Styled, screen
from aldus_cli.wording.text import visible

GAP = "  "
# In a pipe nothing is cut, so one long title must not pad every other row to its length.
_WIDEST_PIPED_COLUMN = 64
_NARROWEST_MAIN_COLUMN = 24
_MOST_WRAPPED = 4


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
