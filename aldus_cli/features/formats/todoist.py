"""Todoist's CSV: one file for a project, with rows for its sections, tasks and comments."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, tzinfo
from pathlib import PurePath
from zoneinfo import ZoneInfo

from aldus_cli.features.formats import csv
from aldus_cli.features.formats.task import Note, Task
from aldus_cli.features.formats.values import Values
from aldus_cli.model.imports import Problem
from aldus_cli.model.records import Status

# Todoist gives every task a 4 unless it is told otherwise.
_PRIORITIES = {"1": 5, "2": 4}
_HANDLED = frozenset(
    "type,content,description,priority,indent,author,date,date lang,timezone,duration,duration unit,deadline,"
    "deadline lang,is collapsed".split(",")
)
_LABEL = re.compile(r"(?:^|\s)@([^\s@]+)")


def read(text: str, values: Values, name: str) -> Iterator[Task | Problem]:
    header, found = csv.table_rows(text)
    names = header.names
    rows = [(row[0], dict(zip(names, row[1], strict=False))) for row in found if not isinstance(row, Problem)]
    values.survey((line, row.get(column, "")) for line, row in rows for column in ("date", "deadline"))
    yield from (row for row in found if isinstance(row, Problem))
    tasks: list[Task] = []
    parents: dict[int, Task] = {}
    section, project = "", _project(name)
    for line, row in rows:
        kind = row.get("type", "").lower()
        if kind == "section":
            section, parents = row.get("content", ""), {}
        elif kind == "note" and tasks:
            tasks[-1].notes.append(Note(row.get("content", "")))
        elif kind in ("task", ""):
            tasks.append(task := _task(line, row, values))
            task.project, task.tags = project, [*task.tags, *filter(None, [section])]
            _nest(task, row.get("indent", ""), parents)
        elif kind != "meta":
            yield Problem(
                line,
                "it is a note under no task"
                if kind == "note"
                else f"its type, “{kind[:20]}”, is not task, section or note",
            )
    yield from tasks


def _project(file_name: str) -> str | None:
    """A backup names its files "Home [2203306141].csv"."""
    stem = re.sub(r"\s*\[\w+\]$|\s*\(\d+\)$", "", PurePath(file_name).stem).strip()
    return None if stem.lower() in ("", "inbox", "todoist", "export", "stdin") else stem


def _task(line: int, row: dict[str, str], values: Values) -> Task:
    content = row.get("content", "")
    task = Task(_LABEL.sub("", content).strip() or content, line, ref=f"line {line}", tags=_LABEL.findall(content))
    priority = unicodedata.normalize("NFKC", row.get("priority", "")).lower().lstrip("p").removesuffix(".0")
    task.importance = _PRIORITIES.get(priority, task.importance)
    if priority not in ("", "1", "2", "3", "4"):
        task.doubt("priority", row["priority"], "one from 1 to 4")
    task.notes.append(Note(row.get("description", "")))
    task.deadline = values.date_of(task, "deadline", row.get("deadline", ""))
    _set_date(task, row.get("date", ""), _zone(row.get("timezone", "")), values)
    if row.get("duration", "") not in ("", "0"):
        unit = "days" if row.get("duration unit", "").lower().startswith("day") else ""
        task.minutes = values.minutes_of(task, "duration", f"{row['duration']} {unit}".strip())
    for column in (column for column in row if column not in _HANDLED):
        if column in ("checked", "completed") and row[column].lower() in ("1", "true", "yes"):
            task.status = Status.COMPLETED
        else:
            task.keep(column, row[column])
    return task


def _set_date(task: Task, text: str, zone: tzinfo | None, values: Values) -> None:
    """A plain day is when it is due, unless there is a deadline as well. A time or a repeat is when it is done."""
    if re.match(r"(?i)ev(?:ery)?\b|daily|weekly|monthly|yearly|每", text):
        task.repeat = values.repeat_of(task, "date", text)
    elif (when := values.date_of(task, "date", text, zone)) and (task.deadline or isinstance(when, datetime)):
        task.set_for(when)
    else:
        task.deadline = task.deadline or when


def _zone(name: str) -> tzinfo | None:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name) if name else None
    return None


def _nest(task: Task, indent: str, parents: dict[int, Task]) -> None:
    """A task waits on its sub-tasks."""
    depth = int(found[0]) if (found := re.match("[0-9]{1,3}", indent)) else 1
    if depth - 1 in parents:
        parents[depth - 1].waits_on.append(task.ref or "")
    parents[depth] = task
