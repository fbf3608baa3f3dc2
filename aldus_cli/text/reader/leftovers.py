"""Words of time, length or repetition that were not read, and that change what the rest means."""

import re
from collections.abc import Sequence
from datetime import datetime

from aldus_cli.model.times import TimeMention
from aldus_cli.text.dates import Timing
from aldus_cli.text.dates.timing import LastOfClause, Surplus
from aldus_cli.text.reader.passage import Passage

_MOST_TIMES = 12
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_SHORT_DAY = r"(?:mon|tues?|weds?|thu|thurs?|fri|sat|sun)"
_MONTH = r"(?:jan|feb|march|april|june|july|aug|sept?|oct|nov|dec)(?:r?uary|ust|ember|ober)?"
_UNIT = r"(?:hour|day|night|morning|evening|weekday|weekend|week|fortnight|month|quarter|term|year)"
_COUNT = r"(?:\d+|two|three|four|five|six|ten|few|couple of)"
_HAN_COUNT = r"[\d一两二三四五六七八九十半]{1,3}"
# They are times wherever they stand.
_PLAIN = re.compile(
    rf"""(?ix)
    \b(?:every|each)\ (?:other\ |single\ |{_COUNT}\ |\w+(?:st|nd|rd|th)\ )?(?:{_UNIT}|{_DAY}|{_SHORT_DAY})s?\b(?!['’])
    | \b(?:once|twice|{_COUNT}\ ?(?:times|x))\ (?:a|per)\ {_UNIT}\b
    | \b(?:next|all\ the|all|on|most)\ (?:{_COUNT}\ )?{_DAY}s\b
    | \b(?:by|due|before|until|till?|deadline(?:\ is)?)\ (?:the\ |day\ )?
        (?:\d\d?(?:st|nd|rd|th)\b(?!\ [a-z]{{5}})|{_DAY}\b(?!['’]))
    | \b(?:on|is|by)\ day\ \d\d?\b(?!\ of) | (?<![\d.])\b(?:1[3-9]|2\d|3[01])\.(?:0[1-9]|1[0-2])\.(?!\d)
    | \b(?:remind|ping|wake)\ me\ (?:at|in|on)\ (?:the\ )?\d+\w* | \ball\ (?:the\ )?days\b
    | \bat\ \d\d?(?:[:.h]\d\d|\ ?[ap]m)\b | \b(?:tomorrow|tmrw|tonight)\b(?!['’])
    | 每隔?(?:{_HAN_COUNT})?个?(?:天|周|星期|礼拜|月|季度|年|晚)(?![的报会])
    | {_HAN_COUNT}个?(?:天|周|星期|月)[^，。\d]{{0,3}}{_HAN_COUNT}[次回遍趟期]
    """
)
# Beside a repeat, these say when it starts, ends or pauses.
_OF_A_REPEAT = re.compile(
    rf"""(?ix)
    \b(?:except|excluding|apart\ from|but\ not|unless|skip(?:ping)?|starting|beginning|until|till|during
        |only\ (?:in|on|when)|(?:in\ )?term[ -]?time|next\ (?:one\ )?(?:is|due)|first\ one|alternat\w+
    )\b[^,.;]{{0,30}}
    | \bfor\ (?:the\ next\ )?{_COUNT}\ {_UNIT}s\b
    | 除了[^，。]{{1,12}} | [^，。]{{1,12}}(?:除外|为止|算起|不算|暂停) | 直到[^，。]{{1,12}} | [单双]周
    """
)
# Beside a date, these may be its hour, or take it back.
_OF_A_DATE = re.compile(
    rf"""(?ix)
    \bday\ \d\d?(?=\ ·) | \b(?:[01]?\d|2[0-3])(?::[0-5]\d|h[0-5]\d)(?=\s*(?:[,.;]|$))
    | \b(?:no,?\ (?:sorry|wait)|sorry,?\ i\ mean|make\ that|or\ rather|scratch\ that)\b[^,.;]{{0,30}}
    | \b\d\d?(?::\d\d)?\ ?[ap]m\b(?!\ \w) | \b{_MONTH}\ \d\d?\b(?!\ \w) | 不对[，,][^，。]{{1,12}}
    """
)
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|《[^》]*》|「[^」]*」|`[^`]*`')


def find(
    passage: Passage, text: str, own: Sequence[TimeMention], used: Sequence[TimeMention], timing: Timing
) -> tuple[int, int] | None:
    """Where the first are. `own` are the times that could date the work, and `used` those of them that do."""
    is_dated = timing.deadline or timing.window_start
    unused = [time for time in passage.times[:_MOST_TIMES] if time.start and time not in used]
    is_one_job = not any(isinstance(time, LastOfClause) for time in own)
    for time in unused if is_dated and is_one_job else ():
        if (time in own or isinstance(time, Surplus)) and _conflicts(passage, time, timing):
            return time.span
    # A time that was read and put aside, as in "the March invoice", is not left over.
    rest = list(text)
    for start, end in (one.span for one in passage.times):
        covered = slice(max(0, start - passage.start), max(0, end - passage.start))
        rest[covered] = "·" * len(rest[covered])
    text = _QUOTED.sub(lambda quoted: "·" * len(quoted[0]), "".join(rest))
    for pattern, applies in ((_PLAIN, True), (_OF_A_REPEAT, timing.repeat), (_OF_A_DATE, is_dated)):
        if applies and (found := pattern.search(text)):
            return passage.start + found.start(), passage.start + found.end()
    return None


def _conflicts(passage: Passage, time: TimeMention, timing: Timing) -> bool:
    """A second time that closes its clause has nothing else to belong to."""
    if passage.source[slice(*time.span)].lower().startswith("for "):
        return False  # it says what the work is for
    following = passage.source[time.span[1] : min(passage.end, time.span[1] + 2)].strip()
    before = passage.source[max(passage.start, time.span[0] - 5) : time.span[0]]
    # "Tuesday at 3 and Thursday at 4" becomes two records.
    is_listed = re.search(r"(?i)(?:\band|[&和、及])\s*$", before) or (
        "," in before and isinstance(time.start, datetime)
    )
    return not following[:1].isalnum() and not (is_listed and timing.window_start and not timing.repeat)
