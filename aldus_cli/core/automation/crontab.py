"""The marked block in the user's crontab. Every other line is left as it is."""

import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from aldus_cli.core.domain.errors import Refused

EVERY_MINUTES = 5


def block(folder: Path, env: Mapping[str, str]) -> list[str]:
    """One block a vault, so that two vaults can both be ticked."""
    # By the interpreter's full path, since cron's PATH holds no virtual environment. -P keeps $HOME off sys.path.
    words = [
        "env",
        *(f"{name}={value}" for name, value in env.items()),
        sys.executable,
        "-P",
        "-m",
        "aldus_cli",
        "tick",
    ]
    if any(not word.isprintable() or "\\" in word for word in (*words, str(folder))):
        raise Refused("A path that cron would need holds a line break or a backslash, which a crontab cannot carry.")
    # cron takes an unescaped % for a line break. A failure is kept for `cron status`, not mailed every five minutes.
    command = shlex.join(words).replace("%", "\\%")
    begin, end = _markers(folder)
    return [begin, f"*/{EVERY_MINUTES} * * * * {command} >/dev/null 2>&1", end]


def installed(folder: Path) -> str | None:
    """The job's line."""
    return next((line for line in _split(_read(), folder)[1] if not line.startswith("#")), None)


def put(folder: Path, lines: list[str]) -> bool:
    """Make `lines` this vault's block; with none, remove it. Returns whether anything changed."""
    before, old, after = _split(_read(), folder)
    if old != lines:
        _crontab("-", text="".join(f"{line}\n" for line in (*before, *lines, *after)))
    return old != lines


def _markers(folder: Path) -> tuple[str, str]:
    return f"# BEGIN aldus {folder}", f"# END aldus {folder}"


def _split(lines: list[str], folder: Path) -> tuple[list[str], list[str], list[str]]:
    begin, end = _markers(folder)
    if begin not in lines:
        return lines, [], []
    start = lines.index(begin)
    if end not in lines[start:]:
        raise Refused(
            f"Your crontab has “{begin}” but not its END line. Mend it with `crontab -e`; nothing was changed."
        )
    stop = lines.index(end, start) + 1
    return lines[:start], lines[start:stop], lines[stop:]


def _read() -> list[str]:
    text = _crontab("-l")
    return text.removesuffix("\n").split("\n") if text else []


def _crontab(argument: str, text: str = "") -> str:
    try:
        done = subprocess.run(
            ["crontab", argument],
            input=text.encode(errors="surrogateescape"),
            capture_output=True,
            timeout=30,
            check=False,
        )
    except FileNotFoundError:
        raise Refused("There is no `crontab` here. Install cron, or run `aldus tick` from another scheduler.") from None
    except subprocess.TimeoutExpired:
        raise Refused("`crontab` did not answer.") from None
    complaint = " ".join(done.stderr.decode(errors="replace").split())
    # Any other failure must not pass for an empty crontab, which would then be written over the real one.
    if done.returncode and not (
        argument == "-l" and ("no crontab" in complaint.lower() or "no such file" in complaint.lower())
    ):
        raise Refused(f"`crontab` failed: {complaint or f'status {done.returncode}'}")
    return done.stdout.decode(errors="surrogateescape")
