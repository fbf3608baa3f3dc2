"""How a call to a model can end, and the log of calls, which is also the account of what has been spent."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from aldus_cli.features.llm.policy import Limits
from aldus_cli.model.errors import Refused
from aldus_cli.model.results import Result
from aldus_cli.store import llm
from aldus_cli.store.llm import Call, Heading, Total
from aldus_cli.store.workspace import Workspace

LEASE = timedelta(minutes=5)


class Outcome(StrEnum):
    RUNNING = "running"
    OK = "ok"
    # It was sent, and failed.
    RATE_LIMITED = "rate_limited"
    OUTAGE = "outage"
    TIMEOUT = "timeout"
    DENIED = "denied"
    REFUSED = "refused"
    CUT_OFF = "cut_off"
    MALFORMED = "malformed"
    DISCARDED = "discarded"
    LOST = "lost"
    # It was not sent.
    PRIVATE = "private"
    MEMORY = "memory"
    SECRET = "secret"
    TOO_LONG = "too_long"
    OVER_BUDGET = "over_budget"
    BUSY = "busy"
    NO_KEY = "no_key"


MEANINGS = {
    Outcome.RATE_LIMITED: "the provider asked for a pause",
    Outcome.OUTAGE: "the provider could not be reached",
    Outcome.TIMEOUT: "the model did not answer in time",
    Outcome.DENIED: "the provider turned the request down",
    Outcome.REFUSED: "the model declined to answer",
    Outcome.CUT_OFF: "the model's answer was cut off",
    Outcome.MALFORMED: "the answer was not in the form asked for",
    Outcome.DISCARDED: "what may be sent changed during the call, so the answer was discarded",
    Outcome.LOST: "the process that made the call stopped",
    Outcome.PRIVATE: "it may not leave this machine, and no local model is set",
    Outcome.MEMORY: "it is a memory, and memory.ai_assist is not granted",
    Outcome.SECRET: "it seems to hold a credential or a private key",
    Outcome.TOO_LONG: "it is longer than the limit on input",
    Outcome.OVER_BUDGET: "today's token allowance is used up",
    Outcome.BUSY: "as many calls as are allowed are under way",
    Outcome.NO_KEY: "there is no API key",
}
NEVER_SENT = frozenset({Outcome.PRIVATE, Outcome.MEMORY, Outcome.SECRET})
WORTH_RETRYING = frozenset({Outcome.RATE_LIMITED, Outcome.OUTAGE, Outcome.REFUSED, Outcome.CUT_OFF, Outcome.MALFORMED})


class NoAnswer(Refused):
    def __init__(self, outcome: Outcome, detail: str = "", *, tokens: tuple[int, int] | None = None) -> None:
        super().__init__(f"No answer from a model: {MEANINGS[outcome]}. {detail}".strip())
        self.outcome = outcome
        self.tokens = tokens  # in and out, where the provider has said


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
