"""A comparison turned round: tea over coffee, then coffee over tea."""

from aldus_cli.core.language.claims import paraphrase, vocabulary
from aldus_cli.core.language.claims.claim import Claim
from aldus_cli.core.language.claims.clauses import is_verb, is_word
from aldus_cli.core.language.claims.lists import listed
from aldus_cli.core.language.claims.sameness import links

_LESSER = frozenset({"low", "short", "slow", "small", "weak", "worse", "差"})


def reverses(a: Claim, b: Claim) -> bool:
    if a.negative or b.negative:
        return False
    if a.words == b.words and "before" in links(a) and "before" in links(b):
        return links(a)["before"] != links(b)["before"] and a.times == b.times
    if a.beaten and b.beaten:
        return _changes_places(a, b)
    return _backs_loser(a, b) or _backs_loser(b, a)


def _changes_places(a: Claim, b: Claim) -> bool:
    """Each one's loser is the other's winner, by the same measure."""
    if not (a.beaten & (b.words | b.times) and b.beaten & (a.words | a.times)):
        return False
    first, second = (claim.words | claim.times | claim.beaten for claim in (a, b))
    ours, theirs = (
        frozenset(filter(is_word, words)) - listed("words", "vague") for words in (first - second, second - first)
    )
    if any(term[0] == "@" for term in first ^ second):
        return False
    scopes = (claim.names | claim.condition | listed("words", "people") for claim in (a, b))
    if any(words & scope for words, scope in zip((ours, theirs), scopes, strict=True)):
        return False
    if ours and theirs:
        return all(map(is_verb, ours | theirs)) and not any(map(vocabulary.kinds, ours | theirs))
    return paraphrase.weight(ours | theirs) <= 1 and (ours | theirs).isdisjoint(a.setting | b.setting | _LESSER)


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
