"""What the vault knows that bears on a text, as pieces for the gateway to choose from."""

from collections.abc import Sequence
from datetime import date

from aldus_cli.features.llm.request import Piece
from aldus_cli.features.search.search import Searching
from aldus_cli.model.records import Commitment, Memory, MemoryState, Project
from aldus_cli.model.times import day_of
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import people, projects, records, visibility
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.reading import Life, Meeting, Open
from aldus_cli.text.sameness import gist

_MOST_MEMORIES = _MOST_WORK = 12
_MOST_EVENTS = 6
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


def work_pieces(ws: Workspace, text: str, life: Life) -> list[Piece]:
    """The open work that shares words with the text, and then, of a short list, the soonest of the rest."""
    said = gist(text[:_LONGEST_QUERY]).all

    def rank(one: Open) -> tuple[int, date]:
        shared = said & gist(f"{one.title[:200]} {one.waiting_on or ''}").all
        return -len(shared), day_of(one.start or one.deadline or date.max)

    numbers = [one.id for one in sorted(life.work_like(text), key=rank)[:_MOST_WORK]]
    found = {one.id: one for one in records.open_commitments(ws, id=numbers)} if numbers else {}
    return [Piece.of(found[number], **_standing(found[number])) for number in numbers if number in found]


def bearing_events(text: str, life: Life) -> list[Meeting]:
    """The next of each event that shares a word with the text."""
    said, found = set(gist(text[:_LONGEST_QUERY]).things), dict[str, Meeting]()
    for event in life.meetings():
        if event.title not in found and not said.isdisjoint(gist(event.title[:200]).things):
            found[event.title] = event
    return list(found.values())[:_MOST_EVENTS]


def event_pieces(ws: Workspace, events: Sequence[Meeting]) -> list[Piece]:
    """A title and a day, and never the details, which often hold a passcode."""
    directory = people.known(ws.vault)
    return [
        Piece(
            {"id": number, "text": event.title, "day": str(day_of(event.start))},
            private=bool(people.hidden(ws.vault, directory.named_in(event.title))),
        )
        for number, event in enumerate(events, 1)
    ]


def _standing(commitment: Commitment) -> dict[str, str]:
    fields = commitment.to_dict()
    return {name: fields[name] for name in ("kind", "deadline", "window_start", "repeat", "waiting_on") if fields[name]}


def _described(project: Project) -> dict[str, str | int]:
    return {"name": project.name, **({"brief": project.brief} if project.brief else {})}
