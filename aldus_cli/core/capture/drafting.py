"""The record that a part stands for, before it has an id."""

from dataclasses import replace

from aldus_cli.core.capture.inputs import Input
from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.series import DATES, Series
from aldus_cli.core.language import repeats
from aldus_cli.core.language.reading import Part
from aldus_cli.core.records import store
from aldus_cli.core.workspace import Workspace

# A memory is active on capture when its confidence and its importance both reach this.
GATE = 0.8
_IMPORTANCE = {r.MemoryKind.IDENTITY: 0.95, r.MemoryKind.PRINCIPLE: 0.9, r.MemoryKind.CONSTRAINT: 0.9}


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
        importance=GATE,
        why="from a decision",
    )


def _typed(ws: Workspace, part: Part, source: Input) -> r.Record:
    if part.type == r.RecordType.COMMITMENT:
        return store.with_status(_commitment(ws, part), ws, ws.now())
    if part.type == r.RecordType.DECISION:
        return r.Decision(text=part.text, reason=part.reason, decided_at=source.at)
    if part.type == r.RecordType.MEMORY:
        return _memory(part, source)
    return r.Thought(text=part.text, kind=part.thought_kind)


def _commitment(ws: Workspace, part: Part) -> r.Commitment:
    commitment = r.Commitment(text=part.text, importance=part.importance)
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


def _memory(part: Part, source: Input) -> r.Memory:
    importance = _IMPORTANCE.get(part.memory_kind, 0.85)
    active = part.stated and min(part.confidence, importance) >= GATE and source.actor == r.Actor.USER
    return r.Memory(
        text=part.text,
        kind=part.memory_kind,
        state=r.MemoryState.ACTIVE if active else r.MemoryState.CANDIDATE,
        evidence=source.text[slice(*part.span)],
        confidence=part.confidence,
        importance=importance,
        why="you stated it" if active else "inferred",
    )
