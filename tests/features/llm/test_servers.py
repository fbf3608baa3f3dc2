"""Servers that bend the protocol: what they refuse, where they put the answer, and how much they send."""

import gzip
import json
import threading
import tracemalloc

import pytest

from aldus_cli.model.records import MemoryKind
from tests.features.llm.helpers import NOTE, READ, READING, titles, until
from tests.support.models import Raw, Said, items

GOOD, DRAFT = json.dumps(READING), json.dumps(items())


def error(message):
    return Raw(400, json.dumps({"error": {"message": message}}).encode())


def fussy(sent):
    if "max_tokens" in sent.body:
        return error("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if sent.body["messages"][0]["role"] == "system":
        return error("Unsupported value: 'messages[0].role' does not support 'system' with this model.")
    return error("This response_format type is unavailable now") if "response_format" in sent.body else {"ready": True}


def test_what_a_server_refuses_is_left_out_from_then_on(sh, server):
    server.replies(fussy)
    sh("model", "use", "openai", "--model", "m", "--base-url", server.url)
    sh("model", "check")
    sh("model", "check")
    assert (len(server.sent), server.sent[4].body["max_completion_tokens"]) == (5, 4096)
    assert '{"ready": boolean}' in server.sent[4].body["messages"][0]["content"]


def test_an_anthropic_endpoint_may_take_no_schema(aldus, remote):
    remote.replies(error("output_config: Extra inputs are not permitted"), items())
    aldus.models.preview(NOTE), aldus.models.preview(NOTE)
    assert ["output_config" in sent.body for sent in remote.sent] == [True, False, False]


@pytest.mark.parametrize("said", ["max_tokens is too large: 4096", "max_tokens must be at most 2048", "unknown model"])
def test_any_other_complaint_is_shown_and_changes_nothing(aldus, either, said):
    either.replies(error(said))
    assert all(said in check.problem for check in aldus.models.check())
    assert [sent.body["max_tokens"] for sent in either.sent] == [4096, 4096]


def message(**fields):
    return Raw(200, json.dumps({"choices": [{"message": fields, "finish_reason": "stop"}]}).encode())


@pytest.mark.parametrize(
    "reply",
    [
        Said(f"<think>maybe\n```json\n{DRAFT}\n```</think>\n\n{GOOD}"),
        Said(f"hmm\n{DRAFT}\n</think>\n```JSON\n{GOOD}\n```"),
        Said(f"Here it is:\n```\n{GOOD}\n```\nAnything else?"),
        message(content="", reasoning_content=GOOD),
        message(content=None, reasoning=f"Two jobs.\n{GOOD}"),
        message(content=GOOD, reasoning_content=DRAFT),
        message(content=[{"type": "thinking"}, {"type": "text", "text": GOOD}]),
    ],
)
def test_the_answer_is_found(aldus, server, reply):
    aldus.models.use("openai", model="m", base_url=server.replies(reply).url)
    aldus.capture(NOTE)
    aldus.models.enrich()
    assert titles(aldus) == READ


def test_a_draft_in_an_unfinished_thought_is_no_answer(aldus, either):
    either.replies(Said(f"<think>perhaps\n{GOOD}"))
    aldus.capture(NOTE)
    assert aldus.models.enrich().outcomes == {"malformed": 1}


def test_the_prompt_lists_the_choices(aldus, either):
    aldus.models.preview(NOTE)
    body = either.sent[0].body
    prompt = body.get("system") or body["messages"][0]["content"]
    assert all(f'"{choice}"' in prompt for choice in (*MemoryKind, "commitment", "thought"))


@pytest.mark.parametrize(("provider", "path", "hint"), [("anthropic", "/v1", "Leave /v1"), ("openai", "", "in /v1")])
def test_the_hint_about_the_address_fits_the_provider(cli, aldus, server, provider, path, hint):
    aldus.models.use(provider, model="m", base_url=server.replies(Raw(404)).url + path)
    assert hint in aldus.models.check()[0].problem
    assert ("/v1" in cli.error("model", "use", provider, "--local", code=2)) == (provider == "openai")


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(("status", "said"), [(200, "over 2 MiB"), (500, "HTTP 500")])
def test_a_huge_response_is_not_read(aldus, either, status, said, packed):
    aldus.models.preview(NOTE)  # so that imports are not counted
    bomb = Raw(status, gzip.compress(b" " * 2**22) * 400, (("Content-Encoding", "gzip"),))
    either.replies(bomb if packed else Raw(status, b" " * 2**26))
    tracemalloc.start()
    problem, peak = aldus.models.check()[0].problem, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (said in problem, peak < 2**25) == (True, True), (problem, peak)


def test_an_endless_response_is_hung_up_on(aldus, either):
    aldus.models.preview(NOTE)
    either.replies(Raw(200, drips=threading.Event()))
    aldus.models.set_limit("timeout_seconds", 1)
    aldus.capture(NOTE)
    before = set(threading.enumerate())
    assert aldus.models.enrich().outcomes == {"timeout": 1}
    until(lambda: set(threading.enumerate()) <= before)
