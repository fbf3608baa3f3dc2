"""Keys, pastes and clicks on hints, handled strictly one after another.

Textual hands a key to whichever widget has the focus when it arrives. In a fast burst, the letters meant for the
capture line would then reach a list before the line had opened, and there they are commands.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable

from textual import events

Typed = events.Key | events.Paste | str  # a string is the name of an action

# A key that comes again sooner than this is being held down.
HELD_SECONDS = 0.11
# For so long after something else has put another row under the cursor, a key was meant for the row before.
SWAPPED_SECONDS = 0.6


class Keyboard:
    def __init__(self) -> None:
        self._queue: asyncio.Queue[Typed] = asyncio.Queue()
        self._last_key, self._last_at, self._swapped_at = "", 0.0, float("-inf")

    def take(self, typed: Typed) -> None:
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

    async def run(self, handle: Callable[[Typed], Awaitable[None]], fail: Callable[[Exception], None]) -> None:
        while True:
            typed = await self._queue.get()
            try:
                await handle(typed)
            except Exception as error:  # noqa: BLE001 (an error is a notice, never a crash)
                fail(error)
            finally:
                self._queue.task_done()

    def doubt(self, typed: Typed) -> str | None:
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
