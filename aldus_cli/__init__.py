"""Aldus as a library. Names load on first use, so that a command imports only what it needs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aldus_cli.client import Client
    from aldus_cli.core.aldus import Aldus
    from aldus_cli.core.domain.errors import (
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
_HOMES = {"Aldus": "core.aldus", "Client": "client"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"aldus_cli.{_HOMES.get(name, 'core.domain.errors')}"), name)
