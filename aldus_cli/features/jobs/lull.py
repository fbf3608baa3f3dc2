"""Lets a scheduled tick end at once while nothing is due and the vault is as the last one left it.

It runs every minute, so this imports nothing that Python has not loaded already. The file holds two times, at most
five minutes apart, and the sizes and times of the vault's files.
"""

# ruff: noqa: PTH116, PTH123 (pathlib is slow to load)
import os
import time

# In the job's environment, where it names the vault's folder.
SCHEDULED = "ALDUS_SCHEDULED"
FILE = "vault.lull"
# Calendars, the mirror and the config are outside the vault, and wait no longer than this.
LONGEST_SECONDS = 290


def holds() -> bool:
    if not (folder := os.environ.get(SCHEDULED)) or os.environ.get("ALDUS_NOW"):
        return False
    try:
        with open(f"{folder}/{FILE}") as file:
            since, until, seen = file.read().split(" ", 2)
        return float(since) <= time.time() < float(until) and seen == signature(folder)
    except (OSError, ValueError):
        return False


def signature(folder: str) -> str:
    """Any write to the vault changes it. An empty log comes and goes with those who only read."""
    found = []
    for name in ("vault.db", "vault.db-wal"):
        try:
            stat = os.stat(f"{folder}/{name}")
        except OSError:
            continue
        if stat.st_size:
            found.append((stat.st_ino, stat.st_size, stat.st_mtime_ns))
    return repr(found)
