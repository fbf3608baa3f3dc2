"""What the user can do with projects."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Project
from aldus_cli.store import agenda, projects
from aldus_cli.store.records import past
from aldus_cli.store.workspace import Feature


@dataclass(frozen=True)
class ProjectSummary(Project):
    open_commitments: int = 0
    folders: tuple[str, ...] = ()


class Projects(Feature):
    def find(self, *, archived: bool = False) -> list[ProjectSummary]:
        counts = agenda.by_project(self._ws.vault, but=past(self._ws))
        shown = (project for project in projects.load(self._ws.vault) if archived or not project.archived)
        return [
            ProjectSummary(
                **vars(project),
                open_commitments=counts.get(project.uuid, 0),
                folders=projects.folders_of(self._ws, project.uuid),
            )
            for project in shown
        ]

    def names(self, *, current: bool = True, archived: bool = False) -> list[str]:
        found = (one.name for one in projects.load(self._ws.vault) if (archived if one.archived else current))
        return sorted(found, key=str.lower)

    def get(self, name: str) -> ProjectSummary:
        uuid = projects.get(self._ws.vault, name).uuid
        return next(project for project in self.find(archived=True) if project.uuid == uuid)

    def add(self, name: str, *, aliases: Sequence[str] = (), brief: str | None = None) -> ProjectSummary:
        with self._ws.change("added") as changes:
            projects.check_free(changes.vault, name)
            projects.describe(changes, projects.ensure(changes, name), aliases, (), brief)
            return self.get(name)

    def edit(
        self, name: str, *, aliases: Sequence[str] = (), drop_aliases: Sequence[str] = (), brief: str | None = None
    ) -> ProjectSummary:
        """An empty brief removes it."""
        with self._ws.change("edited") as changes:
            project = projects.get(changes.vault, name)
            projects.describe(changes, project, aliases, drop_aliases, brief)
            return self.get(project.name)

    def rename(self, name: str, new_name: str) -> ProjectSummary:
        with self._ws.change("renamed") as changes:
            project = projects.get(changes.vault, name)
            projects.rename(changes, project, new_name)
            return self.get(new_name)

    def merge(self, name: str, into: str) -> ProjectSummary:
        """Its records move, its names become aliases of the other, and the two briefs are joined."""
        with self._ws.change("merged") as changes:
            source, target = projects.get(changes.vault, name), projects.get(changes.vault, into)
            source = projects.named(projects.load(changes.vault), name)[-1] if source == target else source
            if source == target:
                raise Refused(f"“{name}” and “{into}” are the same project.")
            projects.merge(changes, source, target)
            return self.get(target.name)

    def tie(self, name: str, folder: Path | None = None) -> ProjectSummary:
        """Commands run inside the folder, by default the working one, are about the project on this device."""
        with self._ws.change("tied a folder to") as changes:
            project = projects.get(changes.vault, name)
            projects.tie(self._ws, changes, project.uuid, folder)
            changes.about(project.uuid)
            return self.get(name)

    def untie(self, folder: Path | None = None) -> None:
        with self._ws.change("untied a folder from") as changes:
            changes.about(projects.untie(self._ws, changes, folder))

    def archive(self, name: str) -> ProjectSummary:
        """It leaves the list and is no longer picked up from a sentence. Its records stay as they are."""
        return self._set_archived(name, "archived", archived=True)

    def unarchive(self, name: str) -> ProjectSummary:
        return self._set_archived(name, "brought back", archived=False)

    def _set_archived(self, name: str, verb: str, *, archived: bool) -> ProjectSummary:
        with self._ws.change(verb) as changes:
            project = projects.get(changes.vault, name)
            if not projects.set_archived(changes, project, archived=archived):
                raise Refused(f"“{project.name}” is {'already' if archived else 'not'} archived.")
            changes.about(project.uuid)
            return self.get(name)
