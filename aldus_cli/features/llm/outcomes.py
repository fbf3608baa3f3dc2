"""How a call to a model can end."""

from enum import StrEnum

from aldus_cli.model.errors import Refused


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
