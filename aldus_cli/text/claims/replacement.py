"""Conflicts of value: a new value for something of which there is only one, or a comparison turned round."""

from aldus_cli.text.claims import agreement, overlap, vocabulary
from aldus_cli.text.claims.agreement import do_alike, is_swapped, links
from aldus_cli.text.claims.claim import Claim, Set, is_person, is_verb, is_word
from aldus_cli.text.claims.overlap import PREFERRING, has_new_tool, has_rival, rivalry
from aldus_cli.text.claims.vocabulary import listed

_PLACES = frozenset({"live", "born", "hometown"})
_VERBS = frozenset({"employer", "major", "lead", "drive"})
_AFTER_BE = frozenset({"name", "school", "bank", "spouse", "field", "manager", "surname", "blood"})

_FOR_GOOD = frozenset({"born", "birthday", "hometown", "married", "graduate", "anniversary", "major"})

_RANK = frozenset({"priority", "important", "matter", "优先级", "重要"})
_MEASURES = frozenset("cheap expensive price cost budget rent salary rate big high heavy long fast older safe".split())
_LESSER = frozenset({"low", "short", "slow", "small", "weak", "worse", "差"})


def _has_new_value(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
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


def _has_new_venue(new: Claim, old: Claim, ours: Set, theirs: Set) -> bool:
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
    found = overlap.overlap(new, old, first | second)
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


def replaces(new: Claim, old: Claim) -> bool:
    if not _are_comparable(new, old):
        return False
    if (new.amounts or new.times) and _has_new_time_or_amount(new, old) and _are_about_one_thing(new, old):
        return True
    ours, theirs = new.words - old.words, old.words - new.words
    if new.negative or not ours or not theirs or "ALSO" in new.marks | old.marks:
        return False
    if new.is_doubly_negative != old.is_doubly_negative:
        return False
    if new.times != old.times and not (new.is_change and not new.times):
        return False
    return any(test(new, old, ours, theirs) for test in (_has_new_value, _has_new_venue, has_rival, has_new_tool))


def _are_comparable(new: Claim, old: Claim) -> bool:
    marks = new.marks | old.marks
    if "ENDED" in marks or ("PAST" in marks and not new.words & old.words & _FOR_GOOD):
        return False
    if ("wish" in new.words) != ("wish" in old.words) and "NOW" in marks:
        return False  # an aim, and how things stand
    return do_alike(new, old) and not (new.beaten and old.beaten and new.beaten != old.beaten)


def _are_about_one_thing(new: Claim, old: Claim) -> bool:
    if not new.words and not old.words:
        return "BE" in new.marks & old.marks or ("age" in new.order and "age" in old.order)  # "I am 34"
    if new.words & old.words <= listed("words", "vague") | {"live"} and new.words != old.words:
        return False
    if new.words == old.words:
        return len(new.names) < 2 or not is_swapped(new, old)
    if not agreement.count_alike(new, old):
        return False
    if new.is_change and new.words and new.words < old.words and _may_go_unsaid(old.words - new.words, old):
        return True
    return overlap.is_close(overlap.overlap(new, old))


def _may_go_unsaid(words: Set, claim: Claim) -> bool:
    """ "Standup is now at 10" speaks of the team standup."""
    return len(words) == 1 and words.isdisjoint(claim.condition | claim.names | listed("words", "people") - {"team"})


def _has_new_time_or_amount(new: Claim, old: Claim) -> bool:
    days, parts = _times("@d", new, old), _times("@p", new, old)
    timed = bool(agreement.clocks(new) and agreement.clocks(old))
    one_occasion = days[0] == days[1] or (not days[0] and (new.is_change or "BE" in new.marks))
    if one_occasion and (parts[0] == parts[1] or timed) and agreement.differ(new, old):
        return True
    if new.negative or not _has_one_time(new, old):
        return False
    if all(days) and not days[0] & days[1]:
        return _is_one_event(new, old, days)
    return days[0] == days[1] and all(parts) and not parts[0] & parts[1] and agreement.agree(new, old)


def _is_one_event(new: Claim, old: Claim, days: list[Set]) -> bool:
    """Other hours on other days are a second rule."""
    if not new.amounts or not old.amounts:
        return True
    return len(days[0]) == len(days[1]) == 1 and (new.is_change or agreement.agree(new, old))


def _times(kind: str, *claims: Claim) -> list[Set]:
    return [frozenset(time for time in claim.times if time.startswith(kind)) for claim in claims]


def _has_one_time(new: Claim, old: Claim) -> bool:
    """The retro has one day. A person may swim on any number."""
    marks = new.marks | old.marks
    if not marks.isdisjoint(("ALLOW", "SOMETIMES", "ALSO")):
        return False
    impersonal = marks.isdisjoint(("I", "LIKE")) and all(_is_event(claim) for claim in (new, old))
    fixed = impersonal or "deadline" in new.words or all("BE" in c.marks and c.subject for c in (new, old))
    return fixed or new.is_change or bool(marks & PREFERRING) or "ALWAYS" in new.marks & old.marks


def _is_event(claim: Claim) -> bool:
    someone = claim.subject & listed("words", "people") or claim.order[0] in claim.names
    return not someone and claim.order[0][0] != "@" and bool(claim.subject or "weekly" in claim.order)


def reverses(a: Claim, b: Claim) -> bool:
    if a.negative or b.negative:
        return False
    if a.words == b.words and "before" in links(a) and "before" in links(b):
        return links(a)["before"] != links(b)["before"] and a.times == b.times
    if a.beaten and b.beaten:
        return _changes_places(a, b) or _turns_measure(a, b)
    return _backs_loser(a, b) or _backs_loser(b, a)


def _changes_places(a: Claim, b: Claim) -> bool:
    """Each one's loser is the other's winner, by the same measure."""
    winners = _winner(a, b), _winner(b, a)
    if not (a.beaten & winners[1] and b.beaten & winners[0]):
        return False
    first, second = winners[0] | a.beaten, winners[1] | b.beaten
    if _measures_differ(a, first - second, b, second - first) or _measures_differ(b, second - first, a, first - second):
        return False
    ours, theirs = (
        frozenset(filter(is_word, words)) - listed("words", "vague") for words in (first - second, second - first)
    )
    if any(term[0] == "@" for term in first ^ second):
        return False
    if _have_own_topics(a.words - second, b.words - first):
        return False
    scopes = (claim.names | claim.condition | listed("words", "people") for claim in (a, b))
    if any(words & scope for words, scope in zip((ours, theirs), scopes, strict=True)):
        return False
    if ours and theirs:
        return all(map(is_verb, ours | theirs)) and not any(map(vocabulary.kinds, ours | theirs))
    return overlap.weight(ours | theirs) <= 1 and (ours | theirs).isdisjoint(a.setting | b.setting | _LESSER)


def _have_own_topics(ours: Set, theirs: Set) -> bool:
    """Each opens with a Chinese word that the other lacks, some of whose characters are vague when alone."""
    return all(sum(not word.isascii() for word in words) > 1 for words in (ours, theirs))


def _turns_measure(a: Claim, b: Claim) -> bool:
    """In Chinese the measure follows the loser: 吉他比古筝难, 吉他比古筝容易."""
    ours, theirs = a.beaten - b.beaten, b.beaten - a.beaten
    if (a.words, a.times) != (b.words, b.times) or len(ours) != 1 or len(theirs) != 1 or not a.beaten & b.beaten:
        return False
    kind = rivalry(ours, theirs)
    return kind is not None and kind.rivalry in ("opposite", "contrast")


def _winner(claim: Claim, other: Claim) -> Set:
    own = "oneself" in other.beaten and claim.order[:1] == ("I",) and not any(map(is_person, claim.words))
    return claim.words | claim.times | ({"oneself"} if own else set())


def _measures_differ(claim: Claim, words: Set, other: Claim, other_words: Set) -> bool:
    """What is preferred, or matters more, may still lose on price or size."""
    ranks = claim.likes or bool(words & _RANK)
    return ranks and not other.likes and (bool(other_words & _MEASURES) or "have" in other.verbs)


def _backs_loser(comparison: Claim, other: Claim) -> bool:
    said = other.words | other.times | other.amounts
    if not comparison.beaten or not comparison.beaten <= said or comparison.words | comparison.times <= said:
        return False
    if comparison.is_change and not other.likes:
        people = (other.subject ^ comparison.subject) & (other.names | listed("words", "people")) - comparison.beaten
        return not people and not comparison.condition - other.words
    exclusive = not other.marks.isdisjoint(("PREFER", "FAVOURITE", "ONLY", "ALWAYS")) or not (
        comparison.likes or other.likes
    )
    same_scope = comparison.subject - comparison.beaten <= said or not comparison.subject & listed("words", "people")
    scope = (comparison.condition | comparison.setting) <= said
    return exclusive and same_scope and scope and said <= comparison.words | comparison.times | comparison.beaten
