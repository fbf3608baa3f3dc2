"""Tells a bare hour ("ring at 3") from a version or a setting ("upgrade from 14 to 16", "set the dial at 7")."""

from aldus_cli.text.dates.english import neighbours as near
from aldus_cli.text.dates.english.neighbours import Place, is_counted, words
from aldus_cli.text.dates.values import Moment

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
