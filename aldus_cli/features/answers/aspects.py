"""What a question about one's own work asks for: which aspect of it, on which days, and about what."""

import re
from datetime import date, datetime, timedelta
from enum import Enum
from typing import NamedTuple

from aldus_cli.features.search import query
from aldus_cli.model.times import Conventions, Role, TimeMention, day_of
from aldus_cli.text import dates


class Aspect(Enum):
    """Each with the words that ask for it. The first that fits is taken."""

    SPENT = (
        r"\bhow (?:long|much|many)\b(?=.*\b(?:spen[dt]|work(?:ed)?|log(?:ged)?|track(?:ed)?|bill(?:ed)?|put in)\b)"
        r"|\b(?:hours|time) (?:spent|logged|worked|tracked)\b|[花用干做]了?(?:多久|多少|多长|几个?小时)|工时"
    )
    FINISHED = (
        r"\b(?:did|have) (?:i|we) (?:\w+ )?(?:finish(?:ed)?|completed?|get done|got done|achieved?|do|done)\b"
        r"|(?:完成|做完|做|干)了(?:什么|哪些|啥)"
    )
    WAITS = (
        r"\b(?:wait(?:ing|in|s)?|await\w*|chas(?:e|ing)|nudge|blocked (?:on|by)|sitting on|owes?d? (?:me|us)|owed"
        r"|(?:outstanding|pending|expecting|due|open)(?=.{0,20} from )|(?:come|got|get|heard?) back|holding me up"
        r"|(?:send|sending|sent|give|given|get|getting|paid|pay) me|(?:has|does)(?= .{1,30} outstanding))\b"
        r"|等|卡在|欠我|没给我|催|没回|没发给?我|给我什么|给我啥"
    )
    LATE = r"\b(?:overdue|late|behind|at risk|missed|slipp\w+)\b|逾期|过期|超期|来不及"
    DUE = r"\b(?:due|deadlines?|ddl|hand in)\b|(?<![a-z])ddl|到期|截止|[要须得]交"
    FREE = r"\b(?:free|busy|available|spare time)\b|有空|忙不忙|忙吗"
    NOW = (
        r"\b(?:should i (?:do|be doing|work on)(?: now| next| first)?\W*$|what'?s next|what now)"
        r"|现在.{0,3}[做干]|接下来[做干]"
    )
    MEETINGS = (
        r"\b(?:meetings?|mtgs?|calendar|cal|diary|appointments?|appts?|booked|events?)\b"
        r"|日程|日历|会议|[有个啥么些]会"
    )
    WORK = (
        r"\b(?:when|whens|wen|what (?:time|day|date)|which day|how long|left|outstanding|open|remain\w*|still|yet|plate"
        r"|to ?dos?|to do|tasks?|list|agenda|schedule[ds]?|plans?|planned|owe|status|coming up|look(?:s|ing)? like"
        r"|(?:need|have|got|supposed|meant) to|anything|everything|on(?= *\W*$)|got on|have i got|do i have)\b"
        r"|几点|哪天|几号|[啥么]时候|多久|安排|[要该得].?[做干]|有[啥什哪]|还[有剩差]|没做|待办|有事|任务"
    )


_FRAME = (
    r"(?i)\b(?:wh?[ao]ts?|whens|wen|whos|hows|hav|av|got|get|thing|things|stuff|show|tell|remind|please|pls|again|exactly"
    r"|question mark|need|time|day|date|hours|work|working|done|people|others?|else|anyone|anybody|someone|send|like"
    r"|going|happening|next|supposed|meant|anythin|owt|right|now|wait|ok|okay|hey|keeping|booked|much|long|far|total"
    r"|spen[dt]|worked|log|logged|tracked|billed|put)\b"
    r"|来着|东西|别人|事项|事情|哪些|什么|一下|那个|那边|那里|目前|现在|必须|帮我|看看|告诉|一共|总共|时间|个?小时|[啥活事干嘛做]"
)
_BACKWARD = (Aspect.SPENT, Aspect.FINISHED)
_PERIOD_SO_FAR = r"(?i)\bth(?:is|e) (week|month|year)\b|[这本]个?(周|星期|月)|今(年)"


class Asked(NamedTuple):
    aspect: Aspect | None
    days: tuple[date, date] | None
    subject: dict[str, float]  # search terms with their weights; empty if it is about everything
    words: str  # the same, as typed


def read(question: str, now: datetime, conventions: Conventions) -> Asked:
    # "Wait, what is due" opens with an exclamation.
    rest = re.sub(r"(?i)^\W*wait\b(?! ?(?:for|on|list))", "", question.replace("’", "'"))
    aspect = next((one for one in Aspect if re.search(one.value, rest, re.IGNORECASE)), None)
    dated = [one for one in dates.find_times(rest, now, conventions) if one.start]
    periods = [_days(one, now.date(), backward=aspect in _BACKWARD) for one in dated]
    for start, end in (one.span for one in dated):
        rest = rest[:start] + " " * (end - start) + rest[end:]
    rest = re.sub(r"(?i)\b(what|when|who|how|where|there)'s\b", r"\1 is", rest)
    for cue in (*(one.value for one in Aspect), _FRAME):
        rest = re.sub(cue, " ", rest, flags=re.IGNORECASE)
    days = (min(first for first, _ in periods), max(last for _, last in periods)) if periods else None
    subject = {
        term: weight for term, weight in query.weighted(rest) if weight and (len(term) > 1 or not term.isascii())
    }
    return Asked(aspect or (Aspect.WORK if days and not subject else None), days, subject, " ".join(rest.split()))


def _days(mention: TimeMention, today: date, *, backward: bool) -> tuple[date, date]:
    assert mention.start
    first, last = day_of(mention.start), day_of(mention.end or mention.start)
    if not backward:
        return (
            (today, day_of(mention.due or last)) if mention.role == Role.DEADLINE and first == last else (first, last)
        )
    if whole := re.search(_PERIOD_SO_FAR, mention.text):
        unit = whole[whole.lastindex or 0].lower()
        opens = today.replace(day=1) if unit in ("month", "月") else last - timedelta(days=6)
        return (today.replace(month=1, day=1) if unit in ("year", "年") else opens), today
    if first > today:
        back = timedelta(days=7 if mention.weekday_only else 365)
        first, last = first - back, last - back
    return first, today if mention.open_ended else last
