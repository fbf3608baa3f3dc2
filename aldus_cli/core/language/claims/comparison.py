"""Sets the claims of one text against those of another."""

from aldus_cli.core.language.claims import verdicts
from aldus_cli.core.language.claims.claim import Claim, claims
from aldus_cli.core.language.claims.lists import is_whole
from aldus_cli.core.language.claims.opposition import denies, excludes, reverses
from aldus_cli.core.language.claims.replacement import replaces
from aldus_cli.core.language.claims.sameness import is_same
from aldus_cli.core.language.claims.verdicts import Relation


def compare(new: str, old: str) -> Relation | None:
    if new.casefold().split() == old.casefold().split():
        return verdicts.REWORDED if new.strip() else None
    ours, theirs = claims(new), claims(old)
    # A claim that both texts make is not at odds with the rest of either.
    added = [a for a in ours if not any(is_same(a, b) for b in theirs)]
    dropped = [b for b in theirs if not any(is_same(a, b) for a in ours)]
    if ours and not added and not dropped:
        return verdicts.REWORDED if is_whole(new) and is_whole(old) else None
    return next(filter(None, (_conflict(a, b) for a in added for b in dropped)), None)


def _conflict(new: Claim, old: Claim) -> Relation | None:
    if new.negative != old.negative:
        negative, positive = (new, old) if new.negative else (old, new)
        if denies(negative, positive):
            return verdicts.ENDED if "ENDED" in negative.marks else verdicts.OPPOSED
    elif reverses(new, old):
        return verdicts.REVERSED
    elif replaces(new, old):
        return verdicts.REPLACED
    return verdicts.EXCLUDED if excludes(new, old) or excludes(old, new) else None
