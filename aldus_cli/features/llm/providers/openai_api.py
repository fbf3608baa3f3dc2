"""Any endpoint that speaks OpenAI's chat completions."""

from contextlib import suppress
from types import MappingProxyType
from typing import Any

import httpx2

from aldus_cli.features.llm.calls import NoAnswer, Outcome
from aldus_cli.features.llm.policy import provider_at
from aldus_cli.features.llm.providers import Completion, Prompt, Provider, Rejected, counted

_STOPS = {"length": Outcome.CUT_OFF, "content_filter": Outcome.REFUSED}


class OpenAICompatible(Provider):
    OPTIONAL = MappingProxyType(
        {
            "max_tokens": "max_tokens",
            "system": r"'system\\?'|system (?:role|message|prompt)|developer instruction",
            "response_format": "response.format|json_schema|structured output",
        }
    )

    def _attempt(self, prompt: Prompt) -> Completion:
        body = self._send(prompt)
        tokens = counted(body.get("usage"), "prompt_tokens", "completion_tokens")
        try:
            stop, message = body["choices"][0].get("finish_reason"), body["choices"][0]["message"]
            outcome = Outcome.REFUSED if message.get("refusal") else _STOPS.get(stop)
            text = _text(message)
        except (LookupError, TypeError, AttributeError):
            outcome, text = Outcome.MALFORMED, None
        if outcome or not isinstance(text, str):
            raise NoAnswer(outcome or Outcome.MALFORMED, tokens=tokens)
        return Completion(text, tokens)

    def _send(self, prompt: Prompt) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            response = self._http.post(
                f"{self._route.base_url}/chat/completions", json=self._body(prompt), headers=headers
            )
        except (httpx2.ReadTimeout, httpx2.WriteTimeout):
            raise NoAnswer(Outcome.TIMEOUT) from None
        except httpx2.HTTPError:
            raise NoAnswer(Outcome.OUTAGE) from None
        body = None
        with suppress(ValueError, RecursionError):
            body = response.json()
        if not response.is_success:
            raise Rejected(response.status_code, body)
        if not isinstance(body, dict):
            raise NoAnswer(Outcome.MALFORMED, "Check the address.")
        return body

    def _address_hint(self) -> str:
        return "" if "/v1" in self._route.base_url else "Most such addresses end in /v1."

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        # OpenAI's newer models refuse the old name, and many other servers know no other.
        is_renamed = "max_tokens" in self.refused or provider_at(self._route.base_url) == "openai"
        messages = [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.content}]
        if "system" in self.refused:
            messages = [{"role": "user", "content": f"{prompt.instructions}\n\nThe user's message:\n{prompt.content}"}]
        body = {
            "model": prompt.model,
            "max_completion_tokens" if is_renamed else "max_tokens": prompt.most_tokens,
            "messages": messages,
        }
        form = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": prompt.schema}}
        return body if "response_format" in self.refused else body | {"response_format": form}


def _text(message: dict[str, Any]) -> str | None:
    """Some servers take all that a reasoning model says for its reasoning, and leave the content empty."""
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    places = (content, message.get("reasoning_content"), message.get("reasoning"))
    return next((text for text in places if isinstance(text, str) and text.strip()), None)
