"""Sets the claims of one text against those of another. A glance at the words settles most pairs unparsed."""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from aldus_cli.model.times import Conventions
from aldus_cli.text.claims import agreement, vocabulary
from aldus_cli.text.claims.agreement import differ_in_detail, is_same
from aldus_cli.text.claims.claim import Claim, Set, claims
from aldus_cli.text.claims.denial import denies, excludes, opposes
from aldus_cli.text.claims.replacement import replaces, reverses
from aldus_cli.text.claims.terms import read
from aldus_cli.text.claims.vocabulary import is_whole, listed, pattern, plain, sections
from aldus_cli.text.constraints import read_constraint
from aldus_cli.text.stems import stem

_TOKEN = r"[a-z\u00df-\u024f][a-z0-9\u00df-\u024f]*[+#]*|[^\x00-\u024f]|[$£€¥%°]"
# Words that parsing supplies for another term.
_IMPLIED = {"MOVE": "live", "work": "commute", "drink": "alcohol", "hour": "minute", "week": "day"}
# Words that it makes from a part of a word, from a capital or from no word at all.
_MADE = "golang maymonth leftside rightside sell rank perform earn number last quitting unpleasant".split()


class Relation(NamedTuple):
    kind: Literal["same", "conflict"]
    why: str


_REWORDED = Relation("same", "the same claim in other words")
_OPPOSED = Relation("conflict", "opposite stances on one thing")
_REVERSED = Relation("conflict", "a reversed comparison")
REPLACED = Relation("conflict", "a new value for something that has only one")
ENDED = Relation("conflict", "one says that the other no longer holds")
_EXCLUDED = Relation("conflict", "one rules out what the other includes")


def _may_relate(new: str, old: str) -> bool:
    ours = _parsed(new)
    if _is_spelled_out(new) and ours.isdisjoint(_glanced(old)):
        return False
    return not ours.isdisjoint(_parsed(old))


@lru_cache(maxsize=16384)
def _parsed(text: str) -> Set:
    return frozenset().union(*(_of_term(word) for claim in claims(text) for word in claim.words | claim.beaten or {""}))


@lru_cache(maxsize=16384)
def _glanced(text: str) -> Set:
    """All that a text's words could be read as, whatever stands beside them."""
    return frozenset().union(*map(_of_token, pattern(_TOKEN).findall(plain(text).lower())))


@lru_cache(maxsize=256)
def _is_spelled_out(text: str) -> bool:
    """Whether another text can reach this one only through words that are written in it."""
    ours = _parsed(text)
    made = any(term.startswith(("@", "=")) or "(at)" in term or term.endswith(("typ", "type")) for term in ours)
    return not made and ours.isdisjoint(_unwritten())


@cache
def _unwritten() -> Set:
    readings = (line.partition(" =>")[2] for line in sections("marks")["rewrites"])
    terms = {term for reading in readings for term in read(pattern(_TOKEN).findall(reading))}
    return frozenset({""}).union(*map(_of_term, terms | {*_MADE}))


@lru_cache(maxsize=16384)
def _of_token(token: str) -> Set:
    base = vocabulary.lemma(token)
    return _of_term(base).union(*map(_of_term, _phrase_terms().get(token, set()) | _phrase_terms().get(base, set())))


@cache
def _phrase_terms() -> dict[str, set[str]]:
    """What the listed phrases are read as, by the longest word of each."""
    found: dict[str, set[str]] = {}
    for phrase, terms in vocabulary.readings().items():
        found.setdefault(max(reversed(phrase), key=len), set()).update(
            terms, (_IMPLIED[t] for t in terms if t in _IMPLIED)
        )
    return found


@lru_cache(maxsize=16384)
def _of_term(term: str) -> Set:
    """The term, its stem, its rivals, and what it covers or rules out."""
    if term.isascii() and term.isupper():
        return frozenset()
    rivals = (min(kind.members) for kind in vocabulary.kinds(term))
    work = ["work"] if term in listed("words", "scheduling") else []  # "my day off" is about work
    return vocabulary.covered(term).union(vocabulary.ruled_out(term), rivals, work, [stem(term)])


def relation(new: str, old: str) -> Relation | None:
    """None when both can stand, or when it is not plain that they cannot."""
    if new.casefold().split() == old.casefold().split():
        return _REWORDED if new.strip() else None
    if not _may_relate(new, old):
        return None
    ours, theirs = claims(new), claims(old)
    # A claim that both texts make is not at odds with the rest of either.
    added = [a for a in ours if not any(is_same(a, b) for b in theirs)]
    dropped = [b for b in theirs if not any(is_same(a, b) for a in ours)]
    if ours and not added and not dropped:
        return _REWORDED if is_whole(new) and is_whole(old) and not differ_in_detail(new, old) else None
    if len(ours) == len(theirs) == 1 and _set_one_constraint(new, old, ours[0], theirs[0]):
        return None if differ_in_detail(new, old) else _REWORDED
    return next(filter(None, (_conflict(a, b) for a in added for b in dropped)), None)


def _set_one_constraint(new: str, old: str, ours: Claim, theirs: Claim) -> bool:
    """Both steer the plan alike, and neither has a detail that a constraint leaves out."""
    timed = all(claim.times or agreement.clocks(claim) for claim in (ours, theirs))
    if not timed or not (ours.words ^ theirs.words) <= listed("words", "scheduling") or not is_whole(new + old):
        return False
    constraint = read_constraint(new, Conventions())
    return constraint is not None and constraint == read_constraint(old, Conventions())


def _conflict(new: Claim, old: Claim) -> Relation | None:
    if verdict := _denial(new, old) if new.negative != old.negative else _change(new, old):
        return verdict
    return _EXCLUDED if excludes(new, old) or excludes(old, new) else None


def _denial(new: Claim, old: Claim) -> Relation | None:
    negative, positive = (new, old) if new.negative else (old, new)
    if not denies(negative, positive):
        return None
    return ENDED if "ENDED" in negative.marks else _OPPOSED


def _change(new: Claim, old: Claim) -> Relation | None:
    if reverses(new, old):
        return _REVERSED
    if replaces(new, old):
        return REPLACED
    return _OPPOSED if opposes(new, old) else None
