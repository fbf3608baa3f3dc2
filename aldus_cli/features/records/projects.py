"""Projects: a name, aliases and a brief. No two names or aliases differ only by letter case.

The exception is a twin: an agent that files under a name which is hidden from it begins a project of its own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from peewee import fn

from aldus_cli.features.records import folders
from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.records import AGENTS, Actor, Project
from aldus_cli.model.text import checked, excerpt, is_blank
from aldus_cli.model.visibility import ONLOOKER, OWNER
from aldus_cli.store import tables as m
from aldus_cli.store import visibility
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Feature
from aldus_cli.text.credentials import credentials_in

MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class ProjectSummary(Project):
    open_commitments: int = 0
    folders: tuple[str, ...] = ()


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
            if one == Project(name, uuid=one.uuid) and one.uuid not in private and not folders.has_any(vault, one.uuid):
                return one
        twin = vault.value("SELECT max(twin) + 1 FROM project")
    return Project(name, uuid=changes.insert(m.Project, name=name, created_at=changes.now, twin=twin))


class Projects(Feature):
    def find(self, *, archived: bool = False) -> list[ProjectSummary]:
        query = (
            m.Record.select(m.Record.project, fn.count().alias("open"))
            .join(m.Commitment, on=m.Commitment.id == m.Record.id)
            .where(m.Record.type == "commitment", m.Record.deleted_at.is_null(), m.Commitment.state == "open")
            .group_by(m.Record.project)
        )
        counts = {row["project"]: row["open"] for row in self._ws.vault.rows(query)}
        shown = (project for project in load(self._ws.vault) if archived or not project.archived)
        return [
            ProjectSummary(
                **vars(project),
                open_commitments=counts.get(project.uuid, 0),
                folders=folders.of(self._ws, project.uuid),
            )
            for project in shown
        ]

    def names(self, *, current: bool = True, archived: bool = False) -> list[str]:
        found = (one.name for one in load(self._ws.vault) if (archived if one.archived else current))
        return sorted(found, key=str.lower)

    def get(self, name: str) -> ProjectSummary:
        uuid = get(self._ws.vault, name).uuid
        return next(project for project in self.find(archived=True) if project.uuid == uuid)

    def add(self, name: str, *, aliases: Sequence[str] = (), brief: str | None = None) -> ProjectSummary:
        with self._ws.change("added") as changes:
            _check_free(changes.vault, name)
            _describe(changes, ensure(changes, name), aliases, (), brief)
            return self.get(name)

    def edit(
        self, name: str, *, aliases: Sequence[str] = (), drop_aliases: Sequence[str] = (), brief: str | None = None
    ) -> ProjectSummary:
        """An empty brief removes it."""
        with self._ws.change("edited") as changes:
            project = get(changes.vault, name)
            _describe(changes, project, aliases, drop_aliases, brief)
            return self.get(project.name)

    def rename(self, name: str, new_name: str) -> ProjectSummary:
        with self._ws.change("renamed") as changes:
            project = get(changes.vault, name)
            _check_free(changes.vault, new_name, unless=project)
            _drop_aliases(changes, project, [new_name])
            changes.update(m.Project, project.uuid, name=_clean(new_name))
            changes.about(project.uuid)
            return self.get(new_name)

    def merge(self, name: str, into: str) -> ProjectSummary:
        """Its records move, its names become aliases of the other, and the two briefs are joined."""
        with self._ws.change("merged") as changes:
            source, target = get(changes.vault, name), get(changes.vault, into)
            source = named(load(changes.vault), name)[-1] if source == target else source
            if source == target:
                raise Refused(f"“{name}” and “{into}” are the same project.")
            for row in changes.vault.rows(m.Record.select(m.Record.id).where(m.Record.project == source.uuid)):
                changes.update(m.Record, row["id"], project=target.uuid)
            for row in changes.vault.rows(m.Folder.select().where(m.Folder.project == source.uuid)):
                changes.update(m.Folder, row["id"], project=target.uuid)
            _drop_aliases(changes, source, source.aliases)
            changes.remove(m.Project, source.uuid)
            changes.about(source.uuid)
            changes.update(m.Project, target.uuid, archived=source.archived and target.archived)
            brief = "\n".join(dict.fromkeys(filter(None, (target.brief, source.brief))))
            _describe(changes, target, (source.name, *source.aliases), (), brief)
            return self.get(target.name)

    def tie(self, name: str, folder: Path | None = None) -> ProjectSummary:
        """Commands run inside the folder, by default the working one, are about the project on this device."""
        with self._ws.change("tied a folder to") as changes:
            project = get(changes.vault, name)
            folders.tie(self._ws, changes, project.uuid, folder)
            changes.about(project.uuid)
            return self.get(name)

    def untie(self, folder: Path | None = None) -> None:
        with self._ws.change("untied a folder from") as changes:
            changes.about(folders.untie(self._ws, changes, folder))

    def archive(self, name: str) -> ProjectSummary:
        """It leaves the list and is no longer picked up from a sentence. Its records stay as they are."""
        return self._set_archived(name, "archived", archived=True)

    def unarchive(self, name: str) -> ProjectSummary:
        return self._set_archived(name, "brought back", archived=False)

    def _set_archived(self, name: str, verb: str, *, archived: bool) -> ProjectSummary:
        with self._ws.change(verb) as changes:
            project = get(changes.vault, name)
            if not changes.update(m.Project, project.uuid, archived=archived):
                raise Refused(f"“{project.name}” is {'already' if archived else 'not'} archived.")
            changes.about(project.uuid)
            return self.get(name)


def _describe(changes: Changes, project: Project, add: Sequence[str], drop: Sequence[str], brief: str | None) -> None:
    changes.about(project.uuid)
    for alias in drop:
        if _folded(alias) not in map(_folded, project.aliases):
            raise NotFound(f"“{project.name}” has no alias “{excerpt(alias)}”.")
    _drop_aliases(changes, project, drop)
    for alias in add:
        if not _check_free(changes.vault, alias, unless=project):
            changes.insert(m.Alias, project=project.uuid, name=_clean(alias))
    if brief is not None:
        changes.update(m.Project, project.uuid, brief=None if is_blank(brief) else checked(brief, "The brief"))


def _drop_aliases(changes: Changes, project: Project, names: Sequence[str]) -> None:
    for row in changes.vault.rows(
        m.Alias.select().where(m.Alias.project == project.uuid, m.Alias.deleted_at.is_null())
    ):
        if _folded(row["name"]) in map(_folded, names):
            changes.remove(m.Alias, row["id"])


def _check_free(vault: Vault, name: str, unless: Project | None = None) -> bool:
    """Refuses a name that another project has. Returns whether `unless` has it."""
    holder = find(load(vault), name)
    if holder and (unless is None or holder.uuid != unless.uuid):
        raise Refused(f"“{excerpt(name)}” already names the project “{holder.name}”.")
    return holder is not None


def _clean(name: str) -> str:
    cleaned = " ".join(checked(name.strip().removeprefix("+"), "The project's name").split())
    if len(cleaned) > MAX_NAME_LENGTH:
        raise InvalidInput(f"A project's name has at most {MAX_NAME_LENGTH} characters. Put the rest in its brief.")
    return cleaned


def _folded(name: str) -> str:
    # "+kitchen-refit" has to reach "Kitchen refit", since a mark cannot hold a space.
    return " ".join(name.strip().removeprefix("+").replace("-", " ").replace("_", " ").casefold().split())
