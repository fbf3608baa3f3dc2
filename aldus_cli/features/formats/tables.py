"""Finding the table in a CSV file, however it was saved, and writing one that no spreadsheet will run."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from aldus_cli.features.formats import limits
from aldus_cli.features.formats.result import Problem
from aldus_cli.model.errors import InvalidInput

# What each column is called by other tools and by people. Of two for one field, the earlier name wins.
COLUMNS = {
    "title": (
        "title|task|task name|task title|name|subject|summary|content|todo|to do|item|action|what|"
        "标题|任务|任务名称|事项|名称|内容|待办|titel|aufgabe|titre|tâche|tarea|título"
    ),
    "notes": "notes|note|description|details|comments|comment|body|备注|描述|说明|notizen|beschreibung|notas",
    "status": "status|state|done|completed|complete|is completed|finished|checked|状态|完成|已完成|是否完成|erledigt",
    "deadline": (
        "deadline|due|due date|due on|due by|due at|date due|date|end date|target date|截止|截止日期|"
        "截止时间|到期日|日期|fällig|fälligkeit|échéance"
    ),
    "due_time": "due time|time",
    "window_start": "window start|start|start date|starts|scheduled|scheduled date|do date|when|开始|开始日期|开始时间",
    "window_end": "window end",
    "snoozed_until": "snoozed until|wait|wait until|defer|defer date|defer until|hide until|threshold",
    "created": (
        "created|created at|created on|created date|date created|created time|creation date|added|创建时间|创建日期"
    ),
    "closed": (
        "closed|closed at|completed at|completed on|completed date|date completed|completed time|"
        "completion date|done date|resolved|完成时间|完成日期"
    ),
    "importance": "importance",
    "priority": "priority|prio|优先级|重要性|priorität|priorité|prioridad",
    "project": (
        "project|projects|project name|list|list name|category|folder|area|项目|清单|分类|projekt|projet|proyecto"
    ),
    "tags": "tags|tag|labels|label|context|contexts|categories|标签",
    "minutes": (
        "minutes|estimate|estimated time|time estimate|estimate min|estimate minutes|duration|"
        "duration min|mins|时长|预计用时"
    ),
    "hours": "hours|estimate hours|estimate h|estimated hours",
    "repeat": "repeat|repeats|recurrence|recurring|recur|重复",
    "id": "id|task id|编号",
    "blocked_by": "blocked by|depends|depends on|dependencies",
    "private": "private",
}
_KNOWN = {name: (field, rank) for field, names in COLUMNS.items() for rank, name in enumerate(names.split("|"))}
_DELIMITERS = ",;\t|"
_MOST_LINES_ABOVE = 30
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r＝＋－＠]")


class Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]

    @property
    def names(self) -> list[str]:
        return [" ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", cell).lower().split()) for cell in self.cells]

    def fields(self) -> dict[str, int]:
        """The column of each field."""
        known = sorted(
            (_KNOWN[name][1], place, _KNOWN[name][0]) for place, name in enumerate(self.names) if name in _KNOWN
        )
        found = {field: place for _, place, field in reversed(known)}
        if "title" not in found and "description" in self.names:
            found = {field: place for field, place in found.items() if self.names[place] != "description"}
            found["title"] = self.names.index("description")
        return found


def find_header(text: str, *, is_expected: bool) -> Header | None:
    """The line near the top that names most fields. Unless one `is_expected`, a title column is not enough."""
    best, most = None, 0 if is_expected else 1
    for number, line in enumerate(text.split("\n", _MOST_LINES_ABOVE)[:_MOST_LINES_ABOVE], 1):
        for delimiter in _DELIMITERS if len(line) < 10_000 else ():
            with suppress(csv.Error):
                header = Header(
                    number, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
                )
                if "title" in (fields := header.fields()) and len(fields) > most:
                    best, most = header, len(fields)
    return best


def rows(text: str) -> tuple[Header, list[tuple[int, list[str]] | Problem]]:
    header = find_header(text, is_expected=True)
    if header is None:
        raise InvalidInput("No row near the top names a column for the title, such as Title, Task or Name.")
    limits.check_table(text.count("\n"), len(header.cells))
    return header, list(_rows(text.split("\n", header.line)[header.line :], header))


def written(table: Iterable[Sequence[object]]) -> str:
    """A cell that a spreadsheet would run opens with an apostrophe, which reading takes off again."""
    out = io.StringIO()
    cells = (["" if value is None else str(value) for value in row] for row in table)
    csv.writer(out).writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in cells)
    return out.getvalue()


def _rows(body: list[str], header: Header) -> Iterator[tuple[int, list[str]] | Problem]:
    csv.field_size_limit(max(csv.field_size_limit(), 1 << 20))
    lines, at, width = "".join(body).split("\n"), 0, len(header.cells)
    while at < len(lines):
        number = header.line + at + 1
        cells, taken = _one_row(lines, at, header.delimiter)
        at += taken
        if cells is None:
            yield Problem(number, "a quote in it is never closed")
        elif any(cell.strip() for cell in cells[width:]):
            yield Problem(
                number,
                f"it has {len(cells)} cells under {width} header{'s' * (width != 1)}; "
                f"quote any cell that holds “{header.delimiter}”",
            )
        elif any(cell.strip() for cell in cells) and cells != header.cells:
            plain = [cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in cells]
            yield number, [cell.strip() for cell in plain] + [""] * (width - len(cells))


def _one_row(lines: list[str], at: int, delimiter: str) -> tuple[list[str] | None, int]:
    """Its cells and how many lines it takes. An open quote costs its own row, and not all that follow."""

    def attempt(last: int, *, strict: bool) -> tuple[list[str], int]:
        source = (f"{lines[n]}\n" for n in range(at, min(last, len(lines))))
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=strict)
        return next(reader, []), max(reader.line_num, 1)

    with suppress(csv.Error):
        return attempt(at + 5000, strict=True)
    with suppress(csv.Error):
        if lines[at].count('"') % 2 == 0:
            return attempt(at + 1, strict=False)
    return None, 1
