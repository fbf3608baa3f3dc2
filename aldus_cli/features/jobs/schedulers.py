"""The job that runs `tick` for a vault: a block in the crontab, a launchd agent or a systemd user timer.

Every other line of a crontab is left as it is. On macOS an agent can reach the login keychain, and cron cannot.
"""

import json
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2s
from pathlib import Path
from typing import Any, Protocol
from xml.parsers.expat import ExpatError

import platformdirs

from aldus_cli.features.jobs.lull import SCHEDULED
from aldus_cli.model.errors import Refused
from aldus_cli.store.files import storage_errors, write_atomically

OTHER_WAYS = "Install cron, or run `aldus tick` from another scheduler."

_BEGIN, _END = "# BEGIN aldus ", "# END aldus "

_LABEL = "local.aldus.tick."
# A variable, since launchd complains of a key that it does not know. It is only read back from the file.
_VAULT = "TICKED_VAULT"
_UNLOADING_SECONDS = 25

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
LogLevelMax=notice
"""
_TIMER = """[Unit]
Description=Aldus tick, every minute

[Timer]
OnCalendar=minutely
AccuracySec=1s

[Install]
WantedBy=timers.target
"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})


class Scheduler(Protocol):
    name: str
    program: str

    def vaults(self) -> list[Path]:
        """The folders that it has a job for."""

    def line(self, folder: Path) -> str | None:
        """What that vault's job runs, if it has one."""

    def put(self, folder: Path, words: list[str]) -> bool:
        """Returns whether anything changed, as `drop` does."""

    def drop(self, folder: Path) -> bool: ...


def command(folder: Path, env: Mapping[str, str]) -> list[str]:
    # By the interpreter's full path, since a job's PATH holds no virtual environment. -P keeps $HOME off sys.path.
    variables = (f"{name}={value}" for name, value in {**env, SCHEDULED: folder}.items())
    words = ["/usr/bin/env", *variables, sys.executable, "-P", "-m", "aldus_cli", "tick"]
    if not all(word.isprintable() for word in (*words, str(folder))):
        raise Refused("A path that the job would need holds a line break or another unprintable character.")
    return words


def tag(folder: Path) -> str:
    """Tells one vault's job from another's, in a name that cannot hold a path."""
    return blake2s(os.fsencode(folder), digest_size=4).hexdigest()


def attempt(*words: str, text: str = "") -> tuple[str, str | None]:
    """What the program printed, and its complaint if it failed."""
    try:
        given = text.encode(errors="surrogateescape")
        done = subprocess.run(words, input=given, capture_output=True, timeout=30, check=False)
    except OSError as error:
        raise Refused(f"`{words[0]}` cannot be run: {error.strerror}.") from None
    except subprocess.TimeoutExpired:
        raise Refused(f"`{words[0]}` did not answer.") from None
    complaint = " ".join(done.stderr.decode(errors="replace").split()) or f"status {done.returncode}"
    return done.stdout.decode(errors="surrogateescape"), complaint if done.returncode else None


def run(*words: str, text: str = "") -> None:
    if complaint := attempt(*words, text=text)[1]:
        raise Refused(f"`{words[0]}` failed: {complaint}")


class Crontab:
    name, program = "cron", "crontab"

    def vaults(self) -> list[Path]:
        return [Path(line.removeprefix(_BEGIN)) for line in _read_block() if line.startswith(f"{_BEGIN}/")]

    def line(self, folder: Path) -> str | None:
        return next((line for line in _split(_read_block(), folder)[1] if not line.startswith("#")), None)

    def put(self, folder: Path, words: list[str]) -> bool:
        if any("\\" in word for word in (*words, str(folder))):
            raise Refused("A path that cron would need holds a backslash, which a crontab cannot carry.")
        # cron takes an unescaped % for a line break. A failure is kept for `cron status`, not mailed each time.
        command = shlex.join(words).replace("%", "\\%")
        job = f"* * * * * {command} >/dev/null 2>&1"
        return _set_block(folder, [f"{_BEGIN}{folder}", job, f"{_END}{folder}"])

    def drop(self, folder: Path) -> bool:
        return _set_block(folder, [])


def _set_block(folder: Path, lines: list[str]) -> bool:
    before, old, after = _split(_read_block(), folder)
    if old != lines:
        run("crontab", "-", text="".join(f"{line}\n" for line in (*before, *lines, *after)))
    return old != lines


def _split(lines: list[str], folder: Path) -> tuple[list[str], list[str], list[str]]:
    begin, end = f"{_BEGIN}{folder}", f"{_END}{folder}"
    if begin not in lines:
        return lines, [], []
    start = lines.index(begin)
    if end not in lines[start:]:
        raise Refused(f"Your crontab has “{begin}” but not its END line. Mend it with `crontab -e`.")
    stop = lines.index(end, start) + 1
    return lines[:start], lines[start:stop], lines[stop:]


def _read_block() -> list[str]:
    if not shutil.which("crontab"):
        return []
    text, complaint = attempt("crontab", "-l")
    # Any other failure must not pass for an empty crontab, which would then be written over the real one.
    if complaint and not ("no crontab" in complaint.lower() or "no such file" in complaint.lower()):
        raise Refused(f"`crontab` failed: {complaint}")
    return text.removesuffix("\n").split("\n") if text else []


class Launchd:
    name, program = "launchd", "launchctl"

    def vaults(self) -> list[Path]:
        agents = (_read_agent(path) for path in sorted(_agents().glob(f"{_LABEL}*.plist")))
        return [Path(folder) for one in agents if (folder := one.get("EnvironmentVariables", {}).get(_VAULT))]

    def line(self, folder: Path) -> str | None:
        return shlex.join(_read_agent(_file(folder)).get("ProgramArguments", ())) or None

    def put(self, folder: Path, words: list[str]) -> bool:
        path = _file(folder)
        agent = {
            "Label": path.stem,
            "ProgramArguments": words,
            "EnvironmentVariables": {_VAULT: str(folder)},
            "StartInterval": 60,
            "RunAtLoad": True,
            "AbandonProcessGroup": True,  # a hook may outlast the tick
        }
        if _read_agent(path) == agent and _is_loaded(folder):
            return False
        self.drop(folder)
        with storage_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, plistlib.dumps(agent))
        attempt("launchctl", "enable", _service(folder))
        if complaint := attempt("launchctl", "bootstrap", _domain(), str(path))[1]:
            path.unlink()
            raise Refused(f"`launchctl` failed: {complaint}. Try again while you are logged in at the Mac itself.")
        return True

    def drop(self, folder: Path) -> bool:
        if not (path := _file(folder)).exists():
            return False
        if _is_loaded(folder):
            run("launchctl", "bootout", _service(folder))
            # It can return while a tick is still being stopped, and the label cannot be loaded again until then.
            deadline = time.monotonic() + _UNLOADING_SECONDS
            while _is_loaded(folder) and time.monotonic() < deadline:
                time.sleep(0.2)
        with storage_errors(path):
            path.unlink()
        return True


def _agents() -> Path:
    return Path.home() / "Library/LaunchAgents"


def _file(folder: Path) -> Path:
    return _agents() / f"{_LABEL}{tag(folder)}.plist"


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _service(folder: Path) -> str:
    return f"{_domain()}/{_file(folder).stem}"


def _is_loaded(folder: Path) -> bool:
    return attempt("launchctl", "print", _service(folder))[1] is None


def _read_agent(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError, ExpatError):
        return dict(plistlib.loads(path.read_bytes()))
    return {}


class Systemd:
    name, program = "systemd", "systemctl"

    def vaults(self) -> list[Path]:
        named = (
            re.match(r'# Vault: (".*")\n', _read_unit(path)) for path in sorted(_units().glob("aldus-tick-*.service"))
        )
        return [Path(json.loads(found[1])) for found in named if found]

    def line(self, folder: Path) -> str | None:
        service, timer = _files(folder)
        found = re.search(r"(?m)^ExecStart=(.*)", _read_unit(service))
        return found[1] if found and timer.exists() else None

    def put(self, folder: Path, words: list[str]) -> bool:
        service, timer = _files(folder)
        command = " ".join(f'"{word.translate(_ESCAPES)}"' for word in words)
        wanted = {service: _SERVICE.format(folder=json.dumps(str(folder)), command=command), timer: _TIMER}
        is_written, is_new = all(_read_unit(path) == text for path, text in wanted.items()), not timer.exists()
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


def _read_unit(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(encoding="utf-8", errors="replace")
    return ""
