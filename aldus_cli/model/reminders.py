"""When a commitment is notified, and why. It all follows from its fields, so a reminder moves when they do."""

from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from enum import StrEnum
from typing import NamedTuple

from aldus_cli.model.alarms import earlier
from aldus_cli.model.records import Commitment
from aldus_cli.model.records import CommitmentKind as Kind
from aldus_cli.model.settings import Settings
from aldus_cli.model.times import When, day_of, first_instant, last_instant

_BEFORE_A_DEADLINE = 60  # minutes
_JUST_SAID = timedelta(minutes=1)


class Cause(StrEnum):
    START = "at"
    DEADLINE = "by"
    ASKED = "asked"  # an alarm, or the moment of a commitment that is a reminder
    CHASE = "chase"


class Reminder(NamedTuple):
    cause: Cause
    when: When


def anchor(commitment: Commitment) -> When | None:
    """The time that "the day before" counts back from."""
    if commitment.kind == Kind.TASK:
        return commitment.fixed_at or commitment.deadline or commitment.window_start
    follow_up = commitment.follow_up if commitment.kind == Kind.WAIT else None
    return follow_up or commitment.window_start or commitment.deadline


def start_of(commitment: Commitment) -> datetime | None:
    """The clock time at which the user has to be somewhere, or begin."""
    if commitment.kind == Kind.APPOINTMENT and isinstance(commitment.window_start, datetime):
        return commitment.window_start
    return commitment.fixed_at if commitment.kind == Kind.TASK else None


def all_of(commitment: Commitment, settings: Settings) -> list[Reminder]:
    """Those that are past too. What was asked for during a snooze comes on the day that it ends."""
    try:
        found = [*_unasked(commitment, settings), *asked(commitment, settings.zone)]
    except (OverflowError, ValueError):  # before the calendar's first year
        return []
    asked_for = {one.when for one in found if one.cause == Cause.ASKED}
    found = [one for one in found if one.cause != Cause.DEADLINE or one.when not in asked_for]
    if wakes := commitment.wakes_on:
        found = [
            one if day_of(one.when) >= wakes else one._replace(when=one.when + (wakes - day_of(one.when)))
            for one in found
            if day_of(one.when) >= wakes or one.cause in (Cause.ASKED, Cause.CHASE)
        ]
    return found


def to_come(commitment: Commitment, settings: Settings, now: datetime) -> tuple[When, ...]:
    if not (commitment.window_start or commitment.deadline or commitment.follow_up or commitment.alarms):
        return ()
    zone, times = settings.zone, {one.when for one in all_of(commitment, settings)}
    now = now.replace(second=0)  # one of this minute may not have been sent yet
    ahead = (when for when in times if (when >= now if isinstance(when, datetime) else when >= now.date()))
    return tuple(sorted(ahead, key=lambda when: first_instant(when, zone)))


def is_asked_for(commitment: Commitment) -> bool:
    """Whether the user counts on a reminder of it that is still to come."""
    return bool(commitment.reminders and (commitment.alarms or commitment.kind == Kind.REMINDER))


def instant_of(reminder: Reminder, commitment: Commitment, settings: Settings) -> datetime:
    """In UTC. One for a day comes as that day's hours begin, and an hour before leaving if that is earlier."""
    day, zone = reminder.when, settings.zone
    if isinstance(day, datetime):
        return last_instant(day, zone)
    hours = (
        settings.hours.on(day.weekday()) if day.weekday() in settings.conventions.workdays else settings.hours.day_off
    )
    instant = datetime.combine(day, settings.plan_at if reminder.cause == Cause.DEADLINE else hours[0], zone)
    own = anchor(commitment)
    if isinstance(own, datetime) and own.date() == day:
        instant = min(instant, earlier(own, 60 + (commitment.travel or 0)))
    return last_instant(instant, zone)


def asked(commitment: Commitment, zone: tzinfo) -> Iterator[Reminder]:
    for alarm in commitment.alarms:
        if when := alarm.when(anchor(commitment), zone):
            yield Reminder(Cause.ASKED, when)


def _unasked(commitment: Commitment, settings: Settings) -> Iterator[Reminder]:
    kind, deadline = commitment.kind, commitment.deadline
    if start := start_of(commitment):
        leaving = earlier(start, commitment.travel or 0)
        ahead = earlier(leaving, settings.remind_minutes)
        # "In 10 minutes" would otherwise come as it is said.
        is_just_said = commitment.created_at and ahead < commitment.created_at + _JUST_SAID
        yield Reminder(Cause.START, leaving if is_just_said else ahead)
    elif kind in (Kind.APPOINTMENT, Kind.REMINDER, Kind.WAIT) and (own := anchor(commitment)):
        yield Reminder(Cause.CHASE if kind == Kind.WAIT else Cause.ASKED, own)
        deadline = None if own == deadline else deadline
    if isinstance(deadline, datetime):
        deadline = earlier(deadline, _BEFORE_A_DEADLINE)
    if deadline and not commitment.nesting.shares_deadline:
        yield Reminder(Cause.DEADLINE, deadline)
