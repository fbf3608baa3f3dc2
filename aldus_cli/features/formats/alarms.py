"""A commitment's reminders as iCalendar's alarms."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from aldus_cli.features.formats.task import Task
from aldus_cli.model import reminders
from aldus_cli.model.records import Commitment, CommitmentKind
from aldus_cli.model.settings import Settings
from aldus_cli.model.times import first_instant


def triggers(commitment: Commitment, settings: Settings) -> list[datetime | timedelta]:
    """Its own reminders, and the moment of a reminder or a wait. Those that move count from its start or deadline."""
    own, anchor = commitment.window_start or commitment.deadline, reminders.anchor(commitment)
    moments = [(alarm.when(anchor, settings.zone), alarm.at is None) for alarm in commitment.alarms]
    if commitment.kind in (CommitmentKind.REMINDER, CommitmentKind.WAIT):
        moments.append((anchor, anchor == own))
    found: list[datetime | timedelta] = []
    for when, moves in moments if commitment.is_open else ():
        if when:
            at = reminders.instant_of(reminders.Reminder(reminders.Cause.ASKED, when), commitment, settings)
            found.append(at - first_instant(own, settings.zone) if moves and own else at)
    return found


def valarms(task: Task) -> Iterator[Any]:
    from icalendar import Alarm

    related = {} if task.window_start else {"RELATED": "END"}
    for trigger in task.alarms:
        alarm = Alarm()
        alarm.add("ACTION", "DISPLAY")
        alarm.add("DESCRIPTION", task.title)
        alarm.add("TRIGGER", trigger, {"VALUE": "DATE-TIME"} if isinstance(trigger, datetime) else dict(related))
        yield alarm
