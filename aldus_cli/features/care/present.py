"""Opening whatever vault is there, without making one, and knowing its key even when the file is damaged."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from aldus_cli.features.care import integrity
from aldus_cli.model.errors import NewerFormat, VaultDamaged
from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.store.database import Vault
from aldus_cli.store.keys import header, key_stores
from aldus_cli.store.keys.header import HEADER, VAULT
from aldus_cli.store.keys.remembering import Remembering
from aldus_cli.store.opening import open_vault


@dataclass(frozen=True)
class Present:
    """A whole `vault`, or the `damage` that was found, or neither where there is no vault."""

    vault: Vault | None = None
    damage: str | None = None
    key: bytes | None = None  # of a damaged vault whose header is whole


def exists(folder: Path) -> bool:
    return any((folder / name).exists() for name in (VAULT, HEADER, f"{VAULT}-wal"))


@contextmanager
def present(settings: Settings, prompts: Prompts) -> Iterator[Present]:
    """A locked vault, or one from a newer release, is an error: nothing says that it is damaged."""
    found = _look(settings, Remembering(prompts)) if exists(settings.data_dir) else Present()
    if found.vault is None:
        yield found
        return
    with closing(found.vault):
        yield found


def _look(settings: Settings, prompts: Remembering) -> Present:
    try:
        return Present(_whole(open_vault(settings, prompts)))
    except NewerFormat:
        raise
    except VaultDamaged as error:
        return Present(damage=str(error).partition(". ")[0] + ".", key=_key(settings, prompts))


def _whole(vault: Vault) -> Vault:
    try:
        integrity.require_whole(vault)
    except BaseException:
        vault.close()
        raise
    return vault


def _key(settings: Settings, prompts: Remembering) -> bytes | None:
    path, knowing = settings.data_dir / HEADER, replace(settings, passphrase=prompts.typed or settings.passphrase)
    try:
        return key_stores.fetch(header.read(path), knowing, prompts) if path.exists() else None
    except NewerFormat:
        raise
    except VaultDamaged:
        return None
