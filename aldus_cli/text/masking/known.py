"""Names to look for in any letter case, held in a dictionary so that their number costs nothing."""

import re
from collections.abc import Iterator

from aldus_cli.text import lexicon
from aldus_cli.text.masking.spans import HAN, LETTER, LEVELS, Name, Span
from aldus_cli.text.masking.vocabulary import Kind, folded, is_ordinary, kind_of, listed
from aldus_cli.text.words import is_han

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
