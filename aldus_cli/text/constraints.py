"""What a memory says about when work may be planned, and which kinds of work it covers."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.model.times import Conventions
from aldus_cli.text import lexicon, stems
from aldus_cli.text.claims.vocabulary import listed, pattern, plain, sections
from aldus_cli.text.dates.meaning.hours import MIDNIGHT, NOON
from aldus_cli.text.dates.weekly import Phrase, phrases

_WORD = r"[a-z0-9]+(?:[-:][a-z0-9]+)*"
_MOST_WORDS = 2

Spans = tuple[tuple[int, int], ...]

_APPOINTMENT_MINUTES = 60
_WEEK = frozenset(range(7))
_DAWN = 360
_MOST_PARTS = 4
_DAY_KINDS = frozenset({"days", "workdays", "weekend"})
_RUN_OF_DAYS = "[- 到至~]"
_WHOLE_DAY = ((0, MIDNIGHT),)


def _activity_named(word: str) -> str | None:
    return next(filter(None, map(_names().get, _forms(word))), None)


def _read_activity(phrase: str) -> str:
    """A known kind and whom or what it is for ("calls sam"), or else the phrase's own words. May be empty."""
    filler = "|".join(sections("schedule")["filler"])
    words = pattern(f"{_chinese_names()}|{_WORD}|{filler}|[\u3400-\u9fff]| ").findall(phrase)
    kinds = [word for word in words if _activity_named(word)]
    spaced = "".join(
        " " if _activity_named(word) or pattern(filler).fullmatch(word) else _spaced(word) for word in words
    )
    others = [_noun(word) for word in spaced.split() if len(word) > 1 and not _is_small(word)]
    # "Write emails" is email, "code review" a review, and "run migrations" no exercise.
    if not kinds or (others and "run" in _forms(kinds[-1])):
        return " ".join(others[:_MOST_WORDS])
    return " ".join(
        [_activity_named(kinds[-1]) or "", *(word for word in others if word not in listed("schedule", "generic"))][
            :_MOST_WORDS
        ]
    )


def _spaced(word: str) -> str:
    return f" {word} " if word.isascii() else word


def _is_small(word: str) -> bool:
    classes = lexicon.english(word).classes
    return (
        word[0].isdigit()
        or word in listed("schedule", "small")
        or (bool(classes) and classes[0] in listed("schedule", "grammar"))
    )


def _noun(word: str) -> str:
    entry = lexicon.english(word)
    return entry.base if entry.classes or entry.ending == "s" else word


@cache
def _names() -> dict[str, str]:
    names = reversed(sections("activities"))
    return {word.lstrip("^"): name for name in names for word in listed("activities", name)}


@cache
def _chinese_names() -> str:
    return "|".join(sorted((word for word in _names() if not word.isascii()), key=len, reverse=True))


def _forms(word: str) -> tuple[str, ...]:
    """The word, and all that it may be a form of."""
    return word, *stems.bases(word)


@lru_cache(maxsize=256)
def _matcher(activity: frozenset[str]) -> Callable[[str], bool]:
    """A test of lower-case titles."""
    choices = [[_test(term) for term in name.split()] for name in activity]
    split = pattern(_WORD).findall

    def matches(title: str) -> bool:
        words = split(title)
        for tests in choices:
            for test in tests:
                if not test(title, words):
                    break
            else:
                return True
        return False

    return matches


def _test(term: str) -> Callable[[str, list[str]], bool]:
    said = listed("activities", term) | {term} if term in sections("activities") else _ways(term)
    anywhere = frozenset(form for word in said if word[0] != "^" for form in stems.inflections(word))
    opening = frozenset(form for word in said if word[0] == "^" for form in stems.inflections(word[1:]))
    chinese = [word for word in said if not word.isascii()]

    def test(title: str, words: list[str]) -> bool:
        if words and (words[0] in opening or not anywhere.isdisjoint(words)):
            return True
        return not title.isascii() and any(map(title.__contains__, chinese))

    return test


def _ways(term: str) -> frozenset[str]:
    """ "Gardening" is also "garden", and "mum" "mother"."""
    kin = next((line.split() for line in sections("schedule")["kin"] if term in line.split()), [])
    return frozenset({*_forms(term), lexicon.english(term).base, *kin})


class Constraint(NamedTuple):
    hard: bool
    avoid: bool  # keep the work out of these times; otherwise keep it inside them
    weekdays: frozenset[int]  # Monday is 0; empty is every day
    spans: Spans  # minutes from local midnight
    activity: frozenset[str]  # any one of these; empty is all work. "calls sam" needs both of its words


class _Stance(NamedTuple):
    hard: bool
    avoid: bool
    activity: frozenset[str]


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
    """None unless the text says when its writer does, or does not do, something. Of two rules, the first."""
    found = (_read(_clause(wording), conventions) for wording in _wordings(plain(text).lower()))
    return next(filter(None, found), None)


def applies(constraint: Constraint, title: str) -> bool:
    """Whether a commitment with this title, tags included, is the constraint's activity."""
    return not constraint.activity or _matcher(constraint.activity)(title.lower())


@cache
def _cue(name: str) -> str:
    """A cue's English lines match whole words."""
    lines = sections("schedule")[name]
    return "|".join(rf"\b(?:{line})(?![a-z])" if line.isascii() and line[0] not in "^[" else line for line in lines)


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
    times = phrases(sentence)
    for index, (before, time) in enumerate(pairwise(times), 1):
        if _opens_another_rule(before, sentence[before.end : time.start], time):
            sentence, times = sentence[: time.start], times[:index]
            break
    edges = [0, *(edge for time in times for edge in (time.start, time.end)), len(sentence)]
    text = "@".join(sentence[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    named = [sentence[time.start : time.end] for time in times if time.kind == "days"]
    plural = pattern(r"(?:day|morning|afternoon|evening|night)s\b").search(sentence)
    return _Clause(text, times, bool(named) and not plural and not any(map(pattern(_RUN_OF_DAYS).search, named)))


def _opens_another_rule(before: Phrase, gap: str, time: Phrase) -> bool:
    """ "Mondays or after 4", "mornings to afternoons", "上午写代码下午开会"."""
    if (before.kind in _DAY_KINDS) != (time.kind in _DAY_KINDS):
        return bool(pattern(r"\bor\b|或").search(gap))
    rival = pattern(r"\b(?:to|over|than|not)\b").search(gap) or _read_activity(gap)
    return before.kind == time.kind != "at" and bool(rival) and not pattern(_cue("except")).search(gap)


def _read(clause: _Clause, conventions: Conventions) -> Constraint | None:
    stance = _stance(clause) if clause.times and not clause.says("no-rule", "other") and _is_own(clause) else None
    if stance is None or _is_one_off(clause):
        return None
    days, spans = _days(clause, conventions), _spans(clause, avoid=stance.avoid)
    if not days or not spans or (days == _WEEK and spans == _WHOLE_DAY):
        return None
    weekdays = frozenset() if days == _WEEK else days
    return Constraint(stance.hard and not clause.says("soft"), stance.avoid, weekdays, spans, stance.activity)


def _is_one_off(clause: _Clause) -> bool:
    """ "I can't work on Friday" is about one Friday. Chinese has no plural, so there it takes a word such as 不了."""
    return clause.lone_day and clause.says("one-off") and not clause.says("recurring")


def _is_own(clause: _Clause) -> bool:
    """The subject is the writer, or there is none."""
    opening = pattern(_cue("lead-in")).sub("", clause.text)
    if not opening.isascii():
        known = pattern(_cue("filler")).match(opening) or _activity_named(opening[:2]) or _activity_named(opening[0])
        return "我" in opening or bool(known) or (clause.text[0] in "@每天" and clause.says("busy"))
    first = pattern(r"[ ,:]").split(opening)[0]
    return first in listed("schedule", "openers") or bool(_activity_named(first)) or first.endswith("-free")


def _stance(clause: _Clause) -> _Stance | None:
    negative = clause.says("not") != clause.says("only-then")
    if _is_busy(clause) and (clause.says("reserved") or not negative):
        return _Stance(negative, True, frozenset())
    activity = _activity(clause)
    if activity is None:
        return None
    if negative or (clause.says("stop", "start") and "at" in clause.kinds) or _stops(clause, "after"):
        return _Stance(True, True, activity)
    if _stops(clause, "before") or clause.says("only", "only-then") or (not activity and _states_hours(clause)):
        return _Stance(True, False, activity)
    return _Stance(False, False, activity) if activity or clause.says("best") else None


def _stops(clause: _Clause, kind: str) -> bool:
    return kind in clause.kinds and clause.says("stop")


def _is_busy(clause: _Clause) -> bool:
    """The time is taken by something that is not work."""
    timed = not clause.kinds.isdisjoint(("at", "between")) or clause.says("reserved")
    return timed and clause.says("busy") and (clause.says("reserved") or not clause.says("best", "only"))


def _states_hours(clause: _Clause) -> bool:
    """ "I work 9 to 5" gives all the hours; "I work Saturdays" and "I work 9 to 1 on Saturdays" do not."""
    days = frozenset().union(*(time.days for time in clause.times))
    hours = not clause.kinds.isdisjoint(("between", "until"))
    most_days = len(days) > 2 or "workdays" in clause.kinds
    return not clause.says("best") and (most_days or (hours and not clause.kinds & _DAY_KINDS))


def _activity(clause: _Clause) -> frozenset[str] | None:
    """Empty for all work, and None when the clause is about something that is not planned."""
    text = pattern(_cue("aside")).sub(" ", clause.text).replace("work out", "workout").replace("-free", " ")
    if pattern(_cue("unplanned")).search(text):
        return None
    found = frozenset(filter(None, map(_read_activity, pattern(r"\b(?:or|and|nor)\b|[,/、或和]|也不").split(text))))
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
    clocks = [_span(_settled(time, clause, avoid=avoid, evening=evening), avoid=avoid) for time in limits]
    spans = _union(clocks) or parts or _WHOLE_DAY
    if len(clocks) == 2 and spans == _WHOLE_DAY:  # after 9 and before 5
        spans = _outside(_union(map(_outside, clocks)))
    return _outside(spans) if clause.says("outside") else spans


def _limit(time: Phrase, clause: _Clause) -> Phrase:
    """To start at 10 is to keep out of the hours before 10."""
    if time.kind != "at" or _is_busy(clause):
        return time
    if clause.says("start") and (not clause.says("stop") or time != [t for t in clause.times if t.kind == "at"][-1]):
        return time._replace(kind="before")
    return time._replace(kind="after") if clause.says("stop") else time


def _settled(time: Phrase, clause: _Clause, *, avoid: bool, evening: bool) -> Phrase:
    """A bare hour is in the evening where the rule is about the day's end, and early where it is about its start."""
    if time.sure or time.kind == "between":
        return time
    if time.first >= NOON:
        early = time.first >= 17 * 60 and time.kind == "before" and avoid and not evening and clause.says("work")
        return time._replace(first=time.first - NOON) if early else time
    ends_day = time.kind == ("after" if avoid else "until") or (time.kind == "after" and time.first < 9 * 60)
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
