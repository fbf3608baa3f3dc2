"""Sentences that say whom the user waits on: "waiting on Carlos for the SOW", "Tom owes me the numbers"."""

from collections.abc import Sequence

from aldus_cli.text.lexicon import PEOPLE
from aldus_cli.text.words import Word

_OPENERS = frozenset("i we am are still just now also currently".split())
_SENT = frozenset(
    """result parcel package delivery order part sign-off signoff answer decision confirmation word news number
    access callback offer shipment design figure document""".split()
)
_LINKS = frozenset("for to about re on with from before".split())
_REMARKS = frozenset("be was judgement mood swear question".split())
_LONGEST_NAME = 4


def awaited(source: str, found: Sequence[Word]) -> str | None:
    """The person, or else the thing. None for a wait that nobody would follow up: "waiting for the bus"."""
    said = [word for word in found[:24] if word.tag != "time"]
    while said and (said[0].text in _OPENERS or said[0].tag == "interjection" or said[0].is_punctuation):
        said = said[1:]
    said = said[: next((at for at, word in enumerate(said) if word.text in tuple(",;.(-!")), len(said))]
    texts = [word.text for word in said]
    if any(word.tag in _REMARKS for word in said) or "?" in texts:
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
