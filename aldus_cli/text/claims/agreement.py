"""Whether two claims say the same, with no number, time or other detail added, dropped or changed."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.text.claims import vocabulary
from aldus_cli.text.claims.claim import PERIODS, Claim, Set, is_person, is_word
from aldus_cli.text.claims.vocabulary import listed, pattern, plain, sections
from aldus_cli.text.dates.meaning.hours import NOON

_SAME_OCCASION_MINUTES = 300
_WIDEST_RATIO = 50
BOUNDS = frozenset({"MAX", "MIN", "ABOVE"})
_UNITS = frozenset({"minute", "money", "percent", "age", "degree"})

_DETAILS = frozenset("FAVOURITE ONLY SOMETIMES RARELY ALLOW PAST ENDED MAX MIN ABOVE ABLE".split())
_CONSUMING = frozenset({"eat", "drink", "have", "take"})
_CONTRARY_LINKS = ({"TO", "FROM"}, {"FOR", "WITH"})
_DIRECTIONS = ("TO", "FROM", "before", "after")
_DEFINITIONS = {"vegetarian": "meat", "teetotal": "alcohol", "only-child": "sibling"}


class Clock(NamedTuple):
    bond: str
    minute: int
    sure: bool


def clocks(claim: Claim) -> dict[str, Clock]:
    parts = (amount[1:].split(":") for amount in sorted(claim.amounts) if amount[0] == "@")
    return {bond: _clock(bond, int(minute), not doubt, claim) for bond, minute, *doubt in parts}


def _clock(bond: str, minute: int, sure: bool, claim: Claim) -> Clock:
    if not sure and "@p0" in claim.times:
        return Clock(bond, minute % NOON, True)
    late = not sure and minute < NOON and ("@p1080" in claim.times or (bond == "after" and claim.negative))
    return Clock(bond, minute + NOON * late, sure)


def _gap(a: Clock, b: Clock) -> int:
    gap = abs(a.minute - b.minute)
    return gap if a.sure and b.sure else min(gap % NOON, -gap % NOON)


def _numbers(claim: Claim) -> Set:
    return frozenset(amount for amount in claim.amounts if amount[0] == "=")


def agree(a: Claim, b: Claim) -> bool:
    first, second = clocks(a), clocks(b)
    return (
        (_numbers(a), a.amounts & PERIODS, first.keys()) == (_numbers(b), b.amounts & PERIODS, second.keys())
        and not any(_gap(first[bond], second[bond]) for bond in first)
        and _same_units(a, b)
    )


def _same_units(a: Claim, b: Claim) -> bool:
    first, second = _UNITS.intersection(a.order), _UNITS.intersection(b.order)
    return first <= second or second <= first


def count_alike(a: Claim, b: Claim) -> bool:
    """For claims in different words: a limit of 5,000 and one approval are not two values of one quantity."""
    if ("percent" in a.order) != ("percent" in b.order) and "money" in a.order + b.order:
        return False
    sizes = [_size(min(numbers)) for numbers in (_numbers(a) - _numbers(b), _numbers(b) - _numbers(a)) if numbers]
    return len(sizes) < 2 or not min(sizes) or max(sizes) < _WIDEST_RATIO * min(sizes)


def _size(number: str) -> float:
    return float(number.strip("=月"))


def _is_year(claim: Claim) -> bool:
    return _UNITS.isdisjoint(claim.order) and all(1900 < _size(number) < 2100 for number in _numbers(claim))


def differ(new: Claim, old: Claim) -> bool:
    """Whether the two give different values for one quantity, supposing that they speak of one thing."""
    return _clocks_differ(new, old) or (_same_units(new, old) and _numbers_differ(new, old))


def _clocks_differ(new: Claim, old: Claim) -> bool:
    first, second = clocks(new), clocks(old)
    if "at" in first.keys() ^ second.keys() and len(first) == len(second) == 1 and not new.negative:
        return _misses(*first.values(), *second.values()) or _misses(*second.values(), *first.values())
    gaps = {bond: gap for bond in first.keys() & second.keys() if (gap := _gap(first[bond], second[bond]))}
    if not gaps or (new.negative and gaps.keys() - {"before", "after"} and not new.is_change):
        return False
    # A dog is walked at 7 and again at 6.
    once = new.is_change or "BE" in new.marks or new.likes or not new.words.isdisjoint(listed("words", "daily"))
    return "ALSO" not in new.marks and (once or gaps.get("at", 0) < _SAME_OCCASION_MINUTES)


def _misses(time: Clock, limit: Clock) -> bool:
    return (
        time.bond == "at" and limit.bond in ("before", "after") and _gap(time, limit) > 0 and not _inside(time, limit)
    )


def _numbers_differ(new: Claim, old: Claim) -> bool:
    first, second = _numbers(new), _numbers(old)
    periods = new.amounts & PERIODS, old.amounts & PERIODS
    if all(periods) and periods[0] != periods[1]:
        return not new.negative and (first == second or "times" in new.order + old.order) and _is_schedule(new, old)
    if not first - second or not second - first:
        return False
    if _is_year(new) != _is_year(old) and min(map(_size, first | second)) < 100:
        return False  # "since 2003" and "for eleven years"
    bounds = new.marks & BOUNDS, old.marks & BOUNDS
    if bounds[0] != bounds[1]:
        return (
            _breaks(new, old) or _breaks(old, new) or (not all(bounds) and (_is_update(new, old) or _is_rule(new, old)))
        )
    one_value = len(first - second) == 1 or not new.words.isdisjoint(listed("words", "single")) or "月" in new.order
    return one_value and "ALSO" not in new.marks and (not new.negative or bool(bounds[0]) or "before" in new.words)


def _is_schedule(new: Claim, old: Claim) -> bool:
    return "ALSO" not in new.marks and (new.marks | old.marks).isdisjoint(BOUNDS)


def _is_update(new: Claim, old: Claim) -> bool:
    return new.is_change or not new.words.isdisjoint(listed("words", "single"))


def _is_rule(new: Claim, old: Claim) -> bool:
    """Beside "within 30 days", a bare "14 days" is a limit too, unless it reports what someone does."""
    bare = old if new.marks & BOUNDS else new
    return "ABOVE" not in new.marks | old.marks and bare.marks.isdisjoint(("I", "USUALLY", "SOMETIMES"))


def _breaks(limit: Claim, other: Claim) -> bool:
    if len(_numbers(limit)) != 1 or len(_numbers(other)) != 1:
        return False
    bound, value = (_size(min(_numbers(claim))) for claim in (limit, other))
    if "MAX" in limit.marks:
        return value > bound
    return "MIN" in limit.marks and value < bound and "ABOVE" not in other.marks


def _inside(time: Clock, limit: Clock) -> bool:
    return time.minute < limit.minute if limit.bond == "before" else time.minute > limit.minute


def falls_within(positive: Claim, negative: Claim) -> bool:
    """Whether the hour at which one does a thing is among those at which the other forbids it."""
    forbidden = [clock for clock in clocks(negative).values() if clock.bond in ("before", "after")]
    return any(
        _inside(time, limit) or time[:2] == limit[:2]
        for time in clocks(positive).values()
        for limit in forbidden
        if time.bond in ("at", "from", "till", limit.bond)
    )


def is_same(a: Claim, b: Claim) -> bool:
    return (
        _defines(a, b)
        or _defines(b, a)
        or (
            (a.negative, a.times, _beaten(a)) == (b.negative, b.times, _beaten(b))
            and (a.words == b.words or (a.words ^ b.words <= listed("words", "idle") and bool(a.words & b.words)))
            and agree(a, b)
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
    return sorted(clock.minute for clock in clocks(claim).values())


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


def differ_in_detail(new: str, old: str) -> bool:
    a, b = plain(new).lower(), plain(old).lower()
    return (
        any(_has(source, a) != _has(source, b) for source in sections("details")["added"])
        or any(_choose_apart(line.split(" / "), a, b) for line in sections("details")["changed"])
        or _makes_plural(a, b)
        or _makes_plural(b, a)
    )


def _has(source: str, text: str) -> bool:
    return pattern(source).search(text) is not None


def _choose_apart(sources: list[str], a: str, b: str) -> bool:
    first, second = ({source for source in sources if _has(source, text)} for text in (a, b))
    return bool(first and second) and first.isdisjoint(second)


def _makes_plural(one: str, several: str) -> bool:
    """ "I have a cat", "I have cats"."""
    owned = pattern(r"\b(?:my|our|ha(?:ve|s)(?: an?)?) ([a-z]+)").findall
    first, second = set(owned(one)), set(owned(several))
    return any(word + "s" in second - first for word in first - second)
