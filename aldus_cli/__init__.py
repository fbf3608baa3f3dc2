"""Aldus as a library. Names load on first use, so that a command imports only what it needs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aldus_cli.core.aldus import Aldus
    from aldus_cli.core.domain.errors import (
        AldusError,
        ConfigError,
        InvalidInput,
        NotFound,
        Refused,
        StorageError,
        VaultDamaged,
        VaultLocked,
    )

__version__ = "0.1.0"
__all__ = [
    "Aldus",
    "AldusError",
    "ConfigError",
    "InvalidInput",
    "NotFound",
    "Refused",
    "StorageError",
    "VaultDamaged",
    "VaultLocked",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("aldus_cli.core.aldus" if name == "Aldus" else "aldus_cli.core.domain.errors"), name)
