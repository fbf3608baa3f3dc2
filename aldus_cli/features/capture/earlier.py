"""The earlier record that a part repeats."""

import operator
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from functools import reduce
from typing import Any

from aldus_cli.features.records import store
from aldus_cli.model import records as r
from aldus_cli.model.times import When, day_of
from aldus_cli.store import agenda
from aldus_cli.store import tables as m
from aldus_cli.store.codec import stored
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.reading import Part
from aldus_cli.text.similarity import fingerprint, is_rewording, probes

_MOST_PROBES = 20


class Earlier:
    """Each type's candidates are fetched once for a whole reading, so a long list files in linear time."""

    def __init__(self, ws: Workspace, parts: Sequence[Part], apart_from: Collection[int | None] = ()) -> None:
        self._apart_from = apart_from
        self._ws = ws
        self._parts = parts
        self._known: dict[r.RecordType, dict[object, list[r.Record]]] = {}

    def repeated_by(self, record: r.Record) -> r.Record | None:
        alike = self._of_type(record).get(_key(record), [])
        return next((earlier for earlier in alike[-50:] if _repeats(record, earlier)), None)

    def add(self, record: r.Record) -> None:
        if record.type in self._known:
            self._known[record.type].setdefault(_key(record), []).append(record)

    def _of_type(self, new: r.Record) -> dict[object, list[r.Record]]:
        kind = new.type
        if kind not in self._known:
            self._known[kind] = {}
            sets = [probes(part.text) for part in self._parts] if len(self._parts) <= _MOST_PROBES else []
            audience = self._ws.audience()
            is_task = kind == r.RecordType.COMMITMENT
            for record in (
                store.open_commitments(self._ws, agenda.holding(*sets))
                if is_task
                else store.load(self._ws, store.CLASSES[kind], *_holding(sets), *_recent(new))
            ):
                if record.is_open and record.id not in self._apart_from and audience.allows(record):
                    self.add(record)
        return self._known[kind]


def _holding(sets: list[list[str]]) -> list[Any]:
    if not sets or not all(sets):
        return []
    return [reduce(operator.or_, (m.Record.text.contains(pieces[0]) for pieces in sets))]


def _recent(new: r.Record) -> list[Any]:
    """Only a thought of the same day can be repeated, so the years before it are not read."""
    if not isinstance(new, r.Thought) or new.created_at is None:
        return []
    return [m.Record.created_at.between(*(stored(new.created_at + timedelta(days=days)) for days in (-2, 2)))]


def _key(record: r.Record) -> object:
    # Only work is matched when reworded. In a thought or a decision, a small word can be the point.
    return fingerprint(record.text) if isinstance(record, r.Commitment) else " ".join(record.text.casefold().split())


def _repeats(new: r.Record, earlier: r.Record) -> bool:
    if new.project and earlier.project not in (None, new.project):
        return False
    if isinstance(new, r.Commitment) and isinstance(earlier, r.Commitment):
        return is_rewording(new.title, earlier.title) and _adds_no_time(new, earlier)
    if isinstance(new, r.Decision) and isinstance(earlier, r.Decision):
        return new.reason in (None, earlier.reason)
    # "Slept badly" on another day is another observation.
    same_day = bool(new.created_at and earlier.created_at and new.created_at.date() == earlier.created_at.date())
    return same_day or not isinstance(new, r.Thought)


def _adds_no_time(new: r.Commitment, earlier: r.Commitment) -> bool:
    if new.minutes not in (None, earlier.minutes):
        return False
    if any(getattr(new, name) and not getattr(earlier, name) for name in ("waiting_on", "snoozed_until", "blocked_by")):
        return False
    if new.rule:
        return new.repeat == earlier.repeat
    known = (earlier.deadline, earlier.window_start, earlier.window_end)
    return all(
        any(_within(when, other) for other in known)
        for when in (new.deadline, new.window_start, new.window_end)
        if when
    )


def _within(new: When, earlier: When | None) -> bool:
    if earlier is None:
        return False
    return new == earlier if isinstance(new, datetime) else new == day_of(earlier)
