"""Tells how long the work takes ("should take 2 hours") from any other length ("4h timeout")."""

from aldus_cli.text.dates.english import neighbours as near
from aldus_cli.text.dates.english import ties
from aldus_cli.text.dates.english.neighbours import Place, is_boundary, is_counted, is_noun_like, words
from aldus_cli.text.dates.meaning.lengths import is_short
from aldus_cli.text.dates.mentions import Setting
from aldus_cli.text.dates.values import Length

_NOT_EFFORT = words("to of by than after before within in every is was are under over at from last next past the")
_NOT_ALONE = words("ago late early before after later earlier from away behind old off per a an")
_SETTINGS = words("timeout ttl expiry interval delay cache limit timer valid lock locked down broken expires")
_MEASURED = words("cable rope hose wire lead tape fence swim sprint raise raised budget revenue pipe chain buy order")
_SPANS = words("for need needs lasts take")  # "for 3 days" is a stay, and "takes 3 days" is work


def judge(place: Place, length: Length, free: int) -> Setting | None:
    before, after = ties.before_length(place.tokens, place.start, free), ties.after_length(place.tokens, place.stop)
    whole = Place(place.tokens, before.start, after.stop)
    if length.unit == "second" or length.months or _is_metres(place) or _ends_in_a_count(place):
        return None
    if whole.follows(_SETTINGS, 3) or whole.next in _SETTINGS or whole.next in _NOT_ALONE - {"before", "after", "from"}:
        return None
    announced = bool(before.bond or after.bond)
    fits = (announced or _stands_as_effort(whole)) if is_short(length) else _is_days_of_work(whole, length, announced)
    return Setting(whole.start, whole.stop + (whole.next == "of" and not announced)) if fits else None


def _is_days_of_work(whole: Place, length: Length, announced: bool) -> bool:
    set_apart = whole.previous in ("(", ",") and is_boundary(whole.next) and length.unit == "day"
    return set_apart or (announced and whole.first not in _SPANS and not is_noun_like(whole.next))


def _stands_as_effort(whole: Place) -> bool:
    """ "Review PR 30m", "45 min call with Sam"."""
    is_rate = whole.previous[:1].isdigit() and whole.first in ("a", "an")
    if is_rate or whole.previous in _NOT_EFFORT or whole.next in _NOT_ALONE or whole.words == ["a", "minute"]:
        return False
    if whole.next in near.EVENTS or (whole.next == "of" and whole.previous not in near.DETERMINERS):
        return True
    opens = is_boundary(whole.previous) and whole.size > 2
    return (opens or not is_noun_like(whole.next)) and whole.previous not in near.DETERMINERS


def _ends_in_a_count(place: Place) -> bool:
    return place.last.isdigit() and (
        is_counted(place.next) or not (place.tokens.glued(place.stop - 1) or place.ends_phrase)
    )


def _is_metres(place: Place) -> bool:
    """ "5m" may also be metres or millions."""
    if place.last != "m" or place.size > 2:
        return False
    odd = not place.first.isdigit() or int(place.first) % 5 != 0 or int(place.first) > 180
    return (
        odd or place.tokens.capital(place.stop - 1) or place.next in _MEASURED | {"of"} or place.follows(_MEASURED, 3)
    )
