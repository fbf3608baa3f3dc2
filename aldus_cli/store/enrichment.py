"""The queue of inputs that wait for a model's reading, and the lease on each."""

from datetime import datetime
from typing import Literal, NamedTuple

from peewee import SQL, Expression, Value, fn

from aldus_cli.model.records import Actor, RecordType
from aldus_cli.store import llm
from aldus_cli.store import tables as m
from aldus_cli.store.database import Vault
from aldus_cli.store.tables import Enrichment
from aldus_cli.store.workspace import Workspace

Status = Literal["waiting", "running", "done", "skipped", "failed"]

_AT_ONCE = ""
# Spelled as its partial index is.
_OPEN = Enrichment.status.in_(SQL("('waiting', 'running')"))
_UNFINISHED = _OPEN | (Enrichment.status == "failed")
# The policy's entry for the number of the last input that the queue has seen.
_QUEUED = "queued"


class Job(NamedTuple):
    input: str
    generation: str
    attempts: int  # that have failed


def add_new(vault: Vault) -> None:
    """Queue what was typed since the last call."""
    with vault.transaction():
        if (since := llm.policy(vault).get(_QUEUED)) is not None and since != _last_input(vault):
            _add(vault, m.Input.number > since)
            llm.set_policy(vault, _QUEUED, _last_input(vault))


def add_earlier(vault: Vault) -> None:
    """Those that were kept back get another look too, since what may be sent can have changed."""
    with vault.transaction():
        vault.run(Enrichment.delete().where(Enrichment.status == "skipped"))
        _add(vault)


def add_done(vault: Vault, source: str | None, provider: str, model: str) -> None:
    """For words that a model had read before they were kept."""
    vault.run(Enrichment.insert(input=source, status="done", outcome="ok", provider=provider, model=model))


def restart(vault: Vault) -> None:
    """Text goes only to the model that was on when it was typed, unless the user asks for more."""
    vault.run(Enrichment.delete().where(_UNFINISHED))
    llm.set_policy(vault, _QUEUED, _last_input(vault))


def restart_private(vault: Vault) -> None:
    """The same, where only the model for private text is new."""
    add_new(vault)
    private = m.Input.select(m.Input.id).where(m.Input.private)
    vault.run(Enrichment.delete().where(_UNFINISHED, Enrichment.input.in_(private)))


def retry(vault: Vault) -> None:
    is_put_off = (Enrichment.status == "waiting") & (Enrichment.not_before != _AT_ONCE)
    again = Enrichment.update(status="waiting", attempts=0, not_before=_AT_ONCE)
    vault.run(again.where((Enrichment.status == "failed") | is_put_off))


def wake(vault: Vault, outcome: str) -> None:
    """What was put off with this outcome is due at once."""
    due = Enrichment.update(not_before=_AT_ONCE)
    vault.run(due.where(Enrichment.status == "waiting", Enrichment.outcome == outcome))


def next_due(ws: Workspace) -> tuple[str, int] | None:
    """The oldest input that is due, and its failed attempts.

    A lease that ran out is one too, or an input that kills its worker would be tried for ever.
    """
    query = (
        Enrichment.select(Enrichment.input, Enrichment.attempts + (Enrichment.status == "running"))
        .join(m.Input, on=m.Input.id == Enrichment.input)
        .where(_OPEN, Enrichment.not_before <= ws.now(), m.Input.filed)
    )
    return next(iter(ws.vault.tuples(query.order_by(m.Input.number).limit(1))), None)


def lease(vault: Vault, job: Job, until: datetime) -> None:
    taken = Enrichment.update(status="running", generation=job.generation, attempts=job.attempts, not_before=until)
    vault.run(taken.where(Enrichment.input == job.input))


def holds(vault: Vault, job: Job) -> bool:
    return vault.exists(Enrichment.select().where(_held(job)))


def renew(vault: Vault, job: Job, until: datetime) -> None:
    vault.run(Enrichment.update(not_before=until).where(_held(job)))


def release(vault: Vault, job: Job, status: Status, outcome: str | None, not_before: datetime | None = None) -> None:
    """Nothing happens if the job has passed to another worker."""
    left = Enrichment.update(status=status, outcome=outcome, attempts=job.attempts, not_before=not_before or _AT_ONCE)
    vault.run(left.where(_held(job)))


def finish(vault: Vault, job: Job, provider: str, model: str, *, changeset: int | None, follows: int | None) -> None:
    """`changeset` is the one that the reading made, and `follows` that of the capture."""
    read = {"provider": provider, "model": model, "changeset": changeset, "follows": follows}
    vault.run(Enrichment.update(status="done", outcome="ok", **read).where(_held(job)))


def unfinished(ws: Workspace) -> list[tuple[Status, str | None, int, datetime | None]]:
    """For each status and outcome, how many inputs have them and when the first is next due."""
    groups = Enrichment.status, Enrichment.outcome
    first = fn.min(Enrichment.not_before).python_value(Enrichment.not_before.python_value)
    query = Enrichment.select(*groups, fn.count(SQL("*")), first).where(_UNFINISHED).group_by(*groups)
    return ws.vault.tuples(query.order_by(Enrichment.status.desc(), Enrichment.outcome), ws.zone)


def _held(job: Job) -> Expression:
    return (
        (Enrichment.input == job.input) & (Enrichment.generation == job.generation) & (Enrichment.status == "running")
    )


def _add(vault: Vault, *conditions: Expression) -> None:
    """Only what the user typed for the reader. A file that was learned has been read already."""
    is_no_memory = m.Input.stated_type.is_null() | (m.Input.stated_type != RecordType.MEMORY)
    typed = m.Input.select(m.Input.id, Value("waiting"))
    typed = typed.where(m.Input.actor == Actor.USER, ~m.Input.literal, is_no_memory, *conditions)
    typed = typed.where(m.Input.stated_kind.is_null())
    vault.run(Enrichment.insert_from(typed, [Enrichment.input, Enrichment.status]).on_conflict_ignore())


def _last_input(vault: Vault) -> int:
    return int(vault.scalar(m.Counter.select(m.Counter.value).where(m.Counter.name == "input")))
