"""Where a statement moves work to, and whether that is its deadline, its window or the day to follow up."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from aldus_cli.model import repeat_words
from aldus_cli.model.operations import Call
from aldus_cli.model.records import OCCASIONS, CommitmentKind
from aldus_cli.model.times import Role, TimeMention, When, day_of
from aldus_cli.text.dates import read_when
from aldus_cli.text.dates.values import Length
from aldus_cli.text.reader import amounts
from aldus_cli.text.reader.amounts import after, before
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Context, Open
from aldus_cli.text.sameness import is_a_wait
from aldus_cli.text.words import is_han, words

_WEEK = timedelta(days=7)
_DUE = r"\b(?:due|deadline|closing date|cut-?off)\b|ddl|deadline|at the latest|最晚|最迟|截止|截稿|期限|交期"
# Of work that has a deadline, these speak of that and not of when to do it.
_WANTED = (
    r"\b(?:by|wants?|wanted|needs? (?!to)|needed|expects?|exten[ds]\w*|pulled|closes?|submi\w+|hand(?:ed)? in"
    r"|(?:moved|brought) .*(?:up|forward|fwd)|preponed|(?:be|go) in|given? (?:me|us)|gave (?:me|us))\b"
    r"|就[要得]|[要得]?交|之?前[就要给]|宽限|放宽|提前到.{1,8}$|提前了|要求|催"
)
_OWN_WORK = "写|做|办|订|编|整理|准备|完成|提交|修改|更新|处理|安排|起草"
_OWN_DOING = r"\b(?:i['’]?ll|i will|i shall|doing|work(?:ing)? on|start(?:ing)?|tackle)\b|再[写做弄搞看]|开始"
_LATER = (
    r"\b(?:back|later|out|push\w*|postpon\w+|delay\w*|defer\w*|slip\w*|exten[ds]\w*|extra|more|another|late|bump\w*)\b"
    r"|[推延拖]|往后|向后|后移|宽限|放宽|晚|多给|迟"
)
_EARLIER = (
    r"\b(?:forward|fwd|earlier|early|sooner|up(?! ?to)|pull\w*|prepon\w+|advanced?)\b|提前|提早|往前|前移|早(?![上晨])"
)
_TOWARDS = r"(?:\b(?:to|for|until|till?|now|says?|saying|it)|->|→|[到至改成为在去]) ?(?:the |on |at )?$"
_LEADS = r"(?i)(?:to|until|till?|due|by)\b|到|至"
_FOR_GOOD = r"\b(?:from now on|going forward|permanently|for good|in future|every week)\b|以后|今后|往后都"
_BARE = (
    r"(?i)\b\d\d?(?:st|nd|rd|th)\b(?! (?:draft|floor|time|round|edition|year|attempt))|(?<![\d./])\d\d?/\d\d?(?![\d/])"
)


class Destination(NamedTuple):
    start: When
    end: When | None
    due: When  # as a deadline
    day_in_doubt: bool = False

    @property
    def written(self) -> str:
        return "..".join(when.isoformat() for when in dict.fromkeys((self.start, self.end or self.start)))


def of_one(passage: Passage, work: Open, context: Context) -> tuple[tuple[Call, ...], bool]:
    """The calls, and whether the day is in doubt. There are none if the statement does not say where to."""
    text, ids = passage.text.lower(), [work.id]
    if work.rule and (rule := next((time.repeat for time in passage.times if time.repeat), None)):
        repeat = repeat_words.describe(replace(rule, at=rule.at or work.rule.at), "en")
        return (Call("records.edit", {"ids": ids, "repeat": repeat}),), False
    is_due = work.kind not in OCCASIONS and _is_of_the_deadline(text, work)
    is_awaited = work.kind == CommitmentKind.WAIT and not re.search(_DUE, text)
    own = work.deadline if is_due or not work.start else work.start
    if (to := destination(passage, own or (work.follow_up if _shift(passage) else None), work.title, context)) is None:
        return (), False
    series = {"series": True} if work.rule and re.search(_FOR_GOOD, text) else {}

    def move(when: str, target: str | None) -> Call:
        return Call("deferring.move", {"ids": ids, "when": when, **({"target": target} if target else {}), **series})

    if is_awaited and work.waiting_on and day_of(to.due) > context.now.date():
        wait = Call("deferring.wait", {"ids": ids, "on": work.waiting_on, "follow_up": str(day_of(to.due))})
        is_theirs = not is_the_users_own(work)
        dated = (move(to.due.isoformat(), "deadline" if work.deadline else None),) if own and is_theirs else ()
        return (*dated, wait), to.day_in_doubt
    if is_due:
        is_overtaken = work.start and day_of(work.start) > day_of(to.due)
        calls = [move(to.due.isoformat(), target) for target in ("deadline", "window")]
        return tuple(calls if is_overtaken else calls[:1]), to.day_in_doubt
    if work.kind in OCCASIONS and own and to.end and (day_of(to.end) - day_of(to.start)).days == 6:
        day = day_of(to.start) + timedelta(days=(own.weekday() - to.start.weekday()) % 7)
        to = to._replace(start=day, end=day)  # "next week" keeps its weekday
    return (move(_with_its_length(to, work, context).written, None),), to.day_in_doubt


def is_the_users_own(wait: Open) -> bool:
    """ "Write the report" is the user's to do, whoever it waits on, where "the signed lease" is someone else's."""
    title = words(wait.title[:80])
    if wait.theirs or is_a_wait(wait.title) or len(title) < 2 or title[0].entry.ending:
        return False
    # In Chinese a verb is easily seen where there is none, as in 交换机.
    if is_han(title[0].text):
        return bool(re.match(_OWN_WORK, wait.title))
    return title[0].tag == "verb" or (title[0].entry.is_verb and title[1].tag in ("determiner", "possessive"))


def _is_of_the_deadline(text: str, work: Open) -> bool:
    if re.search(_DUE, text):
        return True
    if not work.deadline or re.search(_OWN_DOING, text):
        return False
    return bool(re.search(_WANTED, text) or (not work.start and re.search(_EARLIER, text)))


def _with_its_length(to: Destination, work: Open, context: Context) -> Destination:
    if isinstance(to.start, datetime) and not to.end and isinstance(work.start, datetime):
        return to._replace(end=to.start + (work.end - work.start)) if isinstance(work.end, datetime) else to
    has_begun = to.end and day_of(to.start) < context.now.date() <= day_of(to.end)
    return to._replace(start=context.now.date()) if has_begun else to


def of_a_day(passage: Passage, context: Context) -> tuple[list[Open], Destination | None]:
    """For "push everything to tomorrow": what is set for the day that it names, or else today, and where it goes."""
    today = context.now.date()
    times = [time for time in _ends_apart(passage, context) if time.start and not time.repeat]
    to = _likeliest(passage, times) if times else None
    others = [time for time in times if to and time.start and day_of(time.start) != day_of(to.start or today)]
    shift = _shift(passage)
    if shift and (to is None or not re.search(_TOWARDS, before(passage, to.span[0]))):
        to, others = None, times
    named = others[-1] if others else None
    first = max(day_of(named.start or today), today) if named else today
    last = max(day_of(named.end or first), first) if named and not named.open_ended else first
    found = [
        one
        for one in context.life.set_for(first, last)
        if one.kind in (CommitmentKind.TASK, CommitmentKind.REMINDER) and not one.parent
        if day_of(one.end or one.start or first) <= last
    ]
    if to is None:
        day = shift and _shifted(first, *shift, context)
        return found, Destination(day, day, day) if day else None
    return found, _reached(to, first, is_later=True)


def destination(passage: Passage, own: When | None, title: str, context: Context) -> Destination | None:
    """`own` is the time that the work has now."""
    text = passage.text.lower()
    times = [
        time
        for time in _ends_apart(passage, context)
        if time.start and not time.repeat and not amounts.is_denied(passage, time.span[0])
        if not time.text.lower().startswith(("从", "from ")) or len(passage.times) == 1
        if time.role != Role.SUBJECT or time.text.lower() not in title.lower()
    ]
    # A time that the work has already only says which work is meant.
    times = [time for time in times if time.clock or time.start not in (own, own and day_of(own))] or times
    shift = _shift(passage)
    if shift:
        times = [time for time in times if time.role != Role.SUBJECT and _is_led_to(passage, time)]
    if shift and not times:
        moved = _shifted(own or context.now.date(), *shift, context)
        return Destination(moved, None if isinstance(moved, datetime) else moved, moved) if moved else None
    if not times:
        return None
    time = _likeliest(passage, times)
    if hour := next((one.clock for one in (time, *times[times.index(time) + 1 :]) if one.clock), None):
        days = (one.start for one in (time, *times) if not one.clock and one.role != Role.SUBJECT)
        day = next(days, None) or (own if own and day_of(own) >= context.now.date() else context.now)
        start = datetime.combine(day_of(day), hour, context.now.tzinfo)
        if start < context.now and isinstance(time.start, datetime):
            start = time.start
        lasts = time.end - time.start if isinstance(time.end, datetime) and isinstance(time.start, datetime) else None
        return Destination(start, start + lasts if lasts else None, start)
    is_later = bool(re.search(_LATER, text) and not re.search(_EARLIER, text))
    return _reached(time, own, is_later=is_later)


def _reached(time: TimeMention, own: When | None, *, is_later: bool) -> Destination:
    """To put next Tuesday's work back to "Thursday" is not to bring it forward to this one."""
    assert time.start
    weeks = 0
    if own and is_later and time.weekday_only and day_of(time.start) <= day_of(own):
        weeks = (day_of(own) - day_of(time.start)).days // 7 + 1
    start, end = time.start + _WEEK * weeks, time.end and time.end + _WEEK * weeks
    due = (time.due or time.end or time.start) + _WEEK * weeks
    return Destination(start, end or (None if isinstance(start, datetime) else start), due, time.day_in_doubt)


def _is_led_to(passage: Passage, time: TimeMention) -> bool:
    if time.text.lower().endswith(("later", "earlier")):
        return False
    return bool(re.match(_LEADS, time.text) or re.search(_TOWARDS, before(passage, time.span[0])))


def _likeliest(passage: Passage, times: list[TimeMention]) -> TimeMention:
    def sign(time: TimeMention) -> tuple[bool, bool, int]:
        is_marked = _is_led_to(passage, time) or re.match(
            r",? ?(?:now|instead)\b|再|才|就", after(passage, time.span[1])
        )
        return bool(is_marked), time.role != Role.SUBJECT, time.span[0]

    return max(times, key=sign)


def _ends_apart(passage: Passage, context: Context) -> list[TimeMention]:
    """The grammar takes "from Tuesday to Thursday" for one period, and passes over a bare "16th"."""
    found: list[TimeMention] = []
    for time in passage.times:
        typed = passage.source[slice(*time.span)]
        joint = re.search(r"(?i) (?:to|until|till?) |->|→", typed) if time.end else None
        is_given_whole = re.search(r"(?:\bto|->|→|[到至成为]) ?$", before(passage, time.span[0]))
        last = read_when(typed[joint.end() :], context.now, context.conventions) if joint else None
        if not (joint and last and time.start and time.end) or is_given_whole:
            found.append(time)
            continue
        middle = time.span[0] + joint.end()
        found.append(replace(time, text="from " + typed, span=(time.span[0], middle), end=None, role=Role.SUBJECT))
        if isinstance(time.end, datetime):
            last = replace(last, start=time.end, clock=time.clock and time.end.time())
        elif last.weekday_only:
            # It is in the same week as the first, unless that is past.
            day = time.start + timedelta(days=time.end.weekday() - time.start.weekday())
            last = replace(last, start=day if day_of(day) >= context.now.date() else time.end)
        else:
            last = replace(last, start=time.end)
        found.append(replace(last, span=(middle, time.span[1]), end=None, due=None, role=Role.WINDOW))
    for bare in re.finditer(_BARE, passage.text):
        span = (passage.start + bare.start(), passage.start + bare.end())
        is_read = any(time.span[0] <= span[0] < time.span[1] for time in found)
        if not is_read and (own := read_when(bare[0], context.now, context.conventions)):
            found.append(replace(own, span=span))
    return sorted(found, key=lambda time: time.span)


def _shift(passage: Passage) -> tuple[Length, int] | None:
    """ "Back a week" and 提前半小时, with 1 for later and -1 for earlier."""
    for one in amounts.lengths(passage):
        lead, tail = before(passage, one.start), after(passage, one.end)
        if not one.length or re.search(r"\b(?:in|within|takes?|needs?|last|past)(?: an?)? $", lead) or tail[:1] == "后":
            continue
        near = lead + passage.source[one.start : one.end].lower() + tail[:12]
        if re.search(_EARLIER, near):
            return one.length, -1
        if re.search(_LATER, near) or lead.endswith(("by ", "+")):
            return one.length, 1
    return None


def _shifted(own: When, length: Length, sign: int, context: Context) -> When | None:
    if length.minutes and not isinstance(own, datetime):
        return None
    if length.months:
        from dateutil.relativedelta import relativedelta

        own += relativedelta(months=sign * length.months)
    for _ in range(min(length.workdays, 1000)):
        own = _next_workday(own, sign, context)
    return own + sign * amounts.span_of(length)


def _next_workday(day: date, sign: int, context: Context) -> date:
    days = (day + timedelta(days=sign * count) for count in range(1, 8))
    return next((one for one in days if one.weekday() in context.conventions.workdays), day)
