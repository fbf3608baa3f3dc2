import plistlib
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.driver import environment, require
from tests.support.schedulers import only

ODD = """it's "100%h" $HOME ${USER} & <é>"""
PROGRAMS = {"cron": ["crontab", "systemctl"], "launchd": ["launchctl", "crontab"], "systemd": ["systemctl"]}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="systemd's folders are Linux's")
each = pytest.mark.parametrize("scheduler", ["cron", "launchd", pytest.param("systemd", marks=on_linux)])


def vault(sh, name):
    sh.env["ALDUS_HOME"] = str(sh.root / name)
    sh("capture", "--as", "thought", "The door sticks")
    return sh.root / name


def jobs(sh):
    table = (sh.root / "table").read_text() if (sh.root / "table").exists() else ""
    return table.count("# BEGIN aldus") + len(list(sh.root.glob("loaded/*")))


def files(sh):
    return [*sh.root.glob("Library/LaunchAgents/*"), *sorted(sh.root.glob(".config/systemd/user/*"))]


def ticks(sh, words):
    subprocess.run(words, env={"HOME": str(sh.root), "PATH": "/usr/bin:/bin"}, cwd="/", check=True)
    return sh.json("cron", "status")["last_success"] is not None


@each
def test_a_job_is_installed_once_seen_and_removed(sh, scheduler):
    only(sh, *PROGRAMS[scheduler])
    vault(sh, ODD)
    assert f"{scheduler} runs" in sh("cron", "install").out
    assert ("Already" in sh("cron", "install").out, jobs(sh)) == (True, 1)
    sh.env["TZ"] = "Asia/Tokyo"
    status = sh.json("cron", "install")
    assert (status["scheduler"], "Asia/Tokyo" in status["line"], jobs(sh)) == (scheduler, True, 1)
    [check] = [check for check in sh.json("doctor") if check["name"] == "cron"]
    assert (check["detail"], "cron service" in check["fix"]) == (
        "Installed, but it has not run yet.",
        scheduler == "cron",
    )
    assert (sh.json("cron", "remove")["installed"], jobs(sh), files(sh)) == (False, 0, [])


@each
def test_only_the_jobs_of_vaults_that_are_gone_are_dropped(sh, scheduler):
    only(sh, *PROGRAMS[scheduler])
    for name in ("kept", ODD):
        folder = vault(sh, name)
        sh("cron", "install")
    moved = folder.rename(sh.root / "moved")
    assert "no vault" in sh.error("cron", "install")
    assert (folder.exists(), jobs(sh)) == (False, 2)
    sh.env["ALDUS_HOME"] = str(moved)
    assert sh("cron", "install").err == f"Dropped the {scheduler} job for {folder}, where there is no vault now.\n"
    sh.env["ALDUS_HOME"] = str(sh.root / "kept")
    assert (jobs(sh), sh.json("cron", "status")["installed"]) == (2, True)


@each
def test_a_scheduler_that_refuses_leaves_nothing_installed(sh, scheduler):
    only(sh, *PROGRAMS[scheduler])
    vault(sh, "home")
    (sh.root / "deny").touch()
    assert "not allowed" in sh.error("cron", "install")
    assert (sh.json("cron", "status")["installed"], files(sh)) == (False, [])


def test_an_agent_replaces_the_crontab_block_and_ticks(sh):
    only(sh, "crontab")
    vault(sh, ODD)
    (sh.root / "table").write_text("0 3 * * * backup\n")
    sh("cron", "install")
    only(sh, "launchctl")
    assert "replaces this vault's cron job" in sh("cron", "install").err
    assert (sh.root / "table").read_text() == "0 3 * * * backup\n"
    [path] = files(sh)
    agent = plistlib.loads(path.read_bytes())
    assert (agent["Label"], agent["StartInterval"], path.stat().st_mode & 0o022) == (path.stem, 60, 0)
    assert ticks(sh, agent["ProgramArguments"])
    shutil.rmtree(sh.root / "loaded")
    assert ("Installed" in sh("cron", "install").out, jobs(sh)) == (True, 1)


@on_linux
def test_systemd_accepts_the_units_and_their_command_ticks(sh):
    require("systemd-analyze")
    only(sh, "systemctl")
    vault(sh, f"{ODD} back\\slash")
    sh("cron", "install")
    verify = ["systemd-analyze", "--user", "--man=no", "verify", *files(sh)]
    done = subprocess.run(verify, env=environment(sh.root), capture_output=True, text=True, check=False)
    assert (done.returncode, "aldus-tick" in done.stderr) == (0, False), done.stderr
    line = sh.json("cron", "status")["line"]
    # systemd reads %% and $$ as one character, and would expand a single one.
    assert ticks(sh, [re.sub(r"([%$])(\1?)", r"\2", word) for word in shlex.split(line)])


def test_without_a_scheduler_the_error_says_what_to_do(sh):
    only(sh)
    vault(sh, "home")
    assert "another scheduler" in sh.error("cron", "install")
