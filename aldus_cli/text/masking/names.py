"""Finds names: those that are listed, in any letter case, and others by a word's rarity, capital and neighbours."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from aldus_cli.text import lexicon
from aldus_cli.text.masking import addresses, chinese
from aldus_cli.text.masking.spans import HAN, LETTER, LEVELS, Name, Span, blanked
from aldus_cli.text.masking.vocabulary import Kind, folded, is_ordinary, kind_of, listed
from aldus_cli.text.words import is_han

_WORD = re.compile(rf"((?:\b[OoDd]['’](?={LETTER}{{3}}))?{LETTER}+)(['’](?:s|t|d|m|ll|re|ve)\b)?", re.IGNORECASE)
_INSIDE_SENTENCE = re.compile(rf"[\w,;&\0{HAN}][ \t]{{0,2}}\(?\Z")
_ABBREVIATED = frozenset("mr mrs ms mx dr prof".split())
_NEAR = (" ", "  ", "\xa0", ", ")

_UNIT = re.compile(rf"[{HAN}]|{LETTER}+|\d+")
_BETWEEN = re.compile(r"[ \t\xa0_.,&+/·'’-]{0,3}")
_MOST_UNITS = 16
_NO_PART = frozenset("de del della der den di da dos du la le van von bin al el mr mrs ms dr prof jr sr".split())
_THING_BEFORE = re.compile(r"\b(?:the|an?|my|your|our|his|their) \Z", re.IGNORECASE)
_DATE_BEFORE = re.compile(
    r"(?:\b(?:in|on|by|of|until|till|since|next|last|this|early|late|mid)|\d(?:st|nd|rd|th)?)[ -]\Z", re.I
)
_NUMBER_AFTER = re.compile(r"\.? \d{1,4}(?:st|nd|rd|th)?\b(?!:)")
_WORD_AFTER = re.compile(r" ([A-Za-z]+)")
_AFTER_MODAL = frozenset("i you we he she it they be not have do never also need the this that there".split())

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


class Token(NamedTuple):
    word: str  # folded
    start: int
    end: int
    kind: Kind
    capital: bool
    shouted: bool
    marked: bool  # has a capital that neither the start of a sentence nor a heading explains
    possessive: bool
    joined: bool  # could be of one name with the word before
    before: str
    after: str

    @property
    def is_initial(self) -> bool:
        return len(self.word) == 1 and (self.capital or self.word not in "aiw") and self.word != "i"

    @property
    def is_verb(self) -> bool:
        return lexicon.english(self.word).is_verb


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for line in re.finditer(r"[^\n]+", text):
        words = list(_WORD.finditer(text, *line.span()))
        heading = len(words) > 2 and all(word[0][0].isupper() or len(word[0]) < 4 for word in words)
        heading = heading and sum(word[0][0].isupper() for word in words) > max(2, len(words) * 0.7)
        for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
            found.append(_token(text, before, word, after, heading))
    return found


def _token(
    text: str, before: re.Match[str] | None, match: re.Match[str], after: re.Match[str] | None, heading: bool
) -> Token:
    (start, end), written, word = match.span(1), match[1], folded(match[1])
    capital, shouted = written[0].isupper(), len(written) > 1 and written.isupper()
    inside = bool(before and _INSIDE_SENTENCE.search(text, max(0, start - 4), start))
    gap = _gap(text, before, start)
    return Token(
        word,
        start,
        end,
        _kind(text, match, word),
        capital,
        shouted,
        marked=capital and inside and not shouted and not heading,
        possessive=(match[2] or "")[1:] in ("s", "S"),
        joined=gap in (" ", "\xa0", "-", " & ") and not (before and before[2]),
        before=before[1].lower() if before and gap in _NEAR else "",
        after=after[1].lower() if after and text[match.end() : after.start()] == " " else "",
    )


def _gap(text: str, before: re.Match[str] | None, start: int) -> str:
    """The full stop of an initial or a title ends nothing."""
    if not before:
        return ""
    gap = text[before.end() : start]
    return " " if gap in (".", ". ") and (len(before[0]) == 1 or before[0].lower() in _ABBREVIATED) else gap


def _kind(text: str, match: re.Match[str], word: str) -> Kind:
    if (match[2] or "")[1:].lower() == "t" or not word:
        return Kind.GRAMMAR
    kind, edges = kind_of(word), text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]
    is_code = any(edge.isdigit() or edge in "_`=" for edge in edges) or not re.search(r"[^b-df-hj-np-tv-xz]", word)
    return Kind.PUBLIC if is_code and kind in (Kind.UNKNOWN, Kind.RARE, Kind.COMMON) else kind


class Known:
    def __init__(self) -> None:
        self._types: dict[str, str] = {}
        self._given: set[str] = set()
        self._beginnings: set[str] = set()

    def add(self, name: Name, *, guessed: bool = False) -> None:
        """Of two types for one name, the one masked sooner wins, but a guess never overrules what was given."""
        for units in _forms(name):
            key = " ".join(units)
            if guessed and key in self._given:
                continue
            self._types[key] = min(self._types.get(key, name.type), name.type, key=LEVELS.__getitem__)
            self._beginnings.update(" ".join(units[:count]) for count in range(1, len(units)))
            if not guessed:
                self._given.add(key)

    def type_of(self, value: str) -> str | None:
        return self._types.get(" ".join(_units(value)))

    def spans(self, text: str) -> Iterator[Span]:
        units = [(folded(unit[0]), *unit.span()) for unit in _UNIT.finditer(text)] if self._types else []
        for index, (key, start, end) in enumerate(units):
            if (type := self._alone(key)) and not is_plain_use(text, start, end):
                yield Span(start, end, type)
            if key in self._beginnings:
                yield from self._phrases(text, units[index : index + _MOST_UNITS])

    def _alone(self, key: str) -> str | None:
        """A possessive may have lost its apostrophe."""
        if key.endswith("s") and key not in self._types and key[:-1] in self._types and not is_ordinary(key[:-1]):
            return self._types[key[:-1]] if kind_of(key) in (Kind.UNKNOWN, Kind.RARE) else None
        return self._types.get(key)

    def _phrases(self, text: str, units: list[tuple[str, int, int]]) -> Iterator[Span]:
        key, start, end = units[0]
        for unit, unit_start, unit_end in units[1:]:
            if key not in self._beginnings or not _BETWEEN.fullmatch(text, end, unit_start):
                return
            key, end = f"{key} {unit}", unit_end
            if key in self._types:
                yield Span(start, end, self._types[key])


def is_plain_use(text: str, start: int, end: int) -> bool:
    """Whether a word that may be a name is plainly not one here: "in May", "will call", "the bill"."""
    word, before = text[start:end].lower(), text[max(0, start - 12) : start]
    if word in listed("calendar") and (_DATE_BEFORE.search(before) or _NUMBER_AFTER.match(text, end)):
        return not text.startswith(("'s", "’s"), end)
    if word in ("will", "may") and (after := _WORD_AFTER.match(text, end)):
        entry = lexicon.english(after[1].lower())
        modal = after[1].lower() in _AFTER_MODAL or (entry.is_verb and not entry.ending)
        return modal and (text[start].islower() or not before.rstrip(" ")[-1:].isalpha())
    return word in listed("also-name") and text[start].islower() and bool(_THING_BEFORE.search(before))


def _units(value: str) -> list[str]:
    return [folded(unit) for unit in _UNIT.findall(value)][:_MOST_UNITS]


def _forms(name: Name) -> Iterator[list[str]]:
    """The whole name, and each part that would give it away."""
    units = _units(name.value)
    if any(not unit.isdigit() for unit in units):
        yield units
    if name.type == "person" and len(units) in (3, 4) and all(is_han(unit[0]) for unit in units):
        given = "".join(units[-2:])
        if (
            given not in listed("titles")
            and given not in lexicon.table("zh").words
            and given not in listed("not-names")
        ):
            yield units[-2:]
    if len(units) > 1:
        yield from ([unit] for unit in units if _tells(unit, name.type))


def _tells(part: str, type: str) -> bool:
    if len(part) < 2 or part.isdigit() or part in _NO_PART:
        return False
    if type == "person":
        return kind_of(part) not in (Kind.GRAMMAR, Kind.PUBLIC)
    return len(part) > 2 and not is_ordinary(part) and part not in listed("company")


class Trust(IntEnum):
    HERE = 1  # masked where it stands
    CALL = 2  # and in any letter case throughout the call
    ALWAYS = 3  # and in later calls


class Guess(NamedTuple):
    span: Span
    trust: Trust


def names_in(text: str) -> list[Name]:
    """The people and organisations that are beyond fair doubt, each once."""
    spans = (guess.span for guess in guesses(blanked(text, addresses.web(text))) if guess.trust is Trust.ALWAYS)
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
