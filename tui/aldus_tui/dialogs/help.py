"""The palette of actions, the list of keys, and the box in which those or a record in full are read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text
from textual import events
from textual.fuzzy import FuzzySearch
from textual.widget import Widget

from aldus_tui.dialogs.base import CANCEL, Dialog
from aldus_tui.drawing.rows import BLANK, Row, fit, heading, line, marked, paragraph, spread
from aldus_tui.keys import Typed
from aldus_tui.ui import UI, Action
from aldus_tui.widgets.bars import Hint
from aldus_tui.widgets.field import Field
from aldus_tui.widgets.rows import Rows

_LONGEST_QUERY = 40

_SCROLLING = ("down", "up", "page_down", "page_up", "top", "bottom")
_CLOSING = ("quit", "back", "open", "help")


class Palette(Dialog):
    def __init__(self, ui: UI) -> None:
        super().__init__(ui, "Do what?", [Hint("enter", "run", "enter"), Hint("↑↓", "choose", "down"), CANCEL])
        self.field, self._found = Field(placeholder="Type a few letters"), self.choices()
        live = (action for action in ui.actions.values() if action.applies(ui) and action.name != "palette")
        self._actions = sorted(live, key=lambda action: (not action.is_about_a_row, action.group == "Moving"))
        self._search = FuzzySearch()

    def body(self) -> Iterator[Widget]:
        self._found.styles.height = 10
        yield from (self.field, self._found)
        self.changed()

    def changed(self) -> None:
        query = self.field.text.strip()[:_LONGEST_QUERY]
        scored = [(*self._match(query, action), action) for action in self._actions]
        best = sorted((one for one in scored if one[0]), key=lambda one: -one[0])
        rows = [self._row(action, offsets) for _, offsets, action in best]
        self._found.show(rows, empty="No action that applies here has those letters.", afresh=True)

    async def submit(self) -> None:
        if row := self._found.selected:
            await self.close()
            await row.subject.run(self.ui)

    def _match(self, query: str, action: Action) -> tuple[float, list[int]]:
        """Its name or its word in the footer counts above its sentence."""
        if not query:
            return 1, []
        score, offsets = self._search.match(query, action.help)
        is_named = any(name.startswith(query.lower()) for name in (action.name, action.label(self.ui)))
        return score + 1000 * is_named + 1000 * (query.lower() == action.name), list(offsets)

    def _row(self, action: Action, offsets: list[int]) -> Row:
        text = marked(action.help, ((at, at + 1) for at in offsets))
        return Row(
            lambda width: [spread(text, (self.ui.keymap.shown(action.name), "key"), width)], action.name, "", action
        )


def help_rows(ui: UI) -> Iterator[Row]:
    """What applies to the selected row comes first."""

    def row(action: Action) -> Row:
        def draw(width: int) -> list[Text]:
            keys = fit((ui.keymap.shown(action.name, every=True), "key"), 14)
            return [line(keys, spread(action.help, (action.name, "muted"), width - 14))]

        return Row(draw)

    groups = [(name, list(actions)) for name, actions in groupby(ui.actions.values(), lambda action: action.group)]
    here = [action for action in ui.actions.values() if action.is_about_a_row and action.applies(ui)]
    for name, actions in ([("On this row", here)] if here else []) + groups:
        yield from (heading(name), *map(row, actions), BLANK)
    yield paragraph("To change a key, use the name on the right: aldus config set keys.done x", "muted")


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
