"""Birthdays and anniversaries. Each is a yearly reminder that is tied to its person."""

import re
from datetime import date

from aldus_cli.features import values
from aldus_cli.model import recurrence
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.people import Person, Role
from aldus_cli.model.records import Commitment, CommitmentKind, HoursKind
from aldus_cli.model.recurrence import Series
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import Repeat, day_of
from aldus_cli.store import people, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace


def reminders_of(ws: Workspace, person: Person, occasion: Role) -> list[Commitment]:
    return records.open_commitments(ws, uuid=people.tied(ws.vault, person, occasion))


def title_of(ws: Workspace, name: str, occasion: Role) -> str:
    say = ws.voice()
    return say("{name}'s birthday", name=name) if occasion == Role.BIRTHDAY else say("{name}'s anniversary", name=name)


def set_occasion(ws: Workspace, changes: Changes, person: Person, occasion: Role, when: str | date) -> None:
    """ "none" takes it away. A year is not kept, and 29 February is marked on the 28th in a year that lacks it."""
    day = None if values.is_none(when) else _day(ws, when)
    written, standing = day and f"{day:%m-%d}", reminders_of(ws, person, occasion)
    if written == getattr(person, occasion) and standing:
        return
    people.update(changes, person, **{occasion.value: written})
    for reminder in standing:
        records.remove(changes, reminder)
    if day is None:
        return
    today = ws.now().date()
    rule = Repeat("year", months=(day.month,), month_days=(-1 if written == "02-29" else day.day,))
    first = recurrence.next_day(rule, today)
    dates = {"deadline": None, "window_start": first, "window_end": first}
    reminder = Commitment(
        text=title_of(ws, person.name, occasion),
        kind=CommitmentKind.REMINDER,
        hours=HoursKind.PERSONAL,
        window_start=first,
        window_end=first,
        rule=rule,
        series=Series.of(dates, ws.zone, today),
        private=bool(people.hidden(ws.vault, [person])),
    )
    people.tie(changes, records.add(changes, reminder, source=None, project=None).uuid, person, occasion)


def _day(ws: Workspace, when: str | date) -> date:
    if isinstance(when, str) and re.fullmatch(r"\d\d-\d\d", when):  # as the JSON gives it
        when = f"2000-{when}"
    try:
        start, end = values.period(ws, when)
    except InvalidInput:
        start, end = date.min, date.max
    if day_of(start) != day_of(end or start):
        raise InvalidInput(f"Cannot read “{excerpt(str(when))}” as one day of the year. Try “6 June”.")
    return day_of(start)
