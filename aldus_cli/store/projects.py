"""Projects: a name, aliases, a brief and the folders that are tied to it. No two names or aliases differ only by case.

The exception is a twin: an agent that files under a name which is hidden from it begins a project of its own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.records import AGENTS, Actor, Project
from aldus_cli.model.text import checked, excerpt, is_blank
from aldus_cli.model.visibility import ONLOOKER, OWNER
from aldus_cli.store import tables as m
from aldus_cli.store import visibility
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.credentials import credentials_in

_TIED = """
SELECT folder.*, project.name, archived FROM folder JOIN project ON project.id = folder.project
WHERE device = ? AND folder.deleted_at IS NULL AND project.deleted_at IS NULL
"""

_MAX_NAME_LENGTH = 100


def current_project(ws: Workspace) -> str | None:
    """That of the nearest tied folder at or above the working one."""
    return str(rows[0]["name"]) if (rows := folders_around(ws)) else None


def folders_around(ws: Workspace) -> list[Row]:
    """The tied folders at or above the working one, the nearest first."""
    here = ws.settings.folder
    found = (row for row in _tied(ws) if here and here.is_relative_to(row["path"]) and not row["archived"])
    return sorted(found, key=lambda row: -len(row["path"]))


def _has_folders(vault: Vault, project: str) -> bool:
    return bool(vault.value("SELECT 1 FROM folder WHERE project = ? AND deleted_at IS NULL", [project]))


def folders_of(ws: Workspace, project: str) -> tuple[str, ...]:
    return tuple(row["path"] for row in _tied(ws) if row["project"] == project)


def tie(ws: Workspace, changes: Changes, project: str, folder: Path | None) -> None:
    path = _resolved(ws, folder)
    if not Path(path).is_dir():
        raise NotFound(f"There is no folder {path}.")
    if row := next((row for row in _tied(ws) if row["path"] == path), None):
        changes.update(m.Folder, row["id"], project=project)
    else:
        changes.insert(m.Folder, project=project, device=ws.settings.device, path=path)


def untie(ws: Workspace, changes: Changes, folder: Path | None) -> str:
    """Returns the UUID of the project that it was tied to."""
    path = _resolved(ws, folder)
    for row in _tied(ws):
        if row["path"] == path:
            changes.remove(m.Folder, row["id"])
            return str(row["project"])
    raise NotFound(f"{path} is not tied to a project. `aldus project list` shows the folders that are.")


def _tied(ws: Workspace) -> list[Row]:
    return ws.vault.rows(_TIED, [ws.settings.device])


def _resolved(ws: Workspace, folder: Path | None) -> str:
    return checked(str(((ws.settings.folder or Path()) / (folder or "")).resolve()), "The folder's path")


def load(vault: Vault) -> list[Project]:
    rows = vault.rows(m.Project.select().where(m.Project.deleted_at.is_null()).order_by(m.Project.twin))
    aliases: dict[str, list[str]] = {row["id"]: [] for row in rows}
    for alias in vault.rows(m.Alias.select().where(m.Alias.deleted_at.is_null())) if rows else ():
        aliases.setdefault(alias["project"], []).append(alias["name"])
    found = (
        Project(r["name"], tuple(sorted(aliases[r["id"]])), r["brief"], bool(r["archived"]), r["id"]) for r in rows
    )
    return sorted(found, key=lambda project: project.name.casefold())


def seen_by(vault: Vault, reader: Actor) -> list[Project]:
    if (audience := visibility.audience_of(vault, reader)) == OWNER:
        return load(vault)
    unseen, bare = visibility.unseen_projects(vault, audience), visibility.projects_begun_in_private(vault)
    found = (one for one in load(vault) if one.uuid not in unseen)
    found = (replace(one, brief=None) if credentials_in(one.brief or "") else one for one in found)
    return [replace(one, aliases=(), brief=None) if one.uuid in bare else one for one in found]


def named(projects: Iterable[Project], name: str) -> list[Project]:
    """The project of that name or alias, and then its twins."""
    wanted = _folded(name)
    found = [p for p in projects if any(_folded(known) == wanted for known in (p.name, *p.aliases))]
    return sorted(found, key=lambda project: _folded(project.name) == wanted)


def find(projects: Iterable[Project], name: str) -> Project | None:
    return next(iter(named(projects, name)), None)


def get(vault: Vault, name: str, reader: Actor = Actor.USER) -> Project:
    if project := find(seen_by(vault, reader), name):
        return project
    raise NotFound(f"There is no project “{excerpt(name)}”. `aldus project list --all` shows them.")


def ensure(changes: Changes, name: str) -> Project:
    """The project of that name or alias. A new name makes one, and new work brings one back from the archive."""
    project = find(seen_by(changes.vault, changes.actor), name) or _begin(changes, _clean(name))
    if project.archived:
        changes.update(m.Project, project.uuid, archived=False)
    return project


def _begin(changes: Changes, name: str) -> Project:
    vault, twin = changes.vault, None
    if changes.actor in AGENTS and (holders := named(load(vault), name)):
        # One that only memories use will do, if nothing tells it from a new one.
        private = visibility.unseen_projects(vault, ONLOOKER)
        for one in holders:
            if one == Project(name, uuid=one.uuid) and one.uuid not in private and not _has_folders(vault, one.uuid):
                return one
        twin = next_twin(vault)
    return Project(name, uuid=changes.insert(m.Project, name=name, created_at=changes.now, twin=twin))


def next_twin(vault: Vault) -> int:
    return int(vault.value("SELECT coalesce(max(twin), 0) + 1 FROM project"))


def rename(changes: Changes, project: Project, name: str) -> None:
    check_free(changes.vault, name, unless=project)
    _drop_aliases(changes, project, [name])
    changes.update(m.Project, project.uuid, name=_clean(name))
    changes.about(project.uuid)


def merge(changes: Changes, source: Project, target: Project) -> None:
    for row in changes.vault.rows(m.Record.select(m.Record.id).where(m.Record.project == source.uuid)):
        changes.update(m.Record, row["id"], project=target.uuid)
    for row in changes.vault.rows(m.Folder.select().where(m.Folder.project == source.uuid)):
        changes.update(m.Folder, row["id"], project=target.uuid)
    _drop_aliases(changes, source, source.aliases)
    changes.remove(m.Project, source.uuid)
    changes.about(source.uuid)
    changes.update(m.Project, target.uuid, archived=source.archived and target.archived)
    brief = "\n".join(dict.fromkeys(filter(None, (target.brief, source.brief))))
    describe(changes, target, (source.name, *source.aliases), (), brief)


def set_archived(changes: Changes, project: Project, *, archived: bool) -> bool:
    return changes.update(m.Project, project.uuid, archived=archived)


def describe(changes: Changes, project: Project, add: Sequence[str], drop: Sequence[str], brief: str | None) -> None:
    changes.about(project.uuid)
    for alias in drop:
        if _folded(alias) not in map(_folded, project.aliases):
            raise NotFound(f"“{project.name}” has no alias “{excerpt(alias)}”.")
    _drop_aliases(changes, project, drop)
    for alias in add:
        if not check_free(changes.vault, alias, unless=project):
            changes.insert(m.Alias, project=project.uuid, name=_clean(alias))
    if brief is not None:
        changes.update(m.Project, project.uuid, brief=None if is_blank(brief) else checked(brief, "The brief"))


def _drop_aliases(changes: Changes, project: Project, names: Sequence[str]) -> None:
    for row in changes.vault.rows(
        m.Alias.select().where(m.Alias.project == project.uuid, m.Alias.deleted_at.is_null())
    ):
        if _folded(row["name"]) in map(_folded, names):
            changes.remove(m.Alias, row["id"])


def check_free(vault: Vault, name: str, unless: Project | None = None) -> bool:
    """Refuses a name that another project has. Returns whether `unless` has it."""
    holder = find(load(vault), name)
    if holder and (unless is None or holder.uuid != unless.uuid):
        raise Refused(f"“{excerpt(name)}” already names the project “{holder.name}”.")
    return holder is not None


def _clean(name: str) -> str:
    cleaned = " ".join(checked(name.strip().removeprefix("+"), "The project's name").split())
    if len(cleaned) > _MAX_NAME_LENGTH:
        raise InvalidInput(f"A project's name has at most {_MAX_NAME_LENGTH} characters. Put the rest in its brief.")
    return cleaned


def _folded(name: str) -> str:
    # "+kitchen-refit" has to reach "Kitchen refit", since a mark cannot hold a space.
    return " ".join(name.strip().removeprefix("+").replace("-", " ").replace("_", " ").casefold().split())
