"""What reading a calendar gives."""

from dataclasses import dataclass, field, replace

from aldus_cli.model.results import Result
from aldus_cli.model.times import When


@dataclass(frozen=True)
class Event(Result):
    """An all-day event has days, and its end is included. Any other has instants in the user's zone."""

    title: str
    start: When
    end: When
    busy: bool
    uid: str = ""
    calendar: str | None = None
    place: str | None = None
    link: str | None = None  # a web address: the call's, if it has one
    description: str | None = None
    attendees: tuple[str, ...] = ()  # names, or else addresses

    def in_public(self) -> "Event":
        """For assistants and hooks. A link or a description often holds the meeting's passcode."""
        return replace(self, link=None, description=None, place=None if "://" in (self.place or "") else self.place)


@dataclass(frozen=True)
class Expansion:
    """What a calendar holds for a range of days."""

    events: list[Event]
    skipped: list[str]
    name: str | None = None
    encoding: str | None = field(default=None, compare=False)  # if it is not Unicode
