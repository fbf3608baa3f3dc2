"""Any CSV file whose headers can be recognised."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from aldus_cli.features.formats import tables
from aldus_cli.features.formats.result import Problem
from aldus_cli.features.formats.task import Note, Task
from aldus_cli.features.formats.values import Values, is_nothing, stamp
from aldus_cli.model.records import IMPORTANCE_NAMES, Status
from aldus_cli.model.times import day_of
from aldus_cli.text import repeats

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


def read(text: str, values: Values, name: str) -> Iterator[Task | Problem]:
    header, rows = tables.rows(text)
    fields = header.fields()
    cells = (row for row in rows if not isinstance(row, Problem))
    values.survey((line, row[fields[name]]) for line, row in cells for name in (*_DATES, "status") if name in fields)
    for row in rows:
        yield row if isinstance(row, Problem) else _task(*row, header, fields, values)


def write(tasks: Sequence[Task], now: datetime) -> str:
    refs = {task.uid: task.ref for task in tasks}
    head = [*_WRITTEN.split(), "blocked_by", "notes", "created", "closed", "private"]
    return tables.written([head, *(_row(task, refs) for task in tasks)])


def _task(line: int, row: list[str], header: tables.Header, fields: dict[str, int], values: Values) -> Task:
    cell = dict.fromkeys(tables.COLUMNS, "") | {field: row[place] for field, place in fields.items()}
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
        task.repeat and repeats.describe(task.repeat, "en"),
        task.project,
        " ".join(task.tags),
        " ".join(filter(None, map(refs.get, task.waits_on))),
        _BETWEEN_NOTES.join(note.text for note in task.notes),
        stamp(task.created),
        stamp(task.closed),
        "yes" if task.private else None,
    ]
