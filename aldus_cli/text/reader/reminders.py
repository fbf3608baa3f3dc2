"""What is tacked on to a piece of work: when to be reminded of it, and how long it takes to get there."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from aldus_cli.model.alarms import MOST_ALARMS, Alarm
from aldus_cli.model.times import When
from aldus_cli.text.dates import Timing, read_minutes
from aldus_cli.text.dates.alarms import read_alarm
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.titles import NUDGE, NUDGE_ME, REMIND
from aldus_cli.text.reading import Context, Span

_LONGEST, _MOST_REQUESTS = 600, 5
_ASKING = (
    rf"(?i)(?<![a-z])(?:(?:and|but|so|also|please|pls|just|can you|could you),? )*(?:{NUDGE_ME}|{REMIND}"
    rf"|(?:with|set|add|i['’]d like|i want|i need) an? {NUDGE}(?: for)?|reminders?)\b"
    r"|(?:请|麻烦|记得|到时候?|并且?|再|帮我)*(?:提醒我?|[叫喊催]我|通知我|[设定]一?个(?:提醒|闹钟))"
)
_PADDING = (
    r"(?i)\b(?:(?:about|of) (?:it|that|this)|again|also|too|as well|please|pls|thanks)\b|一[下声遍次]|[哈啊吧哦呀]|记得"
)
_STOPS = r"[,;，；。!！()（）—–]|\.(?!\d)| - "
_EDGES = " ,.;:!，。；：！"

_LENGTH = (
    r"(?:(?:about|around|roughly|~|an?) ?)?(?P<length>(?:\d+(?:\.\d+)?|half an?|an?|one|two|ten|fifteen|twenty|thirty"
    r"|forty)[ -]?(?:hours?|hrs?|h|minutes?|mins?|m)(?: ?\d\d(?: ?(?:minutes|mins?|m))?)?)(?:['’]s?)?"
)
_JOURNEY = r"(?:drive|driving|walk|ride|cycle|commute|journey|travel(?:ling| time)?)"
_TRAVEL = (
    rf"(?i)(?:\b(?:plus|with|allow|add|takes|it takes|it['’]?s|it is|need) |\+ ?)?(?<![\w:.]){_LENGTH} (?:(?:of |for )?"
    rf"{_JOURNEY}(?: away| there| each way)?|away|each way|to get there|by (?:car|bus|train|bike|tube))(?=\s*"
    r"(?:[^\w\s]|$))",
    rf"(?i)\b(?:the )?{_JOURNEY}(?: is| takes|:)? {_LENGTH}(?: each way)?\b",
    r"(?:路上|车程|路程|单程|通勤|(?:开车|打车|地铁|走路|骑车)过去|过去)(?:大概|大约|约|需?要|得)*"
    r"(?P<length>[\d一两二三四五六十半个]+(?:分钟|小时|钟头)半?)(?:左右)?",
    r"(?P<length>[\d一两二三四五六十半个]+(?:分钟|小时|钟头))的?(?:车程|路程)",
)


class Request(NamedTuple):
    """A clause such as "remind me the day before". With no phrases it is a bare "remind me"."""

    span: Span
    phrases: tuple[str, ...]


def requests(passage: Passage, context: Context) -> list[Request]:
    """The clauses that ask for a reminder and say nothing but when."""
    text, found = passage.text[:_LONGEST], list[Request]()
    stops = [0, *(at for stop in re.finditer(_STOPS, text) for at in stop.span()), len(text)]
    for start, end in zip(stops[::2], stops[1::2], strict=True):
        clause = text[start:end]
        if not (asking := re.search(_ASKING, clause)):
            continue
        # Chinese puts the time first, and is often typed with a space for a comma.
        gap = clause.rfind(" ", 0, asking.start()) + 1 if not asking[0].isascii() else 0
        for opens in dict.fromkeys((0, gap, asking.start())):
            said = re.sub(_PADDING, "", f"{clause[opens : asking.start()]} {clause[asking.end() :]}").strip(_EDGES)
            is_bare = not said and not opens and re.search(r"(?i)\bme\b|我", asking[0])
            if is_bare or (said and _phrases(said, context)):
                first = passage.start + start + opens + len(clause[opens:]) - len(clause[opens:].lstrip())
                found.append(Request((first, passage.start + end), _phrases(said, context) if said else ()))
                break
    return found[:_MOST_REQUESTS]


def _phrases(said: str, context: Context) -> tuple[str, ...]:
    """ "A week before and on the day" is two. In "a week and a day before", the last word serves both."""
    pieces = [piece.strip() for piece in re.split(r" and |和|、", said)][:MOST_ALARMS]
    tail = " before" if said.endswith(" before") else ""
    shared = [piece if piece.endswith(tail) else piece + tail for piece in pieces]
    for phrases in (shared, pieces, [said]):
        if all(read_alarm(phrase, context.now, context.conventions) for phrase in phrases):
            return tuple(phrases)
    return ()


def alarms_of(phrases: Sequence[str], timing: Timing | None, context: Context) -> tuple[Alarm, ...] | None:
    """None if one could never come: it is past, or has no date to count back from."""
    timing, now = timing or Timing(), context.now
    is_fixed = isinstance(timing.window_start, datetime)
    anchor = timing.window_start if is_fixed else timing.deadline or timing.window_start
    alarms = [read_alarm(one, now, context.conventions, anchor if timing.window_start else None) for one in phrases]
    for alarm in alarms:
        when = alarm.when(anchor, now.tzinfo) if alarm and alarm.is_in_range and now.tzinfo else None
        if when is None or (_is_past(when, now) and not timing.repeat):
            return None
    return tuple(dict.fromkeys(filter(None, alarms)))


def _is_past(when: When, now: datetime) -> bool:
    return when < now.replace(second=0, microsecond=0) if isinstance(when, datetime) else when < now.date()


class Journey(NamedTuple):
    span: Span
    minutes: int
    both_ways: bool


def journey(passage: Passage) -> Journey | None:
    for pattern in _TRAVEL:
        found = re.search(pattern, passage.text[:_LONGEST])
        if found and (minutes := read_minutes(found["length"].replace("-", " "))):
            span = (passage.start + found.start(), passage.start + found.end())
            return Journey(span, minutes, bool(re.search("(?i)each way|单程", found[0])))
    return None
