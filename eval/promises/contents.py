"""What a vault holds, as its commands print it, and what of that a later reading has lost."""

import shlex
from collections.abc import Iterator
from typing import Any

from tests.support.driver import Driver

# Worked out on each reading, so a later release may plan or word them differently.
DERIVED = {"slot_start", "slot_end", "summary", "why", "allows"}
RECORDS = (
    *(f"list --all --type {kind}" for kind in ("commitment", "thought", "decision")),
    "memory list --state all",
    "inbox",
)
EXPORTED = ("project list --all", "learned", "log --all", "time", "people")
BACKED_UP = ("calendar list", "calendar events --from 2026-03-09 --to 2026-03-20", "learn --list")
LOCAL = ("approve --all", "permissions", "autonomy", "token", "model", "model usage --calls 9")


def written_down(cli: Driver) -> dict[str, Any]:
    """Each command with its output, by how far that travels: in an export, in a backup, or only in the vault."""
    lists = _read(cli, *RECORDS)
    shown = (f"show {number}" for number in sorted({record["id"] for found in lists.values() for record in found}))
    versions = (f"memory history {memory['id']}" for memory in lists["memory list --state all"])
    return {
        "export": lists | _read(cli, *shown, *versions, *EXPORTED),
        "backup": _read(cli, *BACKED_UP),
        "vault": _read(cli, *LOCAL),
    }


def lost(cli: Driver, outputs: dict[str, Any]) -> list[str]:
    return list(missing(outputs, _read(cli, *outputs)))


def missing(then: Any, now: Any, place: str = "") -> Iterator[str]:
    """Added fields, added items and a new order are no loss."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            yield from missing(value, now[name], f"{place}/{name}") if name in now else [f"{place}/{name} is gone"]
    elif isinstance(then, list) and isinstance(now, list):
        left = list(now)
        for index, item in enumerate(then):
            losses = [list(missing(item, other, f"{place}/{index}")) for other in left]
            if [] in losses:
                del left[losses.index([])]
            else:
                yield from min(losses, key=len, default=[f"{place}/{index} is gone"])
    elif then != now:
        yield f"{place} was {then!r} and is {now!r}"


def _read(cli: Driver, *commands: str) -> dict[str, Any]:
    return {command: _stored(cli.json(*shlex.split(command))) for command in commands}


def _stored(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _stored(item) for name, item in value.items() if name not in DERIVED}
    return [_stored(item) for item in value] if isinstance(value, list) else value
