"""A screen with a pane that tells all about the row under the cursor."""

from __future__ import annotations

from aldus_tui.ui import UI, View
from aldus_tui.widgets.details import DetailsPane, details_of
from aldus_tui.widgets.rows import Rows


class DetailedView(View):
    def __init__(self, ui: UI, key: str) -> None:
        super().__init__(ui, key)
        self.details = DetailsPane()
        self._followed: Rows | None = None

    def on_rows_moved(self, message: Rows.Moved) -> None:
        if message.pane is self._followed:
            self.follow()

    def on_descendant_focus(self) -> None:
        if self.ui.pane not in (None, self.details, self._followed):
            self.follow()

    def follow(self) -> None:
        if self.ui.pane is self.details and not self.details.display:
            self.go_to(self.panes[0])
        is_list = self.ui.pane in self.panes and self.ui.pane is not self.details
        followed = self._followed = (self.ui.pane if is_list else self._followed) or self.panes[0]
        for pane in self.panes:
            pane.leads = pane is followed
        if self.details.display and followed.rows:
            row = followed.selected
            self.ui.refresher.fetch(f"{self.key} details", lambda aldus: details_of(aldus, row), self.details.fill)
