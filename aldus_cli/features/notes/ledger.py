"""What the vault remembers of this device's mirror: its folder, and which notes were in it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from aldus_cli.store.workspace import Workspace


class Entry(NamedTuple):
    place: str
    stamp: str
    asked: int | None = None


def entries(ws: Workspace) -> dict[str, Entry]:
    rows = ws.vault.rows("SELECT * FROM mirrored WHERE device = ?", [ws.settings.device])
    return {row["record"]: Entry(row["place"], row["stamp"], row["asked"]) for row in rows}


def put(ws: Workspace, uuid: str, entry: Entry) -> None:
    ws.vault.run("INSERT OR REPLACE INTO mirrored VALUES (?, ?, ?, ?, ?)", [ws.settings.device, uuid, *entry])


def drop(ws: Workspace, uuid: str) -> None:
    ws.vault.run("DELETE FROM mirrored WHERE device = ? AND record = ?", [ws.settings.device, uuid])


def save(ws: Workspace, wanted: Mapping[str, Entry]) -> None:
    if (stored := entries(ws)) == wanted:
        return
    with ws.vault.transaction():
        for uuid in stored.keys() - wanted.keys():
            drop(ws, uuid)
        for uuid, entry in wanted.items() - stored.items():
            put(ws, uuid, entry)


def remember(ws: Workspace, folder: Path | None) -> None:
    """What was known of another folder says nothing of this one."""
    with ws.vault.transaction():
        for table in ("mirror", "mirrored"):
            ws.vault.run(f"DELETE FROM {table} WHERE device = ?", [ws.settings.device])
        if folder:
            ws.vault.run("INSERT INTO mirror VALUES (?, ?)", [ws.settings.device, json.dumps(str(folder))])
