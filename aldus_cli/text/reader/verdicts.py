"""What each statement is meant to do: the model's view, held to thresholds and overruled by the user's corrections."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from aldus_cli.model.records import RecordType
from aldus_cli.text.reader import division
from aldus_cli.text.reader.classifier import LABELS, MEMORIES, TARGETED, WORK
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
_FAMILIES = {**dict.fromkeys(WORK, "task"), **dict.fromkeys(MEMORIES, "memory"), "defect": "thought"}
_INTENTS = {RecordType.COMMITMENT: Intent.TASK}

# A wrong record costs the user more than a wrong thought, so each must be likelier than this.
_LEAST = {"task": 0.3, "decision": 0.4, "memory": 0.4, "move_all": 0.5}
_LEAST_DEFECT = 0.25
# Earlier work is changed unasked only if the change is this likely, and no other work is nearly as likely to be meant.
_SURE, _RIVAL = 0.5, 0.4
_ACTIVE = 0.7
# Bullets are mostly put before things to do.
_LISTED = {"task": 1.4}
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
    return [
        (passage, _corrected(_verdict(passage, options, listed=listed), passage, context))
        for passage, options in chosen
    ]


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
    return chance >= (_ACTIVE if len(passage.content) <= 24 else 0.92)


def _intent_of(kind: RecordType) -> Intent:
    return _INTENTS.get(kind) or Intent(kind.value)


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
    defect = sum(option.chance for option in options if option.label == "defect")
    in_doubt = defect >= _LEAST_DEFECT and not (family != "thought" and (listed or passage.is_dated))
    has_words = any(word.text[0].isalpha() and not word.text.startswith("http") for word in passage.words)
    if "thought" in chances and (
        family == "thought" or in_doubt or not has_words or chances[family] < _LEAST.get(family, 0)
    ):
        return Verdict(RecordType.THOUGHT, chances["thought"], in_doubt and has_words, intent=Intent.THOUGHT)
    intent = Intent.MEMORY if family == "memory" else Intent(best.label)
    return Verdict(_TYPES.get(best.label, RecordType.THOUGHT), chances[family], intent=intent)


def _about_work(best: Option, options: Sequence[Option]) -> Verdict:
    close = [
        one.target for one in options if one.target and one.label == best.label and one.chance >= best.chance * _RIVAL
    ]
    is_sure = len(close) == 1 and (best.chance >= _SURE or best.label not in ("done", "cancel", "move"))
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
