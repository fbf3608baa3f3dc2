"""The frame of a day: its working hours, personal hours and lunch. Pure. Times are minutes from local midnight."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, time
from typing import NamedTuple

from aldus_cli.features.calendars.results import Event
from aldus_cli.model.settings import Hours

Span = tuple[int, int]
MIDNIGHT = 24 * 60

_FOCUS = re.compile(
    r"(?:my |daily |morning |afternoon |protected )?"
    r"(?:focus(?:ed)?(?: (?:time|block|work|hours?|session))?|deep (?:work|focus)(?: time| block| session)?"
    r"|heads? down(?: time| work)?|(?:maker|work|quiet|solo) (?:time|block)"
    r"|no meetings?(?: (?:time|block|[a-z]+day|day|morning|afternoon))?|meeting free(?: [a-z]+)?"
    r"|(?:专注|專注|深度工作|专心工作|集中工作|无会议?)(?:工作)?(?:时间|時間|时段|時段|日)?)"
)


class Lunch(NamedTuple):
    earliest: int  # start
    latest: int  # start
    minutes: int


class Frame(NamedTuple):
    working: Span | None  # None on a day off
    personal: tuple[Span, ...]  # clear of the working hours and of stated routines
    reserve: Span  # on a day off, where work goes that is set for the day or that a deadline needs
    lunch: Lunch | None
    gap: int  # free after a meeting
    holiday: str | None = None  # the name of the public holiday that makes it a day off


@dataclass(frozen=True)
class Week:
    """The frames of each weekday, from Monday."""

    usual: tuple[Frame, ...]
    off: tuple[Frame, ...]  # when it is a public holiday
    holiday_on: Callable[[date], str | None] = lambda _: None


def frame(day: date, week: Week) -> Frame:
    usual = week.usual[day.weekday()]
    name = usual.working and week.holiday_on(day)
    return week.off[day.weekday()]._replace(holiday=name) if name else usual


def as_set(hours: Hours, workdays: frozenset[int]) -> Week:
    """By the settings alone."""
    opens, closes = _span(hours.lunch)
    lunch = Lunch(opens, max(opens, closes - hours.lunch_minutes), hours.lunch_minutes) if hours.lunch_minutes else None
    off = Frame(None, (_span(hours.day_off),), _span(hours.day_off), lunch, hours.meeting_gap)
    usual = (with_hours(off, _span(hours.on(day)), hours) if day in workdays else off for day in range(7))
    return Week(tuple(usual), (off,) * 7)


def with_hours(day: Frame, working: Span | None, hours: Hours) -> Frame:
    if working is None:
        return day._replace(working=None, personal=(day.reserve,))
    opens, closes = _span(hours.personal)
    around = tuple(
        one for one in ((opens, min(closes, working[0])), (max(opens, working[1]), closes)) if one[0] < one[1]
    )
    # Whoever works through the evening has the daytime instead.
    daytime = (day.reserve[0], min(day.reserve[1], working[0]))
    return day._replace(working=working, personal=around or ((daytime,) if daytime[0] < daytime[1] else ()))


def _span(clocks: tuple[time, time]) -> Span:
    opens, closes = (clock.hour * 60 + clock.minute for clock in clocks)
    return opens, closes or MIDNIGHT


def is_focus(event: Event) -> bool:
    """Time held for one's own work: "Focus time" or "Deep work: thesis", but not "Focus group"."""
    name = re.split(r"(?<=\w) ?[:：(（\[|]|(?<=\w) [-–—] ", event.title[:200].lower())[0]
    return len(event.attendees) < 2 and bool(_FOCUS.fullmatch(" ".join(re.findall(r"\w+", name))))
