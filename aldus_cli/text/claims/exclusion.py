"""A diet, an allergy or a lack, against liking or having what it leaves out."""

from aldus_cli.text.claims import vocabulary
from aldus_cli.text.claims.claim import Claim, Set
from aldus_cli.text.claims.clauses import is_verb
from aldus_cli.text.claims.lists import listed

_CONSUMING = frozenset({"eat", "drink", "have", "take"})
_BESIDE_THE_POINT = frozenset({"wish", "maybe", "smell", "味", "闻", "钓", "tank", "oil", "cake", "shop"})
_MEALS = frozenset({"breakfast", "lunch", "dinner"})
_PREPARED = frozenset("grill roast fry smoke bake steam boil scramble ice".split())


def excludes(limit: Claim, other: Claim) -> bool:
    banned = _banned(limit)
    if (
        other.negative
        or other.is_doubly_negative
        or banned.isdisjoint(other.words)
        or "PAST" in other.marks
        or "allergy" in other.words
    ):
        return False
    if banned & listed("words", "people"):
        return not _owner(limit) and _has_one(other, banned)
    return _owner(limit) == _owner(other) and _consumes(other, banned)


def _has_one(claim: Claim, banned: Set) -> bool:
    """ "My brother lives in Rome", "I have a dog"."""
    if claim.order[0] in ("MY", "I") and banned.intersection(claim.order[1:2]):
        return True
    return "have" in claim.verbs and not claim.subject and claim.words.isdisjoint(("wish", "maybe", "fear"))


def _consumes(claim: Claim, banned: Set) -> bool:
    """Not a substitute for it, and not cooking or buying it for someone else."""
    rest = claim.words - banned - _owner(claim)
    if rest & (listed("words", "substitute") | listed("words", "people") | _BESIDE_THE_POINT):
        return False
    first = min(map(claim.order.index, banned.intersection(claim.order)), default=0)
    if any(map(is_verb, rest.intersection(claim.order[:first]) - claim.subject - _PREPARED - {"start"})):
        return False
    return claim.likes or bool(claim.verbs & _CONSUMING or rest & _MEALS)


def _owner(claim: Claim) -> Set:
    people = claim.subject & (listed("words", "people") | claim.names)
    unlisted = claim.order[0] not in ("I", "MY") and "BE" not in claim.marks
    return frozenset(
        word for word in claim.subject if (unlisted and not word.isascii()) or word in people
    ) - vocabulary.ruled_out("vegan")


def _banned(claim: Claim) -> Set:
    things = claim.words - claim.subject
    if (
        claim.times
        or claim.amounts
        or claim.condition
        or (claim.setting and "allergy" not in things)
        or "PAST" in claim.marks
    ):
        return frozenset()
    if not claim.negative and "allergy" in things:
        allergens = claim.words - _owner(claim) - {"allergy"} - listed("words", "people") - {"pet"}
        return frozenset().union(*map(vocabulary.covered, allergens)) if len(allergens) == 1 else frozenset()
    if not claim.negative:
        return vocabulary.ruled_out(min(things)) if len(things) == 1 and not claim.likes else frozenset()
    if len(things) != 1 or claim.likes or "RARELY" in claim.marks:
        return frozenset()
    covered = vocabulary.covered(min(things))
    is_object = claim.order[-1] in things and claim.verbs & {"eat", "have"}
    return covered if len(covered) > 1 or is_object else frozenset()
