"""Conflicts of stance: one claim denies the other, ends it, has the opposite word, or rules it out as a diet does."""

from functools import cache
from itertools import pairwise

from aldus_cli.text.claims import agreement, overlap, vocabulary
from aldus_cli.text.claims.agreement import do_alike, is_swapped
from aldus_cli.text.claims.claim import PERIODS, Claim, Set, is_verb, is_word
from aldus_cli.text.claims.terms import read
from aldus_cli.text.claims.vocabulary import listed, sections
from aldus_cli.text.stems import stem, without_e

_HABITUAL = frozenset({"start", "first", "breakfast", "lunch", "dinner", "cup", "home", "work"})
_AT_WORK = frozenset({"employer", "colleague", "team", "manager", "lead"})
_UNREAL = frozenset({"wish", "maybe"})
_MOST_DETAILS = 3

_PREFIXES = ("un", "dis", "in", "im", "il", "ir", "non")
_SHORTEST_STEM = 3
_HEDGES = frozenset({"PAST", "SOMETIMES", "ALSO"})

_CONSUMING = frozenset({"eat", "drink", "have", "take"})
_BESIDE_THE_POINT = frozenset({"wish", "maybe", "smell", "味", "闻", "钓", "tank", "oil", "cake", "shop"})
_MEALS = frozenset({"breakfast", "lunch", "dinner"})
_PREPARED = frozenset("grill roast fry smoke bake steam boil scramble ice".split())


def denies(negative: Claim, positive: Claim) -> bool:
    if "PAST" in positive.marks or ("PAST" in negative.marks and "ENDED" not in negative.marks):
        return False
    if _disowns_a_wish(negative, positive):
        return True
    return (
        _stances_clash(negative, positive)
        and not _negates_a_detail(negative, positive)
        and do_alike(negative, positive)
        and _covers_times(negative, positive)
        and any(test(negative, positive) for test in (_covers_words, _covers_loosely, _ends_pursuit, _forgoes))
    )


def _disowns_a_wish(negative: Claim, positive: Claim) -> bool:
    """One can hate a thing and aim at it, but not have no interest in it."""
    same_aim = positive.words == negative.words | {"wish"} and negative.times == positive.times
    return "UNWILLING" in negative.marks and same_aim and do_alike(negative, positive)


def _negates_a_detail(negative: Claim, positive: Claim) -> bool:
    """ "A flat with no oven" denies only the oven, and "never without asking" affirms little."""
    if positive.is_doubly_negative:
        return positive.words != negative.words
    lacking = any({*pair} == {"NOT", "WITH"} for pair in pairwise(negative.order))
    return lacking and bool(negative.aside) and not negative.aside & positive.words


def _stances_clash(negative: Claim, positive: Claim) -> bool:
    if negative.amounts and negative.marks & agreement.BOUNDS != positive.marks & agreement.BOUNDS:
        return False
    if "RARELY" in negative.marks:
        return "ALWAYS" in positive.marks or "daily" in positive.order
    if "NEED" in negative.marks and "ALLOW" in positive.marks and "NEED" not in positive.marks:
        return False
    if negative.beaten and negative.beaten != positive.beaten:
        return False
    if negative.likes and not positive.likes:
        # One can hate a thing and do it.
        chosen = "BEST" in positive.marks or "ALLOW" in positive.marks or bool(positive.beaten)
        return (
            chosen
            or "ENDED" in negative.marks
            or (positive.is_own and positive.marks.isdisjoint(("I", "MY", "USUALLY")))
        )
    if positive.likes and negative.likes and _is_passive(negative) != _is_passive(positive):
        return False
    if positive.likes and "ABLE" in negative.marks and not negative.verbs:
        return False
    if positive.likes and not negative.likes:
        # One can love dogs and have none.
        return (
            not (negative.verbs & {"have", "play", "watch"}) - positive.verbs
            or "ENDED" in negative.marks > negative.verbs
        )
    return True


def _is_passive(claim: Claim) -> bool:
    """Having one's picture taken is not taking pictures."""
    return "have" in claim.verbs and claim.order[-1] in claim.verbs - {"have"}


def _covers_times(negative: Claim, positive: Claim) -> bool:
    """Whether the denial reaches every day and hour of the other, or else says that it is over."""
    if negative.amounts - PERIODS and not (
        "ENDED" in negative.marks and negative.amounts.isdisjoint(positive.amounts) and not agreement.clocks(negative)
    ):
        if not agreement.agree(negative, positive) and not agreement.falls_within(positive, negative):
            return False
    elif negative.amounts and not negative.amounts <= {*positive.order}:
        return False
    for kind in ("@d", "@p"):
        denied, done = ({time for time in claim.times if time.startswith(kind)} for claim in (negative, positive))
        if denied and not denied & done:
            return False
        if (
            done
            and not denied
            and not _is_sweeping(negative, positive)
            and not (kind == "@p" and (negative.amounts or negative.times))
        ):
            return False
    return True


def _is_sweeping(negative: Claim, positive: Claim) -> bool:
    """ "I don't run" leaves no room for Sundays; "no meetings", as a rule, may have its exceptions."""
    if "ENDED" in negative.marks:
        return True
    factual = "I" in negative.marks or bool(negative.subject)
    return (
        factual
        and not negative.likes
        and not negative.amounts
        and positive.marks.isdisjoint(("ALLOW", "SOMETIMES", "ONLY"))
    )


def _covers_words(negative: Claim, positive: Claim) -> bool:
    denied = negative.words - {"start"}
    if "ENDED" in negative.marks and len(denied - negative.subject) > 1 and "employer" not in positive.words:
        denied -= {"employer"}  # one resigns from more than a firm
    if "FAVOURITE" in positive.marks and "BE" in positive.marks and denied == positive.words - positive.subject:
        return negative.likes and "MY" in positive.marks and not positive.subject & listed("words", "people")
    if _has_left(negative, positive):
        return True
    if denied == positive.words - {"start"}:
        return not is_swapped(negative, positive) or not (negative.names & positive.names)
    details = positive.words - denied - {"help"}
    if not denied or not denied <= positive.words or details & (positive.subject | _UNREAL):
        return False
    if "LEFT" in negative.marks:
        return "I" in positive.marks or bool(
            denied & positive.subject & positive.names and details & {"employer", "work"}
        )
    if agreement.falls_within(positive, negative):
        return details <= _HABITUAL
    if _denies_an_unfailing_rule(negative, positive, details):
        return True
    if denied <= negative.subject and "ENDED" not in negative.marks:
        return False
    if not _is_sweeping(negative, positive) or details & listed("words", "substitute"):
        return False
    if "ENDED" not in negative.marks and ("WHOLLY" not in negative.marks or negative.likes):
        return details <= _HABITUAL | positive.aside - listed("words", "people") or details <= {"commute", "km"}
    circumstances = positive.setting | positive.aside | positive.condition
    if negative.likes and denied <= circumstances:
        return False
    inner = details - circumstances
    if negative.likes and not positive.likes and inner - _HABITUAL:
        return False
    return (
        not denied <= positive.condition
        and len(inner) <= _MOST_DETAILS
        and not _is_other_thing(denied, inner, positive)
    )


def _denies_an_unfailing_rule(negative: Claim, positive: Claim, details: Set) -> bool:
    """ "Never squash commits" against "always squash commits before merging"."""
    at = next((index for index, term in enumerate(positive.order) if term in ("before", "after")), len(positive.order))
    return "ALWAYS" in positive.marks and not negative.likes and bool(details) and details <= {*positive.order[at:]}


def _has_left(negative: Claim, positive: Claim) -> bool:
    """Someone who has left the company is no longer a colleague, or on the team."""
    left = negative.words - negative.subject <= {"employer", "company"} and (
        "LEFT" in negative.marks or "employer" in negative.words
    )
    same_person = bool(negative.subject) and negative.subject <= positive.words
    return left and same_person and "ENDED" in negative.marks and not positive.words.isdisjoint(_AT_WORK)


def _covers_loosely(negative: Claim, positive: Claim) -> bool:
    found = overlap.overlap(negative, positive)
    if found is None or (negative.names & positive.names and is_swapped(negative, positive)):
        return False
    if _is_sweeping(negative, positive) and not found.ours and "LEFT" not in negative.marks:
        details = frozenset(word for extra in found.theirs for word in extra.words)
        ended = "ENDED" in negative.marks or (overlap.is_close(found) and found.shared.isdisjoint(positive.setting))
        ended = ended and not (negative.likes and details)
        return (
            ended
            and details.isdisjoint(listed("words", "substitute"))
            and not _is_other_thing(found.shared, details, positive)
        )
    if found.ours and (
        found.size < 2 or positive.likes != negative.likes or (negative.likes and found.ours[-1].after == "$")
    ):
        return False  # "I like Python", "I don't like Python's packaging"
    nouns = sum(overlap.weight(extra.words) for extra in found.ours + found.theirs if not extra.is_action)
    return (
        overlap.is_close(found) and nouns <= found.size / (3 if negative.likes else 2) and "LEFT" not in negative.marks
    )


def _ends_pursuit(negative: Claim, positive: Claim) -> bool:
    """All that is said to be over is part of what the same person does, whatever else is said of it."""
    if "ENDED" not in negative.marks or "LEFT" in negative.marks or negative.likes or positive.likes:
        return False
    ended = {stem(word) for word in negative.words - listed("words", "forms")}
    topic = frozenset(word for word in positive.words if stem(word) in ended)
    people = listed("words", "people")
    if len(topic) < len(ended) or overlap.weight(topic - positive.subject - listed("words", "vague")) < 1:
        return False
    details = positive.words - topic
    introduced = people if negative.subject & negative.names & positive.subject else frozenset()
    if (details - introduced) & positive.subject or topic <= positive.condition | positive.aside:
        return False
    for_another = details & people and "take" not in positive.verbs and not negative.subject
    if for_another or details & (_UNREAL | listed("words", "substitute")):
        return False
    if details & listed("words", "forms") and negative.words & listed("words", "forms") - positive.words:
        return False
    return len(details - positive.setting) <= _MOST_DETAILS and not _is_other_thing(topic, details - people, positive)


def _forgoes(negative: Claim, positive: Claim) -> bool:
    """ "Always" against "never" of one thing of several words, where only one of them has a verb for it."""
    extra = negative.words ^ positive.words
    return (
        "ALWAYS" in positive.marks
        and negative.likes == positive.likes
        and negative.subject == positive.subject
        and overlap.weight(negative.words & positive.words - negative.subject) >= 2
        and len(extra) == 1
        and any(is_verb(word) and word in (negative.order[:3] + positive.order[:3]) for word in extra)
    )


def _is_other_thing(denied: Set, details: Set, positive: Claim) -> bool:
    """Buying coffee and liking coffee cake both outlast giving up coffee."""
    last = max(index for index, term in enumerate((",", *positive.order)) if term in denied or not index)
    following = positive.order[last : last + 1]
    compound = (
        bool(following)
        and (len(denied - positive.subject) == 1 or positive.likes)
        and following[0] in details
        and following[0].isascii()
        and (positive.likes or not is_verb(positive.order[last - 1]))
    )
    return (
        compound or not details.isdisjoint(("buy", "sell", "cook", "grow")) or bool(details & listed("words", "people"))
    )


def opposes(a: Claim, b: Claim) -> bool:
    """For two claims of which neither is a denial."""
    if a.negative or b.negative or (a.marks | b.marks) & _HEDGES or not (a.words & b.words or a.times):
        return False
    if (a.times, a.beaten) != (b.times, b.beaten) or not agreement.agree(a, b) or is_swapped(a, b):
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
