"""Our own export, read a row at a time. Its keys may come in any order, and with any white space."""

import sys
from collections.abc import Iterator
from typing import IO, Any

import ijson

from aldus_cli.features.formats import files
from aldus_cli.model.errors import InvalidInput
from aldus_cli.store.exports.scratch_vault import Entry, Rows, damaged, not_ours

_PIECE = 128 * 1024
_LARGEST_ROW = 16 * 10**6
_BATCH_ROWS, _BATCH_SIZE = 500, 10**6
_LINES_TOLD_APART = 10_000
_DEPTHS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# A real export has about ten characters to each name, value or bracket.
_LEAST_PER_TOKEN, _FEW_TOKENS = 4, 100_000


class Reader:
    def __init__(self, text: IO[str], name: str, *, any_size: bool) -> None:
        self._text, self._name = text, name
        self._largest = sys.maxsize if any_size else _LARGEST_ROW
        self._size = self._row_start = self._tokens_passed = 0
        self._line = self._next_line = 1
        self._events: Iterator[tuple[str, Any]] = ijson.basic_parse(self, buf_size=_PIECE, use_float=True)

    def read(self, size: int) -> bytes:
        """For the parser, which knows no lines. It gets the first ones singly, so that an error can name its own."""
        if self._size - self._row_start > self._largest:
            raise files.over(f"A row of {self._name}", f"{_LARGEST_ROW // 10**6} MB")
        piece = self._text.readline(size) if self._line <= _LINES_TOLD_APART else self._text.read(size)
        if piece:
            self._size += len(piece)
            self._line, self._next_line = self._next_line, self._next_line + piece.count("\n")
        return piece.encode()

    def parts(self) -> Iterator[Entry | Rows]:
        """The plain fields, and the rows of `tables` in batches. The lists for reading are passed over."""
        try:
            yield from self._parts()
        except (ijson.JSONError, UnicodeError) as error:
            where = f"{'Line' if self._line <= _LINES_TOLD_APART else 'At or after line'} {self._line}"
            cause = "it is cut off" if "premature EOF" in str(error) else "it cannot be read"
            raise InvalidInput(f"{where}: {cause}. The export is not valid JSON, so nothing was imported.") from None

    def _parts(self) -> Iterator[Entry | Rows]:
        if next(self._events)[0] != "start_map":
            raise not_ours()
        has_tables = False
        for name in self._keys():
            event, value = next(self._events)
            if name == "tables" and event == "start_map":
                has_tables = True
                for table in self._keys():
                    yield from self._table(table)
            elif event in _DEPTHS:
                self._pass_over()
            else:
                yield Entry(name, value)
        next(self._events, None)  # anything after the end is an error
        if not has_tables:
            raise not_ours()

    def _keys(self) -> Iterator[str]:
        while (found := next(self._events))[0] == "map_key":
            self._count(2)
            yield found[1]

    def _table(self, table: str) -> Iterator[Rows]:
        events, batch, start = self._events, [], self._size
        no_table = damaged(f"Its table {table[:30]} is not a list of rows.")
        if next(events)[0] != "start_array":
            raise no_table
        while (event := next(events)[0]) == "start_map":
            row = {}
            for event, column in events:
                if event == "end_map":
                    break
                event, row[column] = next(events)
                if event in _DEPTHS or len(row) > files.DEEPEST:
                    raise no_table
            if not row:
                raise no_table
            batch.append(row)
            self._row_start = self._size
            if len(batch) == _BATCH_ROWS or self._size - start > _BATCH_SIZE:
                yield Rows(table, batch)
                batch, start = [], self._size
        if event != "end_array":
            raise no_table
        if batch:
            yield Rows(table, batch)

    def _pass_over(self) -> None:
        depth, tokens = 1, 0
        for event, _ in self._events:
            tokens += 1
            if event in _DEPTHS:
                depth += _DEPTHS[event]
                if depth > files.DEEPEST:
                    raise files.too_deep(self._name)
                if depth <= 1:
                    self._row_start, tokens = self._size, self._count(tokens)
                    if not depth:
                        return
            if tokens > _FEW_TOKENS:
                tokens = self._count(tokens)

    def _count(self, tokens: int) -> int:
        self._tokens_passed += tokens
        if self._tokens_passed > _FEW_TOKENS + self._size // _LEAST_PER_TOKEN:
            raise InvalidInput(f"{self._name} is mostly empty or tiny items, so it is no export of Aldus's.")
        return 0
