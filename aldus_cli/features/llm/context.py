"""What the vault knows that bears on a text, as pieces for the gateway to choose from."""

from aldus_cli.features.llm.request import Piece
from aldus_cli.features.search.search import Searching
from aldus_cli.model.records import Memory, MemoryState, Project
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import projects, records, visibility
from aldus_cli.store.workspace import Workspace

_MOST_MEMORIES = 12
_LONGEST_QUERY = 2000


def project_pieces(ws: Workspace, text: str) -> list[Piece]:
    """Those that the text names come first."""
    private = visibility.unseen_projects(ws.vault, ONLOOKER)
    current = (project for project in projects.load(ws.vault) if not project.archived)
    folded = text.casefold()
    ordered = sorted(current, key=lambda project: project.name.casefold() not in folded)
    return [Piece(_described(project), project.uuid in private) for project in ordered]


def related_memories(ws: Workspace, text: str) -> list[Memory]:
    """The active ones that bear on it, the closest first."""
    hits = Searching(ws).search(text[:_LONGEST_QUERY], _MOST_MEMORIES * 2, type="memory") if text.strip() else []
    found = records.get_all(ws, (hit.id for hit in hits if hit.state == MemoryState.ACTIVE), Memory)
    return found[:_MOST_MEMORIES]


def _described(project: Project) -> dict[str, str | int]:
    return {"name": project.name, **({"brief": project.brief} if project.brief else {})}
