"""Decides whether words that could be a time are one here: "ring at 3", but not "upgrade from 14 to 16"."""

from collections.abc import Callable

from aldus_cli.text.dates import values
from aldus_cli.text.dates.english import neighbours as near
from aldus_cli.text.dates.english.neighbours import Place, is_boundary, is_counted, is_noun_like, words
from aldus_cli.text.dates.values import Moment
from aldus_cli.text.lexicon import english

_CHANGING = near.MOVING | words(
    """upgrade upgraded upgrading downgrade downgraded update updated updating migrate migrated migrating bump bumped
    change changed changing switch switched port convert scale resize adjust lower lowered raise cut grow shrink
    expand extend trim boost renumber rename revert roll went goes jumped rose fell drop turn count counts"""
)
_SETTING = words("set keep kept hold leave put maintain pin stay stays is bake cook roast wash")
_DIALS = words(
    """thermostat heating heat heater ac aircon oven fridge freezer boiler temperature temp volume brightness dial
    speed pressure humidity ph limit threshold max maximum min minimum cap price dose font zoom margin padding
    replicas workers threads size level number rating score ratio version count concurrency incline resistance"""
)
_TIMED = near.EVENTS | near.APPOINTMENTS | words("alarm alarms reminder timer up off out table aside")
_PASTIMES = words("drinks hours classes exams pilates maths games football tennis choir concert cinema party")
_ERRANDS = near.VERBS | _PASTIMES | words("collect arrive open close eat cook feed home shift work bus flight ferry")
_REACH = 8

_STRICT_TIES = words("on by before befor due until till til deadline")
_DAY_TIES = _STRICT_TIES | words("after from starting than for : through latest")
_CLOCK_TIES = words("at @ by before until till til after around about than ~ due from")
_PERIOD_TIES = words("in by before until till til after from during over starting through since due for")
_SHORT_DAYS = words("sat sun wed mon")
_NAMES = words("may april june august jan mar march dec sep jun")
_UNLIKE_NAMES = words("march dec sep august")
_SUN_THINGS = words("cream screen hat block lotion glasses lounger room roof dried tzu down up through out ami 's")
_OCCASIONS = near.EVENTS | near.APPOINTMENTS
_FRACTIONS = words("1/2 1/3 2/3 1/4 3/4 1/8 3/8 5/8 7/8 24/7 9/11 7/11")
_SPELLED = words("one two three four five six seven eight nine ten eleven twelve")
_CURRENCIES = words("$ € £ ¥ # usd eur gbp")
_RANKING = words("was in of take not came come finished placed ranked rank happy 's and")
_BETWEEN, _AND = words("between"), words("and")
_AFTER_HOURS = words("every each daily nightly weekly on for today tomorrow tonight until starting with weekdays")
_NEVER_NAMES = near.DAY_PARTS | words("today tomorrow tonight tmrw am pm noon week weekend month eod")
_HONORIFICS = words("mr mrs ms miss dr prof")
_SUFFIXES = words("st nd rd th first second third")
_RECORDINGS = words("video podcast recording episode clip film movie track audio lecture timestamp pause skip resume")
_QUARTER_HOURS = ("00", "15", "30", "45")
_IN_ORDER = near.STREETS | words("floor century birthday anniversary hole edition week day session attempt grade")
_REFERENCES = words("card ending ends ref reference invoice order account code pin number no id ticket case ext")
_ALERTING = words("remind ping buzz nudge poke wake alert")


def is_amount(place: Place, moment: Moment) -> bool:
    """For a reading whose hours are numbers alone, with no "pm" and no minutes."""
    numbers = [int(word) for word in place.words if word.isdigit() and len(word) <= 2]
    if not numbers or any(word in ("h", "st", "nd", "rd", "th") for word in place.words):
        return False
    lead = set(place.lead(_REACH))
    is_range = moment.end is not None and len(numbers) > 1
    if _is_setting(place, lead, max(numbers)):
        return True
    if is_range and place.first.isdigit() and _labels_things(place):
        return True
    if is_range and not {"between", "or"} & set(place.words) and place.previous != "at" and lead & _CHANGING:
        return place.first == "from" or place.words[1] in ("-", "to")
    supported = moment.clock is None or lead & _TIMED or (not is_range and lead & _ERRANDS)
    return max(numbers) > 12 and not (supported or place.next in _TIMED or (is_range and lead & {"work", "shift"}))


def _is_setting(place: Place, lead: set[str], highest: int) -> bool:
    if lead & {"on", "off", "up", "down"} or place.previous in ("by", "before", "until", "till", "after"):
        return False  # "put the heating on at 6"
    if lead & _DIALS:
        return bool(lead & _SETTING) or highest > 12 or place.first == "between"
    return "set" in lead and not lead & _TIMED


def _labels_things(place: Place) -> bool:
    """ "Mark essays 1-10 tomorrow", unlike "drinks 6-8 tonight" and "see James 2-4 tomorrow"."""
    things, lead = place.previous, place.lead(3)
    plural = is_counted(things) and not things.endswith(("is", "ics", "days")) and things not in _PASTIMES
    named = place.tokens.capital(place.start - 1) or "with" in lead
    return plural and len(lead) > 1 and not named and things.removesuffix("s") not in _TIMED


def is_time(place: Place, moment: Moment) -> bool:
    if place.first[0].isdigit() and (place.previous in _CURRENCIES or _is_label(place, moment) or _in_a_number(place)):
        return False
    if moment.unit == "span" and place.size < 5 and place.words[-3:-1] in (["twenty", "-"], ["thirty", "-"]):
        return False
    if _is_mishap(place, moment) or _in_title(place) or _in_name(place) or ends_a_noun(place):
        return False
    if moment.impossible and not _is_slip(place, moment):
        return False
    is_clock = moment.guess in (values.HOUR, values.HOURS, values.TAIL) and moment.unit in ("minute", "span")
    if is_clock and is_amount(place, moment):
        return False
    return _CHECKS[moment.guess](place, moment) and _words_fit(place)


def _in_a_number(place: Place) -> bool:
    """ "020 7946 0930": digits in groups."""
    beside = (place.previous if place.previous != "-" else place.tokens[place.start - 2], place.next)
    groups = [word for word in beside if word.isdigit() and len(word) > 2 and not 2000 < int(word) < 2100]
    return bool(groups) and all(word.isdigit() or word == "-" for word in place.words)


def is_unheld(place: Place, guess: str) -> bool:
    """ "At 8 and 8 daily" lists clock times; "at 3 and 4 others" and "at 3pm and at 5pm ring Ife" do not."""
    if place.follows(_BETWEEN, 4) and not place.follows(_AND, 3):
        return False
    closes = is_boundary(place.next) or place.next in _AFTER_HOURS
    if guess:
        return closes and place.first in ("at", "@")
    return closes or not {"and", "&"} & set(place.words) or not ("at" in place.words[1:] or place.next in near.VERBS)


def ends_a_noun(place: Place) -> bool:
    """ "Date night Friday", "parents' evening at 6"."""
    if place.first not in near.DAY_PARTS or place.tokens[place.start + 1] == "of":
        return False
    return is_noun_like(place.previous) or place.previous in ("'", "-", "a", "an", "my", "our", "book")


def _in_name(place: Place) -> bool:
    """ "12 August Lane", "Friday Street", "email Wednesday Addams", "Mr. Sun", "rows[1:30]"."""
    tokens = place.tokens
    if place.previous in _HONORIFICS or (place.previous == "." and tokens[place.start - 2] in _HONORIFICS):
        return place.size == 1 and tokens.capital(place.start) and place.first in _NAMES | _SHORT_DAYS
    if place.previous == "[" and tokens.glued(place.start - 1) and tokens[place.start - 2].isalnum():
        return True
    if place.last[0].isdigit() or place.last in _NEVER_NAMES or place.first in ("next", "this"):
        return False
    if place.next in near.STREETS:
        return _is_street(place)
    surname = tokens.capital(place.start) and tokens.capital(place.stop) and is_noun_like(place.next)
    return surname and place.size == 1 and place.previous in near.PERSON_VERBS - {"and"}


def _is_street(place: Place) -> bool:
    """Unlike "Friday road trip", "12 August drive to Leeds" and "Monday St Anne's"."""
    tokens, beyond = place.tokens, place.tokens[place.stop + 1]
    numbered = (place.first.isdigit() or place.previous.isdigit()) and tokens.capital(place.stop)
    closes = is_boundary(beyond) or beyond in near.GRAMMAR_WORDS or beyond.endswith("day")
    if place.next in near.PLAIN_STREETS:
        return closes or (numbered and place.next != "st")
    return numbered and closes and beyond not in near.DETERMINERS and beyond != "to"


def _is_slip(place: Place, moment: Moment) -> bool:
    """Whether something impossible was meant as a time, unlike "Friday 2nd floor" and "skip to 25:00"."""
    if moment.unit != "minute" or place.size > 2 or not place.first[0].isdigit():
        if place.last.endswith("day") and not (is_boundary(place.next) or place.next == "at"):
            return False  # "launch 5 May, Monday write the notes"
        return not (place.last in _SUFFIXES and is_noun_like(place.next) and "the" not in place.words)
    if place.size == 2:
        return place.last in ("am", "pm")
    dated = any(word.endswith(("day", "morrow")) for word in (place.previous, place.next))
    announced = dated or place.previous in _CLOCK_TIES or place.previous in _OCCASIONS - {"run", "swim", "ride", "jog"}
    return announced and not place.follows(_RECORDINGS, 6)


def _is_mishap(place: Place, moment: Moment) -> bool:
    """Words that only happen to stand as a time would: "pixel 6a", "8pt grid", "he is coming Friday"."""
    if place.size == 2 and place.last in ("a", "p", "pt", "mt", "ct") and place.first.isdigit():
        return place.previous not in _CLOCK_TIES
    if place.first in ("coming", "following"):
        return place.previous not in _DAY_TIES | _PERIOD_TIES and not is_boundary(place.previous)
    if place.last == "one" and place.size == 2 and place.first.endswith("day"):
        return True
    if place.last == "end" and place.first in ("month", "quarter", "year") and place.follows(near.DETERMINERS, 2):
        return not (is_boundary(place.next) or place.next in near.GRAMMAR_WORDS)  # "the month-end close"
    if place.words[-2:] == ["coming", "weeks"]:
        return moment.unit == "week"
    counts_from_something = place.first == "after" and place.next in ("of", "off")
    return counts_from_something or place.words[:2] in (["last", "a"], ["last", "an"])


def _is_label(place: Place, moment: Moment) -> bool:
    """ "Room 12 tomorrow", "John 3:16", "Python 3.12"; but "flight 6pm" is a time."""
    if place.previous not in near.LABELS or (len(place.first) >= 8 and not moment.guess):
        return False
    if place.size == 1 and ":" in place.first:
        return place.previous in near.CITED
    return bool(moment.guess) or (place.previous in near.NUMBERED and place.tokens[place.start + 1] not in ("am", "pm"))


def _sure(place: Place, _: Moment) -> bool:
    if (place.last.isdigit() and len(place.last) < 4) or place.last in _SPELLED:
        return place.next not in near.MEASURES - {"of", "off", "out", "per", "time", "done", "complete"}
    return not (place.size == 1 and ":" in place.first and place.next in ("ratio", "scale", "pace", "split", "per"))


def _tail(place: Place, _: Moment) -> bool:
    if not (place.last[0].isdigit() or place.last in _SPELLED or place.last == "h"):
        return True
    tied = place.tokens[place.stop - 2] in _CLOCK_TIES
    shaped = len(place.last) > 2 and place.last[0].isdigit()
    if place.last == "h":
        return place.tokens[place.stop - 3] != ","  # "by 31 March, 20h" says how long it takes
    return not is_counted(place.next) and (tied or place.ends_phrase or shaped or place.next in near.EVENTS)


def _digits(place: Place, moment: Moment) -> bool:
    if place.next in near.MEASURES - {"time", "off"} or place.previous in near.DETERMINERS:
        return False
    if place.previous in _STRICT_TIES:
        return not place.follows(near.AMOUNT_VERBS, 2)
    if place.first in _FRACTIONS or moment.impossible or (place.size == 1 and place.first.isdigit()):
        return False
    return place.previous in _DAY_TIES or not (is_counted(place.next) or place.follows(near.SCORING, 3))


def _ordinal(place: Place, moment: Moment) -> bool:
    if place.last == "month":
        return True
    if place.previous in _STRICT_TIES - {"on"} and place.first == "the" and place.size == 3 and moment.first.day > 9:
        return place.next not in _IN_ORDER
    ends_phrase = place.ends_phrase or (place.previous == "on" and place.next in ("its", "that"))
    if not ends_phrase or (place.last in ("first", "second", "third") and place.previous not in _STRICT_TIES):
        return False
    if place.first == "the":
        in_digits = place.tokens[place.start + 1].isdigit() and moment.unit != "part"
        return place.previous in _DAY_TIES or "of" in place.words or (in_digits and place.previous not in _RANKING)
    if not place.first.isdigit() or place.previous in _DAY_TIES - {"for"}:
        return place.first.isdigit()
    # "Payroll cutoff 22nd", but not "came 2nd" or "his 30th".
    closes = is_boundary(place.next) and moment.unit != "part" and place.previous not in _RANKING | near.DETERMINERS
    return closes and (int(place.first) > 3 or place.previous in near.EXPIRING or place.size > 2)


def _hour(place: Place, moment: Moment) -> bool:
    if place.previous not in _CLOCK_TIES:
        return _untied_hour(place, moment)
    if _is_amount(place) or not _tail(place, moment):
        return False
    if place.previous == "than" and place.tokens[place.start - 2] not in ("later", "earlier"):
        return False
    if place.previous in ("about", "from", "~") and place.size == 1:
        return place.tokens[place.start - 2] in ("at", "by") or place.next in ("onwards", "onward")
    if place.size == 1 and len(place.first) > 2 and place.first.isdigit():
        return place.ends_phrase and place.first[-1] in "05" and (len(place.first) == 4 or place.first[1:] != "00")
    if place.last == "one" or place.previous not in ("at", "@"):
        return place.ends_phrase or place.size > 1
    street = place.tokens[place.stop + 1]
    named = is_noun_like(place.next) and street in near.PLAIN_STREETS
    return not (named or (place.tokens.capital(place.stop) and street in near.STREETS))


def _is_amount(place: Place) -> bool:
    """ "Priced at 5", "cut the dose by 2"."""
    reach = 5 if place.previous in ("by", "from") else 2
    return (place.size == 1 or place.last == "h") and (
        place.follows(near.AMOUNT_VERBS, reach) or place.follows(near.SCORING, 2)
    )


def _untied_hour(place: Place, moment: Moment) -> bool:
    """ "Dentist 7.30 tomorrow", "standup 0930", "dinner 8 tonight"."""
    first, has_day = place.first, moment.clock is None
    if place.previous in near.VERBS - near.EVENTS or place.previous in near.AMOUNT_VERBS:
        return False
    if place.previous in ("to", "-", "of", "and", "or", "for") and first.isdigit() and len(first) <= 2:
        return False
    if first in ("five", "ten", "twenty") and "to" in place.words and not place.start:
        return _opens_an_errand(place)
    if first == "half" or (has_day and place.last in ("tonight", "morning", "afternoon", "evening", "night")):
        return has_day and first != "one"
    shaped = first[-2:] in _QUARTER_HOURS and len(first) >= 4 and first[0].isdigit() and not first.startswith("0.")
    is_dotted = "." in first and first[-1] in "05" and len(first) >= 4 and first[-3] == "." and first[0] != "0"
    if has_day:
        return shaped or is_dotted
    if is_dotted and (_is_asked_for(place) or _opens_an_errand(place)):
        return True
    shaped |= is_dotted
    is_a_reference = place.previous.isdigit() or place.follows(_REFERENCES, 3)
    announced = (first[0] == "0" and not is_a_reference) or place.follows(_OCCASIONS, 4)
    return place.next in ("latest", "sharp") or (shaped and announced and place.ends_phrase)


def _is_asked_for(place: Place) -> bool:
    return place.previous in ("me", "us") and place.tokens[place.start - 2] in _ALERTING


def _opens_an_errand(place: Place) -> bool:
    """ "12.30 tell reception"."""
    has_object = place.tokens[place.stop + 1] in near.DETERMINERS
    is_verb = english(place.next).is_verb or (has_object and is_noun_like(place.next))
    return not place.start and is_verb and not is_counted(place.next)


def _minutes(place: Place, _: Moment) -> bool:
    closes = is_boundary(place.next) or place.next == "to"
    return (_is_asked_for(place) and closes) or _opens_an_errand(place)


def _hours(place: Place, moment: Moment) -> bool:
    if not _tail(place, moment) or place.follows(near.AMOUNT_VERBS | near.SCORING | near.NUMBERED, 4):
        return False
    if any(word.isdigit() and len(word) > 2 and word[-1] not in "05" for word in place.words[:3]):
        return False
    if moment.clock is None and not (place.first[0].isdigit() and "or" in place.words):
        return place.previous not in near.VERBS - near.EVENTS or not place.first[0].isdigit()
    chosen = "or" in place.words and (place.previous in _CLOCK_TIES or place.words[:2] == ["either", "at"])
    introduced = chosen or place.first in ("from", "between") or place.previous in _OCCASIONS
    return introduced and place.ends_phrase


def _noun(place: Place, moment: Moment) -> bool:
    if moment.unit == "weekend":
        described = place.previous in near.DETERMINERS or place.previous in (
            "long",
            "good",
            "great",
            "nice",
            "of",
            "day",
        )
        return not described and (place.ends_phrase or place.previous in _PERIOD_TIES)
    if moment.unit == "part":
        tied = place.first in ("in", "at", "during", "first") or place.previous in ("by", "before", "around", "until")
        return (tied or place.first in ("after", "before", "by")) and place.ends_phrase
    return place.previous in _PERIOD_TIES and place.ends_phrase


def _year(place: Place, moment: Moment) -> bool:
    if is_counted(place.next) or moment.first.year >= 2100 or place.follows(near.AMOUNT_VERBS, 3):
        return False
    if place.previous in ("by", "before", "until", "till", "after") and moment.first.year <= 2000:
        return False  # "by 1930" is half past seven
    if place.size > 1 or place.previous in _PERIOD_TIES - {"over"}:
        return True
    return 2010 <= moment.first.year < 2050 and (place.next in near.RECORDS or place.previous in ("of", "the"))


def _loose(place: Place, moment: Moment) -> bool:
    tied = place.previous in _STRICT_TIES or (place.previous in ("in", "at") and "-" in place.words)
    versioned = place.follows(near.AMOUNT_VERBS | near.SOFTWARE, 3)
    return tied and not versioned and place.ends_phrase and not moment.impossible


def _number(place: Place, moment: Moment) -> bool:
    """ "On 15 at 8:00", "back on 22"."""
    if place.previous != "on" or place.follows(near.AMOUNT_VERBS | near.SOFTWARE, 3) or "one" in place.words:
        return False
    return moment.unit != "day" or (moment.first.day > 12 and is_boundary(place.next))


_CHECKS: dict[str, Callable[[Place, Moment], bool]] = {
    values.SURE: _sure,
    values.FEAST: _sure,
    values.TAIL: _tail,
    values.DIGITS: _digits,
    values.ORDINAL: _ordinal,
    values.HOUR: _hour,
    values.HOURS: _hours,
    values.NOUN: _noun,
    values.YEAR: _year,
    values.LOOSE: _loose,
    values.NUMBER: _number,
    values.MINUTES: _minutes,
}


def _words_fit(place: Place) -> bool:
    """May, march, sat and sun are also plain words, and April and June are also people."""
    if place.last == "may" and not place.tokens.capital(place.stop - 1) and _goes_on_as_modal(place):
        return place.size == 1 and place.previous in ("in", "by", "until")
    if place.first in ("sat", "wed", "may", "march") and place.previous in near.PRONOUNS:
        return place.previous == "it" and place.first != "may" and is_boundary(place.next)
    if place.size > 1:
        return True
    if place.first in ("tomo", "eid", "holi", "valentine", "epiphany"):
        return place.previous not in near.PERSON_VERBS | near.DETERMINERS or not place.tokens.capital(place.start)
    return _is_short_day(place) if place.first in _SHORT_DAYS else place.first not in _NAMES or _is_month(place)


def _goes_on_as_modal(place: Place) -> bool:
    has_subject = place.size == 2 and place.previous not in _DAY_TIES and not is_boundary(place.next)
    return place.next in near.MODAL_SEQUELS or (has_subject and (place.first in _SPELLED or place.first == "this"))


def _is_short_day(place: Place) -> bool:
    if place.next in _SUN_THINGS or place.previous in near.DETERMINERS:
        return False
    if place.previous in _DAY_TIES - {"for", "from"} or _is_asked_for(place):
        return True
    if place.first in ("mon", "wed"):
        return place.previous not in ("to", "newly")
    shouted = place.tokens.typed(place.start, place.stop) == "SAT"
    plain = place.previous in ("of", "in", "full", "no", "more", "morning", "and", "much", "like", "need", "needs")
    return (is_boundary(place.next) or place.next in ("at", "or", "half")) and not plain and not shouted


def _is_month(place: Place) -> bool:
    if place.previous == "by":
        doer = place.tokens[place.start - 2]
        return doer not in near.AUTHORING
    if place.previous in _PERIOD_TIES - {"for", "from", "over"}:
        return place.next != "'s"
    if place.previous == "from" and place.ends_phrase:
        return not place.follows(near.SENT, 3)
    if place.previous == "the" and place.tokens[place.start - 2] == "in" and place.first != "march":
        return True
    if place.previous in ("for", "from", "of") and (
        place.first in _UNLIKE_NAMES or is_boundary(place.tokens[place.start - 2])
    ):
        return True
    if place.next in near.RECORDS:
        return place.previous not in near.PERSON_VERBS and (place.first != "may" or place.previous in ("the", "our"))
    unlike_a_name = place.first in ("dec", "sep") or (place.first == "march" and place.tokens.capital(place.start))
    return unlike_a_name and is_boundary(place.next) and place.previous not in near.DETERMINERS


def _in_title(place: Place) -> bool:
    """ "Watch Saturday Night Live", "USA Today": capitals that a time alone would not have."""
    tokens, typed = place.tokens, place.tokens.typed(place.start, place.stop)
    if place.previous in near.MEDIA_VERBS and typed[0].isdigit() and typed.istitle() and place.last in ("later", "ago"):
        return True
    if not typed[0].isupper() or typed.isupper():
        return False
    if place.first in ("today", "tomorrow", "tonight") and place.previous in ("usa", "psychology", "of", "the"):
        return True
    opening = place.start
    while opening > place.start - 4 and tokens[opening - 1] not in near.MEDIA_VERBS and tokens.capital(opening - 1):
        opening -= 1
    opening -= tokens[opening - 1] in ('"', "“")
    goes_on = opening == place.start and tokens.capital(place.stop) and is_noun_like(place.next)
    return tokens[opening - 1] in near.MEDIA_VERBS and (goes_on or tokens[opening] in ("the", '"', "“"))
