"""Keys, pastes and clicks on hints, handled strictly one after another.

Textual hands a key to whichever widget has the focus when it arrives. In a fast burst, the letters meant for the
capture line would then reach a list before the line had opened, and there they are commands.
"""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING

from textual import events

from aldus_tui.actions import ACTIONS
from aldus_tui.views import SCREENS

if TYPE_CHECKING:
    from aldus_tui.app import Dashboard

Typed = events.Key | events.Paste | str  # a string is the name of an action

# A key that comes again sooner than this is being held down.
HELD_SECONDS = 0.11
# For so long after something else has put another row under the cursor, a key was meant for the row before.
SWAPPED_SECONDS = 0.6


class Keyboard:
    def __init__(self, ui: Dashboard) -> None:
        self._ui = ui
        self._queue: asyncio.Queue[Typed] = asyncio.Queue()
        self._last_key, self._last_at, self._swapped_at = "", 0.0, float("-inf")

    def take(self, typed: Typed) -> None:
        key = typed.key if isinstance(typed, events.Key) else None
        if key == "ctrl+q":
            self._ui.exit()
        else:
            self._queue.put_nowait(typed)

    def row_was_swapped(self) -> None:
        self._swapped_at = time.monotonic()

    def drop_waiting(self) -> None:
        """After a refusal, what was typed ahead was meant for a screen that did not come."""
        while not self._queue.empty():
            self._queue.get_nowait()
            self._queue.task_done()

    async def idle(self) -> None:
        await self._queue.join()

    async def run(self) -> None:
        while True:
            typed = await self._queue.get()
            try:
                await self._handle(typed)
                self._ui.update_bars()
            except Exception as error:  # noqa: BLE001 (an error is a notice, never a crash)
                self._ui.fail(error)
            finally:
                self._queue.task_done()

    async def _handle(self, typed: Typed) -> None:
        ui, doubt = self._ui, self._doubt(typed)
        if isinstance(typed, events.Key) and typed.key == "ctrl+c":
            typed = "quit" if ui.screen is ui.view.screen else "escape"
        if self._needs_rows(typed):
            await ui.refresher.view_shown.wait()
        if ui.screen is not ui.view.screen:
            await ui.screen.handle(typed)  # type: ignore[attr-defined]
        elif isinstance(typed, str):
            if ACTIONS[typed].applies(ui):
                await ACTIONS[typed].run(ui)
        elif await ui.view.handle(typed):
            return
        elif isinstance(typed, events.Paste):
            ui.draft.text += typed.text
            await ACTIONS["capture"].run(ui)
        elif action := ui.keymap.action_for(typed, ui):
            if doubt and action.is_about_a_row:
                ui.notice.add(doubt)
            else:
                await action.run(ui)

    def _needs_rows(self, typed: Typed) -> bool:
        """A key typed ahead of a screen waits for its rows, unless it would do the same on any screen."""
        ui = self._ui
        if ui.refresher.view_shown.is_set() or ui.screen is not ui.view.screen or not isinstance(typed, events.Key):
            return False
        action = ui.keymap.action_for(typed, ui)
        return action is None or action.name not in (*SCREENS, "capture", "quit", "next_screen", "previous_screen")

    def _doubt(self, typed: Typed) -> str | None:
        """Why this key may not be meant for the row that is now under the cursor."""
        if not isinstance(typed, events.Key):
            return None
        is_held = typed.key == self._last_key and typed.time - self._last_at < HELD_SECONDS
        self._last_key, self._last_at = typed.key, typed.time
        if is_held:
            return "A held key does not go on."
        if time.monotonic() - self._swapped_at < SWAPPED_SECONDS:
            return "Another row has just come under the cursor, so nothing was done."
        return None
