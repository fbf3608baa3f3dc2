"""How a time sits in an English sentence: what it takes with it, and whether it dates the work."""

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates.english import durations, purposes, ties, vetting
from aldus_cli.text.dates.english import neighbours as near
from aldus_cli.text.dates.english.neighbours import Place, is_boundary, is_counted, is_noun_like, words
from aldus_cli.text.dates.mentions import Candidate, Setting
from aldus_cli.text.dates.tokens import Tokens
from aldus_cli.text.dates.values import BEFORE, DUE, FEAST, LONG_UNITS, OPEN, SUBJECT, UNTIL, WITHIN, Length, Moment

_TOPIC_WORDS = words("about re regarding since of")
_NOT_TOPICS = words("as ahead at by deadline how what")
_DATING = words("in by before on until during after due over from starting")
_DROPPING_IN = words("stop drop swing come pop coming stopping dropping")
_NOT_TODAY = words("until till til up through thru before prior ahead")
_PURPOSES = words("before for ahead prior time")
_ANY_TIME = words("sometime anytime some any")
_SUBDAILY = words("hour hours hourly hr hrs h minutes min mins")
_PLACES = words("first second third fourth last start end st nd rd th")


def judge(tokens: Tokens, candidate: Candidate, free: int) -> Setting | None:
    start, stop, value = candidate
    ends_sentence = tokens[stop - 1] == "." and tokens[stop - 2] != "m"
    if ends_sentence or not tokens.stands_alone(start, stop):
        return None
    place = Place(tokens, start, stop)
    if isinstance(value, Length):
        return durations.judge(place, value, free)
    if isinstance(value, Repeat):
        return _repeat(place, value, free)
    return _moment(place, value, free) if vetting.is_time(place, value) else None


def _tied(place: Place, free: int) -> Setting:
    before, after = ties.before(place.tokens, place.start, free), ties.after(place.tokens, place.stop)
    if is_noun_like(place.tokens[after.stop]):
        return Setting(before.start, place.stop, before.bond)
    return Setting(before.start, after.stop, before.bond or after.bond)


def _moment(place: Place, moment: Moment, free: int) -> Setting:
    if moment.bond == SUBJECT or _is_topic(place, moment) or _names_a_thing(place, moment):
        return Setting(place.start, place.stop, SUBJECT)
    setting, tokens = _tied(place, free), place.tokens
    if tokens[setting.start] in ("until", "till", "til") and place.follows(near.POSTPONING, 7):
        return setting._replace(bond=OPEN)
    if tokens[setting.start - 1] in near.EXPIRING:
        return setting._replace(bond=DUE)
    if setting.start == place.start - 1 and _is_particle(place, moment):
        return Setting(place.start, setting.stop, ties.after(tokens, place.stop).bond)
    return setting._replace(bond=_bond(place, moment, setting))


def _bond(place: Place, moment: Moment, setting: Setting) -> str:
    tie = place.tokens[setting.start]
    if setting.bond == OPEN and moment.unit == "span":
        return ""
    if setting.bond or moment.bond:
        return UNTIL if setting.bond in (DUE, BEFORE) and tie in _NOT_TODAY and moment.unit == "day" else setting.bond
    if place.follows(_PURPOSES, 12):
        soon = moment.unit == "part" and (place.first == "this" or moment.clock is not None)
        if purposes.is_of_an_event(Place(place.tokens, setting.start, place.stop), in_a_part_of_today=soon):
            return BEFORE
    is_choice = tie in _ANY_TIME or "between" in place.words or "or" in place.words
    return WITHIN if is_choice else ""


def _is_particle(place: Place, moment: Moment) -> bool:
    """In "check in tomorrow" and "stop by Friday" the small word belongs to the verb."""
    word = place.tokens[place.start - 1]
    if word == "by":
        return place.tokens[place.start - 2] in _DROPPING_IN
    if word in ("in", "over"):
        short = moment.unit in ("day", "minute", "part") and moment.guess != FEAST
        return short or (word == "in" and place.first in ("next", "this") and place.size == 2)
    return word == "on" and place.first in ("today", "tomorrow", "tonight")


def _is_topic(place: Place, moment: Moment) -> bool:
    """ "Ask Sam about Friday", "the notes from Monday"."""
    owner = place.tokens[place.start - 2]
    if place.previous in _TOPIC_WORDS:
        return owner not in _NOT_TOPICS and not (place.previous == "about" and moment.unit == "minute")
    if place.previous == "for":
        return owner in near.RECORDS and moment.unit in LONG_UNITS and place.first not in ("next", "this")
    if place.previous != "from" or place.next in ("onwards", "onward", "on"):
        return False
    return owner in near.RECORDS or (owner in near.EVENTS and moment.unit == "day")


def _names_a_thing(place: Place, moment: Moment) -> bool:
    """ "Friday's notes", "the 3pm meeting", "Q3 report"."""
    if place.next == "'s":
        return True
    wide = moment.unit in LONG_UNITS or moment.guess == FEAST
    if place.previous in near.DETERMINERS - {"that"} or (place.first == "the" and wide):
        return is_noun_like(place.next) or place.next in near.EVENTS or (moment.unit == "minute" and place.ends_phrase)
    if not wide or place.first in ("next", "this", "in"):
        return False
    return place.next in near.RECORDS or (place.previous not in _DATING and is_noun_like(place.next))


def _repeat(place: Place, repeat: Repeat, free: int) -> Setting | None:
    if place.previous in near.DETERMINERS or place.next == "'s" or _ends_in_another_word(place):
        return None
    if place.first in ("sat", "wed") and place.previous in near.PRONOUNS:
        return None
    if vetting.ends_a_noun(place) or (repeat.at and _cuts_a_range(place)):
        return None
    if (part := held(place, repeat)) != (place.start, place.stop):
        return Setting(*part)
    if repeat.count and repeat.start and _is_topic(place, Moment(repeat.start)):
        return Setting(place.start, place.stop, SUBJECT)
    if (
        place.size == 1
        and place.first.endswith(("ly", "everyday"))
        and (is_noun_like(place.next) or place.next in near.EVENTS)
    ):
        # "Daily standup at 9" repeats; "write weekly report" only names the report.
        timed = not {"at", "on", "@"}.isdisjoint(place.tokens.words[place.stop : place.stop + 5])
        return Setting(place.start, place.stop) if is_boundary(place.previous) and timed else None
    if place.first.endswith(("days", "ends")) and (place.previous.isdigit() or place.previous in near.NOT_SCHEDULING):
        return None
    setting = _tied(place, free)
    return setting._replace(bond="") if setting.bond == OPEN else setting


def held(place: Place, repeat: Repeat) -> tuple[int, int]:
    """The words whose meaning the repeat holds. "3 times a day" is only daily, so the count stays in the title."""
    said, start, stop = place.words, place.start, place.stop
    if len(said) == 4 and said[2] in ("and", "&") and said[1] in near.DAY_PARTS:
        return start, start + 1  # "every morning and evening"
    if "for" in said and not _SUBDAILY.isdisjoint(said[: said.index("for")]) and not repeat.at:
        return start + said.index("for"), stop
    count = next((at for at, word in enumerate(said[:4]) if word in ("twice", "thrice", "times", "x")), None)
    if count is None or repeat.count or repeat.weekdays or repeat.month_days or repeat.every > 1:
        return start, stop
    details = start + count + (2 if said[count + 1] == "daily" else 3)
    return details if details < stop else start + count + 1, stop


def _cuts_a_range(place: Place) -> bool:
    """A repeat holds one hour, so "2-4pm" and "at 11 or 12" are left to be read apart."""
    tokens = place.tokens
    for at in range(place.start + 1, place.stop + 1):
        first, link, last = tokens[at - 1], tokens[at], tokens[at + 1]
        if last[:1].isdigit() and (first in ("am", "pm") or first[0].isdigit()):
            stated = ":" in last or tokens[at + 2] in ("am", "pm")
            if link == "or" or "between" in place.words or (link in ("-", "to") and stated):
                return True
    return False


def _ends_in_another_word(place: Place) -> bool:
    """ "Every 2nd floor", "each may differ", "every day at 3 sites"."""
    if place.next == "and" and place.tokens[place.stop + 1] in _PLACES and place.last in _PLACES:
        return True
    if place.last == "may":
        return place.next in near.MODAL_SEQUELS or is_noun_like(place.next)
    return is_counted(place.next) if place.last.isdigit() else place.last in _PLACES and is_noun_like(place.next)
