"""The form of an answer: how the prompt describes it, and how it is found in what a model says."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from aldus_cli.features.llm.request import F

_THOUGHT_BEGINS = re.compile(r"\s*<think(?:ing)?>")
_THOUGHT_ENDS = re.compile(r"</think(?:ing)?>")
_FENCE = re.compile(r"```(?:json)?", re.IGNORECASE)


def described(schema: dict[str, Any]) -> str:
    """Some servers enforce a schema without showing it to the model, and some take none."""
    return f"\nAnswer with one JSON object and nothing else: {_outline(schema, schema.get('$defs', {}))}"


def parsed(form: type[F], said: str) -> F | None:
    for candidate in _candidates(said):
        with suppress(ValidationError):
            return form.model_validate_json(candidate)
    return None


def _outline(node: dict[str, Any], named: dict[str, Any]) -> str:
    if "$ref" in node:
        return _outline(named[node["$ref"].rpartition("/")[2]], named)
    if "enum" in node:
        return "|".join(map(json.dumps, node["enum"]))
    if "anyOf" in node:
        return "|".join(_outline(choice, named) for choice in node["anyOf"])
    if "properties" in node:
        return "{" + ", ".join(f'"{name}": {_outline(one, named)}' for name, one in node["properties"].items()) + "}"
    return f"[{_outline(node['items'], named)}]" if "items" in node else str(node["type"])


def _candidates(said: str) -> Iterator[str]:
    """A draft inside a thought is never one. The opening tag may be missing, where the server's template wrote it."""
    yield said
    *thoughts, answer = _THOUGHT_ENDS.split(said, maxsplit=1)
    if not thoughts and _THOUGHT_BEGINS.match(said):
        return
    yield answer
    if len(pieces := _FENCE.split(answer)) > 2:
        yield pieces[-2]
        # The answer may itself quote a fence.
        yield _FENCE.split(answer, maxsplit=1)[1].rpartition("```")[0]
    yield answer[answer.rfind("\n{") + 1 :]
