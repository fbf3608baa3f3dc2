"""Each calendar's last good copy, and its events for the months around today. Reading them needs no parser."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from aldus_cli.features.calendars.events import Event
from aldus_cli.model.errors import Refused
from aldus_cli.model.times import first_instant, last_instant
from aldus_cli.store import codec, visibility
from aldus_cli.store import tables as m
from aldus_cli.store.database import Row
from aldus_cli.store.workspace import Workspace

Documents = Sequence[tuple[str, bytes]]

DAYS_BEHIND, DAYS_AHEAD = 14, 190
# The cache is made again once it reaches less far than this.
LEAST_AHEAD = timedelta(days=160)


def calendars(ws: Workspace) -> list[Row]:
    query = m.Calendar.select(m.Calendar, m.Source).join(m.Source, on=m.Source.id == m.Calendar.id)
    return ws.vault.rows(query.where(m.Calendar.deleted_at.is_null()).order_by(m.Calendar.name))


def events(ws: Workspace, first: date, last: date) -> list[Event]:
    """From every calendar, without touching the network. An event that two calendars share comes once."""
    found: dict[object, Event] = {}
    for calendar in calendars(ws) if visibility.is_granted(ws.vault, "calendar.read") else ():
        for event in _events_of(ws, _current(ws, calendar), first, last):
            key = (event.uid, event.title, codec.stored(event.start), codec.stored(event.end))
            found[key] = found[key] if key in found and found[key].busy else event
    return sorted(found.values(), key=lambda event: (first_instant(event.start, ws.zone), event.title))


def refresh(ws: Workspace, calendar: Row) -> None:
    """Fetch it again. A failure is noted, and the last good copy stays."""
    tried = {"tried_at": codec.stored(ws.now()), "signature": signature(calendar)}
    try:
        documents = fetched(calendar["address"])
        expanded = expansion(ws, calendar, documents)
    except Refused as error:
        ws.vault.run(m.Source.update(error=str(error), **tried).where(m.Source.id == calendar["id"]))
        return
    with ws.vault.transaction():
        keep(ws, calendar["id"], documents, *expanded)
        ws.vault.run(
            m.Source.update(error=None, refreshed_at=tried["tried_at"], **tried).where(m.Source.id == calendar["id"])
        )


def fetched(address: str) -> Documents:
    from aldus_cli.features.calendars import sources

    return [(document.name, document.content) for document in sources.fetch(address)]


def expansion(
    ws: Workspace, calendar: Row, documents: Documents, days: tuple[date, date] | None = None
) -> tuple[list[Event], list[str], str | None]:
    """Events, what was skipped, and the calendar's own name. In a folder, one bad file does not spoil the rest."""
    from aldus_cli.features.calendars import ics

    me, all_day_busy = (calendar["me"] or "").split(), bool(calendar["all_day_busy"])
    first, last = days or span(ws)
    found, problems = [], []
    for name, content in documents:
        try:
            found.append(ics.expand(content, first, last, ws.zone, me=me, all_day_busy=all_day_busy))
        except Refused as error:
            problems.append(f"{name}: {error}")
    if not found:
        raise Refused(problems[0] if problems else "The calendar has no stored copy. Run `aldus calendar refresh`.")
    skipped = [*problems, *(sentence for one in found for sentence in one.skipped)][: ics.MAX_SKIPPED + 1]
    return [event for one in found for event in one.events], skipped, found[0].name


def span(ws: Workspace) -> tuple[date, date]:
    today = ws.now().date()
    return today - timedelta(days=DAYS_BEHIND), today + timedelta(days=DAYS_AHEAD)


def keep(ws: Workspace, uuid: str, documents: Documents, found: list[Event], skipped: list[str], _: object) -> None:
    vault, (first, last) = ws.vault, span(ws)
    if _documents(ws, uuid) != sorted(documents):
        vault.run(m.Document.delete().where(m.Document.calendar == uuid))
        vault.insert_all(
            m.Document, [{"calendar": uuid, "name": name, "content": content} for name, content in documents]
        )
    vault.run(m.Event.delete().where(m.Event.calendar == uuid))
    rows = ({"title": e.title, "start": e.start, "stop": e.end, "busy": e.busy, "uid": e.uid} for e in found)
    vault.insert_all(m.Event, [{"calendar": uuid} | {k: codec.stored(v) for k, v in row.items()} for row in rows])
    reach = {"first": str(first), "last": str(last), "skipped": codec.as_json(skipped)}
    [calendar] = vault.rows(m.Calendar.select().where(m.Calendar.id == uuid))
    vault.run(m.Source.update(zone=_made_for(ws, calendar), **reach).where(m.Source.id == uuid))


def _made_for(ws: Workspace, calendar: Row) -> str:
    """The zone, with the options that shape the events, since an undo changes those without a word to the cache."""
    return " ".join(filter(None, [str(ws.zone), calendar["me"], "all-day" * bool(calendar["all_day_busy"])]))


def signature(calendar: Row) -> str | None:
    """Changes when a local calendar's files do."""
    if calendar["is_feed"]:
        return None
    path = Path(calendar["address"])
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


def reread(ws: Workspace, calendar: Row) -> Row:
    """Its row, once a changed file is read again. A feed is left alone."""
    if signature(calendar) == calendar["signature"]:
        return calendar
    refresh(ws, calendar)
    return _again(ws, calendar)


def _current(ws: Workspace, calendar: Row) -> Row:
    """Its row, once the cache suits its file, its options, and today's date and zone."""
    calendar, today = reread(ws, calendar), ws.now().date()
    if (
        calendar["zone"] == _made_for(ws, calendar)
        and calendar["first"] < str(today)
        and str(today + LEAST_AHEAD) <= calendar["last"]
    ):
        return calendar
    with ws.vault.transaction():
        documents = _documents(ws, calendar["id"])
        keep(ws, calendar["id"], documents, *expansion(ws, calendar, documents))
    return _again(ws, calendar)


def _again(ws: Workspace, calendar: Row) -> Row:
    return calendar | ws.vault.rows(m.Source.select().where(m.Source.id == calendar["id"]))[0]


def _documents(ws: Workspace, uuid: str) -> list[tuple[str, bytes]]:
    return sorted(
        (row["name"], row["content"]) for row in ws.vault.rows(m.Document.select().where(m.Document.calendar == uuid))
    )


def _events_of(ws: Workspace, calendar: Row, first: date, last: date) -> Iterator[Event]:
    if not (calendar["first"] <= str(first) and str(last) <= calendar["last"]):
        found, skipped, _ = expansion(ws, calendar, _documents(ws, calendar["id"]), (first, last))
        for sentence in skipped:
            ws.prompts.notice(f"{calendar['name']}: {sentence}")
        yield from (replace(event, calendar=calendar["name"]) for event in found)
        return
    opens, closes, margin = first_instant(first, ws.zone), last_instant(last, ws.zone), timedelta(days=2)
    near = (m.Event.stop >= str(first - margin)) & (m.Event.start <= str(last + margin))
    for row in ws.vault.rows(m.Event.select().where(m.Event.calendar == calendar["id"], near)):
        start, end = codec.when(row["start"], ws.zone), codec.when(row["stop"], ws.zone)
        begins = first_instant(start, ws.zone)
        if begins < closes and (last_instant(end, ws.zone) > opens or begins >= opens):
            yield Event(row["title"], start, end, bool(row["busy"]), row["uid"], calendar["name"])
