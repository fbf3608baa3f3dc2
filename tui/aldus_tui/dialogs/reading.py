"""Something to read: a record in full, or the keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from textual import events
from textual.widget import Widget

from aldus_tui.actions import ACTIONS
from aldus_tui.dialogs.base import Dialog
from aldus_tui.drawing.row import Row
from aldus_tui.hint import Hint
from aldus_tui.widgets.rows import Rows

if TYPE_CHECKING:
    from aldus_tui.app import Dashboard
    from aldus_tui.keyboard import Typed

_SCROLLING = ("down", "up", "page_down", "page_up", "top", "bottom")
_CLOSING = ("quit", "back", "open", "help")


class Reading(Dialog):
    """It scrolls by the dashboard's keys. With `passes_keys`, another key closes it and acts on the row behind."""

    def __init__(self, ui: Dashboard, title: str, rows: Sequence[Row], *, passes_keys: bool = False) -> None:
        own = [Hint("esc", "close", "escape"), Hint("↑↓", "scroll", "down")]
        theirs = [hint for hint in ui.keymap.hints(ui)[0] if ACTIONS[hint.action].is_about_a_row] if passes_keys else []
        super().__init__(ui, title, [*own, *theirs], centred=True)
        self.list = self._text = Rows(gutter=False)
        self._text.can_focus = False
        self._rows, self._passes_keys = rows, passes_keys

    def body(self) -> Iterator[Widget]:
        self._text.show(self._rows)
        self._text.add_class("long")
        yield self._text

    async def handle(self, typed: Typed) -> None:
        action = self.ui.keymap.action_for(typed, self.ui) if isinstance(typed, events.Key) else ACTIONS.get(str(typed))
        if action and action.name in _SCROLLING:
            self._text.navigate(action.name)
        elif action and action.name in _CLOSING:
            await self.close()
        elif action and self._passes_keys:
            await self.close()
            await action.run(self.ui)
        else:
            await super().handle(typed)
