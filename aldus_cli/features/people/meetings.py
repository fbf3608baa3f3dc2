"""Whom a meeting is with, and what is to be raised there."""

from collections.abc import Sequence
from datetime import date

from aldus_cli.features.calendars.results import Event
from aldus_cli.model.people import Person, Role
from aldus_cli.model.records import Commitment, CommitmentKind
from aldus_cli.model.times import day_of
from aldus_cli.store import people, records, visibility
from aldus_cli.store.criteria import Holding
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.people import RAISING_WORDS, Directory

_RAISED = (CommitmentKind.TASK, CommitmentKind.REMINDER)


def present_at(directory: Directory, meeting: Event | Commitment) -> list[Person]:
    if isinstance(meeting, Commitment):
        named = meeting.people if meeting.kind == CommitmentKind.APPOINTMENT else ()
        return [person for name in named if (person := directory.exactly(name))]
    invited = (person for one in meeting.attendees for person in directory.named_in(one, is_name=True))
    return list(dict.fromkeys([*directory.named_in(meeting.title), *invited]))


def points_for(ws: Workspace, directory: Directory, person: Person) -> list[Commitment]:
    """What is open and to be raised with them: by `people raise`, or by a title such as "Ask Priya about the rota"."""
    stated = records.open_commitments(ws, uuid=people.tied(ws.vault, person, Role.RAISE))
    worded = records.open_commitments(ws, text=Holding(*zip(directory.spellings(person)), and_any=RAISING_WORDS))
    asked = [one for one in worded if person in directory.to_be_asked(one.title)]
    found = {one.id: one for one in (*stated, *people.theirs(ws.vault, person, asked)) if one.kind in _RAISED}
    return visibility.audience_of(ws.vault, ws.actor).among(sorted(found.values(), key=lambda one: one.id or 0))


def to_raise(ws: Workspace, meetings: Sequence[Event | Commitment], day: date) -> list[tuple[Commitment, ...]]:
    """For each of a day's events and commitments, in their order, what is to be raised there.

    A point comes once, at the first meeting that has its person. Give only the meetings that are not yet over.
    """
    directory, met, raised = people.known(ws.vault, ws.actor), set[str](), set[int | None]()
    found: list[tuple[Commitment, ...]] = []
    for meeting in meetings:
        new = [person for person in present_at(directory, meeting) if person.uuid not in met]
        points = {one.id: one for person in new for one in points_for(ws, directory, person) if _is_due(one, day)}
        found.append(tuple(one for number, one in points.items() if number not in raised))
        met.update(person.uuid for person in new)
        raised.update(points)
    return found


def _is_due(point: Commitment, day: date) -> bool:
    return all(day_of(when) <= day for when in (point.snoozed_until, point.window_start) if when)
