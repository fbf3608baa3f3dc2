"""Any CSV file whose headers can be recognised, however it was saved, and writing one that no spreadsheet will run."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from aldus_cli.features.formats import files
from aldus_cli.features.formats.task import Note, Task
from aldus_cli.features.formats.values import Values, is_nothing, stamp
from aldus_cli.model import repeat_words
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.imports import Problem
from aldus_cli.model.records import IMPORTANCE_NAMES, Status
from aldus_cli.model.times import day_of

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

_DATES = ("deadline", "window_start", "window_end", "snoozed_until", "created", "closed")
_YES = "x|y|yes|true|1|✓|✔|✅|是|ja|wahr|oui|vrai"
_STATUSES = {
    Status.COMPLETED: f"{_YES}|done|completed?|closed|finished|resolved|checked|archived|已?完成|erledigt",
    Status.CANCELLED: "cancell?ed|deleted|dropped|abandoned|won'?t (?:do|fix)|rejected|已?取消|已?放弃",
    Status.CAPTURED: "n|no|false|0|否|nein|falsch|non|open|pending|to ?-?do|not started|new|active|incomplete|unchecked"
    "|needs.action|captured|planned|scheduled|risk|normal|未完成|待办|未开始|offen",
}
# In a priority column 1 is the highest, as in most tools. In our own importance column it is the lowest.
_PRIORITIES = {
    5: "p?[01]|a|urgent|critical|blocker|highest|very high|!!!|紧急|最高",
    4: "p?2|b|h|high|important|major|!!|高|重要|hoch",
    3: "p?3|c|m|med|medium|normal|!|中|普通|一般|mittel",
    2: "p?4|d|l|low|minor|低|niedrig",
    1: "p?5|e|lowest|very low|trivial|最低",
}
_WRITTEN = "id title status deadline window_start window_end snoozed_until minutes importance repeat project tags"
_BETWEEN_NOTES = "\n\n"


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


def table_rows(text: str) -> tuple[Header, list[tuple[int, list[str]] | Problem]]:
    header = find_header(text, is_expected=True)
    if header is None:
        raise InvalidInput("No row near the top names a column for the title, such as Title, Task or Name.")
    files.check_table(text.count("\n"), len(header.cells))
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


def read(text: str, values: Values, name: str) -> Iterator[Task | Problem]:
    header, rows = table_rows(text)
    fields = header.fields()
    cells = (row for row in rows if not isinstance(row, Problem))
    values.survey((line, row[fields[name]]) for line, row in cells for name in (*_DATES, "status") if name in fields)
    for row in rows:
        yield row if isinstance(row, Problem) else _task(*row, header, fields, values)


def write(tasks: Sequence[Task], now: datetime) -> str:
    refs = {task.uid: task.ref for task in tasks}
    head = [*_WRITTEN.split(), "blocked_by", "notes", "created", "closed", "private", "kind"]
    return written([head, *(_row(task, refs) for task in tasks)])


def _task(line: int, row: list[str], header: Header, fields: dict[str, int], values: Values) -> Task:
    cell = dict.fromkeys(COLUMNS, "") | {field: row[place] for field, place in fields.items()}
    label = {field: header.cells[place].strip() for field, place in fields.items()}
    task = Task(cell["title"], line, ref=cell["id"] or None, private=bool(re.fullmatch(_YES, cell["private"].lower())))
    for name in _DATES:
        setattr(task, name, values.date_of(task, label.get(name, name), cell[name]))
    task.snoozed_until = task.snoozed_until and day_of(task.snoozed_until)
    if not is_nothing(cell["due_time"]):
        timed = task.deadline and values.when(f"{day_of(task.deadline)} {cell['due_time']}")
        task.deadline = timed or task.deadline
        task.keep(label["due_time"], "" if timed else cell["due_time"])
    _set_status(task, label.get("status", ""), cell["status"], values)
    _set_importance(task, label, cell)
    hours = cell["hours"] and f"{cell['hours'].replace(',', '.')} hours"
    task.minutes = values.minutes_of(task, label.get("minutes", "hours"), cell["minutes"] or hours)
    is_off = re.fullmatch("(?i)no|false|never|0", cell["repeat"])
    task.repeat = None if is_off else values.repeat_of(task, label.get("repeat", ""), cell["repeat"])
    task.project = None if is_nothing(cell["project"]) else cell["project"]
    task.tags, task.waits_on = _listed(cell["tags"]), re.findall(r"[^\s,;#]+", cell["blocked_by"])
    task.notes[:0] = [Note(text) for text in cell["notes"].split(_BETWEEN_NOTES)]
    for place in sorted({*range(len(header.cells))} - {*fields.values()}):
        task.keep(header.cells[place].strip() or f"column {place + 1}", "" if is_nothing(row[place]) else row[place])
    return task


def _set_status(task: Task, label: str, text: str, values: Values) -> None:
    status = next((one for one, words in _STATUSES.items() if re.fullmatch(words, text.lower())), None)
    if status is None and re.search(r"\d", text) and (when := values.when(text)):
        task.closed = task.closed or when  # a column called Completed may hold the date
    elif status is None and not is_nothing(text):
        task.keep(label, text)
    task.status = status or (Status.COMPLETED if task.closed else Status.CAPTURED)


def _set_importance(task: Task, label: dict[str, str], cell: dict[str, str]) -> None:
    name = "importance" if cell["importance"] else "priority"
    text = cell[name].lower().strip("()").removesuffix(".0")
    own = {**IMPORTANCE_NAMES, **{str(n): n for n in range(1, 6)}}.get(text) if name == "importance" else None
    level = own or next((level for level, words in _PRIORITIES.items() if re.fullmatch(words, text)), None)
    if level is None and not is_nothing(text):
        task.keep(label[name], cell[name])
    task.importance = level or task.importance


def _listed(text: str) -> list[str]:
    """Where commas part them, a tag may be several words."""
    parts = (
        [] if is_nothing(text) else re.split("[,;|，、；]", text) if re.search("[,;|，、；]", text) else text.split()
    )
    return [part.strip().lstrip("@#") for part in parts]


def _row(task: Task, refs: dict[str | None, str | None]) -> list[object]:
    return [
        task.ref,
        task.title,
        "open" if task.is_open else task.status.value,
        *map(stamp, (task.deadline, task.window_start, task.window_end, task.snoozed_until)),
        task.minutes,
        task.importance,
        task.repeat and repeat_words.describe(task.repeat, "en"),
        task.project,
        " ".join(task.tags),
        " ".join(filter(None, map(refs.get, task.waits_on))),
        _BETWEEN_NOTES.join(note.text for note in task.notes),
        stamp(task.created),
        stamp(task.closed),
        "yes" if task.private else None,
        task.named_kind,
    ]
