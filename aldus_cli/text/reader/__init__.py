"""The offline reader: a text in English or Chinese becomes a reading. docs/architecture.md has the steps.

A text in another language is left whole.
"""

import re

from aldus_cli.model.records import RecordType
from aldus_cli.model.text import is_blank
from aldus_cli.text import lexicon
from aldus_cli.text.reader.layout import Block, blocks, is_list
from aldus_cli.text.reader.marks import find_prefix
from aldus_cli.text.reader.parts import add_parts, as_a_list, is_list_heading, part_of, with_their_ties
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.statements import Statement, stated_as, statements
from aldus_cli.text.reader.verdicts import as_stated, judge, own_view
from aldus_cli.text.reading import Act, Context, Intent, Open, Part, Reading, whole
from aldus_cli.text.words import is_han

# Small words of other languages in the Latin script, leaving out any that English shares.
_SMALL_WORDS = frozenset(
    """der das und ist nicht ich ein eine einen dem den zu zum zur für mit auf bis beim wir sie muss noch morgen heute
    le la les des du et est pas je une pour avec dans sur au aux ce que qui nous vous il faut demain avant chez mes
    el los las del y es por para con una mi al hay tengo mañana antes muy pero en de
    lo gli della di che non sono una alla domani devo entro nel più
    os da dos uma não com ao amanhã até preciso você em
    het een van niet ik voor naar moet zijn op
    och att är inte jag på för og ikke jeg av
    się nie na jest że dla jutro ve bir için bu yarın dan yang untuk saya tidak của và là tôi không""".split()
)
_SAMPLE = 2000

# Filing holds the vault's write lock, and a text with more parts than this is a document, not a list of work.
MOST_PARTS = 1000


def is_foreign(text: str) -> bool:
    sample = text[:_SAMPLE].lower()
    letters = [character for character in sample if character.isalpha()]
    other_script = sum(character > "\u024f" and not is_han(character) for character in letters)
    if other_script and (other_script * 2 > len(letters) or len(re.findall("[\u3040-\u30ff]", sample)) > 1):
        return True
    found = re.findall(r"[^\W\d_]+", sample)
    signs = sum(word in _SMALL_WORDS for word in found)
    if not signs or any(map(is_han, letters)):
        return False
    english = sum(bool(lexicon.english(word).classes) for word in found if word not in _SMALL_WORDS and len(word) > 2)
    opens_in_english = lexicon.english(found[0]).is_verb
    return signs > english and not opens_in_english and (signs > 1 or not sample.isascii() or len(found) > 3)


def read(text: str, context: Context) -> Reading:
    prefix = None if context.literal else find_prefix(text)
    if prefix and (is_blank(text[prefix.end :]) or context.stated_type not in (None, prefix.type)):
        prefix = None
    stated = context.stated_type or (prefix.type if prefix else None)
    found = blocks(text, prefix.end if prefix else 0)
    if prefix and not context.stated_type and any(find_prefix(text, block.start) for block in found[1:]):
        stated, prefix, found = None, None, blocks(text)
    if not found or len(found) > MOST_PARTS:
        return Reading((whole(text, stated or RecordType.THOUGHT),), too_many_parts=bool(found))
    if context.literal or is_foreign(text[found[0].start :]):
        return _kept_whole(text, prefix.end if prefix else 0, stated, context)
    if stated and not _is_list_of(stated, found):
        found = [
            found[0] if len(found) == 1 and not found[0].heading else _everything(text, prefix.end if prefix else 0)
        ]
    reading = _reading(text, found, context, stated, prefix.word if prefix else "")
    if len(reading.parts) > MOST_PARTS:
        return Reading((whole(text, stated or RecordType.THOUGHT),), reading.times, too_many_parts=True)
    return reading


def read_as_one(text: str, context: Context, intent: Intent | None = None) -> Part:
    """All of the text as one part of the context's stated type."""
    block = _everything(text, 0)
    passage = Passage.of(text, block.start, block.end, context, dated=not is_foreign(text))
    verdict = as_stated(context.stated_type or RecordType.THOUGHT, passage, context)
    return part_of(Statement(passage, verdict._replace(intent=intent or verdict.intent)), context, overruled=True)


def read_as_act(text: str, work: Open, intent: Intent | None, context: Context) -> Act:
    """All of the text as news of that work. With no intent, the text must show its own."""
    from aldus_cli.text.reader.acts import act_on

    intent = intent or next((act.intent for act in read(text, context).acts), Intent.THOUGHT)
    return act_on(work, intent, Passage.of(text, 0, len(text), context), context)


def own_type(text: str, context: Context) -> RecordType:
    """What the text would be filed as, had the user corrected nothing."""
    return own_view(Passage.of(text, 0, len(text), context), context).type


def _is_list_of(kind: RecordType, found: list[Block]) -> bool:
    """Short lines with no bullets are a list of things to do, but the lines of one note."""
    return is_list(found) or (
        kind == RecordType.COMMITMENT and all(b.end - b.start < 55 for b in found) and len(found) > 1
    )


def _everything(text: str, start: int) -> Block:
    return Block(len(text) - len(text[start:].lstrip()), len(text.rstrip()))


def _kept_whole(text: str, start: int, stated: RecordType | None, context: Context) -> Reading:
    """Marks still count in another language, but none of its words is taken for a time."""
    block = _everything(text, start)
    passage = Passage.of(text, block.start, block.end, context, dated=False)
    is_judged = context.literal and not stated
    verdict = (
        judge(passage, context)
        if is_judged
        else as_stated(stated or RecordType.THOUGHT, passage, context._replace(literal=True))
    )
    return Reading((part_of(Statement(passage, verdict), context, overruled=True),))


def _reading(text: str, found: list[Block], context: Context, stated: RecordType | None, prefix: str) -> Reading:
    headings = {block.heading: Passage.of(text, *block.heading, context) for block in found if block.heading}
    passages = [Passage.of(text, block.start, block.end, context) for block in found]
    parts: list[Part] = []
    acts: list[Act] = []
    questions: list[str] = []
    for block, passage in zip(found, passages, strict=True):
        heading = headings[block.heading] if block.heading else None
        questions += _add(parts, acts, block, passage, heading, context, stated, prefix)
    times = [time for passage in (*headings.values(), *passages) for time in passage.times]
    times += [mark.time for passage in passages for mark in passage.marks if mark.time]
    times.sort(key=lambda time: time.span)
    return Reading(tuple(parts), tuple(times), acts=tuple(acts), asks=" ".join(questions) or None)


def _add(
    parts: list[Part],
    acts: list[Act],
    block: Block,
    passage: Passage,
    heading: Passage | None,
    context: Context,
    stated: RecordType | None,
    prefix: str,
) -> list[str]:
    """Returns the questions about the user's own work, which are answered and not filed."""
    named = heading and find_prefix(heading.text.lstrip("# ").rstrip(":：") + ":")
    if named and not stated:
        stated, prefix = named.type, named.word
    if block.ticked is not None and not stated:
        stated = RecordType.THOUGHT if block.ticked else RecordType.COMMITMENT
    if heading and not stated and is_list_heading(heading):
        stated = RecordType.COMMITMENT
    listed = block.listed or heading is not None
    said = stated_as(stated, passage, context, prefix) if stated else as_a_list(passage)
    said = said or with_their_ties(passage, statements(passage, context, listed=listed))
    is_news = any(one.verdict.target or one.verdict.intent == Intent.MOVE_ALL for one in said)
    if is_news:
        from aldus_cli.text.reader.acts import acts_of
        from aldus_cli.text.reader.targets import settled

        said = list(settled(said, context))
    questions = [] if listed else [one for one in said if one.verdict.intent == Intent.QUESTION][:1]
    for statement in (one for one in said if one not in questions):
        if is_news and (own := acts_of(statement, context)):
            acts += own
            continue
        if heading:
            statement = statement._replace(
                shared_times=statement.shared_times or heading.times,
                shared_marks=statement.shared_marks or heading.marks,
            )
        add_parts(parts, statement, context, overruled=stated is not None, heading=None if named else heading)
    return [one.passage.text for one in questions]
