"""What each statement is meant to do: the model's view, held to thresholds and overruled by the user's corrections."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.model.records import RecordType
from aldus_cli.text.lexicon import TASK_VERBS
from aldus_cli.text.reader import division
from aldus_cli.text.reader.classifier import ASIDE, LABELS, MEMORIES, TARGETED, WORK
from aldus_cli.text.reader.division import Option
from aldus_cli.text.reader.matching import Shelf
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Context, Intent, Open
from aldus_cli.text.sameness import likeness

NEW_WORK = (*WORK, "away")
_TYPES = {
    **dict.fromkeys((*NEW_WORK, "steps"), RecordType.COMMITMENT),
    **dict.fromkeys(MEMORIES, RecordType.MEMORY),
    "decision": RecordType.DECISION,
}
# Labels that pool their chances before one is chosen.
_FAMILIES = {**dict.fromkeys(WORK, "task"), **dict.fromkeys(MEMORIES, "memory"), "defect": "thought", ASIDE: "thought"}

# A wrong record costs the user more than a wrong thought, so each must be likelier than this.
_LEAST = {"task": 0.3, "decision": 0.5, "memory": 0.5, "move_all": 0.5}
_LEAST_FOR_A_BARE_DECISION = 0.85  # where no word says that a choice was made
_LEAST_ASIDE = 0.25
# A thought is asked about if it is this likely to be a defect, or to be work.
_LEAST_DEFECT, _MAY_BE_WORK = 0.25, 0.2
# Earlier work is changed unasked only if the change is this likely, and no other work is nearly as likely to be meant.
_SURE, _RIVAL = 0.75, 0.3
# "Move the gym to Friday", with no such work open, must not move the whole day.
_MANY = (
    r"(?i)\b(?:every|any|all\b|whole|lot\b|rest\b|stuff|things|tasks|jobs|work|list|plan|left|what|bits|them|these)"
    r"|day['’]?s\b|tomorrow['’]?s|\b(?:today|tomorrow|\w+day) (?:to|->|→) "
    r"|[都全统統剩些]|所有|一律|整|的(?:事|活|任务|安排|计划|工作)"
)
_CLOSING = ("done", "cancel")
_LEAST_FOR_AN_ORDER = 0.03
_REMARKING = frozenset("be was not modal subject judgement mood degree comparative".split())
_ACTIVE = 0.9
# Bullets are mostly put before things to do.
_LISTED = {"task": 1.4}
_STOPS = tuple(".!?;。！？；")
SIMILAR, SIMILAR_WHEN_IN_DOUBT = 0.55, 0.3


class Verdict(NamedTuple):
    type: RecordType
    chance: float = 1.0
    in_doubt: bool = False
    taught: bool = False
    intent: Intent | None = None
    target: Open | None = None  # the work that it is about
    rivals: tuple[Open, ...] = ()  # if it is not clear enough to act on: what it may be about, likeliest first


def divided(
    paragraph: Passage, context: Context, *, listed: bool = False, allowed: Collection[str] = LABELS
) -> list[tuple[Passage, Verdict]]:
    shelf = Shelf(context.life.work_like(paragraph.text) if "done" in allowed else ())
    found = division.stretches(paragraph, division.pieces(paragraph), shelf, context.now.date())
    chosen = division.likeliest(found, _LISTED if listed else {}, allowed)
    kept = [(passage, options) for passage, options in chosen if not _is_aside(options)]
    if not kept:
        return [(paragraph, _corrected(Verdict(RecordType.THOUGHT, intent=Intent.THOUGHT), paragraph, context))]
    spans = _with_asides([passage for passage, _ in chosen], [passage for passage, _ in kept])
    return [
        (
            paragraph.between(*span),
            _corrected(_verdict(passage, options, listed=listed), paragraph.between(*span), context),
        )
        for span, (passage, options) in zip(spans, kept, strict=True)
    ]


def _is_aside(options: Sequence[Option]) -> bool:
    """A thought that may well be an aside is not worth a record of its own."""
    aside = sum(option.chance for option in options if option.label == ASIDE)
    return options[0].label == ASIDE or (options[0].label in ("thought", "defect") and aside > _LEAST_ASIDE)


def _with_asides(every: Sequence[Passage], kept: Sequence[Passage]) -> list[list[int]]:
    """An aside goes with what is before it, unless it opens the sentence of what comes after."""
    spans = [[passage.start, passage.end] for passage in kept]
    at, ahead = -1, False
    for before, passage in zip([None, *every], every, strict=False):
        if at + 1 < len(kept) and passage is kept[at + 1]:
            at, ahead = at + 1, False
            continue
        opens = before is None or before.text.endswith(_STOPS)
        ahead = at + 1 < len(kept) and (ahead or at < 0 or (opens and not passage.text.endswith(_STOPS)))
        span = spans[at + ahead]
        span[:] = min(span[0], passage.start), max(span[1], passage.end)
    return spans


def own_view(passage: Passage, context: Context, allowed: Collection[str] = LABELS) -> Verdict:
    """For all of the passage as one statement, with no regard to open work or corrections."""
    found = division.stretches(passage, [division.Piece(passage, ".", 0)], Shelf(()), context.now.date())
    return _verdict(passage, division.likeliest(found, {}, allowed)[0][1])


def judge(passage: Passage, context: Context) -> Verdict:
    return _corrected(own_view(passage, context), passage, context)


def as_stated(kind: RecordType, passage: Passage, context: Context) -> Verdict:
    """The user has named the type, which for a commitment leaves its kind."""
    is_open = kind == RecordType.COMMITMENT and not context.literal
    return Verdict(kind, intent=own_view(passage, context, WORK).intent if is_open else _intent_of(kind))


def is_plainly_stated(passage: Passage, chance: float) -> bool:
    """Whether a memory may be active at once. The longer it is, the surer the model must be."""
    return chance >= (_ACTIVE if len(passage.content) <= 24 else 0.95)


def _intent_of(kind: RecordType) -> Intent:
    return Intent.TASK if kind == RecordType.COMMITMENT else Intent(kind.value)


def _verdict(passage: Passage, options: Sequence[Option], *, listed: bool = False) -> Verdict:
    if any(mark.is_attribute and not mark.in_sentence for mark in passage.marks):
        return Verdict(RecordType.COMMITMENT, intent=Intent(next(one.label for one in options if one.label in WORK)))
    chances: dict[str, float] = {}
    for option in options:
        family = _FAMILIES.get(option.label, option.label)
        chances[family] = chances.get(family, 0.0) + option.chance
    family = max(chances, key=chances.__getitem__)
    best = next(option for option in options if _FAMILIES.get(option.label, option.label) == family)
    if family in TARGETED:
        return _about_work(best, options)
    if family in ("thought", "decision") and chances["task"] >= _LEAST_FOR_AN_ORDER and _is_a_short_order(passage):
        return Verdict(RecordType.COMMITMENT, chances["task"], intent=Intent.TASK)
    defect = sum(option.chance for option in options if option.label == "defect")
    may_be_defect = defect >= _LEAST_DEFECT and (family == "thought" or not (listed or passage.is_dated))
    has_words = any(word.text[0].isalpha() and not word.text.startswith("http") for word in passage.words)
    least = (
        _LEAST_FOR_A_BARE_DECISION if family == "decision" and not _names_a_choice(passage) else _LEAST.get(family, 0)
    )
    names_one = family == "move_all" and not re.search(_MANY, passage.text[:400])
    is_kept = family == "thought" or may_be_defect or names_one or not has_words or chances[family] < least
    if is_kept and "thought" in chances:
        in_doubt = has_words and (may_be_defect or chances["task"] >= _MAY_BE_WORK)
        return Verdict(RecordType.THOUGHT, chances["thought"], in_doubt, intent=Intent.THOUGHT)
    intent = Intent.MEMORY if family == "memory" else Intent(best.label)
    return Verdict(_TYPES.get(best.label, RecordType.THOUGHT), chances[family], intent=intent)


def _names_a_choice(passage: Passage) -> bool:
    said = passage.words[:40]
    goes_with = any(
        a.text in ("go", "going", "went", "stick", "sticking") and b.text == "with" for a, b in pairwise(said)
    )
    return goes_with or any("verb-choose" in word.entry.classes for word in said)


def _is_a_short_order(passage: Passage) -> bool:
    """A line that opens with a verb and asserts nothing is a to-do, however odd its other words."""
    said = passage.content
    if not 1 < len(said) <= 8 or said[0].tag not in TASK_VERBS or said[0].entry.ending or not passage.text.isascii():
        return False
    return not any(word.tag in _REMARKING or word.text in ("?", ",", "over") for word in passage.words)


def _about_work(best: Option, options: Sequence[Option]) -> Verdict:
    close = [
        one.target for one in options if one.target and one.label == best.label and one.chance >= best.chance * _RIVAL
    ]
    # Done or cancelled, the same work is closed.
    alike = _CLOSING if best.label in _CLOSING else (best.label,)
    chance = sum(one.chance for one in options if one.target == best.target and one.label in alike)
    is_sure = len(close) == 1 and (chance >= _SURE or best.label not in (*_CLOSING, "move"))
    kind = _TYPES.get(best.label, RecordType.THOUGHT)
    return Verdict(
        kind, best.chance, intent=Intent(best.label), target=best.target, rivals=() if is_sure else tuple(close)
    )


def _corrected(verdict: Verdict, passage: Passage, context: Context) -> Verdict:
    """A correction applies only where the reader would repeat the mistake. The latest wins a tie."""
    least = SIMILAR_WHEN_IN_DOUBT if verdict.in_doubt else SIMILAR
    text = passage.text[:400]
    alike = [
        (likeness(text, correction.text[:400]), position, correction.meant)
        for position, correction in enumerate(context.corrections)
        if correction.read_as == verdict.type and not verdict.target
    ]
    if alike and max(alike)[0] >= least:
        return as_stated(max(alike)[2], passage, context)._replace(taught=True)
    return verdict
