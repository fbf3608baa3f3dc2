"""The endpoints. Only the gateway may import this package."""

from typing import Any, NamedTuple, Protocol

from aldus_cli.core.llm.outcomes import NoAnswer, Outcome
from aldus_cli.core.llm.policy import Route


class Prompt(NamedTuple):
    model: str
    instructions: str
    content: str
    schema: dict[str, Any]
    most_tokens: int


class Completion(NamedTuple):
    text: str
    tokens: tuple[int, int] | None


class Provider(Protocol):
    def complete(self, prompt: Prompt) -> Completion:
        """One attempt. Any failure is a `NoAnswer`."""


def provider_for(route: Route, key: str | None, timeout: int) -> Provider:
    import httpx2

    # Connecting gives up before the gateway does, since a call that never connected may be tried again.
    timeouts = httpx2.Timeout(timeout, connect=timeout / 2)
    # Text goes to the address that the user gave and no other. A client with its own transport takes no proxy from
    # the environment, and still trusts the certificates named there.
    client = httpx2.Client(timeout=timeouts, follow_redirects=False, transport=httpx2.HTTPTransport())
    if route.provider == "anthropic":
        from aldus_cli.core.llm.providers.anthropic_api import Anthropic

        return Anthropic(client, route.base_url, key)
    from aldus_cli.core.llm.providers.openai_api import OpenAICompatible

    return OpenAICompatible(client, route.base_url, key)


def counted(usage: object, *names: str) -> tuple[int, int] | None:
    """The tokens in and out, if the provider gave numbers that can be believed."""
    used, made = (usage.get(name) if isinstance(usage, dict) else None for name in names)
    return (used, made) if type(used) is type(made) is int and 0 < used <= used + made < 10**9 else None


def by_status(status: int, body: object, key: str | None) -> NoAnswer:
    outcome = (
        Outcome.RATE_LIMITED if status == 429 else Outcome.OUTAGE if status >= 500 or status == 408 else Outcome.DENIED
    )
    error = body.get("error") if isinstance(body, dict) else None
    said = error.get("message") if isinstance(error, dict) else error
    said = " ".join(said.split()).replace(key or "\0", "[the key]")[:200] if isinstance(said, str) else ""
    hint = {401: "Check the API key.", 403: "Check the API key.", 404: "Check the model's name and the address."}
    return NoAnswer(outcome, f"HTTP {status}{f': {said}' if said else ''}".rstrip(".") + f". {hint.get(status, '')}")
