"""Which endpoint gets which key. A provider's own address is only ever put to pure functions."""

import pytest

from aldus_cli import InvalidInput
from aldus_cli.features.llm import policy
from aldus_cli.features.llm.policy import BASE_URLS, Route
from tests.features.llm.conftest import KEYS
from tests.features.llm.helpers import NOTE, backlog
from tests.support.models import Raw

PROVIDERS = pytest.mark.parametrize("provider", ["anthropic", "openai"])
READY = {"ready": True}


def key_in(sent):
    return sent.headers.get("x-api-key") or sent.headers.get("authorization", "").removeprefix("Bearer ")


def source(provider, url, key_env=None):
    return policy.source(Route(provider, url, "m", "m", True, key_env))


@PROVIDERS
def test_the_usual_key_is_for_the_providers_own_address_alone(provider):
    host = f"api.{provider}.com"
    for url in (BASE_URLS[provider], f"https://{host.upper()}:443/v1"):
        assert source(provider, url) == (f"{provider.upper()}_API_KEY", f"api-key:{provider}")
    others = [f"https://{host}.example", f"https://{host}:8443", f"https://x.example/{host}", f"https://x{host}"]
    for url in (*others, *(url for name, url in BASE_URLS.items() if name != provider), "http://[::1]:8080"):
        assert source(provider, url) == (None, f"api-key:{url}")


@pytest.mark.parametrize("host", ["api.openai.com", "192.0.2.1:8080", "localhost.example", "127.0.0.1.example"])
def test_no_key_crosses_a_network_in_the_clear(aldus, host):
    assert source("openai", f"http://{host}/v1", "OWN_API_KEY") == (None, None)
    with pytest.raises(InvalidInput, match="plain http"):
        aldus.models.set_key(f"http://{host}/v1", "kept-key")


@PROVIDERS
def test_another_endpoint_gets_only_the_key_named_for_it(sh, server, second_server, provider):
    sh.env |= KEYS | {"ANTHROPIC_AUTH_TOKEN": "test-key-token"}
    server.replies(READY, Raw(307, headers=(("Location", f"{second_server.url}/v1/messages"),)))
    sh("model", "use", provider, "--model", "m", "--base-url", server.url, "--key-env", "OWN_API_KEY")
    sh("model", "check")
    assert (key_in(server.sent[0]), server.text.count("test-key")) == ("test-key-own", 1)
    sh("model", "check", code=1)
    assert second_server.sent == []

    second_server.replies(Raw(401))
    chosen = sh("model", "use", provider, "--model", "m", "--base-url", second_server.url).out
    for said in (chosen, sh("model", "check", code=1).out):
        assert f"aldus model key {second_server.url}" in " ".join(said.split())
    assert (len(second_server.sent), second_server.text.count("test-key")) == (1, 0)
    assert not any(b"test-key" in file.read_bytes() for file in sh.home.rglob("*") if file.is_file())


def test_a_key_in_the_keychain_stays_with_its_address(sh, keychain, server, second_server):
    server.replies(READY), second_server.replies(READY)
    sh("model", "use", "openai", "--model", "m", "--base-url", server.url)
    assert f"aldus model key {server.url}" in " ".join(sh("model", "key", "openai", stdin=b"usual-key\n").err.split())
    sh("model", "check")
    sh("model", "key", f"{server.url}/", stdin=b"kept-key\n")
    sh("model", "check")
    assert "kept-key" not in sh("export").out
    assert not any(b"kept-key" in file.read_bytes() for file in sh.home.rglob("*") if file.is_file())
    sh("model", "use", "openai", "--model", "m", "--base-url", second_server.url)
    sh("model", "check")
    sh("model", "use", "openai", "--model", "m", "--base-url", server.url, "--key-env", "OWN_API_KEY")
    sh.env |= KEYS
    sh("model", "check")
    del sh.env["OWN_API_KEY"]
    sh("model", "key", server.url, "--remove")
    sh("model", "check", code=1)
    assert [key_in(sent) for sent in server.sent + second_server.sent] == ["", "kept-key", "test-key-own", ""]


def test_with_no_key_work_waits_and_the_config_cannot_give_one(cli, aldus, server):
    aldus.models.use("anthropic", base_url=server.url, key_env="OWN_API_KEY")
    aldus.capture(NOTE)
    cli.env["ANTHROPIC_API_KEY"] = "test-key-a"
    assert "OWN_API_KEY" in cli("enrich", code=1).err
    (cli.home / "config.toml").write_text('api_keys = { OWN_API_KEY = "from-config" }\n')
    cli.attempt("enrich")
    assert (server.sent, backlog(aldus)) == ([], [("waiting", "no_key", 1)])
    assert aldus.models.enrich().read == 1


@PROVIDERS
def test_a_key_is_not_shown_even_when_it_is_echoed(cli, server, provider):
    cli.env |= KEYS
    cli("model", "use", provider, "--model", "m", "--base-url", server.url, "--key-env", "OWN_API_KEY")
    server.replies(lambda sent: Raw(401, f'{{"error": {{"message": "bad key {key_in(sent)}"}}}}'.encode()))
    said = cli("model", "check", code=1).out
    assert "bad key [the key]" in " ".join(said.split())
    assert "test-key" not in said + cli("export").out + cli("model", "--json").out + cli("model", "usage", "--json").out
