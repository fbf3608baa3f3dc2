"""Running the user's command after a capture, a completion or a plan. Import it only where a hook is set."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from aldus_cli.model.results import plain
from aldus_cli.model.settings import HOOK_MARK, Event, Hooks
from aldus_cli.model.text import excerpt
from aldus_cli.store.workspace import Workspace

_KEPT_BYTES, _SHOWN_CHARACTERS = 4096, 300
# A job that the hook left running holds the pipe open, so its end is not waited for.
_DRAINING_SECONDS = 0.2


def announce(ws: Workspace, event: Event, data: Callable[[], Any]) -> None:
    """Run the event's hook once the present transaction has committed, or now if there is none."""
    ws.vault.after_commit(lambda: _tell(ws, event, data))


def _tell(ws: Workspace, event: Event, data: Callable[[], Any]) -> None:
    try:
        message = json.dumps({"event": event, "data": plain(data())}, ensure_ascii=False) + "\n"
        outcome = _run(ws.settings.hooks, event, message.encode(errors="replace"))
    except Exception as error:  # noqa: BLE001 (the change is made, so nothing here may fail the command)
        outcome = f"could not be run ({type(error).__name__})."
    if outcome:
        ws.prompts.notice(f"The hook on_{event} {outcome}")


def _run(hooks: Hooks, event: Event, message: bytes) -> str | None:
    """What there is to say of it, if anything."""
    try:
        process = _start(hooks, event)
    except OSError as error:
        return f"cannot run {hooks.commands[event][0]}: {error.strerror}."
    output = bytearray()
    _in_background(_feed, process.stdin, message)
    reading = _in_background(_drain, process.stdout, output)
    if not _ends_within(process, hooks.timeout):
        return f"was stopped after {hooks.timeout} s. `aldus config set hook_timeout SECONDS` gives it longer."
    reading.join(_DRAINING_SECONDS)
    said = excerpt(output.decode(errors="replace"), _SHOWN_CHARACTERS)
    if code := process.returncode:
        ending = f"ended with status {code}" if code > 0 else f"was ended by signal {-code}"
        return f"{ending}: {said}" if said else f"{ending}."
    return f"said: {said}" if said else None


def _start(hooks: Hooks, event: Event) -> subprocess.Popen[bytes]:
    program, *arguments = hooks.commands[event]
    # A session of its own makes it one group to end, and keeps it off the terminal.
    return subprocess.Popen(
        [os.path.expanduser(program), *arguments],  # noqa: PTH111 (a Path would drop the ./ of ./hook)
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        env={**hooks.environment, HOOK_MARK: event},
        start_new_session=True,
    )


def _ends_within(process: subprocess.Popen[bytes], seconds: int) -> bool:
    try:
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        return process.returncode is not None
    finally:
        if process.returncode is None:
            _end_group(process)


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _in_background(job: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=job, args=arguments, daemon=True)
    thread.start()
    return thread


def _feed(pipe: IO[bytes], message: bytes) -> None:
    left = memoryview(message)
    with suppress(OSError), pipe:
        while left:
            left = left[pipe.write(left) :]


def _drain(pipe: IO[bytes], output: bytearray) -> None:
    with suppress(OSError), pipe:
        while chunk := pipe.read(65536):
            output += chunk[: _KEPT_BYTES - len(output)]
