"""How well news in the past tense fits a commitment's title. A wrong completion is worse than a miss."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from aldus_cli.text.reading import Update
from aldus_cli.text.similarity import EMPTY, is_swapped, stem, terms
from aldus_cli.text.words import Word, words


class Fit(IntEnum):
    NONE = 0
    UNSURE = 1
    SURE = 2


def _table(rows: dict[str, str]) -> dict[str, frozenset[str]]:
    return {verb: terms(titles) for verbs, titles in rows.items() for verb in terms(verbs)}


# Having done what is on the left, one has done what is on the right.
_ACHIEVES = _table(
    {
        "send email forward share": "send email forward share give owe promise",
        "submit file": "submit file send do finish",
        "post give deliver hand": "post send email give deliver hand owe promise",
        "buy": "buy order collect find",
        "collect receive": "collect buy",
        "talk speak chat": "talk speak chat call contact",
        "call": "contact",
        "reply answer respond": "reply answer respond",
        "review": "read check look",
        "fix": "sort deal",
        "clean tidy": "clean tidy",
        "pay transfer": "pay owe",
        "meet see visit attend": "meet see visit attend go",
        "go": "attend visit",
    }
)
_AKIN = [
    terms(verbs)
    for verbs in (
        "call text email ping ask tell contact reply answer respond talk speak chase remind follow write thank",
        "send email post submit file share give deliver write draft finish prepare do owe promise make",
        "buy order book collect find replace renew",
        "review read check look approve",
        "fix replace sort clean wash do",
    )
]
# What is done to a thing that is listed with no verb.
_DISPOSING = terms("buy pay send submit file collect renew post order sign return")
_ATTENDING = terms("have go attend meet see visit")
_DELIVERING = terms(
    "send email forward share give deliver return drop bring pay arrive get receive approve sign submit post confirm"
)
_ANSWERING = terms("reply respond answer call text email write hear get confirm")
_ANSWERS = terms("reply response answer word news hear call callback confirmation")
_AWAITING = terms("waiting awaiting blocked chase nudge owes")
_WAITS = ("waiting on ", "waiting for ", "waiting to hear ", "awaiting ", "blocked on ", "chase ", "nudge ")
WAIT_SIGNS = ("waiting", "blocked on", "chase", "nudge", "owes")
_FILLING = frozenset("finally already now online both too also off up out over back down through all".split())
_PARTICLES = frozenset("on off in out up down back".split())
_OFF_ADDS_NOTHING = terms("pay send drop sign finish post")
_FOLLOW_ONS = frozenset("ask tell see find check".split())
_EVENTS = frozenset({"gathering", "service"})


class Phrase(NamedTuple):
    """A title or a piece of news, as terms."""

    verb: str
    particle: str
    things: frozenset[str]
    core: frozenset[str]  # the verb's objects: what comes before "about", "for" or a comma
    heads: frozenset[str]  # the nouns that cannot be left out: "numbers" of "the Q3 numbers", and all that "and" joins
    topic: frozenset[str]  # what comes after "about"
    is_event: bool


def phrase(found: Sequence[Word], verb: str = "") -> Phrase:
    """`found` is what follows the verb."""
    ends = (word for word in (*found[:1], *found[-1:]) if word.text in _PARTICLES)
    particle = next((word.text for word in ends), "")
    first = next((at for at, word in enumerate(found) if is_thing(word)), 0)
    cut = next((at for at in range(first, len(found)) if _opens_tail(found, at)), len(found))
    runs = (list(run) for counts, run in groupby(found[:cut], is_thing) if counts)
    heads = {stem(run[-1]) for run in runs}
    joined = next((at for at in range(cut, len(found)) if _joins(found, at)), len(found))
    about = next((at for at, word in enumerate(found) if word.text in ("about", "re", "regarding")), len(found))
    return Phrase(
        "buy" if (verb, particle) == ("pick", "up") else verb,
        "" if verb == "pick" else particle,
        _things(found),
        _things(found[:cut]),
        frozenset(heads) | _things(found[joined:]),
        _things(found[about:]),
        any(_EVENTS.intersection(word.entry.classes) for word in found[:cut]),
    )


def is_thing(word: Word) -> bool:
    is_small = word.text in EMPTY or word.is_preposition or word.text in _FILLING
    return not is_small and not word.is_punctuation and word.text not in ("appointment", "appt")


def _things(found: Sequence[Word]) -> frozenset[str]:
    return frozenset(stem(word) for word in found if is_thing(word))


def _joins(found: Sequence[Word], at: int) -> bool:
    return found[at].text in ("and", "then") and not any(word.text in _FOLLOW_ONS for word in found[at + 1 : at + 2])


def _opens_tail(found: Sequence[Word], at: int) -> bool:
    word = found[at]
    if word.text in ("and", "then", "or"):
        return not _joins(found, at)
    return word.text in ("(", "-") or word.tag == "conjunction" or (word.is_preposition and word.text != "of")


def of_news(update: Update) -> Phrase:
    return phrase(words(update.subject), next(iter(terms(update.verb)), ""))


def of_title(title: str, news: Phrase) -> Phrase:
    """The first word of "water bill" is no verb, which shows when the news has it among its things."""
    found = words(title[:300])
    colon = next((at for at, word in enumerate(found[:4]) if word.text == ":"), None)
    if colon is not None:
        rest = of_title(title[found[colon].end :], news)
        return rest._replace(things=rest.things | _things(found[:colon]))
    found = found[1:] if found[1:] and found[0].text in ("i", "we") else found
    if not found[1:]:
        return phrase(found)
    first = stem(found[0])
    is_verb = found[0].entry.is_verb and (not found[0].entry.ending or found[0].text == "promised")
    if first == news.verb or (is_verb and first not in news.things and found[0].text != "need"):
        hands_over = found[0].text == "get" and any(word.text == "to" for word in found[2:])
        return phrase(found[1:], "giv" if hands_over else first)
    return phrase(found)


def of_work(update: Update, title: str) -> Fit:
    """For what the user did, or what was done to a thing."""
    news = of_news(update)
    work = of_title(title, news)
    if update.by or is_swapped(title, update.subject) or _is_said_again(update, title):
        return Fit.NONE
    return min(_of_verbs(update, news, work), _of_things(news, work))


def _is_said_again(update: Update, title: str) -> bool:
    """ "Promised Bo a reply" and "signed lease to Ann" are titles too."""
    opening = [word for word in words(title[:40]) if word.tag != "subject"][:1]
    return any(word.entry.ending == "ed" and word.entry.base == update.verb for word in opening)


def _of_verbs(update: Update, news: Phrase, work: Phrase) -> Fit:
    if news.particle != work.particle:
        is_off = "off" in (news.particle, work.particle) and news.verb not in _OFF_ADDS_NOTHING
        if is_off or (news.particle and work.particle and news.verb == work.verb):
            return Fit.NONE
    if update.verb == "arrive":
        return Fit.UNSURE if work.verb in ("buy", "order") else Fit.NONE
    if not work.verb:
        return _of_bare(update, news, work)
    if news.verb == work.verb or work.verb in _ACHIEVES.get(news.verb, ()):
        return Fit.SURE
    return Fit.UNSURE if any({news.verb, work.verb} <= verbs for verbs in _AKIN) else Fit.NONE


def _of_bare(update: Update, news: Phrase, work: Phrase) -> Fit:
    if update.subject.lower().startswith(("on ", "in ", "at ", "by ")):
        return Fit.NONE
    if work.is_event:
        return Fit.SURE if news.verb in _ATTENDING else Fit.NONE
    # To get the water bill is not to pay it.
    is_paper = any("paper" in word.entry.classes for word in words(update.subject))
    if (update.verb == "get" and is_paper) or news.verb in ("order", "sign", "book"):
        return Fit.UNSURE
    return Fit.SURE if news.verb in _DISPOSING else Fit.NONE


def _of_things(news: Phrase, work: Phrase) -> Fit:
    if not news.core or not news.core <= work.things or work.core.isdisjoint(news.things):
        return Fit.NONE
    if not news.things <= work.things:
        # Where both say more, and differ, it is other work: "for Ana" and "for Bo".
        return Fit.UNSURE if work.things <= news.things else Fit.NONE
    is_whole = work.core <= news.things or (work.heads <= news.things and len(news.things) > 1)
    lacks_a_number = any(thing[0].isdigit() for thing in work.core - news.things)
    only_spoke_of_it = not news.topic.isdisjoint(work.core - work.topic)
    is_sure = is_whole and work.heads <= news.things and not lacks_a_number and not only_spoke_of_it
    return Fit.SURE if is_sure else Fit.UNSURE


def is_a_wait(title: str) -> bool:
    """Whether nothing is left to do once the thing has come."""
    said = [word.text for word in words(title[:60])[:7] if word.text not in ("i", "we", "am", "are", "still")]
    return f"{' '.join(said)} ".startswith(_WAITS) or ("owes" in said[:4] and not {"me", "us"}.isdisjoint(said))


def may_end_a_wait(update: Update) -> bool:
    return bool(update.by) or update.passive or update.verb in ("get", "receive", "hear")


def of_wait(update: Update, title: str, person: str) -> Fit:
    """For what has come from someone."""
    news, found = of_news(update), words(title[:300])
    who, actor = _things(words(person)), _things(words(update.by))
    wanted = _things(found) - _AWAITING
    # With no person named, the wait is on the thing itself.
    items = (wanted - who) or (frozenset() if actor or update.verb == "hear" else wanted)
    verb = stem(words(update.verb)[0])
    said = news.things - (who - items) - {"it"}
    names_them = not who.isdisjoint(actor | news.things) or not wanted.isdisjoint(actor)
    was_awaited = verb in items and verb != "buy"
    if not (was_awaited or verb in _DELIVERING or verb in _ANSWERING):
        return Fit.NONE
    if not said:
        is_all = items - actor <= _ANSWERS | {verb} and (was_awaited or verb in _ANSWERING)
        is_all = is_all or (verb == "pay" and news.particle == "back" and "owes" in title.split())
        return Fit.NONE if not names_them else Fit.SURE if is_all else Fit.UNSURE
    if said.isdisjoint(items) or not (names_them or said <= items or items <= said):
        return Fit.NONE
    is_theirs = bool(actor) and update.verb in ("get", "receive")
    if is_theirs and not names_them:
        return Fit.NONE
    is_by_another = bool(actor) and not names_them and items != wanted
    is_handed_over = was_awaited or (verb in _DELIVERING and not news.topic and not is_theirs)
    is_same = said <= items and len(said) * 2 >= len(items - actor - _ANSWERS - {verb}) and "and" not in title.split()
    asks_for_more = any(a.text == "to" and b.entry.is_verb for a, b in pairwise(found))
    is_other_deed = asks_for_more and not was_awaited and items.isdisjoint(terms("send give share return get hear"))
    return Fit.SURE if is_same and is_handed_over and not is_by_another and not is_other_deed else Fit.UNSURE
