"""The checks of `aldus doctor`. Each says what it found and, where something is amiss, the fix. None makes a vault."""

import shlex
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, Protocol

from aldus_cli.features.calendars import events
from aldus_cli.features.planner.planner import Planner
from aldus_cli.features.upkeep import conflict_remedy, describe_conflicts
from aldus_cli.model.errors import AldusError, VaultDamaged, VaultLocked
from aldus_cli.model.results import NOT_IN_JSON, Result
from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.store import agenda, integrity, state, visibility
from aldus_cli.store.backups import local_copies
from aldus_cli.store.backups.archive import last_backup
from aldus_cli.store.backups.restore import Present, present
from aldus_cli.store.calendars import every as every_calendar
from aldus_cli.store.index import upkeep
from aldus_cli.store.index.upkeep import VERSION
from aldus_cli.store.keys import header
from aldus_cli.store.opening import key_store_of
from aldus_cli.store.vault_folder import COPIES
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

_BACKUP_DUE = timedelta(days=30)
_TICK_DUE = timedelta(days=1)
_FEED_DUE = timedelta(days=2)
_REBUILD = "aldus doctor --rebuild"
_NOTES_NAMED = 5
_STALLED = {
    "cron": "See that the cron service is running.",
    "launchd": "Allow it under Login Items in System Settings, then run aldus cron install",
    "systemd": "Run aldus cron install, which starts the timer again.",
}

_ORDER = (
    "rebuild",
    "config",
    "key store",
    "recovery",
    "file modes",
    "integrity",
    "index",
    "feeds",
    "mirror",
    "cron",
    "backup",
    "copies",
)


def _rebuild_projections(ws: Workspace) -> int:
    """The index, the cached events and the plan. Returns how many records are indexed."""
    indexed = upkeep.rebuild(ws.vault, ws.zone)
    agenda.rebuild(ws.vault)
    integrity.drop_projections(ws.vault)
    events.events(ws, ws.now().date(), ws.now().date())
    Planner(ws).today()
    return indexed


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
    def outdated(self) -> bool: ...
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


def _file_modes(folder: Path) -> Check:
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
    return Check("integrity", "failed", detail, _REBUILD if is_derived else fix, VaultDamaged.exit_code)


def index(ws: Workspace) -> Check:
    if found := integrity.index_faults(ws.vault):
        return Check("index", "failed", f"The search index is damaged: {found[0]}.", _REBUILD, VaultDamaged.exit_code)
    if state.get(ws.vault, "index") != VERSION:
        return Check("index", "ok", "The next search builds it.")
    if wrong := integrity.out_of_step(ws.vault):
        return Check("index", "warning", f"It is out of step with {wrong} of the records.", _REBUILD)
    return Check("index", "ok", "It matches the records.")


def feeds(ws: Workspace) -> Check:
    if not visibility.is_granted(ws.vault, "calendar.read"):
        return Check("feeds", "skipped", "Reading calendars is not allowed.")
    calendars = [events.reread(ws, row) for row in every_calendar(ws)]
    if failing := [f"{row.name}: {row.error}" for row in calendars if row.error]:
        return Check("feeds", "warning", " ".join(failing), "aldus calendar refresh, or aldus calendar remove NAME")
    # A file is read again whenever it changes, so only a feed's copy can grow old.
    copied = {row.name: row.refreshed_at for row in calendars if row.is_feed}
    if old := [name for name, at in copied.items() if ws.now() - at > _FEED_DUE]:
        detail = f"Not refreshed for over {_FEED_DUE.days} days: {', '.join(old)}."
        return Check("feeds", "warning", detail, "aldus calendar refresh")
    return Check("feeds", "ok", "Every calendar is fresh." if calendars else "No calendar is added.")


def mirror(ws: Workspace) -> Check:
    from aldus_cli.features.notes.mirror import Mirror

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
    is_recent = job.last_run is not None and settings.clock() - job.last_run <= _TICK_DUE
    if job.error and (job.installed or is_recent):
        return Check("cron", "warning", f"The last tick failed: {job.error}", "Mend that, then run aldus tick")
    if job.outdated:
        return Check("cron", "warning", "It runs every 5 minutes, so a reminder can come late.", "aldus cron install")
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
    if settings.clock() - last > _BACKUP_DUE:
        return Check("backup", "warning", detail, "aldus backup FILE")
    return Check("backup", "ok", detail)


def _other_copies(settings: Settings) -> Check:
    folder = settings.data_dir
    if found := describe_conflicts(folder):
        return Check("copies", "warning", found, conflict_remedy(folder))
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


def examine(
    settings: Settings, prompts: Prompts, job: Job, config_error: AldusError | None, *, rebuild: bool = False
) -> list[Check]:
    """`job` and `config_error` come from the layers above this one."""
    found = [
        failed("config", config_error) if config_error else Check("config", "ok", "Every setting is valid."),
        *_of_the_vault(settings, prompts, rebuild=rebuild and not config_error),
        _recovery(settings),
        _file_modes(settings.data_dir),
        cron(job, settings),
        backup(settings),
        _other_copies(settings),
    ]
    named = {check.name: check for check in found}
    names = _ORDER if rebuild else _ORDER[1:]
    return [named.get(name) or Check(name, "skipped", _why_skipped(name)) for name in names]


def exit_code(found: list[Check]) -> int:
    return max(check.exit_code for check in found)


def _recovery(settings: Settings) -> Check:
    try:
        found = header.read(settings.data_dir / header.HEADER)
    except AldusError:
        return Check("recovery", "skipped", "It needs a whole header.")
    if found.depends_on_keychain():
        return Check("recovery", "warning", "The keychain is the only way into this vault.", "aldus key protect")
    if ways := found.other_ways_in():
        return Check("recovery", "ok", f"Your recovery {' or '.join(ways)} replaces a lost key.")
    return Check("recovery", "ok", "The vault does not depend on a keychain.")


def _why_skipped(name: str) -> str:
    return (
        "It needs a valid config and an open, whole vault." if name == "rebuild" else "It needs an open, whole vault."
    )


def _of_the_vault(settings: Settings, prompts: Prompts, *, rebuild: bool) -> list[Check]:
    try:
        with present(settings, prompts) as found:
            return list(_inside(found, settings, prompts, rebuild=rebuild))
    except VaultLocked as error:
        return [failed("key store", error, "Unlock the store, put the key back, or see `aldus key --help`.")]
    except AldusError as error:
        return [failed("integrity", error)]


def _inside(found: Present, settings: Settings, prompts: Prompts, *, rebuild: bool) -> Iterator[Check]:
    folder = settings.data_dir
    if found.vault or found.key:
        yield Check("key store", "ok", f"The {key_store_of(folder)} store holds this vault's key.")
    if found.vault:
        yield from _of_the_content(Workspace(found.vault, settings, prompts), rebuild=rebuild)
    elif found.damage:
        fix = _restoring(settings) if found.key else "aldus key recover, or aldus restore FILE"
        yield Check("integrity", "failed", found.damage, fix, VaultDamaged.exit_code)
    else:
        yield Check(
            "key store", "warning", f"There is no vault in {folder}.", "aldus capture TEXT, or aldus restore FILE"
        )


def _of_the_content(ws: Workspace, *, rebuild: bool) -> Iterator[Check]:
    if rebuild:
        yield _guarded("rebuild", lambda: _rebuilt(ws))
    yield _guarded("integrity", lambda: references(ws, _restoring(ws.settings)))
    yield _guarded("index", lambda: index(ws))
    yield _guarded("feeds", lambda: feeds(ws))
    yield _guarded("mirror", lambda: mirror(ws))


def _rebuilt(ws: Workspace) -> Check:
    return Check("rebuild", "ok", f"Made the plan, the events and the index anew ({_rebuild_projections(ws)} indexed).")


def _guarded(name: str, check: Callable[[], Check]) -> Check:
    try:
        return check()
    except AldusError as error:
        return failed(name, error)


def _restoring(settings: Settings) -> str:
    """A copy that is dated after today was made under a wrong clock, and need not be the newest."""
    today = str(settings.clock().astimezone(settings.zone).date())
    kept = sorted(local_copies.newest_first(settings.data_dir), key=lambda path: local_copies.day_of(path) > today)
    return f"aldus restore {shlex.quote(str(kept[0])) if kept else 'FILE'}"
