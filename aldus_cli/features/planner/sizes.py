"""How long to plan for a commitment, and why."""

from typing import Literal, NamedTuple

from aldus_cli.model.records import Commitment
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

DEFAULT_MINUTES = 30


class Size(NamedTuple):
    minutes: int  # of the whole, before time worked and progress are taken off
    basis: Literal["stated", "scaled", "similar", "project", "sort", "default"]
    sort: str | None = None  # "call", "message", "errand" and so on

    def why(self, say: Voice) -> str | None:
        """Only where the plan differs from what the user said."""
        return None


class Sizes:
    """Made once for a plan."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def of(self, commitment: Commitment) -> Size:
        return Size(commitment.minutes, "stated") if commitment.minutes else Size(DEFAULT_MINUTES, "default")
