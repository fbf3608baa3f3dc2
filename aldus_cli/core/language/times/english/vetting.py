"""Decides whether words that could be a time are one here."""

from collections.abc import Callable

from aldus_cli.core.language.times import values
from aldus_cli.core.language.times.english import neighbours as near
from aldus_cli.core.language.times.english.neighbours import is_boundary, is_counted, is_noun_like
from aldus_cli.core.language.times.tokens import Tokens
from aldus_cli.core.language.times.values import Moment

_DAY_TIES = frozenset(
    "on by before due until till til after from starting deadline than of for : through latest".split()
)
_CLOCK_TIES = frozenset("at @ by before until till til after around about than ~ due from".split())
_PERIOD_TIES = frozenset("in by before until till til after from during over starting through since due of for".split())
_STRICT_TIES = frozenset("on by before due until till deadline".split())
_SHORT_DAYS = frozenset("sat sun wed mon".split())
_NAMES = frozenset("may april june august jan mar march dec sep jun tomo".split())
_SUN_THINGS = frozenset(
    "cream screen hat block lotion glasses lounger room roof dried tzu down up through out ami".split()
)
_HALVES = frozenset("am pm a p eve aft morn".split())
_FRACTIONS = frozenset("1/2 1/3 2/3 1/4 3/4 1/8 3/8 5/8 7/8 24/7 9/11 7/11".split())
_MOVING = frozenset(
    "move moved push pushed reschedule rescheduled postpone postponed shift bump change changed".split()
)


class Place:
    """A moment and the words around it."""

    def __init__(self, tokens: Tokens, start: int, stop: int, moment: Moment) -> None:
        self.tokens, self.start, self.stop, self.moment = tokens, start, stop, moment
        self.first, self.last = tokens[start], tokens[stop - 1]
        self.previous, self.next = tokens[start - 1], tokens[stop]
        if self.previous == "to" and not _MOVING.isdisjoint(tokens.words[max(0, start - 9) : start]):
            self.previous = "until"
        self.single = stop - start == 1 or (stop - start == 2 and self.last == ".")

    @property
    def ends_phrase(self) -> bool:
        return not is_noun_like(self.next) and self.next not in near.MEASURES


def is_time(tokens: Tokens, start: int, stop: int, moment: Moment) -> bool:
    place = Place(tokens, start, stop, moment)
    if place.first[0].isdigit() and place.previous in near.LABELS and not _is_plainly_dated(place):
        return False
    return _CHECKS[moment.guess](place) and _words_fit(place) and not _in_title(place)


def _is_plainly_dated(place: Place) -> bool:
    words = place.tokens.words[place.start : place.stop]
    return len(place.first) >= 8 or (
        not place.single and not place.moment.guess and not words[1].isdigit() and place.previous not in _NUMBERED
    )


_NUMBERED = frozenset(
    "room rm gate floor level suite apt flat seat row page chapter step item issue pr ticket v version".split()
)


def _sure(place: Place) -> bool:
    if place.last.isdigit() and len(place.last) < 4 and place.next in near.MEASURES and place.next not in ("of", "off"):
        return False
    return not (place.single and ":" in place.first and place.next in near.MEASURES - {"time", "park", "high", "main"})


def _tail(place: Place) -> bool:
    if not (place.last[0].isdigit() or place.last in _SPELLED):
        return True
    tied = place.tokens[place.stop - 2] in _CLOCK_TIES
    return not is_counted(place.next) and (
        tied or place.ends_phrase or not place.last.isdigit() or len(place.last) == 4
    )


_SPELLED = frozenset("one two three four five six seven eight nine ten eleven twelve".split())


def _digits(place: Place) -> bool:
    if place.next in near.MEASURES or place.previous in near.DETERMINERS:
        return False
    if place.previous in _STRICT_TIES:
        return place.tokens[place.start - 2] not in near.AMOUNT_VERBS
    if place.first in _FRACTIONS or place.moment.impossible or place.first.isdigit():
        return False
    return place.previous in _DAY_TIES or not is_counted(place.next)


def _ordinal(place: Place) -> bool:
    if not place.ends_phrase or (place.last in ("first", "second", "third") and place.previous not in _STRICT_TIES):
        return False
    if place.first == "the":
        return place.previous in _DAY_TIES - {"of"} or (
            place.tokens[place.start + 1].isdigit() and place.previous not in ("is", "was", "in", "of")
        )
    return place.first.isdigit() and (
        place.previous in _DAY_TIES - {"of", "for"} or (not place.single and place.stop - place.start > 2)
    )


def _hour(place: Place) -> bool:
    if place.previous not in _CLOCK_TIES:
        return _untied_hour(place)
    if place.tokens[place.start - 2] in near.AMOUNT_VERBS - {"up", "off", "down", "drop"} or not _tail(place):
        return False
    if place.previous in ("about", "from", "~", "around") and place.single and place.previous != "around":
        return place.tokens[place.start - 2] in ("at", "by") or place.next in ("onwards", "onward")
    if place.single and len(place.first) in (3, 4) and place.first.isdigit():
        return _is_packed_time(place)
    if place.last == "one" or place.previous not in ("at", "@"):
        return place.ends_phrase or not place.single
    return not (place.tokens.capital(place.stop) and place.tokens[place.stop + 1] in near.MEASURES)


def _is_packed_time(place: Place) -> bool:
    number = int(place.first)
    is_year = 2001 <= number < 2100 and place.previous not in ("at", "@")
    return (
        number % 5 == 0
        and not is_year
        and (len(place.first) == 4 or number % 100 in (15, 30, 45))
        and place.ends_phrase
    )


def _untied_hour(place: Place) -> bool:
    """ "Dentist 7.30 tomorrow", "standup 0930"."""
    if not place.first[0].isdigit():
        return place.first == "half" and place.ends_phrase and place.moment.clock is None
    shaped = place.first[-3:] in (".00", ".15", ".30", ".45") or (
        len(place.first) == 4 and place.first[2:] in ("00", "15", "30", "45")
    )
    if place.moment.clock is None:
        return shaped and place.previous not in ("pay", "transfer", "send", "owe")
    return place.next in ("latest", "sharp") or (
        shaped
        and (place.first[0] == "0" or place.previous in near.EVENTS)
        and place.first[:2] != "0."
        and place.ends_phrase
    )


def _hours(place: Place) -> bool:
    if not _tail(place) or place.tokens[place.start - 1] in near.AMOUNT_VERBS:
        return False
    if place.moment.clock is None:
        return True
    waking = place.moment.unit == "minute" and place.ends_phrase
    changing = (
        not near.AMOUNT_VERBS.isdisjoint(place.tokens.words[max(0, place.start - 4) : place.start])
        or place.previous in near.LABELS
    )
    return (
        waking
        and not changing
        and (place.first in ("from", "between") or place.previous in near.EVENTS or place.previous in ("at", "@"))
    )


def _noun(place: Place) -> bool:
    if place.moment.unit == "weekend":
        return place.previous not in near.DETERMINERS | {"long", "good", "great", "nice"} and (
            place.ends_phrase or place.previous in _PERIOD_TIES
        )
    if place.moment.unit == "part":
        if place.last in _HALVES or place.last == "m":
            return place.first == "in" and place.stop - place.start > 2
        return place.ends_phrase and (
            place.first in ("in", "at", "during", "first") or place.previous in ("by", "before", "around", "until")
        )
    return place.previous in _PERIOD_TIES - {"of"} and place.ends_phrase


def _year(place: Place) -> bool:
    return (place.previous in _PERIOD_TIES - {"of", "over"} and not is_counted(place.next)) or place.first in (
        "from",
        "between",
    )


def _loose(place: Place) -> bool:
    tied = place.previous in _STRICT_TIES and place.tokens[place.start - 2] not in near.AMOUNT_VERBS | {
        "run",
        "runs",
        "test",
        "fails",
        "works",
        "based",
        "depends",
    }
    return tied and place.ends_phrase and not place.moment.impossible


def _number(place: Place) -> bool:
    return (
        place.previous == "on"
        and place.last != "one"
        and place.first != "one"
        and (not place.single or (place.first.isdigit() and int(place.first) > 12))
        and is_boundary(place.next)
        and place.tokens[place.start - 2] not in near.AMOUNT_VERBS
    )


_CHECKS: dict[str, Callable[[Place], bool]] = {
    values.SURE: _sure,
    values.TAIL: _tail,
    values.DIGITS: _digits,
    values.ORDINAL: _ordinal,
    values.HOUR: _hour,
    values.HOURS: _hours,
    values.NOUN: _noun,
    values.YEAR: _year,
    values.LOOSE: _loose,
    values.NUMBER: _number,
}


def _words_fit(place: Place) -> bool:
    """May, march, sat and sun are also plain words, and April and June are also people."""
    if place.last == "may" and place.next in near.MODAL_SEQUELS and not place.tokens.capital(place.stop - 1):
        return place.single and place.previous in ("in", "by", "until")
    if place.first in ("sat", "wed", "may", "march") and place.previous in near.PRONOUNS:
        return False
    if place.first in _SHORT_DAYS and place.single:
        return _is_short_day(place)
    if place.first in _NAMES and place.single:
        return _is_month(place)
    return place.first not in _HALVES or place.moment.unit != "part"


def _is_short_day(place: Place) -> bool:
    if place.next in _SUN_THINGS or place.previous in near.DETERMINERS or place.next == "'s":
        return False
    if place.previous in _DAY_TIES - {"of", "for", "from"}:
        return True
    if place.first in ("mon", "wed"):
        return place.previous not in ("to", "newly")
    return (
        is_boundary(place.next)
        and place.previous not in ("of", "in", "full", "no", "more", "morning", "and")
        and not (place.tokens.typed(place.start, place.start + 1) == "SAT")
    )


def _is_month(place: Place) -> bool:
    if place.first == "tomo":
        return not place.tokens.capital(place.start)
    if place.previous in ("in", "during", "until", "till", "since", "due", "before", "after", "starting", "through"):
        return place.next != "'s"
    if place.previous == "by":
        return not place.tokens[place.start - 2].endswith(("ed", "en")) or place.tokens[place.start - 2] in (
            "needed",
            "finished",
            "completed",
            "submitted",
        )
    if place.previous in near.PERSON_VERBS or place.first in ("may", "jan", "mar", "jun"):
        return place.previous == "the" and place.next in near.RECORDS
    if place.first == "march" and not place.tokens.capital(place.start):
        return place.next in near.RECORDS or place.previous == "for"
    return place.next in near.RECORDS or (
        place.first in ("march", "dec", "sep", "august")
        and is_boundary(place.next)
        and place.previous not in near.DETERMINERS
    )


def _in_title(place: Place) -> bool:
    """ "Watch Saturday Night Live", "USA Today": capitals that a time alone would not have."""
    tokens, start, stop = place.tokens, place.start, place.stop
    if not tokens.capital(start) or start == 0 or is_boundary(place.previous):
        return False
    typed = tokens.typed(start, stop)
    if typed.isupper():
        return False
    named_after = tokens.capital(stop) and place.next != "i" and is_noun_like(place.next)
    if place.previous in ("the", *near.MEDIA_VERBS) and (named_after or (typed.istitle() and place.first == "the")):
        return True
    return place.first in ("today", "tomorrow", "tonight") and place.previous in ("usa", "psychology", "of", "the")
