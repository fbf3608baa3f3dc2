"""warm: show, start or stop the warm process."""

import os
import signal
import sys
import time
from contextlib import ExitStack, closing, suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.warm import client
from aldus_cli.model.errors import Refused

app = family()

_LOADING_SECONDS = 60


class Verb(StrEnum):
    START = "start"
    STOP = "stop"


@app.command()
def warm(
    verb: Annotated[Verb | None, typer.Argument(metavar="[start|stop]", show_default=False)] = None,
    as_json: Json = False,
) -> None:
    """Show, start or stop the warm process.

    On Linux it makes commands start at once. The first command at a terminal starts it, and it ends after 15 idle
    minutes. It holds no key and none of your text. To do without it: aldus config set warm_start off

    \b
    aldus warm
    aldus warm stop
    """
    if verb == Verb.STOP and sys.platform == "linux":
        _stop()
    obstacle = client.obstacle() or (None if settings.load().warm_start else "the setting warm_start turns it off")
    if verb == Verb.START:
        if obstacle:
            raise Refused(f"There is no warm start here: {obstacle}.")
        _start()
    pid = _running() if sys.platform == "linux" else None
    if obstacle:
        said = f"Commands start cold: {obstacle}."
    elif pid:
        said = f"Commands start warm, from process {pid}. It ends after {client.IDLE_SECONDS // 60} idle minutes."
    else:
        said = "No warm process is running. The next command at a terminal starts one, as does: aldus warm start"
    output.report(as_json, {"enabled": not obstacle, "running": pid is not None, "pid": pid}, lambda: [said])


def _running() -> int | None:
    with suppress(OSError):
        folder = client.open_folder()
        try:
            with closing(client.connect(folder, client.socket_name())) as connection:
                return client.peer(connection) if connection.recv(32) else None
        finally:
            os.close(folder)
    return None


def _start() -> None:
    deadline, started = time.monotonic() + _LOADING_SECONDS, None
    while not _running():
        if time.monotonic() > deadline or (started and started.poll() is not None):
            raise Refused("The warm process did not start. Commands still work, and start cold.")
        started = started or client.start()
        time.sleep(0.05)


def _stop() -> None:
    """Those of every install, and any that is still loading. Commands under way run to their end."""
    import fcntl

    with suppress(FileNotFoundError), ExitStack() as held:
        held.callback(os.close, folder := client.open_folder())
        for path in Path(f"/proc/self/fd/{folder}").glob("*.lock"):
            lock, deadline = held.enter_context(path.open()), time.monotonic() + _LOADING_SECONDS
            while True:
                with suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                if time.monotonic() > deadline:
                    raise Refused("The warm process does not answer. Commands still work, and start cold.")
                with suppress(OSError), closing(client.connect(folder, path.stem)) as connection:
                    os.kill(client.peer(connection), signal.SIGKILL)
                time.sleep(0.02)
            path.with_suffix("").unlink(missing_ok=True)
