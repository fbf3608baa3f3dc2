import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.driver import Shell

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


class WarmShell(Shell):
    """A shell that may use and start a warm process."""

    def __init__(self, root, runtime=None):
        super().__init__(root)
        del self.env["ALDUS_WARM"]
        self.env["XDG_RUNTIME_DIR"] = str(runtime or root / "run")

    @property
    def server(self):
        return self.json("warm")["pid"]

    @property
    def sockets(self):
        return list(Path(self.env["XDG_RUNTIME_DIR"]).glob("aldus-warm-*/*.socket"))

    def spy(self, then=""):
        """After this, a hook notes which process ran each capture, and then runs the given line."""
        script = self.root / "spy"
        script.write_text(f'#!/bin/sh\ncat /proc/$PPID/cmdline >"{self.root}/seen"\n{then}\n')
        script.chmod(0o700)
        self("config", "set", "on_capture", script)

    def ran_warm(self):
        seen = (self.root / "seen").read_bytes()
        (self.root / "seen").unlink()
        return b"warm.server" in seen

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return found

    @staticmethod
    def state(pid):
        """As ps shows it, or None once it has ended."""
        with suppress(OSError):
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0].strip("ZX") or None
        return None


@pytest.fixture
def alone(tmp_path):
    """With a vault, and no warm process yet."""
    shell = WarmShell(tmp_path)
    shell("list")
    yield shell
    shell("warm", "stop")


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    starter = WarmShell(tmp_path_factory.mktemp("starter"))
    starter.env |= {"SECRET_API_KEY": "starter-secret-zq", "TZ": "Asia/Tokyo", "LANG": "zh_CN.UTF-8"}
    starter("warm", "start", cwd=starter.root)
    yield starter.root / "run"
    starter("warm", "stop")


@pytest.fixture
def warm(tmp_path, runtime, cli):
    """With a vault, and the module's warm process, which somebody with another environment started."""
    cli("list")
    shell = WarmShell(tmp_path, runtime)
    assert shell.sockets
    return shell
