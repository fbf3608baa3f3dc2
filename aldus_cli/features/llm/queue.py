"""The queue of inputs that wait for a model: who takes the next, and when one that failed is tried again."""

import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from aldus_cli.features.llm.calls import LEASE, MEANINGS, NEVER_SENT, WORTH_RETRYING, Outcome
from aldus_cli.model.records import Record
from aldus_cli.model.results import Result
from aldus_cli.store import enrichment
from aldus_cli.store.changes import new_id
from aldus_cli.store.enrichment import Job
from aldus_cli.store.workspace import Workspace

_RETRY_AFTER = (timedelta(minutes=5), timedelta(minutes=30))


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
            status, outcome, outcome and MEANINGS.get(Outcome(outcome)), count, due if status == "waiting" else None
        )
        for status, outcome, count, due in enrichment.unfinished(ws)
    )


def claim(ws: Workspace) -> Job | None:
    with ws.vault.transaction():
        while due := enrichment.next_due(ws):
            source, attempts = due
            job = Job(source, new_id(), attempts)
            enrichment.lease(ws.vault, job, ws.now() + LEASE)
            if attempts <= len(_RETRY_AFTER):
                return job
            enrichment.release(ws.vault, job, "failed", Outcome.LOST)
    return None


def give_up(ws: Workspace, job: Job, outcome: Outcome) -> None:
    """For now or for good, as the outcome deserves."""
    if outcome in WORTH_RETRYING and job.attempts < len(_RETRY_AFTER):
        retry_at = ws.now() + _RETRY_AFTER[job.attempts]
        enrichment.release(ws.vault, job._replace(attempts=job.attempts + 1), "waiting", outcome, retry_at)
    elif outcome == Outcome.OVER_BUDGET:
        tomorrow = datetime.combine(ws.now().date() + timedelta(days=1), time.min, ws.zone)
        enrichment.release(ws.vault, job, "waiting", outcome, tomorrow)
    elif outcome in (Outcome.BUSY, Outcome.NO_KEY, Outcome.DISCARDED):
        enrichment.release(ws.vault, job, "waiting", outcome)
    else:
        enrichment.release(ws.vault, job, "skipped" if outcome in NEVER_SENT else "failed", outcome)


def start_worker(ws: Workspace, key: bytes, *job: str) -> None:
    """It gets the key through a pipe, as it has no terminal to ask at. If it cannot start, `tick` does its work."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # -P keeps a module in the working folder from standing in for one of ours.
    command = [sys.executable, "-P", "-m", "aldus_cli.worker", str(ws.settings.data_dir), *job]
    with suppress(OSError):
        starter = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **quiet)  # type: ignore[call-overload]
        with starter.stdin:
            starter.stdin.write(key)
        threading.Thread(target=starter.wait, daemon=True).start()
