"""Which key does what, and the queue in which keys, pastes and clicks are handled strictly one after another.

Textual hands a key to whichever widget has the focus when it arrives. In a fast burst, the letters meant for the
capture line would then reach a list before the line had opened, and there they are commands.
"""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Container, Mapping
from typing import Any

from textual import events

from aldus_cli.config import BINDING
from aldus_cli.model.errors import ConfigError
from aldus_cli.model.text import excerpt

_NAMED = "enter|escape|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|f[0-9]{1,2}"
_KEY = re.compile(rf"\S|(?:(?:ctrl|alt|shift)\+)*(?:{_NAMED})|(?:(?:ctrl|alt)\+)+[a-z0-9]")
_SHORT = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→", "pageup": "pgup", "pagedown": "pgdn"}

Typed = events.Key | events.Paste | str  # a string is the name of an action

# A key that comes again sooner than this is being held down.
_HELD_SECONDS = 0.11
# For so long after something else has put another row under the cursor, a key was meant for the row before.
SWAPPED_SECONDS = 0.6


def keys_of(setting: str, value: str, actions: Container[str]) -> tuple[str, ...]:
    """The keys that an entry of the config's [keys] table names."""
    name = setting.removeprefix(BINDING)
    if name not in actions:
        raise ConfigError(f"The dashboard has no action “{excerpt(name)}”. Its help, on ?, names them.")
    words = [] if value == "none" else [","] if value == "," else value.replace(",", " ").split()
    keys = tuple(word if len(word) == 1 else word.lower() for word in words)
    if wrong := next((key for key in keys if not _KEY.fullmatch(key) or key in ("ctrl+c", "ctrl+q")), None):
        raise ConfigError(f"{setting} cannot be “{excerpt(wrong)}”. Use keys such as x, X, space, f2 or ctrl+x.")
    return keys


class Keymap:
    def __init__(self, defaults: Mapping[str, tuple[str, ...]], preferences: Mapping[str, Any]) -> None:
        self.problems: list[str] = []
        chosen: dict[str, tuple[str, ...]] = {}
        for setting in (name for name in preferences if name.startswith(BINDING)):
            try:
                chosen[setting.removeprefix(BINDING)] = keys_of(setting, preferences[setting], defaults)
            except ConfigError as error:
                self.problems.append(str(error))
        # The user's come first, so that one of theirs wins over a default on the same key.
        self.keys = chosen | {name: keys for name, keys in defaults.items() if name not in chosen}
        self.chosen = chosen

    def shown(self, name: str, *, every: bool = False) -> str:
        """Its first key, as a hint spells it. With none, the way to it is the palette."""
        keys = self.keys[name][: None if every else 1]
        return " ".join(_SHORT.get(key, key).replace("ctrl+", "^") for key in keys) or "(no key)"

    def spelled(self, text: str) -> str:
        """With each {action} in it replaced by that action's key."""
        return re.sub(r"\{(\w+)\}", lambda found: self.shown(found[1]), text)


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
        is_held = typed.key == self._last_key and typed.time - self._last_at < _HELD_SECONDS
        self._last_key, self._last_at = typed.key, typed.time
        if is_held:
            return "A held key does not go on."
        if time.monotonic() - self._swapped_at < SWAPPED_SECONDS:
            return "Another row has just come under the cursor, so nothing was done."
        return None
