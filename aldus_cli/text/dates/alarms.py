"""Reads when to be reminded: "friday 9am", "the day before", "2h before", "a week before at 9", 提前一天."""

import re
from dataclasses import replace
from datetime import datetime, time

from aldus_cli.model.alarms import Alarm
from aldus_cli.model.times import Conventions, Role, When, day_of
from aldus_cli.text.dates import _whole, read_when
from aldus_cli.text.dates.values import ANY_TIME, Length

_LONGEST = 100
_BEFORE = r"(?:before(?:hand)?|ahead(?: of time)?|earlier|early|prior|in advance)(?: (?:of |to )?(?:it|that|then))?"
_PART = "morning|afternoon|evening|night"
_ON_TIME = re.compile(r"on time|at (?:the|its) (?:time|start)|when it (?:starts|begins|is due)|准时|到时候?|开始时")
# Each gives a length, or `same` for the day itself, and perhaps a time of day.
_AHEAD = [
    re.compile(pattern)
    for pattern in (
        rf"(?:(?:on|in) )?(?:the )?(?P<part>{_PART}) {_BEFORE},? ?(?P<clock>.*)",
        rf"(?:on )?(?:the )?(?P<same>)(?P<part>{_PART}) of(?: it| the day)?,? ?(?P<clock>.*)",
        r"(?P<same>)(?:on the day(?: itself)?|(?:on )?(?:the )?(?:same day|day of)|当天|当日),? ?(?P<clock>.*)",
        r"(?P<clock>.+?),? (?P<same>)(?:on the (?:same )?day|the same day)",
        r"(?:on )?the previous (?P<length>day|week|month),? ?(?P<clock>.*)",
        rf"(?:on )?(?P<length>.+?) {_BEFORE},? ?(?P<clock>.*)",
        rf"(?P<clock>.+?),? (?:on )?(?P<length>(?:the|a|one|two|three|\d+) (?:day|week|month)s?) {_BEFORE}",
        r"(?:提前|提早|前|头) ?(?P<length>.+?(?:天|日|周|星期|礼拜|月))的? ?(?P<clock>.*)",
        r"(?:提前|提早|开始前|前) ?(?P<length>.+)(?P<clock>)",
        r"(?P<length>.+?)[之以]?前的? ?(?P<clock>.*)",
    )
]
_ASKING = re.compile(r"^(?:remind me |提醒我?)|提醒我?(?:一下)?$")


def read_alarm(text: str, now: datetime, conventions: Conventions, anchor: When | None = None) -> Alarm | None:
    """None unless all of `text` is read. It may be past, or out of range.

    `anchor` is a time on whose day a clock time given alone falls, unless it would then be past or come too late.
    """
    text = _ASKING.sub("", " ".join(text.lower().split())).strip().replace("前一晚", "前一天晚上")
    if len(text) > _LONGEST:
        return None
    if _ON_TIME.fullmatch(text):
        return Alarm(minutes=0)
    for pattern in _AHEAD:
        if (found := pattern.fullmatch(text)) and (alarm := _ahead(found.groupdict(), now, conventions)):
            return alarm
    mention = read_when(text, now, conventions)
    if mention is None or mention.role == Role.IMPOSSIBLE or mention.repeat:
        return None
    if mention.clock and anchor:
        on_its_day = datetime.combine(day_of(anchor), mention.clock, now.tzinfo)
        if now < on_its_day and not (isinstance(anchor, datetime) and anchor < on_its_day):
            return Alarm(clock=mention.clock)
    return Alarm(at=at) if (at := mention.opens or mention.start) else None


def _ahead(parts: dict[str, str], now: datetime, conventions: Conventions) -> Alarm | None:
    alarm = Alarm() if "same" in parts else read_length(parts.get("length", "day"))
    part = parts.get("part", "").replace("night", "evening")
    if alarm is None or not (parts["clock"] or part):
        return alarm
    clock = _clock(f"{parts['clock']} in the {part}" if part else parts["clock"], now, conventions)
    return replace(alarm, clock=clock) if clock and alarm.minutes is None else None


def read_length(text: str) -> Alarm | None:
    text = re.sub(r"^(?:the )?(?=(?:hour|day|week|fortnight|month)$)", "one ", text)
    readings = _whole(f"{text} minutes" if text.isdecimal() else text, ANY_TIME)
    length = next((value for value, _ in readings if isinstance(value, Length)), None)
    if length is None or length.workdays or (length.months and length.minutes):
        return None
    if length.minutes or length.unit in ("minute", "hour"):
        return Alarm(minutes=length.days * 24 * 60 + length.minutes)
    return Alarm(months=length.months, days=length.days)


def _clock(text: str, now: datetime, conventions: Conventions) -> time | None:
    mention = read_when(f"at {text}" if text.isdecimal() else text, now, conventions)
    return mention.clock if mention else None
