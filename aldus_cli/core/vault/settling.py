"""Bringing the header up to date once the key is at hand."""

from dataclasses import replace

from aldus_cli.core.domain.settings import Prompts, Settings
from aldus_cli.core.vault import header, keys
from aldus_cli.core.vault.header import HEADER, Header


def settle(settings: Settings, prompts: Prompts, key: bytes) -> Header:
    """Call it under `exclusive`."""
    path = settings.data_dir / HEADER
    found = header.read(path)
    if found.public_key and not found.vouches_for_public_key(key):
        prompts.notice(f"The public key in {path} was altered, and is put right. What was sealed to it is exposed.")
    settled = replace(found.with_key(key), owner=found.owner or keys.owner_mark(settings))
    header.write(path, settled)
    return settled
