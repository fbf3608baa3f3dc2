"""Running every check that can be run. It never makes a vault."""

import shlex
from collections.abc import Callable, Iterator

from aldus_cli.features.care import checks, local_copies, projections
from aldus_cli.features.care.checks import Check
from aldus_cli.features.care.present import Present, present
from aldus_cli.model.errors import AldusError, VaultDamaged, VaultLocked
from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.store.keys import header
from aldus_cli.store.opening import key_store_of
from aldus_cli.store.workspace import Workspace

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


def examine(
    settings: Settings, prompts: Prompts, job: checks.Job, config_error: AldusError | None, *, rebuild: bool = False
) -> list[Check]:
    """`job` and `config_error` come from the layers above this one."""
    found = [
        checks.failed("config", config_error) if config_error else Check("config", "ok", "Every setting is valid."),
        *_of_the_vault(settings, prompts, rebuild=rebuild and not config_error),
        _recovery(settings),
        checks.file_modes(settings.data_dir),
        checks.cron(job, settings),
        checks.backup(settings),
        checks.other_copies(settings),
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
        return [checks.failed("key store", error, "Unlock the store, put the key back, or see `aldus key --help`.")]
    except AldusError as error:
        return [checks.failed("integrity", error)]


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
    yield _guarded("integrity", lambda: checks.references(ws, _restoring(ws.settings)))
    yield _guarded("index", lambda: checks.index(ws))
    yield _guarded("feeds", lambda: checks.feeds(ws))
    yield _guarded("mirror", lambda: checks.mirror(ws))


def _rebuilt(ws: Workspace) -> Check:
    return Check("rebuild", "ok", f"Made the plan, the events and the index anew ({projections.rebuild(ws)} indexed).")


def _guarded(name: str, check: Callable[[], Check]) -> Check:
    try:
        return check()
    except AldusError as error:
        return checks.failed(name, error)


def _restoring(settings: Settings) -> str:
    """A copy that is dated after today was made under a wrong clock, and need not be the newest."""
    today = str(settings.clock().astimezone(settings.zone).date())
    kept = sorted(local_copies.newest_first(settings.data_dir), key=lambda path: local_copies.day_of(path) > today)
    return f"aldus restore {shlex.quote(str(kept[0])) if kept else 'FILE'}"
