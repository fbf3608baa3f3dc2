"""todo.txt, with the extensions that its common clients share."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from aldus_cli.features.formats.task import Task
from aldus_cli.features.formats.values import Values, stamp
from aldus_cli.model import repeat_words
from aldus_cli.model.imports import Problem
from aldus_cli.model.records import Status
from aldus_cli.model.text import one_line
from aldus_cli.model.times import Repeat, When, day_of

_DAY = r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})"
_OPENING = re.compile(rf"(x\s+)?(?:\(([A-Z])\)\s+)?(?:({_DAY})\s+)?(?:({_DAY})\s+)?(?:\(([A-Z])\)\s+)?")
# Not a URL, a time of day or a path.
_FIELD = re.compile(r"([A-Za-z][A-Za-z_-]*):(?![/\\:])(\S+)")
_NOT_FIELDS = ("mailto", "tel", "re", "fwd", "http", "https")
_LETTERS = "EDCBA"
_UNITS = {"d": "day", "w": "week", "m": "month", "y": "year"}
_WEEKDAYS = (0, 1, 2, 3, 4)
# Before a word of a title that would be read as something else.
_ESCAPE = "\\"


def read(text: str, values: Values, name: str) -> Iterator[Task | Problem]:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    values.survey((number, day) for number, line in lines for day in re.findall(rf"(?:^|[ :])({_DAY})(?!\S)", line))
    return (_task(number, line, values) for number, line in lines)


def write(tasks: Sequence[Task], now: datetime) -> str:
    needed = {uid for task in tasks for uid in task.waits_on}
    refs: dict[str | None, str | None] = {task.uid: task.ref for task in tasks if task.uid in needed}
    return "".join(" ".join(filter(None, _words(task, refs))) + "\n" for task in tasks)


def _task(number: int, line: str, values: Values) -> Task:
    opening = _OPENING.match(line)
    assert opening  # every part of it is optional
    is_done, first, second = opening[1], opening[3], opening[4]
    task = Task("", number, status=Status.COMPLETED if is_done else Status.CAPTURED)
    closed, created = (first, second) if is_done else (None, first)
    task.closed, task.created = (values.date_of(task, "date", day or "") for day in (closed, created))
    rest = line[opening.start(4) if second and not is_done else opening.end() :]
    words = [word for word in rest.split() if not _take(task, word, values)]
    task.title = " ".join(word[1:] if word.startswith(_ESCAPE) and _needs_escape(word[1:]) else word for word in words)
    if letter := opening[2] or opening[5]:
        task.importance = _importance(letter)
    if task.repeat and task.snoozed_until and not task.window_start:
        task.window_start = task.snoozed_until  # so that each occurrence opens as long before its deadline
    return task


def _take(task: Task, word: str, values: Values) -> bool:
    """Whether the word is a mark or a field, and so no part of the title."""
    if re.fullmatch(r"\+[^\W\d]\S*", word) and task.project is None:
        task.project = word[1:]
    elif re.fullmatch(r"[+@][^\W\d]\S*", word):
        task.tags.append(word[1:])
    elif (found := _FIELD.fullmatch(word)) and found[1].lower() not in _NOT_FIELDS:
        _set(task, found[1].lower(), found[2], values)
    else:
        return False
    return True


def _set(task: Task, name: str, value: str, values: Values) -> None:
    dates = {"due": "deadline", "start": "window_start", "end": "window_end"}
    if name in dates:
        setattr(task, dates[name], values.date_of(task, name, value))
    elif name == "t":
        task.snoozed_until = (when := values.date_of(task, name, value)) and day_of(when)
    elif name == "rec":
        task.repeat = _rule(value) or values.repeat_of(task, name, value.replace("_", " "))
    elif name in ("est", "estimate", "dur", "duration"):
        task.minutes = values.minutes_of(task, name, value)
    elif name == "pri" and re.fullmatch("[A-Za-z]", value):
        task.importance = _importance(value.upper())
    elif name == "id":
        task.ref = value
    elif name in ("dep", "after"):
        task.waits_on += value.split(",")
    elif (name, value) == ("status", "cancelled"):
        task.status = Status.CANCELLED
    else:
        task.keep(name, value)


def _importance(letter: str) -> int:
    return _LETTERS.find(letter) + 1 or 1


def _rule(text: str) -> Repeat | None:
    """With a plus it keeps to the calendar, and without one it counts from completion."""
    found = re.fullmatch(r"(\+?)(\d{0,4})([dwmyb])", text.lower())
    if not found or (count := int(found[2] or 1)) < 1:
        return None
    if found[3] == "b" and count > 1 and count % 5:
        return Repeat("workday", count, _WEEKDAYS, from_completion=not found[1])
    if found[3] == "b" and count == 1:
        return (
            Repeat("week", weekdays=_WEEKDAYS) if found[1] else Repeat("day", weekdays=_WEEKDAYS, from_completion=True)
        )
    unit, count = ("week", count // 5) if found[3] == "b" else (_UNITS[found[3]], count)
    return Repeat(unit, count, from_completion=not found[1])  # type: ignore[arg-type]


def _words(task: Task, refs: dict[str | None, str | None]) -> Iterator[str | None]:
    letter = _LETTERS[task.importance - 1] if task.importance != 3 else None
    yield (letter and f"({letter})") if task.is_open else f"x {day_of(task.closed) if task.closed else ''}".strip()
    yield str(day_of(task.created)) if task.created else None
    yield " ".join(_ESCAPE + word if _needs_escape(word) else word for word in one_line(task.title).split(" "))
    yield task.project and f"+{'_'.join(task.project.split())}"
    yield from (f"@{tag}" for tag in task.tags)
    fields = {
        "due": stamp(task.deadline, "T"),
        "t": stamp(task.snoozed_until, "T"),
        "start": stamp(task.window_start, "T"),
        "end": stamp(task.window_end, "T"),
        "rec": task.repeat and task.is_open and _spelled(task.repeat, task.deadline or task.window_start),
        "kind": task.named_kind,
        "est": task.minutes and f"{task.minutes}m",
        "pri": not task.is_open and letter,
        "status": task.status == Status.CANCELLED and "cancelled",
        "id": refs.get(task.uid),
        "dep": ",".join(filter(None, map(refs.get, task.waits_on))),
    }
    yield from (f"{name}:{value}" for name, value in fields.items() if value)


def _needs_escape(word: str) -> bool:
    field = _FIELD.fullmatch(word)
    return bool(
        re.fullmatch(rf"[+@][^\W\d]\S*|\([A-Z]\)|{_DAY}", word) or (field and field[1].lower() not in _NOT_FIELDS)
    )


def holds_repeat(task: Task) -> bool:
    return task.repeat is None or "_" not in _spelled(task.repeat, task.deadline or task.window_start)


def _spelled(rule: Repeat, when: When | None) -> str:
    strict, day = "" if rule.from_completion else "+", when and day_of(when)
    is_plain = rule.is_basic and not (rule.nth or rule.count or rule.until)
    if is_plain and rule.weekdays == _WEEKDAYS and (rule.every == 1 or rule.unit == "workday") and not rule.months:
        return f"{strict}{rule.every}b"
    own = ((rule.weekdays, day.weekday()), (rule.month_days, day.day), (rule.months, day.month)) if day else ()
    if is_plain and rule.unit != "workday" and day and all(named in ((), (its,)) for named, its in own):
        return f"{strict}{rule.every}{rule.unit[0]}"
    return repeat_words.describe(rule, "en").replace(" ", "_")
