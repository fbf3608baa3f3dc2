"""A statement as the part that filing takes."""

from dataclasses import replace
from datetime import datetime

from aldus_cli.core.domain.records import RecordType
from aldus_cli.core.domain.times import Role, TimeMention
from aldus_cli.core.language.reader import details, wording
from aldus_cli.core.language.reader.grouping import Statement
from aldus_cli.core.language.reader.judging import is_plainly_stated
from aldus_cli.core.language.reader.updates import find_update
from aldus_cli.core.language.reading import Context, Part
from aldus_cli.core.language.times import timing_of


def part_of(statement: Statement, context: Context, *, overruled: bool = False, heading: str = "") -> Part:
    passage, verdict = statement.passage, statement.verdict
    text = passage.text if context.literal else wording.plain(passage).rstrip(";；")
    part = Part(verdict.type, text or passage.text, (passage.start, passage.end), taught=verdict.taught)
    part = _typed(part, statement, context)
    if not context.literal:
        part = _marked(replace(part, text=heading + part.text), statement, context)
    if not (overruled or statement.prefix or context.literal):
        part = replace(part, update=find_update(passage, context))
    return part


def _typed(part: Part, statement: Statement, context: Context) -> Part:
    passage, verdict = statement.passage, statement.verdict
    if part.type == RecordType.MEMORY:
        stated = is_plainly_stated(passage, verdict.chance)
        # What is plainly stated scores above the memory gate, and a guess below it.
        confidence = round(0.8 + 0.18 * verdict.chance if stated else 0.72 + 0.07 * verdict.chance, 2)
        return replace(part, memory_kind=details.memory_kind(passage), confidence=confidence, stated=stated)
    if part.type == RecordType.THOUGHT:
        return replace(part, thought_kind=details.thought_kind(part.text, statement.prefix), in_doubt=verdict.in_doubt)
    if context.literal:
        return part
    if part.type == RecordType.DECISION:
        text, reason = details.choice_and_reason(part.text)
        return replace(part, text=text or part.text, reason=reason)
    times = _times(statement)
    timing = timing_of(times, context.now) if times else None
    if timing and isinstance(timing.window_start, datetime) and any(time.open_ended for time in times):
        # With no end, "after 3pm" would be stored as the fixed time 3pm.
        timing = replace(timing, window_end=timing.window_end or timing.window_start.date())
    return replace(part, text=wording.title(passage), timing=timing, importance=details.importance(part.text))


def _times(statement: Statement) -> list[TimeMention]:
    own = list(statement.passage.times)
    if not statement.passage.is_dated:
        return [*statement.shared_times, *own]
    # "Tomorrow dentist at 3 and gym at 6": a lone clock time takes the shared day.
    return [*map(_its_day, statement.shared_times), *own] if all(time.clock for time in own) else own


def _its_day(time: TimeMention) -> TimeMention:
    if isinstance(time.start, datetime) and not time.repeat:
        return replace(time, role=Role.WINDOW, start=time.start.date(), end=None)
    return time


def _marked(part: Part, statement: Statement, context: Context) -> Part:
    marks = statement.passage.marks or statement.shared_marks
    named = next((mark.name for mark in marks if mark.sign == "+"), None)
    project = named or (details.project(part.text, context.projects) if context.projects else None)
    return replace(part, project=project, tags=tuple(sorted({mark.name.lower() for mark in marks if mark.sign == "#"})))
