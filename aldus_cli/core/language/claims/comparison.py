"""Sets the claims of one text against those of another."""

from functools import lru_cache

from aldus_cli.core.language.claims import verdicts, vocabulary
from aldus_cli.core.language.claims.claim import Claim, claims
from aldus_cli.core.language.claims.exclusion import excludes
from aldus_cli.core.language.claims.lists import is_whole
from aldus_cli.core.language.claims.opposition import denies
from aldus_cli.core.language.claims.paraphrase import root
from aldus_cli.core.language.claims.replacement import replaces
from aldus_cli.core.language.claims.reversal import reverses
from aldus_cli.core.language.claims.sameness import is_same
from aldus_cli.core.language.claims.verdicts import Relation


def compare(new: str, old: str) -> Relation | None:
    if new.casefold().split() == old.casefold().split():
        return verdicts.REWORDED if new.strip() else None
    ours, theirs = claims(new), claims(old)
    if _reach(new).isdisjoint(_reach(old)):
        return None
    # A claim that both texts make is not at odds with the rest of either.
    added = [a for a in ours if not any(is_same(a, b) for b in theirs)]
    dropped = [b for b in theirs if not any(is_same(a, b) for a in ours)]
    if ours and not added and not dropped:
        return verdicts.REWORDED if is_whole(new) and is_whole(old) else None
    return next(filter(None, (_conflict(a, b) for a in added for b in dropped)), None)


@lru_cache(maxsize=16384)
def _reach(text: str) -> frozenset[str]:
    """Two texts that share none of this have no relation, which settles most pairs at once."""
    words = {word for claim in claims(text) for word in claim.words | claim.beaten or {""}}
    rivals = (min(kind.members) for word in words for kind in vocabulary.kinds(word))
    covered = (vocabulary.covered(w) | vocabulary.ruled_out(w) for w in words)
    return frozenset(map(root, words)).union(words, rivals, *covered)


def _conflict(new: Claim, old: Claim) -> Relation | None:
    if verdict := _denial(new, old) if new.negative != old.negative else _change(new, old):
        return verdict
    return verdicts.EXCLUDED if excludes(new, old) or excludes(old, new) else None


def _denial(new: Claim, old: Claim) -> Relation | None:
    negative, positive = (new, old) if new.negative else (old, new)
    if not denies(negative, positive):
        return None
    return verdicts.ENDED if "ENDED" in negative.marks else verdicts.OPPOSED


def _change(new: Claim, old: Claim) -> Relation | None:
    if reverses(new, old):
        return verdicts.REVERSED
    return verdicts.REPLACED if replaces(new, old) else None
