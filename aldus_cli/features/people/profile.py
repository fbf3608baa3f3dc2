"""All that stands between the user and one person, as far as the actor may see it."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from aldus_cli.features.calendars import events
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.people.meetings import points_for, present_at
from aldus_cli.features.records.sight import Sight
from aldus_cli.model import records as r
from aldus_cli.model.people import OCCASIONS, Person, Role
from aldus_cli.model.results import Result
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.store import people, records
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.people import Directory

_LOOKS_AHEAD = timedelta(days=90)


@dataclass(frozen=True)
class PersonSummary(Person):
    owes: int = 0
    owed: int = 0
    to_raise: int = 0


@dataclass(frozen=True)
class Meeting(Result):
    """It has exactly one of `commitment` and `event`."""

    title: str
    start: When
    commitment: r.Commitment | None = None
    event: Event | None = None


@dataclass(frozen=True, kw_only=True)
class Profile(Person):
    next_meeting: Meeting | None
    to_raise: tuple[r.Commitment, ...]
    owes: tuple[r.Commitment, ...]  # the waits on them
    owed: tuple[r.Commitment, ...]  # the user's own work that names them
    appointments: tuple[r.Commitment, ...]
    occasions: tuple[r.Commitment, ...]  # the reminders of their birthday and anniversary
    memories: tuple[r.Memory, ...]
    decisions: tuple[r.Decision, ...]
    thoughts: tuple[r.Thought, ...]


def _sorted_work(ws: Workspace, directory: Directory) -> dict[tuple[str, str], list[r.Commitment]]:
    """The open commitments, by a person's UUID and the part of their profile."""
    found: dict[tuple[str, str], list[r.Commitment]] = {}
    work = Sight(ws).of(records.open_commitments(ws)) if directory.people else []
    ties, whose = people.ties_of(ws.vault), people.owners(ws.vault, directory)
    for commitment in work:
        for person in whose(commitment):
            roles = {role for uuid, role in ties.get(commitment.uuid, ()) if uuid == person.uuid}
            found.setdefault((person.uuid, _part(directory, person, commitment, roles)), []).append(commitment)
    return found


def _part(directory: Directory, person: Person, commitment: r.Commitment, roles: set[str]) -> str:
    if roles.intersection(OCCASIONS):
        return "occasions"
    if commitment.kind in (r.CommitmentKind.APPOINTMENT, r.CommitmentKind.AWAY):
        return "appointments"
    if commitment.kind == r.CommitmentKind.WAIT:
        is_theirs = not commitment.waiting_on or person in directory.named_in(commitment.waiting_on, is_name=True)
        return "owes" if is_theirs else "owed"
    return "to_raise" if Role.RAISE in roles or person in directory.to_be_asked(commitment.title) else "owed"


def summaries(ws: Workspace) -> list[PersonSummary]:
    directory = people.known(ws.vault, ws.actor)
    counts = Counter({part: len(work) for part, work in _sorted_work(ws, directory).items()})
    return [
        PersonSummary(
            **vars(one),
            owes=counts[one.uuid, "owes"],
            owed=counts[one.uuid, "owed"],
            to_raise=counts[one.uuid, "to_raise"],
        )
        for one in sorted(directory.people, key=lambda one: one.name.casefold())
    ]


def profile(ws: Workspace, person: Person) -> Profile:
    directory, sight = people.known(ws.vault, ws.actor), Sight(ws)
    work = _sorted_work(ws, directory)
    parts: dict[str, Any] = {
        part: tuple(work.get((person.uuid, part), ())) for part in ("owes", "owed", "appointments", "occasions")
    }
    known: dict[str, list[Any]] = {
        "memories": records.find(ws, r.Memory, state=r.MemoryState.ACTIVE),
        "decisions": records.find(ws, r.Decision, state=r.DecisionState.ACTIVE),
        "thoughts": records.find(ws, r.Thought, state=(r.ThoughtState.OPEN, r.ThoughtState.EXPLORED)),
    }
    parts |= {name: tuple(people.theirs(ws.vault, person, sight.of(found), ws.actor)) for name, found in known.items()}
    return Profile(
        **vars(person),
        **parts,
        to_raise=tuple(points_for(ws, directory, person)),
        next_meeting=_next_meeting(ws, directory, person, parts["appointments"]),
    )


def _next_meeting(
    ws: Workspace, directory: Directory, person: Person, appointments: tuple[r.Commitment, ...]
) -> Meeting | None:
    """A whole day in a calendar, such as "Priya on leave", is no meeting."""
    now = ws.now()
    found = [
        Meeting(event.title, event.start, event=event)
        for event in events.events(ws, now.date(), now.date() + _LOOKS_AHEAD)
        if event.start != day_of(event.start)
        and last_instant(event.end, ws.zone) > now
        and person in present_at(directory, event)
    ]
    found += [
        Meeting(one.title, one.window_start, commitment=one)
        for one in appointments
        if one.window_start and one.kind == r.CommitmentKind.APPOINTMENT
    ]
    return min(found, key=lambda meeting: first_instant(meeting.start, ws.zone), default=None)
