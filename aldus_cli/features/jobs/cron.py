"""Installing the job, and how its runs went. None of this needs the vault, so it works while that is locked."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from aldus_cli.features.jobs import lull, runs
from aldus_cli.features.jobs.schedulers import OTHER_WAYS, Crontab, Launchd, Scheduler, Systemd, command
from aldus_cli.model.errors import Refused, StorageError
from aldus_cli.model.results import Result
from aldus_cli.model.settings import Settings
from aldus_cli.store import codec
from aldus_cli.store.files import write_atomically
from aldus_cli.store.keys import header


@dataclass(frozen=True)
class CronStatus(Result):
    installed: bool
    line: str | None
    last_run: datetime | None
    last_success: datetime | None
    error: str | None  # of the last run
    scheduler: str | None = None  # cron, launchd or systemd
    outdated: bool = False  # an earlier release installed it, to run every five minutes


class Installed(NamedTuple):
    scheduler: str
    is_new: bool
    notices: list[str]


class Cron:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def check_vault(self) -> None:
        if _is_gone(folder := self._settings.data_dir):
            raise Refused(f"There is no vault in {folder}. Capture something first, or set ALDUS_HOME to its folder.")

    def install(self, env: Mapping[str, str]) -> Installed:
        """The vault's job in any other scheduler goes once this one is in place, as do those of vaults now gone."""
        self.check_vault()
        folder, schedulers = self._settings.data_dir, _schedulers()
        chosen = next((one for one in schedulers if shutil.which(one.program)), None)
        if chosen is None:
            raise Refused(f"There is no `crontab`, launchd or systemd here. {OTHER_WAYS}")
        is_new, notices = chosen.put(folder, command(folder, env)), []
        runs.keep(self._settings, installed=codec.stored(self._settings.clock()))
        for one in schedulers:
            try:
                if one is not chosen and one.drop(folder):
                    notices.append(f"It replaces this vault's {one.name} job.")
                for gone in filter(_is_gone, one.vaults()):
                    if one.drop(gone):
                        notices.append(f"Dropped the {one.name} job for {gone}, where there is no vault now.")
            except Refused as error:
                notices.append(f"Old {one.name} jobs were left as they are. {error}")
        return Installed(chosen.name, is_new, notices)

    def remove(self) -> list[str]:
        """The names of the schedulers that had the job."""
        if removed := [one.name for one in _schedulers() if one.drop(self._settings.data_dir)]:
            runs.keep(self._settings, installed=None, removed=codec.stored(self._settings.clock()))
        return removed

    def status(self) -> CronStatus:
        (scheduler, line), kept = self._job(), runs.read(self._settings)
        run, success = (codec.optional_instant(kept.get(name), self._settings.zone) for name in ("run", "success"))
        is_outdated = line is not None and lull.SCHEDULED not in line
        return CronStatus(line is not None, line, run, success, kept.get("error"), scheduler, is_outdated)

    def record(self, error: str | None) -> None:
        now, kept = codec.stored(self._settings.clock()), runs.read(self._settings)
        runs.keep(
            self._settings, run=now, before=kept.get("run"), success=kept.get("success") if error else now, error=error
        )

    def rest(self, began: datetime, signature: str, next_at: datetime | None) -> None:
        """Scheduled ticks may end at once until then, if the vault stays as it was when this one began."""
        since = began.timestamp()
        until = min(since + lull.LONGEST_SECONDS, next_at.timestamp() if next_at else float("inf"))
        with suppress(StorageError):
            write_atomically(self._settings.data_dir / lull.FILE, f"{since} {until} {signature}".encode())

    def _job(self) -> tuple[str | None, str | None]:
        for one in _schedulers():
            # Someone who may not use cron still wants to see the last run.
            with suppress(Refused):
                if line := one.line(self._settings.data_dir):
                    return one.name, line
        return None, None


def _schedulers() -> list[Scheduler]:
    """The best first. Only macOS has `launchctl`."""
    return [Launchd(), Crontab(), Systemd()]


def _is_gone(folder: Path) -> bool:
    """A folder that cannot be read may still hold its vault."""
    with suppress(OSError):
        return not any((folder / name).exists() for name in (header.VAULT, header.HEADER))
    return False
