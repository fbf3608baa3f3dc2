"""Conflicts of stance: one claim denies, ends, reverses or rules out what the other says."""

from aldus_cli.core.language.claims import amounts, vocabulary
from aldus_cli.core.language.claims.claim import PERIODS, Claim, Set
from aldus_cli.core.language.claims.clauses import is_verb
from aldus_cli.core.language.claims.lists import listed
from aldus_cli.core.language.claims.sameness import do_alike, is_swapped, links

_CONSUMING = frozenset({"eat", "drink", "have", "take"})
_HABITUAL = frozenset({"start", "breakfast", "lunch", "dinner", "cup", "home", "work"})
_UNREAL = frozenset({"wish", "maybe"})
_PREPARED = frozenset("grill roast fry smoke bake steam boil scramble ice".split())
_MOST_DETAILS = 3


def denies(negative: Claim, positive: Claim) -> bool:
    if "PAST" in (negative.marks | positive.marks) and "ENDED" not in negative.marks:
        return False
    return (
        _stances_clash(negative, positive)
        and do_alike(negative, positive)
        and _covers_times(negative, positive)
        and _covers_words(negative, positive)
    )


def _stances_clash(negative: Claim, positive: Claim) -> bool:
    if "RARELY" in negative.marks:
        return "ALWAYS" in positive.marks or "daily" in positive.order
    if "NEED" in negative.marks and "ALLOW" in positive.marks:
        return False
    if negative.beaten and negative.beaten != positive.beaten:
        return False
    if negative.likes and not positive.likes:
        # One can hate a thing and do it.
        chosen = "BEST" in positive.marks or "ALLOW" in positive.marks or bool(positive.beaten)
        return chosen or (positive.is_own and "I" not in positive.marks and "MY" not in positive.marks)
    if positive.likes and not negative.likes:
        # One can love dogs and have none.
        return (
            not (negative.verbs & {"have", "play", "watch"}) - positive.verbs
            or "ENDED" in negative.marks > negative.verbs
        )
    return True


def _covers_times(negative: Claim, positive: Claim) -> bool:
    """Whether the denial reaches every day and hour of the other, or else says that it is over."""
    if negative.amounts - PERIODS:
        if not amounts.agree(negative, positive) and not amounts.falls_within(positive, negative):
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
    if denied == positive.words - {"start"}:
        return not is_swapped(negative, positive)
    details = positive.words - denied
    if not denied or not denied <= positive.words or details & (positive.subject | _UNREAL):
        return False
    if "LEFT" in negative.marks:
        return not details.isdisjoint(("employer", "live", "school"))
    if not _is_sweeping(negative, positive) or details & listed("words", "substitute"):
        return False
    if "ENDED" not in negative.marks:
        return details <= _HABITUAL | positive.aside - listed("words", "people") or details <= {"commute", "km"}
    circumstances = positive.setting | positive.aside | positive.condition
    inner = details - circumstances
    return not denied <= circumstances and len(inner) <= _MOST_DETAILS and not _is_other_thing(denied, inner, positive)


def _is_other_thing(denied: Set, details: Set, positive: Claim) -> bool:
    """Buying coffee and liking coffee cake both outlast giving up coffee."""
    last = max(index for index, term in enumerate((",", *positive.order)) if term in denied or not index)
    following = positive.order[last : last + 1]
    compound = bool(following) and following[0] in details and not is_verb(positive.order[last - 1])
    return compound or any(map(is_verb, details - {"commute"})) or bool(details & listed("words", "people"))


def reverses(a: Claim, b: Claim) -> bool:
    if a.negative or b.negative:
        return False
    if a.words == b.words and "before" in links(a) and "before" in links(b):
        return links(a)["before"] != links(b)["before"] and a.times == b.times
    whole, other = (claim.words | claim.times | claim.beaten for claim in (a, b))
    if a.beaten and b.beaten:
        return whole == other and bool(a.beaten - b.beaten) and bool(b.beaten - a.beaten)
    return _backs_loser(a, b) or _backs_loser(b, a)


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


def excludes(limit: Claim, other: Claim) -> bool:
    """A diet, an allergy or a lack, against liking or having what it leaves out."""
    banned = _banned(limit)
    if other.negative or banned.isdisjoint(other.words) or "PAST" in other.marks or "allergy" in other.words:
        return False
    if banned & listed("words", "people"):
        return (
            _owner(limit) <= banned
            and (
                other.order[0] == "MY"
                or "have" in other.verbs
                or other.order[1:2]
                and other.order[0] == "I"
                and other.order[1] in banned
            )
            and _owner(other) <= banned | other.names
        )
    rest = other.words - banned
    if _owner(limit) != _owner(other) or (rest - _owner(other)) & (
        listed("words", "substitute") | listed("words", "people") | _UNREAL
    ):
        return False
    first = min(map(other.order.index, banned & other.words & {*other.order}), default=0)
    acts = {word for word in rest.intersection(other.order[:first]) - other.subject - _PREPARED if is_verb(word)}
    return not acts and rest.isdisjoint(("smell", "味", "闻")) and (other.likes or bool(other.verbs & _CONSUMING))


def _owner(claim: Claim) -> Set:
    people = claim.subject & (listed("words", "people") | claim.names)
    unlisted = claim.order[0] not in ("I", "MY") and "BE" not in claim.marks
    return frozenset(
        word for word in claim.subject if (unlisted and not word.isascii()) or word in people
    ) - vocabulary.ruled_out("vegan")


def _banned(claim: Claim) -> Set:
    things = claim.words - claim.subject
    if claim.times or claim.amounts or claim.condition or claim.setting or "PAST" in claim.marks:
        return frozenset()
    if not claim.negative and "allergy" in things:
        allergens = claim.words - _owner(claim) - {"allergy"} - listed("words", "people") - {"pet"}
        return frozenset().union(*map(_allergens, allergens)) if len(allergens) == 1 else frozenset()
    if not claim.negative:
        return vocabulary.ruled_out(min(things)) if len(things) == 1 and not claim.likes else frozenset()
    if len(things) != 1 or claim.likes or "RARELY" in claim.marks:
        return frozenset()
    covered = vocabulary.covered(min(things))
    return covered if len(covered) > 1 or claim.verbs & {"eat", "have"} else frozenset()


def _allergens(word: str) -> Set:
    return vocabulary.covered("dairy" if word == "lactose" else word)
