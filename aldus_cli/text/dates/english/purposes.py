"""Finds work that is due by an event, where the time is the event's: "cancel it before it renews on the 18th"."""

from aldus_cli.text.dates.english import neighbours as near
from aldus_cli.text.dates.english.neighbours import Place, words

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


def is_of_an_event(place: Place, *, in_a_part_of_today: bool) -> bool:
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
