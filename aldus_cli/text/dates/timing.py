"""Sorts a text's mentions into clauses, and joins those of one clause into the times of one piece of work."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.model.anchors import Offset
from aldus_cli.model.recurrence import next_day
from aldus_cli.model.times import Repeat, Role, TimeMention, When, day_of
from aldus_cli.text.dates.chart import Tokens
from aldus_cli.text.dates.meaning.schedules import first_moment
from aldus_cli.text.dates.mentions import beginning
from aldus_cli.text.lexicon import english

_HALF_DAY = timedelta(hours=12)

_CONJUNCTIONS = frozenset(["and", "then", "but", "&"])
_LEAD_INS = frozenset(
    """and then but also i we you ll ' will must should need have got to gotta please pls just remind me us so ok
    let 's can could would 我 们 你 请 提 醒 记 得 要""".split()
)
_OBJECTS = frozenset("the a an my our it them him her up".split())
_SAME_WORK = frozenset(["repeat", "continue", "recur"])
_CHINESE_CONJUNCTIONS = ("然后", "然後", "接着", "并且", "顺便", "另外", "还要", "再")
_LISTING = frozenset("and & or ,and ,or 和 或 或者 、 及".split())
_LEAD_REACH = 60
_DAYS_IN = {"month": 31, "year": 366}
_MOST_RIVALS = 6
_LONG = timedelta(days=27)
_TAKING_BACK = re.compile(
    r"(?i)[\s,.…—–-]*(?:(?:no|oh|sorry|wait|actually|i mean|i meant|make (?:that|it)|or rather|scratch that)\b[\s,.]*)+"
    r"|[\s，。啊哦呃]*(?:不对|不是|说错了|错了)[\s，]*(?:应该)?(?:是|改成?)?"
)


def joined(dated: list[TimeMention], now: datetime) -> list[TimeMention]:
    clock = next((mention for mention in dated if mention.clock), None)
    named = [mention for mention in dated if not mention.clock]
    if repeating := next((mention for mention in named if mention.repeat), None):
        repeating = next((mention for mention in named if isinstance(mention, Detailed)), repeating)
        return [_with_details(repeating, clock, [mention for mention in named if not mention.repeat], now)]
    named = _narrowed(named)
    hosts = [mention for mention in named if _takes_clock(mention)]
    if not (clock and hosts):
        return named + [mention for mention in dated if mention.clock]
    host = next((mention for mention in hosts if mention.role is clock.role), hosts[0])
    if host.role is Role.DEADLINE and clock.role is Role.WINDOW and clock.span < host.span:
        return dated
    return [_on_day(clock, host, now), *(mention for mention in named if mention is not host)]


def _narrowed(named: list[TimeMention]) -> list[TimeMention]:
    """ "Next week call Sam on Friday" means that week's Friday."""
    windows = [mention for mention in named if mention.role is Role.WINDOW]
    period = next((mention for mention in windows if mention.end and not _takes_clock(mention)), None)
    day = next((mention for mention in windows if _takes_clock(mention) or not mention.end), None)
    if not (period and period.start and period.end and day and day.start):
        return named
    first, last = day_of(period.start), day_of(period.end)
    if day.weekday_only and day_of(day.start) < first and (last - first).days < 7:
        weeks = timedelta(weeks=-((day_of(day.start) - first).days // 7))
        moved = replace(day, start=day.start + weeks, end=day.end and day.end + weeks)
        if day_of(day.start + weeks) <= last:
            return [moved, *(mention for mention in named if mention not in (day, period))]
    return [mention for mention in named if mention is not period] if first <= day_of(day.start) <= last else named


def _takes_clock(mention: TimeMention) -> bool:
    if isinstance(mention.start, datetime):
        return mention.end is not None and day_of(mention.end) == mention.start.date()
    return mention.end is None


def _at(day: date, clock: time, now: datetime) -> datetime:
    return datetime.combine(day, clock, clock.tzinfo or now.tzinfo).astimezone(UTC).astimezone(now.tzinfo)


def _on_day(clock: TimeMention, host: TimeMention, now: datetime) -> TimeMention:
    assert host.start and clock.clock and isinstance(clock.start, datetime)
    day = day_of(host.start)
    start = _at(day + timedelta(days=clock.clock == time.min), clock.clock, now)
    if isinstance(host.start, datetime) and host.end:
        start = next((at for at in (start + _HALF_DAY, start - _HALF_DAY) if host.start <= at <= host.end), start)
    elif day == now.date() == clock.start.date():
        start = clock.start
    end = start + (clock.end - clock.start) if isinstance(clock.end, datetime) else None
    role = Role.DEADLINE if Role.DEADLINE in (clock.role, host.role) else Role.WINDOW
    due = start if clock.due == clock.start else end or start
    return replace(
        clock, role=role, start=start, end=end, due=due, opens=None, day_in_doubt=host.day_in_doubt, clock=None
    )


def _with_details(
    repeating: TimeMention, clock: TimeMention | None, days: list[TimeMention], now: datetime
) -> TimeMention:
    """Gives a repeat the hour, the start or the end that stands elsewhere in its clause."""
    assert repeating.repeat and repeating.start
    repeat, first, role = repeating.repeat, day_of(repeating.start), repeating.role
    takes_hour = not repeat.at or bool(repeat.ends) != bool(repeat.step)
    if clock and clock.clock and takes_hour and (not clock.end or clock.minutes):
        repeat = replace(repeat, at=_at(first, clock.clock, now).time(), ends=None)
        role = Role.DEADLINE if clock.role is Role.DEADLINE else role
    for day in days[:2]:
        if day.role is Role.DEADLINE and day.due == now.date():
            role = Role.DEADLINE  # "every Friday by the end of the day" does not end today
        elif day.role is Role.DEADLINE and (dated := _due_each(repeat, day, now)):
            repeat, role = dated, Role.DEADLINE
        else:
            repeat = _bounded(repeat, day, now)
    minutes = (clock and clock.minutes) or repeating.minutes
    moment = first_moment(repeat, now) or (first, repeat.at)
    return beginning(replace(repeating, role=role, minutes=minutes), repeat, *moment, now)


def _due_each(repeat: Repeat, day: TimeMention, now: datetime) -> Repeat | None:
    """ "Every year by 15 October". Ending then, it would never come round."""
    assert day.start
    due = day_of(day.due or day.start)
    is_plain = replace(repeat, start=None, month_days=(), months=()) == Repeat(repeat.unit, repeat.every)
    is_anchored_today = repeat.month_days in ((), (now.day,))
    if not (is_plain and is_anchored_today) or (due - now.date()).days > _DAYS_IN.get(repeat.unit, -1) * repeat.every:
        return None
    return replace(repeat, start=due, month_days=(due.day,), months=(due.month,) if repeat.unit == "year" else ())


def _bounded(repeat: Repeat, day: TimeMention, now: datetime) -> Repeat:
    assert day.start
    if day.role is Role.DEADLINE and not day.weekday_only:
        return replace(repeat, until=repeat.until or day_of(day.end or day.start))
    at = repeat.at or (day.start.time() if isinstance(day.start, datetime) and not day.end else None)
    first = next_day(replace(repeat, start=None, every=1), max(day_of(day.opens or day.start), now.date()))
    until = day_of(day.end) if day.end and not (day.open_ended or _takes_clock(day)) else None
    return replace(repeat, start=first, at=at, until=repeat.until or until)


class Anchor(NamedTuple):
    """What a time may be counted from."""

    title: str
    start: When
    end: When
    id: int | None = None  # of a commitment
    is_work: bool = False  # as against something that happens at a time
    event: str | None = None  # the UID of an event
    apart: int | None = None  # as in `Offset`
    said_at: int | None = None  # a place in the earlier statement that dates it


@dataclass(frozen=True)
class Timing:
    """The times of one piece of work."""

    deadline: When | None = None
    window_start: When | None = None
    window_end: When | None = None  # None for a lone clock time and for an open-ended window
    minutes: int | None = None
    repeat: Repeat | None = None
    day_in_doubt: bool = False
    impossible: bool = False
    anchor: Anchor | None = None
    offset: Offset | None = None
    # With either of these the user is asked, and it has no date.
    rivals: tuple[Anchor, ...] = ()
    unread: str = ""


class LastOfClause(TimeMention):
    """A mention that no later one may be joined to, because another verb comes between."""


class Surplus(TimeMention):
    """A time that was meant for the work, which has no place for it."""


class Detailed(TimeMention):
    """A detail that stands apart from its repeat. It holds the whole repeat, with that detail."""


def _is_dating(mention: TimeMention) -> bool:
    return mention.start is not None and mention.role in (Role.DEADLINE, Role.WINDOW)


def timing_of(mentions: Sequence[TimeMention], now: datetime) -> Timing:
    """The first deadline and the first window count. A clock time goes to the day that stands apart from it."""
    try:
        dated, *later = (_joined(clause, now) for clause in _clauses(mentions))
        # A later clause may add a day ("start Monday and finish by Friday"), but its hour or repeat is its own.
        dated += [mention for clause in later for mention in clause if not (mention.clock or mention.repeat)]
    except (ValueError, OverflowError):  # beyond the calendar's years
        dated = []
    deadline = next((mention for mention in dated if mention.role is Role.DEADLINE), None)
    window = next((mention for mention in dated if mention.role is Role.WINDOW), None)
    due = (deadline.due or deadline.end or deadline.start) if deadline else None
    if deadline and due and window and window.start and day_of(window.start) > day_of(due):
        if isinstance(window, LastOfClause) and window.weekday_only and deadline.weekday_only:
            due += timedelta(weeks=1)  # "start Monday and finish by Friday"
        else:
            window = None  # "the rota for June by Friday": work cannot start after it is due
    return Timing(
        deadline=due,
        window_start=(window.opens or window.start) if window else None,
        window_end=_window_end(window) if window else None,
        minutes=_minutes(mentions),
        repeat=next((mention.repeat for mention in dated if mention.repeat), None),
        day_in_doubt=any(mention.day_in_doubt for mention in dated),
        impossible=any(mention.role is Role.IMPOSSIBLE for mention in mentions),
    )


def _clauses(mentions: Sequence[TimeMention]) -> list[list[TimeMention]]:
    clauses: list[list[TimeMention]] = [[]]
    for mention in filter(_is_dating, mentions):
        clauses[-1].append(mention)
        if isinstance(mention, LastOfClause):
            clauses.append([])
    return clauses


def _minutes(mentions: Sequence[TimeMention]) -> int | None:
    """A stated length comes before that of a range of hours."""
    stated_first = sorted(mentions, key=lambda mention: mention.role is not Role.DURATION)
    return next((mention.minutes for mention in stated_first if mention.minutes), None)


def _window_end(window: TimeMention) -> When | None:
    if window.open_ended:
        return None
    return window.end or (None if isinstance(window.start, datetime) else window.start)


def _joined(clause: list[TimeMention], now: datetime) -> list[TimeMention]:
    if len(clause) < 2:
        return clause
    return joined(clause, now)


def related(text: str, mentions: list[TimeMention]) -> list[TimeMention]:
    mentions = _corrected(text, mentions)
    dating = [mention for mention in mentions if _is_dating(mention)]
    changed: dict[tuple[int, int], TimeMention]
    changed = {one.span: Surplus(**vars(replace(one, role=Role.SUBJECT))) for one in _surplus(text, dating)}
    changed |= {
        one.span: replace(one, role=Role.SUBJECT) for one in dating if _is_topic(text, one, dating[:_MOST_RIVALS])
    }
    for earlier, later in pairwise(mention for mention in dating if mention.span not in changed):
        if _starts_clause(text[earlier.span[1] : later.span[0]]) and not _carries_over(text, earlier, later):
            changed[earlier.span] = LastOfClause(**vars(earlier))
    return [changed.get(mention.span, mention) for mention in mentions]


def _is_topic(text: str, one: TimeMention, dating: list[TimeMention]) -> bool:
    """ "The claim for November, tomorrow"."""
    is_long = one.start and one.end and not one.repeat and day_of(one.end) - day_of(one.start) >= _LONG
    is_dated = any(other.role is Role.WINDOW and not (other.end or other.repeat or other.clock) for other in dating)
    return bool(is_long and is_dated and text[one.span[0] : one.span[0] + 4].lower() == "for ")


def _corrected(text: str, mentions: list[TimeMention]) -> list[TimeMention]:
    """ "Wednesday, no sorry, Thursday". A new hour keeps the day."""
    kept = mentions[:1]
    for later in mentions[1:]:
        earlier = kept[-1]
        gap = text[earlier.span[1] : later.span[0]]
        if not (earlier.start and _is_dating(later) and len(gap) < _LEAD_REACH and _TAKING_BACK.fullmatch(gap)):
            kept.append(later)
        elif later.clock and not (earlier.clock or earlier.repeat):
            day = day_of(earlier.start)
            kept[-1:] = [replace(earlier, start=day, end=None, due=day, span=(earlier.span[0], later.span[0])), later]
        else:
            role = Role.DEADLINE if earlier.role is Role.DEADLINE else later.role
            kept[-1] = replace(later, role=role, span=(earlier.span[0], later.span[1]))
    return kept


def _surplus(text: str, dating: list[TimeMention]) -> list[TimeMention]:
    """Times that the work has no place for, and which therefore stay in its title."""
    found = []
    for earlier, later in pairwise(dating):
        gap = text[earlier.span[1] : later.span[0]].replace(" ", "").lower()
        if gap in _LISTING and earlier.role is later.role and _closes(text, later):
            found.append(later)
        elif not gap and len(dating) == 2:
            found += [clock for clock, days in ((earlier, later), (later, earlier)) if _has_no_day(clock, days)]
    return found


def _closes(text: str, mention: TimeMention) -> bool:
    """No work of its own follows it."""
    return not text[mention.span[1] : mention.span[1] + 2].strip()[:1].isalnum()


def _has_no_day(clock: TimeMention, days: TimeMention) -> bool:
    """ "Thursday or Friday at 3", "every day at 11 or 12"."""
    if not (clock.clock and days.start):
        return False
    if days.repeat:
        return bool(clock.end and not clock.minutes)
    return not days.clock and days.end is not None and day_of(days.end) > day_of(days.start)


def _starts_clause(gap: str) -> bool:
    if any(word in gap for word in _CHINESE_CONJUNCTIONS):
        return True
    tokens, joined = Tokens(gap), False
    for at, word in enumerate(tokens.words):
        if joined and word not in _LEAD_INS and _is_verb(tokens, at):
            return True
        joined = word in _CONJUNCTIONS or (joined and word in _LEAD_INS)
    return False


def _is_verb(tokens: Tokens, at: int) -> bool:
    if tokens[at] in _SAME_WORK or tokens.capital(at):
        return False
    entry = english(tokens[at])
    return not entry.ending and (entry.is_verb or (not entry.classes and tokens[at + 1] in _OBJECTS))


def _carries_over(text: str, earlier: TimeMention, later: TimeMention) -> bool:
    """A day or a week said before the first verb holds for the next, too: "tomorrow shop and ring Ife at 3"."""
    before = text[max(0, earlier.span[0] - _LEAD_REACH) : earlier.span[0]]
    leads = _LEAD_INS.issuperset(Tokens(re.split(r"[.,;:!?\n，。；：]|\band\b", before)[-1]).words)
    return leads and bool(later.clock or (earlier.end and later.weekday_only))
