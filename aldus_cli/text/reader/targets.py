"""Which work each statement of news is really about: none after all, one of several, or several at once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from aldus_cli.model.records import RecordType
from aldus_cli.model.times import day_of
from aldus_cli.text.lexicon import THINGS
from aldus_cli.text.reader import amounts, lookalikes
from aldus_cli.text.reader.lookalikes import Fit
from aldus_cli.text.reader.matching import closest
from aldus_cli.text.reader.statements import Statement
from aldus_cli.text.reader.verdicts import Verdict, judge
from aldus_cli.text.reading import Context, Intent, Open
from aldus_cli.text.sameness import gist
from aldus_cli.text.words import words

_WEIGHTY = (Intent.DONE, Intent.CANCEL, Intent.MOVE)
_PARTLY = (
    r"(?i)half[ -]?way|half done|of the way|\w (?:more )?(?:to go|left)\W*$|还[剩差]"
    r"|[%％] (?:done|there|complete)|[完了到]一半"
)
_PUT_OFF = r"(?i)\b(?:pushed|moved|postponed|rescheduled|bumped|delayed|slipped)\b.* (?:to|until|till?) $"
_AND = r",? (?:and|&|\+) |[和、]"


def settled(said: Sequence[Statement], context: Context) -> Iterator[Statement]:
    """A statement comes once for each piece of work that it is about."""
    for statement in _rejoined(said, context):
        yield (own := _checked(statement, context))
        if own.verdict.intent in _WEIGHTY and not own.verdict.rivals:
            others = (own._replace(verdict=own.verdict._replace(target=one)) for one in _named_with(own, context))
            yield from (one for other in others if (one := _checked(other, context)).verdict.target)


def _rejoined(said: Sequence[Statement], context: Context) -> list[Statement]:
    """In "rent and gas paid", the first is only a name, and the verb or the day comes with the last."""
    found: list[Statement] = []
    for statement in reversed(said):
        own, later = statement.passage, found[-1] if found else None
        if later and later.verdict.intent in _WEIGHTY and later.verdict.target and not own.times:
            joint = own.source[own.end : later.passage.start].strip()
            work = closest(own.text, context.life) if joint in ("and", "&", "+", "、", "和") else None
            has_verb = any(word.entry.is_verb and word.tag not in THINGS for word in own.words[:1])
            is_half_a_move = statement.verdict.intent == later.verdict.intent == Intent.MOVE
            is_told = statement.verdict.target and any(word.entry.ending == "ed" for word in own.words)
            if work and (
                is_half_a_move or (not is_told and _is_only_a_name(own.text, work) and not (has_verb and own.words[1:]))
            ):
                whole = replace(
                    own, end=later.passage.end, words=own.words + later.passage.words, times=later.passage.times
                )
                found[-1] = later._replace(passage=whole)
                continue
        found.append(statement)
    return found[::-1]


def _checked(statement: Statement, context: Context) -> Statement:
    passage, verdict = statement.passage, statement.verdict
    if not verdict.target or verdict.intent == Intent.STEPS:
        return statement
    if lookalikes.says_it_again(passage, verdict.target):
        return statement._replace(verdict=judge(passage, context))
    is_off = verdict.intent in _WEIGHTY and lookalikes.calls_off(passage, verdict.target)
    intent = Intent.CANCEL if is_off else verdict.intent
    if (
        intent == Intent.DONE
        and re.search(_PARTLY, passage.text)
        and amounts.progress(passage, verdict.target) not in (None, 100)
    ):
        return statement._replace(verdict=verdict._replace(intent=Intent.PROGRESS))
    ahead = (time for time in passage.times if time.start and day_of(time.start) > context.now.date())
    if intent == Intent.DONE and any(re.search(_PUT_OFF, passage.source[passage.start : one.span[0]]) for one in ahead):
        intent = Intent.MOVE
    if intent is None:
        return statement
    meant = verdict.rivals or (verdict.target, *_named_alike(statement, verdict.target, context))
    today = context.now.date()
    fits = {one: lookalikes.fit(passage, one, intent, today) for one in meant}
    if not (left := tuple(work for work, fit in fits.items() if fit)):
        is_told = passage.words[0].text not in ("get", "have", "check") and any(
            word.entry.ending == "ed" for word in passage.words
        )
        return statement._replace(
            verdict=Verdict(RecordType.THOUGHT, intent=Intent.THOUGHT) if is_told else judge(passage, context)
        )
    is_sure = not verdict.rivals and left == (verdict.target,) and fits[left[0]] == Fit.SURE
    return statement._replace(verdict=verdict._replace(intent=intent, target=left[0], rivals=() if is_sure else left))


def _named_alike(statement: Statement, work: Open, context: Context) -> list[Open]:
    """Other work that has just the same words of the text. Only a guess could tell "the report" of two."""
    said = gist(statement.passage.text).all

    def shared(one: Open) -> frozenset[str]:
        return said & gist(f"{one.title} {one.waiting_on or ''}").all

    def is_whole(one: Open) -> bool:
        return said.issuperset(gist(one.title).things)

    return [
        one
        for one in context.life.work_like(statement.passage.text)
        if one != work and shared(one) == shared(work) and shared(one) and is_whole(one) >= is_whole(work)
        if bool(one.waiting_on) == bool(work.waiting_on) and not statement.passage.times[1:]
    ]


def _named_with(statement: Statement, context: Context) -> list[Open]:
    """The other work of "rent and gas paid". Each must be named in so many words, and by nothing else."""
    work = statement.verdict.target
    for clause in re.split(r"[;.。，]|,(?! and)", statement.passage.text):
        sides = re.split(_AND, clause)[:8]
        named = {closest(side, context.life): side for side in sides} if len(sides) > 1 else {}
        if work and work in named and not re.search(_AND, work.title):
            return [one for one, side in named.items() if one and one != work and _is_only_a_name(side, one)]
    return []


def _is_only_a_name(text: str, work: Open) -> bool:
    """Besides the title's words it has only those that several may share, such as a verb or "both done"."""
    known = gist(f"{work.title} {work.waiting_on or ''}").all
    others = [word for word in words(text) if not gist(word.text).all <= known]
    return not any(word.tag in (*THINGS, "not", "modal", "verb-need") for word in others) and len(others) < 4
