"""Seeing to the daily copy after the day's first change. Every command loads this, and few need more of it."""

from contextlib import suppress
from datetime import date

from aldus_cli.model.errors import AldusError
from aldus_cli.store import copies
from aldus_cli.store.live import OpenVault
from aldus_cli.store.workspace import Workspace

# Up to here, copying costs less than starting a process to do it.
_SMALL_BYTES = 1 << 20


class DailyCopy:
    def __init__(self, ws: Workspace, vault: OpenVault) -> None:
        self._ws, self._vault = ws, vault
        self._tried: date | None = None

    def __call__(self) -> None:
        """The change is made, so nothing here may fail it. `doctor` gives the day of the last copy."""
        ws, today = self._ws, self._ws.now().date()
        if today == self._tried or copies.daily(ws.settings.data_dir, today).exists():
            return
        self._tried = today
        with suppress(AldusError, OSError):
            if self._vault.size() <= _SMALL_BYTES:
                from aldus_cli.features.care import local_copies

                local_copies.keep_daily(ws)
            else:
                from aldus_cli.features.llm.detaching import start_worker

                start_worker(ws, self._vault.key, str(today))
