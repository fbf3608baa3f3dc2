"""Running `aldus` as a script would, in this process or in one of its own."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pexpect
import pytest

from aldus_cli.cli.entry import run

COMMAND = [sys.executable, "-m", "aldus_cli"]
WEDNESDAY = "2026-03-11T10:00"


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def require(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(f"{program} is not installed")


def environment(root):
    """Nothing of the real user's: not their home, their bus or their editor."""
    (root / "run").mkdir(mode=0o700, exist_ok=True)
    return {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "HOME": str(root),
        "XDG_RUNTIME_DIR": str(root / "run"),
        "TMPDIR": str(root / "run"),
        "ALDUS_HOME": str(root / "home"),
        "ALDUS_KEY_STORE": "file",
        "ALDUS_NOW": WEDNESDAY,
        "ALDUS_NO_DAILY_COPY": "1",
        "ALDUS_WARM": "0",
        "TZ": "Europe/Berlin",
        "LC_ALL": "C.UTF-8",
    }


class Driver:
    def __init__(self, root):
        self.root = root
        self.home = root / "home"
        self.env = environment(root)

    def at(self, now):
        self.env["ALDUS_NOW"] = now
        return self

    def __call__(self, *args, code=0, **options):
        outcome = self.attempt(*map(str, args), **options)
        assert "Traceback" not in outcome.err
        assert outcome.code == code, outcome
        return outcome

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).out)

    def error(self, *args, code=1, **options):
        """The one line that a failed command prints."""
        outcome = self(*args, code=code, **options)
        assert outcome.out == ""
        [line] = [line for line in outcome.err.splitlines() if not line.startswith("Made an encrypted vault")]
        return line

    def commit(self, text, *flags):
        """The id of a new commitment, with any flags of `edit` applied."""
        number = self.json("capture", "--as", "commitment", text)["commitments"][0]["id"]
        if flags:
            self("edit", number, *flags)
        return number

    def ids(self, *args):
        return [record["id"] for record in self.json(*args)]

    def attempt(self, *args):
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
        stdin = mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO()))
        with mock.patch.dict(os.environ, self.env, clear=True), stdin, redirect_stdout(out), redirect_stderr(err):
            code = run(list(args))
        return Outcome(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


class Shell(Driver):
    def attempt(self, *args, stdin=None, **options):
        options |= {"stdin": subprocess.DEVNULL} if stdin is None else {"input": stdin}
        done = subprocess.run([*COMMAND, *args], env=self.env, capture_output=True, timeout=60, check=False, **options)
        return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())

    def spawn(self, *args, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*COMMAND, *map(str, args)], env=self.env, **pipes | options)

    def race(self, *commands):
        processes = [self.spawn(*command) for command in commands]
        outputs = [process.communicate(timeout=120) for process in processes]
        return [Outcome(process.returncode, *output) for process, output in zip(processes, outputs, strict=True)]

    def terminal(self, *args, size=(24, 80)):
        env = {"TERM": "xterm", **self.env}
        arguments = [*COMMAND[1:], *map(str, args)]
        # A test run in the background ignores SIGINT, and so would its children.
        hears_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        options = {"dimensions": size, "encoding": "utf-8", "timeout": 60, "preexec_fn": hears_ctrl_c}
        return pexpect.spawn(COMMAND[0], arguments, env=env, **options)

    def screen(self, *args, size=(24, 80)):
        with self.terminal(*args, size=size) as child:
            return child.read().replace("\r\n", "\n")

    def editor(self, body):
        """Make EDITOR a Python script, in which `path` is the buffer and `text` what it holds."""
        script = self.root / "my editor.py"
        head = "import os, subprocess, sys, pathlib\npath = pathlib.Path(sys.argv[1])\ntext = path.read_text()\n"
        script.write_text(head + body)
        self.env["EDITOR"] = f"{sys.executable} '{script}'"
