"""How new work is tied to other work: what it is a step of, what it waits on, and what waits on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from aldus_cli.features.capture.receipt import Filed
from aldus_cli.features.commitments import nesting
from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Actor, Commitment, CommitmentKind, LinkKind, Record
from aldus_cli.model.text import excerpt
from aldus_cli.store import links, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.reading import Part

_MOST_NAMED = 5


class Ties:
    """For the parts of one reading, in order. With no `changes` nothing is written."""

    def __init__(self, ws: Workspace, changes: Changes | None, actor: Actor, filed: Callable[[], Filed]) -> None:
        self._ws, self._changes, self._actor, self._filed = ws, changes, actor, filed
        self._made: dict[tuple[int, int], Commitment] = {}

    def tied(self, record: Record, part: Part) -> Record:
        """The draft, with the ids that it will be tied to."""
        if not isinstance(record, Commitment):
            return record
        blockers, say = self._blockers(part), self._ws.voice()
        for number in sorted(set(part.depends) - {one.id for one in blockers}):
            self._filed().notes.append(
                say("depends:{id} was not read: it names no open commitment of yours.", id=number)
            )
        record = replace(record, blocked_by=tuple(sorted(one.id for one in blockers if one.id)))
        record = self._anchored(record, part)
        if record.rule or record.kind == CommitmentKind.AWAY or not (whole := self._whole(part)):
            return record
        return replace(
            record,
            parent=whole.id,
            project=record.project or whole.project,
            private=record.private or whole.private,
        )

    def store(self, record: Record, part: Part, *, is_new: bool = True) -> None:
        """`record` is the one that the part became, or the earlier one that it repeats."""
        if not isinstance(record, Commitment):
            return
        self._made[part.span] = record
        if is_new and record.kind == CommitmentKind.AWAY and self._changes and self._actor == Actor.USER:
            self._say_what_is_inside(record)
        if self._changes is None:
            return
        for blocker in self._blockers(part) if is_new else ():
            links.add(self._changes, record, LinkKind.BLOCKED_BY, blocker)
        for held in self._open(part.blocks) if is_new and self._actor == Actor.USER else ():
            if not record.blocked_by:  # or they could wait on one another
                links.add(self._changes, held, LinkKind.BLOCKED_BY, record)
                note = self._ws.voice()("“{title}” ({id}) now waits on it.", title=excerpt(held.title), id=held.id)
                self._filed().notes.append(note)
        if is_new and record.parent:
            # Once it is no step, `put_under` gives it its place and the whole's deadline.
            records.update(self._changes, record, parent=None)
            nesting.put_under(self._ws, self._changes, replace(record, parent=None), record.parent)
            source = self._filed().source
            source[:] = [records.fresh(self._ws, [one])[0] if one is record else one for one in source]

    def _anchored(self, record: Commitment, part: Part) -> Commitment:
        """With the name that a receipt shows. A date of the same text ties it to the work that was given that date."""
        if not (record.offset and part.timing and (anchor := part.timing.anchor)):
            return record
        if anchor.event:
            return replace(record, anchor_title=None if self._ws.is_veiled else anchor.title)
        said = (one for (start, end), one in self._made.items() if start <= (anchor.said_at or -1) < end)
        whole = next(iter(self._open([anchor.id]) if anchor.id else said), None)
        if whole is None or not (whole.deadline or whole.window_start):
            return replace(record, anchor=None, offset=None)
        return replace(record, anchor=whole.id, anchor_title="" if whole.private > record.private else whole.title)

    def _open(self, ids: Sequence[int]) -> list[Commitment]:
        # An assistant must not learn which ids are private work.
        return records.open_commitments(self._ws, id=ids) if ids and self._actor != Actor.ASSISTANT else []

    def _blockers(self, part: Part) -> list[Commitment]:
        return [*self._open(part.depends), *(self._made[span] for span in part.follows if span in self._made)]

    def _whole(self, part: Part) -> Commitment | None:
        if isinstance(part.parent, tuple):
            whole = self._made.get(part.parent)
        else:
            whole = next(iter(self._open([part.parent] if part.parent and self._actor == Actor.USER else [])), None)
        with suppress(Refused):
            return nesting.check_parent(self._ws, whole.id) if whole and whole.id else whole
        return None

    def _say_what_is_inside(self, away: Commitment) -> None:
        from aldus_cli.features.away import inside

        taken, say = inside(self._ws, away), self._ws.voice()
        for heading, titles in (
            (say("Due in that time"), [f"{excerpt(one.title)} ({one.id})" for one in taken.deadlines]),
            (say("Set for that time"), [f"{excerpt(one.title)} ({one.id})" for one in taken.appointments]),
            (say("Paused"), [f"{excerpt(one.title)} ({one.id})" for one in taken.paused]),
            (say("In your calendar"), list(dict.fromkeys(excerpt(one.title) for one in taken.events if one.title))),
        ):
            if titles:
                more = say("  and {n} more", n=len(titles) - _MOST_NAMED)[1:] if titles[_MOST_NAMED:] else ""
                self._filed().notes.append(f"{heading}: {', '.join(titles[:_MOST_NAMED])}{more}")
