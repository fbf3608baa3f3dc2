"""Aldus as a library. Names load on first use, so that a command imports only what it needs."""

TYPE_CHECKING = False  # every command loads this file, and a warm one has no time for `typing`
if TYPE_CHECKING:
    from aldus_cli.app import Aldus
    from aldus_cli.model.errors import (
        AldusError,
        ConfigError,
        Forbidden,
        InvalidInput,
        NotFound,
        Refused,
        StorageError,
        Unreachable,
        VaultDamaged,
        VaultLocked,
    )
    from aldus_cli.servers.client import Client

__version__ = "0.2.0"
__all__ = [
    "Aldus",
    "AldusError",
    "Client",
    "ConfigError",
    "Forbidden",
    "InvalidInput",
    "NotFound",
    "Refused",
    "StorageError",
    "Unreachable",
    "VaultDamaged",
    "VaultLocked",
]
_HOMES = {"Aldus": "app", "Client": "servers.client"}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"aldus_cli.{_HOMES.get(name, 'model.errors')}"), name)
