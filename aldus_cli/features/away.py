"""Taking time off, seeing what falls inside it, and coming back early."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import takewhile
from typing import Any

from aldus_cli.features import values
from aldus_cli.features.calendars import events as calendars
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.commitments import held_time, kinds, repeats, work
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import OCCASIONS, Commitment, CommitmentKind, Status
from aldus_cli.model.recurrence import DATES, Series, after_completion
from aldus_cli.model.results import Result
from aldus_cli.model.text import checked
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.store import records
from aldus_cli.store.changes import Changes
from aldus_cli.store.elapsed import pauses
from aldus_cli.store.workspace import Feature, Workspace
from aldus_cli.text import dates

_DAY = timedelta(days=1)
_LOOKED_AHEAD = timedelta(weeks=4)  # of a repeat
_UNTIL = re.compile(r"(?i)(?:until|till|til|through|thru|to)\s+|直?到")
_LONE_HOUR = re.compile(r"(?i)\d\s*(?:[ap]m)?\s*(?:to|until|till|-|–|\.\.)\s*\d\d?(?::\d\d)?\s*(?:[ap]m)?$")
_A_NIGHT = timedelta(hours=18)
_LENGTH = re.compile(r"(?i)(?:for\s+)?(?:the\s+next\s+)?(\d{1,3}|an?)\s*(d|days?|w|weeks?|天|周)")


@dataclass(frozen=True)
class TimeOff(Result):
    """Time away, with what falls inside it. Of a repeat, that is for the first four weeks."""

    away: Commitment
    deadlines: tuple[Commitment, ...]
    appointments: tuple[Commitment, ...]  # also work that is set for a clock time
    events: tuple[Event, ...]
    paused: tuple[Commitment, ...]
    notes: tuple[str, ...] = ()  # on the deadlines that it puts at risk


def add(
    ws: Workspace, changes: Changes, when: str | When, title: str | None = None, zone: str | None = None
) -> Commitment:
    zone = values.zone(zone) if zone else None
    there, say = kinds.in_zone(ws, zone), ws.voice()
    named = say("Away") if title is None else checked(title, "The title").strip()
    draft = kinds.made(there, replace(_timed(there, when), text=named, zone=zone), CommitmentKind.AWAY)
    if not draft.rule and last_instant(draft.window_end or ws.now(), ws.zone) <= ws.now():
        raise InvalidInput("That time is past.")
    for other in coming(ws):
        if all(getattr(other, name) == getattr(draft, name) for name in ("window_start", "window_end", "rule")):
            raise Refused(f"{other.id} already takes that time off. `aldus edit {other.id}` changes it.")
    stored = records.add(changes, draft, source=None, project=None)
    changes.about(stored.uuid)
    return records.fresh(ws, [stored])[0]


def _timed(ws: Workspace, when: str | When) -> Commitment:
    now, today = ws.now(), ws.now().date()
    start: When
    end: When | None
    words = when.strip() if isinstance(when, str) else ""
    if length := _LENGTH.fullmatch(words):
        days = (int(length[1]) if length[1].isdecimal() else 1) * (7 if length[2][0] in "wW周" else 1)
        start, end = today, today + (days - 1) * _DAY
    elif until := _UNTIL.match(words):
        end = values.deadline(ws, words[until.end() :])
        start = now.replace(second=0) if isinstance(end, datetime) else today
    elif words and (timing := _repeating(ws, words)):
        own = {name: getattr(timing, name) for name in DATES}
        return Commitment(
            text="", **own, minutes=timing.minutes, rule=timing.repeat, series=Series.of(own, ws.zone, today)
        )
    else:
        start, end = values.period(ws, when)
        if _LONE_HOUR.search(words) and isinstance(end, datetime) and end - first_instant(start, ws.zone) > _A_NIGHT:
            raise InvalidInput("That would end before it starts. If it ends on another day, name that day.")
    return Commitment(text="", window_start=start, window_end=end)


def _repeating(ws: Workspace, words: str) -> dates.Timing | None:
    """A lone "friday" would read as a repeat too, so what reads as one time is one."""
    once = dates.read_when(words, ws.now(), ws.settings.conventions)
    mention = None if once and not once.repeat else dates.read_repeat(words, ws.now(), ws.settings.conventions)
    timing = dates.timing_of([mention], ws.now()) if mention else None
    if timing and (timing.repeat is None or timing.repeat.from_completion):
        raise InvalidInput("That repeat has no day on which it could happen.")
    return timing


def coming(ws: Workspace) -> list[Commitment]:
    found = records.open_commitments(ws, kind=CommitmentKind.AWAY)
    return sorted(found, key=lambda one: first_instant(one.window_start or ws.now(), ws.zone))


def inside(ws: Workspace, away: Commitment) -> TimeOff:
    first = max(day_of(away.window_start or ws.now()), ws.now().date())
    last = first + _LOOKED_AHEAD if away.rule else max(day_of(away.window_end or first), first)
    held = held_time.between(ws, first, last, repeats_until=min(last, first + calendars.LEAST_AHEAD))
    own = [one for one in held if one.commitment.id == away.id]

    def overlaps(start: When, end: When) -> bool:
        opens, closes = first_instant(start, ws.zone), last_instant(end, ws.zone)
        return closes > ws.now() and any(opens < one.returns and closes > one.leaves for one in own)

    def holds(when: When) -> bool:
        return held_time.away_at(ws, when, own) is not None

    current = records.open_commitments(ws)
    paused = [one for one in current if pauses(one) and any(map(holds, _times(one, first, last)))]
    others = [one for one in current if one.kind not in OCCASIONS and one not in paused]
    due = (replace(one, deadline=next(filter(holds, _times(one, first, last)), None)) for one in others if one.deadline)
    booked = {one.commitment.id: one.commitment for one in reversed(held) if not one.is_away and overlaps(*one[1:])}
    fixed = [one for one in others if one.fixed_at and not one.rule and holds(one.fixed_at)]
    return TimeOff(
        away,
        tuple(
            sorted((one for one in due if one.deadline), key=lambda one: last_instant(one.deadline or last, ws.zone))
        ),
        tuple(sorted([*booked.values(), *fixed], key=lambda one: first_instant(one.window_start or last, ws.zone))),
        tuple(event for event in calendars.events(ws, first, last) if event.busy and overlaps(event.start, event.end)),
        tuple(_as_paused(ws, one, first, last) for one in paused),
    )


def _as_paused(ws: Workspace, routine: Commitment, first: date, last: date) -> Commitment:
    """With the dates of its first occurrence in those days."""
    is_before = day_of(routine.deadline or routine.window_start or first) < first
    later: list[dict[str, Any]] = repeats.later_dates(routine, first, last, ws.zone) if is_before else []
    return replace(routine, **later[0]) if later else routine


def _times(commitment: Commitment, first: date, last: date) -> list[When]:
    """When it is due or set for, and for a repeat when it will be again between those days."""
    own, rule = commitment.deadline or commitment.window_start, commitment.rule
    if own is None or rule is None or rule.from_completion:
        return [own] if own else []
    days = [max(day_of(own), first - _DAY)]
    while len(days) < calendars.LEAST_AHEAD.days and (day := after_completion(rule, days[-1])):
        days.append(day)
        if day > last:
            break
    return [own, *(own + (day - day_of(own)) for day in takewhile(lambda day: day <= last, days[1:]))]


def come_back(ws: Workspace, changes: Changes, when: str | When | None = None) -> Commitment:
    """Ends the time away that this moment falls in. Of a repeat, only that occurrence ends."""
    back = values.period(ws, when)[0] if when else ws.now().replace(second=0)
    instant = first_instant(back, ws.zone)
    for away in coming(ws):
        start = away.window_start or back
        if first_instant(start, ws.zone) <= instant < last_instant(away.window_end or start, ws.zone):
            break
    else:
        raise Refused(f"You are not away {'then' if when else 'now'}. `aldus away` lists the time away that is coming.")
    changes.about(away.uuid)
    if first_instant(start, ws.zone) == instant:
        work.close(ws, changes, away, Status.CANCELLED, go_on=True)
    else:
        end = back if isinstance(back, datetime) else back - _DAY
        records.update(changes, away, **kinds.fitted(ws, away, {"window_end": end}), series=away.series)
    return records.fresh(ws, [away])[0]


class Away(Feature):
    def __init__(self, workspace: Workspace, risks_of: Callable[..., tuple[str, ...]]) -> None:
        """`risks_of` names the deadlines that new commitments have put at risk."""
        super().__init__(workspace)
        self._risks_of = risks_of

    def add(self, when: str | When, title: str | None = None, zone: str | None = None) -> TimeOff:
        """Take days or hours off, once or repeating. With a `zone`, clock times are read in it."""
        with self._ws.change("took off") as changes:
            away = add(self._ws, changes, when, title, zone)
        return replace(inside(self._ws, away), notes=self._risks_of(new=[away]))

    def find(self) -> list[Commitment]:
        """The time away that is on or coming, soonest first."""
        return coming(self._ws)

    def back(self, when: str | When | None = None) -> Commitment:
        """End time away early: now, or so that `when` is the first day or hour back."""
        with self._ws.change("came back from") as changes:
            return come_back(self._ws, changes, when)
