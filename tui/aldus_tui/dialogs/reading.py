"""Something to read: a record in full, or the keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from textual import events
from textual.widget import Widget

from aldus_tui.dialogs.base import Dialog
from aldus_tui.drawing.row import Row
from aldus_tui.hint import Hint
from aldus_tui.keyboard import Typed
from aldus_tui.ui import UI
from aldus_tui.widgets.rows import Rows

_SCROLLING = ("down", "up", "page_down", "page_up", "top", "bottom")
_CLOSING = ("quit", "back", "open", "help")


class Reading(Dialog):
    """It scrolls by the dashboard's keys. If it is `about` a row, another key closes it and acts on that."""

    def __init__(self, ui: UI, title: str, rows: Sequence[Row], *, about: Row | None = None) -> None:
        passes_keys = about is not None and _is_the_target(ui, about)
        own = [Hint("esc", "close", "escape"), Hint("↑↓", "scroll", "down")]
        theirs = [hint for hint in ui.hints()[0] if ui.actions[hint.action].is_about_a_row] if passes_keys else []
        super().__init__(ui, title, [*own, *theirs], centred=True)
        self.list = self._text = Rows(gutter=False)
        self._text.can_focus = False
        self._rows, self._about = rows, about

    def body(self) -> Iterator[Widget]:
        self._text.show(self._rows)
        self._text.add_class("long")
        yield self._text

    async def handle(self, typed: Typed) -> None:
        action = self.ui.action_for(typed) if isinstance(typed, events.Key) else self.ui.actions.get(str(typed))
        if action and action.name in _SCROLLING:
            self._text.navigate(action.name)
        elif action and action.name in _CLOSING:
            await self.close()
        elif action and self._about and _is_the_target(self.ui, self._about):
            await self.close()
            await action.run(self.ui)
        else:
            await super().handle(typed)


def _is_the_target(ui: UI, row: Row) -> bool:
    """Not while other rows are marked, nor once a change from elsewhere has moved it from under the cursor."""
    return ui.pane is not None and [target.key for target in ui.pane.targets] == [row.key]
