"""Text through the user's editor. The buffer is the one plaintext file, and it lasts only as long as the editor."""

import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from aldus_cli import settings
from aldus_cli.cli.prompts import has_terminal
from aldus_cli.model.errors import ConfigError, InvalidInput, Refused
from aldus_cli.store.files import create_private, storage_errors
from aldus_cli.text.decoding import read_text

T = TypeVar("T")

_PROBLEM = "# PROBLEM: "
_UNATTENDED_ROUNDS = 3


def edit(text: str, suffix: str = ".txt") -> str:
    command = _command()
    # The runtime folder is in memory, so the buffer never reaches a disk.
    runtime = settings.terminal().runtime_dir
    parent = runtime if runtime and Path(runtime).is_dir() else None
    with _signals_unwind(), tempfile.TemporaryDirectory(prefix="aldus-", dir=parent) as folder:
        buffer = Path(folder) / f"draft{suffix}"
        with storage_errors(buffer):
            create_private(buffer)
            buffer.write_bytes(text.encode(errors="surrogateescape"))
        _run(command, buffer)
        with storage_errors(buffer), buffer.open("rb") as file:
            return read_text(file, "The draft")


def edit_until_accepted(text: str, accept: Callable[[str], T], suffix: str = ".txt") -> T:
    """A draft that `accept` refuses is offered again, with the problem on top, until it is left unchanged."""
    draft, rounds = edit(text, suffix), 1
    while True:
        try:
            return accept(draft)
        except (InvalidInput, ConfigError) as problem:
            if rounds >= _UNATTENDED_ROUNDS and not has_terminal():
                raise
            heading = f"{_PROBLEM}{' '.join(str(problem).split())} Leave this draft unchanged to give up.\n"
            lines = edit(heading + draft, suffix).splitlines(keepends=True)
            mended = "".join(line for line in lines if not line.startswith(_PROBLEM))
            if mended == draft:
                raise
            draft, rounds = mended, rounds + 1


def _command() -> list[str]:
    editor = settings.terminal().editor
    if editor is None and not has_terminal():
        raise InvalidInput("There is no terminal to open an editor in. Give the text or flags on the command line.")
    try:
        return shlex.split(editor or "", posix=sys.platform != "win32") or [
            "notepad" if sys.platform == "win32" else "vi"
        ]
    except ValueError as error:
        raise ConfigError(f"Cannot read the editor command “{editor}”: {error}.") from None


def _run(command: list[str], buffer: Path) -> None:
    # With `--json | jq`, the editor's screen must not end up in the pipe.
    screen = None if sys.stdout.isatty() else sys.stderr
    try:
        code = subprocess.run([*command, str(buffer)], stdout=screen, check=False).returncode
    except OSError as error:
        raise Refused(f"Cannot run the editor “{command[0]}”: {error.strerror}. Set EDITOR to one you have.") from None
    if code:
        raise Refused(f"The editor ended with status {code}, so nothing was changed.")


@contextmanager
def _signals_unwind() -> Iterator[None]:
    """A closed terminal must still remove the buffer. Ctrl-C belongs to the editor."""

    def handle(number: int, _frame: object) -> None:
        if number != signal.SIGINT:
            raise SystemExit(128 + number)

    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
