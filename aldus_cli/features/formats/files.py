"""The file that is to be imported: whole as text, or as a stream if it is a large export of our own.

Other tools' files are read whole, so they are measured first.
"""

import io
import json
import re
import stat
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from aldus_cli.features.formats.task import Task
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.imports import Problem
from aldus_cli.model.text import Shape, json_shape, long_line
from aldus_cli.text.decoding import Decoded, codec_named, decode

_MOST_ROWS = 250_000
DEEPEST = 64
_MOST_PARTS = 3_000_000
_MOST_CELLS = 10_000_000
_LONGEST_LINE = 1_000_000
_MOST_UNREADABLE = 10_000

MOST_BYTES = 200 * 1000 * 1000
_HEAD = 1 << 20
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
OUR_MARK = re.compile(r'"format"\s*:\s*"aldus"|"tables"\s*:\s*\{')
_OUR_OPENING = re.compile(
    r'\s*\{\s*"(?:(?:inputs|projects|commitments|thoughts|decisions|memories|questions)"\s*:\s*\['
    r'|(?:version|schema)"\s*:\s*\d|exported_at")'
)


def is_our_own(head: str) -> bool:
    """Whichever of its keys comes first."""
    return bool(_OUR_OPENING.match(head) or (head.lstrip().startswith("{") and OUR_MARK.search(head[:65536])))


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
        yield text.count("{"), 2 * _MOST_ROWS, "objects"
        yield text.count(","), _MOST_PARTS, "values"
        return
    yield text.count("\n"), _MOST_PARTS if format == "ical" else _MOST_ROWS, "lines"
    if format == "ical":
        yield text.upper().count("BEGIN:"), _MOST_ROWS, "components"
    yield sum(map(text.count, " \t,;|")), _MOST_CELLS, "words and cells"


class Source(io.RawIOBase):
    def __init__(self, stream: IO[bytes], name: str, size: int, *, any_size: bool) -> None:
        """`size` is 0 where it is not known."""
        self.name, self._stream, self._size = name, stream, size
        self._most = sys.maxsize if any_size else MOST_BYTES
        self._head = b""
        while len(self._head) < _HEAD and (piece := self._next(_HEAD)):
            self._head += piece
        self._unread = io.BytesIO(self._head)
        self.is_zip = self._head.startswith(b"PK\x03\x04")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._unread.read(len(buffer)) or self._next(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)

    def as_large_export(self, stated: str | None, encoding: str | None) -> IO[str] | None:
        """None for a small file, which is read whole whatever it holds, and for any other tool's."""
        if encoding is not None and not codec_named(encoding).startswith("utf"):
            return None
        encoding = json.detect_encoding(self._head)
        is_ours = stated == "json" if stated else is_our_own(self._head.decode(encoding, errors="ignore"))
        return io.TextIOWrapper(io.BufferedReader(self), encoding) if is_ours and len(self._head) >= _HEAD else None

    def whole(self) -> bytes:
        data = io.BytesIO()
        while max(self._size, data.tell()) <= self._most:
            if not data.write(self.read(_HEAD)):
                return data.getvalue()
        raise over(self.name, f"{MOST_BYTES // 10**6} MB")

    def text(self, encoding: str | None) -> Decoded:
        content = re.sub(rb"\x1b\[[0-9;]*m", b"", self.whole())  # the colours of a list that was piped
        if re.match(rb"(?i)\W*BEGIN:V", self._head):
            from aldus_cli.features.calendars import repairs

            content = repairs.of_bytes(content)
        text, read_as = decode(content, self.name, encoding)
        # As copied from a chat. The line is left empty, so that the others keep their numbers.
        fenced = re.fullmatch(r"(\s*)```\w*(\n(?:(?!```).*\n)*+)```\s*", text)
        text = fenced[1] + fenced[2] if fenced else text
        if not text or text.isspace():
            raise InvalidInput(f"{self.name} is empty.")
        return Decoded(text, read_as)

    def _next(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except OSError as error:
            raise Refused(f"Cannot read {self.name}: {error.strerror or error}.") from None
        except _ZIP_ERRORS:
            raise _damaged_zip(self.name) from None


@contextmanager
def opened(file: str | Path | IO[bytes], *, any_size: bool = False) -> Iterator[Source]:
    """Of a zip from `export` it is the JSON."""
    with ExitStack() as stack:
        name, size = "stdin", 0
        if isinstance(file, str | Path):
            path = Path(file)
            try:
                found, file = path.stat(), stack.enter_context(path.open("rb"))
            except OSError as error:
                raise Refused(f"Cannot read {path}: {error.strerror}.") from None
            name, size = path.name, found.st_size if stat.S_ISREG(found.st_mode) else 0
        source = Source(file, name, size, any_size=any_size)
        if source.is_zip:
            # A zip's list of contents is at its end, so one from a pipe has to be held.
            entry, size = _unzipped(stack, file if size else io.BytesIO(source.whole()), name)
            source = Source(entry, name, size, any_size=any_size)
        yield source


def _unzipped(stack: ExitStack, file: IO[bytes], name: str) -> tuple[IO[bytes], int]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(file))
        if "aldus.json" not in archive.namelist():
            is_a_sheet = any(entry.startswith("xl/") or entry == "content.xml" for entry in archive.namelist())
            advice = "a spreadsheet. Save it as CSV" if is_a_sheet else "a zip. Unpack it, and import each file"
            raise InvalidInput(f"{name} is {advice}.")
        return stack.enter_context(archive.open("aldus.json")), archive.getinfo("aldus.json").file_size
    except (*_ZIP_ERRORS, ValueError, OSError):
        raise _damaged_zip(name) from None


def _damaged_zip(name: str) -> InvalidInput:
    return InvalidInput(f"{name} is a damaged or encrypted zip.")
