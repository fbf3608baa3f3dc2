"""The line for a status bar, which asks every few seconds. It is worked out once a minute, and after each change."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.store import kept_line
from aldus_cli.store.keys import header, key_stores

if TYPE_CHECKING:
    from aldus_cli.app import Aldus


def status_line(settings: Settings, prompts: Prompts, work_out: "Callable[[Aldus], str]") -> str:
    path = _place(settings)
    if path.exists():
        key = key_stores.fetch(header.read(settings.data_dir / header.HEADER), settings, prompts)
        if (line := kept_line.read(path, key)) is not None:
            return line
    from aldus_cli.app import Aldus
    from aldus_cli.store.opening import OpenVault

    with Aldus.open(settings=settings, prompts=prompts, create=False) as aldus:
        line, vault = work_out(aldus), aldus._ws.vault
    if isinstance(vault, OpenVault) and _place(settings) == path:
        kept_line.write(path, vault.key, line)
        # A `forget` may have come in between, and found nothing to discard.
        if _place(settings) != path:
            kept_line.discard(settings.data_dir)
    return line


def _place(settings: Settings) -> Path:
    """With the real minute too, so that an edited calendar file is seen under a fixed clock."""
    minutes = settings.clock().timestamp() // 60, time.time() // 60
    shaping = settings.zone, settings.language, settings.hours, settings.conventions
    return kept_line.place(settings.data_dir, (minutes, shaping))
