"""Reading iCalendar's tasks (VTODO)."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from aldus_cli.features.calendars.components import Part, Unreadable, outlines, readable
from aldus_cli.features.calendars.zones import Definitions, Zones
from aldus_cli.features.formats.result import Problem
from aldus_cli.features.formats.task import Note, Task
from aldus_cli.features.formats.values import Values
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


def read(text: str, values: Values, name: str) -> Iterator[Task | Problem]:
    definitions = Definitions(date(2000, 1, 1), values.now.date() + timedelta(days=3650))
    tasks, parents = [], []
    for calendar in outlines(text):
        zones = Zones(calendar, definitions, values.zone)
        for part in calendar.of_kind("VTODO"):
            task = Task("", part.line)
            try:
                parents += [(task, uid) for one in _properties(part) if (uid := _take(task, *one, zones, values))]
                tasks.append(task)
            except Unreadable as error:
                yield Problem(task.line, str(error))
    by_uid = {task.uid: task for task in tasks}
    for task, parent in parents:
        if parent in by_uid and task.uid:
            by_uid[parent].waits_on.append(task.uid)  # a task waits on its sub-tasks
    yield from tasks


def _properties(part: Part) -> Iterator[tuple[str, Any]]:
    """The task's own, and when its alarms ring."""
    todo = part.whole()
    yield from ((name, readable(value)) for name in todo for value in todo.all(name))
    alarms: list[Any] = todo.subcomponents
    yield from (("TRIGGER", value) for alarm in alarms for value in alarm.all("TRIGGER"))


def _take(task: Task, name: str, found: Any, zones: Zones, values: Values) -> str | None:
    """Returns the uid of its parent, if the property names one."""
    if name == "CATEGORIES":
        task.tags += map(str, found.cats)
        return None
    value, parameters = str(found), found.params
    if name in _DATES:
        zone = zones.named(parameters["TZID"]) if parameters.get("TZID") else None
        when = values.date_of(task, name.lower(), value, zone)
        setattr(task, _DATES[name], day_of(when) if when and name.endswith("UNTIL") else when)
        task.status = Status.COMPLETED if name == "COMPLETED" and task.is_open else task.status
    elif name in ("SUMMARY", "UID", "X-ALDUS-PROJECT"):
        setattr(task, {"SUMMARY": "title", "UID": "uid"}.get(name, "project"), value)
    elif name == "RELATED-TO" and str(parameters.get("RELTYPE", "PARENT")).upper() == "PARENT":
        return value
    else:
        _take_detail(task, name, value, str(parameters.get("RELTYPE", "")).upper(), values)
    return None


def _take_detail(task: Task, name: str, value: str, relation: str, values: Values) -> None:
    if name in ("DESCRIPTION", "COMMENT"):
        task.notes += map(Note, value.split("\n\n"))
    elif name == "STATUS":
        task.status = {"COMPLETED": Status.COMPLETED, "CANCELLED": Status.CANCELLED}.get(value.upper(), task.status)
    elif name == "PRIORITY":
        task.importance = _IMPORTANCE.get(value, task.importance)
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
