"""The forms of an English word: its Snowball stem, and the dictionary forms that its ending allows.

A stem also joins "retire" and "retirement", which suits searching. It joins "account" and "accountant" too, and
"Daniel" and "Danielle", so whatever acts on a match compares dictionary forms.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from Stemmer import Stemmer


def _forms(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


PAST = _forms(
    """
    ate=eat became=become began=begin begun=begin bent=bend bit=bite bled=bleed blew=blow blown=blow bought=buy
    broke=break brought=bring built=build burnt=burn came=come caught=catch chose=choose chosen=choose crept=creep
    dealt=deal done=do drank=drink drawn=draw drew=draw driven=drive drove=drive dug=dig eaten=eat fallen=fall fed=feed
    fell=fall felt=feel flew=fly flown=fly forgot=forget forgotten=forget fought=fight found=find froze=freeze gave=give
    given=give gone=go got=get gotten=get grew=grow grown=grow heard=hear held=hold hid=hide hung=hang kept=keep
    knew=know known=know laid=lay learnt=learn led=lead left=leave lent=lend lit=light lost=lose made=make meant=mean
    met=meet paid=pay ran=run rang=ring rebuilt=rebuild redid=redo reran=rerun resent=resend rewrote=rewrite rode=ride
    rose=rise said=say sang=sing sank=sink sat=sit saw=see seen=see sent=send shot=shoot shrank=shrink slept=sleep
    sold=sell spent=spend spoke=speak spoken=speak stole=steal stood=stand swam=swim swept=sweep taken=take taught=teach
    thought=think threw=throw thrown=throw told=tell took=take understood=understand went=go withdrew=withdraw woke=wake
    won=win wore=wear worn=wear written=write wrote=write
    """
)
PLURALS = _forms(
    """children=child feet=foot knives=knife men=man mice=mouse people=person shelves=shelf teeth=tooth wives=wife
    women=woman"""
)
# The reader takes these for adjectives, or works them out, so only a stem needs them listed.
_OTHERS = _forms(
    """broken=break frozen=freeze goes=go hidden=hide ridden=ride shown=show sought=seek stolen=steal stuck=stick
    sung=sing woken=wake"""
)
# Out of its sentence, each of these is as likely to be another word.
_AMBIGUOUS = ("bit", "done", "left", "resent", "rose")
_IRREGULAR = {form: base for form, base in (PAST | PLURALS | _OTHERS).items() if form not in _AMBIGUOUS}
_BRITISH = re.compile(r"(?<=[a-z]{4})is(?=(?:e|ed|er|ing|ingly|ation)s?$)")
_TAKES_ES = re.compile(r"(?:sh|ch|x|ss|...o|^[gd]o)es$")
_NOT_INFLECTED = ("us", "is", "eed", "news")


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Of a word in lower case. The search index holds these, and the hashes of forgotten statements rest on them."""
    if not (word.isascii() and word.isalpha()):
        return word
    # A stemmer cannot be shared between threads, and costs next to nothing to make.
    return str(Stemmer("english", 0).stemWord(_BRITISH.sub("iz", _IRREGULAR.get(word, word))))


def ending(word: str) -> str:
    """The "ing", "ed" or "s" that a word seems to have, if any."""
    shortest = {"ing": 6, "ed": 4, "s": 4}
    found = (end for end, size in shortest.items() if word.endswith(end) and len(word) >= size)
    return "" if word.endswith("ss") else next(found, "")


def bases(word: str) -> list[str]:
    """What a word may be a regular form of, in the order to look them up. The last is the guess if none is listed."""
    end = ending(word)
    cut = word.removesuffix(end)
    if end == "s":
        if cut.endswith("ie") and len(cut) > 3:
            return [cut, cut[:-2] + "y"]
        if _TAKES_ES.search(word):
            return [cut, cut[:-1]]
        return [cut, cut[:-1], cut] if cut.endswith(("use", "ase", "ze")) else [cut]
    if not end:
        return []
    if cut[-1] == cut[-2]:
        return [cut + "e", cut, cut[:-1], *([cut] if cut[-1] in "ls" else [])]
    return [cut + "e", cut, *([cut[:-1] + "y"] if cut[-1] == "i" else [])]


def base(word: str, *dictionaries: Callable[[str], bool]) -> str:
    """The first form that a dictionary has, or else the likeliest."""
    forms = [] if word.endswith(_NOT_INFLECTED) else bases(word)
    return next((form for has in dictionaries for form in forms if has(form)), forms[-1] if forms else word)


def inflections(word: str) -> set[str]:
    """The word and all that may be a regular form of it, to find it in many texts without undoing their endings."""
    cuts = {word, word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i"}
    forms = {word + "s", *(cut + end for cut in cuts for end in ("es", "ed", "ing"))}
    return {word, *(form for form in forms if word in bases(form))}


def without_e(form: str) -> str:
    """No ending shows whether an unlisted word has a final "e", so forms are compared without it."""
    return form.removesuffix("e") if form.isalpha() and len(form) > 3 else form
