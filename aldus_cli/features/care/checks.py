"""The single checks of `doctor`. Each says what it found and, where something is amiss, the fix."""

import shlex
import sys
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, Protocol

from aldus_cli.features.calendars import cache
from aldus_cli.features.care import conflicts, integrity, local_copies
from aldus_cli.features.care.backup import last_backup
from aldus_cli.model.errors import AldusError, VaultDamaged
from aldus_cli.model.results import NOT_IN_JSON, Result
from aldus_cli.model.settings import Settings
from aldus_cli.store import state, visibility
from aldus_cli.store.calendars import every as every_calendar
from aldus_cli.store.copies import COPIES
from aldus_cli.store.index import keeping
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

BACKUP_DUE = timedelta(days=30)
TICK_DUE = timedelta(days=1)
FEED_DUE = timedelta(days=2)
REBUILD = "aldus doctor --rebuild"
_NOTES_NAMED = 5
_STALLED = {
    "cron": "See that the cron service is running.",
    "launchd": "Allow it under Login Items in System Settings, then run aldus cron install",
    "systemd": "Run aldus cron install, which starts the timer again.",
}


@dataclass(frozen=True)
class Check(Result):
    name: str
    status: Literal["ok", "warning", "failed", "skipped"]
    detail: str
    fix: str | None = None
    exit_code: int = field(default=0, metadata=NOT_IN_JSON)


class Job(Protocol):
    @property
    def installed(self) -> bool: ...
    @property
    def scheduler(self) -> str | None: ...
    @property
    def last_run(self) -> datetime | None: ...
    @property
    def error(self) -> str | None: ...


def failed(name: str, error: AldusError, fix: str | None = None) -> Check:
    """An error's message is its cause and then its fix."""
    cause, _, rest = str(error).rpartition(". ")
    if fix or not cause:
        return Check(name, "failed", str(error), fix, error.exit_code)
    return Check(name, "failed", f"{cause}.", rest, error.exit_code)


def file_modes(folder: Path) -> Check:
    if sys.platform == "win32" or not folder.is_dir():
        return Check("file modes", "skipped", "There are none to check.")
    paths = [folder, *sorted(folder.glob("vault.*")), *sorted(folder.glob(f"{COPIES}/*"))]
    if shared := [str(path) for path in paths if _is_shared(path)]:
        detail = f"Open to other users: {', '.join(Path(path).name for path in shared)}."
        return Check("file modes", "warning", detail, shlex.join(["chmod", "go-rwx", *shared]))
    return Check("file modes", "ok", "Only you can read the folder and its files.")


def references(ws: Workspace, fix: str) -> Check:
    tables = integrity.dangling_tables(ws.vault)
    if not tables:
        return Check("integrity", "ok", "Every page, table and reference is whole.")
    detail = f"Rows refer to others that are missing, in: {', '.join(tables)}."
    is_derived = integrity.are_rebuilt(tables)
    return Check("integrity", "failed", detail, REBUILD if is_derived else fix, VaultDamaged.exit_code)


def index(ws: Workspace) -> Check:
    if found := integrity.index_faults(ws.vault):
        return Check("index", "failed", f"The search index is damaged: {found[0]}.", REBUILD, VaultDamaged.exit_code)
    if state.get(ws.vault, "index") != keeping.VERSION:
        return Check("index", "ok", "The next search builds it.")
    if wrong := integrity.out_of_step(ws.vault):
        return Check("index", "warning", f"It is out of step with {wrong} of the records.", REBUILD)
    return Check("index", "ok", "It matches the records.")


def feeds(ws: Workspace) -> Check:
    if not visibility.is_granted(ws.vault, "calendar.read"):
        return Check("feeds", "skipped", "Reading calendars is not allowed.")
    calendars = [cache.reread(ws, row) for row in every_calendar(ws)]
    if failing := [f"{row.name}: {row.error}" for row in calendars if row.error]:
        return Check("feeds", "warning", " ".join(failing), "aldus calendar refresh, or aldus calendar remove NAME")
    # A file is read again whenever it changes, so only a feed's copy can grow old.
    copied = {row.name: row.refreshed_at for row in calendars if row.is_feed}
    if old := [name for name, at in copied.items() if ws.now() - at > FEED_DUE]:
        detail = f"Not refreshed for over {FEED_DUE.days} days: {', '.join(old)}."
        return Check("feeds", "warning", detail, "aldus calendar refresh")
    return Check("feeds", "ok", "Every calendar is fresh." if calendars else "No calendar is added.")


def mirror(ws: Workspace) -> Check:
    from aldus_cli.features.notes.service import Mirror

    if (health := Mirror(ws).health()) is None:
        return Check("mirror", "ok", "No folder is mirrored.")
    if not health.is_there:
        fix = f"Mount its disk, or run aldus mirror {shlex.quote(health.folder)}, or aldus mirror --stop"
        return Check("mirror", "warning", f"{health.folder} is missing or empty.", fix)
    if not health.problems:
        return Check("mirror", "ok", f"Every note in {health.folder} is whole.")
    named = [f"{problem.path}: {problem.why}" for problem in health.problems[:_NOTES_NAMED]]
    more = [f"And {len(health.problems) - len(named)} more."] * (len(health.problems) > len(named))
    return Check("mirror", "warning", " ".join(named + more), "Mend those notes, then run aldus mirror")


def cron(job: Job, settings: Settings) -> Check:
    # A recent run counts without a job of ours, since another scheduler may do it. An old one was run by hand.
    is_recent = job.last_run is not None and settings.clock() - job.last_run <= TICK_DUE
    if job.error and (job.installed or is_recent):
        return Check("cron", "warning", f"The last tick failed: {job.error}", "Mend that, then run aldus tick")
    if job.last_run and is_recent:
        whence = "" if job.installed else " It is not scheduled by Aldus: aldus cron install"
        return Check("cron", "ok", f"The last tick ran {_ago(job.last_run, settings)}.{whence}")
    if not job.installed:
        return Check("cron", "warning", "Not installed: no reminders and no morning plan.", "aldus cron install")
    detail = f"the last tick ran {_ago(job.last_run, settings)}" if job.last_run else "it has not run yet"
    return Check("cron", "warning", f"Installed, but {detail}.", _STALLED[job.scheduler or "cron"])


def backup(settings: Settings) -> Check:
    if (last := last_backup(settings)) is None:
        return Check("backup", "warning", "No backup has been made from here.", "aldus backup FILE")
    detail = f"The last one was made {_ago(last, settings)}."
    if settings.clock() - last > BACKUP_DUE:
        return Check("backup", "warning", detail, "aldus backup FILE")
    return Check("backup", "ok", detail)


def other_copies(settings: Settings) -> Check:
    folder = settings.data_dir
    if found := conflicts.described(folder):
        return Check("copies", "warning", found, conflicts.remedy(folder))
    if not (made := local_copies.days(folder)):
        return Check("copies", "ok", "No conflict copy, and no daily copy yet.")
    return Check("copies", "ok", f"No conflict copy. The last daily copy is of {max(made)}.")


def _is_shared(path: Path) -> bool:
    try:
        return bool(path.stat().st_mode & 0o077)
    except OSError:
        return False


def _ago(then: datetime, settings: Settings) -> str:
    now = settings.clock()
    return Voice("en", now.date()).ago(now - then)
