"""iCalendar: reading tasks (VTODO), and writing commitments as tasks and the day's slots as events."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, takewhile
from typing import Any

from icalendar import Calendar, Event, Todo

from aldus_cli.features.calendars.components import Outline, Part, Unreadable, outlines, readable
from aldus_cli.features.calendars.zones import Definitions, Zones
from aldus_cli.features.formats.alarms import valarms
from aldus_cli.features.formats.task import Note, Task
from aldus_cli.features.formats.values import Values
from aldus_cli.features.planner.results import Entry
from aldus_cli.model import recurrence, repeat_words, rrules
from aldus_cli.model.imports import Problem
from aldus_cli.model.occasions import Occasion
from aldus_cli.model.records import OCCASIONS, Status
from aldus_cli.model.times import Repeat, When, day_of, first_instant, last_instant

_DATES = {"DUE": "deadline", "DTSTART": "window_start", "X-ALDUS-WINDOW-END": "window_end"}

_PRIORITIES = {5: 1, 4: 3, 2: 7, 1: 9}


_DATES |= {"CREATED": "created", "COMPLETED": "closed", "X-ALDUS-SNOOZED-UNTIL": "snoozed_until"}
_BOOKKEEPING = re.compile("RRULE|EXDATE|DTEND|DTSTAMP|LAST-MODIFIED|SEQUENCE|TRANSP|X-MOZ-.*|X-APPLE-.*|X-OC-.*")
_MOST_LEFT_OUT = 10_000
_IMPORTANCE = {"1": 5, "2": 4, "3": 4, "4": 4, "6": 2, "7": 2, "8": 2, "9": 1}


def read(text: str, values: Values, name: str) -> Iterator[Task | Problem]:
    definitions = Definitions(date(2000, 1, 1), values.now.date() + timedelta(days=3650))
    tasks, parents = [], []
    for calendar in outlines(text):
        zones = Zones(calendar, definitions, values.zone)
        for part in (*calendar.of_kind("VTODO"), *_own_events(calendar)):
            task = Task("", part.line)
            try:
                properties = list(_properties(part))
                parents += [(task, uid) for one in properties if (uid := _take(task, *one, zones, values))]
                _take_repeat(task, properties, zones, values)
                tasks.append(task)
            except Unreadable as error:
                yield Problem(task.line, str(error))
    by_uid = {task.uid: task for task in tasks}
    for task, parent in parents:
        if parent in by_uid and task.uid:
            by_uid[parent].waits_on.append(task.uid)  # a task waits on its sub-tasks
    yield from tasks


def _own_events(calendar: Outline) -> Iterator[Part]:
    """Those that an export made of appointments and time away. Any other event is a calendar's."""
    own = (part for part in calendar.of_kind("VEVENT") if "\nX-ALDUS-KIND:" in part.source)
    return (Part("VTODO", part.line, part.source, part.fault) for part in own)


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
    elif not _BOOKKEEPING.fullmatch(name) and (name, value) not in (
        ("PERCENT-COMPLETE", "0"),
        ("PERCENT-COMPLETE", "100"),
    ):
        task.keep("reminder" if name == "TRIGGER" else name.lower(), value)


def _take_repeat(task: Task, properties: list[tuple[str, Any]], zones: Zones, values: Values) -> None:
    """Our own words for it say more than the RRULE beside them."""
    if task.repeat:
        return
    own = task.deadline or task.window_start
    clock = own.time() if isinstance(own, datetime) else None
    for text in (str(value) for name, value in properties if name == "RRULE"):
        rule = rrules.read(text, lambda stamp: (last := values.when(stamp)) and day_of(last), clock)
        if rule is None or task.repeat or (rule.pattern and not recurrence.next_day(rule, day_of(own or values.now))):
            task.doubt("rrule", text, "a repeat that Aldus can keep")
        else:
            task.repeat = rule
    left_out = []
    for value in (value for name, value in properties if name == "EXDATE"):
        zone = zones.named(value.params["TZID"]) if value.params.get("TZID") else None
        if task.repeat is None or task.repeat.is_several_a_day:
            task.doubt("exdate", str(value), "a day that Aldus can leave out")
        else:
            left_out += [values.date_of(task, "exdate", stamp, zone) for stamp in str(value).split(",")]
    if task.repeat and (days := sorted({day_of(when) for when in left_out if when})):
        task.repeat = _without(task.repeat, days, day_of(own or values.now))


def _without(rule: Repeat, days: list[date], first: date) -> Repeat:
    """An RRULE's count includes what is left out, and ours does not."""
    counted = {day for day, _ in recurrence.moments(replace(rule, start=first), first)} if rule.count else set()
    count = rule.count and max(rule.count - len(counted.intersection(days)), 1)
    return replace(rule, count=count, breaks=tuple((day, day) for day in days))


def holds_repeat(task: Task) -> bool:
    rule = task.repeat
    return rule is None or not (rule.holidays or _repeating(rule, task.window_start or task.deadline, UTC) == {})


def write(tasks: Sequence[Task], now: datetime, slots: Sequence[Entry] = ()) -> str:
    calendar = Calendar()
    _add(calendar, {"VERSION": "2.0", "PRODID": "-//Aldus//EN"})
    known = {task.uid for task in tasks}
    for task in tasks:
        calendar.add_component(_todo(task, known, now))
    for place, slot in enumerate(slots):
        if slot.commitment and slot.commitment.uuid in known and slot.commitment.kind not in OCCASIONS:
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
        **(_repeating(rule, start or due, zone) if rule else {}),
        "ESTIMATED-DURATION": task.minutes and f"PT{task.minutes}M",
        "X-ALDUS-KIND": task.named_kind,
        "X-ALDUS-PROJECT": task.project,
        "X-ALDUS-WINDOW-END": task.window_end and task.window_end.isoformat(),
        "X-ALDUS-SNOOZED-UNTIL": task.snoozed_until and task.snoozed_until.isoformat(),
        "X-ALDUS-REPEAT": rule and not _is_exact(rule, start or due) and repeat_words.describe(rule, "en"),
    }
    if task.kind in OCCASIONS and start:
        ends = Occasion(start, task.window_end, task.minutes).bounds(zone)[1].astimezone(zone)
        is_all_day = not isinstance(start, datetime) and not isinstance(task.window_end, datetime)
        begins = start if is_all_day else stamp(first_instant(start, zone).astimezone(zone))
        status = "CANCELLED" if task.status == Status.CANCELLED else "CONFIRMED"
        fields |= {"DTSTART": begins, "DTEND": ends.date() if is_all_day else stamp(ends), "STATUS": status}
        return _add(Event(), fields | {"COMPLETED": None, "ESTIMATED-DURATION": None})
    todo = _add(Todo(), fields)
    todo.subcomponents += valarms(task)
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


def _is_exact(rule: Repeat, first: When | None) -> bool:
    """Whether its RRULE reads back as this rule."""
    named = rule.month_days or ((rule.start.day,) if rule.start and not rule.names_days else ())
    is_plain = rule.is_basic and not rule.count and all(abs(day) <= 28 for day in named)
    return is_plain and first is not None and rrules.written(rule, day_of(first)) is not None


def _repeating(rule: Repeat, first: When | None, zone: Any) -> dict[str, Any]:
    """RRULE and EXDATE, for a series that starts at `first`. Empty if they cannot say it."""
    if first is None or (parts := rrules.written(rule, day_of(first))) is None:
        return {}
    day, clock = day_of(first), first.time() if isinstance(first, datetime) else None
    until, count = rule.until, None
    if rule.count:
        left = [one for one in recurrence.moments(rule, day) if one[0] > day or not _is_before(rule, one[1], clock)]
        if left and (until or rule.breaks or rule.holidays):
            until = left[-1][0]
        else:
            count = max(len(left), 1)
    end = until and (last_instant(until, zone) - timedelta(seconds=1) if clock else until)
    whole = replace(rule, start=rule.start or day, breaks=(), count=None)
    left_out = [
        datetime.combine(one, at or clock, zone) if clock else one
        for low, high in rule.breaks
        for one, at in islice(_between(whole, max(low, day), high), _MOST_LEFT_OUT)
    ]
    return {"RRULE": parts | ({"UNTIL": end} if end else {"COUNT": count} if count else {}), "EXDATE": left_out}


def _is_before(rule: Repeat, at: time | None, clock: time | None) -> bool:
    return bool(rule.is_several_a_day and at and clock and at < clock)


def _between(rule: Repeat, first: date, last: date) -> Iterator[tuple[date, time | None]]:
    return takewhile(lambda moment: moment[0] <= last, recurrence.moments(rule, first))
