"""A marked block for each vault in the user's crontab. Every other line is left as it is."""

import shlex
import shutil
from pathlib import Path

from aldus_cli.features.jobs.scheduler import EVERY_MINUTES, attempt, run
from aldus_cli.model.errors import Refused

_BEGIN, _END = "# BEGIN aldus ", "# END aldus "


class Crontab:
    name, program = "cron", "crontab"

    def vaults(self) -> list[Path]:
        return [Path(line.removeprefix(_BEGIN)) for line in _read() if line.startswith(f"{_BEGIN}/")]

    def line(self, folder: Path) -> str | None:
        return next((line for line in _split(_read(), folder)[1] if not line.startswith("#")), None)

    def put(self, folder: Path, words: list[str]) -> bool:
        if any("\\" in word for word in (*words, str(folder))):
            raise Refused("A path that cron would need holds a backslash, which a crontab cannot carry.")
        # cron takes an unescaped % for a line break. A failure is kept for `cron status`, not mailed each time.
        command = shlex.join(words).replace("%", "\\%")
        job = f"*/{EVERY_MINUTES} * * * * {command} >/dev/null 2>&1"
        return _set_block(folder, [f"{_BEGIN}{folder}", job, f"{_END}{folder}"])

    def drop(self, folder: Path) -> bool:
        return _set_block(folder, [])


def _set_block(folder: Path, lines: list[str]) -> bool:
    before, old, after = _split(_read(), folder)
    if old != lines:
        run("crontab", "-", text="".join(f"{line}\n" for line in (*before, *lines, *after)))
    return old != lines


def _split(lines: list[str], folder: Path) -> tuple[list[str], list[str], list[str]]:
    begin, end = f"{_BEGIN}{folder}", f"{_END}{folder}"
    if begin not in lines:
        return lines, [], []
    start = lines.index(begin)
    if end not in lines[start:]:
        raise Refused(f"Your crontab has “{begin}” but not its END line. Mend it with `crontab -e`.")
    stop = lines.index(end, start) + 1
    return lines[:start], lines[start:stop], lines[stop:]


def _read() -> list[str]:
    if not shutil.which("crontab"):
        return []
    text, complaint = attempt("crontab", "-l")
    # Any other failure must not pass for an empty crontab, which would then be written over the real one.
    if complaint and not ("no crontab" in complaint.lower() or "no such file" in complaint.lower()):
        raise Refused(f"`crontab` failed: {complaint}")
    return text.removesuffix("\n").split("\n") if text else []
