"""The words that tie a time into its sentence: "by", "on", "at the latest", "should take"."""

from typing import NamedTuple

from aldus_cli.text.dates.tokens import Tokens
from aldus_cli.text.dates.values import AFTER, BEFORE, DUE, OPEN


def _table(groups: dict[str, str]) -> dict[tuple[str, ...], str]:
    return {tuple(phrase.split()): bond for phrases, bond in groups.items() for phrase in phrases.split("|")}


_BEFORE = _table(
    {
        "by|due|is due|are due|due date|deadline|deadline is|due :|deadline :|due date :|by :|due for|due date is": DUE,
        "due back|is due back|are due back": DUE,
        "no later than|not later than|nlt|latest|at the latest|on or before|on or by|in time for|ddl": DUE,
        "until|till|til|up until|through|thru|with a deadline of": DUE,
        "before|b 4|prior to|ahead of": BEFORE,
        "after": AFTER,
        "from|starting|beginning|as of|as from|effective|no earlier than|not before|not until|not till": OPEN,
        "on or after": OPEN,
        "on|at|@|in|during|around|for|over|sometime|some time|anytime|any time|~|approx|circa|at about|by about": "",
        "at some point|scheduled for|no sooner than": "",
    }
)
_AFTER = _table(
    {
        "latest|at the latest|at latest|, at the latest|, latest|deadline|or earlier|or before|or sooner": DUE,
        "onwards|onward|or later|or after|at the earliest|earliest": OPEN,
        "sometime|at some point|sharp|or so": "",
    }
)
_BEFORE_LENGTH = _table(
    {
        "for|take|takes|taking|should take|will take|would take|might take|may take|could take|ll take": DUE,
        "it takes|it should take|it will take|it ' ll take|which takes|that takes|probably takes|take me|takes me": DUE,
        "should take me|will take me|need|needs|will need|requires|allow|budget|spend|lasting|lasts|should be": DUE,
        "est|est .|est :|estimate|estimate :|estimated|duration|duration :|effort|effort :|time :|~|set aside": DUE,
        "about|around|roughly|approx|approx .|approximately|maybe|probably|only|just|at least|at most|up to|like": "",
    }
)
_AFTER_LENGTH = _table({"tops|max|or so|ish|- ish|long|of work|of effort|job|task|total|each|at most": DUE})
_LONGEST = 4
_MOST_TIES = 3


class Tie(NamedTuple):
    start: int
    stop: int
    bond: str


def _back(table: dict[tuple[str, ...], str], tokens: Tokens, stop: int, free: int) -> Tie:
    """Ties chain, as in "due by"; the outermost that binds decides how."""
    start, bond = stop, ""
    for _ in range(_MOST_TIES):
        starts = range(max(free, start - _LONGEST), start)
        found = next((at for at in starts if tuple(tokens.words[at:start]) in table), None)
        if found is None or (start < stop and tokens[start - 1] in ("on", "in", "over", "through")):
            break
        outer = table[tuple(tokens.words[found:start])]
        start, bond = found, bond if bond == BEFORE else outer or bond
    return Tie(start, stop, bond)


def _forward(table: dict[tuple[str, ...], str], tokens: Tokens, start: int) -> Tie:
    for stop in range(min(start + _LONGEST, len(tokens)), start, -1):
        if (bond := table.get(tuple(tokens.words[start:stop]))) is not None:
            return Tie(start, stop, bond)
    return Tie(start, start, "")


def before(tokens: Tokens, stop: int, free: int) -> Tie:
    return _back(_BEFORE, tokens, stop, free)


def after(tokens: Tokens, start: int) -> Tie:
    return _forward(_AFTER, tokens, start)


def before_length(tokens: Tokens, stop: int, free: int) -> Tie:
    """Here a bond only says that the words speak of how long the work takes."""
    return _back(_BEFORE_LENGTH, tokens, stop, free)


def after_length(tokens: Tokens, start: int) -> Tie:
    return _forward(_AFTER_LENGTH, tokens, start)
