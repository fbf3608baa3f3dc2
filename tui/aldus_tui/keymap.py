"""Which key does what: the actions' own keys, with those from the config in their place."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from typing import Any

from aldus_cli.config import BINDING
from aldus_cli.model.errors import ConfigError
from aldus_cli.model.text import excerpt

_NAMED = "enter|escape|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|f[0-9]{1,2}"
_KEY = re.compile(rf"\S|(?:(?:ctrl|alt|shift)\+)*(?:{_NAMED})|(?:(?:ctrl|alt)\+)+[a-z0-9]")
_SHORT = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→", "pageup": "pgup", "pagedown": "pgdn"}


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
