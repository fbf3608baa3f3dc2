"""What the mentions of one text are to each other: of different clauses, or more than one piece of work can hold."""

import re
from dataclasses import replace
from itertools import pairwise

from aldus_cli.model.times import Role, TimeMention, day_of
from aldus_cli.text.dates.timing import LastOfClause, is_dating
from aldus_cli.text.dates.tokens import Tokens
from aldus_cli.text.lexicon import english

_CONJUNCTIONS = frozenset(["and", "then", "but", "&"])
_LEAD_INS = frozenset(
    """and then but also i we you ll ' will must should need have got to gotta please pls just remind me us so ok
    let 's can could would 我 们 你 请 提 醒 记 得 要""".split()
)
_OBJECTS = frozenset("the a an my our it them him her up".split())
_SAME_WORK = frozenset(["repeat", "continue", "recur"])
_CHINESE_CONJUNCTIONS = ("然后", "然後", "接着", "并且", "顺便", "另外", "还要", "再")
_LISTING = frozenset("and & or ,and ,or 和 或 或者 、 及".split())
_LEAD_REACH = 60


def related(text: str, mentions: list[TimeMention]) -> list[TimeMention]:
    dating = [mention for mention in mentions if is_dating(mention)]
    changed = {mention.span: replace(mention, role=Role.SUBJECT) for mention in _surplus(text, dating)}
    for earlier, later in pairwise(mention for mention in dating if mention.span not in changed):
        if _starts_clause(text[earlier.span[1] : later.span[0]]) and not _carries_over(text, earlier, later):
            changed[earlier.span] = LastOfClause(**vars(earlier))
    return [changed.get(mention.span, mention) for mention in mentions]


def _surplus(text: str, dating: list[TimeMention]) -> list[TimeMention]:
    """Times that the work has no place for, and which therefore stay in its title."""
    found = []
    for earlier, later in pairwise(dating):
        gap = text[earlier.span[1] : later.span[0]].replace(" ", "").lower()
        if gap in _LISTING and earlier.role is later.role and _closes(text, later):
            found.append(later)
        elif not gap and len(dating) == 2:
            found += [clock for clock, days in ((earlier, later), (later, earlier)) if _has_no_day(clock, days)]
    return found


def _closes(text: str, mention: TimeMention) -> bool:
    """No work of its own follows it."""
    return not text[mention.span[1] : mention.span[1] + 2].strip()[:1].isalnum()


def _has_no_day(clock: TimeMention, days: TimeMention) -> bool:
    """ "Thursday or Friday at 3", "every day at 11 or 12"."""
    if not (clock.clock and days.start):
        return False
    if days.repeat:
        return bool(clock.end and not clock.minutes)
    return not days.clock and days.end is not None and day_of(days.end) > day_of(days.start)


def _starts_clause(gap: str) -> bool:
    if any(word in gap for word in _CHINESE_CONJUNCTIONS):
        return True
    tokens, joined = Tokens(gap), False
    for at, word in enumerate(tokens.words):
        if joined and word not in _LEAD_INS and _is_verb(tokens, at):
            return True
        joined = word in _CONJUNCTIONS or (joined and word in _LEAD_INS)
    return False


def _is_verb(tokens: Tokens, at: int) -> bool:
    if tokens[at] in _SAME_WORK or tokens.capital(at):
        return False
    entry = english(tokens[at])
    return not entry.ending and (entry.is_verb or (not entry.classes and tokens[at + 1] in _OBJECTS))


def _carries_over(text: str, earlier: TimeMention, later: TimeMention) -> bool:
    """A day or a week said before the first verb holds for the next, too: "tomorrow shop and ring Ife at 3"."""
    before = text[max(0, earlier.span[0] - _LEAD_REACH) : earlier.span[0]]
    leads = _LEAD_INS.issuperset(Tokens(re.split(r"[.,;:!?\n，。；：]|\band\b", before)[-1]).words)
    return leads and bool(later.clock or (earlier.end and later.weekday_only))
