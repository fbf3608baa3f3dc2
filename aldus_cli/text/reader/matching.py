"""Which open work a stretch of text may be about, and the cues by which the model weighs each candidate."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.model.times import day_of
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Life, Open
from aldus_cli.text.sameness import term
from aldus_cli.text.words import Word, is_han, words

MOST_CANDIDATES = 3
_LONGEST = 60
_EMPTY = frozenset(
    """determiner possessive object subject someone be was have do modal not preposition particle conjunction question
    degree hedge aspect interjection polite time""".split()
)
_EMPTY_WORDS = frozenset("'s re 的 了 着 个 把 给 一 下 过 吧 啊 呢 啦 得 和 跟 去 要 好 完".split())
_VERB, _CHARACTER, _PAIR, _NEAR = 0.45, 0.3, 0.5, 0.7
_CLEAR = 0.7


class Term(NamedTuple):
    name: str
    weight: float  # how much it says about which work is meant
    starts: tuple[int, ...]
    sort: str  # "verb", "name", "number" or "thing"


class Title(NamedTuple):
    terms: dict[str, Term]
    verb: str
    person: frozenset[str]
    initials: str


class Match(NamedTuple):
    work: Open
    strength: float
    shared: dict[str, str]  # the title's terms that the text has, each with the text's own


class Shelf:
    """The open work that one text is read against."""

    def __init__(self, works: Iterable[Open]) -> None:
        self.titles = {work: _title(work.title, work.waiting_on or "") for work in works}
        self._holders: dict[str, list[Open]] = {}
        for work, title in self.titles.items():
            for name in title.terms:
                self._holders.setdefault(name, []).append(work)
        self._found: dict[str, list[tuple[Open, str, float]]] = {}

    def matches(self, said: dict[str, Term]) -> list[Match]:
        """Best first."""
        strengths: dict[Open, float] = {}
        shared: dict[Open, dict[str, str]] = {}
        for own in said:
            for work, name, weight in self._holding(own):
                if name not in shared.setdefault(work, {}):
                    shared[work][name] = own
                    strengths[work] = strengths.get(work, 0.0) + weight
        # Of two titles that hold the same words, the one with less else in it is meant.
        found = (
            Match(work, value * (0.75 + 0.25 * self.cover(work, shared[work])), shared[work])
            for work, value in strengths.items()
        )
        return sorted(found, key=lambda match: -match.strength)[:MOST_CANDIDATES]

    def cover(self, work: Open, names: Iterable[str]) -> float:
        terms = self.titles[work].terms
        return sum(terms[name].weight for name in names) / sum(one.weight for one in terms.values())

    def _holding(self, own: str) -> list[tuple[Open, str, float]]:
        if own not in self._found:
            near = [name for name in self._holders if _is_near(own, name)] if len(own) > 2 and own.isascii() else []
            self._found[own] = [
                (work, name, self.titles[work].terms[name].weight * share / len(self._holders[name]) ** 0.5)
                for name, share in ((own, 1.0), *((name, _NEAR) for name in near))
                for work in self._holders.get(name, ())
            ]
        return self._found[own]


def closest(text: str, life: Life) -> Open | None:
    """The one piece of open work that a phrase such as "the proposal" names."""
    found = Shelf(life.work_like(text)).matches(terms_of(text, words(text)))
    is_clear = (
        found and found[0].strength >= _CLEAR / 2 and all(one.strength < found[0].strength * 0.85 for one in found[1:])
    )
    return found[0].work if is_clear else None


def terms_of(source: str, found: Sequence[Word]) -> dict[str, Term]:
    """Where a Chinese word ends is a guess, so it gives its characters and their pairs."""
    result: dict[str, Term] = {}
    characters: list[tuple[str, int, Word]] = []
    for word in found[:_LONGEST]:
        if word.tag in _EMPTY or word.text in _EMPTY_WORDS or word.is_punctuation:
            continue
        if is_han(word.text):
            characters += [(one, word.start + at, word) for at, one in enumerate(word.text)]
            continue
        sort = "number" if word.text[0].isdigit() else "verb" if word.tag.startswith("verb") else "thing"
        sort = "name" if not word.entry.classes and source[word.start].isupper() and word is not found[0] else sort
        weight = _VERB if word.tag == "verb" else 0.7 if sort in ("verb", "number") else 1.0
        for name in re.split("[-/]", term(word)):
            result[name] = Term(name, weight, (word.start,), sort)
    for one, _, word in characters:
        result[one] = Term(one, _CHARACTER, (word.start,), "verb" if word.tag == "verb" else "thing")
    for (a, first, left), (b, second, right) in pairwise(characters):
        if second == first + 1:
            result[a + b] = Term(a + b, _PAIR, (left.start, right.start), "pair")
    result.pop("", None)
    return result


@lru_cache(maxsize=4096)
def _title(title: str, person: str) -> Title:
    found = words(title[:200])
    terms, who = terms_of(title, found), terms_of(person, words(person[:60]))
    opens = found[0] if len(found) > 1 and found[0].entry.is_verb and not found[0].entry.ending else None
    verb = opens or next((word for word in found if is_han(word.text) and word.tag == "verb"), None)
    if opens and (name := term(opens)) in terms:
        terms[name] = terms[name]._replace(weight=min(_VERB, terms[name].weight), sort="verb")
    return Title(who | terms, term(verb) if verb else "", frozenset(who), "".join(word.text[0] for word in found))


def _is_near(a: str, b: str) -> bool:
    """One begins the other ("stats", "statistics"), ends it ("book", "rebook"), or is a slip of the finger away."""
    if a == b or len(b) < 3 or a[0].isdigit():
        return False
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if long.startswith(short) or (len(short) > 3 and long.endswith(short)):
        return True
    if len(short) < 5 or a[0] != b[0]:
        return False
    return a[:5] == b[:5] or (
        len(long) - len(short) < 2 and (Counter(long) - Counter(short)).total() < 2 and a[-1] == b[-1]
    )


def named_by(match: Match, said: dict[str, Term]) -> set[int]:
    """Where the words start that name the work. Its verb is left out, since its tense tells what happened."""
    return {start for own in match.shared.values() if said[own].sort != "verb" for start in said[own].starts}


def of_match(
    passage: Passage, said: dict[str, Term], match: Match, others: Sequence[Match], shelf: Shelf, today: date
) -> set[str]:
    work, title = match.work, shelf.titles[match.work]
    own = set(match.shared.values())
    extra = [one for name, one in said.items() if name not in own and one.sort != "pair"]
    lacking = [one for name, one in title.terms.items() if name not in match.shared and one.sort != "pair"]
    rival = max((other.strength for other in others if other is not match), default=0.0)
    explained = sum(said[name].weight for name in own) / sum(one.weight for one in said.values())
    script = "zh" if not passage.text.isascii() and any(map(is_han, own)) else "en"
    levels = {"strong": (match.strength, 0.25, 10), "covers": (shelf.cover(work, match.shared), 0.125, 8)}
    levels |= {"explains": (explained, 0.125, 8), "leads": (match.strength - rival + 1, 0.25, 9)}
    found = {
        f"{name} {script} {step}"
        for name, (value, size, most) in levels.items()
        for step in range(1, min(int(value / size), most) + 1)
    }
    verb = "none" if not title.verb else _verb_as_said(passage, title.verb)
    sorts = "+".join(sorted({title.terms[name].sort for name in match.shared}))
    kind = "wait" if work.waiting_on else "repeat" if work.repeats else "errand" if title.verb else "thing"
    found |= {
        "any",
        f"kind {kind}",
        f"verb {verb}",
        f"sorts {sorts}",
        f"verb {verb} {sorts}",
        f"best {match is others[0]}",
    }
    found |= {f"extra {script} {min(len(extra), 8)}", f"lacks {script} {min(len(lacking), 5)}"}
    found |= {f"extra {one.sort}" for one in extra} | {f"lacks {one.sort}" for one in lacking}
    found |= {f"swaps {one.sort}" for one in extra for other in lacking if one.sort == other.sort}
    found |= {f"shares {name}" for name in match.shared} | {f"titled {name}" for name in title.terms if len(name) > 1}
    found |= {f"pair {title.verb or kind} {one.name}" for one in extra[:8] if one.sort == "verb" or script == "zh"}
    found |= {f"{kind} says {word.text}" for word in passage.words[:16] if word.entry.classes or is_han(word.text)}
    if work.waiting_on:
        found.add(f"person {not title.person.isdisjoint(match.shared)} {bool(match.shared.keys() - title.person)}")
    if all(name != mine for name, mine in match.shared.items()):
        found.add("only near")
    band = min(int(match.strength / 0.5), 3)
    found |= {
        f"verb {verb} {band}",
        f"whole {not extra} {not lacking} {verb}",
        f"fit {band} {min(int(explained * 4), 3)}",
    }
    found.update(_of_neighbours(passage, said, match, title))
    found.update(_of_dates(passage, work, today))
    return {f"m {cue}" for cue in found}


def _verb_as_said(passage: Passage, verb: str) -> str:
    for at, word in enumerate(passage.words[:_LONGEST]):
        if word.entry.is_verb and term(word) == verb:
            after = passage.words[at + 1].text if is_han(verb) and passage.words[at + 1 :] else ""
            return f"said {word.entry.ending}{after if after in _EMPTY_WORDS else ''} {'first' if not at else 'later'}"
    return "other"


def _of_neighbours(passage: Passage, said: dict[str, Term], match: Match, title: Title) -> Iterator[str]:
    """In "Lena's rent" and "the gas bill", a word that the title lacks narrows down the one that it has."""
    named = named_by(match, said)
    sorts = {start: one.sort for one in said.values() if one.sort != "pair" for start in one.starts}
    found = passage.words[:_LONGEST]
    for before, word in pairwise(found):
        if word.start in named and before.start not in named:
            yield f"after {sorts.get(before.start) or before.text}"
        elif before.start in named and word.start not in named:
            yield f"before {sorts.get(word.start) or word.text}"
    first = next((at for at, word in enumerate(found) if word.start in named), None)
    yield f"named at {first if first is None else min(first, 6)}"
    last = next((name for name, one in reversed(title.terms.items()) if one.sort != "verb"), "")
    yield f"head {last in match.shared}"


def _of_dates(passage: Passage, work: Open, today: date) -> Iterator[str]:
    when = work.start or work.deadline
    days = (day_of(when) - today).days if when else None
    nearness = "undated" if days is None else "now" if days < 1 else "soon" if days < 4 else "later"
    said = [day_of(time.start) for time in passage.times if time.start]
    stated = "none" if not said else "same" if when and day_of(when) in said else "other"
    yield f"when {nearness}"
    yield f"when {stated} {bool(when)} {work.repeats}"
    yield f"sized {bool(work.minutes)}"
