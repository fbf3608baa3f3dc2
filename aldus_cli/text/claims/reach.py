"""Whether two texts could be about one thing, which settles most pairs before the older text is parsed."""

from functools import cache, lru_cache

from aldus_cli.text.claims import vocabulary
from aldus_cli.text.claims.claim import Set, claims
from aldus_cli.text.claims.lists import listed, pattern, plain, sections
from aldus_cli.text.claims.terms import read
from aldus_cli.text.stems import stem

_TOKEN = r"[a-z\u00df-\u024f][a-z0-9\u00df-\u024f]*[+#]*|[^\x00-\u024f]|[$£€¥%°]"
# Words that parsing supplies for another term.
_IMPLIED = {"MOVE": "live", "work": "commute", "drink": "alcohol", "hour": "minute", "week": "day"}
# Words that it makes from a part of a word, from a capital or from no word at all.
_MADE = "golang maymonth leftside rightside sell rank perform earn number last quitting unpleasant".split()


def may_relate(new: str, old: str) -> bool:
    ours = _parsed(new)
    if _is_spelled_out(new) and ours.isdisjoint(_glanced(old)):
        return False
    return not ours.isdisjoint(_parsed(old))


@lru_cache(maxsize=16384)
def _parsed(text: str) -> Set:
    return frozenset().union(*(_of_term(word) for claim in claims(text) for word in claim.words | claim.beaten or {""}))


@lru_cache(maxsize=16384)
def _glanced(text: str) -> Set:
    """All that a text's words could be read as, whatever stands beside them."""
    return frozenset().union(*map(_of_token, pattern(_TOKEN).findall(plain(text).lower())))


@lru_cache(maxsize=256)
def _is_spelled_out(text: str) -> bool:
    """Whether another text can reach this one only through words that are written in it."""
    ours = _parsed(text)
    made = any(term.startswith(("@", "=")) or "(at)" in term or term.endswith(("typ", "type")) for term in ours)
    return not made and ours.isdisjoint(_unwritten())


@cache
def _unwritten() -> Set:
    readings = (line.partition(" =>")[2] for line in sections("marks")["rewrites"])
    terms = {term for reading in readings for term in read(pattern(_TOKEN).findall(reading))}
    return frozenset({""}).union(*map(_of_term, terms | {*_MADE}))


@lru_cache(maxsize=16384)
def _of_token(token: str) -> Set:
    base = vocabulary.lemma(token)
    return _of_term(base).union(*map(_of_term, _phrase_terms().get(token, set()) | _phrase_terms().get(base, set())))


@cache
def _phrase_terms() -> dict[str, set[str]]:
    """What the listed phrases are read as, by the longest word of each."""
    found: dict[str, set[str]] = {}
    for phrase, terms in vocabulary.readings().items():
        found.setdefault(max(reversed(phrase), key=len), set()).update(
            terms, (_IMPLIED[t] for t in terms if t in _IMPLIED)
        )
    return found


@lru_cache(maxsize=16384)
def _of_term(term: str) -> Set:
    """The term, its stem, its rivals, and what it covers or rules out."""
    if term.isascii() and term.isupper():
        return frozenset()
    rivals = (min(kind.members) for kind in vocabulary.kinds(term))
    work = ["work"] if term in listed("words", "scheduling") else []  # "my day off" is about work
    return vocabulary.covered(term).union(vocabulary.ruled_out(term), rivals, work, [stem(term)])
