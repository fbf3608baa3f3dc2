"""Which of a statement's times date its work. A time either does so or stays in the title, and is never dropped."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.model.recurrence import next_day
from aldus_cli.model.times import Repeat, Role, TimeMention, day_of
from aldus_cli.text.dates import Timing, timing_of
from aldus_cli.text.reader import anchors, leftovers
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Context
from aldus_cli.text.words import Word

_MOST_TIMES = 6
_LONGEST = 600
_TELLING = frozenset(
    "tell ask email text remind let inform message call check confirm warn find 告诉 问 通知 跟".split()
)
_PAYING = frozenset("pay repay rent mortgage 付 支付 缴 缴费 还款 还 房租".split())
_BOOKING = frozenset("book reserve rebook".split())


class Dating(NamedTuple):
    timing: Timing | None
    cut: Sequence[TimeMention]  # the times that leave the title


def dating(passage: Passage, shared: Sequence[TimeMention], context: Context) -> Dating:
    own = [time for time in passage.times[:_MOST_TIMES] if time.role != Role.SUBJECT and not _is_told(passage, time)]
    text = _unspent(passage)
    found = None if any(time.repeat for time in own) else anchors.find(passage, text, context)
    if found and (counted := _counted(passage, own, found, context.now)):
        return counted
    timing, used = _stated(passage, own, shared, context.now)
    heeded = [*used, *(time for time in own if _completes(passage, time))]
    if not (timing and timing.impossible) and (span := leftovers.find(passage, text, own, heeded, timing or Timing())):
        return _undated(passage, own, Timing(unread=passage.source[slice(*span)].strip()), context.now)
    return Dating(timing, used)


def _unspent(passage: Passage) -> str:
    """Its opening, with blanks for the marks and for the words that were read as something else."""
    text = passage.source[passage.start : min(passage.end, passage.start + _LONGEST)]
    kept = [one if one.isspace() else " " for one in text]
    for word in passage.words[:_LONGEST]:
        place = slice(word.start - passage.start, word.end - passage.start)
        kept[place] = text[place]
    return "".join(kept)


def _undated(passage: Passage, own: Sequence[TimeMention], doubt: Timing, now: datetime) -> Dating:
    timing, used = _stated(passage, [time for time in own if time.role == Role.DURATION], (), now)
    return Dating(replace(doubt, minutes=timing.minutes if timing else None), used)


def _counted(passage: Passage, own: Sequence[TimeMention], found: anchors.Found, now: datetime) -> Dating | None:
    """None where the text's own date stands, as in "on Friday, after the review"."""
    assert now.tzinfo
    (first, last), offset, anchor = found.span, found.offset, found.anchors[0]
    rest = [time for time in own if time.span[1] <= first or last <= time.span[0]]
    hour = next((time for time in own if time.clock and (not time.end or time.minutes)), None)
    is_its_own = hour and isinstance(anchor.start, datetime) and hour.clock == anchor.start.time()
    if hour and not is_its_own and offset.minutes is None and (offset.has_amount or offset.side == "on"):
        offset = replace(offset, clock=hour.clock and hour.clock.replace(tzinfo=None), until=None)
        rest = [time for time in rest if time is not hour]
    else:
        hour = None
    timing, used = _stated(passage, rest, (), now)
    timing, dates = timing or Timing(), offset.dates(anchor.start, anchor.end, now.tzinfo)
    stated, counted = getattr(timing, offset.fields[0]), dates[offset.fields[0]]
    if stated and counted and (len(found.anchors) > 1 or day_of(stated) != day_of(counted) or _has_hour(rest)):
        return None
    if found.anchors[1:]:
        return None if timing.window_start else _undated(passage, rest, Timing(rivals=tuple(found.anchors)), now)
    if counted and day_of(counted) < now.date():  # it is too late for that, so the work is for today
        dates = dict.fromkeys(dates, now.date())
    offset = replace(offset, counted_from=anchor.start, event=anchor.event, apart=anchor.apart)
    words = [] if found.stays else [TimeMention(passage.source[first:last], found.span, Role.WINDOW)]
    is_tied = anchor.id or anchor.event or anchor.said_at is not None
    timing = replace(timing, **dates, anchor=anchor, offset=offset if is_tied else None)  # type: ignore[arg-type]
    return Dating(timing, [*used, *words, *([hour] if hour else [])])


def _has_hour(times: Sequence[TimeMention]) -> bool:
    return any(isinstance(time.start, datetime) and (not time.end or time.minutes) for time in times)


def _stated(passage: Passage, own: Sequence[TimeMention], shared: Sequence[TimeMention], now: datetime) -> Dating:
    # In "book a table for Saturday", the day is part of what is booked, and the booking is due by then.
    booked = [time for time in own if _is_booked(passage, time)]
    times = [*_inherited(shared, own), *(_as_deadline(time) if time in booked else time for time in own)]
    if not times:
        return Dating(None, ())
    timing = timing_of(times, now)
    used = [
        time for time in own if time in times and _is_used(time, times, timing, now) and not _completes(passage, time)
    ]
    if isinstance(timing.window_start, datetime) and any(time.open_ended for time in times):
        # With no end, "after 3pm" would be stored as the fixed time 3pm.
        timing = replace(timing, window_end=timing.window_end or timing.window_start.date())
    if timing.repeat and not timing.deadline and not isinstance(timing.window_start, datetime) and _is_owed(passage):
        if timing.repeat == Repeat("month", quota=2):  # a payment is not made on two days running
            halves = Repeat("month", month_days=(1, 15))
            day = next_day(halves, now.date())
            timing = replace(timing, repeat=halves, window_start=day, window_end=day)
        timing = replace(timing, deadline=timing.window_end)
    if not (timing.deadline or timing.repeat) and re.search(r"(?i)\b(?:by|before) then\b", passage.text[:_LONGEST]):
        timing = replace(timing, deadline=timing.window_start, window_start=None, window_end=None)
    return Dating(timing, used)


def _inherited(shared: Sequence[TimeMention], own: Sequence[TimeMention]) -> list[TimeMention]:
    dated = [time for time in own if time.role != Role.DURATION]
    if not dated:
        return list(shared)
    # "Tomorrow dentist at 3 and gym at 6": a lone clock time takes the shared day.
    return [_its_day(time) for time in shared] if all(time.clock for time in dated) else []


def _its_day(time: TimeMention) -> TimeMention:
    if isinstance(time.start, datetime) and not time.repeat:
        return replace(time, role=Role.WINDOW, start=time.start.date(), end=None)
    return time


def _is_owed(passage: Passage) -> bool:
    """A missed chore gives way to the next one. Missed rent is still owed, so its day is also a deadline."""
    return any(word.text in _PAYING for word in passage.content[:4])


def _as_deadline(time: TimeMention) -> TimeMention:
    return replace(time, role=Role.DEADLINE, due=time.start, minutes=None)


def _is_used(time: TimeMention, times: Sequence[TimeMention], timing: Timing, now: datetime) -> bool:
    if time.role == Role.IMPOSSIBLE:
        return False
    if len(times) == 1 or timing_of([other for other in times if other is not time], now) != timing:
        return True
    # It changes nothing because another says the same more exactly: "next week, on the 17th".
    result = timing.deadline if time.role == Role.DEADLINE else timing.window_start
    return bool(
        result
        and time.start
        and not time.clock
        and day_of(time.start) <= day_of(result) <= day_of(time.end or time.start)
    )


def _is_told(passage: Passage, time: TimeMention) -> bool:
    """In "tell Mom we arrive Friday", the day belongs to the message."""
    before = [word for word in passage.content[:30] if word.start < time.span[0]]
    pairs = enumerate(pairwise(before[:6]))
    opening = next((place for place, (verb, whom) in pairs if verb.text in _TELLING and _is_told_to(whom)), None)
    if opening is None or passage.source[slice(*time.span)].lower().startswith(("by ", "before ")) or "前" in time.text:
        return False
    message = before[opening + 2 :]
    clause = next((word for word in message if _opens_a_clause(word, message)), None)
    if clause is None:
        return bool(message) and "is due" in passage.source[max(time.span[0] - 3, 0) : time.span[0] + 6].lower()
    is_apart = any(sign in passage.source[clause.start : time.span[0]] for sign in ",.;，。")
    return not is_apart and not any(word.text in ("when", "once", "while") for word in message)


def _is_told_to(whom: Word) -> bool:
    return whom.text not in ("me", "us", "with")


def _opens_a_clause(word: Word, message: Sequence[Word]) -> bool:
    return (word.tag in ("subject", "be", "modal") and word.text != "it") or (
        word.text == "that" and word is message[0] and len(message) > 2
    )


def _is_booked(passage: Passage, time: TimeMention) -> bool:
    is_for = (
        passage.source[slice(*time.span)].lower().startswith("for ") and time.role == Role.WINDOW and not time.repeat
    )
    return is_for and any(word.text in _BOOKING for word in passage.content[:5]) and len(passage.content) > 1


def _completes(passage: Passage, time: TimeMention) -> bool:
    """Whether the sentence would be left hanging without it: "move the haircut to"."""
    before = passage.source[max(time.span[0] - 4, passage.start) : time.span[0]].lower()
    return before.endswith((" to ", "到")) and not passage.source[time.span[1] : passage.end].strip(" .!。了")
