"""What screens share: a pane that tells all about the row under the cursor, and a list with a filter."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from aldus_cli.app import Aldus
from aldus_cli.model.errors import InvalidInput, NotFound
from aldus_tui.backend import Job
from aldus_tui.drawing.details import describe
from aldus_tui.drawing.rows import Row
from aldus_tui.ui import SCREENS, UI, View
from aldus_tui.widgets.field import Field
from aldus_tui.widgets.rows import Rows

_HAS_DETAILS = frozenset({"commitment", "thought", "decision", "memory", "question", "action", "change", "event"})


def details_of(aldus: Aldus, row: Row | None) -> tuple[str, list[Row]]:

    try:
        return describe(aldus, row) if row and row.kind in _HAS_DETAILS else ("Details", [])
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


class Listed(NamedTuple):
    title: str
    rows: Sequence[Row]
    empty: str  # may name an action's key, as {capture}
    note: str = ""


class ListView(DetailedView):
    titles: tuple[str, ...] = ()
    placeholder = ""  # of the filter; without one there is no filter
    details_when_narrow = False

    def __init__(self, ui: UI, key: str) -> None:
        super().__init__(ui, key)
        self.lists = [Rows(title) for title in self.titles]
        self.panes = [*self.lists, self.details]
        self.field = Field(placeholder=ui.keymap.spelled(self.placeholder))
        self.field.display = bool(self.placeholder)
        self._shown_for = ""
        # It was reached by its screen's key, so another such key goes on instead of being typed.
        self.is_passing_through = False

    def gather(self, aldus: Aldus, *, quick: bool) -> None:
        """On the vault's thread: read what `lists_for` works on."""

    def lists_for(self, aldus: Aldus, text: str) -> list[Listed]:
        """On the vault's thread: each list, for this filter."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        # Left to the first resize, the pane would show for a frame on a narrow screen.
        self.details.display = self.is_wide or self.details_when_narrow
        yield self.field
        yield Horizontal(Vertical(*self.lists, classes="lists"), self.details, classes="beside")

    def reader(self, *, quick: bool) -> Job[tuple[str, list[Listed] | str]]:
        arrange = self._arranger()

        def read(aldus: Aldus) -> tuple[str, list[Listed] | str]:
            self.gather(aldus, quick=quick)
            return arrange(aldus)

        return read

    def show(self, data: tuple[str, list[Listed] | str]) -> None:
        text, lists = data
        if isinstance(lists, str):
            self.lists[0].show([], empty=lists)
            return
        for pane, listed in zip(self.lists, lists, strict=True):
            pane.retitle(listed.title, self.ui.keymap.spelled(listed.note))
            pane.show(listed.rows, empty=self.ui.keymap.spelled(listed.empty), afresh=text != self._shown_for)
        self._shown_for = text

    async def handle(self, event: events.Key | events.Paste) -> bool:
        if not self.is_typing:
            return False
        before, is_passing, self.is_passing_through = self.field.value, self.is_passing_through, False
        action = self.ui.action_for(event) if is_passing and isinstance(event, events.Key) else None
        if action and action.name in SCREENS:
            return False
        if isinstance(event, events.Paste):
            self.field.write(event.text)
        elif event.key in ("enter", "down", "tab"):
            # The next key may act on a row, so the rows must be those of the whole filter.
            await self.ui.refresher.fetched()
            self.go_to(self.lists[0])
        elif not await self.field.edit(event):
            return False
        if self.field.value != before:
            self.rearrange()
        return True

    def rearrange(self) -> None:
        self.ui.refresher.fetch("list", self._arranger(), self.show)

    def back(self) -> bool:
        if not self.is_typing and super().back():
            return True
        had = self.is_typing or bool(self.field.value)
        self.field.value = ""
        if had:
            self.go_to(self.lists[0])
            self.rearrange()
        return had

    @property
    def is_typing(self) -> bool:
        return self.screen.focused is self.field

    def on_resize(self) -> None:
        self.details.display = self.is_wide or self.details_when_narrow
        self.follow()

    def _arranger(self) -> Job[tuple[str, list[Listed] | str]]:
        text = self.field.text

        def arrange(aldus: Aldus) -> tuple[str, list[Listed] | str]:
            try:
                return text, self.lists_for(aldus, text)
            except (InvalidInput, NotFound) as error:
                return text, str(error)

        return arrange


def terms(aldus: Aldus, text: str) -> list[str]:
    """A filter's words as `list` takes them. A project may be typed in part, and a value may be quoted."""
    words = [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"?|[^\s"])+', text)]
    found: list[str] = []
    for word in (word for word in words if word not in ("+", "#") and not word.endswith(":")):
        projects = [one.name for one in aldus.projects.find()] if word.startswith("+") else []
        begun = [name for name in projects if name.casefold().startswith(word[1:].casefold())]
        is_whole = word[1:].casefold() in map(str.casefold, begun)
        found += [f"project:{name}" for name in begun] if begun and not is_whole else [word]
    return found
