"""The app: it starts the dashboard, puts screens and actions together, and hands each key to what it is for."""

import asyncio
import gc
import sys
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from aldus_cli.model.errors import AldusError
from aldus_cli.model.settings import Settings
from aldus_tui import views
from aldus_tui.actions import ACTIONS
from aldus_tui.backend import Backend
from aldus_tui.keys import Typed
from aldus_tui.ui import SCREENS, TALL_FROM, UI, WIDE_FROM
from aldus_tui.widgets.bars import Clicked

# A frame with the day in it is worth waiting this long for. After that, the empty panes are drawn.
_FIRST_FRAME_SECONDS = 0.4


class Dashboard(UI, inherit_bindings=False):
    CSS_PATH = "dashboard.tcss"
    TITLE = "Aldus"
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = []
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE_FROM, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL_FROM, "-tall")]  # noqa: RUF012

    def __init__(
        self, backend: Backend, config_path: Path, *, colour: bool = True, greeting: str | None = None
    ) -> None:
        super().__init__(backend, config_path, ACTIONS, views.make, colour=colour)
        self._greeting = greeting

    def compose(self) -> ComposeResult:
        yield from (self.tabs, Container(self.view, id="views"), self.notice, self.key_bar)

    async def on_mount(self) -> None:
        self.view.enter()
        self.update_bars()
        self.notice.say(" ".join(self.keymap.problems) or self._greeting or "", error=bool(self.keymap.problems))
        self.spawn(self._start())
        await asyncio.wait([self.refresher.first_shown], timeout=_FIRST_FRAME_SECONDS)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and event.key == "ctrl+q":
            self.exit()
        elif isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keyboard.take(event)
        else:
            await super().on_event(event)

    def on_clicked(self, message: Clicked) -> None:
        self.keyboard.take(message.action)

    def on_rows_chosen(self) -> None:
        self.keyboard.take("open")

    def on_rows_moved(self) -> None:
        self.update_bars()

    def on_descendant_focus(self) -> None:
        self.update_bars()

    async def _start(self) -> None:
        try:
            await self.backend.opened()
        except (AldusError, OSError) as error:
            from aldus_tui.dialogs.unlock import Unlock

            self.refresher.first_shown.set_result(None)
            await self.push_screen(Unlock(self, error, await self.backend.key_store()))
        else:
            self.refresher.start()
        await self.keyboard.run(self._handle, self.fail)

    async def _handle(self, typed: Typed) -> None:
        await self._dispatch(typed)
        self.update_bars()

    async def _dispatch(self, typed: Typed) -> None:
        doubt = self.keyboard.doubt(typed)
        if isinstance(typed, events.Key) and typed.key == "ctrl+c":
            typed = "quit" if self.screen is self.view.screen else "escape"
        if self._needs_rows(typed):
            await self.refresher.view_shown.wait()
        if self.screen is not self.view.screen:
            await self.screen.handle(typed)  # type: ignore[attr-defined]
        elif isinstance(typed, str):
            if ACTIONS[typed].applies(self):
                await ACTIONS[typed].run(self)
        elif await self.view.handle(typed):
            return
        elif isinstance(typed, events.Paste):
            self.draft.text += typed.text
            await ACTIONS["capture"].run(self)
        elif action := self.action_for(typed):
            if doubt and action.is_about_a_row:
                self.notice.add(doubt)
            else:
                await action.run(self)

    def _needs_rows(self, typed: Typed) -> bool:
        """A key typed ahead of a screen waits for its rows, unless it would do the same on any screen."""
        if (
            self.refresher.view_shown.is_set()
            or self.screen is not self.view.screen
            or not isinstance(typed, events.Key)
        ):
            return False
        action = self.action_for(typed)
        return action is None or action.name not in (*SCREENS, "capture", "quit", "next_screen", "previous_screen")

    def _fatal_error(self) -> None:
        """Textual's own report prints every local variable, which here may be a key or the user's text."""
        self.panic(f"aldus: the dashboard stopped on a {type(self._exception).__name__}. The vault is unharmed.")


def run(settings: Settings, config_path: Path, *, colour: bool = True, greeting: str | None = None) -> int:
    # Neither a collection nor the thread that plans may hold the interpreter long enough to be felt in a keystroke.
    gc.freeze()
    gc.set_threshold(5000, 20, 100)
    sys.setswitchinterval(0.001)
    with Backend(settings) as backend:
        app = Dashboard(backend, config_path, colour=colour, greeting=greeting)
        app.run()
    return app.return_code or 0
