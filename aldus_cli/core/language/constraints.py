"""What a memory says about when work may be planned."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from aldus_cli.core.language import lexicon
from aldus_cli.core.language.claims.hours import DAY, NOON, WEEK, Phrase, phrases
from aldus_cli.core.language.claims.lists import listed, pattern, plain, sections

if TYPE_CHECKING:
    from aldus_cli.core.domain.times import Conventions

Spans = tuple[tuple[int, int], ...]

_APPOINTMENT_MINUTES = 60
_DAY_KINDS = ("days", "workdays", "weekend")
_WORD = r"[a-z0-9]+(?:[-:][a-z0-9]+)*"


class Constraint(NamedTuple):
    hard: bool
    avoid: bool  # keep the work out of these times; otherwise keep it inside them
    weekdays: frozenset[int]  # Monday is 0; empty is every day
    spans: Spans  # minutes from local midnight
    activity: frozenset[str]  # any one of these; empty is all work. "calls sam" needs both of its words


class _Clause(NamedTuple):
    text: str  # with "@" in place of each time
    times: list[Phrase]
    gaps: list[str]  # the words before each time

    def says(self, cue: str) -> bool:
        return bool(pattern(_cue(cue)).search(self.text))


def read_constraint(text: str, conventions: "Conventions") -> Constraint | None:
    """None unless the text says when its writer does, or does not do, something."""
    said = pattern(_cue("reason")).split(plain(text).lower())
    for sentence in filter(None, said[:1] + said[1:4]):
        if found := _read(_clause(sentence), conventions):
            return found
    return None


def applies(constraint: Constraint, title: str) -> bool:
    """Whether a commitment with this title, tags included, is the constraint's activity."""
    return not constraint.activity or _matcher(constraint.activity)(title.lower())


@cache
def _cue(name: str) -> str:
    """A cue's English lines match whole words."""
    lines = sections("schedule")[name]
    return "|".join(rf"\b(?:{line})(?![a-z])" if line.isascii() and line[0] not in "^[" else line for line in lines)


def _clause(sentence: str) -> _Clause:
    sentence = pattern(r"n't\b|(?<=\bdo)nt\b|(?<=\bca)n?nt\b|(?<=\bcan)not\b").sub(" not", sentence.strip())
    sentence = pattern(r"'(?:m|d|re|ll|ve|s)\b|@").sub("", sentence)
    times = phrases(sentence)
    ends = [0, *(time.end for time in times)]
    gaps = [sentence[end : time.start] for end, time in zip(ends, times, strict=False)]
    return _Clause("@".join([*gaps, sentence[ends[-1] :]]), times, gaps)


def _read(clause: _Clause, conventions: "Conventions") -> Constraint | None:
    if not clause.times or clause.says("no-rule") or not _is_own(clause):
        return None
    stance = _stance(clause)
    if stance is None:
        return None
    hard, avoid, activity = stance
    days, spans = _times(clause, conventions, avoid=avoid)
    if not spans or days is None or (not days and spans == ((0, DAY),)):
        return None
    return Constraint(hard and not clause.says("soft"), avoid, days, spans, activity)


def _is_own(clause: _Clause) -> bool:
    """The subject is the writer, or there is none."""
    if not clause.text.isascii():
        return not clause.says("other")
    opening = pattern(_cue("lead-in")).sub("", clause.text).split()[:2]
    if not opening or clause.says("other"):
        return False
    first = opening[0].strip(",:")
    return first in listed("schedule", "openers") or bool(_named(first)) or first.endswith("-free")


def _stance(clause: _Clause) -> tuple[bool, bool, frozenset[str]] | None:
    """Whether the rule is hard, whether it keeps work out, and which work."""
    kinds = {time.kind for time in clause.times}
    activity = _activity(clause)
    negative = clause.says("not") != clause.says("only-then")
    if clause.says("busy") and not negative and not clause.says("best") and not clause.says("only"):
        timed = kinds & {"at", "between"} or clause.says("reserved")
        if timed:
            return False, True, frozenset()
    if activity is None:
        return None
    if "at" in kinds and (clause.says("stop") or clause.says("start")):
        return True, True, activity
    if negative or (clause.says("stop") and "after" in kinds):
        return True, True, activity
    if clause.says("stop") and "before" in kinds:
        return True, False, activity
    if clause.says("only") or clause.says("only-then") or (not activity and _states_hours(clause, kinds)):
        return True, False, activity
    return (False, False, activity) if activity or clause.says("best") else None


def _states_hours(clause: _Clause, kinds: set[str]) -> bool:
    """ "I work 9 to 5" gives all the hours; "I work Saturdays" and "I work 9 to 1 on Saturdays" do not."""
    days = frozenset().union(*(time.days for time in clause.times))
    return not clause.says("best") and (
        len(days) > 2 or (not kinds & {*_DAY_KINDS} and bool(kinds & {"between", "until"}))
    )


def _activity(clause: _Clause) -> frozenset[str] | None:
    """Empty for all work, and None when the clause is about something that is not planned."""
    text = pattern(_cue("aside")).sub(" ", clause.text).replace("work out", "workout").replace("-free", " ")
    if pattern(_cue("unplanned")).search(text):
        return None
    pieces = (" ".join(_terms(piece)) for piece in pattern(r"\b(?:or|and|nor)\b|[,/、或和]|也不").split(text))
    found = frozenset(filter(None, pieces))
    return found if found or clause.says("work") else None


def _terms(piece: str) -> list[str]:
    """A known activity and whom it is with, or else the words themselves."""
    kinds, others = [], []
    for word in pattern(f"{_chinese_activities()}|{_WORD}|{_cue('filler')}|[\u3400-\u9fff]").findall(piece):
        if name := _named(word):
            kinds.append(name)
        elif word not in listed("schedule", "small") and not pattern(_cue("filler")).fullmatch(word):
            others += [] if _is_grammar(word) else [word]
    words = pattern(r"(?<=[^ -~]) (?=[^ -~])").sub("", " ".join(others)).split()
    if kinds:
        return [_main(kinds), *(word for word in words if word not in listed("schedule", "generic"))][:2]
    return [_stem(word) for word in words[:2]]


def _main(kinds: list[str]) -> str:
    """ "Write emails" is email, and "code review" a review."""
    return kinds[-1]


def _is_grammar(word: str) -> bool:
    entry = lexicon.english(word)
    return word.isdigit() or (bool(entry.classes) and entry.classes[0] in listed("schedule", "grammar"))


def _stem(word: str) -> str:
    entry = lexicon.english(word)
    return entry.base if entry.classes or entry.ending == "s" else word


def _times(clause: _Clause, conventions: "Conventions", *, avoid: bool) -> tuple[frozenset[int] | None, Spans]:
    kept, excepted = _split(clause)
    days = _weekdays(kept, conventions)
    if exceptions := _weekdays(excepted, conventions):
        days = (days or WEEK) - exceptions
        if not days:
            return None, ()
    parts = _union(_span(time, clause, avoid) for time in kept if time.kind == "part")
    evening = bool(parts) and parts[0][0] >= NOON
    clocks = [
        _span(_settled(t, clause, avoid, evening), clause, avoid) for t in kept if t.kind not in (*_DAY_KINDS, "part")
    ]
    spans = _union(clocks) or parts or ((0, DAY),)
    if len(clocks) == 2 and spans == ((0, DAY),):
        spans = _outside(_union(map(_outside, clocks)))
    if clause.says("outside"):
        spans = _outside(spans)
    return (frozenset() if days == WEEK else days), spans


def _split(clause: _Clause) -> tuple[list[Phrase], list[Phrase]]:
    """The times of the rule, and those after "except". "Mondays or after 4" is two rules, of which this is the first."""
    for index, (before, time) in enumerate(pairwise(clause.times), 1):
        gap = clause.gaps[index]
        if pattern(_cue("except")).search(gap):
            return clause.times[:index], clause.times[index:]
        if (before.kind in _DAY_KINDS) != (time.kind in _DAY_KINDS) and pattern(r"\bor\b|或").search(gap):
            return clause.times[:index], []
    return clause.times, []


def _weekdays(times: list[Phrase], conventions: "Conventions") -> frozenset[int]:
    named = {"workdays": conventions.workdays, "weekend": WEEK - conventions.workdays}
    return frozenset().union(*(named.get(time.kind, time.days) for time in times))


def _settled(time: Phrase, clause: _Clause, avoid: bool, evening: bool) -> Phrase:
    """Moves a bare 7 to 11 to the evening where the rule is about the day's end."""
    if time.sure or time.kind == "between":
        return time
    if time.first >= NOON:
        early = time.first >= 17 * 60 and (clause.says("start") or (avoid and time.kind == "before"))
        return time._replace(first=time.first - NOON) if early and not evening else time
    ends_day = time.kind == ("after" if avoid else "until") or (time.kind == "after" and time.first < 9 * 60)
    late = evening or ends_day or (clause.says("stop") and not clause.says("start"))
    return time._replace(first=time.first + NOON) if late else time


def _span(time: Phrase, clause: _Clause, avoid: bool) -> Spans:
    kind = time.kind
    if kind == "at" and not clause.says("busy"):
        starts = clause.says("start") and (not clause.says("stop") or time is not clause.times[-1])
        kind = "before" if starts else "after" if clause.says("stop") else kind
    if kind in ("part", "between"):
        # To keep out of the morning is also to keep out of the hours before it.
        first = 0 if kind == "part" and avoid and time.first <= 360 else time.first
        return ((first, time.last),) if first < time.last else ((0, time.last), (first, DAY))
    if kind == "at":
        return ((time.first, min(time.first + _APPOINTMENT_MINUTES, DAY)),)
    if kind == "after":
        return ((0, 360),) if time.first == DAY else ((time.first, DAY),)
    return ((0, time.first),)


def _union(groups: Iterable[Spans]) -> Spans:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(span for group in groups for span in group if span[0] < span[1]):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(merged.pop()[1], end)
        merged.append((start, end))
    return tuple(merged)


def _outside(spans: Spans) -> Spans:
    edges = [0, *(edge for span in spans for edge in span), DAY]
    return _union([tuple(zip(edges[::2], edges[1::2], strict=True))])


def _named(word: str) -> str | None:
    return _activity_names().get(word)


@cache
def _activity_names() -> dict[str, str]:
    names = reversed(sections("activities"))
    return {form: name for name in names for word in listed("activities", name) for form in _forms(word.lstrip("^"))}


@cache
def _chinese_activities() -> str:
    return "|".join(sorted((word for word in _activity_names() if not word.isascii()), key=len, reverse=True))


def _forms(word: str) -> set[str]:
    if not word.isascii():
        return {word}
    stems = {word, word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i"}
    return {word, word + "s"} | {stem + ending for stem in stems for ending in ("es", "ed", "ing")}


@lru_cache(maxsize=256)
def _matcher(activity: frozenset[str]) -> Callable[[str], bool]:
    choices = [[_term_test(term) for term in name.split()] for name in activity]
    split = pattern(_WORD).findall

    def matches(title: str) -> bool:
        words = split(title)
        return any(all(test(title, words) for test in tests) for tests in choices)

    return matches


def _term_test(term: str) -> Callable[[str, list[str]], bool]:
    said = listed("activities", term) | {term} if term in sections("activities") else {term, _stem(term)}
    anywhere = frozenset(form for word in said if word[0] != "^" for form in _forms(word))
    opening = frozenset(form for word in said if word[0] == "^" for form in _forms(word[1:]))
    chinese = [word for word in said if not word.isascii()]

    def test(title: str, words: list[str]) -> bool:
        if words and (words[0] in opening or not anywhere.isdisjoint(words)):
            return True
        return not title.isascii() and any(map(title.__contains__, chinese))

    return test
