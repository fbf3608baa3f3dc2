"""Chooses among the readings of a text, and turns the chosen ones into mentions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from aldus_cli.model.times import Repeat, Role, TimeMention, When
from aldus_cli.text.dates.chart import Column, Tokens
from aldus_cli.text.dates.meaning import hours, lengths, schedules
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
        found = [candidate for candidate in found if unheld.isdisjoint(range(candidate.start, candidate.stop))]
    return sorted(found, key=lambda candidate: (candidate.start, -candidate.stop, _rank(candidate.value)))


def _rank(value: Value) -> tuple[int, int]:
    if isinstance(value, Moment):
        return LIKELIEST_FIRST.index(value.guess), (value.end is not None) + (value.unit == "span")
    if isinstance(value, Repeat):
        # "Saturday and Sunday" is a period before it is a list of days.
        return (1, 2) if value.count else (-1, 0)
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
            return _repeat(context, value, TimeMention(text, span, _role(bond)))
        return _moment(context, value, text, span, bond or value.bond)
    except (ValueError, OverflowError):  # beyond the calendar's years
        return None


def _role(bond: str) -> Role:
    return Role.SUBJECT if bond == SUBJECT else Role.DEADLINE if bond in (DUE, BEFORE, UNTIL) else Role.WINDOW


def occurrence(day: date, repeat: Repeat, now: datetime) -> When:
    return hours.instant(day, repeat.at.hour * 60 + repeat.at.minute, None, now.tzinfo) if repeat.at else day


def _repeat(context: Context, rule: Repeat, blank: TimeMention) -> TimeMention:
    first = schedules.first_day(context, rule)
    if first is None:
        return replace(blank, role=Role.IMPOSSIBLE)
    start = occurrence(first, rule, context.now)
    due = start if blank.role is Role.DEADLINE else None
    return replace(blank, start=start, repeat=schedules.anchored(rule, first), due=due)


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
