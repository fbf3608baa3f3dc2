"""Real processes at a tenth of the cost: this one imports Aldus once, and forks for each command."""

import gc
import io
import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Self

from aldus_cli.cli import entry
from aldus_cli.cli.main import FAMILIES
from aldus_cli.cli.warm import client
from aldus_cli.store.keys import ciphers
from tests.support.driver import COMMAND, environment

HUNG_SECONDS = 300
_warm: dict[str, str] = {}  # what a command needs to find the warm process, while there is one


class Outcome(NamedTuple):
    code: int  # negative for a signal
    out: str
    err: str
    value: Any = None

    def __str__(self) -> str:
        return f"exit {self.code}, {(self.err or self.out).strip()[-400:]!r}"


class Child:
    """A fork that runs `work` in the given environment, with its output kept."""

    def __init__(self, env: dict[str, str], work: Callable[[], Any]) -> None:
        self._files = [tempfile.TemporaryFile() for _ in range(3)]  # noqa: SIM115 (`wait` closes them)
        self.pid = os.fork()
        if self.pid == 0:
            code = 70
            try:
                code = self._run(env, work)
            except BaseException:  # noqa: BLE001 (it must never return into the parent's code)
                traceback.print_exc()
            finally:
                os._exit(code)

    def _run(self, env: dict[str, str], work: Callable[[], Any]) -> int:
        os.environ.clear()
        os.environ.update(env)
        os.chdir(env["HOME"])
        for number, source in enumerate([os.open(os.devnull, os.O_RDONLY), *(f.fileno() for f in self._files[:2])]):
            os.dup2(source, number)
        sys.stdin, sys.stdout, sys.stderr = (
            os.fdopen(number, mode, 1, encoding="utf-8", closefd=False) for number, mode in enumerate("rww")
        )
        try:
            self._files[2].write(pickle.dumps(work()))
        except SystemExit as leaving:
            return int(leaving.code or 0)
        self._files[2].flush()
        return 0

    def kill(self) -> None:
        os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> Outcome:
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        written = []
        for file in self._files:
            with file:
                file.seek(0)
                written.append(file.read())
        out, err, value = written
        texts = out.decode(errors="replace"), err.decode(errors="replace")
        return Outcome(code, *texts, pickle.loads(value) if value and not code else None)


class Place:
    """A scratch user, whose `crontab` is a stub and whose reminders go to a file. Aldus writes only in `disk`."""

    def __init__(self, root: Path) -> None:
        self.root, self.disk, self.reminders = root, root / "disk", root / "reminders"
        self.home, self.notes = self.disk / "home", self.disk / "notes"
        for folder in (root / "bin", self.disk):
            folder.mkdir(parents=True)
        for name, body in (("crontab", ""), ("notify", 'echo "$2" >> "$HOME/reminders"')):
            (root / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
            (root / "bin" / name).chmod(0o700)
        self.env = environment(root) | {"PATH": str(root / "bin"), "ALDUS_PASSPHRASE": "a passphrase for stress"}
        self.env |= {"ALDUS_HOME": str(self.home), "DBUS_SESSION_BUS_ADDRESS": f"unix:path={root}/no-bus"}
        self.env["PYTHONPATH"] = os.environ.get("PYTHONPATH", "")

    def start(self, *args: object, before: Callable[[], None] = lambda: None) -> Child:
        def command() -> None:
            signal.alarm(HUNG_SECONDS)
            before()
            sys.argv = ["aldus", *map(str, args)]
            if _warm:
                _tally(b"+")
                client.hand_over(sys.argv[1:])
                _tally(b"-")
            entry.main()

        return Child(self.env | _warm, command)

    def run(self, *args: object) -> Outcome:
        return self.start(*args).wait()

    def call(self, work: Callable[[], Any]) -> Any:
        """In a fork, since a connection must not be open in a process that forks."""
        if (outcome := Child(self.env, work).wait()).code:
            raise Failed(str(outcome))
        return outcome.value

    def furnish(self) -> Self:
        """A little of everything. Commitments are 1 to 4, and 5 is a memory."""
        self.call(lambda: [must(*command) for command in FURNITURE])
        return self

    def save(self, name: str) -> None:
        shutil.rmtree(self.root / name, ignore_errors=True)
        shutil.copytree(self.disk, self.root / name)

    def load(self, name: str) -> None:
        for path in self.disk.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(self.root / name, self.disk, dirs_exist_ok=True)


class Failed(Exception):
    pass


FURNITURE = (
    ("capture", "Send Dana the contract by Friday 3pm #work +atlas"),
    ("capture", "Water the ferns every Tuesday"),
    ("capture", "Book the zeppelin tomorrow, 45 minutes"),
    ("capture", "Buy quinces"),
    ("capture", "I prefer aisle seats"),
    ("capture", "We decided to use Postgres because it has transactions"),
    ("capture", "--as", "thought", "A kiosk that sells maps"),
    ("note", "1", "She wants the annex too"),
    ("block", "3", "--on", "1"),
    ("start", "4"),
    ("done", "4"),
    ("config", "set", "notify_command", "notify"),
)
_FIRST_USES = (("tick",), ("today",), ("export", "--format", "ical"), ("forget", "7"), ("doctor",))


def here(*args: object) -> Outcome:
    """A command in this process. What `aldus` would end in a traceback is raised."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        code = entry.run([*map(str, args)])
    return Outcome(code, *(stream.buffer.getvalue().decode(errors="replace") for stream in (out, err)))


def must(*args: object) -> Any:
    """What a command that has no reason to fail prints, from this process. It is parsed if JSON was asked for."""
    if (outcome := here(*args)).code:
        raise Failed(f"`{' '.join(map(str, args))}`: {outcome}")
    return json.loads(outcome.out) if "--json" in args else outcome.out


def cheapen_passphrases() -> None:
    """For what this process wraps from now on. Argon2 at its real cost would be nearly all of a restore's time."""
    ciphers._COST.update(memory_kib=64, iterations=1, lanes=1)


@contextmanager
def warm_start(root: Path) -> Iterator[Callable[[], int]]:
    """Commands go through the warm process as a user's would. It yields a count of those that have done so."""
    root.mkdir(mode=0o700)
    env = environment(root) | {"ALDUS_WARM": "1"}
    tally = Path(env["XDG_RUNTIME_DIR"], "tally")
    tally.touch()

    def start() -> None:
        sys.argv = ["aldus", "warm", "start"]
        entry.main()

    # From a fork, which has this process's search path, as the commands will.
    if (outcome := Child(env, start).wait()).code:
        raise Failed(str(outcome))
    _warm.update({name: env[name] for name in ("ALDUS_WARM", "XDG_RUNTIME_DIR")})
    try:
        yield lambda: (marks := tally.read_bytes()).count(b"+") - marks.count(b"-")
        if not list(Path(env["XDG_RUNTIME_DIR"]).glob("*/*.socket")):
            raise Failed("the warm process ended before the run did, as it does when the code is changed")
    finally:
        _warm.clear()
        subprocess.run([*COMMAND, "warm", "stop"], env=env, stdout=subprocess.DEVNULL, check=True)


def _tally(mark: bytes) -> None:
    # Under a size limit neither mark can be made.
    with suppress(OSError), Path(_warm["XDG_RUNTIME_DIR"], "tally").open("ab") as file:
        file.write(mark)


def preload(root: Path) -> None:
    """Loads what commands load on first use, so that a fork's time goes on its work."""
    for family in FAMILIES:
        import_module(f"aldus_cli.cli.{family}")
    for module in ("backups.restore", "exports.scratch_vault", "keys.management"):
        import_module(f"aldus_cli.store.{module}")
    for module in ("notes.mirror", "formats.importer"):
        import_module(f"aldus_cli.features.{module}")
    own = dict(os.environ)
    env = Place(root).env
    os.environ.clear()
    os.environ.update(env)
    try:
        for command in (*FURNITURE, *_FIRST_USES):
            must(*command)
    finally:
        os.environ.clear()
        os.environ.update(own)
    gc.collect()
    gc.freeze()
