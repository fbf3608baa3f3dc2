"""Anthropic's Messages API, through its SDK."""

from types import MappingProxyType
from typing import Any

import anthropic
import httpx2

from aldus_cli.features.llm.calls import NoAnswer, Outcome
from aldus_cli.features.llm.policy import Route
from aldus_cli.features.llm.providers import Completion, Prompt, Provider, Rejected, counted

_STOPS = {
    "max_tokens": Outcome.CUT_OFF,
    "model_context_window_exceeded": Outcome.CUT_OFF,
    "refusal": Outcome.REFUSED,
}


class Anthropic(Provider):
    OPTIONAL = MappingProxyType({"output_config": "output_config|output.format|json_schema|structured output"})

    def __init__(self, route: Route, key: str | None, timeout: int, refused: frozenset[str]) -> None:
        super().__init__(route, key, timeout, refused)
        self._http.event_hooks = {"request": [self._set_headers]}
        # Given no key or address, the SDK would look for its own in the environment.
        self._client = anthropic.Anthropic(
            api_key=key or "none",
            base_url=route.base_url,
            max_retries=0,
            timeout=self._http.timeout,
            http_client=self._http,
            open_telemetry=False,
        )

    def _attempt(self, prompt: Prompt) -> Completion:
        message = self._send(prompt)
        tokens = counted(message.get("usage"), "input_tokens", "output_tokens")
        if (stop := message.get("stop_reason")) != "end_turn":
            raise NoAnswer(_STOPS.get(str(stop), Outcome.MALFORMED), tokens=tokens)
        try:
            return Completion("".join(block["text"] for block in message["content"] if block["type"] == "text"), tokens)
        except (KeyError, TypeError):
            raise NoAnswer(Outcome.MALFORMED, tokens=tokens) from None

    def _address_hint(self) -> str:
        return "Leave /v1 off it, since that is added." if self._route.base_url.endswith("/v1") else ""

    def _set_headers(self, request: httpx2.Request) -> None:
        """The SDK adds and replaces headers from the environment, which may be another service's credentials."""
        ours = {"content-type": "application/json", "anthropic-version": "2023-06-01", "user-agent": "aldus"}
        ours |= {"x-api-key": self._key} if self._key else {}
        request.headers = httpx2.Request("POST", request.url, content=request.read(), headers=ours).headers

    def _send(self, prompt: Prompt) -> dict[str, Any]:
        schema = anthropic.transform_schema(prompt.schema)
        try:
            message = self._client.messages.create(
                model=prompt.model,
                max_tokens=prompt.most_tokens,
                system=prompt.instructions,
                messages=[{"role": "user", "content": prompt.content}],
                output_config=anthropic.omit
                if "output_config" in self.refused
                else {"format": {"type": "json_schema", "schema": schema}},
            )
        except anthropic.APITimeoutError as error:
            # With no connection nothing was sent, so it is safe to try again.
            is_unsent = isinstance(error.__cause__, httpx2.ConnectTimeout)
            raise NoAnswer(Outcome.OUTAGE if is_unsent else Outcome.TIMEOUT) from None
        except anthropic.APIStatusError as error:
            raise Rejected(error.status_code, error.body) from None
        except anthropic.APIConnectionError as error:
            raise (error.__cause__ if isinstance(error.__cause__, NoAnswer) else NoAnswer(Outcome.OUTAGE)) from None
        except (anthropic.AnthropicError, ValueError, RecursionError):
            raise NoAnswer(Outcome.MALFORMED) from None
        # The SDK hands back a page of HTML as a string, and validates nothing of what is JSON.
        if not isinstance(message, anthropic.types.Message):
            raise NoAnswer(Outcome.MALFORMED, "Check the address.")
        return message.to_dict(warnings=False)
