"""A part as the record that it would become, before anything is stored.

A text that names no project gets that of a person in it, by an active memory, or else that of the working folder.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from aldus_cli.features.commitments import kinds
from aldus_cli.features.commitments.kinds import FOLLOW_UP_AFTER
from aldus_cli.model import records as r
from aldus_cli.model import repeat_words
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.memory_value import FROM_A_DECISION, INFERRED, LEAST_CONFIDENCE, STATED, importance_of
from aldus_cli.model.records import Memory, MemoryKind, MemoryState, Project, RecordType
from aldus_cli.model.recurrence import DATES, Series
from aldus_cli.model.times import MONTHS, WEEKDAYS, day_of
from aldus_cli.store import records
from aldus_cli.store.criteria import Holding
from aldus_cli.store.inputs import Input
from aldus_cli.store.projects import current_project
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import lexicon
from aldus_cli.text.reader import parts
from aldus_cli.text.reading import Part, is_personal

_ABOUT_PEOPLE = (MemoryKind.RELATIONSHIP, MemoryKind.KNOWLEDGE, MemoryKind.PROJECT_CONTEXT, MemoryKind.IDENTITY)
_MOST_LOOKUPS = 20
_NAME = r"\b[A-Z][a-z]{2,}\b|[小老][\u4e00-\u9fff]|[\u4e00-\u9fff](?:总|经理|老师|律师|工)"
_NOT_NAMES = frozenset(WEEKDAYS + MONTHS)


def _possible_names(text: str) -> set[str]:
    words = set(re.findall("[a-z]{3,}", text)) - _NOT_NAMES
    titled = () if text.isascii() else re.findall(f"(?=({_NAME}))", text)
    return {*titled, *(word for word in words if not lexicon.english(word).classes)}


class ProjectFinder:
    def __init__(self, ws: Workspace, projects: Sequence[Project]) -> None:
        self._ws, self._projects = ws, projects
        self._reasons: dict[tuple[int, int], Memory] = {}
        self._people = cache(self._people_beside)

    def project_of(self, part: Part) -> str | None:
        if not self._projects:
            return None
        if part.type == RecordType.MEMORY:
            return None if is_personal(part) else current_project(self._ws)
        text = part.text[:600].lower()
        # A long document is better served by one look at every memory.
        words = _possible_names(text) if self._people.cache_info().currsize < _MOST_LOOKUPS else {""}
        people = [person for word in words for person in self._people(word)]
        found = {project: memory for name, project, memory in people if re.search(rf"(?<![a-z]){name}(?![a-z])", text)}
        if len(found) != 1:
            return current_project(self._ws)
        [(project, self._reasons[part.span])] = found.items()
        return project

    def reason_for(self, part: Part) -> Memory | None:
        return self._reasons.get(part.span)

    def _people_beside(self, word: str) -> list[tuple[str, str, Memory]]:
        """Each name, in lower case, that an active memory with this word in it puts with a project."""
        own = {
            word
            for project in self._projects
            for name in (project.name, *project.aliases)
            for word in name.lower().split()
        }
        current = {project.name for project in self._projects if not project.archived}
        people: list[tuple[str, str, Memory]] = []
        found = records.memories_holding(self._ws, Holding([word]), state=MemoryState.ACTIVE, kind=_ABOUT_PEOPLE)
        for memory in self._ws.audience().among(found):
            if (project := parts._project_of(memory.text, self._projects) or memory.project) in current:
                names = {name.lower() for name in re.findall(_NAME, memory.text[:600])} - own - _NOT_NAMES
                people += [(name, project or "", memory) for name in names if not lexicon.english(name).classes]
        return people


def record_of(ws: Workspace, part: Part, source: Input) -> r.Record:
    return replace(
        _of_its_type(ws, part, source),
        project=part.project,
        tags=part.tags,
        input_id=source.number,
        private=source.private,
        created_at=source.at,
    )


def memory_of(decision: r.Decision, quote: str) -> r.Memory:
    """What a decision proposes to remember. It always waits for the user."""
    shared = {name: getattr(decision, name) for name in ("project", "tags", "input_id", "private", "created_at")}
    says_why = decision.reason is None or decision.reason in decision.text
    return r.Memory(
        **shared,
        text=decision.text if says_why else f"{decision.text} ({decision.reason})",
        kind=r.MemoryKind.DECISION,
        state=r.MemoryState.CANDIDATE,
        evidence=quote,
        confidence=0.75,
        importance=importance_of(r.MemoryKind.DECISION),
        basis=FROM_A_DECISION,
    )


def _of_its_type(ws: Workspace, part: Part, source: Input) -> r.Record:
    if part.type == r.RecordType.COMMITMENT:
        return records.with_status(as_stated(ws, part, source, or_else_a_task=True), ws, ws.now())
    if part.type == r.RecordType.DECISION:
        return r.Decision(text=part.text, reason=part.reason, decided_at=source.at)
    if part.type == r.RecordType.MEMORY and part.confidence >= LEAST_CONFIDENCE:
        return _memory(part, source)
    return r.Thought(text=part.text, kind=part.thought_kind)


def as_stated(ws: Workspace, part: Part, source: Input, *, or_else_a_task: bool = False) -> r.Commitment:
    """Of the kind that the user named. A sealed capture may lack the time for that, and must still be filed."""
    draft = _commitment(ws, part)
    if source.stated_kind == r.CommitmentKind.WAIT and not draft.waiting_on:
        draft = replace(draft, waiting_on=_first_name(part.text))
    try:
        return kinds.made(ws, draft, source.stated_kind) if source.stated_kind else _as_read(ws, draft, part)
    except InvalidInput:
        if not or_else_a_task:
            raise
        return draft


def _as_read(ws: Workspace, draft: r.Commitment, part: Part) -> r.Commitment:
    """Without the time that its kind needs, it is a task."""
    if part.kind == r.CommitmentKind.TASK:
        return draft
    try:
        made = kinds.made(ws, draft, part.kind)
    except InvalidInput:
        return draft
    return (
        replace(made, travel=part.travel, travel_back=part.travel_back, zone=part.zone)
        if made.kind in r.OCCASIONS
        else made
    )


def _first_name(text: str) -> str | None:
    """A word that opens the text has a capital anyway, so it counts only if it is no common word."""
    for found in re.finditer(_NAME, text[:600]):
        name = found[0].lower()
        is_subject = re.match(r" (?:will|owes|is|has|to|should|said|promised)\b|['’]", text[found.end() :])
        if name not in _NOT_NAMES and (found.start() or is_subject or not lexicon.english(name).classes):
            return found[0]
    return None


def _commitment(ws: Workspace, part: Part) -> r.Commitment:
    commitment = r.Commitment(
        text=part.text, importance=part.importance, snoozed_until=part.snoozed_until, alarms=part.alarms
    )
    if part.waiting_on:
        follow_up = _follow_up(ws, part)
        commitment = replace(commitment, kind=r.CommitmentKind.WAIT, waiting_on=part.waiting_on, follow_up=follow_up)
    if (timing := part.timing) is None:
        return commitment
    return replace(
        commitment,
        **{name: getattr(timing, name) for name in ("deadline", "window_start", "window_end", "minutes")},
        offset=timing.offset,
        anchor=timing.anchor and timing.anchor.id,
        rule=timing.repeat,
        series=Series.of({name: getattr(timing, name) for name in DATES}, ws.zone, ws.now().date())
        if timing.repeat
        else None,
        repeat=repeat_words.beside_date(timing.repeat, ws.settings.language) if timing.repeat else None,
    )


def _follow_up(ws: Workspace, part: Part) -> date:
    named = part.timing and (part.timing.window_start or part.timing.deadline)
    return part.follow_up or (day_of(named) if named else ws.now().date() + FOLLOW_UP_AFTER)


def _memory(part: Part, source: Input) -> r.Memory:
    """It waits until filing has put it through the gate."""
    return r.Memory(
        text=part.text,
        kind=part.memory_kind,
        state=r.MemoryState.CANDIDATE,
        evidence=source.text[slice(*part.span)],
        confidence=part.confidence,
        importance=importance_of(part.memory_kind),
        basis=STATED if part.stated and source.actor == r.Actor.USER else INFERRED,
    )
