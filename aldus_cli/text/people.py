"""Where a text names known people. Pure.

A name that is also a word, such as Mark or Will, counts only where its capital or its neighbours show a person.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from aldus_cli.model.people import Person
from aldus_cli.model.times import MONTHS, WEEKDAYS

_HAN = "\u3400-\u9fff"
_UNIT = rf"[{_HAN}]|(?:[^\W_{_HAN}]|[\u0300-\u036f])+"
_ASCII_UNIT = re.compile("[A-Za-z0-9]+")
_JOINS = frozenset(("", " ", "-", ".", ". ", "_", "'", "’", "·", "@", " & ", "\xa0"))
_ARTICLES = frozenset("the my our a an".split())
_TITLES = frozenset("mr mrs ms mx miss dr prof professor aunt auntie uncle".split())
_NOBODY = frozenset("him her them it me you us someone somebody everyone all 他 她 他们".split())

_HANDLE = rf"(?<![^\s(,，、{_HAN}])@([^\W\d_{_HAN}](?:[^\W{_HAN}]|[.'-](?=\w)){{1,40}}|[{_HAN}]{{2,4}})(?![\w/@(])"
_THING_BEFORE = r"(?i)\b(?:the|an?|my|your|our|his|their|this) \Z"
_DATE_BEFORE = r"(?i)(?:\b(?:in|on|by|of|until|till|since|before|after|next|last|early|late|mid)|\d[a-z]{,2})[ -]\Z"
_DATE_AFTER = r" \d+(?:st|nd|rd|th)?\b(?!:)"
_PERSON_BEFORE = r"(?i)\b(?:call|ring|phone|ask|tell|text|email|ping|remind|meet|chase|thank|invite|owe|with) \Z"
_OBJECT_ENDS = r"(?i)\s*(?:$|[,.;!?]|(?:about|re|if|whether|back|at|on|today|tomorrow)\b)"
_SUBJECT_GOES_ON = (
    r"(?i)\s*(?:$|[:/&<,]|(?:and|to|will|is|was|has|had|can|said|says|asked|wants|needs|owes|sent|likes|loves|hates"
    r"|prefers|works|lives|thinks|promised|does|doesn|never|always|1:1|1-1)\b)"
)
_RAISED_BEFORE = (
    r"(?i)(?:^(?:ask|tell|remind|(?:talk|speak|chat) (?:to|with)|(?:check|discuss|raise|confirm) with)"
    r"|^(?:raise|discuss|bring up|go over|go through|talk (?:about|through|over)|check|clarify|confirm) .+ with"
    r"|^mention .+ to) (?:(?:the|my|our) )?@?\Z|(?:问问?|问一下|告诉|请教|提醒) ?@?\Z"
)
# A title that is to be raised has one of these, by which it can be looked for.
RAISING_WORDS = (*"ask tell remind talk speak chat with mention".split(), *"问告教醒跟和与找向")
_RAISED_IN_CHINESE = r"(?:跟|和|与|找|向) ?@?\0 ?(?:说|聊|谈|提(?!交)|问|讨论|确认|商量|沟通|汇报|反映)"


class Mention(NamedTuple):
    start: int
    end: int
    person: Person


def _unit(text: str) -> re.Pattern[str]:
    """A word, or one Chinese character. The full pattern takes milliseconds to compile, so that waits for a need."""
    return _ASCII_UNIT if text.isascii() else re.compile(_UNIT)


@lru_cache(maxsize=16384)
def _folded(unit: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", unit).casefold() if not unicodedata.combining(c))


def key(name: str) -> tuple[str, ...]:
    """The same for "the landlord" and "Landlord", and for "Zoë" and "@zoe"."""
    units = tuple(map(_folded, _unit(name).findall(name)))
    return units[1:] if len(units) > 1 and units[0] in _ARTICLES else units


def is_somebody(name: str) -> bool:
    return any(map(str.isalpha, name)) and name.lower() not in _NOBODY


@cache
def _listed(section: str) -> frozenset[str]:
    # Masking's list, without the rest of masking, which is too slow to load for every command.
    content = (Path(__file__).parent / "masking" / "data" / "words.txt").read_text(encoding="utf-8")
    return frozenset(content.partition(f"\n[{section}]")[2].partition("\n[")[0].split())


@lru_cache(maxsize=4096)
def _is_a_word(unit: str) -> bool:
    """Other than one for a person, as "mum" and "landlord" are."""
    from aldus_cli.text import lexicon

    if unit in _listed("also-name") or unit in _listed("calendar") or (len(unit) == 1 and unit.isascii()):
        return True
    entry = lexicon.table("en").get(unit)
    return entry is not None and unit not in _listed("name") and lexicon.PEOPLE.isdisjoint(entry.classes)


def handles(text: str) -> Iterator[str]:
    """The names that "@priya" and "@priya.shah" give. "@home" and "@phone" are places to work, and give none."""
    for found in re.findall(_HANDLE, text) if "@" in text else ():
        from aldus_cli.text import lexicon
        from aldus_cli.text.masking.vocabulary import Kind, kind_of

        name = re.sub(r"[._]", " ", found.removesuffix("'s"))
        words = [_folded(word) for word in re.split("[ -]", name)]
        entry = lexicon.table("zh").get(name) or lexicon.table("en").get(words[0])
        is_named = kind_of(words[0]) in (Kind.NAME, Kind.ALSO_NAME) or (entry and "kin" in entry.classes)
        is_strange = not entry and kind_of(words[0]) in (Kind.UNKNOWN, Kind.RARE) and "".join(words).isalpha()
        if is_named or is_strange:
            yield name.title() if name.islower() else name


class Directory:
    """Known people by their names. A first name or a surname alone will do, while only one person has it."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = tuple(people)
        self._whole = {key(name): one for one in reversed(self.people) for name in one.names if key(name)}
        self._sharing: dict[tuple[str, ...], dict[str, Person]] = {}
        for one in self.people:
            for part in _parts(one.name):
                self._sharing.setdefault(part, {})[one.uuid] = one
        parts = {part: one for part, holders in self._sharing.items() if len(holders) == 1 for one in holders.values()}
        self._known = parts | self._whole
        self._firsts = frozenset(units[0] for units in self._known)
        self._longest = max(map(len, self._known), default=0)

    def exactly(self, name: str) -> Person | None:
        return self._whole.get(key(name))

    def called(self, name: str) -> list[Person]:
        """Whom a text that is just a name may mean."""
        return [whole] if (whole := self.exactly(name)) else list(self._sharing.get(key(name), {}).values())

    def spellings(self, person: Person) -> list[str]:
        """Pieces, one of which is in any text that names them."""
        firsts = {units[0] for units, one in self._known.items() if one.uuid == person.uuid}
        return [*firsts, *(first for name in person.names for first in _unit(name).findall(name))]

    def named_in(self, text: str, *, is_name: bool = False) -> list[Person]:
        return list({one.person.uuid: one.person for one in self.mentions(text, is_name=is_name)}.values())

    def mentions(self, text: str, *, is_name: bool = False) -> Iterator[Mention]:
        """With `is_name` the text is known to be of people, as a list of attendees is."""
        folded = _ASCII_UNIT.findall(text.lower()) if text.isascii() else [*map(_folded, _unit(text).findall(text))]
        if self._firsts.isdisjoint(folded):
            return
        units, taken = list(_unit(text).finditer(text)), 0
        for at in (at for at, unit in enumerate(folded) if unit in self._firsts and at >= taken):
            for end in range(min(at + self._longest, len(units)), at, -1):
                name, span = tuple(folded[at:end]), (units[at].start(), units[end - 1].end())
                gaps = (text[units[n].end() : units[n + 1].start()] for n in range(at, end - 1))
                if name not in self._known or not _JOINS.issuperset(gaps):
                    continue
                if name not in self._whole and _is_of_another_name(text, *span):
                    continue
                if is_name or len(name) > 1 or _is_a_person(text, *span):
                    yield Mention(*span, self._known[name])
                    taken = end
                    break

    def to_be_asked(self, title: str) -> list[Person]:
        """Those with whom a title says to bring something up: "Ask Priya about the rota"."""
        return [
            person
            for start, end, person in self.mentions(title)
            if not title.startswith(("'s", "’s", "的"), end)
            and (
                re.search(_RAISED_BEFORE, title[:start])
                or re.search(_RAISED_IN_CHINESE, f"{title[:start]}\0{title[end:]}")
            )
        ]


def _parts(name: str) -> list[tuple[str, ...]]:
    words = name.split()
    if not 1 < len(words) < 4 or not all(word[0].isupper() for word in words):
        return []
    ends = (key(words[0]), key(words[-1]))
    return [part for part in ends if len("".join(part)) > 1 and part[0] not in _TITLES | _ARTICLES]


def _is_of_another_name(text: str, start: int, end: int) -> bool:
    """Priya Patel is not Priya Shah, and nor is Raj Shah."""
    before, after = (
        re.search(r"\b([A-Z][a-z]+) \Z", text[max(0, start - 30) : start]),
        re.match(r" ([A-Z][a-z]+)", text[end:]),
    )
    beside = (found[1].lower() for found in (before, after) if found)
    return any(word not in _TITLES and (not _is_a_word(word) or word in _listed("name")) for word in beside)


def _is_a_person(text: str, start: int, end: int) -> bool:
    written, before, after = text[start:end], text[max(0, start - 30) : start], text[end : end + 30]
    word = _folded(written)
    if before.endswith("@"):
        return not before[-2:-1].isalnum() or not before.isascii()
    if re.match("['’]t\\b", after) or (len(written) == 1 and not written.isascii()):
        return False
    if after.startswith(("'s", "’s")) and written[0].isupper():
        return True
    if word in MONTHS + WEEKDAYS and (re.search(_DATE_BEFORE, before) or re.match(_DATE_AFTER, after)):
        return False
    if written[0].isupper() and re.search(r"(?:\b[a-z]+|^\w+|[,&/]) \Z", before):
        return not (re.search(_THING_BEFORE, before) and _is_a_word(word))
    if not _is_a_word(word) or not (before[-1:].isascii() and after[:1].isascii()):
        return True
    if re.search(_PERSON_BEFORE, before):
        return written[0].isupper() or bool(re.match(_OBJECT_ENDS, after))
    return written[0].isupper() and not re.search(r"[A-Za-z] \Z", before) and bool(re.match(_SUBJECT_GOES_ON, after))
