"""The days or hours that a statement of time away takes, and the zone of a trip."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from aldus_cli.model.times import Role, TimeMention, When, day_of
from aldus_cli.text.dates import Timing, read_when, timing_of
from aldus_cli.text.reader import titles
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Context, Span
from aldus_cli.text.words import has_han

_DAY = timedelta(days=1)
_LONGEST, _MOST_DAYS = 400, 731
# A number that is a day or an hour by its form, or is listed with a time that was read.
_LEFT_OVER = (
    r"(?i)\b\d\d?(?:st|nd|rd|th|h\d\d|:\d\d| ?[ap]m)\b(?! (?:birthday|anniversary|floor|time|day))|\d\d?[号日点]"
    r"|(?<![\d.度])\d\d? ?(?:and|n|to|[&+、,到至-])? ?·|· ?(?:and|n|to|[&+、到至-])? ?\d\d?\b(?![.\d]| ?(?:days?"
    r"|weeks?))"
    r"|\b\d\d?[./]\d\d?-\d|\b\d{1,2} to \d{1,2} [a-z]{3}"
)
_JOURNEY = r"(?i)\b(?:flight|fly(?:ing)?|train|ferry|coach) (?:out )?to\b|航班|飞|高铁|火车"
_EXCEPT = r"(?i)(?:\b(?:except(?: for)?|apart from|but not|other than)|除了)\s*$"
_DAWN, _NOON, _DUSK = time(6), time(12), time(23, 59)
_UNTIL = r"(?i)\b(?:until|till?|thru|through|up to)\b|到(?=.)|为止"
_BACK = r"(?i)\b(?:back|return(?:ing|s)?)(?: (?:in|at work|at my desk|in the office|home))?\W*$"
_BACK_IN_CHINESE = r"\s*[才再]?(?:回来|回(?!老家|家|国)|返[回岗程]|复工|销假|恢复|上班)"
# Which side of a lone clock time the user is away on.
_LEAVING = (
    r"(?i)\b(?:leav|finish|stop|knock|clock|pack|head|duck|sign(?:ing)? off|log(?:ging)? off|done|out\b|off\b|gone|away"
    r"|after|onwards?|early)|走|撤|下班|收工|溜|[以之]?后|起|早退"
)
_ARRIVING = (
    r"(?i)\b(?:until|till?|before|late|(?:be|get|getting|come|coming|only|back|i['’]?m) (?:in|online|back)|start\w*"
    r"|arriv\w+)\b"
    r"|^in (?:at|by|around)|才|点半?上班|晚到|迟到|晚点|到岗|到公司|开工|再[去来到]|[以之]前|点半?前"
)
_HOUR = (
    r"(?i)\b(?:from|at|until|till?|after|by|before|about|around) (\d\d?(?:[:.]\d\d)?)\b(?! ?(?:%|days?|weeks?))"
    r"|\b(\d\d?) onwards?"
)
_DAYS = (
    r"(?i)\b(?:the )?(\d\d?(?:st|nd|rd|th))(?: ?(?:-|–|to) ?(\d\d?(?:st|nd|rd|th)))?\b(?! (?:birthday|floor|time|day))"
)
_HOURS = r"(?<![\w.:-])(1?\d) ?[-–] ?(1?\d)(?![\w.:-]| days| weeks)"
_COUNTS = dict(zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True))
_COUNTS |= dict(zip("一二三四五六七八九十", range(1, 11), strict=True)) | {"a": 1, "the": 1, "两": 2, "a couple of": 2}
_LENGTH = (
    rf"(?i)(?:\bfor )?(?:(?<![a-z\d])(\d\d?|{'|'.join(_COUNTS)})) ?(days?\b|weeks?\b|fortnight|天|周|个?星期|个?礼拜)"
)
_CLAUSES = r"[,;，；。]|[.:](?= )| [-–—] | so | because | as (?=I)"
_ABSENT = (
    r"(?i)\b(?:off|out|away|leave|leaving|back|holiday|vacation|pto|ooo|sick|unavailable|not?|won['’]?t|can['’]?t)\b"
    r"|假|休|不[在上来去]|出差|停工|回来"
)
_SPEAKING = (
    r"(?i)^(?:(?:i['’]?m|i am|we['’]re|we are|be) (?:going to be )?|我们?)|,? (?:from now on|from here on)|以后|"
    r"(?:从今)?往后"
)
_ONLY_ABSENT = (
    r"(?i)\b(?:i|im|m|am|ll|t|be|will|won|wont|not|no|don|dont|can|cant|taking|take|have|need|to|must|gotta|off|out"
    r"|back|away|in|at"
    r"|the|a|as|on|my|desk|work|working|going|doing|anything|nothing|keep|free|clear|block|blocked|it|that|those|them"
    r"|days"
    r"|then|entirely|writing|arrive|start|starting|available|and|any|more|is|are|now|mine|getting|done|half|except|for"
    r"|apart|from|but)\b"
    r"|\W|[我就得要都才能再了]|不[在上来去]班?|不工作|不干活|别给?我?排\w*|回来|上班|除了|开工|[走撤溜]"
)
_TODAY = (
    r"(?i)\b(?:sick|ill|unwell|migraine|fever\w*|flu|covid|(?:the|a|half) day(?! \d)|early|late|not (?:going"
    r"|coming) in)\b|病"
    r"|烧|请假|休息|早退|晚到"
)
_PLACE = r"\b(?:[Ii]n|[Tt]o) ([A-Z][a-z]+(?: [A-Z][a-z]+)?|[a-z]{4,}(?: york| angeles| kong)?)\b(?!['’])"
_AREAS = ("Europe", "America", "Asia", "Australia", "Africa")
# Places that the time zone database does not name.
_ZONES = {
    place: zone
    for zone, places in {
        "America/Los_Angeles": "San Francisco|Seattle|California|Las Vegas|旧金山|洛杉矶|西雅图|硅谷",
        "America/New_York": "Boston|Washington|Miami|Atlanta|纽约|波士顿",
        "America/Chicago": "Austin|Dallas|Houston|芝加哥",
        "Asia/Tokyo": "Japan|Osaka|Kyoto|日本|东京|大阪",
        "Asia/Shanghai": "China|Beijing|Shenzhen|北京|上海|深圳",
        "Asia/Kolkata": "India|Delhi|Mumbai|Bangalore|印度",
        "Europe/London": "Edinburgh|Manchester|伦敦|英国",
        "Europe/Berlin": "Germany|Munich|Hamburg|柏林|德国",
        "Europe/Paris": "France|巴黎|法国",
        "Asia/Seoul": "首尔|韩国",
        "Asia/Bangkok": "Thailand|曼谷|泰国",
        "Australia/Sydney": "悉尼",
        "Pacific/Auckland": "Auckland|New Zealand|新西兰",
        "Pacific/Honolulu": "Hawaii|Honolulu|夏威夷",
    }.items()
    for place in places.split("|")
}


class Absence(NamedTuple):
    timings: list[Timing]  # several for "Monday and Thursday", and none if it names no time
    cut: list[Span]


def absence(passage: Passage, shared: Sequence[TimeMention], context: Context) -> Absence:
    """A day or an hour that is left over is asked about, since the user would be planned for while away."""
    timings, cut = _read(passage, shared, context)
    rest = _blanked(passage, [*cut, *(one.span for one in passage.times)])
    if unread := re.search(_LEFT_OVER, rest):
        timings[:1] = [replace(timings[0] if timings else Timing(), unread=unread[0].strip("· "))]
    return Absence(timings, cut)


def _read(passage: Passage, shared: Sequence[TimeMention], context: Context) -> Absence:
    times = _of_the_absence(passage) or list(shared)
    text, today = _blanked(passage, [one.span for one in passage.times]), context.now.date()
    cut = [one.span for one in times if one in passage.times]
    if not any(not one.clock for one in times) and (days := _bare_days(text, passage.start, context)):
        cut.append(days.span)
        times.append(days)
    if (hour := _bare_hour(text, passage.start, times, context)) is not None:
        cut.append(hour.span)
        times.append(hour)
    spared = [one for one in times if re.search(_EXCEPT, passage.source[passage.start : one.span[0]][-30:])]
    if spared and len(spared) < len(times):
        others = replace(passage, times=tuple(one for one in passage.times if one not in spared))
        taken = _read(others, shared, context).timings
        return Absence([piece for one in taken for piece in _around(one, spared)], cut)
    minutes = next((one.minutes for one in passage.times if one.role == Role.DURATION), None)
    ends = [one for one in times if _is_last_day(passage, one) and not any(other.repeat for other in times)]
    starts = [_as_window(one) for one in times if one not in ends]
    if ends:
        first = timing_of(starts, context.now).window_start or today
        return Absence([Timing(None, first, _last_day(passage, ends[-1], day_of(first)))], cut)
    if not starts:
        if not re.search(_TODAY, text) and not re.search(_LENGTH, text):
            return Absence([], [])
        starts = [TimeMention("", (passage.start, passage.start), Role.WINDOW, today)]
    timings = [timing_of(group, context.now) for group in _apart(starts)]
    shaped = [_shaped(one, passage, text, minutes, context) for one in timings if one.window_start]
    return Absence(shaped, cut)


def _around(timing: Timing, spared: Sequence[TimeMention]) -> list[Timing]:
    """The stretches that are left of it, without those days."""
    first, last = timing.window_start, timing.window_end
    if not (first and last) or isinstance(first, datetime) or timing.repeat:
        return [timing]

    def is_spared(day: date) -> bool:
        ranges = ((one, day_of(one.start), day_of(one.end or one.start)) for one in spared if one.start)
        return any(a <= day <= b or (one.weekday_only and day.weekday() == a.weekday()) for one, a, b in ranges)

    days = (first + count * _DAY for count in range(min((day_of(last) - first).days + 1, _MOST_DAYS)))
    runs = (list(run) for is_out, run in groupby(days, is_spared) if not is_out)
    return [replace(timing, window_start=run[0], window_end=run[-1]) for run in runs]


def _bare_days(text: str, offset: int, context: Context) -> TimeMention | None:
    """Here "14th" and "25th-27th" can only be days."""
    if not (found := re.search(_DAYS, text)):
        return None
    days = read_when(f"the {found[1]}" + (f" to the {found[2]}" if found[2] else ""), context.now, context.conventions)
    return days and replace(days, span=(offset + found.start(), offset + found.end()))


def _bare_hour(text: str, offset: int, times: Sequence[TimeMention], context: Context) -> TimeMention | None:
    """Here "from 2" and "9-12" can only be hours."""
    found = None
    if not any(isinstance(one.start, datetime) and not one.end for one in times) and (found := re.search(_HOUR, text)):
        phrase = f"at {found[1] or found[2]}"
    elif times and not any(isinstance(one.start, datetime) for one in times) and (found := re.search(_HOURS, text)):
        phrase = f"{found[1]}:00 to {found[2]}:00"
    hour = read_when(phrase, context.now, context.conventions) if found else None
    return replace(hour, span=(offset + found.start(), offset + found.end())) if found and hour and hour.clock else None


def _of_the_absence(passage: Passage) -> list[TimeMention]:
    """Not the times of its reason, as in "off Thursday because I work Saturday" and "off Monday for Easter"."""
    times = [one for one in passage.times[:8] if one.start and one.role != Role.IMPOSSIBLE]
    dates = [one for one in times if not _is_a_feast(passage, one)]
    times = dates if any(not one.clock for one in dates) else times
    text = passage.text[:_LONGEST]
    edges = [0, *(stop.start() for stop in re.finditer(_CLAUSES, text)), len(text)]
    clauses = [passage.between(passage.start + start, passage.start + end) for start, end in pairwise(edges)]
    told = [one for clause in clauses if re.search(_ABSENT, clause.text) for one in clause.times if one in times]
    told += [
        one for one in times if told and one not in told and re.search(_EXCEPT, passage.source[: one.span[0]][-30:])
    ]
    if not any(not one.clock for one in told) or all(_is_last_day(passage, one) for one in told):
        return times
    return [one for one in times if one in told or (one.clock and one.span > told[0].span)]


def _is_a_feast(passage: Passage, one: TimeMention) -> bool:
    if re.search(r"[\d一二三四五六七八九十]", one.text) or one.weekday_only or one.repeat:
        return False
    opening = passage.source[max(one.span[0] - 6, passage.start) : one.span[1]]
    return bool(re.search(r"\b(?:for|since) (?!the |next |this |a )|节|国庆|过年|元旦|清明|端午|中秋", opening))


def title(passage: Passage, cut: Sequence[Span]) -> str:
    """Its place, reason or sort of leave. A clause that only says that the user is away is left out."""
    text = titles.title(passage, cut)
    pieces = re.split(f"({_CLAUSES})", re.sub(_SPEAKING, "", text[:_LONGEST]))
    kept = [
        (stop, said)
        for stop, said in zip(["", *pieces[1::2]], pieces[::2], strict=True)
        if re.sub(_ONLY_ABSENT, "", said)
    ]
    joined = "".join(stop + said for stop, said in kept).removeprefix(kept[0][0] if kept else "") + text[_LONGEST:]
    return joined.strip(" ,.，。").removeprefix("of ").removesuffix("到") or (
        "不在" if has_han(passage.text) else "Away"
    )


def _blanked(passage: Passage, spans: Sequence[Span]) -> str:
    text = list(passage.text[:_LONGEST])
    for start, end in spans:
        for at in range(max(start - passage.start, 0), min(end - passage.start, len(text))):
            text[at] = "·"
    return "".join(text)


def _as_window(one: TimeMention) -> TimeMention:
    return replace(one, role=Role.WINDOW, due=None, opens=one.opens if not isinstance(one.start, datetime) else None)


def _is_back(passage: Passage, one: TimeMention) -> bool:
    before, after = passage.source[passage.start : one.span[0]], passage.source[one.span[1] : passage.end]
    return bool(re.search(_BACK, before[-40:]) or re.match(_BACK_IN_CHINESE, after))


def way_back(appointment: Passage) -> Span | None:
    """Where a journey says "back on the 23rd", so that the user is away until then."""
    if len(appointment.times) < 2 or not re.search(_JOURNEY, appointment.text[:_LONGEST]):
        return None
    last = appointment.times[-1]
    if not (last.start and _is_back(appointment, last) and _is_last_day(appointment, last)):
        return None
    before = re.search(_BACK, appointment.source[appointment.start : last.span[0]])
    after = re.match(_BACK_IN_CHINESE, appointment.source[last.span[1] : appointment.end])
    return appointment.start + before.start() if before else last.span[0], last.span[1] + (after.end() if after else 0)


def _is_last_day(passage: Passage, one: TimeMention) -> bool:
    if isinstance(one.start, datetime) and not one.end:
        return False
    said = passage.source[max(one.span[0] - 1, passage.start) : one.span[1]].strip()
    return _is_back(passage, one) or bool(re.match(_UNTIL, said))


def _last_day(passage: Passage, one: TimeMention, first: date) -> date:
    assert one.start
    last = day_of(one.start) - _DAY if _is_back(passage, one) else day_of(one.end or one.start)
    while last < first and one.weekday_only:
        last += 7 * _DAY
    return max(last, first)


def _apart(times: Sequence[TimeMention]) -> list[list[TimeMention]]:
    """Days that are named one by one each make a stretch. What only narrows another down does not."""
    days = [one for one in times if not one.clock]
    clocks = [one for one in times if one.clock]
    if len(days) < 2 or any(one.repeat for one in days):
        return [list(times)]
    spans = [(day_of(one.start), day_of(one.end or one.start)) for one in days if one.start]
    are_alike = len({one.weekday_only for one in days}) == 1 or not any(one.end for one in days)
    if are_alike and not any(a is not b and a[0] <= b[0] <= a[1] for a in spans for b in spans):
        return [[one, *clocks] for one in days]
    # "Half day Friday, off from 1 on Friday"
    return [[one for one in days if isinstance(one.start, datetime) and not one.end][:1] or list(times)]


def _shaped(timing: Timing, passage: Passage, text: str, minutes: int | None, context: Context) -> Timing:
    start, end = timing.window_start, timing.window_end
    assert start
    if isinstance(start, datetime):
        if isinstance(end, datetime):
            return _hours(timing, start, end)
        if minutes:
            return _hours(timing, start, start + timedelta(minutes=minutes))
        if _is_arrival(passage.text[:_LONGEST]):
            return _hours(timing, _at(start, _DAWN if start.time() > _DAWN else time.min, context), start)
        return _hours(timing, start, _at(start, _DUSK, context))
    if end in (None, start) and re.search(
        r"(?i)\bhalf[- ](?:a )?day|\b(?:leav\w+|finish\w*|home|off|out) early\b|半天|早退|早点?走|提前.{0,5}(?:下班"
        r"|走)",
        text,
    ):
        return _hours(
            timing,
            _at(start, time(13 if re.search("(?i)half|半天", text) else 16), context),
            _at(start, _DUSK, context),
        )
    if end in (None, start) and re.search(r"(?i)\blate\b|晚到|迟到|晚点", text):
        return _hours(timing, _at(start, _DAWN, context), _at(start, time(11), context))
    if end in (None, start) and not timing.repeat and (length := re.search(_LENGTH, text)):
        count = int(length[1]) if length[1].isdecimal() else _COUNTS[length[1].lower()]
        unit = 1 if length[2][0] in "dD天" else 14 if length[2][0] in "fF" else 7
        end = start + (max(count, 1) * unit - 1) * _DAY
    return replace(timing, deadline=None, window_end=end or start, minutes=None)


def _is_arrival(text: str) -> bool:
    """The cue that stands nearer the end decides: "off until 11", "starting next week I leave at 3"."""
    arriving, leaving = ([found.start() for found in re.finditer(cues, text)] for cues in (_ARRIVING, _LEAVING))
    return bool(arriving) and (
        bool(re.search(r"(?i)\b(?:until|till?|before) (?:\d|noon|mid|lunch|ten|eleven)|才", text))
        or max(arriving) >= max(leaving, default=0)
    )


def _at(day: When, clock: time, context: Context) -> datetime:
    return datetime.combine(day_of(day), clock, context.now.tzinfo)


def _hours(timing: Timing, start: datetime, end: datetime) -> Timing:
    repeat = timing.repeat and replace(timing.repeat, at=start.time(), ends=None)
    if end.time() == _DUSK and not repeat:
        return replace(timing, deadline=None, window_start=start, window_end=end.date(), minutes=None)
    minutes = (end - start) // timedelta(minutes=1)
    return replace(timing, deadline=None, window_start=start, window_end=end, minutes=minutes, repeat=repeat)


def zone_of(text: str, when: When, context: Context) -> str | None:
    """Of the place that a trip goes to, if its clocks differ from the user's."""
    places = [found.title() for found in re.findall(_PLACE, text[:_LONGEST])[:3]]
    listed = [zone for place, zone in _ZONES.items() if place in places or (not place.isascii() and place in text)]
    noon = _at(when, _NOON, context)
    for name in (*listed, *(f"{area}/{place.replace(' ', '_')}" for place in places for area in _AREAS)):
        with suppress(ZoneInfoNotFoundError):
            return name if noon.astimezone(ZoneInfo(name)).utcoffset() != noon.utcoffset() else None
    return None
