"""Puts together the times that stand apart in one clause: a day and an hour, a week and a weekday."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from aldus_cli.model.times import Repeat, Role, TimeMention, day_of
from aldus_cli.text.repeats import next_day

_HALF_DAY = timedelta(hours=12)


def joined(dated: list[TimeMention], now: datetime) -> list[TimeMention]:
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
        if day_of(day.start + weeks) <= last:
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
    return replace(
        clock, role=role, start=start, end=end, due=due, opens=None, day_in_doubt=host.day_in_doubt, clock=None
    )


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
