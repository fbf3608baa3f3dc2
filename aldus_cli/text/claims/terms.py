"""A text in either language as one run of terms.

A term is a mark in capitals (NOT, LIKE), a time ("@d0" is Monday, "@p360" the morning, "@before:600" a clock
limit), a number ("=30"), a break (","), or a word in its usual form. Unlisted Chinese is one term a character.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from aldus_cli.text.claims.vocabulary import Words, is_known, lemma, listed, longest, pattern, plain, readings, sections
from aldus_cli.text.dates.meaning.hours import NOON
from aldus_cli.text.dates.weekly import Phrase, phrases

_MEASURES = "个只条次岁天周年月号日点分小块元杯公斤米人位辆台套本页字度层楼口遍倍成片粒份件间晚行"
_TOKEN = (
    r"@[a-z0-9:]+|[\w.+-]{1,40}\(at\)[\w.-]+\w|\d{3,4}(?:[ -]\d{3,4}){1,3}\b"
    r"|\d{1,15}(?:,\d{3})*(?:\.\d+)?(?:k\b|[万千])?"
    rf"|(?<![第统唯])(?:[二两三四五六七八九十][零一二两三四五六七八九十百千万]{{0,8}}"
    rf"|一[百千万][零一二两三四五六七八九十百千万]{{0,8}}"
    rf"|一(?=[次杯岁遍片]|个?小时))(?=[{_MEASURES},;了]|$|以)|(?<=\D)[一二两三四五六七八九]{{1}}[百千万]"
    r"|[a-z\u00df-\u024f][a-z0-9\u00df-\u024f]*[+#]*|[,;:.!?(](?!\w)|[,;]| - |—|[$£€¥%°、>]|[^\x00-\u024f\u2000-\u303f]"
)
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = {"second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9}
_NUMBERS = _ORDINALS | {word: n for n, word in enumerate(_SMALL, 1)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_HISTORY = frozenset("lived worked had went ran visited studied played spent bought met saw won".split())
_DECIDING = frozenset("decided settled opted picked resolved standardised standardized adopted".split())
_MINUTES = {"hour": ("minute", 60), "week": ("day", 7)}
_TIME_CUE = (
    r"\d|day|week|morning|noon|evening|night|lunch|dinner|breakfast|first|mon|tue|wed|thu|fri|clock"
    r"|[点周期拜午晚早晨夜天]|作日"
)
_NOT_TIMES = (
    r"(?:morning|night|evening) (?:person|owl)|夜间模式"
    r"|\b(?:size|limit|max\w*|min\w*mum|age|number|cap|capacity|count)\b.* is \d\d?\b(?![:.]\d| ?[ap]m)"
)
_ADJECTIVE = r"(?:y|ful|ous|ive|ing|ed|ish|less|able|ent|ant|ic|al)$"


class Wording(NamedTuple):
    terms: list[str]
    names: frozenset[str]  # the terms that seem to be proper names


def wording(text: str) -> Wording:
    cased = plain(text)
    tokens = pattern(_TOKEN).findall(_rewritten(_with_times(_disambiguated(cased).lower())))
    return Wording(_with_units(list(read(tokens))), _names(cased))


def _disambiguated(cased: str) -> str:
    """Words that only their capital tells from a verb."""
    cased = pattern(r"(?<=[a-z,] )Go\b|^Go(?= (?:is|over|for)\b)|(?<=[^ -~])Go\b").sub("Golang", cased)
    cased = pattern(r"(?i)(?<=\d )may\b|(?<=\d[snrt][tdh] )may\b|(?<=of )may\b|(?<=in )may\b|\bmay(?= \d)").sub(
        "maymonth", cased
    )
    return cased.replace("@", "(at)")


def _with_times(text: str) -> str:
    if not pattern(_TIME_CUE + "|" + "|".join(_SMALL[:12])).search(text):
        return text
    kept = [match.span() for match in pattern(_NOT_TIMES).finditer(text)]
    pieces, end = [], 0
    for phrase in phrases(text):
        if not any(start <= phrase.start < stop for start, stop in kept):
            pieces += [text[end : phrase.start], f" {_time_terms(phrase)} "]
            end = phrase.end
    return "".join([*pieces, text[end:]])


def _time_terms(phrase: Phrase) -> str:
    if phrase.kind == "part":
        return "@p0" if phrase.first < NOON and phrase.last <= NOON else f"@p{min(phrase.first, 1080)}"
    if days := {"workdays": range(5), "weekend": range(5, 7)}.get(phrase.kind, phrase.days):
        return " ".join(f"@d{day}" for day in sorted(days))
    if phrase.kind == "between":
        return f"@from:{phrase.first} @till:{phrase.last}"
    return f"@{phrase.kind}:{phrase.first}" + ("" if phrase.sure else ":unsure")


@cache
def _rewrites(*, chinese: bool) -> list[tuple[re.Pattern[str], str]]:
    rules = (line.partition(" =>") for line in sections("marks")["rewrites"])
    return [(pattern(source), reading + " ") for source, _, reading in rules if source.isascii() != chinese]


def _rewritten(text: str) -> str:
    for source, reading in _rewrites(chinese=not text.isascii() and bool(pattern("[\u3400-\u9fff]").search(text))):
        if source.search(text):
            text = source.sub(reading, text)
    return text


def read(tokens: list[str]) -> Iterator[str]:
    lemmas = [lemma(token) for token in tokens]
    at = 0
    while at < len(tokens):
        size, terms = _phrase(tokens, lemmas, at)
        yield from terms
        if _is_history(tokens[at], tokens[at - 1] if at else "") and not any(map(str.isupper, terms)):
            yield "PAST"
        at += size


def _phrase(tokens: list[str], lemmas: list[str], at: int) -> tuple[int, Words]:
    known, sizes = readings(), longest()
    for size in range(min(max(sizes.get(tokens[at], 0), sizes.get(lemmas[at], 0)), len(tokens) - at), 0, -1):
        rest = tokens[at + 1 : at + size]
        for phrase in ((tokens[at], *rest), (lemmas[at], *rest), tuple(lemmas[at : at + size])):
            if phrase in known:
                return size, known[phrase]
    return 1, (_unlisted(lemmas[at]),)


def _is_history(token: str, before: str) -> bool:
    """ "I lived in Rome" is not contradicted by the present. "I have lived", rewritten as "still", is."""
    regular = before in ("i", "we") and token.endswith("ed") and not token.endswith("eed") and token not in _DECIDING
    return regular or (token in _HISTORY and before not in ("still", "always", "never"))


def _unlisted(token: str) -> str:
    if token in _NUMBERS:
        return f"={_NUMBERS[token]}"
    if token[0] in "0123456789":
        digits = token.rstrip("k万千").replace(",", "").replace(" ", "").replace("-", "")
        scale = {"k": 1000, "千": 1000, "万": 10000}.get(token[-1])
        return token if "(at)" in token else f"={float(digits) * scale:.0f}" if scale else f"={digits}"
    if token[0] in "一二两三四五六七八九十":
        return f"={_chinese_number(token)}"
    return {"、": "AND", ":": "BE"}.get(token, "," if token[0] in ",;.!?( —" else token)


def _chinese_number(numeral: str) -> int:
    total = digit = unit = 0
    for character in numeral.replace("两", "二"):
        if size := {"十": 10, "百": 100, "千": 1000, "万": 10000}.get(character):
            total = (total + digit or 1) * size if size == 10000 else total + (digit or 1) * size
            digit, unit = 0, size
        else:
            digit = max("零一二三四五六七八九".find(character), 0)
            unit = unit if digit else 0
    return total + digit * max(unit // 10, 1)


def _with_units(terms: list[str]) -> list[str]:
    """Joins "twenty five", and gives hours in minutes and weeks in days."""
    joined: list[str] = []
    for term in terms:
        before = joined[-1][1:] if joined and joined[-1][0] == "=" and len(joined[-1]) < 12 else ""
        if before and term in _MINUTES:
            unit, factor = _MINUTES[term]
            joined[-1:] = [f"={float(before) * factor:.0f}", unit]
        elif before and term in ("hundred", "thousand"):
            joined[-1] = f"={float(before) * (100 if term == 'hundred' else 1000):.0f}"
        elif len(before) == 2 and before[1] == "0" and len(term) == 2 and term[0] == "=":
            joined[-1] = f"={before[0]}{term[1]}"
        else:
            joined.append(term)
    return joined


def _names(cased: str) -> frozenset[str]:
    """Capitalised words, and in a text typed without capitals any word that is not known."""
    words = pattern(r"[A-Za-z\u00c0-\u024f][\w\u00c0-\u024f]+").findall(cased)
    careless = cased == cased.lower() or not cased.isascii()
    names = [word.lower() for word in words[1:] if word[0].isupper()]
    doubtful = (word.lower() for word in (words if careless else words[:1]))
    common = pattern(r"\ban? ([a-z]+)").findall(cased)
    names += [word for word in doubtful if not is_known(lemma(word)) and word not in common]
    addresses = [address.replace("@", "(at)") for address in pattern(r"[\w.+-]{1,40}@[\w.-]+\w").findall(cased.lower())]
    if careless:
        names = [word for word in names if len(word) < 6 or not pattern(_ADJECTIVE).search(word)]
    return frozenset(term for word in names + addresses for term in readings().get((lemma(word),), (lemma(word),)))


def is_surname(term: str) -> bool:
    return term == "small" or term in listed("words", "surnames")
