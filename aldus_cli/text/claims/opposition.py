"""Conflicts of stance: one claim denies what the other says, or says that it is over."""

from itertools import pairwise

from aldus_cli.text.claims import amounts, paraphrase
from aldus_cli.text.claims.claim import PERIODS, Claim, Set
from aldus_cli.text.claims.clauses import is_verb
from aldus_cli.text.claims.lists import listed
from aldus_cli.text.claims.sameness import do_alike, is_swapped
from aldus_cli.text.stems import stem

_HABITUAL = frozenset({"start", "first", "breakfast", "lunch", "dinner", "cup", "home", "work"})
_AT_WORK = frozenset({"employer", "colleague", "team", "manager", "lead"})
_UNREAL = frozenset({"wish", "maybe"})
_MOST_DETAILS = 3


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
    if negative.amounts and negative.marks & amounts.BOUNDS != positive.marks & amounts.BOUNDS:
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
        "ENDED" in negative.marks and negative.amounts.isdisjoint(positive.amounts) and not amounts.clocks(negative)
    ):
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
    if amounts.falls_within(positive, negative):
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
    found = paraphrase.overlap(negative, positive)
    if found is None or (negative.names & positive.names and is_swapped(negative, positive)):
        return False
    if _is_sweeping(negative, positive) and not found.ours and "LEFT" not in negative.marks:
        details = frozenset(word for extra in found.theirs for word in extra.words)
        ended = "ENDED" in negative.marks or (paraphrase.is_close(found) and found.shared.isdisjoint(positive.setting))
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
    nouns = sum(paraphrase.weight(extra.words) for extra in found.ours + found.theirs if not extra.is_action)
    return (
        paraphrase.is_close(found)
        and nouns <= found.size / (3 if negative.likes else 2)
        and "LEFT" not in negative.marks
    )


def _ends_pursuit(negative: Claim, positive: Claim) -> bool:
    """All that is said to be over is part of what the same person does, whatever else is said of it."""
    if "ENDED" not in negative.marks or "LEFT" in negative.marks or negative.likes or positive.likes:
        return False
    ended = {stem(word) for word in negative.words - listed("words", "forms")}
    topic = frozenset(word for word in positive.words if stem(word) in ended)
    people = listed("words", "people")
    if len(topic) < len(ended) or paraphrase.weight(topic - positive.subject - listed("words", "vague")) < 1:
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
        and paraphrase.weight(negative.words & positive.words - negative.subject) >= 2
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
