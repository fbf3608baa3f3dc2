"""Starting a worker that outlives the command."""

import subprocess
import sys
import threading
from contextlib import suppress

from aldus_cli.store.workspace import Workspace


def start_worker(ws: Workspace, key: bytes, *job: str) -> None:
    """It gets the key through a pipe, as it has no terminal to ask at. If it cannot start, `tick` does its work."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # -P keeps a module in the working folder from standing in for one of ours.
    command = [sys.executable, "-P", "-m", "aldus_cli.worker", str(ws.settings.data_dir), *job]
    with suppress(OSError):
        starter = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **quiet)  # type: ignore[call-overload]
        with starter.stdin:
            starter.stdin.write(key)
        threading.Thread(target=starter.wait, daemon=True).start()
