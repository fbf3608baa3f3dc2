"""A statement of new work as its parts: the fields of its kind, and its ties to other work."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from aldus_cli.model.records import NORMAL_IMPORTANCE, OCCASIONS, CommitmentKind, RecordType
from aldus_cli.model.recurrence import next_day
from aldus_cli.model.times import Role, TimeMention, day_of
from aldus_cli.text.dates import Timing, timing_of
from aldus_cli.text.reader import absences, reminders, steps, titles, waits
from aldus_cli.text.reader.dating import dating
from aldus_cli.text.reader.marks import with_attributes
from aldus_cli.text.reader.matching import closest, terms_of
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.statements import Statement
from aldus_cli.text.reading import Context, Intent, Life, Open, Part, Span
from aldus_cli.text.words import has_han, words

_SAMPLE = 600
_LOOKED_BACK = 8  # parts
_PRIORITIES = {"h": 4, "m": 3, "l": 2}
_KINDS = {Intent(kind): kind for kind in CommitmentKind}
_LOW = (
    r"\b(?:not urgent|no (?:rush|hurry)|low[ -]prio\w*|not important|if there.s time|nice to have)\b"
    r"|不着?急|不紧急|不重要|有空|低优"
)
_HIGH = (
    r"\b(?:urgent(?:ly)?(?! care)|asap|(?:high|top)[ -]prio\w*)\b|\b(?:important|critical)(?:\W*$|[:,!])|!!"
    r"|(?<!not )\b(?:immediately|(?:right|straight) away|(?:right|it|this) now)(?:\W*$|[,!])"
    r"|紧急(?!联系)|加急|特急|尽快|务必|高优|[很超]重要|^重要[:：，]|^急[:：，！!]"
)
_AND = r"(?i)\s*,?\s*(?:and(?: again)?|&|\+|,|，|和|、|及)\s*"
_THEN = r"(?i)[\s,;.，；。]*(?:(?:and )?(?:only )?then|after that|afterwards|(?:然后|之后|完了)?再|之后)[\s,，]*"
_MOVED = r"(?i)\b(?:(?:has |is |was |got |been )*(?:moved|rescheduled|pushed|postponed|changed)) to\b|(?:改|挪|推迟)到"
_LAPSING = "closes|expires?|renews|ends|runs out|lapses"
_COUNTS = "two three four five six seven eight nine ten".split()
_EACH = r"(?i)\b(?:each|apiece)\b|各|每[个份篇项]"


def importance(text: str) -> int:
    sample = text[:_SAMPLE].lower()
    return NORMAL_IMPORTANCE + (-1 if re.search(_LOW, sample) else bool(re.search(_HIGH, sample)))


def work_of(statement: Statement, context: Context, earlier: Sequence[Part], *, divides: bool) -> list[Part]:
    """`earlier` holds the parts that the text has given so far."""
    passage, verdict = statement.passage, statement.verdict
    if not divides:
        return _one(statement, context, earlier, divides=False)[:1]
    if verdict.intent == Intent.STEPS and verdict.target:
        items = steps.steps_of(passage, verdict.target.title) or [passage]
        return [step(item, verdict.target.id, context) for item in items]
    if verdict.intent in (None, Intent.TASK) and (listed := steps.listing(passage)):
        whole, new = whole_of(statement._replace(passage=listed.whole), context, earlier)
        if whole is not None:
            return [*new, *(step(item, whole, context) for item in listed.items)]
    return _one(statement, context, earlier)


def whole_of(heading: Statement, context: Context, earlier: Sequence[Part]) -> tuple[int | Span | None, list[Part]]:
    """What a list under this heading goes under, and the part for it if it is new work."""
    part = _one(heading, context, earlier, divides=False)[0]
    if not (name := steps.without_steps(part.text.lstrip("# "))):  # "Plan the offsite. Steps: …"
        last = earlier[-1] if earlier and earlier[-1].type == RecordType.COMMITMENT else None
        return last and (last.parent or last.span), []
    work = named_by(name, context.life)
    # The user's own words for it must all be in its title, or it is other work: "Birch dashboard".
    if work and not part.timing and steps.shared_with(work.title, name) >= steps.shared_with(name, name) * 0.75:
        return work.id, []
    return part.span, [part._replace(text=name)]


def step(item: Passage, whole: int | Span, context: Context) -> Part:
    timing, cut = dating(item, (), context)
    title = re.sub(r"(?i),? (?:first|too|as well)$", "", titles.title(item, [time.span for time in cut]))
    return Part(
        RecordType.COMMITMENT, title, (item.start, item.end), timing, importance=importance(item.text), parent=whole
    )


def _one(statement: Statement, context: Context, earlier: Sequence[Part], *, divides: bool = True) -> list[Part]:
    passage = statement.passage
    kind = _KINDS.get(statement.verdict.intent or Intent.TASK)
    ranked = next((_PRIORITIES[mark.name[0].lower()] for mark in passage.marks if mark.sign == "!"), None)
    part = Part(RecordType.COMMITMENT, "", (passage.start, passage.end), kind=kind or CommitmentKind.TASK)
    part = part._replace(importance=ranked or importance(titles.plain(passage)))
    if part.kind == CommitmentKind.AWAY and not any(one.role == Role.IMPOSSIBLE for one in passage.times):
        return _away(part, statement, context)
    part, passage, cut = _tied(part, passage, context, earlier)
    if part.kind == CommitmentKind.APPOINTMENT and (way := reminders.journey(passage)):
        part = part._replace(travel=way.minutes, travel_back=way.minutes if way.both_ways else None)
        cut.append(way.span)
    trip: list[Part] = []
    if part.kind == CommitmentKind.APPOINTMENT:
        passage = _without_its_move(passage, cut)
        if divides and (back := absences.way_back(passage)):
            trip = [
                one._replace(text="不在" if has_han(passage.text) else "Away")
                for one in _away(part._replace(kind=CommitmentKind.AWAY), statement, context)
            ]
            cut.append(back)
    if part.kind == CommitmentKind.WAIT:
        part = _wait(part, passage, context, cut)
    part, used = _dated(part, passage, statement.shared_times, context, cut)
    others = _other_times(part, _apart_from(passage, cut), context) if divides else {}
    spans = [*cut, *(time.span for time in (*used, *others) if not _is_a_fact(passage, time))]
    spans += [
        (a[1], b[0]) for a, b in pairwise(sorted(spans)) if others and re.fullmatch(_AND, passage.source[a[1] : b[0]])
    ]
    part = _sized(part._replace(text=statement.shared_verb + titles.title(passage, spans)), passage)
    own = [mark for mark in passage.marks if mark.is_attribute]
    if attributes := own or [m for m in statement.shared_marks if m.is_attribute and m.start >= passage.end]:
        marked = with_attributes(part, attributes, context)
        part = marked._replace(depends=(*part.depends, *marked.depends), unread=(*part.unread, *marked.unread))
    parts = [part, *(part._replace(timing=timing) for timing in others.values())]
    return [_fitted(one, used) for each in parts for one in (_by_hour(each, context) if divides else [each])] + trip


def _without_its_move(appointment: Passage, cut: list[Span]) -> Passage:
    """One that "moved to Friday", and was never filed, is on Friday."""
    source, start = appointment.source, appointment.start
    found = re.search(_MOVED, appointment.text[:_SAMPLE])
    if not found or not any(0 <= time.span[0] - start - found.end() <= 1 for time in appointment.times):
        return appointment
    cut.append(span := (start + found.start(), start + found.end()))
    return replace(appointment, source=source[: span[0]] + " " * len(found[0]) + source[span[1] :])


def _apart_from(passage: Passage, spans: Sequence[Span]) -> Passage:
    """Without the words and times that have been read as something else."""

    def is_kept(at: int) -> bool:
        return not any(start <= at < end for start, end in spans)

    if not spans:
        return passage
    times = tuple(time for time in passage.times if is_kept(time.span[0]) and is_kept(time.span[1] - 1))
    return replace(passage, words=tuple(word for word in passage.words if is_kept(word.start)), times=times)


def _dated(
    part: Part, passage: Passage, shared: Sequence[TimeMention], context: Context, cut: list[Span]
) -> tuple[Part, Sequence[TimeMention]]:
    """With its times and its alarms. The words of those are added to `cut`."""
    asked = [one for one in reminders.requests(passage, context) if _apart_from(passage, [one.span]).content]
    rest = _apart_from(passage, [*cut, *(one.span for one in asked)])
    if part.kind == CommitmentKind.WAIT:
        rest = _with_its_last_day(rest)
    timing, used = dating(rest, shared, context)
    if part.kind == CommitmentKind.WAIT and not timing and (told := [one for one in rest.times if one.start][-1:]):
        timing, used = timing_of([_as_window(told[0])], context.now), told
    if part.kind == CommitmentKind.TASK and timing and _is_occasion_for(rest, used):
        timing = replace(timing, deadline=timing.window_start, window_start=None, window_end=None)
    if (
        part.kind == CommitmentKind.WAIT
        and timing
        and timing.window_end
        and day_of(timing.window_end) < context.now.date()
    ):
        timing, used = None, ()  # "last month's expenses"
    part = part._replace(timing=timing)
    for request in asked:
        if reminded := with_alarms(part, request.phrases, context):
            part = reminded
            cut.append(request.span)
        else:
            part = part._replace(unread=(*part.unread, request.span))
    return part, used


def _with_its_last_day(wait: Passage) -> Passage:
    """In "asked him today, he says Friday", only the last day is when the thing is expected."""
    days = {one: day_of(one.start) for one in wait.times if one.start and not one.clock and one.role == Role.WINDOW}
    if len(days) < 2 or any(one.repeat for one in days):
        return wait
    last = max(reversed(days), key=days.__getitem__)
    kept = (replace(one, role=Role.SUBJECT) if one in days and one is not last else one for one in wait.times)
    return replace(wait, times=tuple(kept))


def _as_window(time: TimeMention) -> TimeMention:
    return replace(time, role=Role.WINDOW) if time.role == Role.SUBJECT else time


def with_alarms(part: Part, phrases: Sequence[str], context: Context) -> Part | None:
    """None if no such reminder could come."""
    alarms, timing = reminders.alarms_of(phrases, part.timing, context), part.timing or Timing()
    if alarms is None:
        return None
    is_dated = timing.window_start or timing.deadline
    if part.kind == CommitmentKind.REMINDER and not is_dated and len(alarms) == 1 and (at := alarms[0].at):
        is_instant = isinstance(at, datetime)
        at = at.astimezone(context.now.tzinfo) if isinstance(at, datetime) else at
        return part._replace(timing=replace(timing, window_start=at, window_end=None if is_instant else at))
    is_own_time = alarms and part.kind == CommitmentKind.REMINDER and timing.deadline
    return part._replace(alarms=(*part.alarms, *alarms), kind=CommitmentKind.TASK if is_own_time else part.kind)


def _is_occasion_for(passage: Passage, used: Sequence[TimeMention]) -> bool:
    """In "buy a gift, the party is on Saturday", the day is the party's, and the gift is due by then."""
    dates = [time for time in used if time.start]
    if len(dates) != 1 or dates[0].role != Role.WINDOW or dates[0].repeat or dates[0].open_ended:
        return False
    start, end = dates[0].span
    *others, before = re.split(
        r"(?i)[,;(，；—]|\. | - | because | as | since ", passage.source[passage.start : start][-200:]
    )
    after, *later = re.split(r"[,;)，；。—]|\. | - ", passage.source[end : passage.end][:200])
    if not any(piece.strip(" .") for piece in (*others, *later)):
        return bool(re.match("要用|要交|到期|过期", after))
    states = rf"(?i)(?:\w['’]s|\b(?:is|are|starts|opens|leaves?|arrives?|{_LAPSING})|截稿)\s*$"
    return bool(re.search(states, before) or re.match("就?(?:要用|要?交$|到期|过期|截稿|是|过?生日)", after))


def _is_a_fact(passage: Passage, time: TimeMention) -> bool:
    """The title needs the time in "the visa expires in May so book a slot" and "buy a gift (party is Sat)"."""
    before = passage.source[max(time.span[0] - 80, passage.start) : time.span[0]]
    if (
        time.role == Role.WINDOW
        and not time.repeat
        and re.search(r"(?i)\w[,;]? ?[,;(] ?[\w' ]{1,40}(?: is| are|\w['’]s) $", before)
    ):
        return not isinstance(time.start, datetime)
    return bool(re.search(rf"(?i)\b(?:{_LAPSING}) $", before) and passage.between(time.span[1], passage.end).content)


def _other_times(part: Part, passage: Passage, context: Context) -> dict[TimeMention, Timing]:
    """The second time in "physio Tuesday at 3 and Thursday at 4". What it leaves unsaid is as for the first."""
    first = part.timing and part.timing.window_start
    if not (part.timing and first) or part.timing.repeat or part.kind == CommitmentKind.WAIT:
        return {}
    found: dict[TimeMention, Timing] = {}
    for before, time_ in pairwise(one for one in passage.times[:_LOOKED_BACK] if one.start and not one.repeat):
        if time_.role == Role.DEADLINE or not re.fullmatch(_AND, passage.source[before.span[1] : time_.span[0]]):
            continue
        is_comma = not passage.source[before.span[1] : time_.span[0]].strip(" ,，")
        if is_comma and not all(isinstance(one.start, datetime) and not one.clock for one in (before, time_)):
            continue
        timing = timing_of([_as_window(time_)], context.now)
        start = timing.window_start
        if time_.clock:
            start = datetime.combine(day_of(first), time_.clock, context.now.tzinfo)
        elif start and isinstance(first, datetime) and not isinstance(start, datetime):
            start = datetime.combine(start, first.timetz())
        if start and start != first:
            end = timing.window_end if start == timing.window_start else None
            found[time_] = replace(
                part.timing, window_start=start, window_end=end, minutes=timing.minutes or part.timing.minutes
            )
    return found


def _by_hour(part: Part, context: Context) -> list[Part]:
    """ "8am and 8pm daily" is two routines, so that each is ticked off by itself."""
    timing = part.timing
    if not (timing and (rule := timing.repeat) and rule.at and rule.also_at and timing.window_start):
        return [part]
    parts = []
    for hour in (rule.at, *rule.also_at):
        own = replace(rule, at=hour, also_at=(), first_at=None)
        day = day_of(timing.window_start)
        is_gone = datetime.combine(day, hour, context.now.tzinfo) < context.now
        if first := next_day(own, day.fromordinal(day.toordinal() + is_gone)):
            start = datetime.combine(first, hour, context.now.tzinfo)
            parts.append(part._replace(timing=replace(timing, repeat=own, window_start=start, window_end=None)))
    return parts if len(parts) > 1 and not rule.count else [part]


def _sized(part: Part, passage: Passage) -> Part:
    """ "90 min each" is for every thing that is counted or listed."""
    length = next((time for time in passage.times if time.role == Role.DURATION), None)
    if not (length and part.timing and part.timing.minutes) or part.timing.repeat or part.kind != CommitmentKind.TASK:
        return part
    if not re.search(
        _EACH, passage.source[max(length.span[0] - 5, passage.start) : min(length.span[1] + 7, passage.end)]
    ):
        return part
    title = re.sub(r"(?i)[,，]?\s*(?:each|apiece|各|每[个份篇项])\W*$", "", part.text) or part.text
    counted = re.search(
        rf"(?i)\b(\d\d?|{'|'.join(_COUNTS)}) (?:\w+ ){{0,2}}\w+s\b|([\d两二三四五六七八九]|\d\d)[个份篇项]", title
    )
    if counted:
        word = (counted[1] or counted[2]).lower().replace("两", "二")
        count = (
            int(word)
            if word.isdecimal()
            else 2 + (_COUNTS.index(word) if word.isascii() else "二三四五六七八九".index(word))
        )
    else:
        count = len(re.split(r",? and |, | & |、|和", title))
    return part._replace(text=title, timing=replace(part.timing, minutes=part.timing.minutes * max(count, 1)))


def _fitted(part: Part, used: Sequence[TimeMention]) -> Part:
    """An appointment does not fill a stretch that only says roughly when it is."""
    timing = part.timing or Timing()
    start, end = timing.window_start, timing.window_end
    if (timing.unread or timing.rivals or timing.impossible) and not (start or timing.deadline):
        return part  # the user is asked when it is
    if part.kind == CommitmentKind.REMINDER and not (start or timing.deadline or part.alarms):
        return part._replace(kind=CommitmentKind.TASK)
    if part.kind != CommitmentKind.APPOINTMENT:
        return part
    rule = timing.repeat
    if rule and (rule.is_quota or rule.from_completion or (rule.unit == "day" and not isinstance(start, datetime))):
        return part._replace(kind=CommitmentKind.TASK)  # a routine, which has no time to be at
    if isinstance(start, datetime) and end and not any(one.minutes and one.start for one in used):
        has_hour = any(re.search(r"(?i)\d ?[ap]m|\d[:.点]|from \d|点", one.text) for one in used)
        if isinstance(end, datetime) and any(re.search(r"(?i)between", one.text) for one in used):
            return part
        if has_hour or (timing.repeat is None and not isinstance(end, datetime)):
            return part._replace(timing=replace(timing, window_end=None))
        return part._replace(kind=CommitmentKind.TASK)
    is_vague = (
        start
        and not isinstance(start, datetime)
        and end != start
        and not any(re.search(r"[\d-]| (?:to|and) |[到至]", one.text) for one in used)
    )
    return part._replace(kind=CommitmentKind.TASK) if is_vague or not (start or timing.deadline) else part


def _wait(part: Part, passage: Passage, context: Context, cut: list[Span]) -> Part:
    before = passage.source[max(passage.start - 200, 0) : passage.start].rpartition("\n")[2]
    part = part._replace(waiting_on=waits.awaited(_apart_from(passage, cut), before, context.life.people()))
    if chasing := re.search(waits.CHASING, passage.text[:_SAMPLE]):
        start = passage.start + chasing.start()
        clause = passage.between(start, passage.end)
        timing = timing_of([_as_window(time) for time in clause.times], context.now)
        is_brief = len(passage.between(passage.start + chasing.end(), passage.end).content) < 7
        if is_brief and (when := timing.window_start or timing.deadline):
            cut.append((start, passage.end))
            return part._replace(follow_up=day_of(when))
    return part


def _away(part: Part, statement: Statement, context: Context) -> list[Part]:
    passage = statement.passage
    timings, cut = absences.absence(passage, statement.shared_times, context)
    cut += [(a[1], b[0]) for a, b in pairwise(sorted(cut)) if re.fullmatch(_AND, passage.source[a[1] : b[0]])]
    part = part._replace(text=absences.title(passage, cut))
    return [
        part._replace(
            timing=one, zone=absences.zone_of(passage.text, one.window_start, context) if _is_days(one) else None
        )
        for one in timings
        if one.window_start
    ] or [part._replace(text=titles.title(passage, ()), timing=next(iter(timings), None))]


def _is_days(timing: Timing) -> bool:
    return not isinstance(timing.window_start, datetime) and not timing.repeat


class _Said(Life):
    """The work that the text itself has given so far. An id is a place in `parts`."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = [part for part in parts[-_LOOKED_BACK:] if part.type == RecordType.COMMITMENT]

    def work_like(self, text: str) -> Sequence[Open]:
        return [Open(at, part.text, waiting_on=part.waiting_on) for at, part in enumerate(self.parts)]


def _tied(part: Part, passage: Passage, context: Context, earlier: Sequence[Part]) -> tuple[Part, Passage, list[Span]]:
    """With what it waits on and what it holds up, and what is then left of the passage."""
    cut: list[Span] = []
    if (held := steps.held_up(passage)) and (work := named_by(held[1], context.life)):
        part, cut = part._replace(blocks=(work.id,)), [held[0]]
    if part.kind in OCCASIONS:
        return part, passage, cut
    said = _Said(earlier)
    for first, rest in steps.conditions(passage) if part.kind != CommitmentKind.WAIT else ():
        if own := named_by(first.text, said):
            part = part._replace(follows=(said.parts[own.id].span,))
        elif work := named_by(first.text, context.life):
            part = part._replace(depends=(work.id,))
        else:
            continue
        # "Send it to Ines" would not say what to send.
        is_whole = any(word.text in ("it", "them") for word in rest.content[:4]) or bool(first.times)
        is_whole = is_whole or bool(re.match(r"[再去]?(?:[发交寄送转]给|[^\0-\x7f]{1,3}$)", rest.text))
        return part, passage if is_whole else replace(rest, marks=passage.marks), cut
    last = earlier[-1] if earlier else None
    if last and last.type == RecordType.COMMITMENT and _can_block(last) and not last.parent:
        opening = passage.source[last.span[1] : min(passage.start + 16, passage.end)]
        if (then := re.match(_THEN, opening)) and last.span[1] + then.end() >= passage.start:
            has_hour = any(isinstance(time.start, datetime) or time.repeat for time in passage.times)
            part = part if has_hour else part._replace(follows=(last.span,))
    return part, passage, cut


def _can_block(part: Part) -> bool:
    return part.kind in (CommitmentKind.TASK, CommitmentKind.WAIT) and not (part.timing and part.timing.repeat)


def named_by(phrase: str, life: Life) -> Open | None:
    """A blocker hides work from the plan, so one word in passing is not enough to name it."""
    if (work := closest(phrase, life)) is None:
        return None
    weight = sum(one.weight for one in terms_of(phrase, words(phrase)).values())
    least = 0.2 if has_han(phrase) else 0.25
    return work if steps.shared_with(phrase, f"{work.title} {work.waiting_on or ''}") >= weight * least else None
