"""Making anew all that is derived from the records."""

from aldus_cli.features.calendars import cache
from aldus_cli.features.care import integrity
from aldus_cli.features.planner.service import Planner
from aldus_cli.store import agenda
from aldus_cli.store.index import keeping
from aldus_cli.store.workspace import Workspace


def rebuild(ws: Workspace) -> int:
    """The index, the cached events and the plan. Returns how many records are indexed."""
    indexed = keeping.rebuild(ws.vault, ws.zone)
    agenda.rebuild(ws.vault)
    integrity.drop_projections(ws.vault)
    cache.events(ws, ws.now().date(), ws.now().date())
    Planner(ws).today()
    return indexed
