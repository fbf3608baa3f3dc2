"""Installing the job, and how its runs went. None of this needs the vault, so it works while that is locked."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from aldus_cli.core.automation import crontab
from aldus_cli.core.domain.errors import Refused, StorageError
from aldus_cli.core.domain.results import Result
from aldus_cli.core.domain.settings import Settings
from aldus_cli.core.vault import codec
from aldus_cli.core.vault.files import write_atomically


@dataclass(frozen=True)
class CronStatus(Result):
    installed: bool
    line: str | None
    last_run: datetime | None
    last_success: datetime | None
    error: str | None  # of the last run


class Cron:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # In plaintext, to be written when the vault cannot be opened. It holds none of the user's words.
        self._file: Path = settings.data_dir / "vault.tick"

    def install(self, env: Mapping[str, str]) -> bool:
        return crontab.put(self._settings.data_dir, crontab.block(self._settings.data_dir, env))

    def remove(self) -> bool:
        return crontab.put(self._settings.data_dir, [])

    def status(self) -> CronStatus:
        line, kept = None, self._kept()
        # Someone with another scheduler and no cron still wants to see the last run.
        with suppress(Refused):
            line = crontab.installed(self._settings.data_dir)
        run, success = (codec.optional_instant(kept.get(name), self._settings.zone) for name in ("run", "success"))
        return CronStatus(line is not None, line, run, success, kept.get("error"))

    def record(self, error: str | None) -> None:
        now = codec.stored(self._settings.clock())
        outcome = {"run": now, "success": self._kept().get("success") if error else now, "error": error}
        with suppress(StorageError):
            write_atomically(self._file, json.dumps(outcome).encode())

    def _kept(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}
