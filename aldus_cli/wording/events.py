"""A calendar's event in words, for the command line and the dashboard alike."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aldus_cli.features.calendars.results import Event
    from aldus_cli.text.voice import Voice

_MOST_NAMED = 3


def when(event: Event, say: Voice) -> str:
    return say.window(event.start, event.end) + ("" if isinstance(event.start, datetime) else ", all day")


def _listed(names: tuple[str, ...]) -> str:
    return ("; " if any("," in name for name in names) else ", ").join(names)


def in_short(event: Event) -> str:
    more = len(event.attendees) - _MOST_NAMED
    people = _listed(event.attendees[:_MOST_NAMED]) + f" +{more}" * (more > 0)
    return " · ".join(dict.fromkeys(filter(None, (event.place, people, event.link))))


def in_full(event: Event, say: Voice) -> list[tuple[str, str]]:
    """Labels and values. The description is left to the caller, since it has lines of its own."""
    fields = {
        "When": when(event, say),
        "Place": event.place if event.place != event.link else None,
        "Link": event.link,
        "With": _listed(event.attendees),
        "Calendar": f"{event.calendar}{'' if event.busy else '; blocks no time'}",
    }
    return [(label, value) for label, value in fields.items() if value]
