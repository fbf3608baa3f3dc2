"""The things that a text is about, named alike wherever they recur."""

from collections.abc import Iterator
from itertools import groupby

from aldus_cli.text import lexicon, stems
from aldus_cli.text.claims.vocabulary import is_known, lemma, listed, longest, pattern, plain, readings
from aldus_cli.text.words import Word, is_han, words

_MOST = 4
_LONGEST_CHINESE = 4
_NAME, _THING, _ACTION, _ANY = range(4)
_NOT_PLURAL = tuple("ics series atlas canvas postgres kubernetes windows glasses diabetes".split())
_NOUNS = lexicon.THINGS | {"weather", "trait"}


def concepts(text: str) -> tuple[str, ...]:
    """Up to four things that a text is about, in lower case and singular."""
    """In the text's order. Names come before other things when there are too many, and verbs only fill a void."""
    cased = plain(text)
    runs = pattern(r"[\u3400-\u9fff]+|[^\u3400-\u9fff]+").findall(cased)
    found = [topic for run in runs for topic in (_chinese(run) if is_han(run[0]) else _english(run))]
    ranks = dict(reversed(found))
    cutoff = max(min(ranks.values(), default=_THING), _THING)
    ordered = [topic for topic in dict(found) if ranks[topic] <= cutoff]
    kept = sorted(ordered, key=ranks.__getitem__)[: _MOST if cutoff < _ANY else 1]
    return tuple(topic for topic in ordered if topic in kept)


def _english(text: str) -> Iterator[tuple[str, int]]:
    found = [word for word in words(text) if word.text[0].isalpha() or word.is_punctuation]
    for before, word in zip([None, *found], found, strict=False):
        if word.is_punctuation or _is_grammar(word):
            continue
        if before and not before.is_punctuation and text[word.start].isupper():
            yield ("new " if text[before.start : before.end] == "New" else "") + word.text, _NAME
        else:
            yield _singular(word.text), _rank(word, before)


def _is_grammar(word: Word) -> bool:
    if word.tag in listed("schedule", "grammar") or word.tag in ("was", "verb-like") or word.text in ("'s", "ca"):
        return True
    terms = readings().get((lemma(word.text),), ("word",))
    is_time = pattern(
        r"(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester|week)days?|tomorrow|[ap]m|mornings?|afternoons?|evenings?|weekends?"
    ).fullmatch(word.text)
    return bool(is_time) or len(word.text) < 2 or all(term.isupper() or term[0] == "=" for term in terms)


def _rank(word: Word, before: Word | None) -> int:
    if (
        lemma(word.text) in listed("words", "vague") | listed("words", "light")
        and word.entry.ending != "ing"
        and word.tag not in _NOUNS
    ):
        return _THING if word.text in ("books", "code") else _ANY
    acting = (
        before is None
        or before.tag in ("subject", "frequency", "modal")
        or before.text in ("to", "not", "never", "can")
    )
    if word.tag in _NOUNS or word.entry.ending == "ing":
        return _THING
    if word.entry.is_verb:
        is_noun = word.tag == "verb-noun" and word.entry.ending != "ed" and (not acting or word.entry.ending == "s")
        return _THING if is_noun else _ACTION
    return _THING if not word.tag and not word.text.endswith(("ly", "ed")) else _ANY


def _singular(word: str) -> str:
    is_plural = stems.ending(word) == "s" and not word.endswith(_NOT_PLURAL)
    return stems.base(word, is_known) if is_plural else stems.PLURALS.get(word, word)


def _chinese(run: str) -> Iterator[tuple[str, int]]:
    """Listed words, and each stretch of unlisted characters between them."""
    run = pattern(
        r"(?:周|星期|礼拜)[一二三四五六日天末]|[一二两三四五六七八九十]+点半?[之以]?[前后]?|[早晚]上|[上中下]午"
    ).sub("的", run)
    for rank, pieces in groupby(_segments(run), key=lambda piece: piece[1]):
        said = [word for word, _ in pieces]
        if rank == _NAME:
            yield "".join(said)[: 2 * _LONGEST_CHINESE], _THING if len(said) > 1 else _ANY
        elif rank is not None:
            yield from ((word, rank) for word in said)


def _segments(run: str) -> Iterator[tuple[str, int | None]]:
    at = 0
    while at < len(run):
        sizes = range(min(max(longest().get(run[at], 1), _LONGEST_CHINESE), len(run) - at), 0, -1)
        known = (
            run[at : at + n]
            for n in sizes
            if tuple(run[at : at + n]) in readings() or lexicon.table("zh").get(run[at : at + n])
        )
        word = next(known, run[at])
        yield word, _chinese_rank(word)
        at += len(word)


def _chinese_rank(word: str) -> int | None:
    entry, terms = lexicon.table("zh").get(word), readings().get(tuple(word))
    tag = entry.classes[0] if entry else ""
    if terms is not None and all(t.isupper() or t[0] == "=" or t in listed("words", "light") for t in terms):
        return None
    if tag in _NOUNS:
        return _THING
    if tag and not tag.startswith("verb"):
        return None
    if len(word) == 1:
        return _ACTION if tag else _NAME
    return _ACTION if terms and terms[0] in ("live", "employer", "daily", "weekly", "monthly", "wish") else _THING
