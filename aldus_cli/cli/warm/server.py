"""The warm process: it loads the code, then forks for each client until it is idle, outdated or told to stop.

It never reads a request. Only a fork does, so no argument, environment or key of the user's is ever in its memory.
"""

import gc
import os
import shutil
import signal
import socket
import sys
import time
import zoneinfo
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from aldus_cli.cli.warm import client

_LOOK_SECONDS = 10.0
# Run once on a scratch vault, so that what commands import, compile or read on first use is there for every fork.
REHEARSAL = (
    ("capture", "Send Dana the contract by Friday 3pm #work +atlas"),
    ("capture", "Water the ferns every other Tuesday at 8. Pay the rent on 1 March, 20 minutes"),
    ("capture", "Remind me to call the bank tomorrow morning; pick up parcel 2 for the office next week"),
    ("capture", "The demo went well, people liked the last slide"),
    ("capture", "I prefer aisle seats. I never take calls before 10. We decided to use Postgres because it is free"),
    ("capture", "明天下午三点给王老师打电话"),
    ("capture", "--json", "Paid the rent"),
    ("edit", "1", "--minutes", "45", "--deadline", "monday"),
    ("note", "1", "She wants the annex too"),
    ("move", "1", "tomorrow"),
    ("place", "1", "tomorrow"),
    ("day", "tomorrow"),
    ("start", "1"),
    *[(view, *form) for view in ("now", "today", "list", "week", "inbox", "log") for form in ((), ("--json",))],
    ("now", "--line"),
    ("list", "+atlas", "--limit", "5"),
    ("show", "1"),
    ("search", "contract"),
    ("search", "contrcat"),
    ("done", "1", "2"),
    ("undo",),
    ("context",),
    ("--complete", "bash", "aldus done ", "", "9"),
    ("--complete", "zsh", ""),
)

Stamp = tuple[int, int] | None


def main(name: str, folder: str, lock: str, idle_seconds: str) -> None:
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP, signal.SIGPIPE, signal.SIGXFSZ}:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    if name != client.socket_name():
        return
    path = Path(f"/proc/self/fd/{folder}/{name}")
    stamps = {file: _stamp(file) for file in _installed()}
    _load(path.with_suffix(".scratch"))
    # A module that is not loaded yet is read afresh by the fork that needs it.
    loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    stamps = {file: stamp for file, stamp in stamps.items() if file in loaded or not file.endswith(".py")}
    path.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen(128)
        try:
            _serve(listener, path, stamps, float(idle_seconds), (int(folder), int(lock)))
        finally:
            # In this order, a client that finds the socket closed can start the next process at once.
            path.unlink(missing_ok=True)
            os.close(int(lock))
    os._exit(0)


def _serve(listener: socket.socket, path: Path, stamps: dict[str, Stamp], idle: float, own: tuple[int, ...]) -> None:
    from aldus_cli.cli.warm import fork

    standing, pid, used = client.standing("self"), os.getpid(), time.monotonic()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener.settimeout(min(idle, _LOOK_SECONDS))
    # The collector would touch every object, and each fork would have to copy its page.
    gc.collect()
    gc.freeze()
    while path.exists() and time.monotonic() - used < idle:
        try:
            connection, _ = listener.accept()
        except TimeoutError:
            continue
        if any(_stamp(file) != stamp for file, stamp in stamps.items()):
            connection.detach()  # it closes as this process ends, after the lock is free
            return
        with connection:
            if os.fork() == 0:
                try:
                    for descriptor in (listener.detach(), *own):
                        os.close(descriptor)
                    fork.attend(connection, standing, pid)
                finally:
                    os._exit(0)
        used = time.monotonic()


def _load(scratch: Path) -> None:
    gc.set_threshold(100_000)
    from aldus_cli.cli import entry

    for module in ("platformdirs", "tomllib", "tzlocal", "keyring.core"):
        import_module(module)
    with suppress(ImportError):
        from aldus_cli.store.keys import keychain, secret_service  # noqa: F401

    shutil.rmtree(scratch, ignore_errors=True)
    os.environ.update(ALDUS_HOME=str(scratch), ALDUS_KEY_STORE="file", ALDUS_NO_DAILY_COPY="1", TZ="UTC")
    os.environ["ALDUS_NOW"] = "2026-01-07T10:00"
    try:
        for arguments in REHEARSAL:
            entry.run(list(arguments))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os.environ.clear()
        zoneinfo.ZoneInfo.clear_cache()
        sys.stdout.flush()


def _installed() -> list[str]:
    """Python, our own files, and the folders that change when any package is installed or removed."""
    own = (path for path in Path(client.PACKAGE).rglob("*.*") if path.suffix != ".pyc")
    return [sys.executable, *(folder for folder in sys.path if folder.endswith("-packages")), *map(str, own)]


def _stamp(file: str) -> Stamp:
    try:
        found = os.stat(file)  # noqa: PTH116 (it is asked of every file for every command)
    except OSError:
        return None
    return found.st_ino, found.st_ctime_ns
