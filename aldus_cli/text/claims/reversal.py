"""A comparison turned round: tea over coffee, then coffee over tea."""

from aldus_cli.text.claims import paraphrase, vocabulary
from aldus_cli.text.claims.claim import Claim, Set
from aldus_cli.text.claims.clauses import is_person, is_verb, is_word
from aldus_cli.text.claims.lists import listed
from aldus_cli.text.claims.rivals import rivalry
from aldus_cli.text.claims.sameness import links

_RANK = frozenset({"priority", "important", "matter", "优先级", "重要"})
_MEASURES = frozenset("cheap expensive price cost budget rent salary rate big high heavy long fast older safe".split())
_LESSER = frozenset({"low", "short", "slow", "small", "weak", "worse", "差"})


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
    return paraphrase.weight(ours | theirs) <= 1 and (ours | theirs).isdisjoint(a.setting | b.setting | _LESSER)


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
