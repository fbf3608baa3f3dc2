"""What a query asks for: its terms, each with a weight, any date that it names, and the scope of its filters."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from typing import NamedTuple

from aldus_cli.features import values
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Actor, stated_type
from aldus_cli.model.times import MONTHS, When, day_of, first_instant, last_instant
from aldus_cli.model.visibility import OWNER
from aldus_cli.store import projects, visibility
from aldus_cli.store.database import Vault
from aldus_cli.store.index import facets, terms
from aldus_cli.store.index.lookup import Scope
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.people import Directory

_LONGEST_QUERY = 2000
_MOST_TERMS = 48
_STOP_WORDS = frozenset(
    """
    a about after again all also am an and any anything are arent as at be because been before being both but by can
    cant could couldnt did didnt do does doesnt doing dont during each ever for from had has have having he her here
    hers herself him himself his how i if in into is isnt it its itself just many me might more most much must my myself
    no nor not of off on once only or other our ours out over own same shall she should so some something such than that
    the their theirs them themselves then there these they this those through to too until up us very was wasnt we were
    what when where whether which while who whom whose why will with wont would you your yours yourself
    """.split()
)
_STOP_CHARACTERS = frozenset("的了吗呢吧啊呀么什怎哪谁我你他她它们是在有和与或就都也还这那个些把被给对从到得着过要不没")
_STOP_PAIRS = frozenset("时候 为什 怎样 如何 多少 是否 关于 哪里 一下 可以 应该".split())
# Of a lone character in a longer run, and of a pair that is half a stop word. Either may be a word, but seldom is.
_SLIGHT = 0.3
_OTHER_NAME = 0.8
_MONTH = "|".join(MONTHS)
_DAY = r"([0-3]?[0-9])(?:st|nd|rd|th)?"
_NAMED_MONTH = re.compile(rf"\b(?:{_DAY} (?:of )?)?({_MONTH})\b(?: {_DAY}\b)?")
_NUMBERED_MONTH = re.compile(r"(?:[0-9]{4}-|(?<![0-9])(?=[0-9]{1,2}月))([01]?[0-9])(?:[-月]([0-3]?[0-9])|月|\b)")
_YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])")

Bound = str | When | None

_EARLIEST, _LATEST = date(1000, 1, 2), date(9999, 12, 1)
_AHEAD = re.compile(r"(?i)\b(?:next|this|coming|tom\w*|tmrw?|in|from|end)\b|[下明后本这底]")
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tue|wed|thu|fri|sat|sun|weekend)|周|星期|礼拜")


class Query(NamedTuple):
    weights: dict[str, float]  # by term, in the order written
    dates: tuple[str, ...]  # facets, which favour a record written then but never find one


def parse(text: str) -> Query:
    text = text[:_LONGEST_QUERY]
    found = list(weighted(text))
    weights: dict[str, float] = {}
    # A query of nothing but stop words means them.
    for term, weight in [pair for pair in found if pair[1]] or [(term, 1.0) for term, _ in found]:
        weights[term] = max(weight, weights.get(term, 0))
    return Query(dict(islice(weights.items(), _MOST_TERMS)), tuple(dict.fromkeys(_dates(text.lower())))[:_MOST_TERMS])


def with_other_names(asked: Query, text: str, directory: Directory) -> Query:
    """Whoever is asked for by one name is looked for by their others too."""
    named = directory.called(text[:_LONGEST_QUERY]) or directory.named_in(text[:_LONGEST_QUERY])
    others = (pair for person in named for name in person.names for pair in weighted(name) if pair[1] == 1)
    added = {term: _OTHER_NAME for term, _ in islice(others, _MOST_TERMS) if term not in asked.weights}
    return asked._replace(weights=asked.weights | added)


def has_a_subject(text: str) -> bool:
    return any(weight for _, weight in weighted(text[:_LONGEST_QUERY]))


def weighted(text: str) -> Iterator[tuple[str, float]]:
    for start, end, is_unspaced in terms.runs(text):
        word = text[start:end]
        if is_unspaced:
            yield from _unspaced(word)
        elif term := terms.term(word):
            is_name = (len(word) > 1 and word.isupper() and not text.isupper()) or word in ("Will", "Will's")
            is_operator = word in ("AND", "OR", "NOT")
            yield term, float(terms.folded(word) not in _STOP_WORDS or (is_name and not is_operator))


def _unspaced(run: str) -> Iterator[tuple[str, float]]:
    pairs = [run[at : at + 2] for at in range(len(run) - 1)]
    stopped = _STOP_CHARACTERS.union(*(pair for pair in pairs if pair in _STOP_PAIRS))
    for pair in pairs:
        yield pair, (1.0, _SLIGHT, 0.0)[sum(character in stopped for character in pair)]
    # Two characters alone are one word: 合同 does not ask for 同事.
    for character in run if len(run) != 2 else "":
        yield character, 0.0 if character in stopped else _SLIGHT if pairs else 1.0


def _dates(text: str) -> Iterator[str]:
    named = [(MONTHS.index(name) + 1, before or after) for before, name, after in _NAMED_MONTH.findall(text)]
    for month, day in [*named, *_NUMBERED_MONTH.findall(text)]:
        yield facets.of_month(int(month))
        yield from [facets.of_day(int(month), int(day))] if day else []
    yield from (facets.of_year(int(year)) for year in _YEAR.findall(text))


def read(ws: Workspace, reader: Actor, type: str | None, project: str | None, first: Bound, last: Bound) -> Scope:
    audience = visibility.audience_of(ws.vault, reader)
    unseen = frozenset() if audience == OWNER else visibility.unseen(ws.vault, audience)
    wanted: list[tuple[str, ...]] = [(facets.of_type(stated_type(type)),)] if type else []
    wanted += [_in_project(ws.vault, project, reader)] if project else []
    if first is None and last is None:
        return Scope(tuple(wanted), None, unseen)
    start, end = _days(ws, first or _EARLIEST)[0], _days(ws, last or _LATEST)[1]
    if start > end and isinstance(last, str):  # "monday" to "friday", said on a Wednesday
        end = day_of(values.closed_period(ws, last)[1])
    if start > end:
        raise InvalidInput(f"The period would start on {start} and end on {end}. Give dates such as 2026-03-13.")
    return Scope(tuple(wanted), (first_instant(start, ws.zone), last_instant(end, ws.zone)), unseen)


def _in_project(vault: Vault, name: str, reader: Actor) -> tuple[str, ...]:
    from aldus_cli.features.records.filters import family_of

    family = family_of(projects.seen_by(vault, reader), name) or [projects.get(vault, name, reader)]
    return tuple(facets.of_project(one.uuid) for one in family)


def _days(ws: Workspace, value: str | When) -> tuple[date, date]:
    start, end = _past_period(ws, value) if isinstance(value, str) else values.period(ws, value)
    first, last = (min(max(day_of(when), _EARLIEST), _LATEST) for when in (start, end or start))
    return first, last


def _past_period(ws: Workspace, value: str) -> tuple[When, When]:
    """Nothing was captured in the future, so "monday" and "june" are the last ones and not the next."""
    start, end = values.closed_period(ws, value)
    if day_of(start) <= ws.now().date() or _AHEAD.search(value):
        return start, end
    is_weekday = _WEEKDAY.search(value) is not None
    then = ws.now() - timedelta(days=7 if is_weekday else 365)
    return values.closed_period(replace(ws, settings=replace(ws.settings, clock=lambda: then)), value)
