"""Chooses among the readings of a text, and turns the chosen ones into mentions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from aldus_cli.model.recurrence import span as window_of
from aldus_cli.model.times import Repeat, Role, TimeMention, When, minute_of
from aldus_cli.text.dates.chart import Column, Tokens
from aldus_cli.text.dates.meaning import frequencies, lengths, schedules
from aldus_cli.text.dates.meaning.days import add_days
from aldus_cli.text.dates.values import (
    AFTER,
    BEFORE,
    DUE,
    LIKELIEST_FIRST,
    OPEN,
    SUBJECT,
    UNTIL,
    WITHIN,
    Context,
    Length,
    Moment,
)

Value = Moment | Repeat | Length
_BRACKETS = {"(": ")", "[": "]", "【": "】"}
_WHOLE = ("REPEAT", "WHEN", "LENGTH")
_WORK_ENDS = 17


class Candidate(NamedTuple):
    start: int
    stop: int
    value: Value


class Setting(NamedTuple):
    """How a candidate sits in its sentence: the words it takes with it, and how it binds the work."""

    start: int
    stop: int
    bond: str = ""


# Given the first word that no earlier mention took, says how a candidate sits, or that it is no time.
Judge = Callable[[Tokens, Candidate, int], Setting | None]


def candidates(columns: Iterable[tuple[int, Column]], is_unheld: Callable[[int, int, str], bool]) -> list[Candidate]:
    """From left to right, the longest first, then the likeliest.

    UNHELD marks what no mention can hold, such as "at 8am and 8pm". No part of it is read, so all stays in the title.
    """
    found: list[Candidate] = []
    unheld: set[int] = set()
    for at, column in columns:
        found += [Candidate(at, stop, value) for symbol in _WHOLE if symbol in column for stop, value in column[symbol]]
        for stop, guess in column.get("UNHELD", ()):
            unheld.update(range(at, stop) if is_unheld(at, stop, guess) else ())
    if unheld:
        found = [one for one in found if unheld.isdisjoint(range(one.start, one.stop)) or _lists_hours(one.value)]
    return sorted(found, key=lambda candidate: (candidate.start, -candidate.stop, _rank(candidate.value)))


def _lists_hours(value: Value) -> bool:
    return isinstance(value, Repeat) and bool(value.also_at)


def _rank(value: Value) -> tuple[int, int]:
    if isinstance(value, Moment):
        return LIKELIEST_FIRST.index(value.guess), (value.end is not None) + (value.unit == "span")
    if isinstance(value, Repeat):
        # "Saturday and Sunday" is a period before it is a list of days; "except 3 and 9 May" leaves out two days.
        left_out = sum((last - first).days + 1 for first, last in value.breaks if first > date.min)
        return (1, 2 + left_out) if value.count else (-1, left_out)
    return 0, 0


def choose(tokens: Tokens, found: list[Candidate], judge: Judge, context: Context) -> Iterator[TimeMention]:
    quoted = tokens.quotations() if found else {}
    free = 0
    for candidate in found:
        start, stop, value = candidate
        if start < free or quoted.get(start, (start, stop)) != (start, stop) or tokens[start - 1] == "《":
            continue
        if setting := judge(tokens, candidate, free):
            setting = _with_brackets(tokens, setting, free)
            free = max(stop, setting.stop)
            text = tokens.typed(max(start, setting.start), min(stop, setting.stop))
            if made := mention(context, value, text, tokens.span(setting.start, setting.stop), setting.bond):
                yield made


def _with_brackets(tokens: Tokens, setting: Setting, free: int) -> Setting:
    if setting.start > free and _BRACKETS.get(tokens[setting.start - 1]) == tokens[setting.stop]:
        return Setting(setting.start - 1, setting.stop + 1, setting.bond)
    return setting


def mention(context: Context, value: Value, text: str, span: tuple[int, int], bond: str) -> TimeMention | None:
    if isinstance(value, Length):
        return TimeMention(text, span, Role.DURATION, minutes=lengths.work_minutes(value))
    try:
        if isinstance(value, Repeat):
            return _repeat(context, value, TimeMention(text, span, _role(bond)), bond)
        return _moment(context, value, text, span, bond or value.bond)
    except (ValueError, OverflowError):  # beyond the calendar's years
        return None


def _role(bond: str) -> Role:
    return Role.SUBJECT if bond == SUBJECT else Role.DEADLINE if bond in (DUE, BEFORE, UNTIL) else Role.WINDOW


def _repeat(context: Context, said: Repeat, blank: TimeMention, bond: str) -> TimeMention:
    rule = frequencies.completed(context, Repeat(**vars(said)))
    first = schedules.first_moment(rule, context.now)
    if first is None:
        return replace(blank, role=Role.IMPOSSIBLE)
    minutes = rule.quota_minutes
    if isinstance(said, schedules.Booked) and said.at and said.ends and blank.role is Role.WINDOW and bond != WITHIN:
        minutes = minutes or (minute_of(said.ends) - minute_of(said.at)) % (24 * 60)
    return beginning(replace(blank, minutes=minutes), schedules.anchored(rule, *first), *first, context.now)


def beginning(mention: TimeMention, rule: Repeat, day: date, at: time | None, now: datetime) -> TimeMention:
    """The mention of a repeat whose first occurrence is at that moment."""
    start, end = (
        when.replace(tzinfo=now.tzinfo).astimezone(UTC).astimezone(now.tzinfo) if isinstance(when, datetime) else when
        for when in window_of(rule, day, at)
    )
    due = (end or start) if mention.role is Role.DEADLINE else None
    return replace(mention, repeat=rule, start=start, end=end, due=due)


def _has_passed(context: Context, moment: Moment) -> bool:
    """A clock time earlier today still dates the work; "this morning" and "an hour ago" do not."""
    if isinstance(moment.end, datetime):
        return moment.end <= context.now
    return moment.last < context.today


def _moment(context: Context, moment: Moment, text: str, span: tuple[int, int], bond: str) -> TimeMention:
    if moment.impossible:
        return TimeMention(text, span, Role.IMPOSSIBLE)
    if bond in (DUE, BEFORE):
        moment = _today_if_in_time(context, moment)
    role = Role.SUBJECT if _has_passed(context, moment) else _role(bond)
    open_ended = role is Role.WINDOW and bond in (OPEN, AFTER)
    return TimeMention(
        text,
        span,
        role,
        moment.start,
        moment.end,
        open_ended=open_ended,
        opens=_opens(moment, bond) if open_ended else None,
        day_in_doubt=moment.day_in_doubt and role is not Role.SUBJECT,
        minutes=_booked(moment) if role is Role.WINDOW and not open_ended and bond != WITHIN else None,
        clock=moment.clock,
        weekday_only=moment.cycle == "week",
        due=_due(context, moment, bond) if role is Role.DEADLINE else None,
    )


def _today_if_in_time(context: Context, moment: Moment) -> Moment:
    """ "By Friday", said on a Friday, is today until its hour or the working day is over."""
    week = timedelta(weeks=1)
    if moment.cycle != "week" or moment.unit not in ("day", "minute", "part") or moment.first - week != context.today:
        return moment
    today = moment._replace(start=moment.start - week, end=moment.end and moment.end - week)
    last = today.end or today.start
    in_time = last > context.now if isinstance(last, datetime) else context.now.hour < _WORK_ENDS
    return today if in_time else moment


def _booked(moment: Moment) -> int | None:
    """ "From 2 to 4" also says how long; "this afternoon" does not."""
    if moment.unit == "minute" and isinstance(moment.start, datetime) and isinstance(moment.end, datetime):
        return round((moment.end.timestamp() - moment.start.timestamp()) / 60)
    return None


def _opens(moment: Moment, bond: str) -> When:
    if bond != AFTER:
        return moment.start
    last = moment.end or moment.start
    return last if isinstance(last, datetime) else add_days(last, 1)


def _due(context: Context, moment: Moment, bond: str) -> When:
    if bond != BEFORE or moment.end is None:
        return moment.end or moment.start
    if isinstance(moment.start, datetime):
        return moment.start if moment.start > context.now else moment.end
    return add_days(moment.start, -1) if moment.start > context.today else moment.end
