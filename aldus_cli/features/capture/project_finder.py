"""The project of a text that names none: that of a person in it, by an active memory, or else of the working folder."""

import re
from collections.abc import Sequence
from functools import cache

from aldus_cli.model.records import Memory, MemoryKind, MemoryState, Project, RecordType
from aldus_cli.model.times import MONTHS, WEEKDAYS
from aldus_cli.store import records
from aldus_cli.store.criteria import Holding
from aldus_cli.store.projects import current_project
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import lexicon
from aldus_cli.text.reader import parts
from aldus_cli.text.reading import Part, is_personal

_ABOUT_PEOPLE = (MemoryKind.RELATIONSHIP, MemoryKind.KNOWLEDGE, MemoryKind.PROJECT_CONTEXT, MemoryKind.IDENTITY)
_MOST_LOOKUPS = 20
_NAME = r"\b[A-Z][a-z]{2,}\b|[小老][\u4e00-\u9fff]|[\u4e00-\u9fff](?:总|经理|老师|律师|工)"
_NOT_NAMES = frozenset(WEEKDAYS + MONTHS)


def _possible_names(text: str) -> set[str]:
    words = set(re.findall("[a-z]{3,}", text)) - _NOT_NAMES
    titled = () if text.isascii() else re.findall(f"(?=({_NAME}))", text)
    return {*titled, *(word for word in words if not lexicon.english(word).classes)}


class ProjectFinder:
    def __init__(self, ws: Workspace, projects: Sequence[Project]) -> None:
        self._ws, self._projects = ws, projects
        self._reasons: dict[tuple[int, int], Memory] = {}
        self._people = cache(self._people_beside)

    def project_of(self, part: Part) -> str | None:
        if not self._projects:
            return None
        if part.type == RecordType.MEMORY:
            return None if is_personal(part) else current_project(self._ws)
        text = part.text[:600].lower()
        # A long document is better served by one look at every memory.
        words = _possible_names(text) if self._people.cache_info().currsize < _MOST_LOOKUPS else {""}
        people = [person for word in words for person in self._people(word)]
        found = {project: memory for name, project, memory in people if re.search(rf"(?<![a-z]){name}(?![a-z])", text)}
        if len(found) != 1:
            return current_project(self._ws)
        [(project, self._reasons[part.span])] = found.items()
        return project

    def reason_for(self, part: Part) -> Memory | None:
        return self._reasons.get(part.span)

    def _people_beside(self, word: str) -> list[tuple[str, str, Memory]]:
        """Each name, in lower case, that an active memory with this word in it puts with a project."""
        own = {
            word
            for project in self._projects
            for name in (project.name, *project.aliases)
            for word in name.lower().split()
        }
        current = {project.name for project in self._projects if not project.archived}
        people: list[tuple[str, str, Memory]] = []
        found = records.find(self._ws, Memory, state=MemoryState.ACTIVE, kind=_ABOUT_PEOPLE, text=Holding([word]))
        for memory in self._ws.audience().among(found):
            if (project := parts._project_of(memory.text, self._projects) or memory.project) in current:
                names = {name.lower() for name in re.findall(_NAME, memory.text[:600])} - own - _NOT_NAMES
                people += [(name, project or "", memory) for name in names if not lexicon.english(name).classes]
        return people
