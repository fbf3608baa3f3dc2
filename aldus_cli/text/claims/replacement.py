"""Conflicts of value: two claims agree on all but one thing, of which there can be only one."""

from aldus_cli.text.claims import amounts, paraphrase
from aldus_cli.text.claims.attributes import has_new_value, has_new_venue
from aldus_cli.text.claims.claim import Claim, Set
from aldus_cli.text.claims.lists import listed
from aldus_cli.text.claims.rivals import PREFERRING, has_new_tool, has_rival
from aldus_cli.text.claims.sameness import do_alike, is_swapped

_FOR_GOOD = frozenset({"born", "birthday", "hometown", "married", "graduate", "anniversary", "major"})


def replaces(new: Claim, old: Claim) -> bool:
    if not _are_comparable(new, old):
        return False
    if (new.amounts or new.times) and _has_new_time_or_amount(new, old) and _are_about_one_thing(new, old):
        return True
    ours, theirs = new.words - old.words, old.words - new.words
    if new.negative or not ours or not theirs or "ALSO" in new.marks | old.marks:
        return False
    if new.is_doubly_negative != old.is_doubly_negative:
        return False
    if new.times != old.times and not (new.is_change and not new.times):
        return False
    return any(test(new, old, ours, theirs) for test in (has_new_value, has_new_venue, has_rival, has_new_tool))


def _are_comparable(new: Claim, old: Claim) -> bool:
    marks = new.marks | old.marks
    if "ENDED" in marks or ("PAST" in marks and not new.words & old.words & _FOR_GOOD):
        return False
    if ("wish" in new.words) != ("wish" in old.words) and "NOW" in marks:
        return False  # an aim, and how things stand
    return do_alike(new, old) and not (new.beaten and old.beaten and new.beaten != old.beaten)


def _are_about_one_thing(new: Claim, old: Claim) -> bool:
    if not new.words and not old.words:
        return "BE" in new.marks & old.marks or ("age" in new.order and "age" in old.order)  # "I am 34"
    if new.words & old.words <= listed("words", "vague") | {"live"} and new.words != old.words:
        return False
    if new.words == old.words:
        return len(new.names) < 2 or not is_swapped(new, old)
    if not amounts.count_alike(new, old):
        return False
    if new.is_change and new.words and new.words < old.words and _may_go_unsaid(old.words - new.words, old):
        return True
    return paraphrase.is_close(paraphrase.overlap(new, old))


def _may_go_unsaid(words: Set, claim: Claim) -> bool:
    """ "Standup is now at 10" speaks of the team standup."""
    return len(words) == 1 and words.isdisjoint(claim.condition | claim.names | listed("words", "people") - {"team"})


def _has_new_time_or_amount(new: Claim, old: Claim) -> bool:
    days, parts = _times("@d", new, old), _times("@p", new, old)
    timed = bool(amounts.clocks(new) and amounts.clocks(old))
    one_occasion = days[0] == days[1] or (not days[0] and (new.is_change or "BE" in new.marks))
    if one_occasion and (parts[0] == parts[1] or timed) and amounts.differ(new, old):
        return True
    if new.negative or not _has_one_time(new, old):
        return False
    if all(days) and not days[0] & days[1]:
        return _is_one_event(new, old, days)
    return days[0] == days[1] and all(parts) and not parts[0] & parts[1] and amounts.agree(new, old)


def _is_one_event(new: Claim, old: Claim, days: list[Set]) -> bool:
    """Other hours on other days are a second rule."""
    if not new.amounts or not old.amounts:
        return True
    return len(days[0]) == len(days[1]) == 1 and (new.is_change or amounts.agree(new, old))


def _times(kind: str, *claims: Claim) -> list[Set]:
    return [frozenset(time for time in claim.times if time.startswith(kind)) for claim in claims]


def _has_one_time(new: Claim, old: Claim) -> bool:
    """The retro has one day. A person may swim on any number."""
    marks = new.marks | old.marks
    if not marks.isdisjoint(("ALLOW", "SOMETIMES", "ALSO")):
        return False
    impersonal = marks.isdisjoint(("I", "LIKE")) and all(_is_event(claim) for claim in (new, old))
    fixed = impersonal or "deadline" in new.words or all("BE" in c.marks and c.subject for c in (new, old))
    return fixed or new.is_change or bool(marks & PREFERRING) or "ALWAYS" in new.marks & old.marks


def _is_event(claim: Claim) -> bool:
    someone = claim.subject & listed("words", "people") or claim.order[0] in claim.names
    return not someone and claim.order[0][0] != "@" and bool(claim.subject or "weekly" in claim.order)
