"""iCalendar: reading tasks (VTODO), and writing commitments as tasks and the day's slots as events."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from icalendar import Calendar, Event, Todo

from aldus_cli.features.calendars.components import Part, Unreadable, outlines, readable
from aldus_cli.features.calendars.zones import Definitions, Zones
from aldus_cli.features.formats.task import Note, Task
from aldus_cli.features.formats.values import Values
from aldus_cli.features.planner.results import Entry
from aldus_cli.model import recurrence
from aldus_cli.model.imports import Problem
from aldus_cli.model.records import Status
from aldus_cli.model.times import Repeat, When, day_of, first_instant, last_instant

DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_FREQUENCIES: dict[str, Any] = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_DATES = {"DUE": "deadline", "DTSTART": "window_start", "X-ALDUS-WINDOW-END": "window_end"}

_PRIORITIES = {5: 1, 4: 3, 2: 7, 1: 9}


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
        unit, until = _FREQUENCIES[parts.pop("FREQ")], parts.pop("UNTIL", None)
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


def write(tasks: Sequence[Task], now: datetime, slots: Sequence[Entry] = ()) -> str:
    calendar = Calendar()
    _add(calendar, {"VERSION": "2.0", "PRODID": "-//Aldus//EN"})
    known = {task.uid for task in tasks}
    for task in tasks:
        calendar.add_component(_todo(task, known, now))
    for place, slot in enumerate(slots):
        if slot.commitment and slot.commitment.uuid in known:
            # Not its reason, which may quote a memory.
            named = {"UID": f"{slot.commitment.uuid}-slot-{place}", "SUMMARY": slot.commitment.title}
            times = {"DTSTAMP": _utc(now), "DTSTART": _utc(slot.start), "DTEND": _utc(slot.end)}
            calendar.add_component(_add(Event(), named | times | {"CLASS": slot.commitment.private and "PRIVATE"}))
    calendar.add_missing_timezones()
    return str(calendar.to_ical().decode())


def _todo(task: Task, known: set[str | None], now: datetime) -> Any:
    zone, rule = now.tzinfo or UTC, task.repeat if task.is_open else None
    start, due = task.window_start, task.deadline
    if start and due and isinstance(start, datetime) != isinstance(due, datetime):
        # The standard wants both as days or both as instants.
        start = first_instant(start, zone).astimezone(zone)
        due = due if isinstance(due, datetime) else last_instant(due, zone).astimezone(zone) - timedelta(seconds=1)
    # A repeat keeps its hour across a change of the clocks only in a named zone.
    stamp = (lambda when: when) if rule and hasattr(zone, "key") else _utc
    fields = {
        "UID": task.uid,
        "DTSTAMP": _utc(now),
        "SUMMARY": task.title,
        "STATUS": {Status.COMPLETED: "COMPLETED", Status.CANCELLED: "CANCELLED"}.get(task.status, "NEEDS-ACTION"),
        "CREATED": task.created and first_instant(task.created, zone),
        "COMPLETED": task.closed and task.status == Status.COMPLETED and first_instant(task.closed, zone),
        "DTSTART": start and stamp(start),
        "DUE": due and stamp(due),
        "PRIORITY": _PRIORITIES.get(task.importance),
        "CLASS": task.private and "PRIVATE",
        "RELATED-TO": task.step_of,
        "PERCENT-COMPLETE": task.progress,
        "CATEGORIES": task.tags,
        "DESCRIPTION": "\n\n".join(note.text for note in task.notes),
        "RRULE": rule and not rule.from_completion and _rrule(rule, start or due, zone),
        "ESTIMATED-DURATION": task.minutes and f"PT{task.minutes}M",
        "X-ALDUS-PROJECT": task.project,
        "X-ALDUS-WINDOW-END": task.window_end and task.window_end.isoformat(),
        "X-ALDUS-SNOOZED-UNTIL": task.snoozed_until and task.snoozed_until.isoformat(),
        "X-ALDUS-REPEAT": rule and (rule.from_completion or rule.count) and recurrence.describe(rule, "en"),
    }
    todo = _add(Todo(), fields)
    for uid in (uid for uid in task.waits_on if uid in known):
        todo.add("RELATED-TO", uid, {"RELTYPE": "DEPENDS-ON"})
    return todo


def _add(component: Any, fields: dict[str, Any]) -> Any:
    for name, value in fields.items():
        if value:
            component.add(name, value)
    return component


def _utc(when: When) -> When:
    return when.astimezone(UTC) if isinstance(when, datetime) else when


def _rrule(rule: Repeat, first: When | None, zone: Any) -> dict[str, Any]:
    until = rule.until and (
        last_instant(rule.until, zone) - timedelta(seconds=1) if isinstance(first, datetime) else rule.until
    )
    parts = {
        "FREQ": next(name for name, unit in _FREQUENCIES.items() if unit == rule.unit),
        "INTERVAL": rule.every > 1 and rule.every,
        "BYDAY": [DAYS[day] for day in rule.weekdays],
        "BYSETPOS": rule.nth,
        "BYMONTHDAY": list(rule.month_days),
        "BYMONTH": list(rule.months),
        "UNTIL": until,
        "COUNT": not until and rule.count,
    }
    return {name: value for name, value in parts.items() if value}
