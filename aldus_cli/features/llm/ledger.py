"""The log of calls, which is also the account of what has been spent."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from aldus_cli.features.llm.outcomes import NoAnswer, Outcome
from aldus_cli.features.llm.policy import Limits
from aldus_cli.model.results import Result
from aldus_cli.store import codec
from aldus_cli.store.workspace import Workspace

LEASE = timedelta(minutes=5)
# The provider may have done the work, and has not said how much.
_KEEPS_ITS_RESERVATION = frozenset(Outcome) - {Outcome.RATE_LIMITED, Outcome.OUTAGE, Outcome.DENIED}
_BY_OUTCOME = """
SELECT outcome, count(*) AS calls, coalesce(sum(input_tokens), 0) AS input_tokens,
    coalesce(sum(output_tokens), 0) AS output_tokens, sum(charged) AS charged
FROM call WHERE day >= ? GROUP BY outcome ORDER BY calls DESC, outcome
"""


class Heading(NamedTuple):
    purpose: str
    provider: str
    model: str
    level: int


@dataclass(frozen=True, kw_only=True)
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


@dataclass(frozen=True)
class Usage(Result):
    since: date
    spent_today: int
    daily_tokens: int
    outcomes: tuple[Total, ...]
    calls: tuple[Call, ...]  # the latest, newest first


def refuse(ws: Workspace, heading: Heading, outcome: Outcome, detail: str = "") -> NoAnswer:
    _add(ws, heading, outcome, 0)
    return NoAnswer(outcome, detail)


def reserve(ws: Workspace, heading: Heading, tokens: int, limits: Limits) -> int:
    """The call's number. Counting and adding are one transaction, so that two processes cannot share the last room."""
    with ws.vault.transaction():
        _mark_lost(ws)
        if spent_today(ws) + tokens > limits.daily_tokens:
            needs = (
                f"It needs room for {tokens:,} of {limits.daily_tokens:,}; `aldus model set daily_tokens N` gives more."
            )
            refusal = refuse(ws, heading, Outcome.OVER_BUDGET, needs)
        elif _running(ws) >= limits.concurrent_calls:
            refusal = refuse(ws, heading, Outcome.BUSY, "Try again in a moment.")
        else:
            return _add(ws, heading, Outcome.RUNNING, tokens)
    raise refusal


def settle(ws: Workspace, call: int, outcome: Outcome, tokens: tuple[int, int] | None) -> None:
    charged = sum(tokens) if tokens else None if outcome in _KEEPS_ITS_RESERVATION else 0
    ws.vault.run(
        "UPDATE call SET outcome = ?, charged = coalesce(?, charged), input_tokens = ?, output_tokens = ? WHERE id = ?",
        [outcome.value, charged, *(tokens or (None, None)), call],
    )


def spent_today(ws: Workspace) -> int:
    return int(ws.vault.value("SELECT coalesce(sum(charged), 0) FROM call WHERE day = ?", [str(ws.now().date())]))


def usage(ws: Workspace, limits: Limits, days: int, latest: int) -> Usage:
    _mark_lost(ws)
    since = ws.now().date() - timedelta(days=days - 1)
    totals = tuple(Total(**row) for row in ws.vault.rows(_BY_OUTCOME, [str(since)]))
    rows = ws.vault.rows("SELECT * FROM call WHERE day >= ? ORDER BY id DESC LIMIT ?", [str(since), latest])
    calls = tuple(
        Call(at=codec.instant(row.pop("at"), ws.zone), **{k: v for k, v in row.items() if k not in ("id", "day")})
        for row in rows
    )
    return Usage(since, spent_today(ws), limits.daily_tokens, totals, calls)


def _add(ws: Workspace, heading: Heading, outcome: Outcome, charged: int) -> int:
    columns = "at, day, purpose, provider, model, level, outcome, charged"
    values = [codec.stored(ws.now()), str(ws.now().date()), *heading, outcome.value, charged]
    return int(ws.vault.value(f"INSERT INTO call ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id", values))


def _running(ws: Workspace) -> int:
    yesterday = str(ws.now().date() - timedelta(days=1))
    return int(ws.vault.value("SELECT count(*) FROM call WHERE day >= ? AND outcome = 'running'", [yesterday]))


def _mark_lost(ws: Workspace) -> None:
    """One that began in the future was made before the clock was set back."""
    span = [codec.stored(ws.now() + step) for step in (-LEASE, LEASE)]
    ws.vault.run("UPDATE call SET outcome = 'lost' WHERE outcome = 'running' AND NOT (at > ? AND at < ?)", span)
