"""A new value for something that a person has one of: a home, an employer, a manager, a name, a favourite."""

from aldus_cli.text.claims import paraphrase, vocabulary
from aldus_cli.text.claims.claim import Claim, Set
from aldus_cli.text.claims.clauses import is_word
from aldus_cli.text.claims.lists import listed
from aldus_cli.text.claims.rivals import rivalry

_PLACES = frozenset({"live", "born", "hometown"})
_VERBS = frozenset({"employer", "major", "lead", "drive"})
_AFTER_BE = frozenset({"name", "school", "bank", "spouse", "field", "manager", "surname", "blood"})


def has_new_value(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    """`ours` and `theirs` are the words that only the new claim has, and only the old."""
    ours, theirs = _values(new, ours, old), _values(old, theirs, new)
    if not ours or not theirs:
        return False
    if "FAVOURITE" in new.marks & old.marks:
        return "BE" in new.marks & old.marks and any(is_word(term) and term in old.order for term in new.order)
    attributes = new.words & old.words & (listed("words", "single") | listed("words", "held")) - {"deadline"}
    if new.likes or old.likes or not attributes or _may_be_several(new, old):
        return False
    if attributes & _PLACES:
        return _is_elsewhere(new, old, ours - new.aside, theirs - old.aside)
    assigned = attributes & _VERBS or all(_assigns(claim, attributes) for claim in (new, old))
    return bool(assigned) and _are_alike(new, old, _core(ours, new), _core(theirs, old), attributes)


def has_new_venue(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    """The wedding is in one town."""
    first, second = (
        frozenset(filter(vocabulary.regions, words - c.subject)) for words, c in ((ours, new), (theirs, old))
    )
    if _has_new_site(new, old, ours, theirs):
        return True
    if not first or not second or new.likes or old.likes or "have" in new.verbs | old.verbs:
        return False
    stated = any("BE" in claim.marks and claim.subject for claim in (new, old))
    apart = all(_are_apart(a, b) for a in first for b in second)
    found = paraphrase.overlap(new, old, first | second)
    return stated and apart and found is not None and not found.ours and not found.theirs


def _has_new_site(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    """ "The spare key is in the shed now": one thing, said to be somewhere else."""
    things = new.subject == old.subject and new.subject - new.names - listed("words", "people")
    placed = all("BE" in claim.marks and "IN" in claim.order and not claim.likes for claim in (new, old))
    return bool(things) and placed and new.is_change and ours <= new.setting and theirs <= old.setting


def _values(claim: Claim, words: Set, other: Claim) -> Set:
    """Empty when the words say whose attribute it is, or when it holds."""
    if claim.subject & claim.names & other.words:  # "my sister Nerith" is "Nerith"
        words -= listed("words", "people") & claim.subject
    words -= {"job", "语", "话"}
    leads = "lead" in claim.words and words <= claim.subject and "BE" not in claim.marks  # "Sam leads Atlas"
    scoped = words & (claim.subject | claim.condition | {"wish", "maybe"})
    return frozenset() if scoped and not leads else words


def _may_be_several(new: Claim, old: Claim) -> bool:
    """ "I have a sister called Ann"."""
    return "have" in new.verbs & old.verbs and not new.words.isdisjoint(listed("words", "people"))


def _assigns(claim: Claim, attributes: Set) -> bool:
    return "SWITCH" in claim.marks or ("BE" in claim.marks and not attributes.isdisjoint(claim.subject | _AFTER_BE))


def _core(words: Set, claim: Claim) -> Set:
    return words - claim.aside - claim.setting - listed("words", "vague") or words


def _are_alike(new: Claim, old: Claim, ours: Set, theirs: Set, attributes: Set) -> bool:
    """ "Acme" does not replace "a bank" or "in Berlin", nor "Sam" "vegetarian"."""
    if (ours <= listed("words", "qualities")) != (theirs <= listed("words", "qualities")):
        return False
    if "employer" in attributes and any(map(vocabulary.regions, ours)) != any(map(vocabulary.regions, theirs)):
        return False
    if attributes & listed("words", "single"):
        return bool(ours & new.names) == bool(theirs & old.names) or new.is_change or "name" in attributes
    return ours <= new.names and theirs <= old.names and bool(ours & new.setting) == bool(theirs & old.setting)


def _is_elsewhere(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
    if any("season" in kind.implied for word in ours | theirs for kind in vocabulary.kinds(word)):
        return False
    first, second = (frozenset(filter(vocabulary.regions, claim.words)) for claim in (new, old))
    if first and second and first != second:
        return all(_are_apart(a, b) for a in first for b in second)
    if not ours or not theirs or (any(map(vocabulary.is_region, first ^ second)) and not new.is_change):
        return False
    named = _is_named(ours, new), _is_named(theirs, old)
    if all(named):
        # An unknown name beside a known city may be a part of it.
        return new.is_change or (bool(first) == bool(second) and ours <= new.names and theirs <= old.names)
    return not any(named) and ("SWITCH" in new.marks or rivalry(ours, theirs) is not None)


def _is_named(words: Set, claim: Claim) -> bool:
    """Chinese has no capitals, so any words that follow the verb may be a name."""
    at = next((index for index, term in enumerate(claim.order) if term in _PLACES), 0)
    following = words.intersection(claim.order[at + 1 : at + 3]) if words.isdisjoint(claim.order[:at]) else ()
    return any(word in claim.names or vocabulary.regions(word) for word in words) or any(
        not word.isascii() and word not in ("楼", "层", "栋") for word in following
    )


def _are_apart(a: str, b: str) -> bool:
    return a != b and a not in vocabulary.regions(b) and b not in vocabulary.regions(a)
