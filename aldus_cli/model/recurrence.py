"""Repeats: the days and hours on which one falls, and what its next occurrence is made from."""

from calendar import monthrange
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import MAXYEAR, UTC, date, datetime, time, timedelta, tzinfo
from itertools import count, dropwhile, islice, takewhile
from typing import Any
from zoneinfo import ZoneInfo

from aldus_cli.model.fields import Field, Type
from aldus_cli.model.times import Repeat, When, clock_of, day_of, minute_of, public_holidays

_DAY = timedelta(days=1)
_DAY_MINUTES = 24 * 60
_SEARCHED_YEARS = 40  # longer than the wait for a fifth Monday in February
_CYCLE_YEARS = 400  # after which the calendar is the same again

DATES = ("deadline", "window_start", "window_end")


def moments(repeat: Repeat, since: date) -> Iterator[tuple[date, time | None]]:
    """The day and hour of each occurrence from that day on. A quota has one for each day that may serve."""
    start = repeat.start or since
    limit = None if repeat.is_quota else repeat.count
    with suppress(ValueError, OverflowError):  # beyond the calendar's years
        horizon = date(min(max(start, since).year + _SEARCHED_YEARS * repeat.every, MAXYEAR), 12, 31)
        days = _days(repeat, start, start if limit else max(start, since), min(horizon, repeat.until or horizon))
        found = ((day, at) for day in days if not _is_left_out(repeat, day) for at in hours_on(repeat, day))
        begun = dropwhile(lambda one: one[0] == start and (one[1] or time.max) < (repeat.first_at or time.min), found)
        yield from (moment for moment in islice(begun, limit) if moment[0] >= since)


def next_day(repeat: Repeat, on_or_after: date) -> date | None:
    """The first day of the series from `on_or_after` on, or None once it is over."""
    return next((day for day, _ in moments(repeat, on_or_after)), None)


def hours_on(repeat: Repeat, day: date) -> list[time | None]:
    if not (repeat.step and repeat.at):
        return [repeat.at, *repeat.also_at]
    first = minute_of(repeat.at)
    if repeat.ends:
        return [clock_of(minute) for minute in range(first, minute_of(repeat.ends) + 1, repeat.step)]
    if day != repeat.start:
        first = (first - (day - (repeat.start or day)).days * _DAY_MINUTES) % repeat.step
    return [clock_of(minute) for minute in range(first, _DAY_MINUTES, repeat.step)]


def span(repeat: Repeat, day: date, at: time | None) -> tuple[When, When | None]:
    """The window of the occurrence at that moment, on the wall clock. A lone day or hour has no end."""
    if at is None:
        if not repeat.is_quota:
            return day, None
        last = period(repeat, day)[1]
        return day, max((one for one, _ in takewhile(lambda one: one[0] <= last, moments(repeat, day))), default=day)
    if repeat.ends is None or repeat.step:
        return datetime.combine(day, at), None
    return datetime.combine(day, at), datetime.combine(day + _DAY * (repeat.ends < at), repeat.ends)


def period(repeat: Repeat, day: date) -> tuple[date, date]:
    """The first and last day of the quota's week, month or year that holds this day."""
    start = repeat.start or day
    if repeat.unit in ("month", "year"):
        length = repeat.every * (12 if repeat.unit == "year" else 1)
        origin = start.year * 12 + (start.month - 1) * (repeat.unit == "month")
        month = origin + (day.year * 12 + day.month - 1 - origin) // length * length
        return _first_of(month), _first_of(month + length) - _DAY
    length = repeat.every * (7 if repeat.unit == "week" else 1)
    start -= _DAY * ((start.weekday() - repeat.week_start) % 7 if repeat.unit == "week" else 0)
    first = start + _DAY * ((day - start).days // length * length)
    return first, first + _DAY * (length - 1)


def after_completion(repeat: Repeat, done_on: date) -> date | None:
    """The day that follows work done on `done_on`. For a repeat from completion, the caller keeps the count."""
    from dateutil.relativedelta import relativedelta

    named = replace(repeat, every=1, start=None, count=None)
    try:
        if not repeat.from_completion:
            return next_day(repeat, done_on + _DAY)
        if repeat.unit == "workday":
            return next((day for day, _ in islice(moments(named, done_on + _DAY), repeat.every - 1, None)), None)
        step = {"day": (0, 1), "week": (0, 7), "month": (1, 0), "year": (12, 0)}[repeat.unit]
        return next_day(named, done_on + relativedelta(months=step[0] * repeat.every, days=step[1] * repeat.every))
    except (ValueError, OverflowError):
        return None


def _is_left_out(repeat: Repeat, day: date) -> bool:
    in_break = any(first <= day <= last for first, last in repeat.breaks)
    return in_break or bool(repeat.months and day.month not in repeat.months) or _is_holiday(repeat, day)


def _is_holiday(repeat: Repeat, day: date) -> bool:
    return repeat.holidays is not None and day in public_holidays(repeat.holidays, day.year)


def _days(repeat: Repeat, start: date, first: date, last: date) -> Iterator[date]:
    """From `first` to `last`, of a series that counts from `start`."""
    days: Iterator[date]
    if repeat.pattern:
        days = _by_pattern(repeat.pattern, start)
    elif repeat.is_quota:
        days = _on_weekdays(repeat, _between(first, last))
    elif repeat.unit == "workday":
        working = (day for day in _on_weekdays(repeat, _between(start, last)) if not _is_holiday(repeat, day))
        days = islice(working, 0, None, repeat.every)
    elif repeat.unit == "day":
        days = _on_weekdays(repeat, _between(first + _DAY * ((start - first).days % repeat.every), last, repeat.every))
    elif repeat.unit == "week":
        mondays = _between(period(replace(repeat, start=start), first)[0], last, 7 * repeat.every)
        days = (monday + _DAY * ahead for monday in mondays for ahead in repeat.weekdays or [start.weekday()])
    else:
        days = (day for month in _months(repeat, start, last) for day in _days_in_month(repeat, month, start))
    return (day for day in takewhile(lambda day: day <= last, days) if day >= first)


def _between(first: date, last: date, step: int = 1) -> Iterator[date]:
    return map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1, step))


def _on_weekdays(repeat: Repeat, days: Iterator[date]) -> Iterator[date]:
    return (day for day in days if not repeat.weekdays or day.weekday() in repeat.weekdays)


def _by_pattern(pattern: str, start: date) -> Iterator[date]:
    """dateutil seeks a match until the year 9999, so the rule runs in the last years that are like the real ones."""
    from dateutil.rrule import rrulestr

    years = max(MAXYEAR - 100 - start.year, 0) // _CYCLE_YEARS * _CYCLE_YEARS
    for found in rrulestr(pattern, dtstart=datetime(start.year + years, start.month, start.day)):
        yield date(found.year - years, found.month, found.day)


def _first_of(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def _months(repeat: Repeat, start: date, last: date) -> Iterator[date]:
    """The first day of each month in which the repeat may fall."""
    if repeat.unit == "year":
        named = repeat.months or (start.month,)
        firsts = (date(year, month, 1) for year in count(start.year, repeat.every) for month in named)
        return takewhile(lambda first: first <= last, firsts)
    return map(_first_of, range(start.year * 12 + start.month - 1, last.year * 12 + last.month, repeat.every))


def _days_in_month(repeat: Repeat, first: date, start: date) -> list[date]:
    """Where an RRULE would skip a month that has no 31st, this takes its last day."""
    length = monthrange(first.year, first.month)[1]

    def among(weekdays: tuple[int, ...]) -> list[int]:
        return [day for day in range(1, length + 1) if (first.weekday() + day - 1) % 7 in weekdays]

    named = {day if day > 0 else length + 1 + day for day in repeat.month_days}
    if repeat.all_places:
        places = ((nth, among(weekdays)) for nth, weekdays in repeat.all_places)
        days = {found[nth - (nth > 0)] for nth, found in places if abs(nth) <= len(found)}
    elif repeat.weekdays:
        days = {day for day in among(repeat.weekdays) if not named or day in named}
    else:
        days = {max(1, min(day, length)) for day in named or (start.day,)}
    return [first.replace(day=day) for day in sorted(days)]


@dataclass(frozen=True)
class Series:
    """One occurrence as the series has it. Clock times are wall times in `zone`, so a clock change leaves them be."""

    day: date
    dates: Mapping[str, When]
    zone: str | None
    first: str | None = None  # the UUID of the first occurrence; None on that one itself
    restore: Mapping[str, Any] = field(default_factory=dict)  # the series' values of fields changed for this one only
    met: int = 0  # of a quota: the times or minutes that its period had before this occurrence
    hidden: int = 0  # how many days before its own each occurrence comes into view

    @classmethod
    def of(cls, dates: Mapping[str, When | None], zone: tzinfo, today: date) -> "Series":
        wall = {name: _wall(when, zone) for name in DATES if (when := dates.get(name))} or dict.fromkeys(
            DATES[1:], today
        )
        return cls(day_of(wall.get("window_start") or wall["deadline"]), wall, getattr(zone, "key", None))

    @property
    def at(self) -> time | None:
        anchor = self.dates.get("window_start") or self.dates.get("deadline")
        return anchor.time() if isinstance(anchor, datetime) else None

    def on(self, day: date, at: time | None = None) -> "Series":
        """All its dates move alike. With `at`, their hours do too."""
        days = day - self.day
        hours = timedelta(minutes=minute_of(at) - minute_of(self.at) if at and self.at else 0)
        dates = {name: when + days + hours * isinstance(when, datetime) for name, when in self.dates.items()}
        return replace(self, day=day, dates=dates)

    def zone_or(self, fallback: tzinfo) -> tzinfo:
        with suppress(KeyError, ValueError):
            return ZoneInfo(self.zone) if self.zone else fallback
        return fallback

    def resolved(self, fallback: tzinfo) -> dict[str, When | None]:
        zone = self.zone_or(fallback)
        return {name: _instant(self.dates.get(name), zone, fallback) for name in DATES}


def after(rule: Repeat, series: Series, since: date) -> Iterator[Series]:
    """The occurrences that the calendar has after this one, from `since` on."""
    for day, at in moments(rule, max(since, series.day)):
        if not rule.is_several_a_day:
            yield from [series.on(day)] if day > series.day else []
        elif (day, at or time.min) > (series.day, series.at or time.max):
            yield series.on(day, at)


def following(
    rule: Repeat, series: Series, closed: datetime, minutes: int | None = None
) -> tuple[Repeat, Series] | None:
    """What comes after an occurrence that closed at that wall time, with `minutes` of work if they are known."""
    today = closed.date()
    found: Series | None
    if not (rule.from_completion or rule.is_quota):
        # Rent paid two months late leaves next month's owed; a chore done late is simply done.
        if "deadline" in series.dates:
            found = next(after(rule, series, series.day), None)
        elif rule.is_several_a_day:
            found = next((one for one in after(rule, series, today) if one.day > today or _is_ahead(one, closed)), None)
        else:
            found = next(after(rule, series, today + _DAY), None)
        return (rule, found) if found else None
    if rule.is_quota:
        found = _towards_quota(rule, series, max(today, series.day), minutes)
    elif rule.step:
        then = closed + timedelta(minutes=rule.step)
        found = series.on(then.date(), then.time()) if then.date() <= (rule.until or date.max) else None
    else:
        found = series.on(day) if (day := after_completion(rule, today)) else None
    # No calendar says how many there have been, so the rule counts them down.
    return (replace(rule, count=rule.count and rule.count - 1), found) if found and rule.count != 1 else None


def _is_ahead(series: Series, now: datetime) -> bool:
    return (series.at or time.max) > now.time()


def _towards_quota(rule: Repeat, series: Series, done_on: date, minutes: int | None) -> Series | None:
    last = period(rule, done_on)[1]
    wanted = rule.quota or rule.quota_minutes or 1
    met = (series.met if period(rule, series.day)[1] == last else 0) + (1 if rule.quota else minutes or wanted)
    return resumed(rule, replace(series.on(done_on), met=met), (last if met >= wanted else done_on) + _DAY)


def resumed(rule: Repeat, series: Series, since: date) -> Series | None:
    """The first occurrence from that day on, where those before it are passed over."""
    if rule.from_completion:
        return series.on(since) if since <= (rule.until or date.max) else None
    if not rule.is_quota:
        return next(after(rule, series, since), None)
    if (day := next_day(rule, since)) is None:
        return None
    moved = replace(series.on(day), met=series.met if period(rule, day) == period(rule, series.day) else 0)
    if rule.at:
        return moved
    first, last = span(rule, day, None)
    return replace(moved, dates={name: first if name == "window_start" else last or first for name in series.dates})


def later(rule: Repeat, series: Series, since: date) -> Iterator[Series]:
    """The occurrences after this one, from that day on, if each is done as soon as it opens."""
    if not (rule.from_completion or rule.is_quota):
        yield from after(rule, series, since)
        return
    with suppress(ValueError, OverflowError):  # beyond the calendar's years
        while step := following(rule, series, datetime.combine(series.day, series.at or time.min)):
            rule, series = step
            yield from [series] if series.day >= since else []


def restore_key(carried: Field) -> str:
    return "project_uuid" if carried.type == Type.PROJECT else carried.name


def _wall(when: When, zone: tzinfo) -> When:
    return when.astimezone(zone).replace(tzinfo=None, fold=0) if isinstance(when, datetime) else when


def _instant(when: When | None, zone: tzinfo, shown_in: tzinfo) -> When | None:
    return when.replace(tzinfo=zone).astimezone(UTC).astimezone(shown_in) if isinstance(when, datetime) else when
