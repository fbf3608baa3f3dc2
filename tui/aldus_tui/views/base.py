"""What every screen is: panes, a job that reads for them, and a way to show what was read."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from textual import events
from textual.widget import Widget

from aldus_tui.backend import Job
from aldus_tui.views import WIDE_FROM
from aldus_tui.widgets.details import DetailsPane, details_of
from aldus_tui.widgets.rows import Rows

if TYPE_CHECKING:
    from aldus_tui.app import Dashboard


class View(Widget):
    plans = False  # reading it brings the plan up to date, which takes a moment over a long list

    def __init__(self, ui: Dashboard, key: str) -> None:
        super().__init__()
        self.ui, self.key = ui, key
        self.panes: list[Rows] = []
        self._left_at: Rows | None = None

    def reader(self, *, quick: bool) -> Job[Any]:
        """A job for the vault's thread. A `quick` one does without a new plan, or returns None."""
        raise NotImplementedError

    def show(self, data: Any) -> None:
        raise NotImplementedError

    def tick(self, *, new_minute: bool) -> None:
        """Called every second."""

    async def handle(self, event: events.Key | events.Paste) -> bool:
        """Whether the screen took it as typing."""
        return False

    def back(self) -> bool:
        """Let go of something, if there is anything."""
        return self.unmark()

    def unmark(self) -> bool:
        marked = [pane for pane in self.panes if pane.marks]
        for pane in marked:
            pane.set_marks(set())
        return bool(marked)

    @property
    def is_typing(self) -> bool:
        return False

    @property
    def is_wide(self) -> bool:
        return self.ui.size.width >= WIDE_FROM

    @property
    def has_panes(self) -> bool:
        return self.is_typing or sum(pane.display for pane in self.panes) > 1

    def enter(self) -> None:
        self.display = True
        self.go_to(self._left_at if self._left_at and self._left_at.display else self.panes[0])

    def leave(self) -> None:
        self._left_at, self.display = self.ui.pane, False

    def go_to(self, pane: Widget) -> None:
        self.screen.set_focus(pane, scroll_visible=False)

    def cross(self, way: int) -> None:
        """To the pane that lies directly below or above the focused one, if there is one."""
        here = self.ui.pane.region if self.ui.pane else None
        for pane in (pane for pane in self.panes if here and pane.display):
            there = pane.region
            touches = here and (there.y == here.bottom if way > 0 else there.bottom == here.y)
            if here and touches and there.x < here.right and here.x < there.right:
                self.go_to(pane)
                return

    def step(self, way: int) -> None:
        shown = [pane for pane in self.panes if pane.display]
        self.go_to(shown[(shown.index(self.ui.pane) + way) % len(shown)] if self.ui.pane in shown else shown[0])


class DetailedView(View):
    """One with a pane that tells all about the row under the cursor."""

    def __init__(self, ui: Dashboard, key: str) -> None:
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
