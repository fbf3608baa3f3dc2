"""A systemd user timer for each vault, for systems without cron."""

import json
import re
from contextlib import suppress
from pathlib import Path

import platformdirs

from aldus_cli.features.jobs.scheduler import EVERY_MINUTES, OTHER_WAYS, attempt, run, tag
from aldus_cli.model.errors import Refused
from aldus_cli.store.files import storage_errors, write_atomically

_SYSTEMCTL = ("systemctl", "--user")
# The output is dropped, since reminders would put the user's words in the journal. A hook may outlast the tick.
_SERVICE = """# Vault: {folder}
[Unit]
Description=Aldus tick

[Service]
Type=oneshot
ExecStart={command}
StandardOutput=null
StandardError=null
KillMode=process
"""
_TIMER = f"""[Unit]
Description=Aldus tick, every {EVERY_MINUTES} minutes

[Timer]
OnCalendar=*:0/{EVERY_MINUTES}
AccuracySec=1s

[Install]
WantedBy=timers.target
"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})


class Systemd:
    name, program = "systemd", "systemctl"

    def vaults(self) -> list[Path]:
        named = (re.match(r'# Vault: (".*")\n', _read(path)) for path in sorted(_units().glob("aldus-tick-*.service")))
        return [Path(json.loads(found[1])) for found in named if found]

    def line(self, folder: Path) -> str | None:
        service, timer = _files(folder)
        found = re.search(r"(?m)^ExecStart=(.*)", _read(service))
        return found[1] if found and timer.exists() else None

    def put(self, folder: Path, words: list[str]) -> bool:
        service, timer = _files(folder)
        command = " ".join(f'"{word.translate(_ESCAPES)}"' for word in words)
        wanted = {service: _SERVICE.format(folder=json.dumps(str(folder)), command=command), timer: _TIMER}
        is_written, is_new = all(_read(path) == text for path, text in wanted.items()), not timer.exists()
        if is_written and not any(attempt(*_SYSTEMCTL, test, timer.name)[1] for test in ("is-enabled", "is-active")):
            return False
        with storage_errors(service):
            service.parent.mkdir(parents=True, exist_ok=True)
        for path, text in wanted.items():
            write_atomically(path, text.encode())
        complaint = attempt(*_SYSTEMCTL, "daemon-reload")[1] or attempt(*_SYSTEMCTL, "enable", "--now", timer.name)[1]
        if complaint:
            if is_new:
                _delete(folder)
            raise Refused(f"There is no `crontab`, and `systemctl` failed: {complaint}. {OTHER_WAYS}")
        return True

    def drop(self, folder: Path) -> bool:
        service, timer = _files(folder)
        if not (service.exists() or timer.exists()):
            return False
        if timer.exists():
            run(*_SYSTEMCTL, "disable", "--now", timer.name)
        _delete(folder)
        run(*_SYSTEMCTL, "daemon-reload")
        return True


def _units() -> Path:
    return platformdirs.user_config_path("systemd") / "user"


def _files(folder: Path) -> tuple[Path, Path]:
    stem = _units() / f"aldus-tick-{tag(folder)}"
    return stem.with_suffix(".service"), stem.with_suffix(".timer")


def _delete(folder: Path) -> None:
    for path in _files(folder):
        with storage_errors(path):
            path.unlink(missing_ok=True)


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(encoding="utf-8", errors="replace")
    return ""
