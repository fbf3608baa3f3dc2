"""Events, and each calendar's last good copy with those of the months around today. Reading them needs no parser."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from aldus_cli.features.calendars.results import Event, Expansion
from aldus_cli.model.errors import Refused
from aldus_cli.model.times import first_instant, last_instant
from aldus_cli.store import calendars as stored
from aldus_cli.store import visibility
from aldus_cli.store.calendars import Documents, Options, Stored
from aldus_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from aldus_cli.text.references import Reference

DAYS_BEHIND, DAYS_AHEAD = 14, 190
# The cache is made again once it reaches less far than this.
LEAST_AHEAD = timedelta(days=160)
# Raised when more is read of an event, so that each cache is made again from its stored copy.
_EDITION = "2"


def events(ws: Workspace, first: date, last: date) -> list[Event]:
    """From every calendar, without touching the network. An event that two calendars share comes once."""
    found: dict[object, Event] = {}
    for calendar in stored.every(ws) if visibility.is_granted(ws.vault, "calendar.read") else ():
        for event in _events_of(ws, _current(ws, calendar), first, last):
            key = (event.uid, event.title, event.start.isoformat(), event.end.isoformat())
            found[key] = found[key] if key in found and found[key].busy else event
    seen = map(Event.in_public, found.values()) if ws.is_veiled else found.values()
    return sorted(seen, key=lambda event: (first_instant(event.start, ws.zone), event.title))


def named(ws: Workspace, reference: "Reference") -> list[Event]:
    """For each title that the words name best, its next event, or else its last. What is to come is looked at first."""
    found, now = events(ws, ws.now().date(), ws.now().date() + LEAST_AHEAD), ws.now()
    coming = [event for event in found if last_instant(event.end, ws.zone) > now]
    return _first_of_each(coming, reference) or _first_of_each(_recent(ws)[::-1], reference)


def _recent(ws: Workspace) -> list[Event]:
    return events(ws, ws.now().date() - timedelta(days=DAYS_BEHIND), ws.now().date())


def _first_of_each(found: list[Event], reference: "Reference") -> list[Event]:
    by_title: dict[str, Event] = {}
    for event in found:
        by_title.setdefault(event.title, event)
    firsts = list(by_title.values())
    return [firsts[at] for at in reference.best(dict(enumerate(by_title)))]


def refresh(ws: Workspace, calendar: Stored) -> None:
    """Fetch it again. A failure is noted, and the last good copy stays."""
    before = signature(calendar.address, is_feed=calendar.is_feed)
    try:
        documents = fetched(calendar.address)
        expanded = expansion(ws, calendar, documents)
    except Refused as error:
        stored.note_fetch(ws, calendar.id, before, str(error))
        return
    with ws.vault.transaction():
        keep(ws, calendar.id, calendar, documents, expanded)
        stored.note_fetch(ws, calendar.id, before)


def fetched(address: str) -> Documents:
    from aldus_cli.features.calendars import sources

    return [(document.name, document.content) for document in sources.fetch(address)]


def expansion(
    ws: Workspace, options: Options, documents: Documents, days: tuple[date, date] | None = None
) -> Expansion:
    """In a folder, one bad file does not spoil the rest."""
    from aldus_cli.features.calendars.expansion import MAX_SKIPPED, expand

    first, last = days or span(ws)
    me, busy, encoding = (options.me or "").split(), options.all_day_busy, options.encoding
    found, problems = [], []
    for name, content in documents:
        try:
            found.append(expand(content, first, last, ws.zone, me=me, all_day_busy=busy, encoding=encoding))
        except Refused as error:
            problems.append(f"{name}: {error}")
    if not found:
        raise Refused(problems[0] if problems else "The calendar has no stored copy. Run `aldus calendar refresh`.")
    skipped = [*problems, *(sentence for one in found for sentence in one.skipped)][: MAX_SKIPPED + 1]
    read_as = ", ".join(sorted({one.encoding for one in found if one.encoding})) or None
    return Expansion([event for one in found for event in one.events], skipped, found[0].name, read_as)


def span(ws: Workspace) -> tuple[date, date]:
    today = ws.now().date()
    return today - timedelta(days=DAYS_BEHIND), today + timedelta(days=DAYS_AHEAD)


def keep(ws: Workspace, uuid: str, options: Options, documents: Documents, found: Expansion) -> None:
    stored.keep_documents(ws, uuid, documents)
    rows = ((e.title, e.start, e.end, e.busy, e.uid, e.place, e.link, e.description, e.attendees) for e in found.events)
    made_for = _made_for(ws, options)
    stored.keep_events(ws, uuid, rows, days=span(ws), made_for=made_for, skipped=found.skipped, read_as=found.encoding)


def _made_for(ws: Workspace, options: Options) -> str:
    """The zone, with the options that shape the events, since an undo changes those without a word to the cache."""
    return " ".join(
        filter(None, [_EDITION, str(ws.zone), options.me, "all-day" * options.all_day_busy, options.encoding])
    )


def signature(address: str, *, is_feed: bool) -> str | None:
    """Changes when a local calendar's files do."""
    if is_feed:
        return None
    path = Path(address)
    if not (stats := list(_stats(path))) and path.is_dir():
        return "empty"
    return f"{len(stats)} {sum(stat.st_size for stat in stats)} {sum(stat.st_mtime_ns for stat in stats)}"


def _stats(path: Path) -> Iterator[os.stat_result]:
    inside = (
        Path(folder, name) for folder, _, names in os.walk(path) for name in names if name.lower().endswith(".ics")
    )
    for file in inside if path.is_dir() else [path]:
        with suppress(OSError):
            yield file.stat()


def reread(ws: Workspace, calendar: Stored) -> Stored:
    """Once a changed file is read again. A feed is left alone."""
    if signature(calendar.address, is_feed=calendar.is_feed) == calendar.signature:
        return calendar
    refresh(ws, calendar)
    return _again(ws, calendar)


def _current(ws: Workspace, calendar: Stored) -> Stored:
    """Once the cache suits its file, its options, and today's date and zone."""
    calendar, today = reread(ws, calendar), ws.now().date()
    if calendar.zone == _made_for(ws, calendar) and _covers(calendar, today - timedelta(days=1), today + LEAST_AHEAD):
        return calendar
    with ws.vault.transaction():
        documents = stored.documents(ws, calendar.id)
        try:
            expanded = expansion(ws, calendar, documents)
        except Refused as error:  # as after an undo of its encoding; the day is still planned
            expanded = Expansion([], [])
            stored.note_fetch(ws, calendar.id, calendar.signature, str(error))
        keep(ws, calendar.id, calendar, documents, expanded)
    return _again(ws, calendar)


def _covers(calendar: Stored, first: date, last: date) -> bool:
    return bool(calendar.first and calendar.last and calendar.first <= first and last <= calendar.last)


def _again(ws: Workspace, calendar: Stored) -> Stored:
    return next((one for one in stored.every(ws) if one.id == calendar.id), calendar)


def _events_of(ws: Workspace, calendar: Stored, first: date, last: date) -> Iterator[Event]:
    if not _covers(calendar, first, last):
        found = expansion(ws, calendar, stored.documents(ws, calendar.id), (first, last))
        for sentence in found.skipped:
            ws.prompts.notice(f"{calendar.name}: {sentence}")
        yield from (replace(event, calendar=calendar.name) for event in found.events)
        return
    opens, closes = first_instant(first, ws.zone), last_instant(last, ws.zone)
    for row in stored.events_near(ws, calendar.id, first, last):
        event = Event(*row[:5], calendar.name, *row[5:8], tuple(row[8]))
        begins = first_instant(event.start, ws.zone)
        if begins < closes and (last_instant(event.end, ws.zone) > opens or begins >= opens):
            yield event
