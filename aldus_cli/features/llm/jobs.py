"""The queue of inputs that wait for a model, and the lease on each."""

import json
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import NamedTuple

from aldus_cli.features.llm.ledger import LEASE
from aldus_cli.features.llm.outcomes import MEANINGS, NEVER_SENT, WORTH_RETRYING, Outcome
from aldus_cli.model.records import Record
from aldus_cli.model.results import Result
from aldus_cli.store import codec
from aldus_cli.store.changes import new_id
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Workspace

RETRY_AFTER = (timedelta(minutes=5), timedelta(minutes=30))
_OPEN = "status IN ('waiting', 'running')"
# What the user typed for the reader. A file that was learned has been read already.
_READABLE = "actor = 'user' AND NOT literal AND coalesce(stated_type, '') <> 'memory'"
_ADD = f"INSERT OR IGNORE INTO enrichment (input, status) SELECT id, 'waiting' FROM input WHERE {_READABLE}"
_NEXT = f"""
SELECT input, status, attempts FROM enrichment JOIN input ON input.id = input
WHERE {_OPEN} AND not_before <= ? AND filed ORDER BY number LIMIT 1
"""
_UNFINISHED = """
SELECT status, outcome, count(*) AS inputs, nullif(min(not_before), '') AS next_try FROM enrichment
WHERE status IN ('waiting', 'running', 'failed') GROUP BY status, outcome ORDER BY status DESC, outcome
"""


@dataclass(frozen=True)
class Backlog(Result):
    status: str
    outcome: str | None
    why: str | None
    inputs: int
    next_try: datetime | None


@dataclass(frozen=True)
class Enriched(Result):
    read: int
    records: tuple[Record, ...]  # made or changed
    withheld: int
    outcomes: dict[str, int]  # of the inputs that were not read
    problems: tuple[str, ...]
    backlog: tuple[Backlog, ...]


def backlog(ws: Workspace) -> tuple[Backlog, ...]:
    return tuple(
        Backlog(
            row["status"],
            row["outcome"],
            MEANINGS.get(row["outcome"]),
            row["inputs"],
            codec.optional_instant(row["next_try"], ws.zone) if row["status"] == "waiting" else None,
        )
        for row in ws.vault.rows(_UNFINISHED)
    )


class Job(NamedTuple):
    input: str
    generation: str
    attempts: int  # that have failed


def begin_now(vault: Vault) -> None:
    """Text goes only to the model that was on when it was typed, unless the user asks for more."""
    vault.run(f"DELETE FROM enrichment WHERE {_OPEN} OR status = 'failed'")
    _mark(vault)


def begin_private_now(vault: Vault) -> None:
    """The same, where only the model for private text is new."""
    take_in_new(vault)
    private = "input IN (SELECT id FROM input WHERE private)"
    vault.run(f"DELETE FROM enrichment WHERE ({_OPEN} OR status = 'failed') AND {private}")


def take_in_new(vault: Vault) -> None:
    with vault.transaction():
        if (since := vault.value("SELECT value FROM policy WHERE name = 'queued'")) is not None:
            vault.run(f"{_ADD} AND number > ?", [json.loads(since)])
            _mark(vault)


def take_in_earlier(vault: Vault) -> None:
    """Those that were kept back get another look too, since what may be sent can have changed."""
    with vault.transaction():
        vault.run("DELETE FROM enrichment WHERE status = 'skipped'")
        vault.run(_ADD)


def retry(vault: Vault) -> None:
    again = "status = 'failed' OR (status = 'waiting' AND not_before <> '')"
    vault.run(f"UPDATE enrichment SET status = 'waiting', attempts = 0, not_before = '' WHERE {again}")


def wake_deferred(vault: Vault) -> None:
    vault.run("UPDATE enrichment SET not_before = '' WHERE status = 'waiting' AND outcome = 'over_budget'")


def claim(ws: Workspace) -> Job | None:
    with ws.vault.transaction():
        while row := ws.vault.row(_NEXT, [codec.stored(ws.now())]):
            # A lease that ran out is an attempt too, or an input that kills its worker would be tried for ever.
            job = Job(row["input"], new_id(), row["attempts"] + (row["status"] == "running"))
            is_spent = job.attempts > len(RETRY_AFTER)
            standing = {"status": "failed", "outcome": Outcome.LOST} if is_spent else {"status": "running"}
            _set(
                ws.vault,
                job.input,
                generation=job.generation,
                attempts=job.attempts,
                not_before=ws.now() + LEASE,
                **standing,
            )
            if not is_spent:
                return job
    return None


def holds(vault: Vault, job: Job) -> bool:
    query = "SELECT 1 FROM enrichment WHERE input = ? AND generation = ? AND status = 'running'"
    return bool(vault.value(query, [job.input, job.generation]))


def update(ws: Workspace, job: Job, **fields: object) -> None:
    """Nothing happens if the job has passed to another worker."""
    with ws.vault.transaction():
        if holds(ws.vault, job):
            _set(ws.vault, job.input, **fields)


def give_up(ws: Workspace, job: Job, outcome: Outcome) -> None:
    """For now or for good, as the outcome deserves."""
    if outcome in WORTH_RETRYING and job.attempts < len(RETRY_AFTER):
        retry_at = ws.now() + RETRY_AFTER[job.attempts]
        update(ws, job, status="waiting", outcome=outcome, attempts=job.attempts + 1, not_before=retry_at)
    elif outcome == Outcome.OVER_BUDGET:
        tomorrow = datetime.combine(ws.now().date() + timedelta(days=1), time.min, ws.zone)
        update(ws, job, status="waiting", outcome=outcome, not_before=tomorrow)
    elif outcome in (Outcome.BUSY, Outcome.NO_KEY, Outcome.DISCARDED):
        update(ws, job, status="waiting", outcome=outcome, not_before="")
    else:
        update(ws, job, status="skipped" if outcome in NEVER_SENT else "failed", outcome=outcome)


def _set(vault: Vault, source: str, **fields: object) -> None:
    columns = ", ".join(f"{name} = ?" for name in fields)
    vault.run(f"UPDATE enrichment SET {columns} WHERE input = ?", [*map(codec.stored, fields.values()), source])


def _mark(vault: Vault) -> None:
    latest = "(SELECT CAST(value AS TEXT) FROM counter WHERE name = 'input')"
    vault.run(
        f"INSERT INTO policy VALUES ('queued', {latest}) "
        "ON CONFLICT DO UPDATE SET value = excluded.value WHERE value <> excluded.value"
    )
