"""Keys, pastes and clicks on hints, handled strictly one after another.

Textual hands a key to whichever widget has the focus when it arrives. In a fast burst, the letters meant for the
capture line would then reach a list before the line had opened, and there they are commands.
"""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from textual import events

from aldus_tui.actions import ACTIONS

if TYPE_CHECKING:
    from aldus_tui.app import Dashboard

Typed = events.Key | events.Paste | str  # a string is the name of an action

_QUIT_AT_ONCE = ("ctrl+c", "ctrl+q")


class Keyboard:
    def __init__(self, ui: Dashboard) -> None:
        self._ui = ui
        self._queue: asyncio.Queue[Typed] = asyncio.Queue()

    def take(self, typed: Typed) -> None:
        if isinstance(typed, events.Key) and typed.key in _QUIT_AT_ONCE:
            self._ui.exit()
        else:
            self._queue.put_nowait(typed)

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
        ui = self._ui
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
            await action.run(ui)
