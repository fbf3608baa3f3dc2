"""One record in full, and changesets, as lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING

from aldus_cli.commands.layout import table, wrapped
from aldus_cli.commands.output import Cell, Line, Styled
from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.text import excerpt
from aldus_cli.core.language.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.core.records.history import Changeset, FieldChange
    from aldus_cli.core.records.service import Details

_LABEL_WIDTH = 15


def detail_lines(details: Details, say: Voice) -> Iterator[Line]:
    record = details.record
    yield Styled(f"{record.type.capitalize()} {record.id}", "cyan")
    yield from (Styled(line, "bold") for line in wrapped(record.text))
    yield ""
    facts = [
        *_facts(record, say).items(),
        ("Project", record.project),
        ("Tags", " ".join(f"#{tag}" for tag in record.tags)),
        ("Private", record.private and "yes"),
        *((link.relation.replace("_", " ").capitalize(), f"{link.id} {excerpt(link.text)}") for link in details.links),
        ("You wrote", details.input),
    ]
    for label, value in facts:
        yield from wrapped(str(value), " " * _LABEL_WIDTH, f"{label:<{_LABEL_WIDTH}}") if value else ()
    if isinstance(record, r.Memory) or len(details.sources) > 1:
        yield from ("", Styled("Evidence", "bold"))
        rows: list[list[Cell]] = [
            ["", Styled(say.when(s.at), "dim"), f"“{s.quote}”", Styled(f"input {s.input_id}", "dim")]
            for s in details.sources
        ]
        yield from table(rows, main=2, whole=True)
    if details.uses:
        yield from ("", Styled("Used", "bold"))
        yield from table(
            [["", Styled(say.day(u.day), "dim"), f"{u.purpose} {u.record or ''}"] for u in details.uses[:10]], main=2
        )
    if details.notes:
        yield from ("", Styled("Notes", "bold"))
    for note in details.notes:
        yield Styled(f"  {say.when(note.at)}", "dim")
        yield from wrapped(note.text, "    ")
    yield from ("", Styled("History", "bold"), *changeset_table(details.history, say))


def changeset_table(changesets: Sequence[Changeset], say: Voice) -> list[Line]:
    rows: list[list[Cell]] = [
        [Styled(str(c.id), "cyan"), Styled(say.when(c.at), "dim"), c.summary, Styled(_effects(c, say), "dim")]
        for c in changesets
    ]
    return table(rows, main=2, whole=True)


def _effects(changeset: Changeset, say: Voice) -> str:
    # The verb already says what became of the state.
    changes = [change for change in changeset.changes if change.field not in ("state", "archived", "answer")]
    effects = list(dict.fromkeys(_effect(change, say) for change in changes))
    shown = effects if len(effects) <= 6 else [*effects[:5], f"{len(effects) - 5} more"]
    return "; ".join(filter(None, ["undone" if changeset.undone else "", changeset.reason, *shown]))


def _effect(change: FieldChange, say: Voice) -> str:
    def spelled(value: object) -> str:
        return say.when(value) if isinstance(value, date) else excerpt(str(value), 40)

    name = change.field.replace("_", " ")
    if change.new is None:
        return f"{name} {spelled(change.old)} removed"
    return f"{name} {'' if change.old is None else f'{spelled(change.old)} → '}{spelled(change.new)}"


def _facts(record: r.Record, say: Voice) -> dict[str, object]:
    match record:
        case r.Commitment():
            return _commitment_facts(record, say)
        case r.Thought():
            return {"Kind": record.kind, "State": record.state}
        case r.Decision():
            return {"State": record.state, "Why": record.reason, "Decided": say.when(record.decided_at)}
        case r.Memory():
            standing = {"Kind": record.kind, "State": record.state, "Because": record.retired, "Why": record.why}
            return standing | {
                "Conflicts with": record.conflicts_with,
                "Pinned": record.pinned and "yes",
                "Value": record.value,
            }
        case r.Question():
            return {"About": record.about, "Options": " / ".join(record.options), "Answer": record.answer}
    return {}


def _commitment_facts(commitment: r.Commitment, say: Voice) -> dict[str, object]:
    return {
        "Status": commitment.status,
        "Deadline": commitment.deadline and say.when(commitment.deadline),
        "Window": say.window(commitment.window_start, commitment.window_end),
        "Slot": say.window(commitment.slot_start, commitment.slot_end),
        "Repeats": commitment.repeat,
        "Missed": commitment.misses and f"{commitment.misses} earlier occurrences",
        "Slips": commitment.slips,
        "Snoozed until": commitment.snoozed_until and say.day(commitment.snoozed_until),
        "Waits on": commitment.follow_up and f"{commitment.waiting_on}; follow up {say.day(commitment.follow_up)}",
        "Takes": commitment.minutes and say.minutes(commitment.minutes),
        "Importance": f"{commitment.importance} of 5",
        "Started": commitment.started_at and say.when(commitment.started_at),
        "Worked": commitment.worked_minutes and say.minutes(commitment.worked_minutes),
        "Closed": commitment.closed_at and say.when(commitment.closed_at),
    }
