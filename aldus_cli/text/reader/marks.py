"""What a user types to overrule the reader: a prefix for the type, +project, #tag, or an attribute such as due:3d."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from aldus_cli.model.records import RecordType
from aldus_cli.model.recurrence import next_day
from aldus_cli.model.times import Repeat, Role, TimeMention, When, day_of
from aldus_cli.text.dates import Timing, find_times, read_repeat, read_when
from aldus_cli.text.dates.meaning import days
from aldus_cli.text.reading import Context, Part

_PREFIXES = {
    RecordType.COMMITMENT: "todo|to do|to-do|todos|task|tasks|action|reminder|commitment|待办|任务|提醒|待辦",
    RecordType.THOUGHT: "note|notes|thought|idea|ideas|insight|observation|research|笔记|想法|备注|随想|灵感|筆記",
    RecordType.DECISION: "decided|decision|decisions|决定|决策|決定",
    RecordType.MEMORY: "remember|memory|rule|fact|preference|记住|记忆|规则|偏好|記住",
}
_TYPES = {word: kind for kind, names in _PREFIXES.items() for word in names.split("|")}
_PREFIX = re.compile(r"\s{0,80}([^\W\d][\w -]{1,11}?) ?[:：](?![:/])\s*")
# Taskwarrior's project:name and priority:H are marks too.
_MARK = re.compile(
    r"(?<![!-')-~])([+#]|pro(?:ject)?:|pri(?:ority)?:(?=[HMLhml]\b))"
    r"((?<!#)[^\W\d_][\w-]{0,99}(?:\.[\w-]{1,40}){1,4}|[^\W\d_][\w-]{0,99})(?![\w#+/@=-]|\.\w)"
)
_COLOUR = re.compile(r"(?=.*\d)[0-9a-f]{3,8}|([a-f])\1{2,5}", re.IGNORECASE)
# After one of these, a mark is also a word of the sentence: "post it in #general".
_GOVERNS = re.compile(r"(?:\b(?:in|on|to|for|the|about|of|from|with|a|an|into) |[在到给] ?)$", re.IGNORECASE)

_ATTRIBUTE = re.compile(
    r"(?<!\S)(due|wait|sched(?:uled?)?|recur|until|dep(?:ends?)?):([^\s/]\S{0,59}?)(?=[.,;!?)]?(?:\s|$))", re.IGNORECASE
)
_KEYS = {"due": "due", "wai": "wait", "sch": "scheduled", "rec": "recur", "unt": "until", "dep": "depends"}
_UNITS = {
    name: unit
    for unit, names in {
        "minute": "min mins minute minutes",
        "hour": "h hr hrs hour hours",
        "day": "d day days",
        "week": "w wk wks week weeks",
        "month": "m mo mos mth mths month months",
        "quarter": "q qtr qtrs quarter quarters",
        "year": "y yr yrs year years",
    }.items()
    for name in names.split()
}
_PERIODS = {"w": "week", "ww": "week", "m": "month", "q": "quarter", "y": "year"}
_DAYS = {"sod": "tomorrow", "sond": "tomorrow", "eond": "tomorrow", "eocd": "today", "eod": "today"}
_REPEATS = {"biweekly": "2w", "fortnight": "2w", "bimonthly": "2mo", "semiannual": "6mo", "annual": "1y"}


class Mark(NamedTuple):
    sign: str
    name: str
    start: int
    end: int
    in_sentence: bool
    time: TimeMention | None = None

    @property
    def is_attribute(self) -> bool:
        """Such as due:friday, whose sign is its key."""
        return len(self.sign) > 1


class Prefix(NamedTuple):
    type: RecordType
    word: str
    end: int


def find_prefix(text: str, start: int = 0) -> Prefix | None:
    found = _PREFIX.match(text, start)
    if found and (word := found[1].lower()) in _TYPES:
        return Prefix(_TYPES[word], word, found.end())
    return None


def find_marks(text: str, start: int, end: int) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    matches = list(_MARK.finditer(text, start, end))
    # Whoever names the project as Taskwarrior does also means its tags by a plus.
    signs = {"pro": "+", "pri": "!", "+": "#" if any(found[1].startswith("pro") for found in matches) else "+"}
    for found in matches:
        sign = signs.get(found[1][:3], found[1])
        before = text[max(found.start() - 7, 0) : found.start()]
        # Between two Chinese words, a plus is more often "and".
        if not (sign == "#" and _COLOUR.fullmatch(found[2])) and not (
            found[1] == "+" and before[-1:].isalpha() and found.end() < end
        ):
            # A record has one project, so a second one straight after stays in its words.
            is_extra = sign == "+" and any(mark.sign == "+" and found.start() - mark.end < 3 for mark in marks[-2:])
            marks.append(Mark(sign, found[2], *found.span(), is_extra or bool(_GOVERNS.search(before))))
    return tuple(marks)


def find_attributes(text: str, start: int, end: int, context: Context) -> list[Mark]:
    """One that is not read is a mark too, which stays in the sentence so that the receipt can say so."""
    found = list(_ATTRIBUTE.finditer(text, start, end))
    repeats = any(_key(one) == "recur" and _repeat(one[2], context) for one in found)
    due = next((_when(one[2], context, None) for one in found if _key(one) == "due"), None)
    marks: list[Mark] = []
    for one in found[:20]:
        key, value = _key(one), one[2]
        if key == "due" and _goes_on(text[one.start() : min(end, one.end() + 60)], len(one[0]), context):
            continue
        time = None if key == "depends" or (key == "until" and not repeats) else _time(key, one, due, context)
        is_read = time is not None or (key == "depends" and re.fullmatch(r"\d{1,9}(?:,\d{1,9})*", value, re.ASCII))
        marks.append(Mark(key if is_read else "unread", value, *one.span(), not is_read, time))
    return marks


def _key(found: re.Match[str]) -> str:
    return _KEYS[found[1][:3].casefold()]


def _goes_on(text: str, length: int, context: Context) -> bool:
    """ "due:next friday" and "due:fri 3pm" are the grammar's."""
    times = find_times(text, context.now, context.conventions) if text[length:].strip() else []
    return any(time.span[0] == 0 and time.span[1] > length + 1 and time.role == Role.DEADLINE for time in times)


def _time(key: str, found: re.Match[str], due: TimeMention | None, context: Context) -> TimeMention | None:
    time = _repeat(found[2], context) if key == "recur" else _when(found[2], context, due, is_due=key == "due")
    return time and replace(time, text=found[2], span=found.span(), role=Role.DEADLINE if key == "due" else Role.WINDOW)


def _repeat(value: str, context: Context) -> TimeMention | None:
    value = _REPEATS.get(value.lower(), value)
    count, unit = _length(value) or (0, "")
    if unit in ("minute", "hour"):
        return None
    return read_repeat(f"every {count} {unit}s" if unit else value, context.now, context.conventions)


def _length(value: str) -> tuple[int, str] | None:
    found = re.fullmatch(r"p?([0-9]{1,4})([a-z]+)", value.lower())
    return (int(found[1]), _UNITS[found[2]]) if found and found[2] in _UNITS else None


def _when(value: str, context: Context, due: TimeMention | None, *, is_due: bool = True) -> TimeMention | None:
    """A date, a name such as eom, a length from now, or a sum of them: "eom-2d", "due-1w"."""
    value = value.lower()
    if (length := _length(value)) is not None:
        return _shifted(context.now, *length)
    at = max(value.rfind("+"), value.rfind("-"))
    if at >= 0 and (length := _length(value[at + 1 :])):
        name = value[:at]
        origin = due if name == "due" else None if name in ("", "now") else _named(name, context, is_due=is_due)
        start = context.now if name in ("", "now") else origin.start if origin else None
        if start is None:
            return None
        keeps_clock = name not in ("", "now")
        return _shifted(start, length[0] * (-1 if value[at] == "-" else 1), length[1], keeps_clock=keeps_clock)
    return due if value == "due" else _named(value, context, is_due=is_due)


def _shifted(start: When, count: int, unit: str, *, keeps_clock: bool = False) -> TimeMention | None:
    try:
        if unit in ("minute", "hour"):
            if not isinstance(start, datetime):
                return None
            stamp = start.replace(second=0, microsecond=0).timestamp() + count * (60 if unit == "minute" else 3600)
            return _at(datetime.fromtimestamp(stamp, start.tzinfo))
        day = days.add_units(day_of(start), unit, count)
    except (ValueError, OverflowError):  # beyond the calendar's years
        return None
    return _at(datetime.combine(day, start.timetz()) if keeps_clock and isinstance(start, datetime) else day)


def _at(when: When) -> TimeMention:
    return TimeMention("", (0, 0), Role.WINDOW, when)


def _named(value: str, context: Context, *, is_due: bool) -> TimeMention | None:
    """The start of a period is the coming one, since a date that has gone is of no use to new work."""
    found = re.fullmatch(r"([se])o([cn]?)(ww|[wmqy])", value)
    if found and found[1] == "s":
        period = read_when(f"next {_PERIODS[found[3]]}", context.now, context.conventions)
        return _at(period.start) if period and period.start else None
    if found:
        value = f"end of {'next' if found[2] == 'n' else 'this'} {_PERIODS[found[3]]}"
    value = _DAYS.get(value, value)
    # Said on a Friday, "by Friday" is today.
    time = read_when(f"by {value}", context.now, context.conventions) if is_due and value.isalpha() else None
    time = time or read_when(value, context.now, context.conventions)
    return time if time and time.start else None


def with_attributes(part: Part, marks: Sequence[Mark], context: Context) -> Part:
    """`part` is a commitment."""
    times = {mark.sign: mark.time for mark in reversed(marks) if mark.time and mark.time.start}
    timing = part.timing or Timing()
    if due := times.get("due"):
        timing = replace(timing, deadline=due.end or due.start, day_in_doubt=timing.day_in_doubt or due.day_in_doubt)
    if scheduled := times.get("scheduled"):
        timing = replace(timing, window_start=scheduled.start, window_end=scheduled.end)
    if recur := times.get("recur"):
        timing = _repeating(timing, recur, times.get("until"))
    wakes = day_of(wait.start) if (wait := times.get("wait")) and wait.start else date.min
    return part._replace(
        timing=None if timing == Timing() else timing,
        snoozed_until=wakes if wakes > context.now.date() else None,
        depends=tuple(int(id) for mark in marks if mark.sign == "depends" for id in mark.name.split(",")),
        unread=tuple((mark.start, mark.end) for mark in marks if mark.sign == "unread"),
    )


def _repeating(timing: Timing, recur: TimeMention, until: TimeMention | None) -> Timing:
    """As in Taskwarrior, the series counts from the first date."""
    rule: Repeat = recur.repeat or Repeat("day")
    last = until and (until.end or until.start)
    rule = replace(rule, until=day_of(last)) if last else rule
    first = timing.window_start or timing.deadline
    if first is None:
        return replace(timing, repeat=rule, window_start=recur.start, window_end=recur.start)
    day = day_of(first)
    if rule.unit == "month" and not (rule.weekdays or rule.month_days) and (day + timedelta(days=1)).day == 1:
        rule = replace(rule, month_days=(-1,))
    rule = replace(rule, start=day, at=first.time() if isinstance(first, datetime) else None)
    return replace(timing, repeat=rule if next_day(rule, day) else replace(rule, until=day))
