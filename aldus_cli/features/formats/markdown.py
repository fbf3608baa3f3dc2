"""Markdown checklists, with the marks of Obsidian's Tasks plug-in as emoji or as Dataview fields."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from aldus_cli.features.formats.task import Note, Task
from aldus_cli.features.formats.values import Values, stamp
from aldus_cli.model import repeat_words
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.imports import Problem
from aldus_cli.model.records import OCCASIONS, Status
from aldus_cli.model.text import one_line
from aldus_cli.model.times import When, day_of

_ITEM = re.compile(r"([ \t>]*)(?:[-*+]|\d+[.)]) +\[(.)\](?:\s+(.*))?")
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_SIGNS = {"📅": "due", "📆": "due", "🗓": "due", "⏳": "scheduled", "⌛": "scheduled", "🛫": "start", "➕": "created"}
_SIGNS |= {"✅": "completion", "❌": "cancelled", "🔁": "repeat", "🆔": "id", "⛔": "dependson", "🏁": "oncompletion"}
_PRIORITIES = {"🔺": 5, "⏫": 4, "🔼": 3, "🔽": 2, "⏬": 1}
_LEVELS = {"highest": 5, "high": 4, "medium": 3, "low": 2, "lowest": 1}
_DAY = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[T ]\d\d?:\d\d)?"
_ANY_SIGN = "".join([*_SIGNS, *_PRIORITIES])
_MARK = re.compile(
    rf"(?<!\\)(?:([📅📆🗓⏳⌛🛫➕✅❌])\ufe0f? *({_DAY})"
    rf"|(🔁)\ufe0f? *([^{_ANY_SIGN}#\[^]+)|([🆔⛔🏁])\ufe0f? *([\w,-]+)"
    r"|[\[(](\w[\w ]{0,40}):: *([^\])]{0,500})[\])]"
    rf"|([{''.join(_PRIORITIES)}])\ufe0f?|(?<!\S)#([^\s\d#][^\s#,.;:!?]*)|\s\^[\w-]+$)"
)
_DATES = {"due": "deadline", "created": "created", "completion": "closed", "cancelled": "closed"}
_NEEDS_ESCAPE = re.compile(rf"[\\`*_\[\]<>#^|~$({_ANY_SIGN}]")
_DEEPEST = 64


def read(text: str, values: Values, name: str) -> Iterator[Task | Problem]:
    lines = list(_outside_code(text.replace("\xa0", " ")))
    items = ((number, line) for number, line in lines if _ITEM.fullmatch(line))
    values.survey((number, mark[2] or mark[8] or "") for number, line in items for mark in _MARK.finditer(line))
    tasks: list[Task] = []
    above: list[tuple[int, Task]] = []
    project = None
    for number, line in lines:
        indent = len(re.split(r"[^ >]", line.expandtabs(4), maxsplit=1)[0])
        above = [(depth, task) for depth, task in above if depth < indent] if line.strip() else above
        if heading := _HEADING.fullmatch(line):
            # The first heading is the file's own title.
            project = _unescaped(heading[2].strip("# ")) if len(heading[1]) > 1 or tasks else None
        elif (item := _ITEM.fullmatch(line)) and item[3]:
            tasks.append(task := _task(number, item, project, values))
            _nest(task, indent, above)
        elif above and line.strip():
            above[-1][1].notes.append(Note(_unescaped(re.sub(r"^[\s>]*(?:[-*+] +)?", "", line))))
    return iter(tasks)


def write(tasks: Sequence[Task], now: datetime) -> str:
    needed = {uid for task in tasks for uid in task.waits_on}
    refs: dict[str | None, str | None] = {task.uid: task.ref for task in tasks if task.uid in needed}
    lines = ["# Commitments"]
    # Steps come after their whole, and stay under it whatever their own project.
    depths: dict[str | None, int] = {}
    homes: dict[str | None, str | None] = {}
    for task in tasks:
        is_step = task.step_of is not None and task.step_of in depths
        depths[task.uid] = depths[task.step_of] + 1 if is_step else 0
        homes[task.uid] = homes[task.step_of] if is_step else task.project
    ordered = sorted(tasks, key=lambda task: (homes[task.uid] or "").casefold())
    for project, members in groupby(ordered, lambda task: homes[task.uid]):
        lines += ["", f"## {escaped(project)}", ""] if project else [""]
        for task in members:
            indent = "    " * depths[task.uid]
            own = [f"[project:: {escaped(task.project)}]"] if task.project and task.project != project else []
            box, title, *marks = _words(task, refs)
            lines += [
                indent + " ".join(filter(None, [box, title, *own, *marks])),
                *(f"{indent}    - {escaped(note.text)}" for note in task.notes),
            ]
    return "\n".join([*lines, ""])


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", one_line(text))


def _unescaped(text: str) -> str:
    return re.sub(rf"\\({_NEEDS_ESCAPE.pattern})", r"\1", text)


def _outside_code(text: str) -> Iterator[tuple[int, str]]:
    fence = "---" if re.match(r"---\n(?:.*\n){0,200}?---\n", text) else None
    for number, line in enumerate(text.split("\n"), 1):
        if fence:
            fence = None if number > 1 and line.strip().startswith(fence) else fence
        elif line.lstrip().startswith(("```", "~~~")):
            fence = line.lstrip()[:3]
        else:
            yield number, line.rstrip()


def _task(number: int, item: re.Match[str], project: str | None, values: Values) -> Task:
    status = {"x": Status.COMPLETED, "-": Status.CANCELLED}.get(item[2].lower(), Status.CAPTURED)
    task = Task(
        _unescaped(one_line(_MARK.sub(" ", item[3]))), number, ref=f"line {number}", status=status, project=project
    )
    task.keep("mark", "" if item[2].lower() in "x- " else f"[{item[2]}]")
    for mark in _MARK.finditer(item[3]):
        if sign := mark[1] or mark[3] or mark[5]:
            _set(task, _SIGNS[sign], (mark[2] or mark[4] or mark[6]).strip(), values)
        elif mark[7]:
            _set(task, mark[7].strip().lower(), mark[8].strip(), values)
        elif mark[9]:
            task.importance = _PRIORITIES[mark[9]]
        elif mark[10] and mark[10].lower() != "task":  # the plug-in's usual global filter
            task.tags.append(mark[10])
    return task


def _set(task: Task, name: str, value: str, values: Values) -> None:
    if name in _DATES:
        setattr(task, _DATES[name], values.date_of(task, name, value))
    elif name in ("begins", "ends") and task.kind in OCCASIONS:
        setattr(task, "window_start" if name == "begins" else "window_end", values.date_of(task, name, value))
    elif name == "scheduled" and task.kind in OCCASIONS and task.window_start:
        pass  # it has only the day of what "begins" says
    elif name == "scheduled":
        task.set_for(values.date_of(task, name, value))
    elif name == "start":
        task.snoozed_until = (when := values.date_of(task, name, value)) and day_of(when)
    elif name == "repeat":
        task.repeat = values.repeat_of(task, name, value)
    elif name == "id":
        task.ref = value
    elif name == "dependson":
        task.waits_on += value.replace(",", " ").split()
    elif name == "priority" and value.lower() in _LEVELS:
        task.importance = _LEVELS[value.lower()]
    elif name in ("estimate", "duration"):
        task.minutes = values.minutes_of(task, name, value)
    elif name == "project":
        task.project = value
    else:
        task.keep(name, value)


def _nest(task: Task, indent: int, above: list[tuple[int, Task]]) -> None:
    """A task waits on its sub-tasks."""
    if len(above) >= _DEEPEST:
        raise InvalidInput(f"Line {task.line}: the list is nested over {_DEEPEST} deep, so it is no list of tasks.")
    if above:
        above[-1][1].waits_on.append(task.ref or "")
    above.append((indent, task))


def _words(task: Task, refs: dict[str | None, str | None]) -> Iterator[str | None]:
    """The plug-in reads its marks from the end of the line, so they come last, and know only days."""
    yield f"- [{' ' if task.is_open else 'x' if task.status == Status.COMPLETED else '-'}]"
    yield escaped(task.title)
    yield from (f"#{tag}" for tag in task.tags)
    yield task.named_kind and f"[kind:: {task.kind}]"
    if task.kind in OCCASIONS:
        yield f"[begins:: {stamp(task.window_start, 'T')}]"
        yield f"[ends:: {stamp(task.window_end, 'T')}]" if task.window_end else None
    yield (task.minutes and f"[estimate:: {task.minutes}m]") or None
    yield next((sign for sign, level in _PRIORITIES.items() if level == task.importance != 3), None)
    rule = task.repeat if task.is_open else None
    words = repeat_words.describe(replace(rule, from_completion=False), "en") if rule else ""
    words += " when done" if rule and rule.from_completion else ""
    marks: dict[str, str | When | None] = {
        "🆔": refs.get(task.uid),
        "⛔": ",".join(filter(None, map(refs.get, task.waits_on))),
        "🔁": words,
        "➕": task.created,
        "🛫": task.snoozed_until,
        "⏳": task.window_start,
        "📅": task.deadline,
        "✅" if task.status == Status.COMPLETED else "❌": task.closed,
    }
    yield from (
        f"{sign} {value if isinstance(value, str) else day_of(value)}" for sign, value in marks.items() if value
    )


def holds_repeat(task: Task) -> bool:
    """Whether Obsidian's Tasks reads the words for it."""
    return task.repeat is None or (task.repeat.is_basic and task.repeat.unit != "workday")
