"""A provider's key: from its usual variable, or else from the keychain. It is never in the config or the vault."""

from contextlib import suppress

from aldus_cli.core.domain.errors import InvalidInput, VaultLocked
from aldus_cli.core.domain.settings import Settings
from aldus_cli.core.llm.policy import BASE_URLS


def find(settings: Settings, provider: str) -> str | None:
    if key := settings.api_keys.get(provider):
        return key
    from aldus_cli.core.vault import keychain

    with suppress(VaultLocked):
        return keychain.fetch(settings, _account(provider))
    return None


def keep(settings: Settings, provider: str, key: str | None) -> None:
    """None removes it."""
    from aldus_cli.core.vault import keychain

    if key is not None and not is_well_formed(key.strip()):
        raise InvalidInput("An API key is one word of plain characters.")
    if key is not None:
        keychain.store(settings, _account(provider), key.strip())
    elif keychain.fetch(settings, _account(provider)):
        keychain.remove(settings, _account(provider))


def is_well_formed(key: str) -> bool:
    return key.isascii() and key.isprintable() and len(key.split()) == 1


def how_to_give(provider: str) -> str:
    return f"Set {provider.upper()}_API_KEY, or run `aldus model key {provider}`."


def _account(provider: str) -> str:
    if provider not in BASE_URLS:
        raise InvalidInput(f"Only these take a key: {', '.join(BASE_URLS)}.")
    return f"api-key:{provider}"
