"""The English grammar. A span that is plainly a time, but that it cannot resolve, goes to parsedatetime."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache

from aldus_cli.model.times import TimeMention
from aldus_cli.text.dates import digits
from aldus_cli.text.dates.chart import Column, Entry, Grammar, Tokens
from aldus_cli.text.dates.english import clocks, dates, lookalikes, neighbours, numbers, repeats, roles
from aldus_cli.text.dates.english.neighbours import DAY_PARTS, VERBS, Place
from aldus_cli.text.dates.meaning import hours
from aldus_cli.text.dates.mentions import Candidate, Value, candidates, choose
from aldus_cli.text.dates.values import Context, Moment

# It finds a date in almost anything, so it is shown only what it reads well: a sum of lengths in any order.
_STEP = r"\d{1,3} (?:minute|hour|day|week|month|year)s?"
_SUM = rf"{_STEP}(?: (?:, )?(?:and )?{_STEP}){{1,3}}"
_VETTED = rf"(?:in {_SUM}(?: from now)?|{_SUM} from now)(?= |$)"
_LONGEST_SUM = 18
_NEAR, _FAR = 22, 120  # days

_WEEKDAYS = frozenset("|".join(dates.WEEKDAYS).split("|"))
_LEANS = dict.fromkeys(
    "dinner supper restaurant table drinks pub party concert movie cinema film gig bed bedtime".split(), "pm"
)


def _sum_size(words: list[str]) -> int:
    """How many of the leading words may be handed over: "in 2 days and 1 week"."""
    vetted = re.match(_VETTED, " ".join(words), re.ASCII)
    return len(vetted[0].split()) if vetted else 0


def _resolve_sum(words: list[str], context: Context) -> Moment | None:
    try:
        return _parsed(" ".join(re.findall(_STEP, " ".join(words))), context)
    except (ValueError, OverflowError):  # beyond the calendar's years
        return None


def _parsed(lengths: str, context: Context) -> Moment:
    import parsedatetime

    calendar = parsedatetime.Calendar(version=parsedatetime.VERSION_CONTEXT_STYLE)
    fields, found = calendar.parse(lengths, context.now.replace(tzinfo=None))
    wall = datetime(*fields[:5])
    if not found.hasTime:
        return Moment(wall.date())
    return Moment(hours.instant(wall.date(), wall.hour * 60 + wall.minute, None, context.now.tzinfo), unit="minute")


_LEANS |= dict.fromkeys("breakfast wake alarm sunrise".split(), "am")
_LEANS |= dict.fromkeys("standup meeting interview dentist doctor school appointment coffee office".split(), "day")
_LEANS |= dict.fromkeys("nightly curry pizza pints beers cocktails karaoke trivia theatre theater opera".split(), "pm")
_UP_TO = frozenset(dates.TO.split("|"))
_UNITS = ("minute", "hour", "day", "week", "month", "year")
_LEAN_REACH = (range(-1, -6, -1), range(9))


def find(text: str, context: Context) -> list[TimeMention]:
    tokens = Tokens(text)
    context = _in_its_order(tokens, context)
    return list(choose(tokens, _candidates(tokens, context), roles.judge, context))


def _in_its_order(tokens: Tokens, context: Context) -> Context:
    """Where the month comes first, "11.02" and "11/02", said in February, are still the day that is close."""
    for word in tokens.words if context.conventions.date_order == "mdy" else ():
        if len(word) < 6 and (pair := re.fullmatch(r"([0-9]{1,2})(?:\.|/(?=0))([0-9]{2})", word)):
            orders = context, context._replace(conventions=replace(context.conventions, date_order="dmy"))
            own, other = (digits.pair(one, int(pair[1]), int(pair[2])) for one in orders)
            if own and other and (own.first - context.today).days > _FAR and (other.first - context.today).days < _NEAR:
                return orders[1]
    return context


def whole(text: str, context: Context) -> list[tuple[Value, str]]:
    tokens = Tokens(text)
    readings = []
    for start, stop, value in _candidates(tokens, context):
        before, after = neighbours.tie_before(tokens, start, 0), neighbours.tie_after(tokens, stop)
        if before.start == 0 and after.stop == len(tokens):
            readings.append((value, before.bond or after.bond))
    return readings


@cache
def _grammar() -> Grammar:
    grammar = Grammar(space=" ")
    for module in (numbers, dates, clocks, repeats):
        module.teach(grammar)
    return grammar


def columns(grammar: Grammar, tokens: Tokens, context: Context) -> Iterator[tuple[int, Column]]:
    return grammar.parse(_seeds(grammar, tokens, context))


def _candidates(tokens: Tokens, context: Context) -> list[Candidate]:
    parsed = columns(_grammar(), tokens, context)
    found = candidates(parsed, lambda start, stop, guess: lookalikes.is_unheld(Place(tokens, start, stop), guess))
    if firsts := {at for at in range(1, len(tokens) - 2) if tokens[at + 1] in _UP_TO and _opens_hours(tokens, at)}:
        found = _as_hours(found, firsts)
    read = {(start, stop) for start, stop, _ in found}
    starts = sorted({start for start, stop in read if _sum_goes_on(tokens, stop)})
    sums = [sum_ for start in starts if (sum_ := _from_fallback(tokens, start, read, context))]
    return sorted(sums + found, key=lambda candidate: (candidate.start, -candidate.stop))


def _opens_hours(tokens: Tokens, at: int) -> bool:
    """ "Tuesday 2-3pm" is hours even when Tuesday is the 2nd. In "Friday 13 - 3pm" and "Monday 16-20" it is the day."""
    first, last = tokens[at], tokens[at + 2]
    if not (first.isdecimal() and len(first) < 3 and tokens[at - 1 - (tokens[at - 1] in ",.")] in _WEEKDAYS):
        return False
    return int(first) <= 12 or tokens[at + 3] == "h" or (":" in last and tokens[at + 3] not in ("am", "pm"))


def _as_hours(found: list[Candidate], firsts: set[int]) -> list[Candidate]:
    """Without the readings that take one of these numbers for a day, where a range of hours reads as far."""
    reach: dict[int, int] = {}
    for one in filter(_is_hours, found):
        for at in firsts.intersection(range(one.start + 1, one.stop)):
            reach[at] = max(reach.get(at, 0), one.stop)
    return [
        one
        for one in found
        if _is_hours(one)
        or not isinstance(one.value, Moment)
        or not any(reach.get(at, 0) >= one.stop for at in range(one.start + 1, one.stop - 1))
    ]


def _is_hours(candidate: Candidate) -> bool:
    value = candidate.value
    return isinstance(value, Moment) and value.unit == "minute" and value.end is not None


def _sum_goes_on(tokens: Tokens, stop: int) -> bool:
    return tokens[stop - 1].startswith(_UNITS) and (tokens[stop].isdigit() or tokens[stop + 1].isdigit())


def _from_fallback(tokens: Tokens, start: int, read: set[tuple[int, int]], context: Context) -> Candidate | None:
    size = _sum_size(tokens.words[start : start + _LONGEST_SUM])
    if not size or (start, start + size) in read:
        return None
    moment = _resolve_sum(tokens.words[start : start + size], context)
    return moment and Candidate(start, start + size, moment)


def _seeds(grammar: Grammar, tokens: Tokens, context: Context) -> Iterator[tuple[int, list[Entry], Context]]:
    words = tokens.words
    leans = dict(_leans(tokens))
    for at in reversed(range(len(words))):
        word = words[at]
        entries = grammar.phrases_at(words, at, word) if grammar.knows(word) else []
        if "0" <= word[0] <= "9":
            entries += [(symbol, at + 1, value) for symbol, value in digits.readings(context, word)]
        elif at and words[at - 1][-1].isdigit() and tokens.glued(at):
            # "3p" and "2d" mean something only when they touch their number; the lexicon marks them with "^".
            entries += grammar.phrases_at(words, at, f"^{word}")
        if context.conventions.country and "day" in words[at + 1 : at + 5]:
            entries += _holiday_name(tokens, at)
        if entries:
            yield at, entries, context._replace(lean=leans[at]) if at in leans else context


def _leans(tokens: Tokens) -> Iterator[tuple[int, str]]:
    """The half of the day that a word such as "dinner" suggests, for each place near it in its clause."""
    for at, word in enumerate(tokens.words):
        if word in DAY_PARTS and tokens[at - 1] not in ("last", "good"):
            yield from ((at + step, "day" if word == "morning" else "pm") for step in range(1, 5))
        for reach in _LEAN_REACH if word in _LEANS else ():
            for near in (at + step for step in reach):
                if tokens[near] == "and" and tokens[near + 1] in VERBS:
                    break
                yield near, _LEANS[word]


def _holiday_name(tokens: Tokens, start: int) -> list[Entry]:
    """ "Heritage Day": capitals that end in "Day" may be a public holiday that only this country has."""
    stop = tokens.words.index("day", start + 1) + 1
    named = [at for at in range(start, stop) if tokens[at] not in ("'s", "'")]
    if not all(tokens.capital(at) for at in named):
        return []
    return [("LOCAL_HOLIDAY", stop, " ".join(tokens[at] for at in named))]
