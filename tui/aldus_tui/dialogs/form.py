"""The edit form. Only the fields that were changed are written."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Static

from aldus_cli.app import Aldus
from aldus_cli.model.edits import ARGUMENTS
from aldus_tui.dialogs.base import Dialog
from aldus_tui.ui import UI
from aldus_tui.widgets.bars import Hint
from aldus_tui.widgets.field import Field, shown

_EXAMPLES = {name: argument.edit.example for name, argument in ARGUMENTS.items() if argument.edit.example}
_LATER = Hint("esc", "leave unsaved", "escape")
_STEPS = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}


def _example(name: str) -> str:
    return f"e.g. {_EXAMPLES[name]}" if name in _EXAMPLES else ""


class Form(Dialog):
    closes_on_a_click_outside = False

    def __init__(
        self, ui: UI, title: str, values: Mapping[str, str], save: Callable[[Aldus, dict[str, str]], object]
    ) -> None:
        super().__init__(ui, title, [Hint("enter", "save", "enter"), Hint("tab", "next field", "tab"), _LATER])
        typed = {**values, **ui.unsent.pop(title, {})}
        self._fields = [Field(typed[name], _example(name), name=name) for name in values]
        self._before, self._save = [shown(value) for value in values.values()], save

    def keep_unsent(self) -> None:
        self.ui.unsent[self._title] = self._changed()

    def _changed(self) -> dict[str, str]:
        pairs = zip(self._fields, self._before, strict=True)
        return {field.name or "": field.text.strip() for field, before in pairs if field.value != before}

    def body(self) -> Iterator[Widget]:
        for field in self._fields:
            yield Horizontal(
                Static((field.name or "").replace("_", " ").capitalize(), markup=False), field, classes="labelled"
            )

    async def press(self, key: str) -> bool:
        if key in _STEPS:
            at = self._fields.index(self.focused) if isinstance(self.focused, Field) else -1
            self.set_focus(self._fields[(at + _STEPS[key]) % len(self._fields)])
        return key in _STEPS

    async def submit(self) -> None:
        changed = self._changed()

        def write(aldus: Aldus) -> None:
            self._save(aldus, changed)

        if changed:
            await self.ui.changer.make(write)
        await self.close()
