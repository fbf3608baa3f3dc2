"""What the vault keeps about language models: the policy, the log of calls, withheld memories and names to mask."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from peewee import Field, fn

from aldus_cli.model.results import Result
from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.database import Vault, listed
from aldus_cli.store.workspace import Workspace

_RUNNING = m.Call.outcome == "running"


def policy(vault: Vault) -> dict[str, Any]:
    return dict(vault.tuples(m.Policy.select(m.Policy.name, m.Policy.value)))


def set_policy(vault: Vault, name: str, value: object) -> None:
    """None removes the entry."""
    if value is None:
        vault.run(m.Policy.delete().where(m.Policy.name == name))
    else:
        vault.run(m.Policy.insert(name=name, value=codec.as_json(value)).on_conflict_replace())


class Heading(NamedTuple):
    purpose: str
    provider: str
    model: str
    level: int


@dataclass(frozen=True)
class Call(Result):
    at: datetime
    purpose: str
    provider: str
    model: str
    level: int
    outcome: str
    charged: int
    input_tokens: int | None
    output_tokens: int | None


@dataclass(frozen=True)
class Total(Result):
    outcome: str
    calls: int
    input_tokens: int
    output_tokens: int
    charged: int


def add_call(ws: Workspace, heading: Heading, outcome: str, charged: int) -> int:
    """Returns the call's number."""
    now = ws.now()
    call = m.Call.insert(at=now, day=now.date(), outcome=outcome, charged=charged, **heading._asdict())
    return int(ws.vault.value(call.returning(m.Call.id)))


def end_call(vault: Vault, call: int, outcome: str, charged: int | None, tokens: tuple[int, int] | None) -> None:
    """With no `charged`, what was reserved stands."""
    sent, received = tokens or (None, None)
    charge = fn.coalesce(charged, m.Call.charged)
    ended = m.Call.update(outcome=outcome, charged=charge, input_tokens=sent, output_tokens=received)
    vault.run(ended.where(m.Call.id == call))


def lose_calls_outside(vault: Vault, start: datetime, end: datetime) -> None:
    """Mark as lost the running calls that did not begin between the two."""
    vault.run(m.Call.update(outcome="lost").where(_RUNNING, (m.Call.at <= start) | (m.Call.at >= end)))


def running_calls(vault: Vault, since: date) -> int:
    return vault.count(m.Call.select().where(m.Call.day >= since, _RUNNING))


def charged_on(vault: Vault, day: date) -> int:
    return vault.scalar(m.Call.select(fn.sum(m.Call.charged)).where(m.Call.day == day)) or 0


def totals(vault: Vault, since: date) -> tuple[Total, ...]:
    """By outcome, the commonest first."""
    calls = fn.count(m.Call.id)
    sums = (fn.coalesce(fn.sum(field), 0) for field in (m.Call.input_tokens, m.Call.output_tokens, m.Call.charged))
    query = m.Call.select(m.Call.outcome, calls, *sums).where(m.Call.day >= since).group_by(m.Call.outcome)
    return tuple(Total(*row) for row in vault.tuples(query.order_by(calls.desc(), m.Call.outcome)))


def latest_calls(ws: Workspace, since: date, most: int) -> tuple[Call, ...]:
    query = m.Call.select(*(getattr(m.Call, name) for name in Call.__dataclass_fields__)).where(m.Call.day >= since)
    return tuple(Call(*row) for row in ws.vault.tuples(query.order_by(m.Call.id.desc()).limit(most), ws.zone))


class Withheld(NamedTuple):
    """A memory that a model proposed and the checks kept out."""

    text: str
    quote: str
    why: str


@dataclass(frozen=True)
class WithheldMemory(Result):
    input_id: int
    at: datetime
    text: str
    quote: str
    why: str


def add_withheld(ws: Workspace, source: str | None, withheld: Sequence[Withheld]) -> None:
    ws.vault.insert_all(m.Withheld, [{"input": source, "at": ws.now(), **one._asdict()} for one in withheld])


def withheld(ws: Workspace) -> list[WithheldMemory]:
    """Newest first."""
    query = (
        m.Withheld.select(m.Input.number, m.Withheld.at, m.Withheld.text, m.Withheld.quote, m.Withheld.why)
        .join(m.Input, on=m.Input.id == m.Withheld.input)
        .order_by(m.Withheld.id.desc())
    )
    return [WithheldMemory(*row) for row in ws.vault.tuples(query, ws.zone)]


def names(vault: Vault) -> list[tuple[str, str]]:
    """The type and the spelling of each."""
    return vault.tuples(m.Name.select(m.Name.type, m.Name.value).distinct())


def add_names(vault: Vault, found: Iterable[tuple[str, str, str]]) -> None:
    """Each is a record's UUID, a type and a spelling."""
    rows = "SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)"
    vault.run(f"INSERT OR IGNORE INTO name {rows}", [codec.as_json(list(found))])


def changed_since(vault: Vault, changeset: int | None) -> tuple[list[str], int]:
    """The UUIDs of what has changed after it, or of all records for None, and the number of the latest changeset."""
    changed = m.Change.select(m.Change.owner).where(m.Change.changeset > changeset)
    with vault.snapshot():
        latest = vault.scalar(m.Counter.select(m.Counter.value).where(m.Counter.name == "changeset"))
        uuids = vault.scalars(m.Record.select(m.Record.id) if changeset is None else changed)
    # Not DISTINCT, for which SQLite would walk the whole index of owners.
    return list(dict.fromkeys(uuids)), latest


def texts_of(vault: Vault, uuids: Sequence[str]) -> list[tuple[str, str, bool]]:
    """All that is written in these records: a UUID, a text, and whether the whole text is a person's name."""
    places: list[tuple[Field, Field]] = [
        (m.Record.id, m.Record.text),
        (m.Evidence.record, m.Evidence.quote),
        (m.Note.record, m.Note.text),
        (m.Decision.id, m.Decision.reason),
        (m.Commitment.id, m.Commitment.waiting_on),
    ]
    found = {
        (uuid, text, field is m.Commitment.waiting_on)
        for owner, field in places
        for uuid, text in vault.tuples(field.model.select(owner, field).where(owner.in_(listed(uuids))))
        if text is not None
    }
    return sorted(found)
