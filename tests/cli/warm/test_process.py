"""How the warm process starts and ends, and what commands do when it is in trouble."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from glob import glob
from pathlib import Path

import pytest

from aldus_cli.cli.warm import client


def leads_to(descriptor, file):
    with suppress(OSError):
        return descriptor.readlink() == file
    return False


def has_started(shell):
    return bool(list((shell.root / "run").glob("aldus-warm-*/*.lock")))


def test_a_script_a_hook_cron_and_the_library_start_none(alone):
    alone("capture", "Buy ink")
    alone.screen("tick")
    subprocess.run([sys.executable, "-c", "import aldus_cli; aldus_cli.Aldus.open().now()"], env=alone.env, check=True)
    alone.env["ALDUS_HOOK"] = "done"
    alone("now", "--line")
    assert not has_started(alone)


def test_a_terminal_starts_one_without_waiting_and_stop_ends_it(alone):
    alone.spy()
    assert "Buy ink" in alone.screen("capture", "Buy ink")
    assert not alone.ran_warm()
    pid = alone.until(lambda: alone.sockets and alone.server)
    assert alone.sockets[0].parent.stat().st_mode & 0o777 == 0o700
    alone("capture", "Buy glue")
    assert alone.ran_warm()
    assert alone.json("warm", "stop") == {"enabled": True, "running": False, "pid": None}
    alone.until(lambda: not alone.state(pid))


def test_racing_status_bars_start_one_which_is_replaced_if_it_is_killed(alone):
    assert {outcome.code for outcome in alone.race(*[("now", "--line")] * 3)} == {0}
    first = alone.until(lambda: alone.sockets and alone.server)
    [lock] = alone.sockets[0].parent.glob("*.lock")
    holders = {file.split("/")[2] for file in glob("/proc/[0-9]*/fd/*") if leads_to(Path(file), lock)}  # noqa: PTH207
    assert holders == {str(first)}
    os.kill(first, signal.SIGKILL)
    alone.until(lambda: not alone.state(first))
    assert (len(alone.sockets), alone.server) == (1, None)
    alone("now", "--line")
    assert alone.until(lambda: alone.server) != first


def test_a_frozen_one_is_passed_over_and_the_setting_ends_it(alone):
    pid = alone.json("warm", "start")["pid"]
    os.kill(pid, signal.SIGSTOP)
    try:
        alone("capture", "Buy ink")
    finally:
        os.kill(pid, signal.SIGCONT)
    assert (alone.server, len(alone.json("export")["inputs"])) == (pid, 1)
    alone("config", "set", "warm_start", "off")
    assert "Buy ink" in alone("list").out
    alone.until(lambda: not alone.state(pid))


@pytest.mark.parametrize("cause", ["ALDUS_WARM", "warm_start"])
def test_it_can_be_turned_off(alone, cause):
    if cause == "ALDUS_WARM":
        alone.env[cause] = "0"
    else:
        (alone.home / "config.toml").write_text("warm_start = false")
    alone.screen("now", "--line")
    assert cause in alone.error("warm", "start")
    assert (alone.json("warm")["enabled"], has_started(alone)) == (False, False)


def test_a_folder_that_others_can_enter_is_not_used(alone):
    folder = alone.root / "run" / f"aldus-warm-{os.geteuid()}"
    folder.mkdir()
    folder.chmod(0o755)
    assert alone("now", "--line").err == ""
    assert "not private" in alone.error("warm", "start")
    folder.rmdir()  # which shows that nothing was put in it


def test_it_ends_when_it_is_idle(alone):
    script = f"import {client.__name__} as client; raise SystemExit(client.start(idle_seconds=0.5).wait())"
    subprocess.run([sys.executable, "-c", script], env=alone.env, check=True, timeout=120)
    assert (has_started(alone), alone.sockets) == (True, [])


def test_it_ends_when_the_code_changes(alone, monkeypatch):
    package = shutil.copytree(client.PACKAGE, alone.root / "install" / "aldus_cli")
    monkeypatch.chdir(alone.root)
    alone.env["PYTHONPATH"] = str(package.parent)
    pid = alone.json("warm", "start")["pid"]
    with (package / "cli" / "entry.py").open("a") as file:
        file.write("\nprint('The new code')\n")
    assert alone("list").out.startswith("The new code")
    alone.until(lambda: not alone.state(pid))
