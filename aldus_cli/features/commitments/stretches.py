"""Where worked time lies: reading a time that has passed, refusing one that cannot be, and finding a free stretch.

Time is counted in whole minutes since 1970, which a clock change does not disturb.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When, first_instant, last_instant
from aldus_cli.store import time_entries
from aldus_cli.store.time_entries import Spell
from aldus_cli.store.timers import LONGEST_SITTING
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.dates import past
from aldus_cli.text.dates.values import Moment

_LONGEST = 24 * 60
_LATELY = 3 * 3600  # seconds
_LOOKED_BACK = 14 * 24 * 60
_YEARS = range(1971, 9000)
_SMALL_HOURS = time(4)


def minute(when: datetime) -> int:
    return int(when.timestamp()) // 60


def instant(ws: Workspace, minutes: int) -> datetime:
    return datetime.fromtimestamp(minutes * 60, ws.zone)


def read(ws: Workspace, value: str | When, *, forwards: bool = False) -> Moment:
    """A time with no day is the most recent one, and so is a weekday or a date with no year."""
    now, found = ws.now(), None
    if isinstance(value, datetime):
        found = Moment(value if value.tzinfo else value.replace(tzinfo=ws.zone), unit="minute")
    elif isinstance(value, date):
        found = Moment(value)
    else:
        found = (past.ahead if forwards else past.read)(value, now, ws.settings.conventions)
    if not found or found.impossible or found.first.year not in _YEARS or found.last.year not in _YEARS:
        example = "Try 14:30, “yesterday 5pm”, “20 minutes ago” or 2026-03-13."
        raise InvalidInput(f"Cannot read “{excerpt(str(value))}” as a time. {example}")
    if not isinstance(found.start, datetime):
        return found
    start, end = found.start.astimezone(ws.zone), found.end
    if found.clock:
        lasts = end - found.start if isinstance(end, datetime) else None
        latest = max(at for at in past.around(now.date(), start.time(), now) if at <= now.timestamp())
        # The grammar takes "9:30" for the evening once the morning has passed; `clock` is how it reads alone.
        if start.time() != found.clock and past.other_half(str(value), start.time()) == found.clock:
            latest = max(at for at in past.around(now.date(), found.clock, now) if at <= now.timestamp())
        start = datetime.fromtimestamp(latest, ws.zone)
        end = start + lasts if lasts else None
    return found._replace(start=start, end=end)


def moment(ws: Workspace, value: str | When) -> datetime:
    if not isinstance(when := moment_or_day(ws, value), datetime):
        raise _needs_an_hour(value)
    return when


def moment_or_day(ws: Workspace, value: str | When) -> When:
    """When a timer started or stopped, or work was done. Just after 21:30, that is what "9:30" means."""
    text = past.as_clock(value) if isinstance(value, str) else value
    found, now = read(ws, text), ws.now()
    when = found.start
    if found.clock and (other := past.other_half(str(text), found.clock)) and other > found.clock:
        lately = [at for at in past.around(now.date(), other, now) if 0 <= now.timestamp() - at <= _LATELY]
        when = datetime.fromtimestamp(lately[-1], ws.zone) if lately else when
    _refuse_future(ws, first_instant(when, ws.zone))
    if isinstance(when, datetime) and not found.end:
        return when
    if found.first != found.last:
        raise _needs_an_hour(value)
    return found.first


def beside(ws: Workspace, value: str | When, start: datetime, *, is_end: bool) -> datetime:
    """A new start or end for an entry. A time with no day is on the entry's own, or for an end in the night after."""
    text = past.as_clock(value) if isinstance(value, str) else value
    found = read(ws, text)
    if not isinstance(found.start, datetime) or found.end:
        raise _needs_an_hour(value)
    if not found.clock:
        return found.start
    clock = found.start.time()
    other, began = past.other_half(str(text), clock), start.timestamp()
    same_day = datetime.combine(start.date(), clock, ws.zone)
    others = past.around(start.date(), other, start) if other else []
    if is_end:
        near = [at for at in past.around(start.date(), clock, start) if 0 < at - began <= LONGEST_SITTING.seconds]
        near += [at for at in others if 0 < at - began <= 2 * _LATELY]
    else:
        near = [at for at in (*past.around(start.date(), clock, start), *others) if abs(at - began) <= _LATELY]
    return datetime.fromtimestamp(min(near, key=lambda at: abs(at - began)), ws.zone) if near else same_day


def check(ws: Workspace, start: datetime, end: datetime, old: Spell | None = None) -> None:
    """Only the time that `old` does not cover yet must be free, since two timers may have run together."""
    say, first, last = ws.voice(), minute(start), minute(end)
    if last < first:
        raise InvalidInput(f"The end, {say.when(end)}, is before the start, {say.when(start)}.")
    _refuse_future(ws, end)
    was = (minute(old.start), minute(old.end)) if old else (last, last)
    if last - first > max(_LONGEST, was[1] - was[0]):
        raise InvalidInput(f"{say.window(start, end)} is over 24 hours. Name the day too, or log it day by day.")
    gained = ((first, min(last, was[0])), (max(first, was[1]), last))
    for other in time_entries.touching(ws, start, end):
        if any(max(a, minute(other.start)) < min(b, minute(other.end)) for a, b in gained):
            if ws.is_veiled:
                raise Refused("That overlaps time that is logged already.")
            raise Refused(
                f"That overlaps entry {other.number}, {say.window(other.start, other.end)} on {other.commitment}. "
                f"Choose another time, or correct that one: aldus time edit {other.number}"
            )


def placed(ws: Workspace, length: int, at: str | When | None) -> tuple[datetime, datetime]:
    """A clock time is the start. In a day, a part of one or a longer range, a free stretch is found."""
    if length > _LONGEST:
        raise InvalidInput("An entry is at most 24 hours long. Log it day by day.")
    now = minute(ws.now())
    if at is None:
        today = minute(first_instant(ws.now().date(), ws.zone))
        start = _free(ws, length, (now - _LOOKED_BACK, now), (today, now), now - length)
    else:
        start = _within(ws, length, read(ws, past.as_clock(at) if isinstance(at, str) else at))
    if start is None:
        raise Refused(
            f"No free stretch of {ws.voice().minutes(length)} is left then. `aldus time` shows what is there."
        )
    check(ws, instant(ws, start), instant(ws, start + length))
    return instant(ws, start), instant(ws, start + length)


def _within(ws: Workspace, length: int, found: Moment) -> int | None:
    zone, now = ws.zone, minute(ws.now())
    first, last = minute(first_instant(found.start, zone)), minute(last_instant(found.end or found.start, zone))
    bounds, opens = (
        (first, last),
        minute(datetime.combine(found.first, ws.settings.hours.on(found.first.weekday())[0], zone)),
    )
    if found.unit == "part":
        night = datetime.combine(found.first + timedelta(days=1), _SMALL_HOURS, zone)
        midnight = minute(last_instant(found.first, zone))
        bounds = (
            minute(first_instant(found.first, zone)),
            max(last, minute(night) if last >= midnight - 1 else midnight),
        )
    elif isinstance(found.start, datetime) and last - first in (0, length):
        return first
    # An early riser's "this morning" is before the grammar's.
    if bounds[0] > now or first > now + _LATELY // 60:
        _refuse_future(ws, instant(ws, first))
    ideal = now - length if first <= now < last else opens if first <= opens < last else first
    return _free(ws, length, (bounds[0], min(bounds[1], now)), (first, last), ideal)


def _free(ws: Workspace, length: int, bounds: tuple[int, int], wanted: tuple[int, int], ideal: int) -> int | None:
    """The start within `bounds` that puts most of it in `wanted`, and then is nearest to `ideal`."""
    ideal = max(min(ideal, wanted[1] - length), wanted[0])
    starts = [
        max(opens, min(ideal, closes - length)) for opens, closes in _gaps(ws, *bounds) if closes - opens >= length
    ]

    def misfit(start: int) -> tuple[int, int]:
        return -max(min(start + length, wanted[1]) - max(start, wanted[0]), 0), abs(start - ideal)

    return min(starts, key=misfit, default=None)


def _gaps(ws: Workspace, first: int, last: int) -> Iterator[tuple[int, int]]:
    for spell in time_entries.touching(ws, instant(ws, first), instant(ws, last)):
        if minute(spell.start) < minute(spell.end):
            yield first, min(minute(spell.start), last)
            first = max(first, minute(spell.end))
    yield first, last


def _refuse_future(ws: Workspace, when: datetime) -> None:
    if minute(when) > minute(ws.now()):
        shown = ws.voice().when(when.astimezone(ws.zone))
        raise InvalidInput(f"{shown} is in the future. Only time that has passed can be logged.")


def _needs_an_hour(value: object) -> InvalidInput:
    return InvalidInput(f"“{excerpt(str(value))}” is not one moment. Give a time of day, such as “yesterday 17:30”.")
