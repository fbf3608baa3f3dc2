"""Sets the claims of one text against those of another."""

from aldus_cli.model.times import Conventions
from aldus_cli.text.claims import amounts, verdicts
from aldus_cli.text.claims.antonyms import opposes
from aldus_cli.text.claims.claim import Claim, claims
from aldus_cli.text.claims.details import differ_in_detail
from aldus_cli.text.claims.exclusion import excludes
from aldus_cli.text.claims.lists import is_whole, listed
from aldus_cli.text.claims.opposition import denies
from aldus_cli.text.claims.reach import may_relate
from aldus_cli.text.claims.replacement import replaces
from aldus_cli.text.claims.reversal import reverses
from aldus_cli.text.claims.sameness import is_same
from aldus_cli.text.claims.verdicts import Relation
from aldus_cli.text.constraints import read_constraint


def compare(new: str, old: str) -> Relation | None:
    if new.casefold().split() == old.casefold().split():
        return verdicts.REWORDED if new.strip() else None
    if not may_relate(new, old):
        return None
    ours, theirs = claims(new), claims(old)
    # A claim that both texts make is not at odds with the rest of either.
    added = [a for a in ours if not any(is_same(a, b) for b in theirs)]
    dropped = [b for b in theirs if not any(is_same(a, b) for a in ours)]
    if ours and not added and not dropped:
        return verdicts.REWORDED if is_whole(new) and is_whole(old) and not differ_in_detail(new, old) else None
    if len(ours) == len(theirs) == 1 and _set_one_constraint(new, old, ours[0], theirs[0]):
        return None if differ_in_detail(new, old) else verdicts.REWORDED
    return next(filter(None, (_conflict(a, b) for a in added for b in dropped)), None)


def _set_one_constraint(new: str, old: str, ours: Claim, theirs: Claim) -> bool:
    """Both steer the plan alike, and neither has a detail that a constraint leaves out."""
    timed = all(claim.times or amounts.clocks(claim) for claim in (ours, theirs))
    if not timed or not (ours.words ^ theirs.words) <= listed("words", "scheduling") or not is_whole(new + old):
        return False
    constraint = read_constraint(new, Conventions())
    return constraint is not None and constraint == read_constraint(old, Conventions())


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
    if replaces(new, old):
        return verdicts.REPLACED
    return verdicts.OPPOSED if opposes(new, old) else None
