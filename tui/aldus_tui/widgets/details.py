"""A pane that follows a list's cursor."""

from aldus_cli.app import Aldus
from aldus_cli.model.errors import NotFound
from aldus_tui.drawing.details import describe
from aldus_tui.drawing.row import Row
from aldus_tui.widgets.rows import Rows

HAS_DETAILS = frozenset({"commitment", "thought", "decision", "memory", "question", "action", "change", "event"})


def details_of(aldus: Aldus, row: Row | None) -> tuple[str, list[Row]]:

    try:
        return describe(aldus, row) if row and row.kind in HAS_DETAILS else ("Details", [])
    except NotFound:
        return "Details", []  # it went since the list was read


class DetailsPane(Rows):
    def __init__(self) -> None:
        super().__init__("Details")
        self._about = ""

    def fill(self, details: tuple[str, list[Row]]) -> None:
        title, rows = details
        self.retitle(title)
        self.show(rows, empty="Nothing is selected.", afresh=title != self._about)
        self._about = title
