"""English words cut to their stems, by the Porter2 rules and a table of irregular forms.

Not FTS5's own stemmer: ranking and highlighting need the same stems as the index, and it knows no "went".
"""

_VOWELS = frozenset("aeiouy")
_IRREGULAR = dict(
    pair.split("=")
    for pair in """
    ate=eat eaten=eat became=become began=begin begun=begin blew=blow blown=blow bought=buy broke=break broken=break
    brought=bring built=build came=come caught=catch children=child chose=choose chosen=choose dealt=deal drank=drink
    drawn=draw drew=draw driven=drive drove=drive dug=dig dying=die died=die fed=feed feet=foot fell=fall fallen=fall
    felt=feel flew=fly flown=fly forgot=forget forgotten=forget fought=fight found=find froze=freeze frozen=freeze
    gave=give given=give goes=go gone=go went=go got=get gotten=get grew=grow grown=grow heard=hear held=hold hid=hide
    hidden=hide hung=hang kept=keep knew=know known=know knives=knife led=lead lent=lend lost=lose made=make meant=mean
    men=man met=meet mice=mouse paid=pay ran=run rang=ring ridden=ride rode=ride said=say sang=sing sung=sing sat=sit
    saw=see seen=see sent=send shelves=shelf shot=shoot shown=show slept=sleep sold=sell sought=seek spent=spend
    spoke=speak spoken=speak stole=steal stolen=steal stood=stand stuck=stick swam=swim taken=take took=take
    taught=teach teeth=tooth threw=throw thrown=throw told=tell thought=think understood=understand wives=wife
    woke=wake woken=wake women=woman won=win wore=wear worn=wear written=write wrote=write
    """.split()
)
_UNCHANGED = frozenset("news sky atlas bias evening earring herring inning outing proceed exceed succeed".split())
# Each step tries its endings longest first, and stops at the first that the word has.
_DERIVED = [
    pair.split("=")
    for pair in """
    ization=ize ational=ate fulness=ful ousness=ous iveness=ive tional=tion biliti=ble lessli=less entli=ent
    ation=ate alism=al aliti=al ousli=ous iviti=ive fulli=ful enci=ence anci=ance abli=able izer=ize ator=ate alli=al
    bli=ble logi=log
    """.split()
]
_ADJECTIVAL = [pair.split("=") for pair in "alize=al icate=ic iciti=ic ical=ic ness= ful=".split()]
_RESIDUAL = "ement ative ance ence able ible ment ant ent ism ate iti ous ive ize ise ion al er ic".split()


def stem(word: str) -> str:
    """`word` is in lower case."""
    word = _IRREGULAR.get(word, word)
    if len(word) < 3 or not (word.isascii() and word.isalpha()):
        return word
    if word in _UNCHANGED or (word := _singular(word)) in _UNCHANGED:
        return word
    word = _american(word)
    first = next((len(head) for head in ("gener", "commun", "univers", "organ") if word.startswith(head)), 0)
    first = first or _region(word, 0)
    second = _region(word, first)
    word = _underived(_uninflected(word, first), first)
    return _trimmed(_bare(word, second), first, second)


def _american(word: str) -> str:
    base, _, ending = word.rpartition("is")
    return f"{base}iz{ending}" if len(base) > 3 and ending in ("e", "ed", "er", "ing", "ingly", "ation") else word


def _is_vowel(word: str, at: int) -> bool:
    return word[at] in _VOWELS and not (word[at] == "y" and (at == 0 or word[at - 1] in "aeiou"))


def _region(word: str, start: int) -> int:
    """Where the word goes on after its next vowel and consonant. An ending is cut only from there on."""
    ends = (at + 1 for at in range(start + 1, len(word)) if _is_vowel(word, at - 1) and not _is_vowel(word, at))
    return next(ends, len(word))


def _ends_short(word: str) -> bool:
    shape = "".join("v" if _is_vowel(word, at) else "c" for at in range(max(len(word) - 3, 0), len(word)))
    return shape == "vc" or (shape == "cvc" and word[-1] not in "wxy")


def _singular(word: str) -> str:
    if word.endswith("sses"):
        return word[:-2]
    if word.endswith(("ies", "ied")):
        return word[:-2] if len(word) > 4 else word[:-1]
    is_plural = word.endswith("s") and not word.endswith(("us", "ss")) and not _VOWELS.isdisjoint(word[:-2])
    return word[:-1] if is_plural else word


def _uninflected(word: str, first: int) -> str:
    if word.endswith("eed"):
        return word[:-1] if len(word) - 3 >= first else word
    base = next((word.removesuffix(end) for end in ("ingly", "edly", "ing", "ed") if word.endswith(end)), "")
    if _VOWELS.isdisjoint(base):
        return word
    if len(base) > 3 and base[-1] == base[-2] and base[-1] in "bdfgmnprt":
        return base[:-1]
    return base + "e" if base.endswith(("at", "bl", "iz")) or (len(base) <= first and _ends_short(base)) else base


def _underived(word: str, first: int) -> str:
    if len(word) > 2 and word[-1] == "y" and word[-2] not in _VOWELS:
        word = word[:-1] + "i"
    word = _replaced(word, _DERIVED, first)
    if word.endswith("li") and len(word) - 2 >= first and word[-3] in "cdeghkmnrt":
        word = word[:-2]
    return _replaced(word, _ADJECTIVAL, first)


def _replaced(word: str, endings: list[list[str]], region: int) -> str:
    old, new = next((pair for pair in endings if word.endswith(pair[0])), ("", ""))
    return word.removesuffix(old) + new if len(word) - len(old) >= region else word


def _bare(word: str, second: int) -> str:
    ending = next((ending for ending in _RESIDUAL if word.endswith(ending)), "")
    base = word.removesuffix(ending)
    return base if len(base) >= second and (ending != "ion" or base.endswith(("s", "t"))) else word


def _trimmed(word: str, first: int, second: int) -> str:
    base = word[:-1]
    if word.endswith("e") and (len(base) >= second or (len(base) >= first and not _ends_short(base))):
        return base
    return base if word.endswith("ll") and len(base) >= second else word
