"""A statement as the part that filing takes."""

import re

from aldus_cli.model.records import MemoryKind, RecordType
from aldus_cli.text.reader import details, forms, wording
from aldus_cli.text.reader.attributes import with_attributes
from aldus_cli.text.reader.dating import dating
from aldus_cli.text.reader.grouping import Statement
from aldus_cli.text.reader.judging import is_plainly_stated
from aldus_cli.text.reader.updates import find_update
from aldus_cli.text.reading import Context, Part

_PRIORITIES = {"h": 4, "m": 3, "l": 2}


def part_of(statement: Statement, context: Context, *, overruled: bool = False, heading: str = "") -> Part:
    passage, verdict = statement.passage, statement.verdict
    text = passage.text if context.literal else wording.plain(passage).rstrip(";；")
    part = Part(verdict.type, text or passage.text, (passage.start, passage.end), taught=verdict.taught)
    part = _typed(part, statement, context)
    if not context.literal:
        part = _marked(part._replace(text=heading + part.text), statement, context)
    if not (overruled or statement.prefix or context.literal):
        part = part._replace(update=find_update(passage, context))
    return part


def _typed(part: Part, statement: Statement, context: Context) -> Part:
    passage, verdict = statement.passage, statement.verdict
    if part.type == RecordType.MEMORY:
        if not statement.prefix and forms.absent(passage) == "user":
            # It holds for those days only, so it waits.
            away = not any(word.text in ("wfh", "home", "remotely") for word in passage.words)
            return part._replace(memory_kind=MemoryKind.CONSTRAINT, confidence=0.79, stated=False, away=away)
        stated = is_plainly_stated(passage, verdict.chance)
        # What is plainly stated scores above the memory gate, and a guess below it.
        confidence = round(0.8 + 0.18 * verdict.chance if stated else 0.72 + 0.07 * verdict.chance, 2)
        return part._replace(memory_kind=details.memory_kind(passage), confidence=confidence, stated=stated)
    if part.type == RecordType.THOUGHT:
        part = part._replace(may_be_news=not (statement.prefix or verdict.taught) and details.tells_of_change(passage))
        return part._replace(thought_kind=details.thought_kind(part.text, statement.prefix), in_doubt=verdict.in_doubt)
    if context.literal:
        return part
    if part.type == RecordType.DECISION:
        text, reason = details.choice_and_reason(part.text)
        return part._replace(text=text or part.text, reason=reason)
    timing, cut = dating(passage, statement.shared_times, context.now)
    title = statement.shared_verb + wording.title(passage, cut)
    ranked = next((_PRIORITIES[mark.name[0].lower()] for mark in passage.marks if mark.sign == "!"), None)
    part = part._replace(text=title, timing=timing, importance=ranked or details.importance(part.text))
    if person := forms.awaited(passage):
        title = re.sub(r"(?i)(?:[,;]| -) (?:chase|nudge|follow up|check|ping)(?: (?:him|her|them|up))*$", "", title)
        part = part._replace(text=title, waiting_on=person)
    own = [mark for mark in passage.marks if mark.is_attribute]
    if attributes := own or [m for m in statement.shared_marks if m.is_attribute and m.start >= passage.end]:
        return with_attributes(part, attributes, context)
    return part


def _marked(part: Part, statement: Statement, context: Context) -> Part:
    marks = [mark for mark in statement.passage.marks if not mark.is_attribute] or statement.shared_marks
    named = next((mark.name for mark in marks if mark.sign == "+"), None)
    project = named or (details.project(part.text, context.projects) if context.projects else None)
    return part._replace(project=project, tags=tuple(sorted({mark.name.lower() for mark in marks if mark.sign == "#"})))
