"""Which key an endpoint gets. It comes from a variable or the keychain, and is never in the config or the vault."""

from contextlib import suppress
from typing import NamedTuple

from aldus_cli.features.llm import policy
from aldus_cli.features.llm.policy import BASE_URLS, KEY_VARIABLES, Route
from aldus_cli.model.errors import InvalidInput, VaultLocked
from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.store.keys import keychain


class Source(NamedTuple):
    variable: str | None  # wins over the keychain
    account: str | None  # in the keychain


def source(route: Route) -> Source:
    """A provider's usual key goes to that provider alone, and any other key to the address that it was given for."""
    if policy.is_in_the_clear(route.base_url):
        return Source(None, None)
    if policy.provider_at(route.base_url) == route.provider:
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
        return policy.NO_KEY_IN_THE_CLEAR
    is_own = policy.provider_at(route.base_url) == route.provider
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
    url = policy.checked_url(owner)
    if policy.is_in_the_clear(url):
        raise InvalidInput(policy.NO_KEY_IN_THE_CLEAR)
    return policy.provider_at(url) or url


def _account(owner: str) -> str:
    return f"api-key:{owner}"
