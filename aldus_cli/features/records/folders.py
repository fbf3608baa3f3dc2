"""Folders that are tied to a project."""

from pathlib import Path

from aldus_cli.model.errors import NotFound
from aldus_cli.model.text import checked
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.workspace import Workspace

_TIED = """
SELECT folder.*, project.name, archived FROM folder JOIN project ON project.id = folder.project
WHERE device = ? AND folder.deleted_at IS NULL AND project.deleted_at IS NULL
"""


def current_project(ws: Workspace) -> str | None:
    """That of the nearest tied folder at or above the working one."""
    return str(rows[0]["name"]) if (rows := around(ws)) else None


def around(ws: Workspace) -> list[Row]:
    """The tied folders at or above the working one, the nearest first."""
    here = ws.settings.folder
    found = (row for row in _rows(ws) if here and here.is_relative_to(row["path"]) and not row["archived"])
    return sorted(found, key=lambda row: -len(row["path"]))


def has_any(vault: Vault, project: str) -> bool:
    return bool(vault.value("SELECT 1 FROM folder WHERE project = ? AND deleted_at IS NULL", [project]))


def of(ws: Workspace, project: str) -> tuple[str, ...]:
    return tuple(row["path"] for row in _rows(ws) if row["project"] == project)


def tie(ws: Workspace, changes: Changes, project: str, folder: Path | None) -> None:
    path = _resolved(ws, folder)
    if not Path(path).is_dir():
        raise NotFound(f"There is no folder {path}.")
    if row := next((row for row in _rows(ws) if row["path"] == path), None):
        changes.update(m.Folder, row["id"], project=project)
    else:
        changes.insert(m.Folder, project=project, device=ws.settings.device, path=path)


def untie(ws: Workspace, changes: Changes, folder: Path | None) -> str:
    """Returns the UUID of the project that it was tied to."""
    path = _resolved(ws, folder)
    for row in _rows(ws):
        if row["path"] == path:
            changes.remove(m.Folder, row["id"])
            return str(row["project"])
    raise NotFound(f"{path} is not tied to a project. `aldus project list` shows the folders that are.")


def _rows(ws: Workspace) -> list[Row]:
    return ws.vault.rows(_TIED, [ws.settings.device])


def _resolved(ws: Workspace, folder: Path | None) -> str:
    return checked(str(((ws.settings.folder or Path()) / (folder or "")).resolve()), "The folder's path")
