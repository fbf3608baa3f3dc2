"""The endpoints. Only the gateway may import this package."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from aldus_cli.features.llm import policy
from aldus_cli.features.llm.calls import NoAnswer, Outcome
from aldus_cli.features.llm.policy import Route

_UNWANTED = re.compile(
    r"unsupported|unknown|unrecogni[sz]ed|unavailable|unexpected|instead|extra_forbidden|must be"
    r"|(?:not|n't) (?:support|allow|permit|enabl|accept|compatible)"
)


class Prompt(NamedTuple):
    model: str
    instructions: str
    content: str
    schema: dict[str, Any]
    most_tokens: int


class Completion(NamedTuple):
    text: str
    tokens: tuple[int, int] | None


class Rejected(Exception):
    def __init__(self, status: int, body: object) -> None:
        self.status, self.body = status, body


class Provider(ABC):
    # The parts of a request that can be done without, each with the words by which a server's error names it.
    OPTIONAL: ClassVar[Mapping[str, str]]

    def __init__(self, route: Route, key: str | None, timeout: int, refused: frozenset[str]) -> None:
        from aldus_cli.features.llm.providers import transport

        self._route, self._key, self._http = route, key, transport.client(timeout)
        self.refused = refused  # grows as the server names more

    def complete(self, prompt: Prompt) -> Completion:
        """It is asked again only without a part that it has refused. Any failure is a `NoAnswer`."""
        with self._http:
            while True:
                try:
                    return self._attempt(prompt)
                except Rejected as rejected:
                    if not (parts := self._parts_named(rejected) - self.refused):
                        raise self._failure(rejected.status, rejected.body) from None
                    self.refused |= parts

    @abstractmethod
    def _attempt(self, prompt: Prompt) -> Completion: ...

    @abstractmethod
    def _address_hint(self) -> str: ...

    def _parts_named(self, rejected: Rejected) -> set[str]:
        said = str(rejected.body)[:2000].lower()
        # A limit that is only too high is no refusal of its name, and a server may ignore the other name.
        if rejected.status not in (400, 422) or not _UNWANTED.search(said) or re.search(r"must be .{0,30}\d", said):
            return set()
        return {part for part, words in self.OPTIONAL.items() if re.search(words, said)}

    def _failure(self, status: int, body: object) -> NoAnswer:
        is_outage = status >= 500 or status == 408
        outcome = Outcome.RATE_LIMITED if status == 429 else Outcome.OUTAGE if is_outage else Outcome.DENIED
        error = body.get("error") if isinstance(body, dict) else None
        said = error.get("message") if isinstance(error, dict) else error
        said = " ".join(said.split()).replace(self._key or "\0", "[the key]")[:200] if isinstance(said, str) else ""
        about_key = "Check the API key." if self._key else f"No key was sent. {policy.how_to_give(self._route)}"
        hint = {401: about_key, 403: about_key, 404: f"Check the model's name and the address. {self._address_hint()}"}
        said = f"HTTP {status}{f': {said}' if said else ''}".rstrip(".")
        return NoAnswer(outcome, f"{said}. {hint.get(status, '')}")


def counted(usage: object, *names: str) -> tuple[int, int] | None:
    """The tokens in and out, if the provider gave numbers that can be believed."""
    used, made = (usage.get(name) if isinstance(usage, dict) else None for name in names)
    return (used, made) if type(used) is type(made) is int and 0 < used <= used + made < 10**9 else None
