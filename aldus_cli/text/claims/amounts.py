"""Compares the numbers, periods and clock times of two claims."""

from typing import NamedTuple

from aldus_cli.text.claims.claim import PERIODS, Claim, Set
from aldus_cli.text.claims.lists import listed
from aldus_cli.text.dates.meaning.hours import NOON

_SAME_OCCASION_MINUTES = 300
_WIDEST_RATIO = 50
BOUNDS = frozenset({"MAX", "MIN", "ABOVE"})
_UNITS = frozenset({"minute", "money", "percent", "age", "degree"})


class Clock(NamedTuple):
    bond: str
    minute: int
    sure: bool


def clocks(claim: Claim) -> dict[str, Clock]:
    parts = (amount[1:].split(":") for amount in sorted(claim.amounts) if amount[0] == "@")
    return {bond: _clock(bond, int(minute), not doubt, claim) for bond, minute, *doubt in parts}


def _clock(bond: str, minute: int, sure: bool, claim: Claim) -> Clock:
    if not sure and "@p0" in claim.times:
        return Clock(bond, minute % NOON, True)
    late = not sure and minute < NOON and ("@p1080" in claim.times or (bond == "after" and claim.negative))
    return Clock(bond, minute + NOON * late, sure)


def _gap(a: Clock, b: Clock) -> int:
    gap = abs(a.minute - b.minute)
    return gap if a.sure and b.sure else min(gap % NOON, -gap % NOON)


def _numbers(claim: Claim) -> Set:
    return frozenset(amount for amount in claim.amounts if amount[0] == "=")


def agree(a: Claim, b: Claim) -> bool:
    first, second = clocks(a), clocks(b)
    return (
        (_numbers(a), a.amounts & PERIODS, first.keys()) == (_numbers(b), b.amounts & PERIODS, second.keys())
        and not any(_gap(first[bond], second[bond]) for bond in first)
        and _same_units(a, b)
    )


def _same_units(a: Claim, b: Claim) -> bool:
    first, second = _UNITS.intersection(a.order), _UNITS.intersection(b.order)
    return first <= second or second <= first


def count_alike(a: Claim, b: Claim) -> bool:
    """For claims in different words: a limit of 5,000 and one approval are not two values of one quantity."""
    if ("percent" in a.order) != ("percent" in b.order) and "money" in a.order + b.order:
        return False
    sizes = [_size(min(numbers)) for numbers in (_numbers(a) - _numbers(b), _numbers(b) - _numbers(a)) if numbers]
    return len(sizes) < 2 or not min(sizes) or max(sizes) < _WIDEST_RATIO * min(sizes)


def _size(number: str) -> float:
    return float(number.strip("=月"))


def _is_year(claim: Claim) -> bool:
    return _UNITS.isdisjoint(claim.order) and all(1900 < _size(number) < 2100 for number in _numbers(claim))


def differ(new: Claim, old: Claim) -> bool:
    """Whether the two give different values for one quantity, supposing that they speak of one thing."""
    return _clocks_differ(new, old) or (_same_units(new, old) and _numbers_differ(new, old))


def _clocks_differ(new: Claim, old: Claim) -> bool:
    first, second = clocks(new), clocks(old)
    if "at" in first.keys() ^ second.keys() and len(first) == len(second) == 1 and not new.negative:
        return _misses(*first.values(), *second.values()) or _misses(*second.values(), *first.values())
    gaps = {bond: gap for bond in first.keys() & second.keys() if (gap := _gap(first[bond], second[bond]))}
    if not gaps or (new.negative and gaps.keys() - {"before", "after"} and not new.is_change):
        return False
    # A dog is walked at 7 and again at 6.
    once = new.is_change or "BE" in new.marks or new.likes or not new.words.isdisjoint(listed("words", "daily"))
    return "ALSO" not in new.marks and (once or gaps.get("at", 0) < _SAME_OCCASION_MINUTES)


def _misses(time: Clock, limit: Clock) -> bool:
    return (
        time.bond == "at" and limit.bond in ("before", "after") and _gap(time, limit) > 0 and not _inside(time, limit)
    )


def _numbers_differ(new: Claim, old: Claim) -> bool:
    first, second = _numbers(new), _numbers(old)
    periods = new.amounts & PERIODS, old.amounts & PERIODS
    if all(periods) and periods[0] != periods[1]:
        return not new.negative and (first == second or "times" in new.order + old.order) and _is_schedule(new, old)
    if not first - second or not second - first:
        return False
    if _is_year(new) != _is_year(old) and min(map(_size, first | second)) < 100:
        return False  # "since 2003" and "for eleven years"
    bounds = new.marks & BOUNDS, old.marks & BOUNDS
    if bounds[0] != bounds[1]:
        return (
            _breaks(new, old) or _breaks(old, new) or (not all(bounds) and (_is_update(new, old) or _is_rule(new, old)))
        )
    one_value = len(first - second) == 1 or not new.words.isdisjoint(listed("words", "single")) or "月" in new.order
    return one_value and "ALSO" not in new.marks and (not new.negative or bool(bounds[0]) or "before" in new.words)


def _is_schedule(new: Claim, old: Claim) -> bool:
    return "ALSO" not in new.marks and (new.marks | old.marks).isdisjoint(BOUNDS)


def _is_update(new: Claim, old: Claim) -> bool:
    return new.is_change or not new.words.isdisjoint(listed("words", "single"))


def _is_rule(new: Claim, old: Claim) -> bool:
    """Beside "within 30 days", a bare "14 days" is a limit too, unless it reports what someone does."""
    bare = old if new.marks & BOUNDS else new
    return "ABOVE" not in new.marks | old.marks and bare.marks.isdisjoint(("I", "USUALLY", "SOMETIMES"))


def _breaks(limit: Claim, other: Claim) -> bool:
    if len(_numbers(limit)) != 1 or len(_numbers(other)) != 1:
        return False
    bound, value = (_size(min(_numbers(claim))) for claim in (limit, other))
    if "MAX" in limit.marks:
        return value > bound
    return "MIN" in limit.marks and value < bound and "ABOVE" not in other.marks


def _inside(time: Clock, limit: Clock) -> bool:
    return time.minute < limit.minute if limit.bond == "before" else time.minute > limit.minute


def falls_within(positive: Claim, negative: Claim) -> bool:
    """Whether the hour at which one does a thing is among those at which the other forbids it."""
    forbidden = [clock for clock in clocks(negative).values() if clock.bond in ("before", "after")]
    return any(
        _inside(time, limit) or time[:2] == limit[:2]
        for time in clocks(positive).values()
        for limit in forbidden
        if time.bond in ("at", "from", "till", limit.bond)
    )
