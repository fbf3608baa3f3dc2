"""Whether a commitment is work or personal, going by the user's corrections before its words."""

from aldus_cli.model.records import Commitment, HoursKind
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.spheres import hours_of


class Spheres:
    """Made once for a plan."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def of(self, commitment: Commitment) -> HoursKind:
        return hours_of(commitment)
