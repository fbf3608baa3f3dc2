"""Work that the user keeps doing, proposed as a habit. It waits, and cites each time."""

from datetime import timedelta

from aldus_cli.features.records import store
from aldus_cli.model.records import Commitment, Memory, MemoryKind, MemoryState, Status
from aldus_cli.model.text import excerpt
from aldus_cli.model.value import FROM_BEHAVIOUR, importance_of
from aldus_cli.store import evidence
from aldus_cli.store.changes import Changes
from aldus_cli.store.criteria import Holding, Span
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.similarity import is_rewording, probe

LEAST_DAYS = 3
WITHIN = timedelta(days=90)
_LEAD = {"en": "I regularly do this: ", "zh": "我经常做："}


def propose(ws: Workspace, changes: Changes, completed: Commitment) -> None:
    times = _times_done(ws, completed)
    if len({one.closed_at.date() for one in times if one.closed_at}) < LEAST_DAYS or _was_proposed(ws, completed):
        return
    habit = store.add_beside(changes, _habit(ws, times[0].title), max(times, key=lambda one: one.private))
    evidence.cite_again(changes, habit, times, "source")
    done = f"You have done “{excerpt(completed.title)}” {len(times)} times."
    ws.prompts.notice(f"{done} A habit? aldus memory confirm {habit.id}")


def _times_done(ws: Workspace, completed: Commitment) -> list[Commitment]:
    alike = Holding([probe(completed.title)])
    closed = store.find(ws, Commitment, closed_at=Span(ws.now() - WITHIN), rule=None, text=alike)
    return [c for c in closed if c.status == Status.COMPLETED and c.input_id and is_rewording(c.title, completed.title)]


def _habit(ws: Workspace, title: str) -> Memory:
    return Memory(
        text=_LEAD[ws.settings.language] + title,
        kind=MemoryKind.HABIT,
        state=MemoryState.CANDIDATE,
        confidence=0.75,
        importance=importance_of(MemoryKind.HABIT),
        basis=FROM_BEHAVIOUR,
    )


def _was_proposed(ws: Workspace, completed: Commitment) -> bool:
    """In any state, deleted included, so that inference never brings one back."""
    texts = store.texts_ever(ws.vault, Memory, kind=MemoryKind.HABIT)
    return any(
        is_rewording(text.removeprefix(lead), completed.title)
        for text in texts
        for lead in _LEAD.values()
        if text.startswith(lead)
    )
