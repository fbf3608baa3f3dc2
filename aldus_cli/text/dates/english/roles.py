"""How a time sits in an English sentence: what it takes with it, and whether it dates the work or gives its length."""

from aldus_cli.model.times import MONTHS, Repeat
from aldus_cli.text.dates.chart import Tokens
from aldus_cli.text.dates.english import lookalikes, neighbours
from aldus_cli.text.dates.english import neighbours as near
from aldus_cli.text.dates.english.neighbours import Place, is_boundary, is_counted, is_noun_like, words
from aldus_cli.text.dates.meaning.lengths import is_short
from aldus_cli.text.dates.mentions import Candidate, Setting
from aldus_cli.text.dates.values import BEFORE, DUE, FEAST, LONG_UNITS, OPEN, SUBJECT, UNTIL, WITHIN, Length, Moment

_NOT_EFFORT = words("to of by than after before within in every is was are under over at from last next past the")
_NOT_ALONE = words("ago late early before after later earlier from away behind old off per a an")
_BEFORE_AMOUNT = words("to of from than is was be negotiate offer request propose quote costs saves save")
_SETTINGS = words("timeout ttl expiry interval delay cache limit timer valid lock locked down broken expires")
_MEASURED = words("cable rope hose wire lead tape fence swim sprint raise raised budget revenue pipe chain buy order")
_SPANS = words("for need needs lasts take")  # "for 3 days" is a stay, and "takes 3 days" is work

_OCCASIONS = words(
    """meeting mtg call sync standup review interview workshop demo presentation talk pitch class lesson lecture seminar
    exam exams test quiz audit inspection hearing trial appointment launch release conference offsite retro party
    wedding birthday funeral trip flight holiday visit race match game concert recital show sale fair dinner lunch
    session webinar viewing kickoff board deadline move"""
)
_PREPARING = words(
    """prepare prep draft write finish make print buy order bake pack study revise practise practice rehearse read
    ready iron wrap slides deck agenda notes"""
)
_ATTENDING = words(
    """meet go going leave leaving head join come coming see stay arrive visit drive travel fly wait take off out in
    up back home there pay thank thanks apply register volunteer host cover"""
)
_REMINDERS = words("reminder reminders alarm alert notification calendar entry diary")
_ASIDES = words("forget long that then")
_IN_TIME = (["in", "time", "for"], ["by", "the", "time"])
_REACH = 14
_LONGEST_EVENT = 7

_TOPIC_WORDS = words("about re regarding since of")
_NOT_TOPICS = words("as ahead at by deadline how what")
_DATING = words("in by before on until during after due over from starting")
_DROPPING_IN = words("stop drop swing come pop coming stopping dropping")
_NOT_TODAY = words("until till til up through thru before prior ahead")
_PURPOSES = words("before for ahead prior time")
_ONE_DAY = words("by before until till after due")
_ANY_TIME = words("sometime anytime some any")

_PLACES = words("first second third fourth last start end st nd rd th")


def _judge_length(place: Place, length: Length, free: int) -> Setting | None:
    before, after = (
        neighbours.before_length(place.tokens, place.start, free),
        neighbours.after_length(place.tokens, place.stop),
    )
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
    opens = (is_boundary(whole.previous) and whole.size > 2) or whole.next in ("every", "daily", "weekly")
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


def _is_of_an_event(place: Place, *, in_a_part_of_today: bool) -> bool:
    """`place` takes in the words that tie the time."""
    lead = place.lead(_REACH)
    if not _REMINDERS.isdisjoint(lead) or place.last == "tonight":
        return False
    return _comes_before(lead) or (not in_a_part_of_today and _is_for(lead))


def _comes_before(lead: list[str]) -> bool:
    for at in range(max(0, len(lead) - _LONGEST_EVENT), len(lead) - 1):
        pair = tuple(lead[max(0, at - 1) : at + 1])
        if lead[at] == "before" or pair in (("ahead", "of"), ("prior", "to")) or lead[at - 2 : at + 1] in _IN_TIME:
            return _ASIDES.isdisjoint(lead[at + 1 :]) and (at > 0 or near.VERBS.isdisjoint(lead[3:]))
    return False


def _is_for(lead: list[str]) -> bool:
    """ "Slides for the board meeting", but not "meet Ife for lunch"."""
    if "for" not in lead:
        return False
    at = len(lead) - 1 - lead[::-1].index("for")
    work, event = lead[:at], lead[at + 1 :]
    if not work or len(event) > _LONGEST_EVENT or _OCCASIONS.isdisjoint(event):
        return False
    if event[-1] not in _OCCASIONS and not {"with", "in", "at", "to"} & set(event):
        return False  # "for the launch team"
    definite = event[0] in ("the", "my", "our", "his", "her", "their") or "'s" in event
    return not _PREPARING.isdisjoint(work) or (definite and _ATTENDING.isdisjoint(work))


def judge(tokens: Tokens, candidate: Candidate, free: int) -> Setting | None:
    start, stop, value = candidate
    ends_sentence = tokens[stop - 1] == "." and tokens[stop - 2] != "m"
    if ends_sentence or not tokens.stands_alone(start, stop):
        return None
    place = Place(tokens, start, stop)
    if isinstance(value, Moment) and place.first == "last" and place.previous in ("and", "will") and place.size > 2:
        return None  # "and last forty minutes"
    if isinstance(value, Length):
        return _judge_length(place, value, free)
    if isinstance(value, Repeat):
        return _repeat(place, value, free)
    return _moment(place, value, free) if lookalikes.is_time(place, value) else None


def _tied(place: Place, free: int) -> Setting:
    before, after = (
        neighbours.tie_before(place.tokens, place.start, free),
        neighbours.tie_after(place.tokens, place.stop),
    )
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
        return Setting(place.start, setting.stop, neighbours.tie_after(tokens, place.stop).bond)
    return setting._replace(bond=_bond(place, moment, setting))


def _bond(place: Place, moment: Moment, setting: Setting) -> str:
    tie = place.tokens[setting.start]
    if setting.bond == OPEN and moment.unit == "span":
        return ""
    if setting.bond or moment.bond:
        return UNTIL if setting.bond in (DUE, BEFORE) and tie in _NOT_TODAY and moment.unit == "day" else setting.bond
    if place.follows(_PURPOSES, 12):
        soon = moment.unit == "part" and (place.first == "this" or moment.clock is not None)
        if _is_of_an_event(Place(place.tokens, setting.start, place.stop), in_a_part_of_today=soon):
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
    if moment.guess == FEAST and place.next == "in" and place.tokens[place.stop + 1] in MONTHS:
        return True
    if place.previous in near.DETERMINERS - {"that"} or (place.first == "the" and wide):
        is_named = is_noun_like(place.next) or place.next in near.EVENTS or (wide and place.next in near.RECORDS)
        return is_named or (moment.unit == "minute" and place.ends_phrase)
    if not wide or place.first in ("next", "this", "in"):
        return False
    return place.next in near.RECORDS or (place.previous not in _DATING and is_noun_like(place.next))


def _repeat(place: Place, repeat: Repeat, free: int) -> Setting | None:
    if place.size == 1 and place.next in ("reminder", "alarm") and place.previous in ("a", "an"):
        return Setting(place.start, place.stop)
    if _is_one_day(place, repeat) or _is_a_title(place):
        return None
    if place.previous in near.DETERMINERS or place.next == "'s" or _ends_in_another_word(place):
        return None
    if place.first in ("sat", "wed") and place.previous in near.PRONOUNS:
        return None
    if lookalikes.ends_a_noun(place) or (repeat.at and not repeat.ends and _cuts_a_range(place)):
        return None
    if _is_an_amount(place, repeat) or (repeat.places and "month" not in place.words and _picks_out(place)):
        return None
    if repeat.count and repeat.start and _is_topic(place, Moment(repeat.start)):
        return Setting(place.start, place.stop, SUBJECT)
    if (
        place.size == 1
        and place.first.endswith(("ly", "everyday"))
        and (is_noun_like(place.next) or place.next in near.EVENTS)
    ):
        # "Daily standup at 9" repeats; "write weekly report" only names the report.
        timed = not {"at", "on", "@", "starting"}.isdisjoint(place.tokens.words[place.stop : place.stop + 5])
        return Setting(place.start, place.stop) if is_boundary(place.previous) and timed else None
    if place.first.endswith(("days", "ends")) and (place.previous.isdigit() or place.previous in near.NOT_SCHEDULING):
        return None
    setting = _tied(place, free)
    if repeat.ends and not setting.bond and not {"between", "or"}.isdisjoint(place.words):
        return setting._replace(bond=WITHIN)
    return setting._replace(bond="") if setting.bond == OPEN else setting


def _is_one_day(place: Place, repeat: Repeat) -> bool:
    """ "By the last Friday of the month"."""
    has_one_place = bool(repeat.nth) or len(repeat.places) == 1
    is_plain = place.last == "month" and {"every", "each"}.isdisjoint(place.words)
    return place.previous in _ONE_DAY and is_plain and has_one_place


def _is_a_title(place: Place) -> bool:
    """ "Read Tuesdays with Morrie"."""
    capitals = place.tokens.capital(place.start) and place.tokens.capital(place.stop + 1)
    return place.size == 1 and place.previous in near.MEDIA_VERBS and capitals and place.next in ("with", "in", "at")


def _is_an_amount(place: Place, repeat: Repeat) -> bool:
    """ "Ask for 2 days a week" and "costs 3x a year more" say how much, not when."""
    is_rate = place.first not in ("every", "each") and not {"a", "per", "/"}.isdisjoint(place.words)
    is_asked = place.previous == "for" and place.follows(words("ask push apply"), 3)
    is_named = repeat.is_quota and (is_asked or place.previous in _BEFORE_AMOUNT)
    return is_rate and (is_named or place.next in ("more", "less", "extra"))


def _picks_out(place: Place) -> bool:
    """ "The first and second Monday interviews"."""
    return place.first == "the" and is_noun_like(place.next)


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
