"""Turning a model on: where text goes, and with which key."""

import os
from unittest import mock

import pytest

from aldus_cli import InvalidInput, Refused
from tests.features.llm.conftest import KEYS
from tests.features.llm.helpers import NOTE, outcomes, texts
from tests.support.models import Raw, item, items, response, verdicts

PROVIDERS = pytest.mark.parametrize("provider", ["anthropic", "openai"])
READY = {"ready": True}


@pytest.mark.parametrize("was_on", [False, True])
def test_nothing_is_sent_while_no_model_is_on(cli, server, was_on):
    cli.env |= KEYS | dict.fromkeys(("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"), server.url)
    if was_on:
        cli("model", "use", "anthropic", "--base-url", server.url)
        cli("model", "use", "openai", "--model", "m", "--base-url", server.url, "--local", "--for-private")
        cli("model", "use", "offline")
    with mock.patch("aldus_cli.features.llm.gateway.provider_for", side_effect=AssertionError):
        cli("capture", NOTE)
        cli("capture", "--private", "see the dentist")
        cli("tick")
        assert "best evidence" in cli("ask", "boiler").out
        for command in (["enrich"], ["enrich", "--earlier"], ["model", "check"]):
            assert "No model is on" in cli.error(*command)
    assert "Offline" in cli("model").out
    assert (server.sent, cli.json("model", "usage")["calls"]) == ([], [])


@PROVIDERS
@pytest.mark.parametrize("local", [False, True])
def test_the_environment_diverts_nothing_and_adds_nothing(aldus, server, second_server, provider, local):
    names = ["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY"]
    foreign = {"ANTHROPIC_AUTH_TOKEN": "foreign", "ANTHROPIC_CUSTOM_HEADERS": "X-Pass: foreign\nX-Api-Key: foreign"}
    foreign["ANTHROPIC_CUSTOM_HEADERS"] += "\nUser-Agent: foreign\nHost: foreign\nAnthropic-Version: foreign"
    aldus.models.use(provider, model="m", base_url=server.url, local=local)
    aldus.capture(NOTE)
    with mock.patch.dict(os.environ, dict.fromkeys(names, second_server.url) | foreign, clear=True):
        aldus.models.enrich()
    assert (texts(server), second_server.sent) == ([NOTE], [])
    assert "foreign" not in server.text


@pytest.mark.parametrize("status", [307, 308])
def test_a_redirect_is_not_followed(aldus, either, second_server, status):
    either.replies(Raw(status, headers=(("Location", f"{second_server.url}/v1/messages"),)))
    aldus.capture(NOTE)
    assert aldus.models.enrich().outcomes == {"denied": 1}
    assert (len(either.sent), second_server.sent) == (1, [])


@pytest.mark.parametrize("private", [False, True])
def test_no_model_stands_in_for_one_that_fails(aldus, remote, second_server, private):
    aldus.models.use("openai", model="mine", base_url=second_server.url, local=True, for_private=True)
    failing, other = (second_server, remote) if private else (remote, second_server)
    failing.replies(Raw(500))
    aldus.capture(NOTE, private=private)
    assert aldus.models.enrich().outcomes == {"outage": 1}
    with pytest.raises(Refused, match="could not be reached"):
        aldus.ask("boiler", private=private)
    assert (len(failing.sent), other.sent) == (2, [])


@PROVIDERS
@pytest.mark.parametrize("local", [False, True])
def test_only_the_users_word_makes_an_address_local(aldus, server, provider, local):
    aldus.models.use(provider, model="m", base_url=server.url, local=local)
    aldus.capture("write to dana@example.com")
    aldus.capture("see the dentist", private=True)
    aldus.models.enrich()
    assert texts(server) == (["write to dana@example.com", "see the dentist"] if local else ["write to [EMAIL_1]"])


def test_a_model_for_private_text_gets_that_alone_and_only_from_then_on(aldus, remote, second_server):
    aldus.capture("see the oculist", private=True)
    aldus.capture(NOTE)
    aldus.models.use("openai", model="mine", base_url=second_server.url, local=True, for_private=True)
    aldus.capture("see the dentist", private=True)
    aldus.models.enrich()
    assert (texts(remote), texts(second_server)) == ([NOTE], ["see the dentist"])
    aldus.models.use("offline", for_private=True)
    aldus.capture("see the surgeon", private=True)
    assert aldus.models.enrich(earlier=True).outcomes == {"private": 2}
    assert (len(remote.sent), len(second_server.sent)) == (1, 1)


def test_what_waited_for_one_endpoint_does_not_go_to_the_next(aldus, server, second_server):
    aldus.models.use("openai", model="mine", base_url=server.url, local=True)
    aldus.capture(NOTE)
    aldus.models.use("anthropic", base_url=second_server.url)
    aldus.models.enrich(retry=True)
    assert (server.sent, second_server.sent) == ([], [])


@pytest.mark.parametrize(
    "given",
    [
        {"provider": "gemini"},
        {"provider": "offline"},
        {"model": None},
        {"model": " "},
        {"model": "a\x1b[2Jb"},
        {"for_private": True},
        {"key_env": "OPENAI_API_KEY"},
        {"key_env": "sk-pasted"},
        {"base_url": "http://models.invalid/v1", "local": True, "key_env": "OWN_API_KEY"},
        {"base_url": None, "local": True},
        *(
            {"base_url": url}
            for url in (
                "127.0.0.1:8080",
                "ftp://127.0.0.1",
                "http://",
                "http://[::1",
                "http://127.0.0.1:0",
                "http://127.0.0.1:99999",
                "http://127.0.0.1/a b",
                "http://127.0.0.1/\nv1",
                "http://me:pw@127.0.0.1",
                "http://:pw@127.0.0.1",
                "http://127.0.0.1/v1?key=abc",
                "http://models.invalid/v1",
            )
        ),
    ],
    ids=str,
)
def test_a_bad_choice_changes_nothing(aldus, remote, given):
    before = aldus.models.status()
    with pytest.raises(InvalidInput):
        aldus.models.use(**{"provider": "openai", "model": "m", "base_url": remote.url} | given)
    assert aldus.models.status() == before


@pytest.mark.parametrize("words", [["level", "5"], ["level", "two"], ["speed", "1"], ["concurrent_calls", "0"]])
def test_a_bad_limit_changes_nothing(cli, words):
    before = cli.json("model")
    cli.error("model", "set", *words, code=2)
    assert cli.json("model") == before


def test_check_sends_the_same_bytes_whatever_the_vault_holds(aldus, either):
    either.replies(READY)
    aldus.models.check()
    aldus.trust.grant("memory.ai_assist")
    aldus.projects.add("There", brief="are you there")
    aldus.memories.add("I am never there on Mondays")
    aldus.capture("are you there? ask Dana about the connection test")
    assert [(one.model, one.ok) for one in aldus.models.check()] == [("small", True), ("large", True)]
    assert [sent.raw for sent in either.sent[2:]] == [sent.raw for sent in either.sent[:2]]
    assert outcomes(aldus) == ["ok"] * 4


def test_the_fast_model_reads_and_the_strong_one_checks_and_answers(aldus, either):
    aldus.capture("lovely dinner, though shellfish has never agreed with me")
    either.replies(items(item("memory", "shellfish has never agreed with me")), verdicts(False), response())
    aldus.models.enrich()
    aldus.ask("dinner")
    assert [sent.body["model"] for sent in either.sent] == ["small", "large", "large"]
    assert [call.purpose for call in aldus.models.usage().calls] == ["ask", "check", "enrich"]
