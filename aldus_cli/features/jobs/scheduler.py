"""What cron, launchd and systemd have in common: one job for each vault, and a program that manages it."""

import os
import subprocess
import sys
from collections.abc import Mapping
from hashlib import blake2s
from pathlib import Path
from typing import Protocol

from aldus_cli.model.errors import Refused

EVERY_MINUTES = 5
OTHER_WAYS = "Install cron, or run `aldus tick` from another scheduler."


class Scheduler(Protocol):
    name: str
    program: str

    def vaults(self) -> list[Path]:
        """The folders that it has a job for."""

    def line(self, folder: Path) -> str | None:
        """What that vault's job runs, if it has one."""

    def put(self, folder: Path, words: list[str]) -> bool:
        """Returns whether anything changed, as `drop` does."""

    def drop(self, folder: Path) -> bool: ...


def command(folder: Path, env: Mapping[str, str]) -> list[str]:
    # By the interpreter's full path, since a job's PATH holds no virtual environment. -P keeps $HOME off sys.path.
    variables = (f"{name}={value}" for name, value in env.items())
    words = ["/usr/bin/env", *variables, sys.executable, "-P", "-m", "aldus_cli", "tick"]
    if not all(word.isprintable() for word in (*words, str(folder))):
        raise Refused("A path that the job would need holds a line break or another unprintable character.")
    return words


def tag(folder: Path) -> str:
    """Tells one vault's job from another's, in a name that cannot hold a path."""
    return blake2s(os.fsencode(folder), digest_size=4).hexdigest()


def attempt(*words: str, text: str = "") -> tuple[str, str | None]:
    """What the program printed, and its complaint if it failed."""
    try:
        given = text.encode(errors="surrogateescape")
        done = subprocess.run(words, input=given, capture_output=True, timeout=30, check=False)
    except OSError as error:
        raise Refused(f"`{words[0]}` cannot be run: {error.strerror}.") from None
    except subprocess.TimeoutExpired:
        raise Refused(f"`{words[0]}` did not answer.") from None
    complaint = " ".join(done.stderr.decode(errors="replace").split()) or f"status {done.returncode}"
    return done.stdout.decode(errors="surrogateescape"), complaint if done.returncode else None


def run(*words: str, text: str = "") -> None:
    if complaint := attempt(*words, text=text)[1]:
        raise Refused(f"`{words[0]}` failed: {complaint}")
