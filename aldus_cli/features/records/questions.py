"""Which questions still wait. One is moot once its record is gone, closed, refiled or given a later time."""

from aldus_cli.features.records import lapses
from aldus_cli.model import records as r
from aldus_cli.model.times import day_of, first_instant
from aldus_cli.store import records
from aldus_cli.store.changes import Changes
from aldus_cli.store.timers import TIMER
from aldus_cli.store.workspace import Workspace

# Commitments from a file. It is about no one record.
BATCH = "batch"
# From the mirror: about a note's wording that is kept beside the vault's, and about a record whose note has gone.
BOTH_CHANGED, NOTE_REMOVED = "both_changed", "note_removed"
# From the mirror too: about a file that may be incomplete. If that is a new note, it is about no record.
NOTE_CUT = "note_cut"
_END_SHOWN = 60


def ask(changes: Changes, kind: str, text: str, options: dict[str, str], about: r.Record | None) -> r.Question:
    """`options` gives each value its label."""
    number, private = (about.id, about.private) if about else (None, False)
    labels = tuple(options.values())
    asked = r.Question(kind=kind, text=text, values=tuple(options), options=labels, about=number, private=private)
    return records.add(changes, asked, source=None, project=None)


def quoted_end(text: str) -> str:
    """How a question shows where a note stops."""
    words = " ".join(text.split())
    return f"“{words}”" if len(words) <= _END_SHOWN else f"“…{words[-_END_SHOWN:]}”"


def waiting(ws: Workspace) -> list[r.Question]:
    """With those that time has raised, which may have no id yet."""
    stored = [question for question, record in records.unanswered(ws) if applies(ws, question, record)]
    return stored + lapses.raised(ws)


def applies(ws: Workspace, question: r.Question, record: r.Record | None) -> bool:
    if question.kind in (BATCH, NOTE_CUT):
        return True
    if question.kind in (BOTH_CHANGED, NOTE_REMOVED):
        is_confirmed = isinstance(record, r.Memory) and record.state == r.MemoryState.ACTIVE
        return record is not None and record.is_open and not is_confirmed
    if question.kind in ("type", "which"):
        return isinstance(record, r.Thought) and record.is_open
    if question.kind == TIMER:
        from aldus_cli.store import time_entries

        return isinstance(record, r.Commitment) and time_entries.asked_about(ws, question, record) is not None
    if not isinstance(record, r.Commitment) or not record.is_open:
        return False
    if question.kind == "time":
        return not (record.deadline or record.window_start)
    if question.kind == "missed":
        start, asked = record.fixed_at, question.created_at
        return (
            start is not None
            and record.kind == r.CommitmentKind.TASK
            and asked is not None
            and first_instant(start, ws.zone) <= asked
            and not record.snoozed_until
        )
    set_for = None if record.carried_from else record.window_start
    is_later = record.snoozed_until or (set_for and day_of(set_for) > ws.now().date())
    return not (question.kind == "slip" and is_later)
