"""The record that a part stands for, before it has an id."""

from dataclasses import replace
from datetime import date

from aldus_cli.features.capture.inputs import Input
from aldus_cli.features.records import store
from aldus_cli.features.records.deferring import FOLLOW_UP_AFTER
from aldus_cli.model import records as r
from aldus_cli.model.series import DATES, Series
from aldus_cli.model.times import day_of
from aldus_cli.model.value import FROM_A_DECISION, INFERRED, LEAST_CONFIDENCE, STATED, importance_of
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import repeats
from aldus_cli.text.reading import Part


def record_of(ws: Workspace, part: Part, source: Input) -> r.Record:
    return replace(
        _typed(ws, part, source),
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


def _typed(ws: Workspace, part: Part, source: Input) -> r.Record:
    if part.type == r.RecordType.COMMITMENT:
        return store.with_status(_commitment(ws, part), ws, ws.now())
    if part.type == r.RecordType.DECISION:
        return r.Decision(text=part.text, reason=part.reason, decided_at=source.at)
    if part.type == r.RecordType.MEMORY and part.confidence >= LEAST_CONFIDENCE:
        return _memory(part, source)
    return r.Thought(text=part.text, kind=part.thought_kind)


def _commitment(ws: Workspace, part: Part) -> r.Commitment:
    commitment = r.Commitment(text=part.text, importance=part.importance, snoozed_until=part.snoozed_until)
    if part.waiting_on:
        commitment = replace(commitment, waiting_on=part.waiting_on, follow_up=_follow_up(ws, part))
    if (timing := part.timing) is None:
        return commitment
    return replace(
        commitment,
        **{name: getattr(timing, name) for name in ("deadline", "window_start", "window_end", "minutes")},
        rule=timing.repeat,
        series=Series.of({name: getattr(timing, name) for name in DATES}, ws.zone, ws.now().date())
        if timing.repeat
        else None,
        repeat=repeats.describe(timing.repeat, ws.settings.language) if timing.repeat else None,
    )


def _follow_up(ws: Workspace, part: Part) -> date:
    named = part.timing and (part.timing.window_start or part.timing.deadline)
    return day_of(named) if named else ws.now().date() + FOLLOW_UP_AFTER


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
