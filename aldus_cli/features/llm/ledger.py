"""The log of calls, which is also the account of what has been spent."""

from dataclasses import dataclass
from datetime import date, timedelta

from aldus_cli.features.llm.outcomes import NoAnswer, Outcome
from aldus_cli.features.llm.policy import Limits
from aldus_cli.model.results import Result
from aldus_cli.store import llm
from aldus_cli.store.llm import Call, Heading, Total
from aldus_cli.store.workspace import Workspace

LEASE = timedelta(minutes=5)
# The provider may have done the work, and has not said how much.
_KEEPS_ITS_RESERVATION = frozenset(Outcome) - {Outcome.RATE_LIMITED, Outcome.OUTAGE, Outcome.DENIED}


@dataclass(frozen=True)
class Usage(Result):
    since: date
    spent_today: int
    daily_tokens: int
    outcomes: tuple[Total, ...]
    calls: tuple[Call, ...]  # the latest, newest first


def refuse(ws: Workspace, heading: Heading, outcome: Outcome, detail: str = "") -> NoAnswer:
    llm.add_call(ws, heading, outcome, 0)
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
        elif llm.running_calls(ws.vault, since=ws.now().date() - timedelta(days=1)) >= limits.concurrent_calls:
            refusal = refuse(ws, heading, Outcome.BUSY, "Try again in a moment.")
        else:
            return llm.add_call(ws, heading, Outcome.RUNNING, tokens)
    raise refusal


def settle(ws: Workspace, call: int, outcome: Outcome, tokens: tuple[int, int] | None) -> None:
    charged = sum(tokens) if tokens else None if outcome in _KEEPS_ITS_RESERVATION else 0
    llm.end_call(ws.vault, call, outcome, charged, tokens)


def spent_today(ws: Workspace) -> int:
    return llm.charged_on(ws.vault, ws.now().date())


def usage(ws: Workspace, limits: Limits, days: int, latest: int) -> Usage:
    _mark_lost(ws)
    since = ws.now().date() - timedelta(days=days - 1)
    totals, calls = llm.totals(ws.vault, since), llm.latest_calls(ws, since, latest)
    return Usage(since, spent_today(ws), limits.daily_tokens, totals, calls)


def _mark_lost(ws: Workspace) -> None:
    """One that began in the future was made before the clock was set back."""
    llm.lose_calls_outside(ws.vault, ws.now() - LEASE, ws.now() + LEASE)
