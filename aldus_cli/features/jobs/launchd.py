"""A launchd agent for each vault. On macOS an agent can reach the login keychain, and a cron job cannot."""

import os
import plistlib
import shlex
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from aldus_cli.features.jobs.scheduler import EVERY_MINUTES, attempt, run, tag
from aldus_cli.model.errors import Refused
from aldus_cli.store.files import storage_errors, write_atomically

_LABEL = "local.aldus.tick."
# A variable, since launchd complains of a key that it does not know. It is only read back from the file.
_VAULT = "TICKED_VAULT"
_UNLOADING_SECONDS = 25


class Launchd:
    name, program = "launchd", "launchctl"

    def vaults(self) -> list[Path]:
        agents = (_read(path) for path in sorted(_agents().glob(f"{_LABEL}*.plist")))
        return [Path(folder) for one in agents if (folder := one.get("EnvironmentVariables", {}).get(_VAULT))]

    def line(self, folder: Path) -> str | None:
        return shlex.join(_read(_file(folder)).get("ProgramArguments", ())) or None

    def put(self, folder: Path, words: list[str]) -> bool:
        path = _file(folder)
        agent = {
            "Label": path.stem,
            "ProgramArguments": words,
            "EnvironmentVariables": {_VAULT: str(folder)},
            "StartInterval": EVERY_MINUTES * 60,
            "RunAtLoad": True,
            "AbandonProcessGroup": True,  # a hook may outlast the tick
        }
        if _read(path) == agent and _is_loaded(folder):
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


def _read(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError, ExpatError):
        return dict(plistlib.loads(path.read_bytes()))
    return {}
