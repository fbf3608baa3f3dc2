"""What can be done to a record of any type."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeVar

from aldus_cli.features.commitments import nesting, repeats
from aldus_cli.features.records import edits, filters, lapses, memory_gate, references
from aldus_cli.features.records.history import Changeset, History
from aldus_cli.features.records.references import Among
from aldus_cli.model import records as r
from aldus_cli.model.edits import Edit, Scope
from aldus_cli.model.errors import Refused
from aldus_cli.model.results import Result
from aldus_cli.model.text import choice
from aldus_cli.model.times import first_instant, last_instant
from aldus_cli.store import agenda, evidence, links, placements, titles
from aldus_cli.store.changes import Changes
from aldus_cli.store.records import (
    find,
    fresh,
    get,
    get_all,
    numbered,
    open_commitments,
    past,
    remove,
    reopened_steps,
    update,
    uuid_of,
)
from aldus_cli.store.timers import stop_timer
from aldus_cli.store.workspace import Feature, Workspace

R = TypeVar("R", bound=r.Record)

_EDITABLE = (r.Commitment, r.Thought, r.Decision, r.Memory)
_SCREENFULS = 100
_NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Details(Result):
    record: r.Record
    input: str | None
    notes: tuple[evidence.Note, ...]
    links: tuple[links.Link, ...]
    sources: tuple[evidence.Source, ...]  # each time that it was said
    uses: tuple[evidence.Use, ...]
    history: tuple[Changeset, ...]  # oldest first
    provider: str = "offline"  # who read its input last
    model: str | None = None
    steps: tuple[r.Commitment, ...] = ()  # in order, each before its own
    placed: tuple[placements.Pin, ...] = ()  # its pinned blocks that are still to come

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        return {**fields.pop("record"), **fields}


def _judge_hours(ws: Workspace, records: Sequence[r.Record]) -> None:
    from aldus_cli.features.commitments.spheres import Spheres

    Spheres(ws).tell(records)


class Records(Feature):
    def __init__(self, workspace: Workspace, catch_up: Callable[[], None]) -> None:
        """`catch_up` brings repeats, slots and risks up to the present before they are shown."""
        super().__init__(workspace)
        self._catch_up = catch_up

    def find(self, *terms: str, type: str = "commitment", all: bool = False, replan: bool = True) -> list[r.Record]:
        """Open records that match the filter. `all`, or a status in the filter, takes in closed and snoozed ones.

        Without `replan`, slots and risks are those of the last plan.
        """
        kind = r.CLASSES[choice(r.RecordType, type, "a type")]
        if replan:
            self._catch_up()
        with self._ws.vault.snapshot():
            wanted = filters.parse(self._ws, terms)
            only_open = not all and not wanted.statuses
            records: Sequence[r.Record]
            if kind is not r.Commitment or (not only_open and wanted.takes_closed):
                records = find(self._ws, kind)
            elif wanted.narrows:
                likely = agenda.outlines(self._ws)
                # An outline names a parent that may be hidden.
                likely = likely if self._ws.is_veiled and "parent" in wanted.keys else [*filter(wanted.matches, likely)]
                # A repeat and its steps may read otherwise than their outlines do.
                moving = agenda.repeating(self._ws.vault) + agenda.steps_of_repeats(self._ws.vault)
                records = open_commitments(self._ws, id=[*(one.number for one in likely), *moving])
            else:
                records = open_commitments(self._ws)
            _judge_hours(self._ws, records)
        found = (record for record in records if (not only_open or _is_current(record)) and wanted.matches(record))
        return sorted(found, key=self._order)

    def first(self, count: int, *terms: str, type: str = "commitment", all: bool = False) -> tuple[list[r.Record], int]:
        """The first of what `find` gives, and how many there are in all. The plain list is not read to its end."""
        if terms or all or type != r.RecordType.COMMITMENT or count > _SCREENFULS:
            found = self.find(*terms, type=type, all=all)
            return found[:count], len(found)
        self._catch_up()
        vault, today = self._ws.vault, self._ws.now().date()
        with vault.snapshot():
            over = past(self._ws)
            head: list[r.Record] = [*open_commitments(self._ws, id=set(agenda.head(vault, today, count)) - over)]
            _judge_hours(self._ws, head)
            reopened = [*filter(_is_current, reopened_steps(self._ws))]
            total = agenda.awake(vault, today) - len(over) + len(reopened)
            return sorted([*filter(_is_current, head), *reopened], key=self._order)[:count], total

    def titles(self, *sets: str, limit: int, prefix: str = "", but: str | None = None) -> list[tuple[int, str]]:
        """Ids and titles from sets such as "open" or "thoughts". An id begins with `prefix`, and not with `but`."""
        return titles.titles(self._ws, sets, limit, prefix, but)

    def tags(self) -> list[str]:
        return titles.tags(self._ws.vault)

    def matching(self, records: Iterable[R], *terms: str) -> list[R]:
        """Those of the records that pass a filter."""
        return list(filter(filters.parse(self._ws, terms).matches, records))

    def show(self, id: int, *, replan: bool = True) -> Details:
        if replan:
            self._catch_up()
        vault = self._ws.vault
        with vault.snapshot():
            record = lapses.numbered(self._ws, id) or get(self._ws, id)
            _judge_hours(self._ws, [record])
            is_stored = uuid_of(vault, id) is not None
            provider, model = evidence.read_by(vault, record)
            return Details(
                record=record,
                input=evidence.input_text(vault, record),
                notes=tuple(evidence.notes(self._ws, record)),
                links=tuple(links.of(vault, record)),
                sources=tuple(evidence.sources(self._ws, record)),
                uses=tuple(evidence.of(self._ws, record)),
                history=tuple(reversed(History(self._ws).log(id, limit=None))) if is_stored else (),
                provider=provider,
                model=model,
                steps=tuple(nesting.tree(self._ws, record)[1:]) if isinstance(record, r.Commitment) else (),
                placed=tuple(placements.pins(self._ws).get(id, ())),
            )

    def get(self, id: int) -> r.Record:
        return lapses.numbered(self._ws, id) or fresh(self._ws, [get(self._ws, id)])[0]

    def named(self, words: str, *, among: Among = "open") -> r.Record:
        """The one record whose title these words name. Several are refused and listed, and none is not found."""
        with self._ws.vault.snapshot():
            return self.get(references.resolve(self._ws, words, among))

    def get_many(self, ids: Sequence[int]) -> list[r.Record]:
        """Those that exist, in the order asked, as the last plan left them."""
        with self._ws.vault.snapshot():
            return numbered(self._ws, ids)

    def edit(self, *ids: int, version: int | None = None, **fields: Any) -> list[r.Record]:
        """The fields are those of `model.edits.ARGUMENTS`, and `scope`.

        A new day for a deadline keeps its hour. With a `version`, a memory that has changed since is refused.
        """
        with self._ws.vault.transaction():
            for record in () if version is None else get_all(self._ws, ids, r.Memory):
                memory_gate.check_version(record, version)
            return self._edit(ids, Edit(**fields), keeps_hour=True)

    def draft(self, id: int) -> tuple[r.Record, str]:
        """The record as it is now, and as text for an editor. Hand both back to `apply_draft`."""
        [record] = get_all(self._ws, [id], *_EDITABLE)
        return record, edits.draft_of(record)

    def apply_draft(self, original: r.Record, draft: str, scope: Scope | None = None) -> r.Record:
        """Writes only the fields that were edited, so what others wrote meanwhile survives."""
        return self._edit((original.id or 0,), edits.edit_from(original, draft, scope))[0]

    def form(self, id: int) -> tuple[r.Record, dict[str, str]]:
        """As `draft`, with the text of each field apart. Hand the record and the changed fields to `apply_form`."""
        [record] = get_all(self._ws, [id], *_EDITABLE)
        return record, edits.fields_of(record)

    def apply_form(self, original: r.Record, changed: Mapping[str, str]) -> r.Record:
        return self._edit((original.id or 0,), edits.edit_of(original, changed))[0]

    def note(self, id: int, text: str) -> Details:
        with self._ws.change("added a note to") as changes:
            record = get(self._ws, id)
            evidence.add_note(changes, record.uuid, text)
            changes.about(record.uuid)
        return self.show(id)

    def delete(self, *ids: int) -> list[r.Record]:
        """Leaves a tombstone, so `undo` brings them back."""
        with self._ws.change("deleted") as changes:
            lapses.keep(self._ws, *ids)
            records = get_all(self._ws, ids, *r.CLASSES.values())
            for record in records:
                stop_timer(self._ws, changes, record.uuid)
                nesting.before_deleting(self._ws, changes, record)
                links.withdraw_proposals(self._ws, changes, record)
                remove(changes, record)
                changes.about(record.uuid)
            return records

    def reopen(self, *ids: int) -> list[r.Record]:
        with self._ws.change("reopened") as changes:
            records = get_all(self._ws, ids, r.Commitment, r.Thought, r.Decision)
            for record in records:
                _reopen(self._ws, changes, record)
                changes.about(record.uuid)
            nesting.check_reopened(self._ws, [one for one in records if isinstance(one, r.Commitment)])
            return fresh(self._ws, records)

    def _edit(self, ids: tuple[int, ...], edit: Edit, *, keeps_hour: bool = False) -> list[r.Record]:
        with self._ws.change("edited") as changes:
            kinds = r.CLASSES.values() if list(edit.given) == ["private"] else _EDITABLE
            records = get_all(self._ws, ids, *kinds)
            if (title := edit.given.get("title")) is not None:
                # A memory's words are never changed in place.
                records = [
                    memory_gate.revise(self._ws, changes, one, title) if isinstance(one, r.Memory) else one
                    for one in records
                ]
            for record in records:
                edits.apply(self._ws, changes, record, edit, keeps_hour=keeps_hour)
            return fresh(self._ws, records)

    def _order(self, record: r.Record) -> tuple[bool, datetime, int]:
        if not isinstance(record, r.Commitment):
            return not record.is_open, _NEVER, 0
        zone, start, end = self._ws.zone, record.window_start, record.window_end
        dates = [last_instant(when, zone) for when in (record.deadline, end) if when]
        dates += [first_instant(start, zone)] if start and not end else []
        return not record.is_open, min(dates, default=_NEVER), -record.importance


def _is_current(record: r.Record) -> bool:
    return record.is_open and not (isinstance(record, r.Commitment) and record.snoozed_until)


def _reopen(ws: Workspace, changes: Changes, record: r.Record) -> None:
    if record.is_open:
        raise Refused(f"{record.id} is already open.")
    if isinstance(record, r.Commitment):
        if record.status == r.Status.PAST:
            raise Refused(f"{record.id} is past. To give it a new time: aldus move {record.id} WHEN")
        update(changes, record, status=r.Status.CAPTURED, closed_at=None)
        nesting.reopen_steps(ws, changes, record)
        repeats.keep_one_open(ws, changes, record)
    elif isinstance(record, r.Thought):
        update(changes, record, state=r.ThoughtState.OPEN)
    else:
        update(changes, record, state=r.DecisionState.ACTIVE)
        links.remove(changes, r.LinkKind.SUPERSEDES, to=[record])
