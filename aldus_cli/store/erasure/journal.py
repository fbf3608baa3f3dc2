"""The erasure journal: the UUIDs of what was forgotten or purged, one a line, beside the vault. It holds no words."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from aldus_cli.store.files import storage_errors, write_atomically
from aldus_cli.store.vault_folder import ERASURE_JOURNAL

Kind = Literal["forgot", "purged"]

_HEADING = "aldus erasure journal 1"


def read(folder: Path, kind: Kind) -> set[str]:
    return {uuid for its_kind, _, uuid in (line.partition(" ") for line in _lines(folder)) if its_kind == kind}


def append(folder: Path, kind: Kind, uuids: Iterable[str]) -> None:
    """Call it under the vault's write lock, which keeps two writers apart."""
    _write(folder, [*_lines(folder), *(f"{kind} {uuid}" for uuid in uuids)])


def lift_purge(folder: Path) -> None:
    """After a restore that was meant to bring purged records back. What was forgotten stays forgotten."""
    if read(folder, "purged"):
        _write(folder, [line for line in _lines(folder) if not line.startswith("purged ")])


def _lines(folder: Path) -> list[str]:
    path = folder / ERASURE_JOURNAL
    with storage_errors(path):
        return path.read_text(encoding="ascii", errors="replace").splitlines() if path.exists() else []


def _write(folder: Path, lines: list[str]) -> None:
    content = "".join(f"{line}\n" for line in dict.fromkeys([_HEADING, *lines]))
    write_atomically(folder / ERASURE_JOURNAL, content.encode("ascii", errors="replace"))
