"""Which key does what: the actions' own keys, with those from the config in their place."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from aldus_cli.config import BINDING
from aldus_cli.model.errors import ConfigError
from aldus_cli.model.text import excerpt
from aldus_tui.actions import ACTIONS, Action
from aldus_tui.actions.registry import On
from aldus_tui.hint import Hint
from aldus_tui.views import SCREENS

if TYPE_CHECKING:
    from textual.events import Key

    from aldus_tui.app import Dashboard

_NAMED = "enter|escape|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|f[0-9]{1,2}"
_KEY = re.compile(rf"\S|(?:(?:ctrl|alt|shift)\+)*(?:{_NAMED})|(?:(?:ctrl|alt)\+)+[a-z0-9]")
_SHORT = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→", "pageup": "pgup", "pagedown": "pgdn"}
_TYPING = (Hint("enter", "to the list", "next_pane"), Hint("esc", "clear and leave", "back"))


def keys_of(setting: str, value: str) -> tuple[str, ...]:
    """The keys that an entry of the config's [keys] table names."""
    name = setting.removeprefix(BINDING)
    if name not in ACTIONS:
        raise ConfigError(f"The dashboard has no action “{excerpt(name)}”. Its help, on ?, names them.")
    words = [] if value == "none" else [","] if value == "," else value.replace(",", " ").split()
    keys = tuple(word if len(word) == 1 else word.lower() for word in words)
    if wrong := next((key for key in keys if not _KEY.fullmatch(key) or key in ("ctrl+c", "ctrl+q")), None):
        raise ConfigError(f"{setting} cannot be “{excerpt(wrong)}”. Use keys such as x, X, space, f2 or ctrl+x.")
    return keys


def displaced(name: str, *, keys: tuple[str, ...]) -> list[str]:
    """The actions that would lose a key of theirs, somewhere, to this binding."""
    own = ACTIONS[name].applies

    def meets(other: Action) -> bool:
        return not (isinstance(own, On) and isinstance(other.applies, On)) or bool(
            {*own.kinds} & {*other.applies.kinds}
        )

    return [one.name for one in ACTIONS.values() if one.name != name and {*keys} & {*one.keys} and meets(one)]


class Keymap:
    def __init__(self, preferences: Mapping[str, Any]) -> None:
        self.problems: list[str] = []
        chosen: dict[str, tuple[str, ...]] = {}
        for setting in (name for name in preferences if name.startswith(BINDING)):
            try:
                chosen[setting.removeprefix(BINDING)] = keys_of(setting, preferences[setting])
            except ConfigError as error:
                self.problems.append(str(error))
        # The user's come first, so that one of theirs wins over a default on the same key.
        self._keys = chosen | {name: action.keys for name, action in ACTIONS.items() if name not in chosen}
        self._chosen = chosen

    def action_for(self, event: Key, ui: Dashboard) -> Action | None:
        is_sign = event.is_printable and event.key != "space" and not event.key.startswith(("alt+", "ctrl+"))
        return self._bound(event.character if is_sign and event.character else event.key, ui)

    def shown(self, name: str, *, every: bool = False) -> str:
        """Its first key, as a hint spells it. With none, the way to it is the palette."""
        keys = self._keys[name][: None if every else 1]
        return " ".join(_SHORT.get(key, key).replace("ctrl+", "^") for key in keys) or "(no key)"

    def spelled(self, text: str) -> str:
        """With each {action} in it replaced by that action's key."""
        return re.sub(r"\{(\w+)\}", lambda found: self.shown(found[1]), text)

    def screens(self) -> list[Hint]:
        return [Hint(self.shown(name), title, name) for name, title in SCREENS.items()]

    def hints(self, ui: Dashboard) -> tuple[list[Hint], list[Hint]]:
        """For the footer: the keys that apply, the most useful first, and then those that it always shows."""
        if ui.view.is_typing:
            return list(_TYPING), []
        ranked = sorted((action for action in ACTIONS.values() if action.rank), key=lambda action: action.rank)
        live = [action for action in ranked if action.applies(ui) and self._works(action, ui)]
        return [self._hint(action, ui) for action in live], [self._hint(ACTIONS[n], ui) for n in ("capture", "help")]

    def _hint(self, action: Action, ui: Dashboard) -> Hint:
        return Hint(self.shown(action.name), action.label(ui), action.name)

    def _works(self, action: Action, ui: Dashboard) -> bool:
        keys = self._keys[action.name]
        return bool(keys) and (not self._chosen or self._bound(keys[0], ui) is action)

    def _bound(self, key: str, ui: Dashboard) -> Action | None:
        return next((ACTIONS[n] for n, keys in self._keys.items() if key in keys and ACTIONS[n].applies(ui)), None)
