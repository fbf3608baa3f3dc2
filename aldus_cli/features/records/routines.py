"""Work that the user keeps doing, proposed as a habit. It waits, and cites each time."""

from datetime import timedelta

from aldus_cli.features.records import beliefs, store
from aldus_cli.model.records import Commitment, Memory, MemoryKind, MemoryState, Status
from aldus_cli.model.text import excerpt
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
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
    sources = m.Evidence.select().where(m.Evidence.record.in_([one.uuid for one in times]), m.Evidence.role == "source")
    for row in changes.vault.rows(sources):
        changes.insert(
            m.Evidence, record=habit.uuid, role="repeat", **{n: row[n] for n in ("input", "quote", "position")}
        )
    done = f"You have done “{excerpt(completed.title)}” {len(times)} times."
    ws.prompts.notice(f"{done} A habit? aldus memory confirm {habit.id}")


def _times_done(ws: Workspace, completed: Commitment) -> list[Commitment]:
    recent = m.Commitment.select(m.Commitment.id).where(m.Commitment.closed_at >= codec.stored(ws.now() - WITHIN))
    alike = m.Record.id.in_(recent) & m.Commitment.repeat.is_null() & m.Record.text.contains(probe(completed.title))
    closed = store.load(ws, Commitment, alike)
    return [c for c in closed if c.status == Status.COMPLETED and c.input_id and is_rewording(c.title, completed.title)]


def _habit(ws: Workspace, title: str) -> Memory:
    return Memory(
        text=_LEAD[ws.settings.language] + title,
        kind=MemoryKind.HABIT,
        state=MemoryState.CANDIDATE,
        confidence=0.75,
        importance=beliefs.importance_of(MemoryKind.HABIT),
        basis=beliefs.FROM_BEHAVIOUR,
    )


def _was_proposed(ws: Workspace, completed: Commitment) -> bool:
    """In any state, deleted included, so that inference never brings one back."""
    query = m.Record.select(m.Record.text).join(m.Memory, on=m.Memory.id == m.Record.id)
    texts = [row["text"] for row in ws.vault.rows(query.where(m.Memory.kind == MemoryKind.HABIT.value))]
    return any(
        is_rewording(text.removeprefix(lead), completed.title)
        for text in texts
        for lead in _LEAD.values()
        if text.startswith(lead)
    )
