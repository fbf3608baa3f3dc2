"""Everything about one thing, as rows. These read the vault, so they run on its thread."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.text import Text

from aldus_cli.model.records import Memory, Record
from aldus_cli.wording import events
from aldus_cli.wording.approvals import asked_by, stakes
from aldus_cli.wording.history import effects
from aldus_cli.wording.records import basis, in_full
from aldus_cli.wording.steps import in_outline
from aldus_tui.drawing.rows import BLANK, Row, fit, heading, line, paragraph, wrap

if TYPE_CHECKING:
    from aldus_cli.app import Aldus
    from aldus_cli.features.gate.actions import Action
    from aldus_cli.features.planner.results import Entry
    from aldus_cli.features.records.history import Changeset
    from aldus_cli.text.voice import Voice

_LABEL = 15
_MOST_LISTED = 30


def describe(aldus: Aldus, row: Row) -> tuple[str, list[Row]]:
    """A title, and the rows under it."""
    say, subject = aldus.voice(), row.subject
    if isinstance(subject, Record):
        return f"{subject.type.capitalize()} {subject.id}", list(_record(aldus, subject.id or 0))
    if row.kind == "action":
        return f"Action {subject.ref}", list(_action_details(subject, say))
    if row.kind == "change":
        return f"Change {subject.id}", list(_change(subject, say))
    return "Event", list(_event(subject, say))


def _action_details(action: Action, say: Voice) -> Iterator[Row]:
    yield from (paragraph(action.summary, "bold"), paragraph(asked_by(action), "muted"), BLANK)
    yield _field("Type", f"{action.type.replace('_', ' ')}, {stakes(action)}")
    yield _field("Status", f"{action.status}, with {action.approvals} of {action.approvals_needed} approvals")
    yield _field("Asked", say.when(action.created_at))
    yield from [_field("Failed", action.error)] if action.error else []
    yield from _section("What would change", [paragraph(change, lead="- ") for change in action.changes])


def _record(aldus: Aldus, number: int) -> Iterator[Row]:
    details, say = aldus.records.show(number, replan=False), aldus.voice()
    record = details.record
    rival = aldus.records.get(record.conflicts_with) if isinstance(record, Memory) and record.conflicts_with else None
    if isinstance(record, Memory) and isinstance(rival, Memory):
        yield Row(lambda width: _side_by_side(rival, record, say, width), height=None)
    else:
        yield paragraph(record.text, "bold")
    evidence = [paragraph(f"“{one.quote}”", lead=(f"{say.when(one.at)}  ", "muted")) for one in details.sources]
    fields = [_field(name, value) for name, value in in_full(details, say)]
    if isinstance(record, Memory):
        yield from _section("Evidence", evidence)
        yield from (BLANK, *fields, *_section("Versions", _versions(aldus, record)))
    else:
        yield from (BLANK, *fields, *_section("Said", evidence if len(evidence) > 1 else []))
    uses = [
        paragraph(f"{use.purpose} {use.record or ''}", lead=(f"{say.day(use.day)}  ", "muted")) for use in details.uses
    ]
    outline = list(in_outline([record, *details.steps], boxes=True))[1:]
    yield from _section("Steps", [paragraph(title, lead=(f"{step.id} ", "id")) for title, step in outline])
    yield from _section("Used", uses)
    yield from _section("Notes", [paragraph(n.text, lead=(f"{say.when(n.at)}  ", "muted")) for n in details.notes])
    history = [
        paragraph("; ".join(filter(None, [one.summary, effects(one, say)])), lead=(f"{say.when(one.at)}  ", "muted"))
        for one in details.history[-_MOST_LISTED:]
    ]
    yield from _section("History", history)


def _versions(aldus: Aldus, memory: Memory) -> list[Row]:
    chain = aldus.memories.history(memory.id or 0)
    rows = [paragraph(f"{one.text} ({one.retired or one.state})", lead=(f"{one.id} ", "id")) for one in chain]
    return rows if len(rows) > 1 else []


def _side_by_side(active: Memory, waiting: Memory, say: Voice, width: int) -> list[Text]:
    half = max((width - 3) // 2, 4)

    def column(memory: Memory, title: str, tone: str) -> list[Text]:
        said = f"{say.day(memory.created_at.date())}, {basis(memory, say)}" if memory.created_at else basis(memory, say)
        quote = [] if memory.evidence == memory.text else wrap(f"“{memory.evidence}”", half, "muted", most=4)
        return [
            line((f"{title} {memory.id}", tone)),
            *wrap(memory.text, half, "bold", most=8),
            *quote,
            *wrap(said, half, "muted"),
        ]

    pairs = zip_longest(column(active, "Active:", "good"), column(waiting, "Waiting:", "risk"), fillvalue=Text())
    return [line(fit(left, half), (" │ ", "faint"), right) for left, right in pairs]


def _change(change: Changeset, say: Voice) -> Iterator[Row]:
    yield from (paragraph(change.summary, "bold"), BLANK, _field("When", say.when(change.at)))
    yield _field("By", f"{change.actor}, on {change.device}")
    yield from _section("Effects", [paragraph(one, lead="- ") for one in effects(change, say).split("; ") if one])


def _event(entry: Entry, say: Voice) -> Iterator[Row]:
    yield paragraph((entry.event and entry.event.title) or say("(no title)"), "bold")
    if event := entry.event:
        yield from (BLANK, *(_field(name, value) for name, value in events.in_full(event, say)))
        yield from _section("Description", [paragraph(text) for text in (event.description or "").splitlines() if text])


def _field(name: str, value: str) -> Row:
    return paragraph(value, lead=fit((name, "muted"), _LABEL))


def _section(title: str, rows: list[Row]) -> list[Row]:
    return [BLANK, heading(title), *rows] if rows else []
