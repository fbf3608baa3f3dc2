"""Writing iCalendar: commitments as tasks, and the day's slots as events."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from icalendar import Calendar, Event, Todo

from aldus_cli.features.formats.ical import DAYS, FREQUENCIES
from aldus_cli.features.formats.task import Task
from aldus_cli.features.planner.views import Entry
from aldus_cli.model.records import Status
from aldus_cli.model.times import Repeat, When, first_instant, last_instant
from aldus_cli.text import repeats

_PRIORITIES = {5: 1, 4: 3, 2: 7, 1: 9}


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
        "CATEGORIES": task.tags,
        "DESCRIPTION": "\n\n".join(note.text for note in task.notes),
        "RRULE": rule and not rule.from_completion and _rrule(rule, start or due, zone),
        "ESTIMATED-DURATION": task.minutes and f"PT{task.minutes}M",
        "X-ALDUS-PROJECT": task.project,
        "X-ALDUS-WINDOW-END": task.window_end and task.window_end.isoformat(),
        "X-ALDUS-SNOOZED-UNTIL": task.snoozed_until and task.snoozed_until.isoformat(),
        "X-ALDUS-REPEAT": rule and (rule.from_completion or rule.count) and repeats.describe(rule, "en"),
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
        "FREQ": next(name for name, unit in FREQUENCIES.items() if unit == rule.unit),
        "INTERVAL": rule.every > 1 and rule.every,
        "BYDAY": [DAYS[day] for day in rule.weekdays],
        "BYSETPOS": rule.nth,
        "BYMONTHDAY": list(rule.month_days),
        "BYMONTH": list(rule.months),
        "UNTIL": until,
        "COUNT": not until and rule.count,
    }
    return {name: value for name, value in parts.items() if value}
