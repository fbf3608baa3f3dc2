"""The user's calendars, which Aldus only ever reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

from aldus_cli.features import values
from aldus_cli.features.calendars import events
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.records.references import reference_of
from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.results import Result
from aldus_cli.model.text import checked, excerpt
from aldus_cli.model.times import day_of
from aldus_cli.store import calendars as stored
from aldus_cli.store import visibility
from aldus_cli.store.calendars import Options, Stored
from aldus_cli.store.workspace import Feature
from aldus_cli.text.decoding import codec_named


@dataclass(frozen=True)
class Calendar(Result):
    name: str
    source: str  # a path, or only the host of a feed
    refreshed_at: datetime  # of the copy in use
    error: str | None  # why the last refresh failed
    skipped: tuple[str, ...]
    me: tuple[str, ...]
    all_day_busy: bool
    encoding: str | None = None  # that the copy was read in, if it is not Unicode


class Calendars(Feature):
    def find(self) -> list[Calendar]:
        return [self._calendar(row) for row in stored.every(self._ws)]

    def add(
        self,
        source: str,
        *,
        name: str | None = None,
        me: Sequence[str] = (),
        all_day_busy: bool | None = None,
        encoding: str | None = None,
    ) -> Calendar:
        """`me` are the user's addresses, by which declined events are known. Nothing is added unless it can be read.

        For one that is already added, by its source or its name, the options that are given replace its own.
        `encoding` overrules detection at every refresh, and "none" goes back to it.
        """
        from aldus_cli.features.calendars import sources

        self._check_allowed()
        ws, address = self._ws, sources.normalise(checked(source, "The source"))
        given: dict[str, Any] = {"me": " ".join(one for one in me if not values.is_none(one)) or None} if me else {}
        given |= {} if all_day_busy is None else {"all_day_busy": all_day_busy}
        if encoding is not None:
            given["encoding"] = None if encoding.lower() == "none" else codec_named(encoding)
        if known := self._known(source, address):
            return self._change(known, name, replace(known, **given))
        options, is_feed, shown = Options(**given), sources.is_feed(address), sources.describe(address)
        signature = events.signature(address, is_feed=is_feed)
        documents = events.fetched(address)
        expanded = events.expansion(ws, options, documents)
        with ws.change("added") as changes:
            name = self._free_name(name, expanded.name or (shown if is_feed else Path(address).stem), address)
            uuid = stored.add(
                changes, name, options, address=address, is_feed=is_feed, shown=shown, signature=signature
            )
            events.keep(ws, uuid, options, documents, expanded)
            changes.about(uuid)
        return self._calendar(self._row(name))

    def remove(self, name: str) -> Calendar:
        with self._ws.change("removed") as changes:
            row = self._row(name)
            stored.remove(changes, row.id)
            changes.about(row.id)
        return self._calendar(row)

    def refresh(self, name: str | None = None, *, older_than: timedelta = timedelta(0)) -> list[Calendar]:
        """One that fails keeps its last good copy, and has its `error` set."""
        self._check_allowed()
        rows = [self._row(name)] if name else stored.every(self._ws)
        for row in rows:
            if abs(self._ws.now() - row.tried_at) >= older_than:
                events.refresh(self._ws, row)
        return [self._calendar(self._row(row.name)) for row in rows]

    def events(self, first: str | date = "today", last: str | date | None = None) -> list[Event]:
        """Both days are included. With no `last`, the day or period that `first` names."""
        self._check_allowed()
        start, end = values.period(self._ws, first)
        closing = day_of(values.deadline(self._ws, last) if last else end or start)
        if closing < day_of(start):
            raise InvalidInput(f"The range ends on {closing}, before it starts on {day_of(start)}.")
        return events.events(self._ws, day_of(start), closing)

    def named(self, words: str) -> list[Event]:
        """For each title that the words name, its next event, or else its last of the past two weeks."""
        return events.named(self._ws, reference_of(words))

    def _known(self, source: str, address: str) -> Stored | None:
        rows = stored.every(self._ws)
        named = (row for row in rows if row.name.casefold() == source.casefold() and not Path(address).exists())
        return next((row for row in rows if row.address == address), None) or next(named, None)

    def _change(self, row: Stored, name: str | None, options: Options) -> Calendar:
        with self._ws.change("edited") as changes:
            name = row.name if name is None else self._free_name(name, "", row.address, but=row.id)
            if not stored.change(changes, row.id, name, options):
                raise Refused(f"That calendar is already added, as “{name}”. Add an option to change it.")
            if options.encoding != row.encoding:
                documents = stored.documents(self._ws, row.id)
                events.keep(self._ws, row.id, options, documents, events.expansion(self._ws, options, documents))
            changes.about(row.id)
        return self._calendar(self._row(name))

    def _check_allowed(self) -> None:
        if not visibility.is_granted(self._ws.vault, "calendar.read"):
            raise Refused("Reading calendars is not allowed. To allow it: aldus permissions grant calendar.read")

    def _row(self, name: str) -> Stored:
        for row in stored.every(self._ws):
            if name.strip().casefold() == row.name.casefold() or row.address in (
                name,
                str(Path(name).absolute()),
            ):
                return row
        raise NotFound("No calendar has that name. `aldus calendar list` shows them.")

    def _free_name(self, given: str | None, own: str, address: str, but: str | None = None) -> str:
        rows = [row for row in stored.every(self._ws) if row.id != but]
        if same := next((row for row in rows if row.address == address), None):
            raise Refused(f"That calendar is already added, as “{same.name}”.")
        taken = {row.name.casefold() for row in rows}
        name = excerpt(checked(given, "The name") if given is not None else own) or "calendar"
        if given is not None and name.casefold() in taken:
            raise Refused(f"A calendar is already named “{name}”.")
        return next(free for n in count(1) if (free := f"{name} {n}" if n > 1 else name).casefold() not in taken)

    def _calendar(self, row: Stored) -> Calendar:
        skipped, me = tuple(row.skipped), tuple((row.me or "").split())
        return Calendar(row.name, row.shown, row.refreshed_at, row.error, skipped, me, row.all_day_busy, row.read_as)
