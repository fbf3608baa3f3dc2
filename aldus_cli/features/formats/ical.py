"""Reading iCalendar's VTODO. It goes line by line, so that a bad task costs only itself and has a line number."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from icalendar.parser import unescape_backslash

from aldus_cli.features.calendars import outline
from aldus_cli.features.calendars.zones import Definitions, Zones
from aldus_cli.features.formats.task import Note, Problem, Task
from aldus_cli.features.formats.values import Values
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Status
from aldus_cli.model.times import Repeat, When, day_of

DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
FREQUENCIES: dict[str, Any] = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_DATES = {"DUE": "deadline", "DTSTART": "window_start", "X-ALDUS-WINDOW-END": "window_end"}
_DATES |= {"CREATED": "created", "COMPLETED": "closed", "X-ALDUS-SNOOZED-UNTIL": "snoozed_until"}
_BOOKKEEPING = re.compile("DTSTAMP|LAST-MODIFIED|SEQUENCE|TRANSP|X-MOZ-.*|X-APPLE-.*|X-OC-.*")
_IMPORTANCE = {"1": 5, "2": 4, "3": 4, "4": 4, "6": 2, "7": 2, "8": 2, "9": 1}
_NUMBERED = {
    "INTERVAL": (1, 9999),
    "COUNT": (1, 99_999),
    "BYMONTHDAY": (-1, 31),
    "BYMONTH": (1, 12),
    "BYSETPOS": (-1, 5),
}


class Line(NamedTuple):
    number: int
    name: str
    text: str


def read(text: str, values: Values, name: str) -> Iterator[Task | Problem]:
    zones, tasks, parents = _zones(text, values), [], []
    for found in _todos(text):
        if isinstance(found, Problem):
            yield found
            continue
        task = Task("", found[0].number)
        try:
            parents += [(task, parent) for line in found[1:] if (parent := _take(task, line, zones, values))]
            tasks.append(task)
        except outline.Unreadable as error:
            yield Problem(task.line, str(error))
    by_uid = {task.uid: task for task in tasks}
    for task, parent in parents:
        if parent in by_uid and task.uid:
            by_uid[parent].waits_on.append(task.uid)  # a task waits on its sub-tasks
    yield from tasks


def _zones(text: str, values: Values) -> Zones:
    definitions = "".join(re.findall(r"(?ims)^BEGIN:VTIMEZONE$.{0,100000}?^END:VTIMEZONE\n", text)[:100])
    try:
        [calendar] = outline.calendars(f"BEGIN:VCALENDAR\n{definitions}END:VCALENDAR\n".encode())
    except (Refused, ValueError):
        calendar = outline.Block("VCALENDAR")
    return Zones(calendar, Definitions(date(2000, 1, 1), values.now.date() + timedelta(days=3650)), values.zone)


def _lines(text: str) -> Iterator[Line]:
    number = 1
    for folded in re.split(r"\n(?![ \t])", text):
        line = re.sub(r"\n[ \t]", "", folded).strip()
        yield from [Line(number, re.split("[;:]", line, maxsplit=1)[0].strip().upper(), line)] if line else []
        number += folded.count("\n") + 1


def _todos(text: str) -> Iterator[list[Line] | Problem]:
    todo: list[Line] = []
    inside: list[str] = []
    for line in _lines(text):
        kind = line.text.rpartition(":")[2].strip().upper()
        if todo and (line.name, kind) in (("BEGIN", "VTODO"), ("END", "VCALENDAR")):
            yield Problem(todo[0].number, "it has no END:VTODO")
            todo, inside = [], []
        if line.name == "BEGIN":
            inside.append(kind)
            todo = [line] if kind == "VTODO" else todo
            if len(inside) > outline.MAX_DEPTH:
                raise InvalidInput(
                    f"Line {line.number}: it is nested over {outline.MAX_DEPTH} deep, so it is no calendar."
                )
        elif line.name == "END":
            yield from [todo] if todo and kind == "VTODO" else []
            todo, inside = [] if kind == "VTODO" else todo, inside[:-1]
        elif todo and (inside[-1:] == ["VTODO"] or line.name == "TRIGGER"):
            todo.append(line)
    yield from [Problem(todo[0].number, "the file ends in the middle of it")] if todo else []


def _take(task: Task, line: Line, zones: Zones, values: Values) -> str | None:
    """Returns the uid of its parent, if the line names one."""
    (parameters, raw), name = outline.parts(line.text), line.name
    value = str(unescape_backslash(raw))
    if name in _DATES:
        when = values.date_of(task, name.lower(), value, _zone(parameters.get("TZID"), zones))
        setattr(task, _DATES[name], day_of(when) if when and name.endswith("UNTIL") else when)
        task.status = Status.COMPLETED if name == "COMPLETED" and task.is_open else task.status
    elif name in ("SUMMARY", "UID", "X-ALDUS-PROJECT"):
        setattr(task, {"SUMMARY": "title", "UID": "uid"}.get(name, "project"), value)
    elif name == "RELATED-TO" and str(parameters.get("RELTYPE", "PARENT")).upper() == "PARENT":
        return value
    else:
        _take_detail(task, name, value, raw, str(parameters.get("RELTYPE", "")).upper(), values)
    return None


def _take_detail(task: Task, name: str, value: str, raw: str, relation: str, values: Values) -> None:
    if name in ("DESCRIPTION", "COMMENT"):
        task.notes += map(Note, value.split("\n\n"))
    elif name == "STATUS":
        task.status = {"COMPLETED": Status.COMPLETED, "CANCELLED": Status.CANCELLED}.get(value.upper(), task.status)
    elif name == "PRIORITY":
        task.importance = _IMPORTANCE.get(value, task.importance)
    elif name == "CATEGORIES":
        task.tags += map(unescape_backslash, re.split(r"(?<!\\),", raw))
    elif name == "CLASS":
        task.private = value.upper() in ("PRIVATE", "CONFIDENTIAL")
    elif name in ("DURATION", "ESTIMATED-DURATION"):
        task.minutes = values.minutes_of(task, "duration", value)
    elif name == "RELATED-TO" and relation in ("DEPENDS-ON", "CHILD"):
        task.waits_on.append(value)
    elif name == "X-ALDUS-REPEAT":
        task.repeat = values.repeat_of(task, "repeat", value)
    elif name == "RRULE" and (rule := _rule(value, values)):
        task.repeat = task.repeat or rule
    elif name == "RRULE":
        task.doubt("rrule", value, "a repeat that Aldus can keep")
    elif not _BOOKKEEPING.fullmatch(name) and (name, value) not in (
        ("PERCENT-COMPLETE", "0"),
        ("PERCENT-COMPLETE", "100"),
    ):
        task.keep("reminder" if name == "TRIGGER" else name.lower(), value)


def _zone(tzid: object, zones: Zones) -> tzinfo | None:
    return zones.named(str(tzid)) if tzid else None


def _rule(text: str, values: Values) -> Repeat | None:
    parts = dict(part.partition("=")[::2] for part in text.upper().split(";") if part and not part.startswith("WKST"))
    days = [re.fullmatch(rf"([+-]?[1-5])?({'|'.join(DAYS)})", day) for day in parts.pop("BYDAY", "").split(",") if day]
    try:
        numbers = {name: tuple(int(n) for n in parts.pop(name, "").split(",") if n) for name in _NUMBERED}
        unit, until = FREQUENCIES[parts.pop("FREQ")], parts.pop("UNTIL", None)
    except (KeyError, ValueError):
        return None
    places = {*numbers["BYSETPOS"], *(int(day[1]) for day in days if day and day[1])}
    is_in_range = all(n and low <= n <= high for name, (low, high) in _NUMBERED.items() for n in numbers[name])
    if parts or not all(days) or len(places) > 1 or min(places, default=1) < -1 or not is_in_range:
        return None
    last: When | None = values.when(until) if until else None
    return Repeat(
        unit,
        (numbers["INTERVAL"] or (1,))[0],
        tuple(sorted({DAYS.index(day[2]) for day in days if day})),
        places.pop() if places and days else None,
        numbers["BYMONTHDAY"],
        numbers["BYMONTH"],
        until=last.date() if isinstance(last, datetime) else last,
        count=(numbers["COUNT"] or (None,))[0],
    )
