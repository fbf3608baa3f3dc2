"""Which models the user has turned on, the limits on them, and which key each endpoint gets.

A key comes from a variable or the keychain, and is never in the config or the vault.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field, fields
from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from aldus_cli.model.errors import InvalidInput, VaultLocked
from aldus_cli.model.results import NOT_IN_JSON, Result
from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.model.text import excerpt
from aldus_cli.store import llm, visibility
from aldus_cli.store.database import Vault
from aldus_cli.store.keys import keychain

Task = Literal["fast", "strong"]

OFFLINE = "offline"
NEVER_LEAVES = 4
_NO_KEY_IN_THE_CLEAR = "No key is sent over plain http. Use https, or a tunnel to 127.0.0.1."
BASE_URLS = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}
_ANTHROPIC_MODELS = ("claude-haiku-5-5", "claude-sonnet-5-6")
KEY_VARIABLES = {provider: f"{provider.upper()}_API_KEY" for provider in BASE_URLS}
# Anthropic's SDK adds the /v1 itself.
_EXAMPLE_PATHS = {"anthropic": "", "openai": "/v1"}


@dataclass(frozen=True)
class Route(Result):
    provider: str
    base_url: str
    model: str  # for reading
    strong_model: str  # for checks, conflicts and questions
    local: bool  # by the user's word alone
    key_env: str | None = None  # the variable that the user named for this address's key

    def model_for(self, task: Task) -> str:
        return self.model if task == "fast" else self.strong_model


@dataclass(frozen=True)
class Limits(Result):
    level: int = field(default=3, metadata={"range": (0, NEVER_LEAVES)})
    daily_tokens: int = field(default=200_000, metadata={"range": (0, 10**9)})
    concurrent_calls: int = field(default=2, metadata={"range": (1, 32)})
    input_tokens: int = field(default=4096, metadata={"range": (1024, 10**6)})
    output_tokens: int = field(default=4096, metadata={"range": (16, 128_000)})
    # A call must end within the worker's lease.
    timeout_seconds: int = field(default=120, metadata={"range": (1, 280)})


LIMITS = {one.name: one.metadata["range"] for one in fields(Limits)}


@dataclass(frozen=True)
class Policy(Result):
    """Two that are equal permit the same, so an answer is kept only if the policy is the one it was asked under."""

    main: Route | None
    private: Route | None
    limits: Limits
    shows_memories: bool
    revision: int = field(metadata=NOT_IN_JSON)

    @property
    def is_on(self) -> bool:
        return bool(self.main or self.private)

    def route(self, *, private: bool) -> Route | None:
        """None where no model may have the text. A model for private text is given no other, and the reverse."""
        if private:
            return self.private or (self.main if self.main and self.main.local else None)
        return self.main if self.main and (self.main.local or self.limits.level < NEVER_LEAVES) else None

    def place(self, *, private: bool) -> tuple[str, str, bool] | None:
        """Where such text goes, whichever model reads it there."""
        route = self.route(private=private)
        return (route.provider, route.base_url, route.local) if route else None


def load(vault: Vault) -> Policy:
    stored = llm.policy(vault)
    main, private = (Route(**stored[name]) if name in stored else None for name in ("main", "private"))
    limits = Limits(**{name: stored[name] for name in LIMITS if name in stored})
    return Policy(main, private, limits, visibility.is_granted(vault, "memory.ai_assist"), stored.get("revision", 0))


def put(vault: Vault, name: str, value: Route | int | None) -> None:
    llm.set_policy(vault, "revision", load(vault).revision + 1)
    llm.set_policy(vault, name, value)


def refused(vault: Vault, route: Route, model: str) -> frozenset[str]:
    """The parts of a request that this model has been found to refuse."""
    return frozenset(llm.policy(vault).get(_refusals(route, model), ()))


def note_refused(vault: Vault, route: Route, model: str, parts: frozenset[str]) -> None:
    llm.set_policy(vault, _refusals(route, model), sorted(parts))


def forget_refused(vault: Vault) -> None:
    for name in llm.policy(vault):
        if name.startswith("refused "):
            llm.set_policy(vault, name, None)


def _refusals(route: Route, model: str) -> str:
    return f"refused {route.provider} {route.base_url} {model}"


def route_of(
    provider: str, model: str | None, strong: str | None, base_url: str | None, *, local: bool, key_env: str | None
) -> Route:
    if provider not in BASE_URLS:
        raise InvalidInput(f"“{excerpt(provider)}” is not a provider. Choose from: {', '.join(BASE_URLS)}, {OFFLINE}.")
    path = _EXAMPLE_PATHS[provider]
    if local and not base_url:
        raise InvalidInput(f"A local model needs its address, such as --base-url http://127.0.0.1:8080{path}")
    defaults = _ANTHROPIC_MODELS if provider == "anthropic" and not model else (model, model)
    fast, strong = (model or defaults[0] or "").strip(), (strong or defaults[1] or "").strip()
    if not fast or not (fast + strong).isprintable():
        raise InvalidInput("Name the model as the endpoint knows it, with --model.")
    url = _checked_url(base_url or BASE_URLS[provider], path)
    if _is_in_the_clear(url) and not local:
        raise InvalidInput("Plain http would show your text to the network. Use https, or --local if it is yours.")
    if key_env is not None:
        _check_variable(key_env, url)
    return Route(provider, url, fast, strong or fast, local, key_env)


def _checked_url(url: str, example_path: str = "") -> str:
    try:
        parts = urlsplit(url.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_valid = False
    if not is_valid or " " in url.strip():
        raise InvalidInput(f"“{excerpt(url)}” is not an address such as https://example.com{example_path}")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InvalidInput("The address may hold no key or query. Give a key with `aldus model key`.")
    return parts.geturl().rstrip("/")


def provider_at(url: str) -> str | None:
    """The provider whose own address this is."""
    parts = urlsplit(url)
    if parts.scheme != "https" or parts.port not in (None, 443):
        return None
    return next((name for name, own in BASE_URLS.items() if urlsplit(own).hostname == parts.hostname), None)


def _is_in_the_clear(url: str) -> bool:
    """Whether what is sent there crosses a network unencrypted."""
    parts = urlsplit(url)
    try:
        is_loopback = parts.hostname == "localhost" or ip_address(parts.hostname or "").is_loopback
    except ValueError:
        is_loopback = False
    return parts.scheme != "https" and not is_loopback


def _check_variable(name: str, url: str) -> None:
    # By that ending it is also kept from hooks. The name is not repeated, since it may be the key itself.
    if not re.fullmatch(r"[A-Z0-9_]*API_KEY", name):
        raise InvalidInput("--key-env takes the name of a variable that ends in API_KEY, such as WORK_API_KEY.")
    if _is_in_the_clear(url):
        raise InvalidInput(_NO_KEY_IN_THE_CLEAR)
    if name in KEY_VARIABLES.values() and name != KEY_VARIABLES.get(provider_at(url) or ""):
        raise InvalidInput(f"{name} goes only to that provider. Put this endpoint's key in a variable of its own.")


class Source(NamedTuple):
    variable: str | None  # wins over the keychain
    account: str | None  # in the keychain


def source(route: Route) -> Source:
    """A provider's usual key goes to that provider alone, and any other key to the address that it was given for."""
    if _is_in_the_clear(route.base_url):
        return Source(None, None)
    if provider_at(route.base_url) == route.provider:
        return Source(route.key_env or KEY_VARIABLES[route.provider], _account(route.provider))
    return Source(route.key_env, _account(route.base_url))


def find(settings: Settings, route: Route, prompts: Prompts) -> str | None:
    variable, account = source(route)
    if variable and (key := settings.api_keys.get(variable)):
        return key
    with suppress(VaultLocked):
        return keychain.fetch(settings, account, prompts) if account else None
    return None


def keep(settings: Settings, owner: str, key: str | None, prompts: Prompts) -> None:
    """The owner is a provider, or the address of another endpoint. None removes its key."""
    account = _account(_checked_owner(owner))
    if key is not None and not is_well_formed(key.strip()):
        raise InvalidInput("An API key is one word of plain characters.")
    if key is not None:
        keychain.store(settings, account, key.strip(), prompts)
    elif keychain.fetch(settings, account, prompts):
        keychain.remove(settings, account, prompts)


def is_well_formed(key: str) -> bool:
    return key.isascii() and key.isprintable() and len(key.split()) == 1


def how_to_give(route: Route) -> str:
    variable, account = source(route)
    if account is None:
        return _NO_KEY_IN_THE_CLEAR
    is_own = provider_at(route.base_url) == route.provider
    command = f"aldus model key {route.provider if is_own else route.base_url}"
    if variable:
        return f"Set {variable}, or run `{command}`."
    return (
        f"{KEY_VARIABLES[route.provider]} and `aldus model key {route.provider}` serve only that provider's own "
        f"address. If this one needs a key, run `{command}`, or add --key-env NAME_API_KEY to `aldus model use`."
    )


def _checked_owner(owner: str) -> str:
    if owner in BASE_URLS:
        return owner
    if "://" not in owner:
        raise InvalidInput(f"A key is for {', '.join(BASE_URLS)} or the address of another endpoint.")
    url = _checked_url(owner)
    if _is_in_the_clear(url):
        raise InvalidInput(_NO_KEY_IN_THE_CLEAR)
    return provider_at(url) or url


def _account(owner: str) -> str:
    return f"api-key:{owner}"
