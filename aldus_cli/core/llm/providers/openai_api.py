"""Any endpoint that speaks OpenAI's chat completions."""

from contextlib import suppress
from typing import Any

import httpx2

from aldus_cli.core.llm.outcomes import NoAnswer, Outcome
from aldus_cli.core.llm.policy import BASE_URLS
from aldus_cli.core.llm.providers import Completion, Prompt, by_status, counted

_STOPS = {"length": Outcome.CUT_OFF, "content_filter": Outcome.REFUSED}


class OpenAICompatible:
    def __init__(self, http: httpx2.Client, base_url: str, key: str | None) -> None:
        self._http, self._base_url, self._key = http, base_url, key

    def complete(self, prompt: Prompt) -> Completion:
        with self._http:
            body = self._send(prompt)
        tokens = counted(body.get("usage"), "prompt_tokens", "completion_tokens")
        try:
            stop, message = body["choices"][0].get("finish_reason"), body["choices"][0]["message"]
            outcome = Outcome.REFUSED if message.get("refusal") else _STOPS.get(stop)
            text = message.get("content")
        except (LookupError, TypeError, AttributeError):
            outcome, text = Outcome.MALFORMED, None
        if outcome or not isinstance(text, str):
            raise NoAnswer(outcome or Outcome.MALFORMED, tokens=tokens)
        return Completion(text, tokens)

    def _send(self, prompt: Prompt) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            response = self._http.post(f"{self._base_url}/chat/completions", json=self._body(prompt), headers=headers)
        except (httpx2.ReadTimeout, httpx2.WriteTimeout):
            raise NoAnswer(Outcome.TIMEOUT) from None
        except httpx2.HTTPError:
            raise NoAnswer(Outcome.OUTAGE) from None
        body = None
        with suppress(ValueError, RecursionError):
            body = response.json()
        if not response.is_success:
            raise by_status(response.status_code, body, self._key)
        if not isinstance(body, dict):
            raise NoAnswer(Outcome.MALFORMED, "Check the address.")
        return body

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        # OpenAI's newer models refuse the old name, and many other servers know no other.
        limit = "max_completion_tokens" if self._base_url == BASE_URLS["openai"] else "max_tokens"
        return {
            "model": prompt.model,
            limit: prompt.most_tokens,
            "messages": [
                {"role": "system", "content": prompt.instructions},
                {"role": "user", "content": prompt.content},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": prompt.schema},
            },
        }
