"""Finds the names that nobody listed, by a word's rarity, its capital and its neighbours."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from aldus_cli.text import lexicon
from aldus_cli.text.masking import chinese, web
from aldus_cli.text.masking.known import is_plain_use
from aldus_cli.text.masking.spans import Name, Span, blanked
from aldus_cli.text.masking.tokens import Token, tokens
from aldus_cli.text.masking.vocabulary import Kind, listed

_TITLES = frozenset("mr mrs ms mx dr prof".split())
_ROLES = _TITLES | set("miss professor doctor sir aunt auntie uncle cousin coach nurse judge".split())
_PERSON_BEFORE = _ROLES | set(
    "call called phone ring text email message ping ask asked tell told remind meet met thank thanks invite cc dear hi "
    "hello hey named owe with w "
    "wife husband son daughter brother sister friend boss colleague neighbour neighbor".split()
)
_PERSON_AFTER = frozenset(
    "said says asked asks told wants wanted thinks called prefers likes owes sent wrote agreed promised mentioned "
    "replied suggested texted emailed re who".split()
)
_SPOKEN_TO = frozenset("call ring ask tell remind meet thank invite owe".split())
_FIRM_BEFORE = frozenset("at from for to by and is pay chase invoice joined join see visit project client".split())
_VERB_AFTER = _PERSON_AFTER | set("is was has had will can and needs from".split())
_PARTICLES = frozenset("de del della der den di da dos du la le van von bin ibn al el ter".split())
_NAMED = re.compile(r"\b(?:name(?: is|'s| was| ?[:?])|(?:calls?|called) me|signed,?|regards,)\s{1,3}\Z", re.IGNORECASE)
_STRANGE = (Kind.UNKNOWN, Kind.NAME, Kind.BRAND)
_MOST_WORDS = 6


class Trust(IntEnum):
    HERE = 1  # masked where it stands
    CALL = 2  # and in any letter case throughout the call
    ALWAYS = 3  # and in later calls


class Guess(NamedTuple):
    span: Span
    trust: Trust


def names_in(text: str) -> list[Name]:
    """The people and organisations that are beyond fair doubt, each once."""
    spans = (guess.span for guess in guesses(blanked(text, web.spans(text))) if guess.trust is Trust.ALWAYS)
    return list(dict.fromkeys(Name(type, text[start:end]) for start, end, type in spans))


def guesses(text: str) -> Iterator[Guess]:
    for run in _runs(text, tokens(text)):
        if _is_title(run):
            continue
        type = _type(run)
        yield Guess(Span(run[0].start, run[-1].end, type), _trust(run, type))
    for span, sure in chinese.names(text):
        yield Guess(span, Trust.ALWAYS if sure else Trust.CALL)


def _is_title(run: list[Token]) -> bool:
    """Everyday words with capitals are more often a book or a label than a firm when they are many, or one."""
    if any(word.kind is not Kind.COMMON for word in run) or run[-1].word in listed("company"):
        return False
    placed = run[0].before in _PERSON_BEFORE | _FIRM_BEFORE or run[-1].possessive or run[-1].after in _VERB_AFTER
    return not placed and len(run) != 2


def _runs(text: str, words: list[Token]) -> Iterator[list[Token]]:
    index = floor = 0
    while index < len(words):
        if _is_name(text, words[index]):
            first, index = _reach(text, words, index, floor), _extent(text, words, index)
            yield words[first : index + 1]
            floor = index + 1
        index += 1


def _reach(text: str, words: list[Token], index: int, floor: int) -> int:
    """Where the name starts, which may be before the word that gave it away."""
    anchor = words[index]
    while index > floor and words[index].joined and _leads(text, words[index - 1], anchor):
        index -= 1
    return index


def _leads(text: str, word: Token, anchor: Token) -> bool:
    if word.word in _PERSON_BEFORE or word.capital != anchor.capital or is_plain_use(text, word.start, word.end):
        return False
    if anchor.word in listed("company"):
        return word.kind is not Kind.GRAMMAR and not word.is_verb
    if word.kind is Kind.ALSO_NAME:
        return not (word.is_verb and anchor.kind is Kind.NAME)
    before_initial = (
        word.capital and word.kind is Kind.COMMON and not word.is_verb and text[word.end + 2 : word.end + 3] == "."
    )
    return word.kind is Kind.RARE or word.is_initial or before_initial


def _extent(text: str, words: list[Token], index: int) -> int:
    last = index
    for position in range(index + 1, min(len(words), index + _MOST_WORDS)):
        word = words[position]
        if not word.joined:
            break
        if (word.capital or position == last + 1 or not words[last].capital) and (
            _is_name(text, word) or _follows(text, word, words[last])
        ):
            last = position
        elif not (word.is_initial or word.word in _PARTICLES or (word.word == "a" and words[last].kind is Kind.NAME)):
            break
    return last


def _follows(text: str, word: Token, name: Token) -> bool:
    if word.word in listed("calendar") or is_plain_use(text, word.start, word.end):
        return False
    if word.word in listed("company") and (word.capital or word.word in ("inc", "ltd", "llc", "gmbh", "corp", "plc")):
        return True
    if word.is_initial:
        return word.capital and word.word not in "ai"
    if text[word.start - 1] == "-" and word.kind in (Kind.RARE, Kind.UNKNOWN):
        return True
    if word.capital != name.capital or word.word in _PARTICLES:
        return False
    return word.kind is Kind.RARE or (word.kind is Kind.ALSO_NAME and (word.capital or not word.is_verb))


def _is_name(text: str, word: Token) -> bool:
    if len(word.word) < 2 or word.word in _ROLES:
        return False
    if word.kind in (Kind.NAME, Kind.BRAND):
        return word.capital or word.word != "dev" or word.before in _PERSON_BEFORE
    if word.kind is Kind.GRAMMAR or is_plain_use(text, word.start, word.end):
        return False
    if word.before in _TITLES and word.word not in listed("calendar"):
        return word.capital or word.kind is not Kind.COMMON
    if word.kind is Kind.PUBLIC:
        return False
    named = bool(_NAMED.search(text, max(0, word.start - 14), word.start))
    return (named and (word.capital or word.kind is not Kind.COMMON)) or _looks_like_one(word)


def _looks_like_one(word: Token) -> bool:
    cued = word.before in _PERSON_BEFORE or word.after in _PERSON_AFTER or word.possessive
    if word.shouted:
        return word.kind is Kind.UNKNOWN and len(word.word) > 4
    if word.kind is Kind.UNKNOWN:
        return word.capital or cued or (len(word.word) > 3 and word.before not in ("the", "a", "an"))
    if word.word in listed("calendar"):
        return cued
    if word.kind is Kind.COMMON:
        return word.marked
    if word.kind is Kind.RARE:
        return word.capital or cued
    subject = word.after in _VERB_AFTER or (word.capital and lexicon.english(word.after).ending == "ed")
    return word.marked or cued or (subject and not word.before) or (word.capital and not word.is_verb)


def _type(run: list[Token]) -> str:
    first, last = run[0], run[-1]
    if first.kind is Kind.BRAND or (len(run) > 1 and last.word in listed("company")):
        return "organisation"
    if first.before in _PERSON_BEFORE or any(word.kind in (Kind.NAME, Kind.ALSO_NAME) for word in run):
        return "person"
    if last.after in _PERSON_AFTER or (last.possessive and first.kind is not Kind.COMMON):
        return "person"
    if first.before == "in" and len(run) == 1 and first.capital:
        return "address"
    plain = all(word.kind is Kind.COMMON for word in run)
    return "organisation" if plain or (first.before == "at" and len(run) == 1) else "person"


def _trust(run: list[Token], type: str) -> Trust:
    if type != "address" and _is_sure(run, type):
        return Trust.ALWAYS
    if type == "address" or (len(run) == 1 and run[0].kind is Kind.COMMON and run[0].before not in _TITLES):
        return Trust.HERE
    return Trust.CALL


def _is_sure(run: list[Token], type: str) -> bool:
    """A sure name must not bring an everyday word with it, for each part of it will be masked for good."""
    first, last = run[0], run[-1]
    if type == "organisation":
        company = len(run) > 1 and last.word in listed("company") and first.capital
        return company or (len(run) == 1 and first.kind in _STRANGE and (first.marked or first.kind is Kind.BRAND))
    if any(word.kind in (Kind.COMMON, Kind.PUBLIC) and len(word.word) > 1 for word in run):
        return False
    if any(word.kind is Kind.NAME for word in run):
        return all(word.capital or (word.kind is Kind.NAME and word.word != "dev") for word in run)
    cued = first.before in _PERSON_BEFORE - {"with", "w"} or last.after in _PERSON_AFTER
    if len(run) > 1 or first.before in _TITLES:
        strange = cued or any(word.kind is Kind.UNKNOWN for word in run)
        return strange and all(word.capital and not word.shouted for word in run if len(word.word) > 3) and last.capital
    cued = (cued and first.capital) or first.before in _SPOKEN_TO or (first.marked and first.possessive)
    return first.kind is Kind.UNKNOWN and len(first.word) > 3 - first.capital and not first.shouted and cued
