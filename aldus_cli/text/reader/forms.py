"""Forms of words that settle a type, where the classifier goes by the topic: "waiting on Carlos for the SOW"."""

from collections.abc import Sequence

from aldus_cli.model.records import RecordType
from aldus_cli.model.times import Role
from aldus_cli.text.lexicon import PEOPLE
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.words import ALSO_NAMES, Word

_OPENERS = frozenset("i we am are still just now also currently".split())
_SENT = frozenset(
    """result parcel package delivery order part sign-off signoff answer decision confirmation word news number
    access callback offer shipment design figure document""".split()
)
_LINKS = frozenset("for to about re on with from before".split())
_NO_WAIT = frozenset("be was judgement mood swear question".split())
_LONGEST_NAME = 4


def _awaited_in(source: str, found: Sequence[Word]) -> str | None:
    """The person, or else the thing. None for a wait that nobody would follow up: "waiting for the bus"."""
    said = [word for word in found[:24] if word.tag != "time"]
    while said and (said[0].text in _OPENERS or said[0].tag == "interjection" or said[0].is_punctuation):
        said = said[1:]
    said = said[: next((at for at, word in enumerate(said) if word.text in tuple(",;.(-!")), len(said))]
    texts = [word.text for word in said]
    if any(word.tag in _NO_WAIT for word in said) or "?" in texts:
        return None
    if "owes" in texts[1:4] and texts[texts.index("owes") + 1 :][:1] in (["me"], ["us"]):
        debtor = [word for word in said[: texts.index("owes")] if word.text != "still"]
        return _typed(source, debtor) if _is_someone(source, debtor) else None
    if texts[:3] == ["waiting", "to", "hear"]:
        rest = said[3:]
    elif texts[:2] in (["waiting", "on"], ["waiting", "for"], ["blocked", "on"]):
        rest = said[2:]
    elif texts[:1] == ["awaiting"]:
        rest = said[1:]
    else:
        return None
    return _whom(source, rest, is_held_up=texts[1:2] != ["for"])


def _whom(source: str, rest: Sequence[Word], *, is_held_up: bool) -> str | None:
    texts = [word.text for word in rest]
    first = _phrase(rest)
    link = texts[len(first)] if len(first) < len(texts) else ""
    if "from" in texts and link not in ("for", "to") and (sender := _phrase(rest[texts.index("from") + 1 :])):
        return _typed(source, sender)
    if not first or first[0].text in ("back", "it", "that", "this") or len(first) > _LONGEST_NAME:
        return None
    if link == "'s":
        return _typed(source, first).removesuffix("'s").removesuffix("’s")
    is_sent = any("paper" in word.entry.classes or word.entry.base in _SENT for word in first)
    is_owed = _is_someone(source, first) and (is_held_up or link in ("for", "to", "about", "re"))
    return _typed(source, first) if is_sent or is_owed else None


def _phrase(said: Sequence[Word]) -> Sequence[Word]:
    ends = (at for at, word in enumerate(said) if word.text in _LINKS or word.text == "'s" or word.is_preposition)
    return said[: next(ends, len(said))]


def _is_someone(source: str, name: Sequence[Word]) -> bool:
    if not name or name[-1].tag in ("subject", "someone", "object"):
        return False
    is_bare = len(name) == 1 and not name[0].entry.classes
    return is_bare or name[-1].tag in PEOPLE or source[name[-1].start].isupper()


def _typed(source: str, said: Sequence[Word]) -> str:
    return source[said[0].start : said[-1].end]


def _phrases(listed: str) -> tuple[str, ...]:
    return tuple(f"{phrase.strip()} " for phrase in listed.split("|"))


_LEARNED = _phrases("til|today i learned|today i learnt|fun fact|just learned that|i just learned that")
_SUGGESTING = _phrases(
    """could we|could not we|might we|what if|what about|how about|why do not we|why not|maybe we could|maybe we should
    |perhaps we could|would it help|would it be worth|would it make sense|is it worth|i wonder|wonder if"""
)
_ASKING = _phrases("can we|can not we|shall we|would it|would we|could i|could it|do we")
_ARRANGING = frozenset("you your please remind reminder before meet discuss talk chat schedule".split())
_INQUIRING = _phrases(
    """look into|dig into|check into|read up on|find out|figure out|look up|shop around|ask around|think through
    |think about what to|think about how to|think about where to|think about whether to"""
)
_IN_CHARGE = _phrases(
    """runs|leads|heads|owns|manages|handles|oversees|chairs|looks after|takes care of|reports to|reports into|works at
    |works for|works in|is in charge of|is responsible for"""
)
_POSTS = frozenset(
    """lead head owner contact pm em vp cfo coo chair sponsor counsel rep recruiter admin treasurer founder president
    officer coordinator approver maintainer liaison boss""".split()
)
_REMARKS = frozenset("was not judgement mood degree hedge aspect modal comparative swear question subject".split())
_LEAVE = _phrases(
    "vacation|holiday|holidays|leave|pto|ooo|sabbatical|out of office|out of town|day off|days off|half day"
)
_AWAY = frozenset("off out away wfh working".split())
# All else that a plain notice of absence says.
_OF_ABSENCE = frozenset(
    """not i we am are is 's will be going taking take have on a the my of for from and all half day days week office
    town annual parental maternity paternity sick unpaid family work vacation holiday holidays leave pto ooo
    sabbatical off out away back fyi wfh working home remotely leaving""".split()
)
_LONGEST = 14


def by_form(passage: Passage) -> RecordType | None:
    said = passage.content[:40]
    while len(said) > 1 and said[0].tag == "interjection":
        said = said[1:]
    if not said:
        return None
    opening = _joined(said[:6])
    if _is_learned(passage):
        return RecordType.THOUGHT
    if opening.startswith(_SUGGESTING) or (opening.startswith(_ASKING) and "?" in passage.text):
        return None if _is_a_request(passage, opening) else RecordType.THOUGHT
    if (opening.startswith(_INQUIRING) and len(said) > 2) or awaited(passage):
        return RecordType.COMMITMENT
    if who := absent(passage):
        return RecordType.MEMORY if who == "user" else RecordType.THOUGHT
    return RecordType.MEMORY if _gives_a_role(passage, said) else None


def awaited(passage: Passage) -> str | None:
    if not any(word.text in ("waiting", "awaiting", "blocked", "owes") for word in passage.words[:8]):
        return None
    return _awaited_in(passage.source, passage.words)


def _is_learned(passage: Passage) -> bool:
    """Not the "til" of "til Friday", which is part of a time."""
    return f"{passage.text[:30].lower().replace(':', ' ').replace(',', ' ')} ".startswith(_LEARNED) and (
        passage.words[0].tag != "time" or passage.words[0].text == "<today>"
    )


def _joined(said: Sequence[Word]) -> str:
    return "".join(f"{word.text} " for word in said)


def _is_a_request(passage: Passage, opening: str) -> bool:
    """ "Could we get the contract out by Friday?" and "can we meet at 3?" are polite, not tentative."""
    is_due = any(time.role == Role.DEADLINE for time in passage.times)
    is_arranged = passage.is_dated and opening.startswith("shall we ")
    return is_due or is_arranged or any(word.text in _ARRANGING for word in passage.content[:40])


def absent(passage: Passage) -> str | None:
    """ "user" or "another", for a sentence that only says who is away and when."""
    said = passage.content
    if not passage.is_dated or not 0 < len(said) <= _LONGEST or any(time.repeat for time in passage.times):
        return None
    texts = [word.text for word in said]
    names_leave = any(f" {phrase}" in f" {_joined(said)}" for phrase in _LEAVE if phrase != "leave ") or (
        "leave" in texts[1:] and texts[texts.index("leave") - 1] not in ("i", "we", "will", "and")
    )
    if not names_leave and _AWAY.isdisjoint(texts):
        return None
    if "working" in texts and {"home", "remotely", "not"}.isdisjoint(texts):
        return None
    # Where one goes does not matter.
    said = said[: next((at for at, text in enumerate(texts) if at and text in ("in", "to", "at")), len(said))]
    if not names_leave and not any(word.text in _AWAY for word in said):
        return None
    others = [at for at, word in enumerate(said) if word.text not in _OF_ABSENCE]
    if "not" in texts and "working" not in texts:
        return None
    if not others:
        is_stated = names_leave or texts[0] in ("i", "we", "taking", "off", "away", "wfh", "working")
        is_all_day = names_leave or not any(time.clock for time in passage.times)
        return "user" if is_stated and is_all_day and ("going" not in texts or names_leave) else None
    is_person = others == [0] and _is_name(passage, said[0], capital=not names_leave)
    return "another" if is_person and (names_leave or "is" in texts or "'s" in texts or len(said) == 2) else None


def _is_name(passage: Passage, word: Word, *, capital: bool = False) -> bool:
    is_named = not word.entry.classes or (word.tag == "preposition" and not word.is_preposition)
    is_unknown = is_named and word.text.isalpha() and word.text.isascii()
    is_unknown = is_unknown or passage.source[word.start : word.end] in ALSO_NAMES
    return word.tag == "kin" or (is_unknown and (not capital or passage.source[word.start].isupper()))


def _gives_a_role(passage: Passage, said: Sequence[Word]) -> bool:
    """ "Dana runs legal", "Priya is the tech lead on billing"."""
    if not 2 < len(said) <= _LONGEST or not _is_name(passage, said[0]) or passage.times:
        return False
    rest = said[2:] if _is_name(passage, said[1], capital=True) else said[1:]
    is_plain = not any(word.tag in _REMARKS or word.text.endswith("ly") for word in rest)
    if len(rest) < 2 or not is_plain or any(word.text in ",;?-:" for word in passage.words[:-1]):
        return False
    if _joined(rest[:-1]).startswith(_IN_CHARGE):
        is_idiom = rest[0].text in ("runs", "leads", "heads") and rest[1].tag in ("preposition", "adjective")
        return not is_idiom and rest[1].text not in ("out", "off", "home") and passage.scores.defect < 0.25
    if rest[0].text != "is" or rest[1].entry.ending in ("ing", "ed"):
        return False
    post = rest[1 : next((at for at, word in enumerate(rest) if word.is_preposition), len(rest))]
    return bool(post) and (post[-1].text in _POSTS or post[-1].tag in ("role", "service"))
