"""Joins the mentions of one clause into the times of one piece of work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta

from aldus_cli.core.domain.times import Repeat, Role, TimeMention, When, day_of
from aldus_cli.core.language.repeats import next_day

_HALF_DAY = timedelta(hours=12)


@dataclass(frozen=True)
class Timing:
    deadline: When | None = None
    window_start: When | None = None
    window_end: When | None = None  # None for a lone clock time and for an open-ended window
    minutes: int | None = None
    repeat: Repeat | None = None
    day_in_doubt: bool = False
    impossible: bool = False


def timing_of(mentions: Sequence[TimeMention], now: datetime) -> Timing:
    """The first deadline and the first window count. A clock time goes to the day that stands apart from it."""
    dated = [mention for mention in mentions if mention.start and mention.role in (Role.DEADLINE, Role.WINDOW)]
    try:
        dated = _joined(dated, now)
    except (ValueError, OverflowError):  # beyond the calendar's years
        dated = []
    deadline = next((mention for mention in dated if mention.role is Role.DEADLINE), None)
    window = next((mention for mention in dated if mention.role is Role.WINDOW), None)
    due = (deadline.due or deadline.end or deadline.start) if deadline else None
    if due and window and window.start and day_of(window.start) > day_of(due):
        window = None  # "the rota for June by Friday": work cannot start after it is due
    return Timing(
        deadline=due,
        window_start=(window.opens or window.start) if window else None,
        window_end=_window_end(window) if window else None,
        minutes=_minutes(mentions),
        repeat=next((mention.repeat for mention in dated if mention.repeat), None),
        day_in_doubt=any(mention.day_in_doubt for mention in dated),
        impossible=any(mention.role is Role.IMPOSSIBLE for mention in mentions),
    )


def _minutes(mentions: Sequence[TimeMention]) -> int | None:
    """A stated length comes before that of a range of hours."""
    stated_first = sorted(mentions, key=lambda mention: mention.role is not Role.DURATION)
    return next((mention.minutes for mention in stated_first if mention.minutes), None)


def _window_end(window: TimeMention) -> When | None:
    if window.open_ended:
        return None
    return window.end or (None if isinstance(window.start, datetime) else window.start)


def _joined(dated: list[TimeMention], now: datetime) -> list[TimeMention]:
    clock = next((mention for mention in dated if mention.clock), None)
    named = [mention for mention in dated if not mention.clock]
    if repeating := next((mention for mention in named if mention.repeat), None):
        return [_with_details(repeating, clock, [mention for mention in named if not mention.repeat], now)]
    named = _narrowed(named)
    hosts = [mention for mention in named if _takes_clock(mention)]
    if not (clock and hosts):
        return named + [mention for mention in dated if mention.clock]
    host = next((mention for mention in hosts if mention.role is clock.role), hosts[0])
    if host.role is Role.DEADLINE and clock.role is Role.WINDOW and clock.span < host.span:
        return dated
    return [_on_day(clock, host, now), *(mention for mention in named if mention is not host)]


def _narrowed(named: list[TimeMention]) -> list[TimeMention]:
    """ "Next week call Sam on Friday" means that week's Friday."""
    windows = [mention for mention in named if mention.role is Role.WINDOW]
    period = next((mention for mention in windows if mention.end and not _takes_clock(mention)), None)
    day = next((mention for mention in windows if _takes_clock(mention) or not mention.end), None)
    if not (period and period.start and period.end and day and day.start):
        return named
    first, last = day_of(period.start), day_of(period.end)
    if day.weekday_only and day_of(day.start) < first and (last - first).days < 7:
        weeks = timedelta(weeks=-((day_of(day.start) - first).days // 7))
        moved = replace(day, start=day.start + weeks, end=day.end and day.end + weeks)
        return [moved, *(mention for mention in named if mention not in (day, period))]
    return [mention for mention in named if mention is not period] if first <= day_of(day.start) <= last else named


def _takes_clock(mention: TimeMention) -> bool:
    if isinstance(mention.start, datetime):
        return mention.end is not None and day_of(mention.end) == mention.start.date()
    return mention.end is None


def _at(day: date, clock: time, now: datetime) -> datetime:
    return datetime.combine(day, clock, clock.tzinfo or now.tzinfo).astimezone(UTC).astimezone(now.tzinfo)


def _on_day(clock: TimeMention, host: TimeMention, now: datetime) -> TimeMention:
    assert host.start and clock.clock and isinstance(clock.start, datetime)
    day = day_of(host.start)
    start = _at(day + timedelta(days=clock.clock == time.min), clock.clock, now)
    if isinstance(host.start, datetime) and host.end:
        start = next((at for at in (start + _HALF_DAY, start - _HALF_DAY) if host.start <= at <= host.end), start)
    elif day == now.date() == clock.start.date():
        start = clock.start
    end = start + (clock.end - clock.start) if isinstance(clock.end, datetime) else None
    role = Role.DEADLINE if Role.DEADLINE in (clock.role, host.role) else Role.WINDOW
    due = start if clock.due == clock.start else end or start
    return replace(clock, role=role, start=start, end=end, due=due, opens=None, day_in_doubt=host.day_in_doubt)


def _with_details(
    repeating: TimeMention, clock: TimeMention | None, days: list[TimeMention], now: datetime
) -> TimeMention:
    """Gives a repeat the hour, the start or the end that stands elsewhere in its clause."""
    assert repeating.repeat and repeating.start
    repeat, first, role = repeating.repeat, day_of(repeating.start), repeating.role
    if clock and clock.clock and not repeat.at and (not clock.end or clock.minutes):
        repeat = replace(repeat, at=_at(first, clock.clock, now).time())
        role = Role.DEADLINE if clock.role is Role.DEADLINE else role
    for day in days[:2]:
        repeat = _bounded(repeat, day, now)
    passed = repeat.at is not None and repeat.at < now.time().replace(second=0, microsecond=0)
    first = next_day(repeat, now.date() + timedelta(days=passed and repeat.start is None)) or first
    start = _at(first, repeat.at, now) if repeat.at else first
    return replace(
        repeating, role=role, repeat=repeat, start=start, due=start, minutes=clock.minutes if clock else None
    )


def _bounded(repeat: Repeat, day: TimeMention, now: datetime) -> Repeat:
    assert day.start
    if day.role is Role.DEADLINE and not day.weekday_only:
        return replace(repeat, until=repeat.until or day_of(day.end or day.start))
    at = repeat.at or (day.start.time() if isinstance(day.start, datetime) and not day.end else None)
    first = next_day(replace(repeat, start=None, every=1), max(day_of(day.start), now.date()))
    until = day_of(day.end) if day.end and not _takes_clock(day) else None
    return replace(repeat, start=first, at=at, until=repeat.until or until)
