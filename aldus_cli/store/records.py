"""Finding records, storing new ones and changing their fields. `criteria` says how records are chosen."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any, TypeVar, cast

from aldus_cli.model import records as r
from aldus_cli.model import reminders
from aldus_cli.model.errors import NotFound, Refused
from aldus_cli.model.fields import Type, declared
from aldus_cli.model.occasions import Occasion
from aldus_cli.store import anchors, codec, elapsed, loading, state, steps
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes, derived_id, new_id
from aldus_cli.store.criteria import Holding, Span, as_sql, column_of, stored
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.workspace import Workspace

R = TypeVar("R", bound=r.Record)

_LARGEST_ID = 2**63 - 1
_IN_AGENDA = "text project importance deadline window_start window_end snoozed_until follow_up kind parent".split()
_NOT_LONG_PAST = "(kind NOT IN ('appointment', 'away') OR repeats OR coalesce(window_end, window_start, '~') >= ?)"
_NUMBERS = "SELECT number FROM record WHERE number > ? AND type = ? ORDER BY number LIMIT 500"


def find(ws: Workspace, of: type[R], /, **criteria: Any) -> list[R]:
    """The records of one type that meet all the criteria and are not deleted, oldest first.

    The criteria are held against what is stored, which for a commitment may be behind what it reads as.
    """
    found: list[Any] = loading.select(ws, of, *as_sql(of, criteria))
    return cast(list[R], elapsed.up_to_now(ws, found) if of is r.Commitment else found)


def each(ws: Workspace, kind: type[R]) -> Iterator[R]:
    """As `find`, without holding them all in memory."""
    last = 0
    while page := ws.vault.rows(_NUMBERS, [last, kind.type.value]):
        yield from find(ws, kind, id=Span(last + 1, (last := page[-1]["number"]) + 1))


def open_commitments(ws: Workspace, **criteria: Any) -> list[r.Commitment]:
    """They are chosen in the agenda where it can be done, which spares reading the others."""
    if criteria.keys() & {"id", "uuid"}:
        return [one for one in find(ws, r.Commitment, **criteria) if one.is_open]
    whole, values = as_sql(r.Commitment, criteria)
    narrow = {name: criteria[name] for name in criteria if column_of(r.Commitment, name) in _IN_AGENDA}
    chosen, parameters = as_sql(r.Commitment, narrow, "agenda")
    numbers = f"SELECT number FROM agenda WHERE {_NOT_LONG_PAST} AND {chosen} UNION ALL {steps.CLOSED_IN_REPEATS}"
    parameters = [_surely_before(ws.now().date()), *parameters, *values]
    found = loading.select(ws, r.Commitment, f"record.number IN ({numbers}) AND {whole}", parameters)
    return [one for one in elapsed.up_to_now(ws, found) if one.is_open]


def reopened_steps(ws: Workspace) -> list[r.Commitment]:
    """Those that the agenda lacks: each was closed in an occurrence that a later one has replaced."""
    numbers = [row["number"] for row in ws.vault.rows(steps.CLOSED_IN_REPEATS)]
    return open_commitments(ws, id=numbers) if numbers else []


def occasions(ws: Workspace, since: date) -> list[r.Commitment]:
    """The appointments and times away that may reach that day or a later one, those that are past included."""
    chosen = f"kind <> 'task' AND kind IN ('appointment', 'away') AND {_NOT_LONG_PAST}"
    numbers = [
        row["number"] for row in ws.vault.rows(f"SELECT number FROM agenda WHERE {chosen}", [_surely_before(since)])
    ]
    return find(ws, r.Commitment, id=numbers) if numbers else []


def past(ws: Workspace) -> set[int]:
    """The ids in the agenda that have passed by themselves. Only the latest are loaded to tell."""
    rows = ws.vault.rows("SELECT number FROM agenda WHERE kind <> 'task' AND kind IN ('appointment', 'away')")
    current = (one.id for one in (occasions(ws, ws.now().date()) if rows else ()) if one.is_open)
    return {row["number"] for row in rows}.difference(current)


def _surely_before(day: date) -> str:
    return str(max(day, date.min + timedelta(days=2)) - timedelta(days=2))


def memories_holding(ws: Workspace, text: Holding, **criteria: Any) -> list[r.Memory]:
    """The text is looked for in an index of memories alone, which spares reading the other records."""
    condition, parameters = as_sql(r.Memory, {"text": text})
    query = f"SELECT record.id FROM record INDEXED BY record_memory WHERE type = 'memory' AND {condition}"
    uuids = [row["id"] for row in ws.vault.rows(query, parameters)]
    return find(ws, r.Memory, uuid=uuids, **criteria) if uuids else []


def get(ws: Workspace, number: int) -> r.Record:
    query = "SELECT type, deleted_at FROM record WHERE number = ?"
    row = ws.vault.row(query, [number]) if 0 < number <= _LARGEST_ID else None
    if row is None and 0 < number <= _LARGEST_ID and ws.vault.row(m.Action.select().where(m.Action.number == number)):
        raise NotFound(f"{number} is an action, not a record. `aldus approve --all` shows it.")
    if row is None:
        raise NotFound(f"There is no record {number}. `aldus list` shows the ids.")
    if row["deleted_at"]:
        raise NotFound(f"Record {number} was deleted. `aldus log {number}` shows the change to undo.")
    return find(ws, r.CLASSES[row["type"]], id=number)[0]


def get_all(ws: Workspace, numbers: Iterable[int], *kinds: type[R]) -> list[R]:
    """Each record once, in the order asked. Any of another type refuses the lot."""
    records = [get(ws, number) for number in dict.fromkeys(numbers)]
    for record in records:
        if not isinstance(record, kinds):
            raise Refused(f"{record.id} is a {record.type}, not a {' or '.join(kind.type for kind in kinds)}.")
    return cast(list[R], records)


def by_uuid(ws: Workspace, uuid: str) -> r.Record | None:
    row = ws.vault.row(m.Record.select().where(m.Record.id == uuid, m.Record.deleted_at.is_null()))
    return get(ws, row["number"]) if row else None


def uuid_of(vault: Vault, number: int | None) -> str | None:
    """Of a deleted record too."""
    is_possible = number is not None and 0 < number <= _LARGEST_ID
    return vault.value("SELECT id FROM record WHERE number = ?", [number]) if is_possible else None


def project_uuid(vault: Vault, record: r.Record) -> str | None:
    return cast(str | None, vault.value("SELECT project FROM record WHERE id = ?", [record.uuid]))


def project_called(vault: Vault, name: str | None) -> str | None:
    """The UUID of the project with just that name."""
    query = m.Project.select(m.Project.id).where(m.Project.name == name, m.Project.deleted_at.is_null())
    return vault.scalar(query) if name else None


def texts_ever(vault: Vault, of: type[r.Record], /, **criteria: Any) -> list[str]:
    """Those of deleted records too."""
    condition, parameters = as_sql(of, criteria)
    query = f"SELECT text FROM record JOIN {of.type} USING (id) WHERE {condition}"
    return [row["text"] for row in vault.rows(query, parameters)]


def unanswered(ws: Workspace) -> list[tuple[r.Question, r.Record | None]]:
    """Each question that has no answer, with the record that it is about, if that is still there."""
    uuids = ws.vault.scalars(m.Question.select(m.Question.id).where(m.Question.answer.is_null()))
    asked = find(ws, r.Question, uuid=uuids) if uuids else []
    about = {record.id: record for record in numbered(ws, [one.about for one in asked if one.about])}
    return [(question, about.get(question.about)) for question in asked]


def numbered(ws: Workspace, numbers: Sequence[int]) -> list[r.Record]:
    """Those that exist, of any type, in the order asked."""
    found = {one.id: one for kind in r.CLASSES.values() if numbers for one in find(ws, kind, id=list(numbers))}
    return [found[number] for number in numbers if number in found]


def input_uuid(vault: Vault, record: r.Record) -> str | None:
    return cast(str | None, vault.value("SELECT input FROM record WHERE id = ?", [record.uuid]))


def fresh(ws: Workspace, records: Iterable[R]) -> list[R]:
    """As they are after a change. The plan has not caught up with it yet, so its slots and risks are left out."""
    found = (find(ws, type(record), uuid=record.uuid)[0] for record in records)
    return [
        cast(R, with_status(one, ws, ws.now())) if isinstance(one, r.Commitment) and one.is_open else one
        for one in found
    ]


def derived_uuid(vault: Vault, origin: str, name: str) -> str:
    """For a record that any machine may make from another. One that was taken back keeps its UUID, as a tombstone."""
    uuid = derived_id(origin, name)
    while vault.value("SELECT 1 FROM record WHERE id = ?", [uuid]):
        uuid = derived_id(uuid, "again")
    return uuid


def add(
    changes: Changes,
    record: R,
    *,
    source: str | None,
    project: str | None,
    uuid: str | None = None,
    number: int | None = None,
) -> R:
    """Store a new record. `source` and `project` are the UUIDs of its input and its project."""
    uuid = uuid or new_id()
    number = number or changes.vault.next_number("record")
    changes.settled.add(uuid)
    created_at = record.created_at or changes.now
    changes.insert(
        m.Record,
        id=uuid,
        number=number,
        type=record.type,
        text=record.text,
        input=source,
        project=project,
        private=record.private,
        created_at=created_at,
    )
    changes.insert(m.LOGGED[record.type], id=uuid, **_details(changes, record))
    for tag in record.tags:
        changes.insert(m.Tag, id=derived_id(uuid, f"#{tag}"), record=uuid, name=tag)
    # The guard may have found a credential in it.
    private = record.private or bool(changes.vault.value("SELECT private FROM record WHERE id = ?", [uuid]))
    return replace(record, id=number, uuid=uuid, created_at=created_at, private=private)


def add_raised(changes: Changes, question: r.Question) -> r.Question:
    """Store one that was worked out from the clock, under the id that it was shown with."""
    ids = state.get(changes.vault, state.QUESTION_IDS, {})
    number = ids.pop(question.uuid, None)
    state.put(changes.vault, state.QUESTION_IDS, ids)
    return add(changes, replace(question, created_at=None), source=None, project=None, number=number)


def question_about(about: r.Commitment, kind: str, since: datetime, text: str, options: dict[str, str]) -> r.Question:
    """One that time raised. Its UUID follows from its cause, so it is the same whenever it is worked out."""
    return r.Question(
        uuid=derived_id(about.uuid, f"{kind} {codec.stored(since)}"),
        created_at=since,
        kind=kind,
        text=text,
        values=tuple(options),
        options=tuple(options.values()),
        about=about.id,
        private=about.private,
    )


def add_beside(changes: Changes, record: R, origin: r.Record) -> R:
    """Store a new record that shares another's input, project, tags and privacy."""
    shared = replace(record, project=origin.project, tags=origin.tags, private=origin.private, input_id=origin.input_id)
    return add(changes, shared, source=input_uuid(changes.vault, origin), project=project_uuid(changes.vault, origin))


def update(changes: Changes, record: r.Record, /, **fields: Any) -> bool:
    """Set declared fields by name, and return whether any changed. `project` is a UUID, and another record a number."""
    before = changes.count
    if isinstance(record, r.Commitment) and record.unwritten:
        if all(getattr(record, name) == value and name not in record.unwritten for name, value in fields.items()):
            return False
        settle(changes, record, but=fields)
    is_moved = isinstance(record, r.Commitment) and not anchors.MOVING.isdisjoint(fields)
    _write(changes, record, fields | anchors.untied(record, fields) if isinstance(record, r.Commitment) else fields)
    if is_moved and isinstance(record, r.Commitment):
        anchors.lead(changes, record)
    return changes.count != before


def settle(changes: Changes, commitment: r.Commitment, but: Collection[str] = ()) -> None:
    """Store what time has made of it, before a change to it. A repeat and its steps move on together."""
    if not commitment.unwritten or commitment.uuid in changes.settled or changes.actor == r.Actor.PLANNER:
        return
    vault, family = changes.vault, [commitment]
    if commitment.unwritten.keys() & {"misses", "status"}:
        line = {commitment.uuid, *steps.above(vault, commitment.uuid)}
        families = steps.of_repeats(vault).items()
        family = changes.read([one for whole, its in families if whole in line for one in (whole, *its)]) or family
    # Steps first, or one that has its parent's deadline would follow it and then be moved again.
    for one in sorted(family, key=lambda one: one.rule is not None):
        if one.uuid not in changes.settled:
            changes.settled.add(one.uuid)
            left_out = but if one.uuid == commitment.uuid else ()
            _write(changes, one, {name: value for name, value in one.unwritten.items() if name not in left_out})


def _write(changes: Changes, record: r.Record, fields: dict[str, Any]) -> None:
    kind = type(record)
    led = steps.row(changes.vault, record.uuid) if kind is r.Commitment and steps.FOLLOWED & fields.keys() else None
    tags = fields.pop("tags", None)
    own = {name: fields.pop(name) for name in list(fields) if name in r.own_fields(kind)}
    if fields:
        changes.update(m.Record, record.uuid, **_columns(changes.vault, kind, fields))
    if tags is not None:
        _set_tags(changes, record, tags)
    if own:
        changes.update(m.LOGGED[kind.type], record.uuid, **_columns(changes.vault, kind, own))
    if led:
        steps.follow(changes, led)


def rewrite(changes: Changes, old: r.Record, new: r.Record, **shared: Any) -> None:
    """`old` keeps its ids, and takes the type, the text and the own fields of `new`, which its words now read as."""
    led = steps.row(changes.vault, old.uuid) if isinstance(old, r.Commitment) else None
    changes.update(m.Record, old.uuid, type=new.type, text=new.text, **shared)
    unsaid = {one.column for name, one in r.own_fields(type(new)).items() if one.kept and not getattr(new, name)}
    columns = {column: value for column, value in _details(changes, new).items() if column not in unsaid}
    if columns.get("anchor") == old.uuid:
        columns |= {"anchor": None, "offset": None}
    changes.put(m.LOGGED[new.type], old.uuid, **columns)
    if led and isinstance(new, r.Commitment):
        steps.follow(changes, led)
        anchors.lead(changes, cast(r.Commitment, old))
    elif led:
        steps.release(changes, old.uuid)


def remove(changes: Changes, record: r.Record) -> None:
    """Leaves a tombstone, so `undo` brings it back. Its steps go with it."""
    for uuid in (record.uuid, *(steps.below(changes.vault, [record.uuid]) if isinstance(record, r.Commitment) else ())):
        changes.remove(m.Record, uuid)


def _set_tags(changes: Changes, record: r.Record, tags: Iterable[str]) -> None:
    wanted = set(tags)
    for row in changes.vault.rows(m.Tag.select().where(m.Tag.record == record.uuid, m.Tag.deleted_at.is_null())):
        if row["name"] not in wanted:
            changes.remove(m.Tag, row["id"])
        wanted.discard(row["name"])
    for name in sorted(wanted):
        changes.insert(m.Tag, record=record.uuid, name=name)


def _details(changes: Changes, record: r.Record) -> Row:
    """The columns of the type's own table."""
    fields = {name: getattr(record, name) for name in r.own_fields(type(record))}
    if isinstance(record, r.Question):
        fields["options"] = codec.as_json(zip(record.values, record.options, strict=True))
    return _columns(changes.vault, type(record), fields)


def with_status(commitment: r.Commitment, ws: Workspace, now: datetime) -> r.Commitment:
    """The status and reminders that follow from its own dates, and the hours that follow from its words."""
    status = loading.open_status(commitment.deadline, commitment.window_start, ws, now)
    if commitment.kind in r.OCCASIONS and (start := commitment.window_start) and not commitment.rule:
        ends = Occasion(start, commitment.window_end, commitment.minutes).bounds(ws.zone)[1]
        status = loading.occasion_status(is_over=ends <= now)
    times = reminders.to_come(replace(commitment, created_at=commitment.created_at or now), ws.settings, now)
    return replace(
        commitment, status=status, slot_start=None, slot_end=None, reminders=times, judge=loading.hours_by_words
    )


def _columns(vault: Vault, kind: type[r.Record], values: Mapping[str, Any]) -> Row:
    fields = declared(kind)
    return {
        fields[name].column: uuid_of(vault, value) if fields[name].type == Type.RECORD else stored(value)
        for name, value in values.items()
    }
