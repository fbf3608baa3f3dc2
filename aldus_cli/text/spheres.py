"""Whether a commitment belongs to work, to private life or to either, by its words alone."""

import re
from functools import cache, lru_cache
from pathlib import Path

from aldus_cli.model.records import Commitment, HoursKind
from aldus_cli.text.keywords import LONGEST
from aldus_cli.text.stems import inflections

_WORD = re.compile(r"1:1|q[1-4]|[a-z]+")
# What keeps a person well or housed outweighs any word of work: "take pills before standup".
_VITAL = -1000
_WEIGHTS = {"vital": _VITAL, "work": 1, "personal": -1, "neither": 0}
_CONTACT = re.compile(r"\b(?:call|ring|phone|chase|book|rebook|reschedule|visit|go to)\b|电话|致电|联系|预约|去")
_COUNTERS = re.compile(r"post office|\b(?:car|van|bike|boiler) (?:inspect|servic|repair|fixed|mot\b)|\boil change|年检")
_DESKS = (
    r"\b(?:bank|surgery|gp|doctor|dentist|dental|clinic|hospital|optician|physio|pediatrician|paediatrician|vet|pharmacy|council|office|embassy"
    r"|consulate|insurance|insurer|school|nursery|daycare|landlord|agent|agency|plumber|electrician|garage|mechanic"
    r"|solicitor|lawyer|accountant|hmrc|irs|dmv|dvla|utility|electricity|gas|broadband|company|helpline|appointment)s?\b"
    r"|银行|医院|诊所|医生|牙医|物业|保险|学校|幼儿园|邮局|税务|客服|派出所|大使馆|政务"
)


def hours_of(commitment: Commitment) -> HoursKind:
    """What the user set, or else what its words, tags and project suggest. In doubt it is `ANY`."""
    if commitment.hours:
        return commitment.hours
    lean = _lean(commitment.title)
    if lean > _VITAL / 2 and (commitment.project or commitment.tags):
        lean = _lean(" ".join((commitment.project or "", *commitment.tags))) or lean
    return HoursKind.WORK if lean > 0 else HoursKind.PERSONAL if lean else HoursKind.ANY


def is_vital(title: str) -> bool:
    return _lean(title) <= _VITAL / 2


@lru_cache(maxsize=256)
def _lean(text: str) -> int:
    weights, lower = _weights(), text[:LONGEST].lower()
    said = _WORD.findall(lower.replace("stand-up", "standup").replace("on-call", "oncall"))
    terms = [] if lower.isascii() else _chinese().findall(lower)
    before = ""
    for word in said:
        if (phrase := f"{before}_{word}") in weights:
            terms[-1] = phrase
        else:
            terms.append(word)
        before = word
    return sum([weights.get(term, 0) for term in set(terms)])


@cache
def _weights() -> dict[str, int]:
    """By every form of each word. Stems would make "marking" of Mark and "product" of "productive"."""
    content = (Path(__file__).parent / "data" / "spheres.txt").read_text(encoding="utf-8")
    sections = (section.partition("]") for section in content.split("\n[")[1:])
    listed = {term: _WEIGHTS[name] for name, _, terms in sections for term in terms.split()}
    return {form: weight for term, weight in listed.items() for form in inflections(term)} | listed


@cache
def _chinese() -> re.Pattern[str]:
    return re.compile("|".join(sorted((term for term in _weights() if not term[-1].isascii()), key=len, reverse=True)))


def needs_daytime(title: str) -> bool:
    """A call or a visit to somewhere that keeps office hours."""
    text = title[:LONGEST].lower()
    return bool(_COUNTERS.search(text)) or bool(_CONTACT.search(text) and re.search(_DESKS, text))
