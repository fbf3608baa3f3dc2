"""Whether two claims say the same, with no detail added, dropped or changed."""

from collections.abc import Iterator
from itertools import pairwise

from aldus_cli.text.claims import amounts, vocabulary
from aldus_cli.text.claims.claim import Claim, Set
from aldus_cli.text.claims.clauses import is_person, is_word
from aldus_cli.text.claims.lists import listed

_DETAILS = frozenset("FAVOURITE ONLY SOMETIMES RARELY ALLOW PAST ENDED MAX MIN ABOVE ABLE".split())
_CONSUMING = frozenset({"eat", "drink", "have", "take"})
_CONTRARY_LINKS = ({"TO", "FROM"}, {"FOR", "WITH"})
_DIRECTIONS = ("TO", "FROM", "before", "after")
_DEFINITIONS = {"vegetarian": "meat", "teetotal": "alcohol", "only-child": "sibling"}


def is_same(a: Claim, b: Claim) -> bool:
    return (
        _defines(a, b)
        or _defines(b, a)
        or (
            (a.negative, a.times, _beaten(a)) == (b.negative, b.times, _beaten(b))
            and (a.words == b.words or (a.words ^ b.words <= listed("words", "idle") and bool(a.words & b.words)))
            and amounts.agree(a, b)
            and _minutes(a) == _minutes(b)
            and _details(a) == _details(b)
            and do_alike(a, b)
            and _same_stance(a, b)
            and not is_swapped(a, b)
            and not _recasts(a, b)
            and not _recasts(b, a)
        )
    )


def _details(claim: Claim) -> Set:
    """ "Not allowed" is a plain "never", and "need not" is not."""
    return claim.marks & _DETAILS - ({"ALLOW"} if claim.negative else set()) | _waived(claim)


def _minutes(claim: Claim) -> list[int]:
    """ "At 9pm" says more than "at 9"."""
    return sorted(clock.minute for clock in amounts.clocks(claim).values())


def _waived(claim: Claim) -> set[str]:
    return {"NEED"} if ("NOT", "NEED") in pairwise(claim.order) else set()


def _recasts(a: Claim, b: Claim) -> bool:
    """Another verb, preposition or doer: to have a guitar and to play it, "I owe Sam" and "Sam owes me"."""
    verbs = a.verbs | b.verbs
    if _repeated(a) and _repeated(b) and _repeated(a) != _repeated(b):
        return True  # each names both things, and then picks its own
    if a.likes and "play" in a.verbs - b.verbs:
        return True
    if any(link == "IN" and (verb, word) in pairwise(b.order) for verb, link, word in _triples(a) if is_word(verb)):
        return True  # to teach in French, and to teach French
    if a.verbs and b.verbs and a.verbs.isdisjoint(b.verbs) and not verbs <= _CONSUMING and "take" not in verbs:
        return True
    if any(
        word == other and {x, y} in _CONTRARY_LINKS for x, word in pairwise(a.order) for y, other in pairwise(b.order)
    ):
        return True
    if a.order[0] != "I" or b.order[0] == "I" or "BE" in a.marks | b.marks:
        return False
    someone = b.order[0] in (b.names | a.names) or is_person(b.order[0])
    return (someone and b.order[0] in b.subject - a.subject) or any(
        (word, "I") in pairwise(b.order) and word != a.order[-1] for word in a.order[1:2] if is_word(word)
    )


def _repeated(claim: Claim) -> set[str]:
    return {word for word in claim.words if claim.order.count(word) > 1}


def _triples(claim: Claim) -> Iterator[tuple[str, str, str]]:
    return zip(claim.order, claim.order[1:], claim.order[2:], strict=False)


def _defines(a: Claim, b: Claim) -> bool:
    """ "I'm vegetarian" is "I don't eat meat"."""
    defined = frozenset(_DEFINITIONS.get(word, word) for word in a.words)
    plain = not (b.likes or b.times or b.amounts or (a.marks | b.marks) & _DETAILS)
    return b.negative and not a.negative and defined == b.words != a.words and plain


def do_alike(a: Claim, b: Claim) -> bool:
    """Playing football is not watching it."""
    first, second = (claim.verbs - {"take", "have", "use"} for claim in (a, b))
    return not first or not second or bool(first & second)


def _beaten(claim: Claim) -> Set:
    """To choose the aisle is already to choose it over the window."""
    kinds = [kind for word in claim.words for kind in vocabulary.kinds(word) if kind.rivalry == "opposite"]
    return claim.beaten.difference(*(kind.members for kind in kinds))


def _same_stance(a: Claim, b: Claim) -> bool:
    """Liking is not doing, though an instruction or an unfailing choice states a liking."""
    if a.likes == b.likes:
        return ("BEST" in a.marks) == ("BEST" in b.marks) and ("watch" in a.verbs) <= bool(b.verbs or b.likes)
    liking, other = (a, b) if a.likes else (b, a)
    if "BEST" in other.marks or other.beaten:
        return True
    if other.subject and other.verbs:
        return False  # what a thing does is no instruction
    instruction = (
        "I" not in other.order[:1] and "MY" not in other.marks and other.subject <= liking.words - liking.subject
    )
    chosen = any(kind.rivalry == "opposite" for word in other.words for kind in vocabulary.kinds(word))
    return "have" not in other.verbs and (instruction or (chosen and "ALWAYS" in other.marks))


def is_swapped(a: Claim, b: Claim) -> bool:
    """The same words in other roles: "Sam reports to Dana", "Dana reports to Sam"."""
    ours, theirs = (claim.subject & (claim.names | listed("words", "people") | _unlisted(claim)) for claim in (a, b))
    if ours and theirs and not (ours <= theirs or theirs <= ours):
        return True
    if bool(a.subject & a.names) != bool(b.subject & b.names) and "I" in a.marks and "I" in b.marks:
        return True
    first, second = links(a), links(b)
    return any(first[link] != second[link] for link in first.keys() & second.keys()) or _pairs(a) != _pairs(
        b
    ) != [] != _pairs(a)


def _unlisted(claim: Claim) -> Set:
    return frozenset(word for word in claim.subject if len(word) == 1 and "BE" not in claim.marks)


def links(claim: Claim) -> dict[str, str]:
    return {link: word for link, word in pairwise(claim.order) if link in _DIRECTIONS and word in claim.words}


def _pairs(claim: Claim) -> list[tuple[str, str]]:
    """With two numbers, each belongs to its noun: "two cats and three dogs"."""
    pairs = sorted((number, word) for number, word in pairwise(claim.order) if number[0] == "=" and is_word(word))
    return pairs if len(pairs) > 1 else []
