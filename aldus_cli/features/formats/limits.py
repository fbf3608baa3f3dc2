"""What is too large to be another tool's list of tasks. Those files are read whole, so they are measured first."""

from collections.abc import Iterable

from aldus_cli.features.formats.task import Task
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.imports import Problem
from aldus_cli.model.text import Shape, json_shape, long_line

MOST_ROWS = 250_000
DEEPEST = 64
_MOST_PARTS = 3_000_000
_MOST_CELLS = 10_000_000
_LONGEST_LINE = 1_000_000
_MOST_UNREADABLE = 10_000


def over(name: str, limit: str) -> Refused:
    return Refused(f"{name} is over the limit of {limit}. If it is the right file, add --any-size.")


def too_deep(name: str) -> InvalidInput:
    return InvalidInput(f"{name} is nested over {DEEPEST} deep, so it is no list of tasks.")


def check(text: str, name: str, format: str, *, any_size: bool) -> None:
    if not any_size:
        for count, most, what in _counts(text, format):
            if count > most:
                raise over(name, f"{most:,} {what}")
    if format == "taskwarrior":
        allowed = Shape(len(text) + 1 if any_size else _MOST_PARTS, DEEPEST)
        shape = json_shape(text, allowed)
        if shape.depth > DEEPEST:
            raise too_deep(name)
        if shape.items > allowed.items:
            raise over(name, f"{_MOST_PARTS:,} values")
    elif not any_size and (line := long_line(text, _LONGEST_LINE)):
        raise over(f"Line {line} of {name}", f"{_LONGEST_LINE:,} characters")


def check_table(rows: int, columns: int) -> None:
    if rows * columns > _MOST_CELLS:
        raise Refused(f"The table has over {_MOST_CELLS:,} cells. Remove its empty rows and columns, or split it.")


def mostly_readable(rows: Iterable[Task | Problem], name: str, format: str) -> list[Task | Problem]:
    found, unreadable = [], 0
    for row in rows:
        found.append(row)
        unreadable += isinstance(row, Problem) or not row.title
        if unreadable > _MOST_UNREADABLE:
            raise InvalidInput(
                f"{name} has over {_MOST_UNREADABLE:,} rows that are no tasks, read as {format}, so nothing was "
                "imported. If it is something else, name that with --format."
            )
    return found


def _counts(text: str, format: str) -> Iterable[tuple[int, int, str]]:
    if format == "taskwarrior":
        # Each annotation is an object too.
        yield text.count("{"), 2 * MOST_ROWS, "objects"
        yield text.count(","), _MOST_PARTS, "values"
        return
    yield text.count("\n"), _MOST_PARTS if format == "ical" else MOST_ROWS, "lines"
    if format == "ical":
        yield text.upper().count("BEGIN:"), MOST_ROWS, "components"
    yield sum(map(text.count, " \t,;|")), _MOST_CELLS, "words and cells"
