"""The time that appointments and time away hold between two days, and what pauses for it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import chain, takewhile
from typing import NamedTuple

from aldus_cli.model import occasions
from aldus_cli.model.occasions import Occasion
from aldus_cli.model.records import Commitment, CommitmentKind
from aldus_cli.model.times import When, first_instant, last_instant
from aldus_cli.store import loading, records
from aldus_cli.store.elapsed import covers, pauses
from aldus_cli.store.workspace import Workspace


class Held(NamedTuple):
    """One occurrence. `commitment` has its dates, and the instants are in UTC."""

    commitment: Commitment
    start: datetime
    end: datetime

    @property
    def is_away(self) -> bool:
        return self.commitment.kind == CommitmentKind.AWAY

    @property
    def is_all_day(self) -> bool:
        return not isinstance(self.commitment.window_start, datetime)

    @property
    def is_busy(self) -> bool:
        """An appointment that has only a day holds no hours until it is given some."""
        return self.is_away or not self.is_all_day

    @property
    def leaves(self) -> datetime:
        return self.start - timedelta(minutes=self.commitment.travel or 0)

    @property
    def returns(self) -> datetime:
        return self.end + timedelta(minutes=self.commitment.travel_back or 0)


def between(ws: Workspace, first: date, last: date, *, repeats_until: date | None = None) -> list[Held]:
    """Every occurrence that touches those days with its travel, in order, but for work routines that are paused."""
    opens, closes = first_instant(first, ws.zone), last_instant(last, ws.zone)
    horizon = last_instant(repeats_until, ws.zone) if repeats_until else closes
    # Read as at the first day, a repeat starts from there, even if that is behind us.
    then = replace(ws, settings=replace(ws.settings, clock=lambda: min(opens - timedelta(days=1), ws.now())))
    found, now = [], ws.now()
    for one in records.occasions(then, first):
        if one.window_start is None:
            continue
        own = Occasion(one.window_start, one.window_end, one.minutes, one.series)
        later = (_held(ws, one, next_one, now) for next_one in occasions.later(own, one.rule, ws.zone, first))
        each = chain([_held(ws, one, own, now)], takewhile(lambda held: held.leaves < horizon, later))
        found += [held for held in each if held.leaves < closes and held.returns > opens]
    away = [held for held in found if held.is_away]
    kept = (held for held in found if held.is_away or not is_paused(ws, held.commitment, held.start, away))
    return sorted(kept, key=lambda held: (held.start, held.commitment.id))


def _held(ws: Workspace, one: Commitment, occasion: Occasion, now: datetime) -> Held:
    start, end = occasion.bounds(ws.zone)
    status = loading.occasion_status(is_over=end <= now)
    dated = replace(one, window_start=occasion.start, window_end=occasion.end, status=status, snoozed_until=None)
    return Held(dated, start, end)


def time_away(ws: Workspace, first: date, last: date) -> list[Held]:
    return [held for held in between(ws, first, last) if held.is_away]


def away_at(ws: Workspace, when: When, away: Iterable[Held]) -> Held | None:
    """The time away that an instant falls in, or that takes all of a day's working hours."""
    return next((held for held in away if covers(ws, held.start, held.end, when)), None)


def is_paused(ws: Workspace, commitment: Commitment, when: When, away: Iterable[Held] | None = None) -> bool:
    """On that day, or at that instant. To ask about many, read `time_away` once and pass it in."""
    if commitment.rule is None:
        return False
    day = when.astimezone(ws.zone).date() if isinstance(when, datetime) else when
    return away_at(ws, when, time_away(ws, day, day) if away is None else away) is not None and pauses(commitment)
