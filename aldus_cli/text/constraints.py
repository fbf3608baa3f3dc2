"""What a memory says about when work may be planned, and how long its writer rests."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from aldus_cli.model.times import Conventions
from aldus_cli.text.activities import activity_named, matcher, read_activity
from aldus_cli.text.claims.vocabulary import listed, pattern, plain, sections
from aldus_cli.text.dates import read_minutes
from aldus_cli.text.dates.meaning.hours import MIDNIGHT, NOON
from aldus_cli.text.dates.weekly import Phrase, phrases

Spans = tuple[tuple[int, int], ...]
# A limit only takes time away. Hours may also add it, and a week turns the days that it leaves out into days off.
# A routine is time taken by something else, so it holds for personal tasks too.
Purpose = Literal["limit", "hours", "week", "routine", "lunch", "gap"]

_GAP, _LONGEST_GAP, _LONGEST_LUNCH = 15, 120, 240
_APPOINTMENT_MINUTES = 60
_WEEK = frozenset(range(7))
_DAWN = 360
_MOST_PARTS = 4
_DAY_KINDS = frozenset({"days", "workdays", "weekend"})
_RUN_OF_DAYS = "[- 到至~]"
_WHOLE_DAY = ((0, MIDNIGHT),)


class Constraint(NamedTuple):
    hard: bool
    avoid: bool  # keep the work out of these times; otherwise keep it inside them
    weekdays: frozenset[int]  # Monday is 0; empty is every day
    spans: Spans  # minutes from local midnight
    activity: frozenset[str]  # any one of these; empty is all work. "calls sam" needs both of its words
    purpose: Purpose = "limit"
    minutes: int | None = None  # of a gap, or of lunch. Lunch starts where its span does, and has none if it may slide


class _Stance(NamedTuple):
    hard: bool
    avoid: bool
    activity: frozenset[str]
    purpose: Purpose = "limit"


class _Clause(NamedTuple):
    text: str  # with "@" in place of each time
    times: list[Phrase]
    lone_day: bool  # it names its days as one would a date: "Friday", but not "Fridays" or "Monday to Friday"

    def says(self, *cues: str) -> bool:
        return any(pattern(_cue(cue)).search(self.text) for cue in cues)

    @property
    def kinds(self) -> set[str]:
        return {time.kind for time in self.times}


def read_constraint(text: str, conventions: Conventions) -> Constraint | None:
    """None unless the text is a standing rule that a plan can follow. Of two rules, the first."""
    return next(read_constraints(text, conventions), None)


def read_constraints(text: str, conventions: Conventions) -> Iterator[Constraint]:
    for statement in _statements(plain(text).lower()):
        found = (_rules(wording, conventions) for wording in _wordings(statement))
        yield from next(filter(None, found), ())


def why_unusable(text: str, conventions: Conventions) -> Literal["dated", "unread"] | None:
    """For a text that is no constraint and yet sounds like a rule about its writer's time."""
    clause = _clause(plain(text).lower())
    is_of_time = bool(clause.times) or clause.says("length", "period")
    if not (is_of_time and clause.says("planned") and clause.says("limiting", "not")) or clause.says("other", "past"):
        return None
    if not _is_own(clause) or clause.says("unplanned") or read_constraint(text, conventions):
        return None
    return "dated" if _is_one_off(clause) else "unread"


def applies(constraint: Constraint, title: str) -> bool:
    """Whether a commitment with this title, tags included, is the constraint's activity."""
    return not constraint.activity or matcher(constraint.activity)(title.lower())


@cache
def _cue(name: str) -> str:
    """A cue's English lines match whole words."""
    lines = sections("schedule")[name]
    return "|".join(rf"\b(?:{line})(?![a-z])" if line.isascii() and line[0] not in "^[" else line for line in lines)


def _statements(text: str) -> Iterator[str]:
    """Its sentences, each cut where a second rule with times of its own begins."""
    for sentence in pattern(_cue("sentence")).split(text)[:_MOST_PARTS]:
        start, opening = 0, ""
        for joint in list(pattern(_cue("joint")).finditer(sentence))[: 2 * _MOST_PARTS]:
            first, second = sentence[start : joint.start()], sentence[joint.end() :]
            if (carried := _second_rule(opening + first, second)) is not None:
                yield opening + first
                start, opening = joint.end(), carried
        yield opening + sentence[start:]


def _second_rule(first: str, second: str) -> str | None:
    """What goes before `second` to make it a rule by itself, if it is one."""
    ours, theirs = _clause(first), _clause(second)
    if ours.says("reason") or not (ours.times or ours.says("length")):
        return None
    if theirs.says("lunch", "meetings") and theirs.says("opens-rest"):
        return ""
    if not ours.times or not theirs.times or not pattern("[a-z\u3400-\u9fff]").search(ours.text):
        return None
    if theirs.says("opens-rule") and (ours.kinds - _DAY_KINDS or ours.says("not", "works")):
        return ""
    if not all(one.kinds & _DAY_KINDS and one.kinds - _DAY_KINDS for one in (ours, theirs)):
        return None
    return ours.text.partition("@")[0] if not pattern(_cue("lead-in")).sub("", theirs.text) else ""


def _wordings(text: str) -> Iterator[str]:
    """Each sentence up to each of its commas, shortest first, so that an explanation is left out."""
    for sentence in pattern(_cue("reason")).split(text)[:_MOST_PARTS]:
        parts = sentence.split(",")
        for end in range(1, min(len(parts), _MOST_PARTS)):
            if not pattern(_cue("continues")).match(_clause(parts[end]).text):
                yield ",".join(parts[:end])
        yield sentence


def _clause(sentence: str) -> _Clause:
    sentence = pattern(r"n't\b|(?<=\bdo)nt\b|(?<=\bca)n?nt\b|(?<=\bcan)not\b").sub(" not", sentence.strip())
    sentence = pattern(r"'(?:m|d|re|ll|ve|s)\b|@|(?<=until) after").sub("", sentence)
    sentence = pattern("朝([七八九十])晚([四五六七八九十])").sub(r"早上\1点到下午\2点上班", sentence)
    sentence = pattern("non-?work(?:ing)? (days?)").sub(r"\1 off", sentence)
    times = phrases(sentence)
    for index, (before, time) in enumerate(pairwise(times), 1):
        if _opens_another_rule(before, sentence[before.end : time.start], time):
            sentence, times = sentence[: time.start], times[:index]
            break
    edges = [0, *(edge for time in times for edge in (time.start, time.end)), len(sentence)]
    text = "@".join(sentence[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    named = [sentence[time.start : time.end] for time in times if time.kind == "days"]
    plural = pattern(r"(?:day|morning|afternoon|evening|night)s\b").search(sentence)
    days = frozenset().union(*(time.days for time in times))
    # Nobody asks for three days at once by their names, or for the same hour on two.
    is_list = len(days) > 2 or (len(days) == 2 and any(time.kind not in (*_DAY_KINDS, "part") for time in times))
    is_run = any(map(pattern(_RUN_OF_DAYS).search, named))
    return _Clause(text, times, bool(named) and not (plural or is_list or is_run))


def _opens_another_rule(before: Phrase, gap: str, time: Phrase) -> bool:
    """ "Mondays or after 4", "mornings to afternoons", "上午写代码下午开会"."""
    if (before.kind in _DAY_KINDS) != (time.kind in _DAY_KINDS):
        return bool(pattern(r"\bor\b|或").search(gap))
    rival = pattern(r"\b(?:to|over|than|not)\b").search(gap) or read_activity(gap)
    return before.kind == time.kind != "at" and bool(rival) and not pattern(_cue("except")).search(gap)


def _rules(wording: str, conventions: Conventions) -> list[Constraint]:
    """ "In the evenings and at weekends" is every evening, and all of the weekend."""
    both = [rule for half in _halves(wording) if (rule := _read(half, conventions))]
    if len(both) == 2 and all(rule.purpose == "limit" and rule.avoid == both[0].avoid for rule in both):
        if both[0].avoid:
            return both
        hours, days = sorted(both, key=lambda rule: len(rule.weekdays))
        # To keep inside either is to keep out of the other hours of the other days.
        return [hours._replace(avoid=True, weekdays=_WEEK - days.weekdays, spans=_outside(hours.spans))]
    return list(filter(None, [_read(wording, conventions)]))


def _halves(wording: str) -> list[str]:
    """The wording with only its hours and with only its days, if "and" or "or" joins the two."""
    times = phrases(wording)
    turns = [(a, b) for a, b in pairwise(times) if (a.kind in _DAY_KINDS) != (b.kind in _DAY_KINDS)]
    if len(turns) != 1:
        return []
    [(before, after)] = turns
    if not pattern(_cue("either")).fullmatch(wording[before.end : after.start].strip()):
        return []
    return [wording[: before.end] + wording[times[-1].end :], wording[: times[0].start] + wording[after.start :]]


def _read(wording: str, conventions: Conventions) -> Constraint | None:
    if rest := _rest(wording, conventions):
        return rest
    clause = _clause(wording)
    stance = _stance(clause) if clause.times and not clause.says("no-rule", "other") and _is_own(clause) else None
    # A number that is left over may be an hour that was not read, and the rule would then take the whole day.
    if (
        stance is None
        or _is_one_off(clause)
        or (clause.kinds <= _DAY_KINDS and pattern(r"\b\d+h?\b(?!:1)(?<!1:1)").search(clause.text))
    ):
        return None
    days, spans = _days(clause, conventions), _spans(clause, avoid=stance.avoid)
    if not days or not spans or (days == _WEEK and spans == _WHOLE_DAY and stance.purpose != "week"):
        return None
    weekdays = frozenset() if days == _WEEK and stance.purpose != "week" else days
    hard = stance.hard and not clause.says("soft")
    return Constraint(hard, stance.avoid, weekdays, spans, stance.activity, stance.purpose)


def _rest(wording: str, conventions: Conventions) -> Constraint | None:
    """Lunch, or the gap after meetings. Every word must be one that such a rule has."""
    is_gap = pattern(_cue("meetings")).search(wording)
    if not (is_gap or pattern(_cue("lunch")).search(wording)):
        return None
    length = pattern(_cue("length")).search(wording)
    minutes = read_minutes(length[0].replace("-", " ")) if length else None
    rest = pattern(_cue("length")).sub(" ", wording, 1)
    clause = _clause(pattern(_cue("meetings" if is_gap else "lunch")).sub(" ", rest).replace("一点", "1点"))
    if pattern(r"\w").search(left := pattern(_cue("rest-words")).sub("", clause.text)) or not left.isascii():
        return None
    if _is_one_off(clause) or (length and not minutes):
        return None
    weekdays = frozenset() if (days := _days(clause, conventions)) == _WEEK else days
    if is_gap:
        is_wanted = clause.says("not") if pattern(_cue("back-to-back")).search(wording) else not clause.says("not")
        if not (minutes or is_wanted) or (minutes or 0) > _LONGEST_GAP or clause.kinds - _DAY_KINDS:
            return None
        return Constraint(True, True, weekdays, (), frozenset(), "gap", minutes or _GAP)
    return _lunch(clause, weekdays, minutes)


def _lunch(clause: _Clause, weekdays: frozenset[int], minutes: int | None) -> Constraint | None:
    at = next((time for time in clause.times if time.kind in ("at", "between")), None)
    if clause.kinds & {"before", "after", "until"} or not (minutes or clause.says("habit")):
        return None
    if clause.says("not", "skips"):
        return None if at or minutes else Constraint(True, True, weekdays, (), frozenset(), "lunch", 0)
    spans = ((at.first, max(at.last, at.first + (minutes or 1))),) if at else ()
    minutes = minutes or (at.last - at.first if at and at.kind == "between" else None)
    if not (at or minutes) or not 0 < (minutes or 1) <= _LONGEST_LUNCH or (spans and spans[0][1] > MIDNIGHT):
        return None
    return Constraint(True, True, weekdays, spans, frozenset(), "lunch", minutes)


def _is_one_off(clause: _Clause) -> bool:
    """ "I can't work on Friday" is about one Friday. Chinese has no plural, so there it takes a word such as 不了."""
    if clause.says("dated"):
        return True
    if not clause.lone_day:
        return False
    gaps = clause.text.split("@")
    if any(
        time.kind == "days" and pattern(_cue("bound")).search(gap)
        for time, gap in zip(clause.times, gaps, strict=False)
    ):
        return True
    return (clause.text.isascii() or clause.says("one-off")) and not clause.says("recurring")


def _is_own(clause: _Clause) -> bool:
    """The subject is the writer, or there is none."""
    opening = pattern(_cue("lead-in")).sub("", clause.text)
    if not opening.isascii():
        known = pattern(_cue("filler")).match(opening) or activity_named(opening[:2]) or activity_named(opening[0])
        return "我" in opening or bool(known) or (clause.text[0] in "@每天" and clause.says("busy"))
    first = pattern(r"[ ,:]").split(opening)[0]
    return (
        clause.says("own")
        or first in listed("schedule", "openers")
        or bool(activity_named(first))
        or first.endswith("-free")
    )


def _stance(clause: _Clause) -> _Stance | None:
    negative = clause.says("not") != clause.says("only-then")
    if _leaves(clause) and not negative:
        return _Stance(True, True, frozenset(), "hours" if clause.says("start") else "limit")
    if _is_busy(clause) and (clause.says("reserved") or not negative):
        return _Stance(negative, True, frozenset(), "routine")
    activity = _activity(clause)
    if activity is None:
        return None
    if negative or (clause.says("stop", "start") and "at" in clause.kinds) or _stops(clause, "after"):
        is_stated = not (negative or activity or clause.says("must")) and "at" in clause.kinds
        return _Stance(True, True, activity, "hours" if is_stated else "limit")
    if not activity and (purpose := _states_hours(clause)):
        return _Stance(True, False, activity, purpose)
    if _stops(clause, "before") or clause.says("only", "only-then"):
        return _Stance(True, False, activity)
    return _Stance(False, False, activity) if activity or clause.says("best") else None


def _leaves(clause: _Clause) -> bool:
    """Whatever it is for, the day ends then. To leave at 8 is more likely to leave home."""
    clocks = [time for time in clause.times if time.kind not in _DAY_KINDS]
    if not (clocks and clause.says("leave") and clause.kinds <= {"at", "before", *_DAY_KINDS}):
        return False
    return clause.says("start") or NOON <= clocks[-1].first < (MIDNIGHT if clocks[-1].sure else 19 * 60)


def _stops(clause: _Clause, kind: str) -> bool:
    return kind in clause.kinds and clause.says("stop")


def _is_busy(clause: _Clause) -> bool:
    """The time is taken by something that is not work."""
    timed = not clause.kinds.isdisjoint(("at", "between")) or clause.says("reserved")
    return timed and clause.says("busy") and (clause.says("reserved") or not clause.says("best", "only"))


def _states_hours(clause: _Clause) -> Purpose | None:
    """ "I work Monday to Thursday" gives the whole week; "I work 9 to 1 on Saturdays" gives only that day."""
    clocks = clause.kinds - _DAY_KINDS
    if clause.says("best") or not clause.says("works"):
        return None
    if clocks and clocks.isdisjoint(("between", "until")):
        return "hours" if clocks == {"after"} and not clause.says("only", "only-then") else None
    if not clause.kinds & _DAY_KINDS:
        return "hours"
    is_run = any(len(time.days) > 2 for time in clause.times) and "until" not in clocks
    is_most = not clocks and (len(frozenset().union(*(t.days for t in clause.times))) > 2 or "workdays" in clause.kinds)
    is_whole = (is_run or is_most or (clause.says("only", "only-then") and not clocks)) and not clause.says("too")
    return "week" if is_whole else "hours"


def _activity(clause: _Clause) -> frozenset[str] | None:
    """Empty for all work, and None when the clause is about something that is not planned."""
    text = pattern(_cue("aside")).sub(" ", clause.text).replace("work out", "workout").replace("-free", " ")
    text = pattern(_cue("length")).sub(" ", text).replace("best thinking", "focus")
    if pattern(_cue("unplanned")).search(text):
        return None
    found = frozenset(filter(None, map(read_activity, pattern(r"\b(?:or|and|nor)\b|[,/、或和]|也不").split(text))))
    return found if found or clause.says("work") else None


def _days(clause: _Clause, conventions: Conventions) -> frozenset[int]:
    named = {"workdays": conventions.workdays, "weekend": _WEEK - conventions.workdays}
    kept, excepted = (frozenset().union(*(named.get(t.kind, t.days) for t in times)) for times in _split(clause))
    return (kept or _WEEK) - excepted


def _split(clause: _Clause) -> tuple[list[Phrase], list[Phrase]]:
    """The times of the rule, and those after "except"."""
    gaps = clause.text.split("@")[1:-1]
    at = next((index for index, gap in enumerate(gaps, 1) if pattern(_cue("except")).search(gap)), len(clause.times))
    return clause.times[:at], clause.times[at:]


def _spans(clause: _Clause, *, avoid: bool) -> Spans:
    times = [time for time in _split(clause)[0] if time.kind not in _DAY_KINDS]
    parts = _union(_span(time, avoid=avoid) for time in times if time.kind == "part")
    evening = bool(parts) and parts[0][0] >= NOON
    limits = (_limit(time, clause) for time in times if time.kind != "part")
    settled = (_lasting(_settled(time, clause, avoid=avoid, evening=evening), clause) for time in limits)
    clocks = [_span(time, avoid=avoid) for time in settled]
    spans = _union(clocks) or parts or _WHOLE_DAY
    if len(clocks) == 2 and spans == _WHOLE_DAY:  # after 9 and before 5
        spans = _outside(_union(map(_outside, clocks)))
    return _outside(spans) if clause.says("outside") else spans


def _lasting(time: Phrase, clause: _Clause) -> Phrase:
    """ "At 1 for 45 minutes" is from 1 to 1:45."""
    length = pattern(_cue("length")).search(clause.text) if time.kind == "at" else None
    minutes = read_minutes(length[0].replace("-", " ")) if length else None
    return time._replace(kind="between", last=min(time.first + minutes, MIDNIGHT)) if minutes else time


def _limit(time: Phrase, clause: _Clause) -> Phrase:
    """To start at 10 is to keep out of the hours before 10."""
    if time.kind == "before" and _leaves(clause):
        return time._replace(kind="after")
    if time.kind != "at" or (_is_busy(clause) and not _leaves(clause)):
        return time
    if clause.says("start") and (
        not clause.says("stop", "leave") or time != [t for t in clause.times if t.kind == "at"][-1]
    ):
        return time._replace(kind="before")
    return time._replace(kind="after") if clause.says("stop", "leave") else time


def _settled(time: Phrase, clause: _Clause, *, avoid: bool, evening: bool) -> Phrase:
    """A bare hour is in the evening where the rule is about the day's end, and early where it is about its start."""
    if time.sure or time.kind == "between":
        return time
    if time.first >= NOON:
        early = time.first >= 17 * 60 and time.kind == "before" and avoid and not evening and clause.says("work")
        return time._replace(first=time.first - NOON) if early else time
    is_late = time.kind == "after" and time.first < 9 * 60 and not clause.says("works")
    ends_day = time.kind == ("after" if avoid else "until") or is_late
    return (
        time._replace(first=time.first + NOON) if evening or ends_day or (not avoid and clause.says("stop")) else time
    )


def _span(time: Phrase, *, avoid: bool) -> Spans:
    if time.kind in ("part", "between"):
        # To keep out of the morning is also to keep out of the hours before it.
        first = 0 if time.kind == "part" and avoid and time.first <= _DAWN else time.first
        return ((first, time.last),) if first < time.last else ((0, time.last), (first, MIDNIGHT))
    if time.kind == "at":
        return ((time.first, min(time.first + _APPOINTMENT_MINUTES, MIDNIGHT)),)
    if time.kind == "after":
        return ((0, _DAWN),) if time.first == MIDNIGHT else ((time.first, MIDNIGHT if time.first >= _DAWN else _DAWN),)
    if time.kind == "until" and not avoid and time.first < _DAWN:  # the day runs on into the small hours
        return ((0, time.first), (_DAWN, MIDNIGHT))
    return ((0, time.first),)


def _union(groups: Iterable[Spans]) -> Spans:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(span for group in groups for span in group if span[0] < span[1]):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(merged.pop()[1], end)
        merged.append((start, end))
    return tuple(merged)


def _outside(spans: Spans) -> Spans:
    edges = [0, *(edge for span in spans for edge in span), MIDNIGHT]
    return _union([tuple(zip(edges[::2], edges[1::2], strict=True))])
