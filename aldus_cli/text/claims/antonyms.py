"""Two claims that agree in all but one word, which is the opposite of the other's: stable and unstable."""

from functools import cache

from aldus_cli.text.claims import amounts
from aldus_cli.text.claims.claim import Claim, Set
from aldus_cli.text.claims.clauses import is_word
from aldus_cli.text.claims.lists import listed, sections
from aldus_cli.text.claims.sameness import do_alike, is_swapped
from aldus_cli.text.claims.terms import read
from aldus_cli.text.stems import without_e

_PREFIXES = ("un", "dis", "in", "im", "il", "ir", "non")
_SHORTEST_STEM = 3
_HEDGES = frozenset({"PAST", "SOMETIMES", "ALSO"})


def opposes(a: Claim, b: Claim) -> bool:
    """For two claims of which neither is a denial."""
    if a.negative or b.negative or (a.marks | b.marks) & _HEDGES or not (a.words & b.words or a.times):
        return False
    if (a.times, a.beaten) != (b.times, b.beaten) or not amounts.agree(a, b) or is_swapped(a, b):
        return False
    if _fears_what_pleases(a, b) or _fears_what_pleases(b, a):
        return True
    ours, theirs = _own(a, b), _own(b, a)
    if len(ours) != 1 or len(theirs) != 1 or a.likes != b.likes or not do_alike(a, b):
        return False
    first, second = min(ours), min(theirs)
    if not _is_said_of_it(first, a) or not _is_said_of_it(second, b):
        return False
    described = "BE" in a.marks & b.marks
    return frozenset({first, second}) in _pairs() or (
        described and (_negates(first, second) or _negates(second, first))
    )


def _own(claim: Claim, other: Claim) -> Set:
    words = claim.words - other.words
    return words - listed("words", "idle") or words


def _is_said_of_it(word: str, claim: Claim) -> bool:
    """Not a condition, and not a modifier that picks out another thing: "on good days", "my rich uncle"."""
    if word in claim.subject | claim.condition | claim.setting or word not in claim.order:
        return False
    following = claim.order[claim.order.index(word) + 1 :][:1]
    return "BE" in claim.marks or not any(map(is_word, following))


def _fears_what_pleases(afraid: Claim, other: Claim) -> bool:
    """To be afraid of a thing. One may well like a film that frightens."""
    at_ease = (other.likes or "ALLOW" in other.marks) and "fear" not in other.words
    return at_ease and "fear" in afraid.order[:-1] and afraid.words - {"fear"} == other.words and not afraid.condition


def _negates(word: str, other: str) -> bool:
    if word in _false_friends():
        return False
    stem = without_e(other)
    return len(stem) >= _SHORTEST_STEM and any(without_e(word) == prefix + stem for prefix in _PREFIXES)


@cache
def _false_friends() -> Set:
    return frozenset(term for word in listed("antonyms", "false-friends") for term in read([word]))


@cache
def _pairs() -> frozenset[Set]:
    lines = (line.split(":") for line in sections("antonyms")["pairs"])
    sides = ([[term for word in side.split() for term in read([word])] for side in line] for line in lines)
    return frozenset(frozenset({a, b}) for left, right in sides for a in left for b in right)
