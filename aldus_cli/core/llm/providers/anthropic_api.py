"""Anthropic's Messages API, through its SDK."""

from typing import Any

import anthropic
import httpx2

from aldus_cli.core.llm.outcomes import NoAnswer, Outcome
from aldus_cli.core.llm.providers import Completion, Prompt, by_status, counted

_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent", "anthropic-version"}
_STOPS = {
    "max_tokens": Outcome.CUT_OFF,
    "model_context_window_exceeded": Outcome.CUT_OFF,
    "refusal": Outcome.REFUSED,
}


class Anthropic:
    def __init__(self, http: httpx2.Client, base_url: str, key: str | None) -> None:
        self._key = key
        http.event_hooks = {"request": [self._strip]}
        # Given no key or address, the SDK would look for its own in the environment.
        self._client = anthropic.Anthropic(
            api_key=key or "none",
            base_url=base_url,
            max_retries=0,
            timeout=http.timeout,
            http_client=http,
            open_telemetry=False,
        )

    def complete(self, prompt: Prompt) -> Completion:
        with self._client:
            message = self._send(prompt)
        tokens = counted(message.get("usage"), "input_tokens", "output_tokens")
        if (stop := message.get("stop_reason")) != "end_turn":
            raise NoAnswer(_STOPS.get(str(stop), Outcome.MALFORMED), tokens=tokens)
        try:
            return Completion("".join(block["text"] for block in message["content"] if block["type"] == "text"), tokens)
        except (KeyError, TypeError):
            raise NoAnswer(Outcome.MALFORMED, tokens=tokens) from None

    def _strip(self, request: httpx2.Request) -> None:
        """The SDK adds headers from the environment, which may be another service's credentials."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers["x-api-key"] = self._key or "none"

    def _send(self, prompt: Prompt) -> dict[str, Any]:
        try:
            message = self._client.messages.create(
                model=prompt.model,
                max_tokens=prompt.most_tokens,
                system=prompt.instructions,
                messages=[{"role": "user", "content": prompt.content}],
                output_config={"format": {"type": "json_schema", "schema": anthropic.transform_schema(prompt.schema)}},
            )
        except anthropic.APITimeoutError as error:
            # With no connection nothing was sent, so it is safe to try again.
            is_unsent = isinstance(error.__cause__, httpx2.ConnectTimeout)
            raise NoAnswer(Outcome.OUTAGE if is_unsent else Outcome.TIMEOUT) from None
        except anthropic.APIStatusError as error:
            raise by_status(error.status_code, error.body, self._key) from None
        except anthropic.APIConnectionError:
            raise NoAnswer(Outcome.OUTAGE) from None
        except (anthropic.AnthropicError, ValueError, RecursionError):
            raise NoAnswer(Outcome.MALFORMED) from None
        # The SDK hands back a page of HTML as a string, and validates nothing of what is JSON.
        if not isinstance(message, anthropic.types.Message):
            raise NoAnswer(Outcome.MALFORMED, "Check the address.")
        return message.to_dict(warnings=False)
